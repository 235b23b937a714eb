"""`@kernel`: a function that runs compiled, or as plain Python under NUMBA_DISABLE_JIT=1."""

import ctypes
import inspect
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cached_property, partial, update_wrapper
from types import CodeType, FunctionType, ModuleType
from typing import TYPE_CHECKING, Any, TypeVar, cast

from evenodds.engine import cache
from evenodds.engine.slips import is_ours

if TYPE_CHECKING:
    from evenodds.engine.internals.loading import Entry

F = TypeVar("F", bound=Callable[..., Any])
INTERPRETED = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")
RECORDS = (ctypes.Structure, ctypes.Array)

# What to show while code compiles. The runner puts its notice here.
announcers: list[Callable[[], AbstractContextManager[Any]]] = [nullcontext]
# Likewise how many cores compiling may use.
core_counters: list[Callable[[], int]] = [lambda: 1]
_checking_all = [os.environ.get("NUMBA_BOUNDSCHECK", "0") not in ("", "0")]
_checking_plug_ins = ContextVar("checking_plug_ins", default=True)
interpreted_kernels: set[CodeType] = set()


@contextmanager
def checking_bounds() -> Iterator[None]:
    """Within this, on every thread, our own kernels run with the checks that a plug-in's always have."""
    _checking_all.append(True)
    try:
        yield
    finally:
        _checking_all.pop()


@contextmanager
def checking_plug_ins(wanted: bool) -> Iterator[None]:
    """For the kernels that this thread calls."""
    token = _checking_plug_ins.set(wanted)
    try:
        yield
    finally:
        _checking_plug_ins.reset(token)


def source_of(function: Callable[..., Any]) -> FunctionType:
    return cast(FunctionType, getattr(function, "py_func", function))


def named_by(function: Callable[..., Any]) -> list[Any]:
    """The globals, closed-over values and members of modules that a function reads."""
    source = source_of(function)
    codes = list(cache.codes_in(source.__code__))
    values = [source.__globals__.get(name) for name in cache.globals_read(codes)]
    values += [cell.cell_contents for cell in source.__closure__ or ()]
    modules = [vars(each) for each in values if isinstance(each, ModuleType)]
    return values + [module.get(name) for module in modules for code in codes for name in code.co_names]


def is_kernel(value: Any) -> bool:
    return isinstance(value, Kernel) or (
        isinstance(value, FunctionType) and value.__code__ in interpreted_kernels
    )


def reached(*kernels: Callable[..., Any]) -> list[Callable[..., Any]]:
    """These kernels and all that they call."""
    found = list(dict.fromkeys(kernels))
    seen = set(found)
    for each in found:
        for callee in filter(is_kernel, named_by(each)):
            if callee not in seen:
                seen.add(callee)
                found.append(callee)
    return found


def is_foreign(function: Callable[..., Any]) -> bool:
    """Whether it is a plug-in's code, or calls any."""
    if isinstance(function, Kernel):
        return function.foreign
    return not is_ours(function.__module__) or not all(is_ours(each.__module__) for each in reached(function))


def announce() -> AbstractContextManager[Any]:
    return announcers[-1]()


class Kernel:
    """A function of records and numbers. It allocates nothing, raises nothing and does not recurse."""

    def __init__(
        self, function: Callable[..., Any], *, inline: bool = False, converts_result: bool = True
    ) -> None:
        update_wrapper(self, function)
        self.py_func = cast(FunctionType, function)
        self.inline = inline
        self.converts_result = converts_result
        self._entries: dict[tuple[Any, ...], Entry] = {}
        self._hashing = False

    @cached_property
    def fingerprint(self) -> str:
        if self._hashing:
            raise self._refusal("a kernel cannot call itself, even through another. Use a loop")
        self._hashing = True
        try:
            return cache.digest(cache.fingerprint(self.py_func), self.inline, self.converts_result)
        finally:
            self._hashing = False

    @cached_property
    def foreign(self) -> bool:
        if self.importable:
            return False
        self.fingerprint  # noqa: B018 (it refuses recursion)
        callees = (each for each in named_by(self) if isinstance(each, Kernel))
        return not is_ours(self.py_func.__module__) or any(each.foreign for each in callees)

    def entry(self, kinds: tuple[Any, ...]) -> "Entry":
        """The machine code. With checks, all that it calls has them too."""
        checked = _checking_all[-1] or (_checking_plug_ins.get() and self.foreign)
        key = (checked, *kinds)
        if key not in self._entries:
            from evenodds.engine.internals import loading

            self._entries[key] = loading.entry(self, kinds, checked)
        return self._entries[key]

    def bound(self, args: tuple[Any, ...], named: dict[str, Any]) -> inspect.BoundArguments:
        signature = inspect.signature(self.py_func)
        try:
            return signature.bind(*args, **named)
        except TypeError:
            takes = f"`{self.py_func.__name__}` takes ({', '.join(signature.parameters)})"
            raise self._refusal(f"{takes}, and is called with {len(args) + len(named)} arguments") from None

    def _refusal(self, reason: str) -> Exception:
        from evenodds.engine.advice import place_of, refusal

        return refusal(place_of(self.py_func), reason)

    def __call__(self, *args: Any, **named: Any) -> Any:
        if named or len(args) != self.py_func.__code__.co_argcount:
            call = self.bound(args, named)
            call.apply_defaults()
            args = call.args
        return self.entry(tuple(map(_kind, args)))(*map(_passed, args))

    @property
    def importable(self) -> bool:
        module, name = self.py_func.__module__, self.py_func.__qualname__
        return is_ours(module) and getattr(sys.modules[module], name, None) is self

    def __reduce__(self) -> Any:
        if self.importable:
            return self.py_func.__qualname__
        return partial(Kernel, inline=self.inline, converts_result=self.converts_result), (self.py_func,)

    def __repr__(self) -> str:
        return f"<kernel {self.py_func.__qualname__}>"


def _passed(value: Any) -> Any:
    if isinstance(value, RECORDS):
        return ctypes.addressof(value)
    return ctypes.addressof(value.contents) if isinstance(value, ctypes._Pointer) else value


def _kind(value: Any) -> Any:
    return value._type_ * 0 if isinstance(value, ctypes.Array | ctypes._Pointer) else type(value)


def compiled(function: F, **options: bool) -> F:
    if INTERPRETED:
        interpreted_kernels.add(function.__code__)
        return function
    return cast(F, Kernel(function, **options))


def kernel(function: F) -> F:
    """Compile a function on first use. `int`, `bool`, `float` and `U64` annotations convert."""
    return compiled(function)


def inline(function: F) -> F:
    """A small, hot kernel that is copied into each caller."""
    return compiled(function, inline=True)


def prepare(function: Callable[..., Any], *args: Any) -> None:
    """Compile a kernel for these arguments without calling it."""
    if isinstance(function, Kernel):
        function.entry(tuple(map(_kind, args)))
