"""What the heuristic makes of an effect, by reading its program. Worth is always to the Heroes."""

from typing import Any

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import clear, count_bits, lowest_bit
from evenodds.games.united.abilities import price
from evenodds.games.united.appraisal import Outlook, token_worth
from evenodds.games.united.board import henchman_in
from evenodds.games.united.cards import player_of
from evenodds.games.united.notes import FULL_HAND, MOST_ACTIONS, TAGS
from evenodds.games.united.reading import amount_of, heroes_of, holds, places_from
from evenodds.games.united.ring import beside, clockwise, heroes_in, room, villains_in
from evenodds.games.united.state import CIVILIAN, NONE, THUG, UnitedRules, UnitedState, Work
from evenodds.games.united.survey import ending_worth, ladders
from evenodds.games.united.symbols import ATTACK, HEROIC, held, one, spelled, total
from evenodds.games.united.weights import Weights
from evenodds.games.united.words import Do
from evenodds.kit.programs import END, Control, Node
from evenodds.kit.sets import has
from evenodds.kit.walking import SURE, Walk, Worth, walker

SLIGHT = 10  # an effect that is better used than not
FLIES = 1 << 62  # beside a set of symbols
KO_WOUNDS = 2  # what a KO costs beyond its cards


@kernel
def wounds(s: UnitedState, rules: UnitedRules, view: Outlook, heroes: int, damage: int) -> int:
    cards = 0
    for hero in range(rules.hero_count):
        if has(heroes, hero) and damage and not s.heroes[hero].invulnerable:
            hand = player_of(s, rules, hero).hand.count
            cards += min(damage, hand) + (KO_WOUNDS if damage >= hand else 0) + (hand - damage == 1)
    return cards * view.wound


@inline
def crisis_on_hero(rules: UnitedRules, view: Outlook) -> int:
    return max(view.crisis * (rules.crisis_pool > 0), view.burden, SLIGHT)


@kernel
def adding_worth(s: UnitedState, mind: Weights, view: Outlook, at: int, thugs: int, civilians: int) -> int:
    """Tokens feed a Mission that is short of them, but crowd the place."""
    free, place = room(s.places[at]), s.places[at]
    wanted = thugs * view.price[THUG] * (place.thugs == 0) + civilians * view.price[CIVILIAN] * (
        place.civilians == 0
    )
    worth = wanted // 3 - mind.track * max(thugs + civilians - free, 0)
    for added in range(min(thugs + civilians, free)):
        worth -= token_worth(s, view, at, -added - 1)
    return worth


@kernel
def _removal_worth(s: UnitedState, mind: Weights, view: Outlook, node: Node, at: int, most: int) -> int:
    place, kind, scored = s.places[at], node.b, node.d != 0
    thugs = 0 if kind == CIVILIAN else min(place.thugs, most)
    civilians = 0 if kind == THUG else min(place.civilians, most - thugs)
    counted = thugs * view.price[THUG] + civilians * view.price[CIVILIAN]
    return (thugs + civilians) * token_worth(s, view, at, 1) + (counted if scored else -counted // 4)


@kernel
def _board_worth(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, node: Node, here: int
) -> int:
    op, frame, worth = node.op, view.frame, 0
    if op == Do.DAMAGE:
        return -wounds(s, rules, view, heroes_of(s, rules, frame, node.b), amount_of(s, rules, frame, node.a))
    if op == Do.GIVE_CRISIS:
        heroes = max(count_bits(heroes_of(s, rules, frame, node.b)), 1)
        return -heroes * amount_of(s, rules, frame, node.a) * crisis_on_hero(rules, view)
    if op == Do.TRACK:
        return -node.b * amount_of(s, rules, frame, node.a) * mind.track if rules.track_limit else 0
    if op == Do.GIVE:
        return total(spelled(node.a)) * mind.token
    if op == Do.CALM:
        on_heroes = min(node.a, s.crisis_on_heroes) * crisis_on_hero(rules, view)
        return max(on_heroes, min(node.a, s.crisis_on_locations) * view.crisis)
    if op == Do.ADD or op == Do.REMOVE or op == Do.PLACE_CRISIS:
        count = amount_of(s, rules, frame, node.a)
        places = places_from(s, rules, node.b if op == Do.PLACE_CRISIS else node.c, here, frame.there)
        while places:
            at = lowest_bit(places)
            if op == Do.REMOVE:
                worth += _removal_worth(s, mind, view, node, at, count)
            elif op == Do.ADD:
                civilian = node.b == CIVILIAN or (node.b != THUG and view.price[CIVILIAN] > view.price[THUG])
                worth += adding_worth(s, mind, view, at, 0 if civilian else count, count if civilian else 0)
            else:
                worth -= count * view.crisis + SLIGHT
            places &= places - 1
    return worth


@kernel
def _smash_worth(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, at: int, damage: int
) -> int:
    place = s.places[at]
    worth = -wounds(s, rules, view, heroes_in(s, rules, 1 << at) & ~(1 << view.frame.hero), damage)
    if damage > place.hindrances.thug_health:
        worth += place.thugs * (view.price[THUG] + token_worth(s, view, at, 1))
    if henchman_in(s, rules, at):
        worth += damage * (
            mind.herald if place.threat == view.quarry else view.threat // (total(place.needs) + 1)
        )
    return worth + damage * mind.villain * count_bits(villains_in(s, rules, at)) * view.exposed


@kernel
def best_swap(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, hero: int) -> tuple[int, int]:
    """The worth of the Hero's best card in the Storyline, and of their worst in hand.

    The latest card is left for the next Hero to inherit.
    """
    best, worst, hand = 0, mind.wild * FULL_HAND, player_of(s, rules, hero).hand
    for at in range(s.story_length - 1):
        if s.storyline[at].hero == hero and not s.storyline[at].facedown:
            best = max(best, view.cards[s.storyline[at].card].worth)
    for index in range(hand.count):
        worst = min(worst, view.cards[hand.cards[index]].worth)
    return best, worst


@kernel
def _hero_worth(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, node: Node, here: int
) -> int:
    op, frame, count = node.op, view.frame, node.a
    player, there = player_of(s, rules, frame.hero), lowest_bit(frame.there) if frame.there else here
    if op == Do.SMASH:
        return _smash_worth(s, rules, mind, view, here, count)
    if op == Do.ACT and node.b:
        symbols, far = spelled(node.a), ladders(s, rules, mind, view, there)
        attacks, heroics = min(held(symbols, ATTACK), MOST_ACTIONS), min(held(symbols, HEROIC), MOST_ACTIONS)
        return far.attacks[attacks] + far.heroics[heroics] >> TAGS
    if op == Do.GO:
        return ending_worth(s, view, there) - ending_worth(s, view, here)
    if op == Do.SHARE or op == Do.GAIN_DISCARDED:
        return mind.token * (total(spelled(node.a)) if op == Do.SHARE else 1)
    if op == Do.REFILL:
        return view.wound * min(max(count - player.hand.count, 0), player.deck.count)
    if op == Do.DRAW:
        return view.wound * min(count, player.deck.count) + SLIGHT
    if op == Do.DISCARD:
        return -view.wound * count
    if op == Do.SWAP or op == Do.LEAP:
        best, worst = best_swap(s, rules, mind, view, frame.hero)
        return best if op == Do.LEAP else best - worst
    if op == Do.INVULNERABLE:
        return view.danger + SLIGHT
    if op == Do.FACEDOWN or op == Do.AT_RANDOM:
        return -mind.wild * (FULL_HAND if op == Do.FACEDOWN else 0) - SLIGHT
    if op == Do.NEW_HERO:
        return view.renewal
    if op == Do.SHIFT:
        return token_worth(s, view, here) - token_worth(s, view, here, FULL_HAND) - SLIGHT
    return SLIGHT


@inline
def _chance(s: UnitedState, rules: UnitedRules, mind: Any, frame: Work, context: int, condition: int) -> int:
    return SURE * int(holds(s, rules, frame, condition))


@inline
def _viewed_chance(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, here: int, condition: int
) -> int:
    return _chance(s, rules, mind, view.frame, here, condition)


def _step_worth(inner: Walk) -> Worth:
    @inline
    def step_worth(
        s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, here: int, at: int
    ) -> tuple[int, int]:
        node = rules.nodes[at]
        if node.op >= Do.PEEK:
            return view.wound if node.op == Do.CANCEL or node.op == Do.SCORE_UNPLACED else SLIGHT, here
        if node.op >= Do.SMASH:
            return _hero_worth(s, rules, mind, view, node, here), here
        if node.op == Do.RANSOM:
            unpaid, _ = inner(s, rules, mind, view, here, node.b, END)
            return max(unpaid, -wounds(s, rules, view, s.standing, node.a)), here
        return _board_worth(s, rules, mind, view, node, here), here

    return step_worth


_walk = walker(_step_worth, _viewed_chance)


@inline
def chain_worth(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, at: int, here: int) -> int:
    """Of the effects from this node on, with `view.frame` standing for their frame."""
    return _walk(s, rules, mind, view, here, at, END)[0]


@kernel
def effect_worth(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, at: int, here: int) -> int:
    """As `chain_worth`, making the best of a first step that chooses a Location."""
    view.frame.there, node = 0, rules.nodes[at]
    while node.op == Control.IF:
        at = node.next if holds(s, rules, view.frame, node.a) else node.other
        node = rules.nodes[at]
    if node.op != Do.CHOOSE_PLACE:
        return chain_worth(s, rules, mind, view, at, here)
    best, places = -view.wound, places_from(s, rules, node.a, here, 0)
    while places:
        view.frame.there = places & -places
        best = max(best, chain_worth(s, rules, mind, view, node.next, here))
        places &= places - 1
    return best


@inline
def imagine(view: Outlook, hero: int, seat: int, here: int) -> Work:
    """Make `view.frame` that of an effect which answers no event."""
    frame = view.frame
    clear(frame)
    frame.hero, frame.seat, frame.here, frame.spot, frame.subject = hero, seat, here, here, NONE
    return frame


@kernel
def use_worth(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, ability: int) -> int:
    """Its effects less its price, in `view.frame`."""
    worth = effect_worth(s, rules, mind, view, rules.abilities[ability].effect, view.frame.here)
    cards = price(rules, ability)
    if cards:
        spare = player_of(s, rules, view.frame.hero).hand.count - cards
        worth -= view.wound * (cards + KO_WOUNDS * max(2 - spare, 0))
    return worth


@inline
def ability_worth(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, ability: int, hero: int, here: int
) -> int:
    imagine(view, hero, rules.seat_of[hero], here)
    return use_worth(s, rules, mind, view, ability)


@inline
def _add_actions(
    s: UnitedState, rules: UnitedRules, team: int, frame: Work, symbols: int, at: int
) -> tuple[int, int]:
    """How many actions an effect gives. The context gathers their symbols."""
    node, added = rules.nodes[at], 0
    if node.op == Do.GO:
        return 1, symbols | FLIES
    if node.op == Do.ACT and not node.b:
        added = spelled(node.a)
    elif node.op == Do.STRIKE:
        added = node.a * one(ATTACK)
    elif node.op == Do.TEAMWORK:
        added = s.teams[team].teamwork
    return total(added), symbols + added


_gather_actions = walker(lambda _: _add_actions, _chance)


@kernel
def actions_in(s: UnitedState, rules: UnitedRules, team: int, frame: Work, at: int) -> tuple[int, bool]:
    """The effects from this node on as symbols for a plan, and whether they fly the Hero anywhere."""
    _, symbols = _gather_actions(s, rules, team, frame, 0, at, END)
    return symbols & ~FLIES, symbols & FLIES != 0


@kernel
def plan_harm(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, row: int, move: int) -> int:
    """What a Master Plan card would cost the Heroes if it were played now, with this move."""
    plan, at = rules.plans[row], clockwise(s.villains[s.lineup[0]].at, move)
    frame = imagine(view, NONE, 0, at)
    frame.amount = 1
    worth = chain_worth(s, rules, mind, view, rules.foes[s.lineup[0]].bam, at) if plan.bam else 0
    for ability in range(plan.script.first, plan.script.end):
        if holds(s, rules, frame, rules.abilities[ability].condition):
            worth += chain_worth(s, rules, mind, view, rules.abilities[ability].effect, at)
    for side in range(len(plan.adds)):
        adds = plan.adds[side]
        worth += adding_worth(s, mind, view, beside(at, side), adds.thugs, adds.civilians)
    return -worth
