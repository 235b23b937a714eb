"""A run folder: `run.json`, the games in Parquet parts, and the study's tables.

Every file is written aside and moved into place, so the same command can take over what is whole and
play the rest. `games/` only ever holds one run's rows: while it has parts that this run has not
accounted for, new ones wait in a folder of their own.
"""

import contextlib
import itertools
import json
import os
import shutil
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from evenodds import __version__
from evenodds.engine.texts import FileNote
from evenodds.errors import InputError
from evenodds.runs.chunks import Batch
from evenodds.runs.parts import Part, Parts, Play, labels_in, parts_in, rows_in
from evenodds.runs.sameness import Difference, differences

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
MANIFEST, LOCK, UNFINISHED_SUFFIX = "run.json", ".lock", ".unfinished"
GAMES, SUMS, WAITING, EARLIER = "games", "sums", ".waiting", "earlier"
SHOWN_DIFFERENCES = 3


def write_atomically(path: Path, data: bytes) -> None:
    aside = path.with_name(f".{path.name}{UNFINISHED_SUFFIX}")  # readers of Parquet folders skip dot files
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with aside.open("wb") as file:
            file.write(data)
            os.fsync(file.fileno())
        aside.replace(path)
    except OSError as error:
        with contextlib.suppress(OSError):
            aside.unlink()
        raise OSError(error.errno, f"cannot write {path}: {error.strerror}. What was saved is kept") from None


def read_manifest(path: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads((path / MANIFEST).read_bytes())
        version, _ = manifest["format"], manifest["setup"]
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"{path} is not a run folder: it has no readable {MANIFEST}.") from None
    if version > FORMAT:
        raise InputError(
            f"{path} was written by evenodds {manifest['version']}, in a newer format than this one reads."
        )
    return manifest


def stored_games(path: Path) -> "pd.DataFrame":
    """Column by column: `pandas.read_parquet` peaks at three times the table's size."""
    import pandas as pd
    from pyarrow.dataset import dataset

    parts = dataset(path / GAMES)
    return pd.DataFrame(
        {name: parts.to_table([name]).to_pandas()[name] for name in parts.schema.names}, copy=False
    )


def stored_row(path: Path, index: int) -> dict[str, Any] | None:
    """Game `index` as the folder has it, if it has that game just once."""
    parts = [part for part in parts_in(path / GAMES) if part.first <= index < part.end]
    if len(parts) != 1 or not (data := parts[0].whole()):
        return None
    table = rows_in(data)
    found = np.flatnonzero(table["index"].to_numpy() == index)
    return dict(table.slice(found[0], 1).to_pylist()[0]) if len(found) == 1 else None


class Folder:
    def __init__(self, path: Path, stack: ExitStack) -> None:
        from filelock import FileLock, Timeout

        self.path = path
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file; --out needs a new or empty folder.")
        ours = (LOCK, f".{MANIFEST}{UNFINISHED_SUFFIX}")
        if (
            path.exists()
            and any(each.name not in ours for each in path.iterdir())
            and not (path / MANIFEST).exists()
        ):
            raise InputError(f"{path} already holds other files; --out needs a new or empty folder.")
        if (path / MANIFEST).exists():
            read_manifest(path)  # before the lock file lands in a folder that is not ours
        try:
            path.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(path / LOCK, timeout=0))
        except Timeout:
            raise InputError(f"another process is writing to {path}.") from None
        except OSError as error:
            raise InputError(f"cannot write to {path}: {error.strerror}.") from None
        self.manifest = read_manifest(path) if (path / MANIFEST).exists() else {}
        self._saved = bool(self.manifest)
        # On the main thread, Ctrl-C is lost if it lands in a Parquet writer's finaliser.
        self.writer = stack.enter_context(ThreadPoolExecutor(1))
        self.stored: dict[str, list[Part]] = defaultdict(list)
        for part in itertools.chain(*(parts_in(path / each) for each in (GAMES, WAITING, SUMS))):
            self.stored[part.key].append(part)
        self.changes: list[Difference] = []  # to the values that came with the game
        self._upgrading = False  # until the stored games are known to be ours, the manifest stays as it was
        self._unclaimed = {part.file: part for part in parts_in(path / GAMES)}
        self._had_rows = bool(self._unclaimed)
        self._asked: set[str] = set()
        self._labels: dict[str, set[str] | None] = {}
        self._moves: dict[Path, Path] = {}
        self._replaced: dict[tuple[str, int, int], Path] = {}
        self._superseded: list[Path] = []

    def claim(self, run: Mapping[str, Any], games: int | None) -> None:
        """Record the run, or make sure that it continues the one that is here."""
        run = json.loads(json.dumps(run, default=str))
        if self.manifest:
            self._compare(run, games)
        self.manifest = {"format": FORMAT, "sizes": [], **self.manifest, "version": __version__, **run}
        self.manifest["games"] = games or self.manifest.get("games")
        if self._saved:
            self.save_manifest()

    def _compare(self, run: Mapping[str, Any], games: int | None) -> None:
        written_by = self.manifest["version"], self.manifest.get("code")
        self._upgrading = "code" in run and written_by != (__version__, run["code"])
        found = list(differences(self.manifest, run))
        self.changes = [each for each in found if self._upgrading and not each.asked]
        found = [each for each in found if each not in self.changes]
        if self._upgrading:  # the study may now pick other sizes, but the first is that of the stored rows
            self.manifest["sizes"] = self.manifest["sizes"][: self._had_rows]
        played = self.manifest["games"] or next(iter(self.manifest["sizes"]), 0)
        if games and games < played:
            found.append(Difference("games", played, games))
        if found:
            told = "; ".join(map(str, found[:SHOWN_DIFFERENCES]))
            raise InputError(f"{self.path} holds another run: {told}. Choose another --out.")

    def refuse_games(self, unlike: str) -> NoReturn:
        shutil.rmtree(self.path / WAITING, ignore_errors=True)
        cause = (
            "; ".join(map(str, self.changes[:SHOWN_DIFFERENCES]))
            or "the rules, strategy or study code differs"
        )
        raise InputError(
            f"{self.path} holds other games than this would play: {unlike}. It is from evenodds "
            f"{read_manifest(self.path)['version']}, and {cause}. Choose another --out."
        )

    def remember(self, sizes: Sequence[int]) -> None:
        self.manifest["sizes"] = list(sizes)
        if self._saved:
            self.save_manifest()

    def save_manifest(self) -> None:
        self._saved = True
        if not self._upgrading:
            write_atomically(self.path / MANIFEST, json.dumps(self.manifest, indent=1).encode())

    def write(self, name: str, data: bytes) -> None:
        """A result, which comes after all the games."""
        self._settle()
        shutil.rmtree(self.path / WAITING, ignore_errors=True)
        write_atomically(self.path / name, data)

    def parts_of(self, batches: Sequence[Batch], play: Play) -> list[Parts]:
        """`play` is for stored games that other code played."""
        parts = [Parts(self, batch, batches) for batch in batches]
        fresh = {each.key: each for each in parts if each.has_rows and each.key not in self._asked}
        self._asked |= fresh.keys()
        for each in fresh.values():
            each.adopt(play)
        return parts

    def strangers(self, labels: set[str]) -> Iterator[list[Part]]:
        """The parts of each batch that has these labels and a key that nobody has asked for."""
        adopted = {part.file for key in self._asked for part in self.stored[key]}
        batches = defaultdict(list)
        for part in self._unclaimed.values():
            if part.file not in adopted:
                batches[part.key].append(part)
        for key, parts in batches.items():
            if key not in self._labels:
                self._labels[key] = next(map(labels_in, filter(None, map(Part.whole, parts))), None)
            if self._labels[key] == labels:
                yield parts

    def store(self, part: Part, data: bytes, has_rows: bool) -> Part:
        if not self._unclaimed:
            self._settle()
        place = SUMS if not has_rows else WAITING if self._unclaimed else GAMES
        part = part._replace(file=self.path / place / part.name)
        write_atomically(part.file, data)
        if has_rows:
            self.stored[part.key].append(part)
        return part

    def keep(self, part: Part) -> None:
        self._unclaimed.pop(part.file, None)
        if old := self._replaced.pop((part.key, part.first, part.end), None):
            self._superseded.append(self._unclaimed.pop(old).file)
        if part.file.parent.name != SUMS and part.file != self.path / GAMES / part.name:
            self._moves[part.file] = self.path / GAMES / part.name

    def replace(self, old: Part, new: Part) -> None:
        """All that the old part holds is in the new one, so it can go once that is kept."""
        self._replaced[new.key, new.first, new.end] = old.file

    def drop(self, part: Part) -> None:
        self._unclaimed.pop(part.file, None)
        part.file.unlink(missing_ok=True)

    def _settle(self) -> None:
        """The manifest comes only with the first real output: a mistyped command claims nothing."""
        if self._unclaimed or (self._upgrading and not self._had_rows):
            self._set_aside()
        while self._superseded:
            self._superseded.pop().unlink(missing_ok=True)
        if self._moves:
            for file, place in self._moves.items():
                file.replace(place)
            for parts in self.stored.values():
                parts[:] = [part._replace(file=self._moves.get(part.file, part.file)) for part in parts]
            self._moves = {}
        if self._upgrading or not self._saved:
            self._upgrading = False
            self.save_manifest()

    def _set_aside(self) -> None:
        """Keep the results that are about to be replaced, with the games that this run has no use for."""
        names = (self.path / f"{EARLIER}-{number}" for number in itertools.count(1))
        earlier = next(each for each in names if not each.exists())
        (earlier / GAMES if self._unclaimed else earlier).mkdir(parents=True)
        for file in self.path.iterdir():
            if file.is_file() and not file.name.startswith("."):
                shutil.copy2(file, earlier)
        for file in self._unclaimed:
            file.replace(earlier / GAMES / file.name)
        self._unclaimed = {}
        told = f"Not all the games in {self.path} could be taken over. Its earlier results are kept in {earlier}."
        warnings.warn(told, FileNote, 1)
