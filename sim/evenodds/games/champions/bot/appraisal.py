"""What an ability would achieve now, read from its program."""

from evenodds.engine.compiling import inline, kernel
from evenodds.games.champions.bot.effects import plain_worth, target_worth
from evenodds.games.champions.bot.mind import Thoughts, Weights
from evenodds.games.champions.bot.sketches import ENCOUNTER
from evenodds.games.champions.legality import hindrance
from evenodds.games.champions.phrases import holds, how_much, scaled, seek
from evenodds.games.champions.reading import has
from evenodds.games.champions.scopes import mark_of, seat_of, with_it
from evenodds.games.champions.state import NONE, ChampionsRules, ChampionsState
from evenodds.games.champions.targets import affects
from evenodds.games.champions.terms import (
    Do,
    Keyword,
    Label,
    Place,
    Quantity,
    Target,
    Test,
)
from evenodds.kit.programs import END, Node
from evenodds.kit.walking import SURE, Walk, Worth, walker


@kernel
def _expected(s: ChampionsState, rules: ChampionsRules, t: Thoughts, scope: int, phrase: int) -> int:
    """An amount, with a guess for cards that the ability has yet to discard."""
    amount = rules.nodes[phrase]
    quantity = rules.nodes[amount.a]
    target = rules.nodes[quantity.a]
    if amount.a and t.milled and target.op >= Target.ONE and target.c == Place.HANDLED:
        return scaled(
            rules,
            amount,
            (t.milled + 1) // 3 if quantity.op == Quantity.ICONS and quantity.b >= 0 else t.milled,
        )
    return how_much(s, rules, scope, phrase)


@kernel
def _effect_worth(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, scope: int, effect: Node
) -> tuple[int, int]:
    """With its best target, which is returned too."""
    amount = _expected(s, rules, t, scope, effect.b)
    if effect.op == Do.MILL or (effect.op == Do.DISCARD and rules.nodes[effect.a].op == Target.UP_TO):
        t.milled = max(amount, 1)
    if effect.op >= Do.SURGE:
        return plain_worth(s, rules, mind, t, scope, effect, amount), NONE
    quantifier, best, total, chosen = rules.nodes[effect.a].op, 0, 0, NONE
    if quantifier >= Target.ONE and rules.nodes[effect.a].c == Place.HANDLED and mark_of(scope) == 0:
        return (mind.card // 2 if effect.op == Do.TO_HAND else 0), NONE
    if quantifier == Target.TOP_CARD or (
        quantifier >= Target.ONE and Place.ENCOUNTER_DECK <= rules.nodes[effect.a].c <= Place.ANY_AREA
    ):
        return (-ENCOUNTER if effect.op == Do.REVEAL else 0), NONE
    card, at = seek(s, rules, scope, effect.a, 0)
    while card:
        valid = affects(s, rules, scope, effect, card) or (t.planning and effect.op == Do.READY)
        guarded = t.planning and effect.op == Do.ATTACK and not has(s.board.cards[card], Keyword.INVULNERABLE)
        if valid or guarded:
            worth = (
                target_worth(s, rules, mind, t, scope, effect, card, amount)
                * (100 if valid else mind.bypass)
                // 100
            )
            total += worth
            if chosen == NONE or worth > best:
                best, chosen = worth, card
        card, at = seek(s, rules, scope, effect.a, at)
    if quantifier == Target.EACH or quantifier == Target.EVERY:
        return total, NONE
    return best, (chosen if quantifier >= Target.ONE else NONE)


@kernel
def _chance(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, scope: int, condition: int
) -> int:
    test = rules.nodes[condition]
    if t.milled and test.op == Test.EXISTS and rules.nodes[test.a].c == Place.HANDLED:
        return SURE // 3  # it depends on a card that is yet to be seen
    return SURE * int(holds(s, rules, scope, condition))


def _step_worth(inner: Walk) -> Worth:
    @inline
    def step_worth(
        s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, scope: int, at: int
    ) -> tuple[int, int]:
        node = rules.nodes[at]
        if node.op == Do.FOR:
            return inner(s, rules, mind, t, scope, node.c, END)[0], scope
        worth, chosen = _effect_worth(s, rules, mind, t, scope, node)
        return worth, with_it(scope, chosen) if chosen else scope

    return step_worth


_walk = walker(_step_worth, _chance)


@inline
def program_worth(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, scope: int, at: int
) -> int:
    return _walk(s, rules, mind, t, scope, at, END)[0]


@kernel
def ability_worth(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, scope: int, index: int
) -> int:
    """Its effects less its costs, apart from the cost of playing the card."""
    ability, total, t.milled = rules.abilities[index], 0, 0
    cost = ability.cost
    while cost != END:
        node = rules.nodes[cost]
        worth, chosen = _effect_worth(s, rules, mind, t, scope, node)
        if node.op < Do.SURGE and rules.nodes[node.a].op >= Target.ONE and chosen == NONE:
            return -1
        total += worth
        scope, cost = with_it(scope, chosen) if chosen else scope, node.next
    if not t.planning and hindrance(s, rules, scope, index) >= 0:
        return total + mind.shed
    if (
        rules.labels[index] & Label.DEFENSE
        and s.board.activation
        and s.frames[s.board.activation].seat != seat_of(scope)
    ):
        return -1
    return total + program_worth(s, rules, mind, t, scope, ability.effect)
