"""Connect Four on bitboards: a whole plug-in game, written against `evenodds.plugins` alone.

evenodds run benchmarks/connect_four.py --strategy search --strategy random
"""

from enum import IntEnum, auto
from typing import Annotated

from evenodds.plugins import (
    I64,
    Content,
    Game,
    Legal,
    Log,
    Options,
    Rules,
    State,
    Vec,
    begin_round,
    count_bits,
    emit,
    finish,
    first,
    inline,
    kernel,
    offer_if,
    setting,
)

COLUMNS, ROWS = 7, 6
HEIGHT = 8  # a byte for each column; its spare bits keep lines from wrapping round
COLUMN = (1 << ROWS) - 1
BOTTOM = sum(1 << column * HEIGHT for column in range(COLUMNS))
BOARD = BOTTOM * COLUMN
DIRECTIONS = (1, HEIGHT, HEIGHT - 1, HEIGHT + 1)
BOTH = 0b11
DROPS = 1  # the only event


class Choice(IntEnum):
    DROP = auto()  # a column


class Ending(IntEnum):
    FOUR_IN_A_ROW = auto()
    FULL_BOARD = auto()


class TwoSeats(Options):
    players: int = setting(2, "Seats at the table.", 2, 2)


class Contents(Content):
    options: TwoSeats


class Board(State):
    discs: Annotated[Vec[I64], 2]
    taken: I64


@inline
def fours(discs: int, step: int) -> int:
    pairs = discs & discs >> step
    return pairs & pairs >> 2 * step


@kernel
def setup(s: Board, rules: Rules, log: Log) -> None:
    begin_round(s, rules)


@inline
def legal(s: Board, rules: Rules, choices: Legal) -> None:
    taken = s.taken
    for column in range(COLUMNS):
        offer_if(choices, not taken >> column * HEIGHT + ROWS - 1 & 1, Choice.DROP, column)


@inline
def apply(s: Board, rules: Rules, choice: int, log: Log) -> None:
    seat, column = s.seat, first(choice)
    disc = (s.taken + BOTTOM) & COLUMN << column * HEIGHT
    mine = s.discs[seat] | disc
    s.discs[seat], s.taken, s.turns = mine, s.taken | disc, s.turns + 1
    emit(log, DROPS, seat, column + 1)
    if fours(mine, 1) | fours(mine, HEIGHT) | fours(mine, HEIGHT - 1) | fours(mine, HEIGHT + 1):
        finish(s, Ending.FOUR_IN_A_ROW, 1 << seat)
    elif s.taken == BOARD:
        finish(s, Ending.FULL_BOARD, BOTH)
    else:
        s.seat = 1 - seat
        if seat:
            begin_round(s, rules)


@kernel
def evaluate(s: Board, rules: Rules, seat: int) -> float:
    """By the lines of four that each side could still complete."""
    lead = 0
    for step in DIRECTIONS:
        lead += count_bits(fours(BOARD & ~s.discs[1 - seat], step)) - count_bits(
            fours(BOARD & ~s.discs[seat], step)
        )
    return 0.5 + 0.5 * lead / (abs(lead) + 10)


GAME = Game(
    name="connect-four",
    title="Connect Four",
    state=Board,
    rules=Rules,
    setup=setup,
    legal=legal,
    apply=apply,
    evaluate=evaluate,
    choices=Choice,
    endings={Ending.FOUR_IN_A_ROW: "four in a row", Ending.FULL_BOARD: "full board"},
    events={DROPS: "{seat} drops a disc in column {a}."},
    content=Contents,
)
