"""Who owns which space, and payments between seats."""

from typing import Annotated

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.records import I8, I64, Vec
from evenodds.engine.state import MAX_SEATS, NOBODY
from evenodds.kit.property.board import MAX_SPACES

BANK = NOBODY


class Deeds:
    held: Annotated[Vec[I64], MAX_SEATS]  # a bit for each space
    unowned: I64
    owner: Annotated[Vec[I8], MAX_SPACES]  # BANK for a space that nobody owns or can own


@kernel
def open_deeds(deeds: Deeds, for_sale: int) -> None:
    deeds.unowned = for_sale
    for space in range(MAX_SPACES):
        deeds.owner[space] = BANK


@inline
def convey(deeds: Deeds, space: int, seat: int) -> None:
    """Make the seat, or the BANK, the space's owner."""
    bit, before = 1 << space, deeds.owner[space]
    if before == BANK:
        deeds.unowned &= ~bit
    else:
        deeds.held[before] &= ~bit
    if seat == BANK:
        deeds.unowned |= bit
    else:
        deeds.held[seat] |= bit
    deeds.owner[space] = seat


@inline
def holds_all(held: int, group: int) -> bool:
    return held & group == group


@inline
def pay_what_you_can(purses: Vec[int], payer: int, payee: int, amount: int) -> int:
    """Pay a seat or the BANK, and return the amount that changed hands."""
    paid = min(amount, purses[payer])
    purses[payer] -= paid
    if payee != BANK:
        purses[payee] += paid
    return paid
