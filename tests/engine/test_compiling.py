"""Records, the cache and the private API, which is what a new Numba would break."""

import os
import pickle
import subprocess
import sys
from typing import Annotated

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from commands import answer, cli, start
from evenodds.engine import cache, compiling
from evenodds.engine.compiling import INTERPRETED, kernel
from evenodds.engine.loop import bind
from evenodds.engine.primitives import clear, copy, count_bits, lowest_bit
from evenodds.engine.records import I8, I32, Vec, fill, new
from evenodds.engine.streams import Stream, below, mix
from evenodds.errors import InputError
from evenodds.games import built_in_games
from evenodds.games.classic.estate import refresh, set_level
from evenodds.games.classic.state import ClassicRules, ClassicState
from evenodds.runs.catalog import find_game


class Inner:
    small: I8
    row: Annotated[Vec[I32], 3]


class Outer:
    items: Annotated[Vec[Inner], 2]


@kernel
def double_and_copy(outer: Outer, index: int) -> int:
    outer.items[0].row[index] = outer.items[0].small * 2
    copy(outer.items[1], outer.items[0])
    clear(outer.items[0])
    return outer.items[1].row[index]


@kernel
def bits(mask: int) -> tuple[int, int]:
    return count_bits(mask), lowest_bit(mask)


def test_narrow_fields_widen_and_records_copy():
    outer = new(Outer)
    outer.items[0].small = 100
    assert double_and_copy(outer, 2) == 200
    assert (outer.items[0].small, outer.items[1].small) == (0, 100)


@pytest.mark.parametrize("index", [3, -1])
def test_an_index_outside_its_row_is_caught(index):
    with pytest.raises(IndexError):
        double_and_copy(new(Outer), index)


def test_a_value_too_large_for_its_field_is_refused():
    with pytest.raises(InputError, match="small = 200"):
        fill(new(Inner), small=200)


@settings(derandomize=True, deadline=None, database=None)
@given(some.integers(-(2**63), 2**63 - 1))
def test_compiled_bit_counts_match_pythons(mask):
    assert bits(mask) == (count_bits(mask), lowest_bit(mask))


@kernel
def divided(number: int, divisor: int) -> tuple[int, int, int, int]:
    return number // divisor, number % divisor, number // 100, number % 8


@settings(derandomize=True, deadline=None, database=None)
@given(some.integers(1 - 2**63, 2**63 - 1), some.integers(-(2**63), 2**63 - 1).filter(bool))
def test_compiled_division_matches_pythons(number, divisor):
    assert divided(number, divisor) == (*divmod(number, divisor), number // 100, number % 8)


def test_the_stream_is_splitmix64():
    assert mix(0x9E3779B97F4A7C15) % 2**64 == 0xE220A8397B1DCDAF  # the first output for seed 0


def test_bounded_draws_are_unbiased_where_a_plain_multiply_is_not():
    stream, limit, draws = new(Stream), 3 << 29, 9000
    # Without rejection, multiples of 3 would come 3/8 of the time.
    assert abs(sum(below(stream, limit) % 3 == 0 for _ in range(draws)) / draws - 1 / 3) < 0.02


SHARED = """
from evenodds.plugins import kernel
BONUS = {bonus}
@kernel
def read(record) -> int:
    return record.value + BONUS
"""
USER = """
import sys
from evenodds.engine.records import I64, new
from evenodds.plugins import kernel
from shared_rule import read
class One:
    value: I64
class Two:
    padding: I64
    value: I64
@kernel
def caller(record) -> int:
    return read(record)
for name in sys.argv[1:]:
    record = new(globals()[name])
    record.value = 5
    print(caller(record))
"""


def test_the_cache_follows_edits_and_keeps_record_types_apart(tmp_path):
    def python(bonus, *names):
        (tmp_path / "shared_rule.py").write_text(SHARED.format(bonus=bonus))
        env = os.environ | {"EVENODDS_CACHE": str(tmp_path / "cache")}
        return subprocess.check_output(
            [sys.executable, "-B", "user.py", *names], cwd=tmp_path, env=env
        ).split()

    (tmp_path / "user.py").write_text(USER)
    assert python(0, "One") == python(0, "Two") == [b"5"]
    assert python(0, "One", "Two") == [b"5", b"5"]
    assert python(1, "Two") == [b"6"]


TABLES = """
import math, sys
import numpy as np
from evenodds.plugins import kernel
SQUARES = np.arange(140_000) ** 2  # over a megabyte
@kernel
def square(number: int):
    return SQUARES[number], number > 0
@kernel
def gamma(number: float) -> float:
    return math.gamma(number)
print(*map(int, square(139_999)), "numba" in sys.modules, gamma(5))
"""


@pytest.mark.skipif(INTERPRETED, reason="nothing compiles")
def test_cached_code_carries_its_tables_and_needs_numba_only_for_its_helpers(tmp_path):
    (tmp_path / "tables.py").write_text(TABLES)
    env = os.environ | {"EVENODDS_CACHE": str(tmp_path)}
    cold, warm = (subprocess.check_output([sys.executable, "tables.py"], cwd=tmp_path, env=env) for _ in "12")
    assert cold.split() == [b"19599720001", b"1", b"True", b"24.0"]
    assert warm.split() == [b"19599720001", b"1", b"False", b"24.0"]


@pytest.mark.skipif(INTERPRETED, reason="nothing compiles")
def test_cold_starts_may_race_and_a_damaged_entry_is_replaced(tmp_path):
    words, env = ("run", "pig", "--games", 500, "--seed", 1), {"EVENODDS_CACHE": str(tmp_path)}
    told = [each.communicate() for each in [start(*words, env=env) for _ in range(3)]]
    assert len({out for out, _ in told}) == 1 and any("Compiling pig" in err for _, err in told)

    warm = cli(*words, "--set", "goal=50", "--players", 3, env=env)
    assert warm.returncode == 0 and "Compiling" not in warm.err

    for entry in (tmp_path / "compiled").iterdir():
        entry.write_bytes(entry.read_bytes()[:-9])
    assert cli(*words, env=env).out == told[0][0]


def test_only_our_own_old_entries_are_dropped(tmp_path, monkeypatch):
    monkeypatch.setenv("EVENODDS_CACHE", str(tmp_path / "before"))
    old, recent = cache.digest("old"), cache.digest("recent")
    cache.save(old, 1)
    cache.save(recent, 2)
    place = (tmp_path / "before").rename(tmp_path / "after") / "compiled"
    theirs = {"notes.txt": b"mine", "0" * 32: b"named like an entry", "copy.bak": (place / old).read_bytes()}
    for name, data in theirs.items():
        (place / name).write_bytes(data)
    for name in (old, *theirs):
        os.utime(place / name, (0, 0))

    monkeypatch.setenv("EVENODDS_CACHE", str(place.parent))
    cache.save(new_key := cache.digest("new"), 3)

    assert {each.name for each in place.iterdir()} == {recent, new_key, *theirs}


NEIGHBOUR = """
import re, sys
import numba
from numba.core import bytecode

def shape():
    @numba.njit
    def scrambled(count):
        total = 1
        for step in range(count):
            total = (total ^ step) * 31
        return total
    scrambled(9)
    code = scrambled.inspect_asm(scrambled.signatures[0])
    settings = {name: value for name, value in vars(numba.config).items() if name.isupper()}
    numbers = bytecode.FunctionIdentity._unique_ids
    return re.findall(r"^\\t([a-z]\\w+)", code, re.M), settings, numbers, sys.getrecursionlimit()

before = shape()
import evenodds
evenodds.run("pig", games=10, seed=1)
assert shape() == before
"""


@pytest.mark.skipif(INTERPRETED, reason="nothing compiles")
def test_a_users_own_numba_code_compiles_as_it_did(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", NEIGHBOUR],
        env=os.environ | {"EVENODDS_CACHE": str(tmp_path)},
        capture_output=True,
    )
    assert done.returncode == 0 and b"Compiling pig" in done.stderr, done.stderr


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    words = ("run", "pig", "--games", 200, "--seed", 1)
    assert (
        answer(*words, env={"EVENODDS_CACHE": str(tmp_path / "file" / "cache")})["digest"]
        == answer(*words)["digest"]
    )


@pytest.mark.skipif(INTERPRETED, reason="nothing compiles")
def test_another_process_compiles_the_very_pieces_that_a_caller_needs(tmp_path, monkeypatch):
    from evenodds.engine.internals import ahead, units

    monkeypatch.setenv("EVENODDS_CACHE", str(tmp_path))
    missing = ahead._missing(set_level)
    assert missing[-2:] == [refresh, set_level]
    subprocess.run([sys.executable, "-m", ahead.__name__, pickle.dumps((False, missing)).hex()], check=True)
    assert ahead._missing(set_level) == []

    monkeypatch.setattr(units, "_units", {})
    monkeypatch.setattr(units, "_compiled_unit", None)
    monkeypatch.setattr(compiling, "_checking_all", [False])
    state, rules = new(ClassicState), new(ClassicRules)
    set_level(state, rules, 1, 2)
    assert state.level[1] == 2


@pytest.mark.skipif(INTERPRETED, reason="nothing compiles")
@pytest.mark.parametrize("name", built_in_games())
def test_every_kernel_that_is_compiled_ahead_can_be_sent(name, tmp_path, monkeypatch):
    from evenodds.engine.internals import ahead

    monkeypatch.setenv("EVENODDS_CACHE", str(tmp_path))
    game = find_game(name)[0]
    missing = ahead._missing(bind(game).play) + ahead._missing(game.strategies["heuristic"].choose)
    assert missing and pickle.loads(pickle.dumps(missing)) == missing
