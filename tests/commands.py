"""Running the command as a user does."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
CONNECT_FOUR = str(ROOT / "benchmarks" / "connect_four.py")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals or limits")


def files_up_to(size):
    """For `preexec_fn`: to the command, the disk is full once a file reaches that size."""
    import resource

    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def start(*words, env=None, **options):
    line = [sys.executable, "-m", "evenodds", *map(str, words)]
    piped = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(line, env=os.environ | (env or {}), **piped, **options)


def cli(*words, **options):
    process = start(*words, **options)
    process.out, process.err = process.communicate(timeout=900)
    return process


def answer(*words, **options):
    done = cli(*words, "--json", **options)
    assert done.returncode == 0, done.err
    return json.loads(done.out)


def near(rate, truth, games, error=0.0):
    """Within four standard errors."""
    return abs(rate - truth) <= 4 * (truth * (1 - truth) / games + error**2) ** 0.5
