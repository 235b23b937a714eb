"""The compile cache. An entry is named by a hash of all that went into it, so it cannot go stale.

Entries are whole files, moved into place in one step: any number of processes may fill it at once.
"""

import contextlib
import dis
import enum
import hashlib
import os
import pickle
import re
import secrets
import sys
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
DIGEST_BYTES = 16
NAME = re.compile(r"([a-z]+-)?[0-9a-f]{32}")
CHECK = re.compile(rb"[0-9a-f]{32}\n")
SETTLED_MODULES = frozenset({"numpy", "numba", "llvmlite", *sys.stdlib_module_names})


def folder() -> Path:
    return Path(os.environ.get("EVENODDS_CACHE") or platformdirs.user_cache_dir("evenodds")) / "compiled"


def digest(*parts: object) -> str:
    hashed = hashlib.blake2b(digest_size=DIGEST_BYTES)
    for part in parts:
        hashed.update(part if isinstance(part, bytes) else repr(part).encode())
    return hashed.hexdigest()


def _body(path: Path) -> bytes | None:
    """What an entry holds, or None if the file is missing, damaged or not one of ours."""
    try:
        with path.open("rb") as file:
            check = file.readline(2 * DIGEST_BYTES + 1)
            body = file.read() if CHECK.fullmatch(check) else b""
    except OSError:
        return None
    return body if check == digest(body).encode() + b"\n" else None


def load(key: str) -> Any:
    """The stored value, or None if it is missing or damaged."""
    body = _body(folder() / key)
    return None if body is None else pickle.loads(body)


def save(key: str, value: object) -> None:
    """Store a value. Where the folder cannot be written, the next process compiles again."""
    body = pickle.dumps(value)
    with contextlib.suppress(OSError):
        folder().mkdir(parents=True, exist_ok=True)
        _prune(folder())
        draft = folder() / f"draft-{secrets.token_hex(DIGEST_BYTES)}"
        try:
            draft.write_bytes(digest(body).encode() + b"\n" + body)
            draft.replace(folder() / key)
        finally:
            draft.unlink(missing_ok=True)


def kept(key: str, make: Callable[[], T]) -> T:
    """The stored value, or else a new one, which is stored."""
    value: T | None = load(key)
    if value is None:
        save(key, value := make())
    return value


@cache
def _prune(place: Path) -> None:
    """Drop entries that have lain unread. The folder may be the user's, so each must prove to be ours."""
    for path in place.iterdir():
        with contextlib.suppress(OSError):
            unread = time.time() - path.stat().st_atime > KEPT_SECONDS
            if unread and NAME.fullmatch(path.name) and path.is_file() and _body(path) is not None:
                path.unlink()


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
