"""What differs on Windows, and what a user's own script meets."""

import _thread
import json
import subprocess
import sys
import threading
import time

import pytest

import evenodds
from commands import answer
from evenodds import shell
from evenodds.runs.backends import Aside

WORDS = [
    "plain=1",
    "a b",
    "locations.*.cost*=2",
    "a=1,2",
    "C:\\my files\\",
    'say "a & b"',
    "%OS% 5%",
    "$x's",
    "",
]


def test_a_printed_command_gives_this_systems_shell_the_same_words(monkeypatch):
    monkeypatch.setenv("PROMPT", "$P$G")
    line = shell.joined([sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))", *WORDS])
    assert json.loads(subprocess.run(line, shell=True, capture_output=True, check=True).stdout) == WORDS


@pytest.mark.parametrize(
    ("word", "in_command_prompt", "in_powershell"),
    [
        ("goal=50", "goal=50", "goal=50"),
        ("a=1,2", '"a=1,2"', '"a=1,2"'),
        ("my files\\", '"my files\\\\"', '"my files\\\\"'),
        ("%OS%", '%"OS"%', '"%OS%"'),
        ("$x's", '"$x\'s"', "'$x''s'"),
    ],
)
def test_quoting_for_windows(monkeypatch, word, in_command_prompt, in_powershell):
    monkeypatch.setattr(shell.sys, "platform", "win32")
    monkeypatch.setenv("PROMPT", "$P$G")
    assert shell.joined([word]) == in_command_prompt
    monkeypatch.delenv("PROMPT")
    assert shell.joined([word]) == in_powershell


def test_a_star_is_no_pattern_of_file_names(tmp_path):
    (tmp_path / "goal-notes=2").touch()
    doubled = answer("run", "pig", "--set", "goal*=2", "--games", 20, "--seed", 1, cwd=tmp_path)
    assert doubled["digest"] == evenodds.run("pig", set="goal=200", games=20, seed=1).digest


def test_ctrl_c_ends_a_wait_that_no_signal_can_break():
    """`interrupt_main` only sets a flag, as Ctrl-C does on Windows."""
    aside, done, began = Aside(), threading.Event(), time.monotonic()
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        aside.call(done.wait, 30)
    done.set()
    aside.close()
    assert time.monotonic() - began < 15


def test_the_command_that_export_prints_is_quoted(tmp_path):
    path = tmp_path / "my game.toml"
    assert evenodds.export("pig", path).finding.endswith(shell.joined(["--content", path]))


@pytest.mark.slow
def test_dask_runs_a_script_with_no_main_guard_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import evenodds\nprint('began', flush=True)\n"
        "print(evenodds.run('pig', games=500, seed=1, backend='dask', jobs=2).digest)"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=300)
    assert done.stdout.split() == ["began", evenodds.run("pig", games=500, seed=1).digest]
    assert "Traceback" not in done.stderr
