"""The compile cache. An entry is named by a hash of all that went into it, so it cannot go stale.

Entries are whole files, moved into place in one step: any number of processes may fill it at once.
"""

import contextlib
import dis
import enum
import hashlib
import os
import pickle
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np
import platformdirs

T = TypeVar("T")
KEPT_SECONDS = 30 * 24 * 3600
SETTLED_MODULES = frozenset({"numpy", "numba", "llvmlite", *sys.stdlib_module_names})


def folder() -> Path:
    return Path(os.environ.get("EVENODDS_CACHE") or platformdirs.user_cache_dir("evenodds")) / "compiled"


def digest(*parts: object) -> str:
    hashed = hashlib.blake2b(digest_size=16)
    for part in parts:
        hashed.update(part if isinstance(part, bytes) else repr(part).encode())
    return hashed.hexdigest()


def load(key: str) -> Any:
    """The stored value, or None if it is missing or damaged."""
    try:
        stored = (folder() / key).read_bytes()
    except OSError:
        return None
    check, _, body = stored.partition(b"\n")
    return pickle.loads(body) if check == digest(body).encode() else None


def save(key: str, value: object) -> None:
    """Store a value. Where the folder cannot be written, the next process compiles again."""
    body = pickle.dumps(value)
    with contextlib.suppress(OSError):
        folder().mkdir(parents=True, exist_ok=True)
        _prune()
        with tempfile.NamedTemporaryFile(dir=folder(), delete=False) as file:
            file.write(digest(body).encode() + b"\n" + body)
        os.replace(file.name, folder() / key)


def kept(key: str, make: Callable[[], T]) -> T:
    """The stored value, or else a new one, which is stored."""
    value: T | None = load(key)
    if value is None:
        save(key, value := make())
    return value


@cache
def _prune() -> None:
    for entry in os.scandir(folder()):
        with contextlib.suppress(OSError):
            if time.time() - entry.stat().st_atime > KEPT_SECONDS:
                os.unlink(entry)


def fingerprint(function: FunctionType) -> str:
    """A hash of a function's code and of every constant and function that it can reach."""
    return digest(*_describe(function, (), set()))


def _describe(value: Any, names: tuple[str, ...], seen: set[int]) -> Iterator[object]:
    if isinstance(value, ModuleType):
        yield value.__name__
        if value.__name__.partition(".")[0] not in SETTLED_MODULES and id(value) not in seen:
            for name in names:
                yield from _describe(vars(value).get(name), names, seen | {id(value)})
    elif hasattr(value, "fingerprint"):
        yield value.fingerprint
    elif hasattr(value, "py_func"):
        yield from _describe(value.py_func, names, seen)
    elif isinstance(value, FunctionType):
        yield value.__qualname__
        if (value.__module__ or "").partition(".")[0] not in SETTLED_MODULES and id(value) not in seen:
            yield from _describe_function(value, seen | {id(value)})
    elif isinstance(value, enum.EnumMeta):
        yield _members(value)
    elif isinstance(value, np.ndarray):
        yield from (value.dtype, value.shape, value.tobytes())
    elif isinstance(value, tuple):
        yield (len(value), getattr(value, "_fields", ()))
        for each in value:
            yield from _describe(each, names, seen)
    else:
        yield value


@cache
def _members(kinds: Any) -> str:
    return digest([(name, member.value) for name, member in kinds.__members__.items()])


def _describe_function(function: FunctionType, seen: set[int]) -> Iterator[object]:
    codes = list(codes_in(function.__code__))
    names = tuple(name for code in codes for name in code.co_names)
    for code in codes:
        constants = [each for each in code.co_consts if not isinstance(each, CodeType)]
        yield (code.co_code, code.co_names, code.co_varnames, code.co_argcount)
        yield [sorted(each) if isinstance(each, frozenset) else each for each in constants]
    yield function.__annotations__
    yield from _describe(function.__defaults__, names, seen)
    for cell in function.__closure__ or ():
        yield from _describe(cell.cell_contents, names, seen)
    for name in globals_read(codes):
        yield from _describe(function.__globals__.get(name), names, seen)


def globals_read(codes: list[CodeType]) -> Iterator[str]:
    """Only names that are loaded as globals: a field may share its name with a function."""
    for code in codes:
        extended = 0
        for operation, argument in zip(code.co_code[::2], code.co_code[1::2], strict=True):
            if operation == dis.opmap["LOAD_GLOBAL"]:
                yield code.co_names[(extended | argument) >> 1]
            extended = (extended | argument) << 8 if operation == dis.EXTENDED_ARG else 0


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)
