"""Constant abilities and lasting effects, worked into each card's stats whenever the table changes."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import copy
from evenodds.games.champions.events import Event
from evenodds.games.champions.phrases import holds, how_much, seek
from evenodds.games.champions.reading import has, hp_left, pile, standing, table
from evenodds.games.champions.roster import first_listener
from evenodds.games.champions.scopes import scope_of
from evenodds.games.champions.state import NONE, Card, ChampionsRules, ChampionsState, Lasting
from evenodds.games.champions.tasks import defeat
from evenodds.games.champions.terms import (
    CHARACTER,
    Condition,
    Do,
    Keyword,
    Kind,
    Stat,
    Target,
    Trigger,
    Zone,
)
from evenodds.kit.limits import limited, outgrow
from evenodds.kit.programs import END, Node


@inline
def _modify(s: ChampionsState, card: Card, effect: Node, amount: int) -> None:
    if effect.op == Do.MODIFY:
        card.stats.numbers[effect.c] = limited(s, card.stats.numbers[effect.c] + amount)
    elif effect.op == Do.GRANT:
        card.stats.keywords |= 1 << effect.c
    else:
        card.stats.traits |= 1 << effect.c


@kernel
def add_lasting(s: ChampionsState, card: int, effect: int, amount: int, scope: int = 0) -> None:
    if s.board.lasting_count == len(s.board.lasting):
        outgrow(s)
        return
    lasting = s.board.lasting[s.board.lasting_count]
    lasting.scope, lasting.card, lasting.node, lasting.amount = scope, card, effect, amount
    s.board.lasting_count += 1
    s.board.stale = True


@kernel
def expire(s: ChampionsState, rules: ChampionsRules, period: int) -> None:
    kept = 0
    for index in range(s.board.lasting_count):
        if rules.nodes[s.board.lasting[index].node].d != period:
            copy(s.board.lasting[kept], s.board.lasting[index])
            kept += 1
    s.board.stale |= kept != s.board.lasting_count
    s.board.lasting_count = kept


@inline
def _apply(s: ChampionsState, rules: ChampionsRules, number: int, index: int, log: Log) -> None:
    """One constant ability of a card."""
    card, ability = s.board.cards[number], rules.abilities[index]
    scope = scope_of(card.seat if card.seat >= 0 else s.board.first, number, NONE, 0)
    if has(card, Keyword.BLANK) or not holds(s, rules, scope, ability.condition):
        return
    at = ability.effect
    while at != END:
        effect = rules.nodes[at]
        at = effect.next
        if card.zone == Zone.MISSION and rules.nodes[effect.a].op != Target.HOST:
            continue
        amount = how_much(s, rules, scope, effect.b)
        target, cursor = seek(s, rules, scope, effect.a, 0)
        while target:
            emit(log, Event.ABILITY_USED, card.seat, index)
            _modify(s, s.board.cards[target], effect, amount)
            target, cursor = seek(s, rules, scope, effect.a, cursor)


@kernel
def _apply_to_group(s: ChampionsState, rules: ChampionsRules, lasting: Lasting) -> None:
    """Slot `e` has the Watch bits of what the group depends on."""
    effect = rules.nodes[lasting.node]
    s.board.watching |= effect.e
    target, cursor = seek(s, rules, lasting.scope, effect.a, 0)
    while target:
        _modify(s, s.board.cards[target], effect, lasting.amount)
        target, cursor = seek(s, rules, lasting.scope, effect.a, cursor)


@kernel
def falls(s: ChampionsState, number: int) -> bool:
    """Whether a character's damage defeats it. A villain holds out while any villain stands."""
    card = s.board.cards[number]
    if standing(card) or card.doomed:
        return False
    cards = s.board.roster.enemies
    for index in range(cards.count if card.kind == Kind.VILLAIN else 0):
        other = s.board.cards[cards.cards[index]]
        if other.kind == Kind.VILLAIN and (standing(other) or other.doomed):
            return False
    return True


@kernel
def _settle(s: ChampionsState) -> None:
    """What follows from the new stats."""
    board, cards = s.board, table(s)
    acceleration = hazard = amplify = crisis = 0
    for index in range(cards.count):
        number = cards.cards[index]
        card = board.cards[number]
        acceleration += card.stats.numbers[Stat.ACCELERATION]
        hazard += card.stats.numbers[Stat.HAZARD]
        amplify += card.stats.numbers[Stat.AMPLIFY]
        crisis += card.stats.numbers[Stat.CRISIS]
        if has(card, Keyword.FOLLOWS_FIRST_PLAYER) and card.seat != board.first:
            card.seat, board.stale = board.first, True
        if has(card, Keyword.STALWART):
            card.status[Condition.STUNNED] = card.status[Condition.CONFUSED] = 0
        if (hp_left(card) if card.kind & CHARACTER else 1) <= 0 and falls(s, number):
            defeat(s, card.seat if card.seat >= 0 else board.first, NONE, number)
    board.icons[0], board.icons[1] = limited(s, acceleration), limited(s, hazard)
    board.icons[2], board.icons[3] = limited(s, amplify), limited(s, crisis)


@kernel
def refresh(s: ChampionsState, rules: ChampionsRules, log: Log) -> None:
    board = s.board
    board.stale = False
    for zone in range(Zone.PLAY, Zone.MISSION + 1):
        cards = pile(s, zone, 0)
        for index in range(cards.count):
            card = board.cards[cards.cards[index]]
            copy(card.stats, rules.faces[card.face].stats)
    for index in range(board.lasting_count):
        lasting = board.lasting[index]
        if lasting.card:
            _modify(s, board.cards[lasting.card], rules.nodes[lasting.node], lasting.amount)
    for sweep in range(2):
        for index in range(board.lasting_count):
            lasting = board.lasting[index]
            if lasting.scope and (rules.nodes[lasting.node].op == Do.MODIFY) == (sweep == 1):
                _apply_to_group(s, rules, lasting)  # stats wait for the traits that pick the group
        link = first_listener(s, Trigger.CONSTANT, sweep == 0)
        while link:
            listener = board.roster.listeners[link]
            _apply(s, rules, listener.card, listener.ability, log)
            link = listener.next
    _settle(s)
