"""Sets of rows from which Heroes, Locations and Super cards are drawn."""

from typing import Annotated

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import count_bits
from evenodds.engine.records import I64, Vec
from evenodds.engine.streams import Stream, below
from evenodds.kit.sets import nth_member

MAX_POOL = 512
MASK_BITS = 32  # that one integer holds, well clear of its sign


class Pool:
    count: I64
    masks: Annotated[Vec[I64], MAX_POOL // MASK_BITS]


def fill_pool(pool: Pool, rows: list[int]) -> None:
    pool.count = len(rows)
    for row in rows:
        pool.masks[row // MASK_BITS] |= 1 << row % MASK_BITS


@inline
def holds_row(pool: Pool, row: int) -> bool:
    return pool.masks[row // MASK_BITS] >> row % MASK_BITS & 1 != 0


@kernel
def put_row(pool: Pool, row: int) -> None:
    pool.count += not holds_row(pool, row)
    pool.masks[row // MASK_BITS] |= 1 << row % MASK_BITS


@kernel
def take_row(pool: Pool, row: int) -> int:
    pool.count -= holds_row(pool, row)
    pool.masks[row // MASK_BITS] &= ~(1 << row % MASK_BITS)
    return row


@kernel
def nth_row(pool: Pool, skipped: int) -> int:
    word = 0
    while skipped >= count_bits(pool.masks[word]):
        skipped -= count_bits(pool.masks[word])
        word += 1
    return word * MASK_BITS + nth_member(pool.masks[word], skipped)


@kernel
def draw_row(pool: Pool, stream: Stream) -> int:
    return take_row(pool, nth_row(pool, below(stream, pool.count)))
