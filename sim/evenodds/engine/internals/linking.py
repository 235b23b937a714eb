"""Links the pieces that a kernel needs, optimises the whole once, and emits machine code."""

import ctypes
import inspect
from typing import Any

import llvmlite.binding as llvm
from numba.core import types
from numba.core.compiler_lock import global_compiler_lock

from evenodds.engine.compiling import Kernel
from evenodds.engine.internals.ahead import compiled_ahead
from evenodds.engine.internals.emitting import emitted
from evenodds.engine.internals.loading import Built
from evenodds.engine.internals.pointers import VecType, numba_type, widened
from evenodds.engine.internals.units import (
    DECLARED,
    HELPER,
    Unit,
    parameter_types,
    pieces,
    unit_of,
)

LETTERS = {types.int64: "q", types.uint64: "Q", types.boolean: "?", types.float64: "d"}


def _type_of(ctype: Any) -> Any:
    """The Numba type of an argument. An array has no fixed length, so one compile serves all sizes."""
    if issubclass(ctype, ctypes.Array):
        return VecType(numba_type(ctype._type_), ctypes.sizeof(ctype._type_), None)
    if issubclass(ctype, ctypes.Structure):
        return numba_type(ctype)
    return DECLARED[ctype] if ctype in (bool, float) else types.int64


def _linked(unit: Unit) -> Any:
    # Numba's helpers go last: the linker drops one that nothing has asked for yet.
    keys = sorted(unit.pieces, key=lambda key: key.startswith(HELPER))
    module = llvm.parse_bitcode(pieces[keys[0]])
    for key in keys[1:]:
        module.link_in(llvm.parse_bitcode(pieces[key]))
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration and not each.name.startswith("llvm."):
            each.linkage = "external" if each.name == unit.symbol else "internal"
    return module


def _plain(kind: Any) -> Any:
    """A result's type with every number widened."""
    return (
        types.Tuple([widened(each) for each in kind]) if isinstance(kind, types.BaseTuple) else widened(kind)
    )


@global_compiler_lock
def build(kernel: Kernel, given: tuple[Any, ...]) -> Built:
    names = inspect.signature(kernel.py_func).parameters
    kinds = parameter_types(kernel, dict(zip(names, map(_type_of, given), strict=True)))
    with compiled_ahead(kernel):
        unit = unit_of(kernel, kinds)
    if _plain(unit.returns) != unit.returns:
        unit = unit_of(kernel, kinds, _plain(unit.returns))
    code, imports = emitted(_linked(unit).as_bitcode())
    several = isinstance(unit.returns, types.BaseTuple)
    results = list(unit.returns) if several else [unit.returns]
    return Built(
        code,
        unit.symbol,
        imports,
        takes="".join(LETTERS.get(kind, "Q") for kind in kinds),
        returns="".join(map(LETTERS.__getitem__, results)) if set(results) <= LETTERS.keys() else "",
        returns_tuple=several,
    )
