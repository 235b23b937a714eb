"""Fixed-size records, declared as annotated classes and laid out as C structs.

Python sees a record through ctypes, so a field reads as a plain int, and refuses what checked code
refuses. That is what lets one source give the same games, and the same errors, in both modes.
"""

import ctypes
from enum import Enum
from functools import cache
from typing import Annotated, Any, Protocol, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np

from evenodds.engine.fields import WORD, measured_span_of, record_of, row_of
from evenodds.engine.slips import is_ours
from evenodds.errors import InputError

T = TypeVar("T")
HEADER_WORDS = 2  # before an array: its length, and one more to keep it aligned

I8 = Annotated[int, ctypes.c_int8]
I16 = Annotated[int, ctypes.c_int16]
I32 = Annotated[int, ctypes.c_int32]
I64 = Annotated[int, ctypes.c_int64]
U8 = Annotated[int, ctypes.c_uint8]
U64 = Annotated[int, ctypes.c_uint64]  # the one integer that kernels do not widen to a signed 64 bits
F64 = Annotated[float, ctypes.c_double]
Flag = Annotated[bool, ctypes.c_bool]


class Vec(Protocol[T]):
    """A row of values inside a record: `Annotated[Vec[I8], 5]`. Indexes start at 0 and never wrap."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __len__(self) -> int: ...


class Span(Protocol[T]):
    """A field that points to values kept elsewhere. A game's state holds none."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...


@cache
def layout(hint: Any) -> Any:
    """The ctypes type of a record class or of a field's annotation."""
    if get_origin(hint) is Span:
        return ctypes.POINTER(layout(get_args(hint)[0]))
    if get_origin(hint) is Annotated:
        base, extra = get_args(hint)
        return row_of(layout(get_args(base)[0]), extra) if isinstance(extra, int) else extra
    if (
        not isinstance(hint, type)
        or hint.__module__ == "builtins"
        or issubclass(hint, Enum)
        or hint in (Vec, Span)
    ):
        raise TypeError(f"a record's field needs a sized type such as I16, F64 or Flag, not {hint!r}")
    kinds = {}
    for name, each in get_type_hints(hint, include_extras=True).items():
        try:
            kinds[name] = layout(each)
        except TypeError:
            raise InputError(
                f"the field `{name}` of {hint.__name__} needs a size: a type such as I16, F64 or Flag, "
                "another record, or a row of them such as Annotated[Vec[I16], 4]."
            ) from None
    if not is_ours(hint.__module__):
        kinds |= {
            name: measured_span_of(kind._type_)
            for name, kind in kinds.items()
            if issubclass(kind, ctypes._Pointer)
        }
    return record_of(hint, kinds)


@cache
def signature(ctype: Any) -> str:
    """Equal for two types that compiled code cannot tell apart."""
    if issubclass(ctype, ctypes.Structure):
        return f"{ctype.__name__}({', '.join(f'{name}: {signature(kind)}' for name, kind, *_ in ctype._fields_)})"
    if issubclass(ctype, ctypes.Array | ctypes._Pointer):
        return f"{signature(ctype._type_)}[{getattr(ctype, '_length_', getattr(ctype, 'measured', ''))}]"
    return str(ctype.__name__)


def new(record: type[T]) -> T:
    """A record with every field at zero."""
    return cast(T, layout(cast(Any, record))())


def new_array(record: Any, count: int) -> Any:
    """`count` zeroed records. Pages that are never touched cost no memory."""
    array = row_of(layout(record), count, measured=True)
    words = np.zeros(HEADER_WORDS + ctypes.sizeof(array) // WORD + 1, np.int64)
    words[HEADER_WORDS - 1] = count
    return array.from_buffer(words, HEADER_WORDS * WORD)


def clone(record: T) -> T:
    return cast(T, cast(Any, type(record)).from_buffer_copy(record))


def copy_first(into: Any, source: Any, count: int) -> None:
    """The filled start of a `Vec`. The rest is left untouched, and so costs no memory."""
    ctypes.memmove(into, source, count * ctypes.sizeof(into._type_))


def raw(record: object) -> bytes:
    return bytes(cast(Any, record))


def address(record: object) -> int:
    return ctypes.addressof(cast(Any, record))


_dtype = cache(np.dtype)


def dtype_of(record: Any) -> np.dtype[Any]:
    return cast("np.dtype[Any]", _dtype(layout(record)))


def as_numpy(array: Any) -> np.ndarray[Any, Any]:
    """A NumPy view of a `Vec`, or of an array from `new_array`."""
    return np.frombuffer(array, np.dtype(array._type_))


_store: Any = ctypes.Structure.__setattr__  # unchecked, and quicker, as `fill` reads each value back


def fill(record: object, **values: Any) -> None:
    """Set fields from Python, refusing any value that its field would wrap."""
    for name, value in values.items():
        if isinstance(value, list | tuple):
            row = getattr(record, name)
            if len(value) > len(row):
                raise InputError(f"{name} has {len(value)} entries, and the limit is {len(row)}.")
            ctypes.Array.__setitem__(row, slice(len(value)), value)
            fits = row[: len(value)] == list(value)
        else:
            _store(record, name, value)
            fits = getattr(record, name) == value
        if not fits:
            raise InputError(f"{name} = {value} is too large for this game to hold.")
