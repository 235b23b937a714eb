"""Dealing again what one seat cannot know."""

from evenodds.engine.compiling import kernel
from evenodds.engine.primitives import clear
from evenodds.engine.streams import Stream
from evenodds.games.united.cards import stream_for
from evenodds.games.united.dealing import deal_super_cards
from evenodds.games.united.plans import see_held_plans
from evenodds.games.united.state import (
    HERO_DECKS,
    MISSIONS,
    NONE,
    PLANS,
    VILLAIN_SIDE,
    Mode,
    Plans,
    Player,
    UnitedRules,
    UnitedState,
)
from evenodds.kit.piles import draw, put_on_top, redeal_range
from evenodds.kit.sets import any_member, has


@kernel
def _unseen(pile: Plans, seen: int) -> int:
    found = 0
    for index in range(pile.count):
        found |= 1 << pile.cards[index]
    return found & ~seen


@kernel
def _refill_unseen(pile: Plans, seen: int, pool: int, stream: Stream) -> int:
    for index in range(len(pile.cards)):
        if index >= pile.count:
            pile.cards[index] = 0
        elif not has(seen, pile.cards[index]):
            pile.cards[index] = any_member(pool, stream)
            pool &= ~(1 << pile.cards[index])
    return pool


@kernel
def _redeal_plans(s: UnitedState, rules: UnitedRules, side: int) -> None:
    seen, stream = s.teams[side].plans_seen, stream_for(s, PLANS)
    pool = _unseen(s.plans, seen) | _unseen(s.plan_hand, seen) | _unseen(s.removed_plans, seen)
    pool = _refill_unseen(s.plans, seen, pool, stream)
    pool = _refill_unseen(s.plan_hand, seen, pool, stream)
    _refill_unseen(s.removed_plans, seen, pool, stream)
    if rules.teams or rules.villain_seat != NONE:
        s.teams[1 - side].plans_seen = 0
        if rules.villain_seat != NONE:
            see_held_plans(s, VILLAIN_SIDE)


@kernel
def _redeal_player(s: UnitedState, player: Player, friend: bool, stream: Stream) -> None:
    if friend:
        redeal_range(player.deck.cards, player.known_bottom, player.deck.count - player.known_top, stream)
    else:
        held = player.hand.count
        for _ in range(held):
            put_on_top(s, player.deck, draw(player.hand))
        redeal_range(player.deck.cards, 0, player.deck.count, stream)
        for _ in range(held):
            put_on_top(s, player.hand, draw(player.deck))
    for index in range(player.deck.count, len(player.deck.cards)):
        player.deck.cards[index] = 0
    for index in range(player.hand.count, len(player.hand.cards)):
        player.hand.cards[index] = 0


@kernel
def redeal(s: UnitedState, rules: UnitedRules, seat: int) -> None:
    """A side knows its own hands, what it has put under or on its decks, and the plans it has seen."""
    side = rules.side[seat]
    for each in range(rules.seat_of[rules.hero_count - 1] + 1):
        _redeal_player(s, s.players[each], rules.side[each] == side, stream_for(s, HERO_DECKS, each))
    _redeal_plans(s, rules, side)
    if rules.mode == Mode.GALACTUS:
        redeal_range(
            s.missions, s.teams[0].missions_done + 1, rules.shuffled_missions, stream_for(s, MISSIONS)
        )
    if rules.villain_seat != NONE:
        deal_super_cards(s, rules, 1 - side)
    clear(s.stream)
