"""Hears from checked code where it slipped, and makes an error of it.

Cached code outlives an edit that only moves its lines, so a site names a kernel and an instruction.
"""

import ctypes
import threading

import llvmlite.binding as llvm

from evenodds.engine.compiling import Kernel, reached
from evenodds.engine.slips import Place, Slip, placed, slipped

REPORTER = "evenodds_report"
PASSING = 0  # in place of a slip: an error is on its way out through this site
NAMING_DIGITS = 12


class _Heard(threading.local):
    def __init__(self) -> None:
        self.reports: list[tuple[bytes, int, tuple[int, ...]]] = []


_heard = _Heard()


@ctypes.CFUNCTYPE(None, ctypes.c_char_p, *[ctypes.c_int64] * 4)
def _report(site: bytes, slip: int, *numbers: int) -> None:
    _heard.reports.append((site, slip, numbers))


llvm.add_symbol(REPORTER, ctypes.cast(_report, ctypes.c_void_p).value)
_known: dict[str, Kernel] = {}


def site_of(kernel: Kernel, line: int, field: str) -> str:
    starts = [(at, -start) for start, _, at in kernel.py_func.__code__.co_lines() if at and at <= line]
    instruction = -max(starts, default=(0, 0))[1]
    return f"{kernel.fingerprint[:NAMING_DIGITS]} {instruction} {field.encode().hex()}"


def learn(kernel: Kernel) -> None:
    """Know the kernels that this one's sites can name."""
    _known.update(
        {each.fingerprint[:NAMING_DIGITS]: each for each in reached(kernel) if isinstance(each, Kernel)}
    )


def _place(name: str, instruction: int) -> Place:
    function = _known[name].py_func
    code = function.__code__
    line = next((at for start, end, at in code.co_lines() if start <= instruction < end), None)
    return Place(function.__module__ or "", code.co_filename, line or code.co_firstlineno)


def heard() -> bool:
    """Whether one of our checks failed on this thread, rather than one of Numba's."""
    return any(slip != PASSING for _, slip, _ in _heard.reports)


def error_of(raised: Exception | None) -> Exception:
    """The error that was just reported, or Numba's own with the places that it passed through."""
    reports, _heard.reports, places = _heard.reports, [], []
    for site, slip, numbers in reports:
        name, instruction, field = site.decode().split(" ")
        if slip != PASSING:
            raised = slipped(Slip(slip), bytes.fromhex(field).decode(), *numbers)
        if name in _known:
            places.append(_place(name, int(instruction)))
    assert raised
    return placed(raised, places)
