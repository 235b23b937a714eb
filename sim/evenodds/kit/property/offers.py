"""A take-it-or-leave-it offer: at most one property each way, and cash."""

from evenodds.engine.compiling import kernel
from evenodds.engine.records import I8, I32, Vec
from evenodds.kit.property.board import MAX_SPACES
from evenodds.kit.property.holdings import Deeds, convey

NO_SPACE = MAX_SPACES


class Offer:
    cash: I32  # from the proposer; negative if it asks for cash
    proposer: I8
    partner: I8
    gives: I8
    takes: I8


@kernel
def propose(offer: Offer, proposer: int, partner: int, gives: int, takes: int, cash: int) -> None:
    offer.proposer, offer.partner, offer.gives, offer.takes, offer.cash = (
        proposer,
        partner,
        gives,
        takes,
        cash,
    )


@kernel
def exchange(offer: Offer, deeds: Deeds, purses: Vec[int]) -> None:
    if offer.gives != NO_SPACE:
        convey(deeds, offer.gives, offer.partner)
    if offer.takes != NO_SPACE:
        convey(deeds, offer.takes, offer.proposer)
    purses[offer.proposer] -= offer.cash
    purses[offer.partner] += offer.cash


def space_names(names: list[str]) -> list[str]:
    """For narrating an offer, in which NO_SPACE is no property."""
    return [*names, *["no property"] * (NO_SPACE + 1 - len(names))]
