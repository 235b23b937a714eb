"""`@kernel`: a function that runs compiled, or as plain Python under NUMBA_DISABLE_JIT=1."""

import ctypes
import inspect
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property, partial, update_wrapper
from types import FunctionType
from typing import TYPE_CHECKING, Any, TypeVar, cast

from evenodds.engine import cache

if TYPE_CHECKING:
    from evenodds.engine.internals.loading import Entry

F = TypeVar("F", bound=Callable[..., Any])
INTERPRETED = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")
RECORDS = (ctypes.Structure, ctypes.Array)

# What to show while code compiles. The runner puts its notice here.
announcers: list[Callable[[], AbstractContextManager[Any]]] = [nullcontext]
# Likewise how many cores compiling may use.
core_counters: list[Callable[[], int]] = [lambda: 1]
bounds_checks = [os.environ.get("NUMBA_BOUNDSCHECK", "0") not in ("", "0")]


@contextmanager
def checking_bounds() -> Iterator[None]:
    """Within this, kernels raise IndexError for an index outside its `Vec`."""
    bounds_checks.append(True)
    try:
        yield
    finally:
        bounds_checks.pop()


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
            raise RecursionError(f"the kernel {self.py_func.__qualname__} calls itself; use the agenda")
        self._hashing = True
        try:
            return cache.digest(cache.fingerprint(self.py_func), self.inline, self.converts_result)
        finally:
            self._hashing = False

    def entry(self, kinds: tuple[Any, ...]) -> "Entry":
        key = (bounds_checks[-1], *kinds)
        if key not in self._entries:
            from evenodds.engine.internals import loading

            self._entries[key] = loading.entry(self, kinds)
        return self._entries[key]

    def __call__(self, *args: Any, **named: Any) -> Any:
        if named or len(args) != self.py_func.__code__.co_argcount:
            call = inspect.signature(self.py_func).bind(*args, **named)
            call.apply_defaults()
            args = call.args
        return self.entry(tuple(map(_kind, args)))(*map(_passed, args))

    @property
    def importable(self) -> bool:
        module, name = self.py_func.__module__, self.py_func.__qualname__
        return module.startswith("evenodds.") and getattr(sys.modules[module], name, None) is self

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


def kernel(function: F) -> F:
    """Compile a function on first use. `int`, `bool`, `float` and `U64` annotations convert."""
    return function if INTERPRETED else cast(F, Kernel(function))


def inline(function: F) -> F:
    """A small, hot kernel that is copied into each caller."""
    return function if INTERPRETED else cast(F, Kernel(function, inline=True))


def prepare(function: Callable[..., Any], *args: Any) -> None:
    """Compile a kernel for these arguments without calling it."""
    if isinstance(function, Kernel):
        function.entry(tuple(map(_kind, args)))
