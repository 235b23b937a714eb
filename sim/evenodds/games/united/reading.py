"""What the parts of a phrase mean in a position: its places, Heroes, amounts and conditions."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.games.united.cards import player_of, symbols_at
from evenodds.games.united.frames import here_of
from evenodds.games.united.ring import heroes_in, ledger, neighbours, room, villains_places
from evenodds.games.united.state import EVERYWHERE, NONE, RING, Place, UnitedRules, UnitedState, Work
from evenodds.games.united.symbols import KINDS, held, spelled
from evenodds.games.united.words import Feature, Term, Test
from evenodds.kit.programs import END, Node, condition_reader
from evenodds.kit.sets import has

ALL = 99  # as an amount


@inline
def _shows(place: Place, feature: int) -> bool:
    if feature == Feature.THUGS:
        return place.thugs > 0
    if feature == Feature.CIVILIANS:
        return place.civilians > 0
    if feature == Feature.TOKENS:
        return place.thugs + place.civilians > 0
    if feature == Feature.CRISIS:
        return place.crisis > 0
    if feature == Feature.THREATS:
        return place.threat != NONE
    return room(place) > 0


@kernel
def _places_with(s: UnitedState, rules: UnitedRules, feature: int) -> int:
    places = 0
    if feature == Feature.HEROES:
        for hero in range(rules.hero_count):
            places |= int(has(s.standing, hero)) << s.heroes[hero].at
    elif feature == Feature.VILLAINS:
        places = villains_places(s, rules)
    else:
        for at in range(RING):
            places |= int(_shows(s.places[at], feature)) << at
    return places


@kernel
def places_from(s: UnitedState, rules: UnitedRules, term: int, here: int, there: int) -> int:
    scope, places = rules.nodes[term].op, EVERYWHERE
    if scope == Term.HERE:
        places = 1 << here
    elif scope == Term.ADJACENT:
        places = neighbours(here)
    elif scope == Term.NEARBY:
        places = neighbours(here) | 1 << here
    elif scope == Term.ELSEWHERE:
        places = EVERYWHERE & ~(1 << here)
    elif scope == Term.THERE:
        places = there
    link = rules.nodes[term].a
    while link != END:
        limit = rules.nodes[link]
        found = _places_with(s, rules, limit.a)
        places &= found if limit.op == Term.WITH else ~found
        link = limit.next
    return places


@kernel
def places_of(s: UnitedState, rules: UnitedRules, frame: Work, term: int) -> int:
    return places_from(s, rules, term, here_of(s, frame), frame.there)


@kernel
def heroes_of(s: UnitedState, rules: UnitedRules, frame: Work, term: int) -> int:
    """Only standing Heroes, save that a card may name its own Hero as they fall."""
    node, you = rules.nodes[term], 0 if frame.hero == NONE else 1 << frame.hero
    if node.op == Term.HEROES:
        return heroes_in(s, rules, places_of(s, rules, frame, node.a))
    if node.op == Term.YOU:
        return you
    if node.op == Term.THEM:
        return frame.them & s.standing
    team = rules.members[rules.side[frame.seat]] & s.standing
    return team if node.op == Term.TEAM else team & ~you


@kernel
def amount_of(s: UnitedState, rules: UnitedRules, frame: Work, term: int, hero: int = NONE) -> int:
    node, amount = rules.nodes[term], ALL
    if node.op == Term.NUMBER:
        amount = node.a
    elif node.op == Term.THAT_MANY:
        amount = frame.amount
    elif node.op == Term.OWN_CRISIS:
        amount = 0 if hero == NONE else s.heroes[hero].crisis
    elif node.op == Term.HERO_CRISIS:
        amount = 0
        for each in range(rules.hero_count):
            amount += s.heroes[each].crisis if has(s.standing, each) else 0
    elif node.op == Term.LAST_TWO:
        shown = symbols_at(s, rules, s.story_length - 1) + symbols_at(s, rules, s.story_length - 2)
        amount = 0
        for symbol in range(KINDS):
            amount += held(shown, symbol) if held(spelled(node.a), symbol) else 0
    return amount


@kernel
def _largest_hand(s: UnitedState, rules: UnitedRules) -> int:
    most = 0
    for hero in range(rules.hero_count):
        most = max(most, player_of(s, rules, hero).hand.count)
    return most


@kernel
def plan_tokens(s: UnitedState) -> tuple[int, int]:
    thugs = civilians = 0
    for side in range(len(s.plan_adds)):
        thugs += s.plan_adds[side].thugs
        civilians += s.plan_adds[side].civilians
    return thugs, civilians


@kernel
def _test(s: UnitedState, rules: UnitedRules, frame: Work, node: Node) -> bool:
    op, number = node.op, node.a
    if op == Test.HEROES:
        return count_bits(heroes_of(s, rules, frame, node.b)) >= number
    if op == Test.PLACES:
        return places_of(s, rules, frame, node.a) != 0
    if op == Test.ROOM:
        return room(s.places[here_of(s, frame)]) >= number
    if op == Test.IS_YOU:
        return frame.subject == frame.hero
    if op == Test.IS_AT:
        return has(places_of(s, rules, frame, node.a), frame.spot)
    if op == Test.LAST_CARD:
        damage = s.frames[frame.source].amount
        return frame.subject != NONE and damage >= player_of(s, rules, frame.subject).hand.count > 0
    if op == Test.VILLAIN_TURN:
        return s.villain_turn
    if op == Test.UNDER_PRESSURE:
        return s.under_pressure
    if op == Test.MISSIONS:
        return max(ledger(s, rules, 0).missions_done, ledger(s, rules, 1).missions_done) >= number
    if op == Test.BIG_HAND:
        return _largest_hand(s, rules) >= number
    if op == Test.GAINED_TOKENS:
        return s.gained_tokens
    if op == Test.NO_PLANS:
        return s.plans.count == 0
    if op == Test.PLAN_ADDS:
        thugs, civilians = plan_tokens(s)
        return thugs + civilians > 0
    return rules.plans[s.plan].bam


holds = condition_reader(_test)


@kernel
def first_place(places: int, start: int) -> int:
    """The first of these places, going clockwise from `start`."""
    later = places >> start << start
    return lowest_bit(later if later else places)
