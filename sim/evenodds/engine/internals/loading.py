"""Loads a kernel's machine code and calls it. With a warm cache, Numba itself is never imported."""

import ctypes
import importlib.metadata
import pickle
import struct
import sys
import threading
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

import llvmlite.binding as llvm
import numpy as np

from evenodds.engine import cache as store
from evenodds.engine.compiling import Kernel, announce
from evenodds.engine.internals import tracing
from evenodds.engine.internals.emitting import host, target_machine
from evenodds.engine.records import signature
from evenodds.engine.slips import Slip

ARGUMENTS: dict[str, Any] = {
    "q": ctypes.c_int64,
    "Q": ctypes.c_uint64,
    "?": ctypes.c_bool,
    "d": ctypes.c_double,
}
RESULT_WORDS = 32
_lock = threading.RLock()
with_checks = [False]  # whether the entry that is being made has them; only under the lock


class Built(NamedTuple):
    """A kernel's machine code, with all that it calls. Types are in the letters of `struct`."""

    code: bytes
    symbol: str
    imports: tuple[str, ...]
    takes: str
    returns: str
    returns_tuple: bool


class Raised(ctypes.Structure):
    """The start of Numba's record of an exception."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


@cache
def _toolchain() -> str:
    own = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    own.append(repr(list(Slip)).encode())
    versions = (sys.version, importlib.metadata.version("numba"), np.__version__, llvm.llvm_version_info)
    return store.digest(*own, versions, llvm.get_process_triple(), host())


def cache_key(kernel: Kernel, *details: object) -> str:
    return store.digest(_toolchain(), with_checks[-1], kernel.fingerprint, details)


class Entry:
    """A kernel that Python, or the play loop, can call. A call releases the GIL."""

    def __init__(self, built: Built) -> None:
        self.built = built
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        if not all(map(llvm.address_of_symbol, built.imports)):
            from evenodds.engine.internals.units import install_helpers

            install_helpers()
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(built.code))
        self._engine.finalize_object()
        self.address: int = self._engine.get_function_address(built.symbol)
        arguments = [ARGUMENTS[letter] for letter in built.takes]
        shape = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, *arguments)
        self._function = shape(self.address)

    @property
    def returns_whole_number(self) -> bool:
        return self.built.returns == "q" and not self.built.returns_tuple

    def __call__(self, *values: Any) -> Any:
        result, raised = (ctypes.c_int64 * RESULT_WORDS)(), ctypes.POINTER(Raised)()
        if self._function(result, ctypes.byref(raised), *values) > 0:
            if tracing.heard():
                raise tracing.error_of(None)
            kind, arguments, _ = pickle.loads(ctypes.string_at(raised[0].pickled, raised[0].size))
            raise tracing.error_of(kind(*arguments or ()))
        returned = struct.unpack_from(self.built.returns, result)
        return returned if self.built.returns_tuple else returned[0] if returned else None


def entry(kernel: Kernel, given: tuple[Any, ...], checked: bool) -> Entry:
    """Machine code for a kernel, given the Python types of its arguments."""
    with _lock:
        if checked:
            tracing.learn(kernel)
        with_checks.append(checked)
        try:
            return _entry(kernel, given, cache_key(kernel, "entry", *map(signature, given)))
        finally:
            with_checks.pop()


@cache
def _entry(kernel: Kernel, given: tuple[Any, ...], key: str) -> Entry:
    """Never dropped, as a strategy's address may be in use."""

    def compiled() -> Built:
        with announce():
            from evenodds.engine.internals.linking import build

            return cast(Built, build(kernel, given))

    return Entry(store.kept(key, compiled))
