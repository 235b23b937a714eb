"""What can be done: possible effects, usable abilities and playable cards."""

from evenodds.engine.compiling import inline, kernel
from evenodds.games.champions.phrases import holds
from evenodds.games.champions.reading import (
    doer,
    face_of,
    suffers,
)
from evenodds.games.champions.resources import affordable, is_open, means, price, shortfall
from evenodds.games.champions.scopes import scope_of, seat_of, source_of, with_source
from evenodds.games.champions.state import NONE, ChampionsRules, ChampionsState
from evenodds.games.champions.targets import doable, has_double, has_room, seek_valid
from evenodds.games.champions.terms import (
    Condition,
    Do,
    Label,
    Trigger,
)
from evenodds.kit.programs import END, Ability, Control, Node, listens
from evenodds.kit.walking import finder


@kernel
def seek_target(
    s: ChampionsState, rules: ChampionsRules, scope: int, effect: Node, at: int
) -> tuple[int, int]:
    """As `seek_valid`, leaving out what the effect would buy and the player cannot pay for."""
    card, at = seek_valid(s, rules, scope, effect, at)
    while card and effect.op == Do.HIRE:
        if affordable(s, rules, seat_of(scope), card, face_of(s, rules, card).cost):
            break
        card, at = seek_valid(s, rules, scope, effect, at)
    return card, at


@kernel
def possible(s: ChampionsState, rules: ChampionsRules, scope: int, at: int) -> bool:
    """Whether one effect or cost can be carried out."""
    effect = rules.nodes[at]
    if effect.op == Do.SPEND:
        return shortfall(means(s, rules, seat_of(scope), NONE), 0, effect) == 0
    if effect.op == Do.HIRE:
        card, _ = seek_target(s, rules, scope, effect, 0)
        return card != NONE
    return doable(s, rules, scope, effect)


_finds_possible = finder(possible, holds)


@inline
def does_something(s: ChampionsState, rules: ChampionsRules, scope: int, at: int, stop: int = END) -> bool:
    """Whether any part of a program can take effect. One that says "nothing" is meant as a blank."""
    return rules.nodes[at].op == Control.NOTHING or _finds_possible(s, rules, scope, at, stop)


@kernel
def own_ability(s: ChampionsState, rules: ChampionsRules, card: int, trigger: int) -> int:
    """The card's first ability with this trigger, or 0."""
    script = face_of(s, rules, card).script
    for index in range(script.first, script.end if listens(script, trigger) else 0):
        if rules.abilities[index].trigger == trigger:
            return index
    return 0


@kernel
def _payable(s: ChampionsState, rules: ChampionsRules, scope: int, cost: int) -> bool:
    while cost != END:
        node = rules.nodes[cost]
        if not possible(s, rules, scope, cost):
            return False
        if node.op == Do.SPECIAL:
            card, _ = seek_valid(s, rules, scope, node, 0)
            special = rules.abilities[own_ability(s, rules, card, Trigger.SPECIAL)]
            if not does_something(s, rules, with_source(scope, card), special.effect):
                return False
        cost = node.next
    return True


@kernel
def hindrance(s: ChampionsState, rules: ChampionsRules, scope: int, ability: int) -> int:
    """The status card that would cancel a labelled ability, or -1."""
    labels = rules.labels[ability]
    if labels & Label.ATTACK and suffers(s.board.cards[doer(s, scope)], Condition.STUNNED):
        return Condition.STUNNED
    if labels & Label.THWART and suffers(s.board.cards[doer(s, scope)], Condition.CONFUSED):
        return Condition.CONFUSED
    return -1


@kernel
def usable(s: ChampionsState, rules: ChampionsRules, scope: int, index: int) -> bool:
    ability = rules.abilities[index]
    if not (is_open(s, rules, scope, index) and _payable(s, rules, scope, ability.cost)):
        return False
    if rules.labels[index] & Label.DEFENSE and s.board.activation:
        attack = s.frames[s.board.activation]
        if attack.defender and attack.seat != seat_of(scope):
            return False
    return hindrance(s, rules, scope, index) >= 0 or does_something(s, rules, scope, ability.effect)


@kernel
def has_place(s: ChampionsState, rules: ChampionsRules, scope: int, entry: Ability) -> bool:
    """Whether a card has a host, a player or room to go to. `entry` is its When Played."""
    op = rules.nodes[entry.effect].op
    if op == Do.ATTACH or op == Do.GIVE:
        return possible(s, rules, scope, entry.effect)
    return has_room(s, rules, source_of(scope), seat_of(scope), NONE)


@kernel
def playable(s: ChampionsState, rules: ChampionsRules, seat: int, card: int, to_mission: bool) -> bool:
    """The card's cost and restrictions. An event also needs a usable ability."""
    if not affordable(s, rules, seat, card, price(s, rules, seat, card, to_mission)):
        return False
    if face_of(s, rules, card).off or has_double(s, rules, card):
        return False
    entry, scope = rules.abilities[face_of(s, rules, card).entry], scope_of(seat, card, NONE, 0)
    return has_place(s, rules, scope, entry) and holds(s, rules, scope, entry.condition)
