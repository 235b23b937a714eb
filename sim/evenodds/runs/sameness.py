"""Whether a command asks for the run that a folder holds, and whether it plays the same games."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from evenodds.engine.content import PROVENANCE

SHOWN_LENGTH = 60


class Difference(NamedTuple):
    key: str
    old: Any
    new: Any
    asked: bool = True  # by the user, as against a value that came with the game

    def __str__(self) -> str:
        return f"{self.key} was {_told(self.old)}, and is now {_told(self.new)}"


def _told(value: Any) -> str:
    text = (
        ", ".join(map(str, value))
        if isinstance(value, list)
        else "not given"
        if value is None
        else str(value)
    )
    return text[:SHOWN_LENGTH]


def differences(manifest: Mapping[str, Any], run: Mapping[str, Any]) -> Iterator[Difference]:
    """In all but the code, whose fingerprint changes with the release, the system and Python."""
    for name, new in run.items():
        if name == "setup":
            old = manifest[name]
            yield from _between({**old, "content": None}, {**new, "content": None}, "")
            yield from _in_content(old.get("content", {}), new.get("content", {}))
        elif name != "code":
            yield from _between(manifest.get(name), new, "" if name == "asked" else name)


def _portable(value: Any) -> Any:
    """On another system, paths are written another way, and a plug-in lies elsewhere."""
    if isinstance(value, dict):
        return {_portable(name): _portable(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_portable(each) for each in value]
    return (
        re.sub(r"^[^=]*/(?=[^/]*\.py\b)", "", value.replace("\\", "/")) if isinstance(value, str) else value
    )


def _between(old: Any, new: Any, key: str) -> Iterator[Difference]:
    if _portable(old) == _portable(new):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for name in dict.fromkeys([*old, *new]):
            yield from _between(old.get(name), new.get(name), f"{key}.{name}".lstrip("."))
    else:
        yield Difference(key or "the list of studies", old, new)


def _in_content(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[Difference]:
    for table in (each for each in new if each in old):
        if table == "options":
            yield from _in_row(old[table], new[table], "")
            continue
        for key in dict.fromkeys([*old[table], *new[table]]):
            before, after = old[table].get(key), new[table].get(key)
            if before and after:
                yield from _in_row(before, after, f"{table}.{key}.")
            else:
                was, now = ("present", "absent") if before else ("absent", "present")
                yield Difference(f"{table}.{key}", was, now, (before or after)["source"] == "user")


def _in_row(old: Mapping[str, Any], new: Mapping[str, Any], prefix: str) -> Iterator[Difference]:
    """A column that a release has added counts only if the user has set it."""
    for name, value in new.items():
        asked = "user" in (row["sources"].get(name, row.get("source")) for row in (old, new))
        if name in old and name not in PROVENANCE and old[name] != value:
            yield Difference(prefix + name, old[name], value, asked)
        elif name not in old and name in new["sources"]:
            yield Difference(prefix + name, None, value, asked=False)


def unlike_game(stored: Any, played: Any) -> str | None:
    """The first sign that two Arrow tables hold other games. A column may have been added, or widened."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if stored.num_rows != played.num_rows:
        return f"it has {stored.num_rows:,} rows where there are now {played.num_rows:,}"
    for name in stored.column_names:
        if name in played.column_names and not re.fullmatch(r"strategy_\d+", name):
            old, new = (pc.fill_null(each[name].cast(pa.string()), "") for each in (stored, played))
            if (row := pc.index(pc.equal(old, new), False).as_py()) >= 0:
                return f"in game {stored['index'][row]}, {name} was {old[row]}, and is now {new[row]}"
    return None
