"""Set-up positions of Marvel United."""

import ctypes

from evenodds.engine.choices import OPTION
from evenodds.engine.editing import overlay
from evenodds.engine.players import Player, Seated
from evenodds.engine.state import Status
from evenodds.engine.table import Table
from evenodds.games.united.game import GAME
from evenodds.games.united.packing import read_card
from evenodds.games.united.state import NONE, PLACE, RING, VILLAIN, Choice, Task
from evenodds.games.united.symbols import LETTERS, count_letters, from_letters

TRIO = ("iron-man", "captain-america", "black-widow")
SIX = (*TRIO, "hulk", "wasp", "venom")
QUIET = {"plans": {"quiet": {"villain": "nova", "copies": 0}}}  # a Master Plan card that does nothing


def dealt(preset="galactus", seed=1, layer=None, **options):
    """A game as it is set up, at its first decision."""
    return Table(GAME, overlay(GAME.configured(preset, options), layer or {}), seed=seed)


def wipe(record):
    ctypes.memset(ctypes.addressof(record), 0, ctypes.sizeof(record))


class Position(Table):
    """An empty board of four-slot Locations. Heroes hold three cards in place 0; Villains are in place 3."""

    def __init__(self, preset="red-skull", layer=None, **options):
        seats = options.get("players", GAME.presets[preset].get("players", 3))
        seats -= options.get("super_villain", "super" in preset)
        options.setdefault("heroes", SIX[: 3 if seats == 1 else seats])
        super().__init__(GAME, overlay(overlay(GAME.configured(preset, options), QUIET), layer or {}))
        while self.frame.kind != Task.TURN:
            self.play(*self.choices()[0])
        self._clear(self.state, self.rules)
        self.story()

    def _clear(self, s, rules):
        for place in s.places:
            location = place.location
            wipe(place)
            place.location, place.slots, place.threat = location, 4, NONE
        for number, hero in enumerate(s.heroes):
            hero.at = hero.crisis = 0
            s.players[number].tokens = 0
        for number in range(rules.foe_count):
            s.villains[number].at, s.villains[number].health = 3, rules.foes[number].health
            s.lineup[number] = number
        for hand in s.super_hands:
            hand[:] = [NONE] * len(hand)
        s.track = s.crisis_on_locations = s.crisis_on_heroes = s.initiative = s.tempo = s.kos = 0
        s.standing, s.tokens_locked = (1 << rules.hero_count) - 1, False
        s.spare_threats = rules.spare_threats
        for hero in range(rules.hero_count):
            self.hand_size(hero, rules.starting_hand)

    @property
    def frame(self):
        return self.state.frames[self.state.depth - 1]

    def number(self, table, key):
        return list(self.content.table(table)).index(key)

    def card(self, hero, text):
        row = self.state.heroes[hero].row
        symbols, special = read_card(self.content, "", text)
        wanted = (from_letters(symbols), self.number("specials", special) if special else NONE)
        deck = self.rules.heroes[row]
        cards = self.rules.cards
        return next(n for n in deck.cards[: deck.count] if (cards[n].symbols, cards[n].special) == wanted)

    def player(self, hero):
        return self.state.players[self.rules.seat_of[hero]]

    def hand_size(self, hero, count):
        player = self.player(hero)
        cards = player.deck.cards[: player.deck.count] + player.hand.cards[: player.hand.count]
        kept = len(cards) - count
        player.deck.count, player.hand.count, player.known_bottom, player.known_top = kept, count, 0, 0
        player.deck.cards[:kept], player.hand.cards[:count] = cards[:kept], cards[kept:]

    @property
    def hands(self):
        return [self.player(hero).hand.count for hero in range(self.rules.hero_count)]

    def tokens(self, hero):
        tokens = self.player(hero).tokens
        return "".join(letter * (tokens >> 16 * lane & 0xFFFF) for lane, letter in enumerate(LETTERS))

    def put(self, at, thugs=0, civilians=0, crisis=0, threat=None, left=None, location=None, slots=None):
        place = self.state.places[at]
        place.thugs, place.civilians, place.slots = thugs, civilians, slots or place.slots
        self.state.crisis_on_locations += crisis - place.crisis
        place.crisis = crisis
        if location:
            place.location = self.number("locations", location)
        if threat:
            place.threat = self.number("threats", threat)
            card = self.rules.threats[place.threat]
            place.needs, place.hindrances = from_letters(left) if left else card.needs, card.hindrances
        return place

    def left(self, at):
        return count_letters(self.state.places[at].needs)

    def each(self, field):
        return [getattr(self.state.places[at], field) for at in range(RING)]

    def stand(self, *places):
        for hero, at in enumerate(places):
            self.state.heroes[hero].at = at

    def missions_done(self, count, team=0):
        """The last of the standard Missions are done, so that Defeat Thugs stays open the longest."""
        book = self.state.teams[team]
        book.missions_done, book.open_missions = count, (1 << 3 - count) - 1
        self.state.under_pressure = count > 0

    def mission_deck(self, *keys, done=0):
        """The Stop Galactus deck goes on with these."""
        for at, key in enumerate(keys, done):
            self.state.missions[at] = self.number("missions", key)
        self.state.teams[0].missions_done, self.state.teams[0].open_missions = done, 1 << done

    def deal_super(self, key, slot=0):
        side = int(self.content.super_cards[key].side == "villain")
        self.state.super_hands[side][slot] = self.number("super_cards", key)

    def _resume(self):
        """Hand the game back to the order of turns, through a question that can be declined."""
        s = self.state
        s.depth, s.status = 2, Status.DECIDING
        wipe(self.frame)
        self.frame.kind = Task.BRING
        self.do(Choice.DONE)

    def do(self, kind, a=0, b=0, c=0):
        """Make a choice. Discards, and questions with one answer, are then answered for the test."""
        self.play(kind, a, b, c)
        while self.playing and self.frame.kind not in (Task.TURN, Task.ACT):
            choices = self.choices()
            if len(choices) > 1 and self.frame.kind != Task.DISCARD:
                break
            self.play(*choices[0])

    def pick(self, a=0, b=0):
        self.do(Choice.PICK, a, b)

    def option(self, number):
        self.do(*next(each for each in self.choices() if each.kind == OPTION and each.b == number))

    def start_turn(self, hero=0):
        s, team = self.state, self.rules.team_of[hero]
        s.played, s.initiative, s.teams[team].next_hero = 0, team, hero
        self._resume()

    def play_card(self, text, hero=None):
        card = self.card(self.frame.hero if hero is None else hero, text)
        self.state.players[self.frame.seat].hand.cards[0] = card
        self.do(Choice.PLAY, card)

    def turn(self, symbols="", hero=0, card="W"):
        """Start the Hero's actions with this card played, and exactly these symbols."""
        self.start_turn(hero)
        self.play_card(card, hero)
        self.frame.symbols = from_letters(symbols)

    def special(self, card, hero=0, symbols=""):
        self.turn(symbols, hero, card)
        self.do(Choice.SPECIAL)

    def next_plan(self, key):
        s, row = self.state, self.number("plans", key)
        self.rules.plan_deck[s.plans.cards[s.plans.count - 1]] = row
        for index in range(s.plan_hand.count):
            self.rules.plan_deck[s.plan_hand.cards[index]] = row

    def villain_turn(self, plan="quiet"):
        """Play it up to the next choice. If none comes, the first Hero's turn begins, and they draw."""
        self.next_plan(plan)
        self.state.played = 100
        self.state.teams[0].next_hero = 0
        self._resume()

    def damage_taken(self):
        """By each Hero, since the story was last read."""
        story, names = self.story(), self.names["hero"]
        heroes = [names[self.state.heroes[hero].row] for hero in range(self.rules.hero_count)]
        return [sum(line.startswith(f"  {name} discards") for line in story) for name in heroes]

    def here(self):
        return self.state.heroes[self.frame.hero].at if self.frame.spot == NONE else self.frame.spot

    def attack(self, target, times=1, at=None):
        for _ in range(times):
            self.do(Choice.ATTACK, self.here() if at is None else at, target)

    def heroic(self, target, times=1, at=None):
        for _ in range(times):
            self.do(Choice.HEROIC, self.here() if at is None else at, target)

    def move(self, to):
        self.do(Choice.MOVE, to, PLACE)

    def end(self):
        self.do(Choice.DONE)

    def can(self, kind, a=0, b=0):
        return any(each[:3] == (kind, a, b) for each in self.choices())

    def can_hit(self, villain=0):
        return self.can(Choice.ATTACK, self.here(), VILLAIN + villain)

    def picks(self):
        return [each.a for each in self.choices() if each.kind == Choice.PICK]

    def advice(self, **weights):
        return self.ask(Seated(GAME, self.rules, Player("heuristic", GAME.strategies["heuristic"], weights)))
