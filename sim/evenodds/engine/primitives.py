"""Operations on whole records and on bits. These bodies run interpreted; `internals` compiles them."""

import ctypes
from collections.abc import Callable
from typing import Any, TypeVar

from evenodds.engine.records import address, layout, signature
from evenodds.engine.slips import Slip, slipped

T = TypeVar("T")
ALL_BITS = (1 << 64) - 1
INTERPRETED_STRATEGIES: dict[int, Callable[..., int]] = {}


def require(slip: int, value: int, low: int, high: int) -> None:
    """With checks on, a value outside `low` to `high` is this slip. With none, it costs nothing."""
    if not low <= value <= high:
        raise slipped(Slip(slip), "", value, low, high)


def clear(record: Any) -> None:
    """Set a record or a `Vec` to zero."""
    ctypes.memset(address(record), 0, ctypes.sizeof(record))


def copy(into: T, source: T) -> None:
    """Copy a record or a `Vec` over another of its type."""
    ctypes.memmove(address(into), address(source), ctypes.sizeof(type(source)))  # type: ignore[arg-type]


def slide(items: Any, first: int, count: int, to: int) -> None:
    """Move `count` items of a `Vec` from one index to another. The two stretches may overlap."""
    for index in (first, first + count - 1, to, to + count - 1) if count else ():
        require(Slip.INDEX, index, 0, len(items) - 1)
    items[to : to + count] = items[first : first + count]


def words_in(record: Any) -> int:
    return ctypes.sizeof(record) // 8


def word_at(record: Any, index: int) -> int:
    return ctypes.c_uint64.from_address(address(record) + 8 * index).value


def unsigned(value: int) -> int:
    """The low 64 bits, for arithmetic that is meant to wrap."""
    return value & ALL_BITS


def signed(value: int) -> int:
    """An unsigned 64-bit value as an ordinary integer."""
    return ctypes.c_int64(value).value


def count_bits(mask: int) -> int:
    return (mask & ALL_BITS).bit_count()


def lowest_bit(mask: int) -> int:
    """The position of the lowest bit that is set, or 64 if none is."""
    return (mask & -mask).bit_length() - 1 if mask else 64


def call_compiled(function: int, s: Any, rules: Any, legal: Any, mind: Any, scratch: int) -> int:
    """Call a strategy by its address, so that a game compiles once whoever plays it."""
    return INTERPRETED_STRATEGIES[function](
        address(s), address(rules), address(legal), address(mind), scratch
    )


def call_python(function: int, s: Any, rules: Any, legal: Any, mind: Any, scratch: Any) -> int:
    """Call back into a strategy that runs as plain Python."""
    raise NotImplementedError("interpreted code calls such a strategy as it does any other")


class View:
    """`View(Record)(memory)` reads the memory of a record, a `Vec` or an array as that type."""

    def __init__(self, kind: Any) -> None:
        self.layout = layout(kind)

    @property
    def fingerprint(self) -> str:
        return signature(self.layout)

    def __call__(self, memory: Any) -> Any:
        start = memory.ctypes.data if hasattr(memory, "ctypes") else address(memory)
        is_span = hasattr(self.layout, "contents")
        return ctypes.cast(start, self.layout) if is_span else self.layout.from_address(start)
