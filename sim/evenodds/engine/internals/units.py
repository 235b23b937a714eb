"""Compiles each kernel, with Numba, to a piece of LLVM code of its own.

Numba would optimise and emit machine code for a function together with everything below it, at
every level of calls, and again for every literal argument. Rules hundreds of functions deep need
each function typed once, and the whole optimised once.
"""

import inspect
import itertools
import secrets
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple, get_type_hints

import numba
from numba.core import bytecode, compiler, types
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.core.typing.typeof import typeof_impl

from evenodds.engine import cache as store
from evenodds.engine.advice import SOMETIMES_NONE, check_source, explained, place_of, refusal
from evenodds.engine.compiling import Kernel
from evenodds.engine.internals import primitives  # noqa: F401 (it registers them)
from evenodds.engine.internals.checks import CheckedCompiler
from evenodds.engine.internals.context import KernelContext
from evenodds.engine.internals.emitting import pass_builder
from evenodds.engine.internals.loading import cache_key, with_checks
from evenodds.engine.internals.pointers import lowerings, typings, widened
from evenodds.engine.records import U64
from evenodds.engine.slips import is_ours
from evenodds.errors import CompileError

DECLARED: dict[Any, Any] = {int: types.int64, bool: types.boolean, float: types.float64, U64: types.uint64}
HELPER = "numba-"  # begins the key of a piece that is Numba's own
COMPILER_DEPTH = 6000  # Numba compiles a callee from deep inside its caller


class Unit(NamedTuple):
    """One kernel compiled for one list of argument types."""

    symbol: str
    returns: Any
    pieces: tuple[str, ...]  # cache keys of its own code and of all that it calls


pieces: dict[str, bytes] = {}
_units: dict[str, Unit] = {}
# Numba numbers its symbols from 1 in each process, so cached code from two processes would collide.
_symbol_numbers = itertools.count(secrets.randbits(48))


@contextmanager
def _own_settings() -> Iterator[None]:
    """For the time of a compile, so that the user's own code finds the process as it was."""
    numbers, depth = bytecode.FunctionIdentity._unique_ids, sys.getrecursionlimit()
    bytecode.FunctionIdentity._unique_ids = _symbol_numbers
    allow_deep_calls()
    try:
        yield
    finally:
        bytecode.FunctionIdentity._unique_ids = numbers
        sys.setrecursionlimit(depth)


def _simplify(module: Any) -> None:
    codegen = cpu_target.target_context.codegen()
    module.data_layout = codegen._data_layout
    for function in module.functions:
        if not function.is_declaration:
            builder = pass_builder(codegen._tm)
            builder.getFunctionPassManager().run(function, builder)


@cache
def install_helpers() -> None:
    """Make Numba's C helpers, and our own types, known."""
    cpu_target.target_context.refresh()
    cpu_target.typing_context.install_registry(typings)
    cpu_target.target_context.install_registry(lowerings)


def _compile(kernel: Kernel, args: tuple[Any, ...], returns: Any) -> Any:
    check_source(kernel)
    install_helpers()
    function, typing = kernel.py_func, cpu_target.typing_context
    target = KernelContext.of(cpu_target.target_context, kernel)
    flags, checked = compiler.Flags(), with_checks[-1]
    flags.nrt, flags.error_model = False, "python" if checked else "numpy"
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
    flags.forceinline, flags.boundscheck = kernel.inline, checked
    pipeline = CheckedCompiler if checked else compiler.Compiler
    library = target.codegen().create_library(function.__qualname__)
    library._optimize_functions, library.pieces = _simplify, []
    try:
        return compiler.compile_extra(typing, target, function, args, returns, flags, {}, library, pipeline)
    except CompileError as error:
        # One of our own kernels is not at fault for what a plug-in passes it.
        if error.reason and not is_ours(function.__module__):
            raise refusal(
                place_of(function, _calling_line(error, function)), error.reason, final=True
            ) from None
        raise
    except Exception as error:
        if not kernel.foreign and not isinstance(error, NumbaError | UnsupportedBytecodeError):
            raise
        # Not Numba's own class, which it would catch and retry at every level of calls.
        place: Any = getattr(error, "loc", None)
        in_kernel = getattr(place, "filename", None) == function.__code__.co_filename
        raise explained(
            kernel, str(error), place.line if in_kernel else _calling_line(error, function)
        ) from None


def _calling_line(error: Exception, function: Any) -> int | None:
    """The line that Numba was working on, which it does not tell a callee."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        place: Any = getattr(frame.f_locals.get("self"), "loc", None)
        if getattr(place, "filename", None) == function.__code__.co_filename:
            return int(place.line)
    return None


def _keep(module: Any, prefix: str) -> str:
    code = module.as_bitcode()
    key = prefix + store.digest(code)
    if key not in pieces:
        pieces[key] = code
        store.save(key, code)
    return key


def _has_piece(key: str) -> bool:
    if key not in pieces and (code := store.load(key)) is not None:
        pieces[key] = code
    return key in pieces


def _compiled_unit(kernel: Kernel, args: tuple[Any, ...], returns: Any) -> Unit:
    result = _compile(kernel, args, returns)
    library, symbol = result.library, result.fndesc.llvm_func_name
    own = _keep(library._final_module, "kernel-")
    helpers = [_keep(each._get_module_for_linking(), HELPER) for each in set(library._linking_libraries)]
    return Unit(symbol, result.signature.return_type, tuple(dict.fromkeys([own, *library.pieces, *helpers])))


def unit_key(kernel: Kernel, args: tuple[Any, ...], returns: Any = None) -> str:
    return cache_key(kernel, "unit", *map(str, args), str(returns))


def _stored(key: str) -> Unit | None:
    unit: Unit | None = store.load(key)
    return unit if unit and all(map(_has_piece, unit.pieces)) else None


def unit_of(kernel: Kernel, args: tuple[Any, ...], returns: Any = None) -> Unit:
    key = unit_key(kernel, args, returns)
    if key not in _units:
        if (unit := _stored(key)) is None:
            with _own_settings():
                ours = _compiled_unit(kernel, args, returns or declared_result(kernel))
            # If another process was quicker, take its copy, or callers would link both.
            if (unit := _stored(key)) is None:
                store.save(key, unit := ours)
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
        kinds = parameter_types(kernel, kernel.bound(args, dict(keywords)).arguments)
        returns = unit_of(kernel, kinds).returns
        if isinstance(returns, types.Optional):
            raise refusal(place_of(kernel.py_func), SOMETIMES_NONE, final=True)
        return returns(*kinds).replace(pysig=python)

    class Call(templates.AbstractTemplate):
        key = kernel

        def generic(self, args: Any, kws: Any) -> Any:
            return typed(tuple(map(widened, args)), tuple(kws.items()))

    @lowerings.lower(kernel, types.VarArg(types.Any))
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _call(context, builder, unit_of(kernel, signature.args), signature.args, args)

    cpu_target.target_context.install_registry(lowerings)
    return types.Function(Call)
