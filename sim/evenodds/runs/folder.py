"""A run folder: `run.json`, the games in Parquet parts, and the study's tables.

Every file is written aside and moved into place. A part's name holds its games and a hash of its
bytes, so the same command can take over what is whole and play the rest.
"""

import base64
import contextlib
import io
import json
import os
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from evenodds import __version__
from evenodds.engine.cache import digest
from evenodds.engine.records import dtype_of
from evenodds.errors import InputError
from evenodds.runs.chunks import Batch, Chunk, Sums, add
from evenodds.runs.tables import to_arrow

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
MANIFEST, LOCK, UNFINISHED_SUFFIX = "run.json", ".lock", ".unfinished"
PART_ROWS, PART_SECONDS = 1_000_000, 2.0
PART_NAME = re.compile(r"(\w{16})-(\d+)-(\d+)-(\w{16})\.parquet")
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

    parts = dataset(path / "games")
    return pd.DataFrame(
        {name: parts.to_table([name]).to_pandas()[name] for name in parts.schema.names}, copy=False
    )


def stored_row(path: Path, index: int) -> dict[str, Any] | None:
    """Game `index` as the folder has it, if it has that game just once."""
    import pyarrow.parquet as pq

    names = filter(None, (PART_NAME.fullmatch(file.name) for file in path.glob("games/*.parquet")))
    parts = [path / "games" / name[0] for name in names if int(name[2]) <= index < int(name[3])]
    if len(parts) != 1 or not _is_whole(parts[0], parts[0].read_bytes()):
        return None
    table = pq.ParquetFile(parts[0]).read()
    found = np.flatnonzero(table["index"].to_numpy() == index)
    return dict(table.slice(found[0], 1).to_pylist()[0]) if len(found) == 1 else None


def _is_whole(part: Path, data: bytes) -> bool:
    return part.stem.endswith(digest(data)[:16])


def _differences(old: Any, new: Any, key: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in dict.fromkeys([*old, *new]):
            if name not in ("source", "sources"):
                skipped = name in ("setup", "content", "options", "asked")
                yield from _differences(
                    old.get(name), new.get(name), key if skipped else f"{key}.{name}".lstrip(".")
                )
    elif old != new:
        yield (
            "the rules or strategy code differs"
            if key == "code"
            else f"{key} was {str(old)[:60]}, and is now {str(new)[:60]}"
        )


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

    def claim(self, run: Mapping[str, Any], games: int | None) -> None:
        """Record the run, or make sure that it continues the one that is here."""
        run = json.loads(json.dumps(run, default=str))
        if self.manifest:
            found = list(_differences({name: self.manifest.get(name) for name in run}, run))
            if len(found) > 1:
                found = [each for each in found if "code differs" not in each]
            played = max([self.manifest["games"] or 0, *self.manifest["sizes"]])
            if games and games < played:
                found.append(f"games was {played}, and is now {games}")
            if found:
                told = "; ".join(found[:SHOWN_DIFFERENCES])
                raise InputError(f"{self.path} holds another run: {told}. Choose another --out.")
        self.manifest = {"format": FORMAT, "version": __version__, "sizes": [], **self.manifest, **run}
        self.manifest["games"] = games or self.manifest.get("games")
        if self._saved:
            self.save_manifest()

    def remember(self, sizes: Sequence[int]) -> None:
        self.manifest["sizes"] = list(sizes)
        if self._saved:
            self.save_manifest()

    def save_manifest(self) -> None:
        self._saved = True
        write_atomically(self.path / MANIFEST, json.dumps(self.manifest, indent=1).encode())

    def write(self, name: str, data: bytes) -> None:
        """The manifest goes first, and only with the first real output: a mistyped command claims nothing."""
        if not self._saved:
            self.save_manifest()
        write_atomically(self.path / name, data)

    @cached_property
    def stored(self) -> dict[str, list[tuple[int, int, Path]]]:
        found: dict[str, list[tuple[int, int, Path]]] = {}
        for file in sorted([*self.path.glob("games/*.parquet"), *self.path.glob("sums/*.parquet")]):
            if name := PART_NAME.fullmatch(file.name):
                found.setdefault(name[1], []).append((int(name[2]), int(name[3]), file))
        return found

    def parts_of(self, batch: Batch, together: Sequence[Batch]) -> "Parts":
        return Parts(self, batch, together)


class Parts:
    """The stored games of one batch."""

    def __init__(self, folder: Folder, batch: Batch, together: Sequence[Batch]) -> None:
        self.folder, self.batch, self.together = folder, batch, together
        self.key, self.has_rows = digest(batch.key, batch.labels)[:16], batch.labels is not None
        self._pending: list[Chunk] = []
        self._flushed = time.monotonic()

    def take_over(self, sums: Sums) -> list[tuple[int, int]]:
        """Add the whole parts to `sums`, drop the damaged ones, and return the stretches left to play."""
        missing, at = [], self.batch.first
        for first, end, file in self.folder.stored.get(self.key, ()):
            if first < at or end > self.batch.end or not file.exists():
                continue
            data = file.read_bytes()
            if not _is_whole(file, data):
                file.unlink()
                continue
            import pyarrow.parquet as pq

            packed = pq.read_metadata(io.BytesIO(data)).metadata[b"sums"]
            add(sums, dict(np.load(io.BytesIO(base64.b64decode(packed)))))
            missing.append((at, first))
            at = end
        return [*missing, (at, self.batch.end)]

    def add(self, chunk: Chunk) -> None:
        if self._pending and self._pending[-1].end != chunk.first:
            self.flush()
        self._pending.append(chunk)
        rows = (chunk.end - self._pending[0].first) * len(self.batch.setups) * self.has_rows
        if (
            rows >= PART_ROWS
            or chunk.end == self.batch.end
            or time.monotonic() - self._flushed > PART_SECONDS
        ):
            self.flush()

    def flush(self) -> None:
        chunks, self._pending, self._flushed = self._pending, [], time.monotonic()
        if chunks:
            self.folder.writer.submit(self._write, chunks).result()

    def _write(self, chunks: Sequence[Chunk]) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        sums: Any = {}
        for chunk in chunks:
            add(sums, chunk.sums)
        packed, data = io.BytesIO(), io.BytesIO()
        np.savez_compressed(packed, **sums)
        table = self._table(chunks) if self.has_rows else pa.table({"index": pa.array([], pa.int64())})
        plain = {"use_dictionary": [name for name in table.column_names if name != "index"]}
        with pq.ParquetWriter(
            data, table.schema, column_encoding={"index": "DELTA_BINARY_PACKED"}, **plain
        ) as writer:
            writer.write_table(table)
            writer.add_key_value_metadata({"sums": base64.b64encode(packed.getvalue())})
        name = f"{self.key}-{chunks[0].first:013}-{chunks[-1].end:013}-{digest(data.getvalue())[:16]}.parquet"
        self.folder.write(f"{'games' if self.has_rows else 'sums'}/{name}", data.getvalue())

    def _table(self, chunks: Sequence[Chunk]) -> Any:
        """Every part gets the columns of the widest set-up, as readers take the first part's for all."""
        import pyarrow as pa

        widest = max(
            (setup for batch in self.together for setup in batch.setups), key=lambda setup: setup.seats
        )
        labels = self.batch.labels or ()
        tables = [to_arrow(widest, np.zeros(0, dtype_of(widest.game.row)), labels[0])]
        for variant, (setup, label) in enumerate(zip(self.batch.setups, labels, strict=True)):
            tables += [to_arrow(setup, chunk.rows[variant], label) for chunk in chunks if chunk.rows]
        return pa.concat_tables(tables, promote_options="default")
