"""One call of evenodds in a new process, from the command line or from Python, with its time and peak memory."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

# Linux starts a child's peak memory at its parent's, so the parent must be small.
LAUNCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


class Ran(NamedTuple):
    seconds: float
    megabytes: float
    output: Any

    def __str__(self) -> str:
        return f"{self.seconds:.{2 if self.seconds < 1 else 1 if self.seconds < 10 else 0}f} s, {self.megabytes:,.0f} MB"


def launch(words: Sequence[object], *, cold: bool = False) -> Ran:
    with tempfile.TemporaryDirectory() as folder:
        line = [sys.executable, "-S", "-c", LAUNCHER, sys.executable, *map(str, words)]
        env = os.environ | ({"EVENODDS_CACHE": folder} if cold else {})
        done = subprocess.run(line, capture_output=True, text=True, env=env, cwd=folder)
    if done.returncode:
        raise RuntimeError(f"{words} failed:\n{done.stderr}")
    *printed, figures = done.stdout.splitlines()
    seconds, megabytes = map(float, figures.split())
    return Ran(seconds, megabytes, json.loads(printed[0]) if len(printed) == 1 else None)


class Call:
    """`Call("sweep", "pig", vary="goal=50,100")` is both `evenodds sweep pig --vary ...` and its function."""

    def __init__(self, verb: str, /, *arguments: object, **options: Any) -> None:
        self.verb, self.arguments, self.options = verb, [str(each) for each in arguments], options

    def words(self, more: Mapping[str, Any] = {}) -> list[str]:
        options = {**self.options, **more}.items()
        named = [word for name, value in options for word in (f"--{name.replace('_', '-')}", str(value))]
        return [self.verb, *self.arguments, *named]

    def __str__(self) -> str:
        return f"`{' '.join(Path(word).name if os.path.isabs(word) else word for word in self.words())}`"

    def command(self, *, cold: bool = False, **more: Any) -> Ran:
        """The whole process, start-up included."""
        return launch(["-m", "evenodds", *self.words(more), "--json"], cold=cold)

    def python(self, *, calls: int = 1, **more: Any) -> Ran:
        """The last of some calls in one interpreter, with `result.table` built."""
        asked = json.dumps([self.verb, self.arguments, self.options | more, calls], default=str)
        ran = launch([__file__, asked])
        return ran._replace(seconds=ran.output["seconds"])


def _call(verb: str, arguments: list[str], options: dict[str, Any], calls: int) -> dict[str, Any]:
    import evenodds

    if verb == "odds":
        from evenodds.games.crisis_protocol.odds import odds as function
    else:
        function = getattr(evenodds, verb)
    options |= {"table": True} if verb in ("run", "seats") and "out" not in options else {}
    for _ in range(calls):
        os.chdir(tempfile.mkdtemp(dir="."))
        began = time.perf_counter()
        result = function(*arguments, **options)
        if getattr(result, "sheets", None):
            len(result.table)
        seconds = time.perf_counter() - began
    figures = getattr(result, "data", {})
    return {"seconds": seconds} | {name: figures.get(name) for name in ("kernel_seconds", "decisions")}


if __name__ == "__main__":
    print(json.dumps(_call(*json.loads(sys.argv[1]))))
