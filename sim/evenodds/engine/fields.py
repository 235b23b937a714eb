"""The ctypes classes through which Python sees records. Plain ctypes would wrap a value that does not fit."""

import ctypes
import sys
from typing import Any, ClassVar
from weakref import WeakValueDictionary

from evenodds.engine.compiling import INTERPRETED, interpreted_kernels
from evenodds.engine.slips import Slip, indexed_field, slipped

NARROW: dict[Any, tuple[int, int]] = {
    ctypes.c_int8: (-(2**7), 2**7 - 1),
    ctypes.c_int16: (-(2**15), 2**15 - 1),
    ctypes.c_int32: (-(2**31), 2**31 - 1),
    ctypes.c_uint8: (0, 2**8 - 1),
}
WHOLE = {*NARROW, ctypes.c_int64, ctypes.c_uint64}  # the widest hold bits, and are meant to wrap
WORD = 8


def _fitted(value: Any, kind: Any, field: str = "") -> Any:
    if kind in WHOLE:
        if isinstance(value, float):
            if not value.is_integer():
                raise slipped(Slip.FRACTION, field or indexed_field(2))
            value = int(value)
        if kind in NARROW and not NARROW[kind][0] <= value <= NARROW[kind][1]:
            raise slipped(Slip.TOO_LARGE, field or indexed_field(2), value, *NARROW[kind])
    return value


def _check_index(index: int, length: int, *, from_the_end: bool) -> None:
    if index >= length or (
        index < 0 and (not from_the_end or sys._getframe(2).f_code in interpreted_kernels)
    ):
        raise slipped(Slip.INDEX, indexed_field(2), index, 0, length - 1)


class Record(ctypes.Structure):
    __slots__ = ()
    _kinds_: ClassVar[dict[str, Any]]
    _declared_: ClassVar[type]  # the annotated class

    def __setattr__(self, name: str, value: Any) -> None:
        kind = self._kinds_.get(name)
        if kind in WHOLE:
            value = _fitted(value, kind, name)
        elif getattr(kind, "measured", False) and not getattr(value, "measured", False):
            raise TypeError(f"the span `{name}` must be given an array from `new_array`")
        super().__setattr__(name, value)


class _Items:
    """Outside a kernel, a negative index counts from the end, as usual in Python."""

    __slots__ = ()

    def __setitem__(self: Any, index: Any, value: Any) -> None:
        if isinstance(index, slice):
            value = list(value)
            for each in (min(value), max(value)) if value and self._type_ in NARROW else ():
                _fitted(each, self._type_)
        else:
            _check_index(index, len(self), from_the_end=True)
            value = _fitted(value, self._type_)
        ctypes.Array.__setitem__(self, index, value)

    if INTERPRETED:

        def __getitem__(self: Any, index: Any) -> Any:
            if not isinstance(index, slice):
                _check_index(index, len(self), from_the_end=True)
            return ctypes.Array.__getitem__(self, index)

        def __iter__(self: Any) -> Any:
            return iter(self[:])


class _MeasuredItems:
    """A plug-in's span. `new_array` keeps an array's length in the word before its first item."""

    __slots__ = ()
    measured = True

    def _length(self: Any) -> int:
        start = ctypes.cast(self, ctypes.c_void_p).value
        return ctypes.c_int64.from_address(start - WORD).value if start else 0

    def __getitem__(self: Any, index: Any) -> Any:
        if not isinstance(index, slice):
            _check_index(index, self._length(), from_the_end=False)
        return ctypes._Pointer.__getitem__(self, index)

    def __setitem__(self: Any, index: int, value: Any) -> None:
        _check_index(index, self._length(), from_the_end=False)
        ctypes._Pointer.__setitem__(self, index, _fitted(value, self._type_))


_rows: WeakValueDictionary[tuple[Any, int, bool], type] = WeakValueDictionary()


def record_of(declared: type, kinds: dict[str, Any]) -> type:
    names = {"_fields_": list(kinds.items()), "_kinds_": kinds, "_declared_": declared, "__slots__": ()}
    return type(declared.__name__, (Record,), names)


def row_of(item: Any, length: int, *, measured: bool = False) -> Any:
    names = {"_type_": item, "_length_": length, "measured": measured, "__slots__": ()}
    key = (item, length, measured)
    return _rows.get(key) or _rows.setdefault(key, type("Vec", (_Items, ctypes.Array), names))


def measured_span_of(item: Any) -> type:
    return type("Span", (_MeasuredItems, ctypes._Pointer), {"_type_": item})
