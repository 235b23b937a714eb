"""Compiles a large kernel's callees on several cores. The processes meet only in the cache.

Nobody waits for anybody: a piece that is not there when it is needed is compiled on the spot.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import Any, get_type_hints

from evenodds.engine import cache as store
from evenodds.engine.compiling import Kernel, core_counters, named_by
from evenodds.engine.internals.loading import with_checks
from evenodds.engine.internals.pointers import numba_type
from evenodds.engine.internals.units import DECLARED, unit_key, unit_of
from evenodds.engine.records import layout

KERNELS_PER_PROCESS = 25  # fewer do not repay its start-up
MOST_PROCESSES = 8


def _callees(kernel: Kernel) -> list[Kernel]:
    return [each for each in named_by(kernel) if isinstance(each, Kernel)]


def _height(kernel: Kernel, heights: dict[Kernel, int]) -> int:
    if kernel not in heights:
        heights[kernel] = 1 + max((_height(each, heights) for each in _callees(kernel)), default=0)
    return heights[kernel]


def _is_final_record(hint: Any) -> bool:
    plain_class = type(hint) is type and not issubclass(hint, tuple)
    return plain_class and bool(get_type_hints(hint)) and not hint.__subclasses__()


@cache
def _annotated_types(kernel: Kernel) -> tuple[Any, ...] | None:
    """The types that its callers will ask for, if its annotations leave no doubt."""
    code, hints, kinds = kernel.py_func.__code__, get_type_hints(kernel.py_func, include_extras=True), []
    for name in code.co_varnames[: code.co_argcount]:
        hint = hints.get(name)
        if hint in DECLARED:
            kinds.append(DECLARED[hint])
        elif _is_final_record(hint):
            kinds.append(numba_type(layout(hint)))
        else:
            return None
    return tuple(kinds)


def _missing(kernel: Kernel) -> list[Kernel]:
    """Callees before their callers."""
    heights: dict[Kernel, int] = {}
    _height(kernel, heights)
    return [
        each
        for each in sorted(heights, key=heights.__getitem__)
        if each.importable and (kinds := _annotated_types(each)) and not store.load(unit_key(each, kinds))
    ]


def _compile(kernels: Sequence[Kernel]) -> None:
    for kernel in kernels:
        unit_of(kernel, _annotated_types(kernel) or ())


@contextmanager
def compiled_ahead(kernel: Kernel) -> Iterator[None]:
    missing = _missing(kernel)
    count = min(len(missing) // KERNELS_PER_PROCESS, core_counters[-1](), os.cpu_count() or 1, MOST_PROCESSES)
    settings = {"PYTHONPATH": os.pathsep.join(sys.path)}
    with ExitStack() as stack:
        for number in range(1, count):
            with suppress(OSError):
                work = pickle.dumps((with_checks[-1], missing[number::count]))
                line = [sys.executable, "-P", "-m", __name__, work.hex()]
                process = subprocess.Popen(line, env=os.environ | settings, stderr=subprocess.DEVNULL)
                stack.enter_context(process)
                stack.callback(process.kill)
        _compile(missing[::count] if count > 1 else [])
        yield


if __name__ == "__main__":
    with_checks[-1], share = pickle.loads(bytes.fromhex(sys.argv[1]))
    _compile(share)
