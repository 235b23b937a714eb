"""Action symbols. Any number of each kind fits one integer, so that sets add and subtract."""

from itertools import product

from evenodds.engine.compiling import inline, kernel

LETTERS = "MAHW"
MOVE, ATTACK, HEROIC, WILD = range(4)
KINDS = len(LETTERS)
LANE = 16  # bits for each kind
MOST_SYMBOLS = 1000  # in one store, so that those of all the Heroes still fit a lane
LONGEST = 4  # symbols on one card, or in one word of an effect
# Every run of letters, in the order that `spelled` decodes.
SPELLINGS = ("none", *("".join(run) for n in range(1, LONGEST + 1) for run in product(LETTERS, repeat=n)))


def from_letters(letters: str) -> int:
    return sum(1 << LANE * LETTERS.index(letter) for letter in letters)


def counts_of(symbols: int) -> list[int]:
    """`held` for each kind, for Python."""
    return [symbols >> LANE * kind & 0xFFFF for kind in range(KINDS)]


def count_letters(symbols: int) -> int:
    """`total`, for Python."""
    return sum(counts_of(symbols))


@inline
def one(symbol: int) -> int:
    return 1 << LANE * symbol


@inline
def held(symbols: int, symbol: int) -> int:
    return symbols >> LANE * symbol & 0xFFFF


@inline
def total(symbols: int) -> int:
    return held(symbols, MOVE) + held(symbols, ATTACK) + held(symbols, HEROIC) + held(symbols, WILD)


@inline
def first_of(symbols: int) -> int:
    symbol = MOVE
    while symbol < WILD and held(symbols, symbol) == 0:
        symbol += 1
    return symbol


@inline
def lacking(cost: int, symbols: int) -> int:
    """How many of the cost's symbols must be paid with wilds."""
    short = 0
    for symbol in range(WILD):
        short += max(held(cost, symbol) - held(symbols, symbol), 0)
    return short


@kernel
def spelled(index: int) -> int:
    """The symbols of `SPELLINGS[index]`."""
    symbols = 0
    while index > 0:
        symbols += one((index - 1) % KINDS)
        index = (index - 1) // KINDS
    return symbols
