"""Records as Numba types: a bare pointer with fields at fixed offsets.

Numba's own record type builds a whole array object for each nested row and wraps negative
indexes. This one compiles faster and runs faster, and `checks` refuses -1 too.
"""

import ctypes
import operator
from functools import cache
from typing import Any

from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.core.datamodel import models, register_default
from numba.core.imputils import Registry as Lowerings
from numba.core.typing import templates

from evenodds.engine.cache import digest
from evenodds.errors import nearest

BYTE = ir.IntType(8)
WORD = ir.IntType(64)
SCALARS = {
    ctypes.c_int8: types.int8,
    ctypes.c_int16: types.int16,
    ctypes.c_int32: types.int32,
    ctypes.c_int64: types.int64,
    ctypes.c_uint8: types.uint8,
    ctypes.c_uint64: types.uint64,
    ctypes.c_double: types.float64,
    ctypes.c_bool: types.boolean,
}
INDEX = (types.Integer, types.IntEnumMember, types.Boolean)

typings = templates.Registry()
lowerings = Lowerings("evenodds")


class Pointer(types.Type):
    size: int


class RecordType(Pointer):
    def __init__(self, title: str, members: dict[str, tuple[int, Any]], size: int) -> None:
        self.title, self.members, self.size = title, members, size
        described = [(name, offset, str(kind)) for name, (offset, kind) in members.items()]
        super().__init__(f"{title}_{digest(described)[:12]}")


class VecType(Pointer):
    """Values in a row. With no length it is a span, whose field holds an address."""

    def __init__(self, item: Any, stride: int, length: int | None, measured: bool = False) -> None:
        self.item, self.stride, self.length, self.size = item, stride, length, stride * (length or 0)
        self.measured = measured  # a span whose length lies in the word before its first item
        super().__init__(f"Vec[{item}, {'measured' if measured else length}]")


class PointerModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Pointer) -> None:
        super().__init__(manager, kind, BYTE.as_pointer())


register_default(RecordType)(PointerModel)
register_default(VecType)(PointerModel)


@cache
def numba_type(ctype: Any) -> Any:
    if issubclass(ctype, ctypes.Structure):
        members = {
            field[0]: (getattr(ctype, field[0]).offset, numba_type(field[1])) for field in ctype._fields_
        }
        return RecordType(ctype.__name__, members, ctypes.sizeof(ctype))
    if ctype in SCALARS:
        return SCALARS[ctype]
    length = getattr(ctype, "_length_", None)
    measured = length is None and getattr(ctype, "measured", False)
    return VecType(numba_type(ctype._type_), ctypes.sizeof(ctype._type_), length, measured)


def widened(kind: Any) -> Any:
    """Narrow integers, literals and enums all become int64, so that a kernel compiles once."""
    kind = types.unliteral(kind)
    whole = isinstance(kind, types.Integer | types.IntEnumMember)
    return types.int64 if whole and kind != types.uint64 else kind


def _is_inline(kind: Any) -> bool:
    return isinstance(kind, RecordType) or (isinstance(kind, VecType) and kind.length is not None)


def _load(context: Any, builder: Any, place: Any, kind: Any) -> Any:
    if _is_inline(kind):
        return place
    typed = builder.bitcast(place, context.get_data_type(kind).as_pointer())
    return context.cast(builder, context.unpack_value(builder, kind, typed), kind, widened(kind))


def _store(context: Any, builder: Any, place: Any, kind: Any, value: Any, given: Any) -> None:
    if _is_inline(kind):
        cgutils.raw_memmove(builder, place, value, WORD(kind.size), 1)
    else:
        typed = builder.bitcast(place, context.get_data_type(kind).as_pointer())
        context.pack_value(builder, kind, context.cast(builder, value, given, kind), typed)


def _item(context: Any, builder: Any, vec: VecType, start: Any, index: Any, given: Any) -> Any:
    index = context.cast(builder, index, given, types.int64)
    return builder.gep(start, [builder.mul(index, WORD(vec.stride))], inbounds=True)


@typings.register_attr
class Fields(templates.AttributeTemplate):
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        if name not in record.members:
            raise errors.TypingError(f"{record.title} has no field {name!r}. {nearest(name, record.members)}")
        return widened(record.members[name][1])


@typings.register_global(operator.getitem)
class GetItem(templates.AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        vec, index = args
        if isinstance(vec, VecType) and isinstance(index, INDEX):
            return widened(vec.item)(vec, types.int64)


@typings.register_global(operator.setitem)
class SetItem(templates.AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        vec, index, _ = args
        if isinstance(vec, VecType) and isinstance(index, INDEX):
            return types.none(vec, types.int64, widened(vec.item))


@typings.register_global(len)
class Length(templates.AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        if isinstance(args[0], VecType) and args[0].length is not None:
            return types.int64(*args)


@lowerings.lower_getattr_generic(RecordType)
def _get_field(context: Any, builder: Any, record: RecordType, start: Any, name: str) -> Any:
    offset, kind = record.members[name]
    return _load(context, builder, builder.gep(start, [WORD(offset)], inbounds=True), kind)


@lowerings.lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    (record, given), (start, value) = signature.args, args
    offset, kind = record.members[name]
    _store(context, builder, builder.gep(start, [WORD(offset)], inbounds=True), kind, value, given)


@lowerings.lower(operator.getitem, VecType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (vec, given), (start, index) = signature.args, args
    return _load(context, builder, _item(context, builder, vec, start, index, given), vec.item)


@lowerings.lower(operator.setitem, VecType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> None:
    (vec, index_kind, given), (start, index, value) = signature.args, args
    _store(context, builder, _item(context, builder, vec, start, index, index_kind), vec.item, value, given)


@lowerings.lower(len, VecType)
def _length(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return WORD(signature.args[0].length)
