"""Compiles each kernel to LLVM code of its own, and links those pieces once per entry point.

Numba would optimise and emit machine code for a function together with everything below it, at
every level of calls, and again for every literal argument. Rules hundreds of functions deep need
each function typed once, and the whole optimised once.
"""

import ctypes
import inspect
import itertools
import secrets
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, get_type_hints

import llvmlite.binding as llvm
import numba
import numpy as np
from numba.core import bytecode, compiler, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.core.typing.typeof import typeof_impl
from numba.extending import intrinsic

from evenodds.engine import cache as store
from evenodds.engine.compiling import Kernel, announce, bounds_checks
from evenodds.engine.internals.pointers import Pointer, VecType, lowerings, numba_type, typings, widened
from evenodds.engine.internals.primitives import as_pointer
from evenodds.engine.records import U64
from evenodds.errors import CompileError

# Numba numbers its symbols from 1 in each process, so cached code from two processes would collide.
bytecode.FunctionIdentity._unique_ids = itertools.count(secrets.randbits(48))

# For the short dispatches of rules, branches predict better than a jump table: 5% to 12% of a game.
llvm.set_option("evenodds", "-min-jump-table-entries=16")

DECLARED: dict[Any, Any] = {int: types.int64, bool: types.boolean, float: types.float64, U64: types.uint64}
COMPILER_DEPTH = 6000  # Numba compiles a callee from deep inside its caller


class Unit(NamedTuple):
    """One kernel compiled for one list of argument types."""

    symbol: str
    returns: Any
    pieces: tuple[str, ...]  # cache keys of its own code and of all that it calls


class Entry(NamedTuple):
    """A kernel that Python, or the play loop, can call."""

    call: Callable[[tuple[Any, ...]], Any]
    address: int
    returns_whole_number: bool
    owner: Any  # keeps the machine code alive


_pieces: dict[str, bytes] = {}
_units: dict[str, Unit] = {}


@cache
def _toolchain() -> str:
    own = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    machine = cpu_target.target_context.codegen().magic_tuple()
    return store.digest(*own, sys.version, numba.__version__, np.__version__, machine)


def _key(what: str, kernel: Kernel, args: tuple[Any, ...]) -> str:
    return store.digest(
        what, _toolchain(), bounds_checks[-1], kernel.fingerprint, [str(each) for each in args]
    )


def _optimise(module: Any, whole: bool) -> None:
    # Rules loop over a few seats or cards, where vectorising and unrolling only add code.
    codegen = cpu_target.target_context.codegen()
    module.data_layout = codegen._data_layout
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_unrolling = False
    tuning.loop_interleaving = False
    if whole:
        builder = llvm.create_pass_builder(codegen._tm, tuning)
        builder.getModulePassManager().run(module, builder)
        return
    for function in module.functions:
        if not function.is_declaration:
            builder = llvm.create_pass_builder(codegen._tm, tuning)
            builder.getFunctionPassManager().run(function, builder)


def _compile(function: Any, args: tuple[Any, ...], returns: Any, *, inner: bool, inline: bool = False) -> Any:
    typing, target = cpu_target.typing_context, cpu_target.target_context
    target.refresh()
    typing.install_registry(typings)
    target.install_registry(lowerings)
    flags = compiler.Flags()
    flags.nrt, flags.error_model, flags.no_cfunc_wrapper = False, "numpy", True
    flags.no_compile = flags.no_cpython_wrapper = inner
    flags.release_gil, flags.forceinline, flags.boundscheck = not inner, inline, bounds_checks[-1]
    flags.no_rewrites = True
    library = target.codegen().create_library(function.__qualname__)
    library.enable_object_caching()
    library._optimize_functions = lambda module: _optimise(module, whole=False)
    library._optimize_final_module = lambda: _optimise(library._final_module, whole=True)
    library.pieces = []
    try:
        return compiler.compile_extra(typing, target, function, args, returns, flags, {}, library=library)
    except (numba.core.errors.NumbaError, numba.core.errors.UnsupportedBytecodeError) as error:
        # Not Numba's own class, which it would catch and retry at every level of calls.
        code, place = function.__code__, getattr(error, "loc", None)
        line = place.line if place and place.filename == code.co_filename else code.co_firstlineno
        raise CompileError(str(error), code.co_filename, line) from None


def _keep(module: Any, prefix: str) -> str:
    code = module.as_bitcode()
    key = prefix + store.digest(code)
    if key not in _pieces:
        _pieces[key] = code
        store.save(key, code)
    return key


def _has_piece(key: str) -> bool:
    if key not in _pieces and (code := store.load(key)) is not None:
        _pieces[key] = code
    return key in _pieces


def _unit(kernel: Kernel, args: tuple[Any, ...]) -> Unit:
    key = _key("unit", kernel, args)
    if key not in _units:
        unit: Unit | None = store.load(key)
        if unit is None or not all(map(_has_piece, unit.pieces)):
            returns = declared_result(kernel)
            result = _compile(kernel.py_func, args, returns, inner=True, inline=kernel.inline)
            library = result.library
            own = _keep(library._final_module, "kernel-")
            helpers = [
                _keep(each._get_module_for_linking(), "numba-") for each in set(library._linking_libraries)
            ]
            pieces = tuple(dict.fromkeys([own, *library.pieces, *helpers]))
            unit = Unit(result.fndesc.llvm_func_name, result.signature.return_type, pieces)
            store.save(key, unit)
        _units[key] = unit
    return _units[key]


def _hints(kernel: Kernel) -> dict[str, Any]:
    return get_type_hints(kernel.py_func, include_extras=True)


def declared_result(kernel: Kernel) -> Any:
    return DECLARED.get(_hints(kernel).get("return")) if kernel.converts_result else None


def allow_deep_calls() -> None:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), COMPILER_DEPTH))


def parameter_types(kernel: Kernel, given: dict[str, Any]) -> tuple[Any, ...]:
    """The types that a kernel is compiled for: as annotated for numbers, as given for records."""
    hints, kinds = _hints(kernel), []
    for name, parameter in inspect.signature(kernel.py_func).parameters.items():
        kind = widened(given[name] if name in given else numba.typeof(parameter.default))
        number = isinstance(kind, types.Integer | types.Boolean)
        kinds.append(DECLARED.get(hints.get(name), kind) if number else kind)
    return tuple(kinds)


def _call(context: Any, builder: Any, unit: Unit, kinds: tuple[Any, ...], args: Any) -> Any:
    context.active_code_library.pieces += unit.pieces
    shape = context.call_conv.get_function_type(unit.returns, kinds)
    function = numba.core.cgutils.get_or_insert_function(builder.module, shape, unit.symbol)
    status, result = context.call_conv.call_function(builder, function, unit.returns, kinds, args)
    with numba.core.cgutils.if_unlikely(builder, status.is_error):
        context.call_conv.return_status_propagate(builder, status)
    return result


@typeof_impl.register(Kernel)
def _typeof_kernel(kernel: Kernel, _: Any) -> Any:
    return _callable_type(kernel)


@cache
def _callable_type(kernel: Kernel) -> Any:
    python = inspect.signature(kernel.py_func)

    @cache
    def typed(args: tuple[Any, ...], keywords: tuple[tuple[str, Any], ...]) -> Any:
        kinds = parameter_types(kernel, python.bind(*args, **dict(keywords)).arguments)
        return _unit(kernel, kinds).returns(*kinds).replace(pysig=python)

    class Call(templates.AbstractTemplate):
        key = kernel

        def generic(self, args: Any, kws: Any) -> Any:
            return typed(tuple(map(widened, args)), tuple(kws.items()))

    @lowerings.lower(kernel, types.VarArg(types.Any))
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _call(context, builder, _unit(kernel, signature.args), signature.args, args)

    cpu_target.target_context.install_registry(lowerings)
    return types.Function(Call)


def _link(library: Any, root: str) -> None:
    module = None
    # Numba's helpers go last: the linker drops one that nothing has asked for yet.
    for key in sorted(dict.fromkeys(library.pieces), key=lambda key: key.startswith("numba-")):
        piece = llvm.parse_bitcode(_pieces[key])
        if module is None:
            module = piece
        else:
            module.link_in(piece)
    assert module is not None
    for function in module.functions:
        if not function.is_declaration:
            function.linkage = "linkonce_odr" if function.name == root else "internal"
    library._final_module.link_in(module)
    library._final_module.get_function(root).linkage = "internal"


def _build_entry(kernel: Kernel, kinds: tuple[Any, ...]) -> Any:
    unit = _unit(kernel, kinds)
    passed = types.Tuple([types.int64 if isinstance(kind, Pointer) else kind for kind in kinds])
    returns = widened(unit.returns)

    @intrinsic
    def call(typing: Any, values: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            pairs = zip(kinds, numba.core.cgutils.unpack_tuple(builder, args[0], len(kinds)), strict=True)
            values = [
                as_pointer(builder, value) if isinstance(kind, Pointer) else value for kind, value in pairs
            ]
            library = context.active_code_library
            optimise = library._optimize_final_module

            def link_and_optimise() -> None:
                _link(library, unit.symbol)
                optimise()

            library._optimize_final_module = link_and_optimise
            return context.cast(builder, _call(context, builder, unit, kinds, values), unit.returns, returns)

        return returns(values), emit

    def entry_point(values: Any) -> Any:
        return call(values)

    return _compile(entry_point, (passed,), returns, inner=False)


def type_of(ctype: Any) -> Any:
    """The Numba type of an argument. An array has no fixed length, so one compile serves all sizes."""
    if issubclass(ctype, ctypes.Array):
        return VecType(numba_type(ctype._type_), ctypes.sizeof(ctype._type_), None)
    if issubclass(ctype, ctypes.Structure):
        return numba_type(ctype)
    return DECLARED[ctype] if ctype in (bool, float) else types.int64


@global_compiler_lock
def entry(kernel: Kernel, given: tuple[Any, ...]) -> Entry:
    """Machine code for a kernel, given the Python types of its arguments."""
    names = inspect.signature(kernel.py_func).parameters
    kinds = parameter_types(kernel, dict(zip(names, map(type_of, given), strict=True)))
    key = _key("entry", kernel, kinds)
    allow_deep_calls()
    if (stored := store.load(key)) is not None:
        result = compiler.CompileResult._rebuild(cpu_target.target_context, *stored)
    else:
        with announce():
            result = _build_entry(kernel, kinds)
        store.save(key, result._reduce())
    address = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
    return Entry(result.entry_point, address, result.signature.return_type == types.int64, result)
