"""The Parquet parts of a run folder. A part's name holds its batch, its games and a hash of its bytes."""

import base64
import io
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from evenodds import __version__
from evenodds.engine.cache import digest
from evenodds.engine.records import dtype_of
from evenodds.runs.chunks import Batch, Chunk, Sums, add
from evenodds.runs.sameness import unlike_game
from evenodds.runs.tables import to_arrow

if TYPE_CHECKING:
    from evenodds.runs.folder import Folder

PART_ROWS, PART_SECONDS = 1_000_000, 2.0
PART_NAME = re.compile(r"(\w{16})-(\d+)-(\d+)-(\w{16})\.parquet")
CHECKED_EVERY = 20  # parts, where other code played them
Play = Callable[[Sequence[Batch], Sequence["Parts"]], object]


class Part(NamedTuple):
    key: str
    first: int
    end: int
    check: str
    file: Path

    @property
    def name(self) -> str:
        return f"{self.key}-{self.first:013}-{self.end:013}-{self.check}.parquet"

    def whole(self) -> bytes | None:
        """Its bytes, unless it is damaged."""
        data = self.file.read_bytes() if self.file.exists() else b""
        return data if digest(data).startswith(self.check) else None


def parts_in(folder: Path) -> list[Part]:
    names = ((PART_NAME.fullmatch(file.name), file) for file in sorted(folder.glob("*.parquet")))
    return [Part(name[1], int(name[2]), int(name[3]), name[4], file) for name, file in names if name]


def rows_in(data: bytes, columns: list[str] | None = None) -> Any:
    import pyarrow.parquet as pq

    return pq.ParquetFile(io.BytesIO(data)).read(columns)


def labels_in(data: bytes) -> set[str]:
    table = rows_in(data, ["variant"])
    return set(filter(None, table["variant"].unique().to_pylist())) if table.num_columns else set()


def _sums_in(data: bytes) -> Sums:
    import pyarrow.parquet as pq

    return dict(np.load(io.BytesIO(base64.b64decode(pq.read_metadata(io.BytesIO(data)).metadata[b"sums"]))))


def _stored_alike(old: bytes, new: bytes) -> bool:
    """Whether a part has the very columns and sums that this code would give it."""
    sums, wanted = _sums_in(old), _sums_in(new)
    if sums.keys() != wanted.keys() or not all(np.array_equal(sums[name], wanted[name]) for name in sums):
        return False
    rows, played = rows_in(old), rows_in(new)
    return bool(
        rows.schema == played.schema and rows.slice(0, 1).to_pylist() == played.slice(0, 1).to_pylist()
    )


class Parts:
    """The stored games of one batch."""

    def __init__(self, folder: "Folder", batch: Batch, together: Sequence[Batch]) -> None:
        self.folder, self.batch, self.together = folder, batch, together
        self.key = digest(__version__, batch.key, batch.margins, batch.events_of, batch.labels)[:16]
        self.has_rows = batch.labels is not None
        self._pending: list[Chunk] = []
        self._flushed = time.monotonic()

    def take_over(self, sums: Sums) -> list[tuple[int, int]]:
        """Add the whole parts to `sums`, drop the damaged ones, and return the stretches left to play."""
        missing, at = [], self.batch.first
        for part in sorted(self.folder.stored[self.key]):
            if part.first < at or part.end > self.batch.end:
                continue
            if not (data := part.whole()):
                self.folder.drop(part)
                continue
            add(sums, _sums_in(data))
            self.folder.keep(part)
            missing.append((at, part.first))
            at = part.end
        return [*missing, (at, self.batch.end)]

    def adopt(self, play: Play) -> None:
        """Make our own the rows that other code stored under these labels, if it played the same games."""
        unlike = None
        for parts in self.folder.strangers(set(filter(None, self.batch.labels or ()))):
            if not (unlike := self._adopt(parts, play)):
                return
        if unlike:
            self.folder.refuse_games(unlike)

    def _adopt(self, parts: list[Part], play: Play) -> str | None:
        """Some parts are played again. If they come out in another form, all are, and are stored afresh."""
        watched = [part for part in parts if self.batch.watches(part.first)]  # these have further sums
        plain = [part for part in parts if part not in watched]
        sample, trusted = {*watched, *plain[::CHECKED_EVERY], *plain[-1:]}, not self.folder.changes
        for part in sorted(parts, key=lambda each: each not in sample):
            if not (old := part.whole()):
                continue
            if part in sample or not trusted:
                again = Replayed(
                    self.folder,
                    replace(self.batch, first=part.first, end=part.end, keep_rows=False),
                    self.together,
                )
                play([again.batch], [again])
                new = self.folder.writer.submit(self._bytes, again.chunks).result()
                stored, played = rows_in(old), rows_in(new)
                if unlike := unlike_game(stored, played):
                    return unlike
                if not _stored_alike(old, new):
                    trusted = trusted and part in watched
                    afresh = self._store(part.first, part.end, new)
                    if set(stored.column_names) <= set(played.column_names):
                        self.folder.replace(part, afresh)
                    continue
            self.folder.stored[self.key].append(part._replace(key=self.key))
        return None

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
        self.folder.keep(self._store(chunks[0].first, chunks[-1].end, self._bytes(chunks)))

    def _store(self, first: int, end: int, data: bytes) -> Part:
        return self.folder.store(Part(self.key, first, end, digest(data)[:16], Path()), data, self.has_rows)

    def _bytes(self, chunks: Sequence[Chunk]) -> bytes:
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
        return data.getvalue()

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


class Replayed(Parts):
    """Games that are played only to be compared with stored ones."""

    @property
    def chunks(self) -> list[Chunk]:
        return self._pending

    def take_over(self, sums: Sums) -> list[tuple[int, int]]:
        return [(self.batch.first, self.batch.end)]

    def flush(self) -> None:
        """They stay in memory."""
