"""Sealed-limit auctions: the highest limit wins, and pays one step over the second."""

from typing import Annotated

from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.records import I8, I32, U8, Vec
from evenodds.engine.state import MAX_SEATS, NOBODY, Rules, next_seat


class Auction:
    limits: Annotated[Vec[I32], MAX_SEATS]
    bidders: U8  # a bit for each seat that takes part
    sealed: U8  # and for each that has named its limit
    space: I8
    first: I8  # who landed: bids first, and wins a tie


@kernel
def open_auction(auction: Auction, space: int, first: int, bidders: int) -> None:
    auction.space, auction.first, auction.bidders, auction.sealed = space, first, bidders, 0


@kernel
def next_bidder(auction: Auction, rules: Rules) -> int:
    seat = auction.first
    for _ in range(rules.players):
        if (auction.bidders & ~auction.sealed) >> seat & 1:
            return seat
        seat = next_seat(rules, seat)
    return NOBODY


@kernel
def seal(auction: Auction, seat: int, limit: int) -> None:
    auction.limits[seat] = limit
    auction.sealed |= 1 << seat


@kernel
def settle(auction: Auction, rules: Rules, step: int, log: Log, bid_event: int) -> tuple[int, int]:
    """The winner, or NOBODY if all limits are zero, and the price. Reveals the limits, and clears them."""
    winner, top, second, seat = NOBODY, 0, 0, auction.first
    for _ in range(rules.players):
        limit = auction.limits[seat]
        if auction.bidders >> seat & 1:
            emit(log, bid_event, seat, limit)
        second = max(second, min(limit, top))
        if limit > top:
            winner, top = seat, limit
        auction.limits[seat], seat = 0, next_seat(rules, seat)
    auction.sealed = auction.bidders = 0
    return winner, min(second + step, top)
