"""Each check, compiled and interpreted: the same error in the same words."""

import json
import os
import subprocess
import sys

import pytest

KERNELS = """import json, math
from typing import Annotated
import numpy as np
from evenodds.engine.records import new
from evenodds.engine.slips import told
from evenodds.plugins import *

STEPS, TABLE = (1, 2, 3), np.arange(3)

class Purse(State):
    coins: I8
    mask: U8
    wide: I64
    bank: Annotated[Vec[I16], 3]
    grid: Annotated[Vec[Annotated[Vec[I8], 2]], 2]
    notes: Span[I8]
    blank: Span[I8]

@kernel
def pay(s, amount):
    s.coins += amount  # the helper's line

{kernels}
results = []
for each in ({names},):
    s = new(Purse)
    s.notes = new_array(I8, 4)
    try:
        results.append(each(s, 3))
    except Exception as error:
        results.append([type(error).__name__, told(error)])
print(json.dumps(results))
"""
SLIPS = {
    "s.bank[n] = 1": ("IndexError", "index 3 is outside `bank`, whose indexes run from 0 to 2"),
    "return s.bank[n - 4]": ("IndexError", "index -1 is outside `bank`"),
    "s.bank[s.seat - 1] -= 1": ("IndexError", "index -1 is outside `bank`"),
    "s.grid[1][n] = 1": ("IndexError", "index 3 is outside `grid`, whose indexes run from 0 to 1"),
    "row = s.bank; row[n] = 1": ("IndexError", "outside `row`"),
    "return s.notes[n + 1]": ("IndexError", "index 4 is outside `notes`, whose indexes run from 0 to 3"),
    "s.notes[-1] = 1": ("IndexError", "index -1 is outside `notes`"),
    "return s.blank[0]": ("IndexError", "index 0 is outside `blank`"),
    "return STEPS[n]": ("IndexError", "an index is out of range"),
    "return TABLE[n]": ("IndexError", "an index is out of range"),
    "s.coins = 125 + n": ("OverflowError", "128 does not fit in `coins`, which holds -128 to 127"),
    "s.mask -= n": ("OverflowError", "-3 does not fit in `mask`, which holds 0 to 255"),
    "s.bank[0] = n << 14": ("OverflowError", "49152 does not fit in `bank`"),
    "s.notes[0] = 100 * n": ("OverflowError", "300 does not fit in `notes`"),
    "s.wide = n / 2": ("TypeError", "`wide` holds whole numbers, and was given a fraction"),
    "return n // s.coins": ("ZeroDivisionError", "division by zero, as `coins` is 0"),
    "return n / s.bank[0]": ("ZeroDivisionError", "division by zero, as `bank` is 0"),
    "s.coins %= n - 3": ("ZeroDivisionError", "division by zero, as the divisor is 0"),
    "return divmod(n, s.coins)[0]": ("ZeroDivisionError", "division by zero"),
    "n -= 1; n -= 2; return 5 // n": ("ZeroDivisionError", "as `n` is 0"),
    "for i in range(n - 3): last = i\n    return last + 1": ("UnboundLocalError", "`last` is read before"),
    "return 1 << 2 - n": ("ValueError", "negative shift count"),
    "return math.sqrt(2 - n)": ("ValueError", "math domain error"),
    "return math.log(3 - n)": ("ValueError", "math domain error"),
    "if n > 3: best = s\n    return best.coins": (
        "UnboundLocalError",
        "`best` is read before it has a value",
    ),
}
SOUND = {
    "s.coins = 124 + n; s.mask = 252 + n; return s.coins + s.mask": 382,
    "s.coins = n * 2 / 2; return s.coins": 3,
    "return (n >> 61 + n) + (-n >> 61 + n)": -1,
    "return STEPS[-1]": 3,
    "if n == 3: best = 7\n    return best": 7,
}
BODIES = [*SLIPS, *SOUND, "pay(s, 100 * n)"]


def play(path, **settings):
    env = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")} | settings
    told = json.loads(subprocess.check_output([sys.executable, path], env=env))
    return dict(zip(BODIES, told, strict=True))


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    kernels = "\n".join(f"@kernel\ndef k{number}(s, n):\n    {body}\n" for number, body in enumerate(BODIES))
    path = tmp_path_factory.mktemp("slips") / "purse.py"
    path.write_text(KERNELS.format(kernels=kernels, names=", ".join(f"k{n}" for n in range(len(BODIES)))))
    return path


@pytest.fixture(scope="module")
def results(script):
    return play(script)


def line_of(path, text):
    return next(number for number, line in enumerate(path.read_text().splitlines(), 1) if text in line)


@pytest.mark.parametrize("body", SLIPS)
def test_a_slip_is_told_with_its_file_line_and_field(script, results, body):
    (kind, message), last = results[body], body.splitlines()[-1].strip()
    assert kind == SLIPS[body][0] and SLIPS[body][1] in message
    assert message.startswith(f"{script}, line {line_of(script, last)}: ") and last in message


@pytest.mark.parametrize("body", SOUND)
def test_what_fits_is_let_through(results, body):
    assert results[body] == SOUND[body]


def test_a_slip_in_a_helper_names_its_caller(script, results):
    message = results["pay(s, 100 * n)"][1]
    assert f"line {line_of(script, 'the helper')}: 300 does not fit in `coins`" in message
    assert message.endswith(f"(called from line {line_of(script, 'pay(s, 100')})")


def test_interpreted_code_slips_in_the_same_words(script, results):
    assert play(script, NUMBA_DISABLE_JIT="1") == results


def test_cached_code_names_the_lines_as_they_now_stand(script, results, tmp_path):
    moved = tmp_path / "moved.py"
    moved.write_text(script.read_text().replace("(s, n):\n", "(s, n):\n    # a remark\n"))
    message = play(moved)["s.mask -= n"][1]
    assert message.startswith(f"{moved}, line {line_of(moved, 's.mask -= n')}: ")
