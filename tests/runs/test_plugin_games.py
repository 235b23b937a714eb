"""Plug-in games with a slip put in. They run as a user's would, without the suite's own checks."""

import ctypes
import re
import shlex
from importlib.util import find_spec

import pytest

import evenodds
from commands import answer, cli
from evenodds import GameError, InputError
from evenodds.engine import compiling
from evenodds.engine.guards import moves, stream_offsets
from evenodds.engine.records import address
from evenodds.engine.table import Table
from evenodds.games import built_in_games
from evenodds.runs.catalog import find_game

compiled_only = pytest.mark.skipif(compiling.INTERPRETED, reason="nothing compiles")
AS_A_USER = {"NUMBA_BOUNDSCHECK": "0"}
CLIMB = '''"""Players climb by safe steps or by the roll of a die, using the gear in gear.csv."""
from enum import IntEnum, auto
from pathlib import Path
from typing import Annotated

from evenodds.kit.piles import put_on_top, shuffle
from evenodds.plugins import *

TOP, USES, DICE = 1, 1, 0

class Choice(IntEnum):
    STEP = auto()
    LEAP = auto()

class Gear(Part):
    lift: int = setting(0, "Height gained.", 0, 300)

class ClimbContent(Content):
    gear: dict[str, Gear]

class ClimbRules(Rules):
    lift: I8

class Bag:
    count: I8
    cards: Annotated[Vec[I8], 4]

class Climber:
    height: I8
    die: Stream

class Climb(State):
    climbers: Annotated[Vec[Climber], 4]
    bag: Bag

def pack(content, rules):
    rules.lift = content.gear["rope"].lift
    return {"gear": list(content.gear)}

@kernel
def redeal(s, rules, seat):
    for each in range(rules.players):
        start(s.climbers[each].die, s.key, DICE, each)

@kernel
def setup(s, rules, log):
    redeal(s, rules, 0)
    begin_round(s, rules)

@kernel
def legal(s, rules, choices):
    offer(choices, Choice.STEP)
    offer(choices, Choice.LEAP)

@kernel
def gain(s, rules, choice):
    return rules.lift if choice == Choice.STEP else roll(s.climbers[s.seat].die, 6)

@kernel
def apply(s, rules, choice, log):
    me = s.climbers[s.seat]
    emit(log, USES, s.seat, choice - 1)
    pass  # a slip
    s.turns += 1
    me.height += gain(s, rules, choice)
    if me.height >= 20:
        finish(s, TOP, 1 << s.seat)
    else:
        s.seat = next_seat(rules, s.seat)
        if s.seat == 0:
            begin_round(s, rules)

@kernel
def evaluate(s, rules, seat):
    return s.climbers[seat].height / 20

GAME = Game(
    name="climb", title="Climb", state=Climb, rules=ClimbRules, setup=setup, legal=legal, apply=apply,
    evaluate=evaluate, redeal=redeal, choices=Choice, endings={TOP: "reached the top"}, content=ClimbContent,
    pack=pack, folder=Path(__file__).parent / "content", events={USES: "{seat} uses the {a:gear}."},
)
'''
SLIP = "pass  # a slip"
NO_REDEAL = ("redeal=redeal, ", "")
RARELY = "s.key & 4095 == 0"  # past the few games of the vetting


def line_of(text):
    return CLIMB[: CLIMB.index(text)].count("\n") + 1


@pytest.fixture
def climb(tmp_path, monkeypatch):
    monkeypatch.setattr(compiling, "_checking_all", [False])
    home = tmp_path / "my games"
    (home / "content").mkdir(parents=True)
    (home / "content" / "gear.csv").write_text("key,lift\nrope,3\npick,0\n")

    def write(*edits):
        source = CLIMB
        for old, new in edits:
            assert source.count(old) == 1
            source = source.replace(old, new)
        (home / "climb.py").write_text(source)
        return home / "climb.py"

    return write


def run(game, games=20_000, **options):
    return evenodds.run(game, games=games, seed=1, progress=False, **options)


def first_seat(game):
    return run(game).json()["seats"][0]["win_rate"]


def test_the_engine_restarts_the_streams_that_a_game_forgets(climb):
    fair = first_seat(climb())
    never_started = ("    redeal(s, rules, 0)\n", "")
    assert first_seat(climb(NO_REDEAL)) == pytest.approx(fair, abs=0.02)
    assert first_seat(climb(NO_REDEAL, never_started)) == pytest.approx(fair, abs=0.02)


def test_a_game_that_starts_its_own_streams_plays_as_it_did(climb):
    assert run(climb(), 500, strategy=["greedy", "search:iterations=20"]).digest == "9d45306239fb0bb4"


@pytest.mark.parametrize("name", built_in_games())
def test_a_built_in_game_leaves_no_stream_running_through_a_redeal(name):
    """Of the streams that it uses, each is either restarted there or started afresh before each use."""
    game = find_game(name)[0]
    tables = [Table(game), Table(game)]
    for offset in stream_offsets(game.layout):
        ctypes.c_uint64.from_address(address(tables[1].state) + offset).value += 1
    for table in tables:
        moves(game).redeal(table.state, table.rules, table.state.seat)
        for turn in range(300):
            if table.playing:
                choices = table.choices()
                table.play(*choices[turn % len(choices)])
    assert tables[0].story()[-200:] == tables[1].story()[-200:]


def test_a_random_deal_with_no_redeal_is_refused(climb):
    deal = "    for card in range(4): put_on_top(s, s.bag, card)\n    shuffle(s.bag, s.climbers[0].die)\n"
    with pytest.raises(GameError, match="deals `bag` at random, and the game has no `redeal`"):
        run(climb(NO_REDEAL, ("    redeal(s, rules, 0)\n", deal)))


LATE_SLIPS = {
    "s.climbers[s.seat - 1].height -= 1": "index -1 is outside `climbers`",
    "me.height += 128": r"\d+ does not fit in `height`",
    "me.height //= s.bag.count": "division by zero, as `count` is 0",
    "emit(log, 200, 0)": "index 200 is outside `mode`",
    "s.bag.count = 4; put_on_top(s, s.bag, 1)": "a pile ran out of room, as its `cards` has only 4 places",
    "choice_of(Choice.STEP, NOBODY)": "a choice holds 0 to 65535 here, and was given -1",
}


@pytest.mark.parametrize("slip", LATE_SLIPS)
def test_a_slip_however_late_ends_the_run_at_its_line(climb, slip):
    with pytest.raises(GameError, match=rf"climb\.py, line {line_of(SLIP)}: {LATE_SLIPS[slip]}.*--seed 1 "):
        run(climb((SLIP, f"if {RARELY}: {slip}")), 100_000, strategy="random")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("next_seat(rules, s.seat)", f"2 if {RARELY} else 1 - s.seat", "`seat` is 2"),
        ("finish(s, TOP,", f"finish(s, TOP + ({RARELY}),", "`ending` is 2"),
        ("1 << s.seat", f"4 if {RARELY} else 1", "`winners` is 4"),
    ],
)
@pytest.mark.parametrize("strategy", ["random", "greedy"])
def test_a_move_that_ends_nowhere_is_traced_to_its_line(climb, old, new, message, strategy):
    with pytest.raises(GameError, match=rf"{message}.*climb\.py, line {line_of(old)}\."):
        run(climb((old, new)), 100_000, strategy=strategy)


@pytest.mark.parametrize(
    "backend",
    [
        "threads",
        "processes",
        pytest.param(
            "dask",
            marks=[pytest.mark.slow, pytest.mark.skipif(not find_spec("distributed"), reason="no Dask")],
        ),
    ],
)
def test_the_printed_command_replays_the_slip_compiled_and_interpreted(climb, backend):
    path = climb((SLIP, f"if {RARELY}: me.height += 128"))
    done = cli(
        "run", path, "--strategy", "random", "--seed", 1, "--jobs", 2, "--backend", backend, env=AS_A_USER
    )
    cause, command = re.search(r"error: in game \d+, (.*)\. To see it: evenodds (.*)", done.err).groups()
    assert done.returncode == 1 and "Traceback" not in done.err

    for env in (AS_A_USER, {"NUMBA_DISABLE_JIT": "1"}):
        replayed = cli(*shlex.split(command), env=env)
        assert replayed.returncode == 1 and cause in replayed.out and "Seat 1 uses the" in replayed.out


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (
            ("    offer(choices, Choice.STEP)", "    s.turns += 1; offer(choices, 1)"),
            r"`legal` \(.*\) changed the state",
        ),
        (("height / 20", "height + 2"), r"`evaluate` \(.*\) gave 2, which is not from 0 to 1"),
        (("    return s.climbers[seat]", "    s.climbers[seat]"), "`evaluate` .* gave None"),
        ((SLIP, "rules.lift += 1"), r"`apply` \(.*\) wrote to the rules"),
        ((SLIP, "put_on_top(s, s.bag, 1)"), rf"line {line_of(SLIP)}: a pile ran out of room"),
        (("    redeal(s, rules, 0)", "    s.status = 1"), "stopped with no seat asked"),
    ],
)
@pytest.mark.parametrize("verb", [evenodds.check, evenodds.run])
def test_a_game_is_vetted_before_its_first_run(climb, verb, edit, message):
    with pytest.raises(GameError, match=message):
        verb(climb(edit), games=3, seed=1, progress=False)


def test_a_game_in_which_nothing_happens_fails_the_check(climb):
    edits = [("    offer(choices, Choice.LEAP)\n", ""), ("me.height += gain(s, rules, choice)", "pass")]
    with pytest.raises(GameError, match="no seat ever had two choices"):
        evenodds.check(climb(*edits), games=2, set={"max_rounds": 10})


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (('["rope"]', '["rop"]'), rf"climb\.py, line {line_of('rules.lift =')}: KeyError: 'rop'"),
        (('["rope"].lift', '["rope"].lift * 100'), "300 does not fit in `lift`"),
        (("    height: I8", "    height: int"), "the field `height` of Climber needs a size"),
        (("class Climb(State)", "class Climb"), "Climb must extend State"),
    ],
)
def test_a_slip_in_the_declarations_is_named(climb, edit, message):
    with pytest.raises(InputError, match=message):
        run(climb(edit))


@compiled_only
@pytest.mark.parametrize(
    ("slip", "message"),
    [
        ("steps = [1, 2]\n    s.turns += steps[s.seat]", "cannot make a list"),
        ("s.turns += s.bag.cards[1:][0]", "cannot take a slice"),
        ("s.turns += {0: 1, 1: 2}[s.seat]", "cannot use a dict"),
        ("me.height = 'high'", "cannot use a string"),
        (
            "steps = [n for n in range(2)]\n    s.turns += 1\n    s.turns += steps[0]",
            "cannot use a comprehension",
        ),
        ("s.turns += sum(s.bag.cards)", "cannot go through a `Vec`"),
        ("pack(s, rules)", "`pack` needs @kernel"),
        ("print(s.turns)", "cannot print"),
        ("assert s.turns", "cannot raise"),
        ("s.turns += choise", "`choise` is not defined. Did you mean 'choice'?"),
        ("me.hieght = 1", "Climber has no field 'hieght'. Did you mean 'height'?"),
        ("s.turns += me", "`+` does not work on a whole number, a `Climber` record"),
        ("roll(me, 6)", "Climber has no field 'counter'"),
        ("gain(s, rules)", "`gain` takes (s, rules, choice), and is called with 2 arguments"),
    ],
)
def test_what_cannot_compile_is_told_at_its_line(climb, slip, message):
    with pytest.raises(InputError) as caught:
        run(climb((SLIP, slip)))
    told = str(caught.value)
    assert (
        f"climb.py, line {line_of(SLIP)}: cannot compile `{slip.splitlines()[0]}`: " in told
        and message in told
    )
    assert ("@kernel" in told) == ("@kernel" in message) and "python=True" not in told


@compiled_only
@pytest.mark.parametrize("name", ["setup", "legal", "apply", "evaluate"])
def test_a_missing_decorator_is_told_at_its_def(climb, name):
    with pytest.raises(InputError, match=rf"line {line_of(f'def {name}') - 1}: .*`{name}` needs @kernel"):
        run(climb((f"@kernel\ndef {name}", f"def {name}")))


@compiled_only
@pytest.mark.parametrize(
    ("combo", "cause"),
    [("return", "neither ended nor reached"), ("s.wide += 1; return", "does not fit")],
)
def test_an_endless_combo_is_named_and_shown_once(climb, combo, cause):
    loop = f"if s.turns == 3: emit(log, USES, s.seat, 1); {combo}"
    path = climb(
        (SLIP, loop),
        ("    bag: Bag", "    bag: Bag\n    wide: I16"),
        ("    offer(choices, Choice.LEAP)\n", ""),
    )
    with pytest.raises(GameError, match=f"a loop of rope, pick: .*{cause}"):
        run(path, strategy="random")

    lines = evenodds.replay(path, seed=1, strategy="random").lines
    assert (
        lines[-4:-1] == ["(The loop begins.)", "Seat 2 uses the rope.", "Seat 2 uses the pick."]
        and len(lines) == 7
    )


def test_sheets_in_the_games_folder_are_its_own_content(climb):
    path = climb()
    slow = run(path, 50, set={"gear.rope.lift": 1}).digest
    assert run(path, 50).digest != slow

    (path.parent / "content" / "gear.csv").write_text("key,lift\nrope,1\npick,0\n")
    assert run(path, 50).digest == slow


CAUTIOUS = """from climb import Choice
from evenodds.plugins import strategy
from habits import USUAL

@strategy
def cautious(s, rules, legal, mind, scratch):
    return Choice.STEP + USUAL
"""


def test_a_strategy_imports_the_files_beside_it_as_they_now_are(climb):
    path = climb()
    (bot := path.with_name("bot.py")).write_text(CAUTIOUS)
    path.with_name("evenodds.py").write_text("raise SystemExit('an installed module was hidden')")

    path.with_name("habits.py").write_text("USUAL = 0")
    assert run(path, 50, strategy=str(bot)).json()["seats"][0]["win_rate"] == 1
    path.with_name("habits.py").write_text("USUAL = 1")
    leaping = run(path, 50, strategy=str(bot))
    assert leaping.json()["seats"][0]["win_rate"] < 1

    words = (
        "run",
        path,
        "--strategy",
        bot,
        "--games",
        50,
        "--seed",
        1,
        "--backend",
        "processes",
        "--jobs",
        2,
    )
    assert answer(*words)["digest"] == leaping.digest
