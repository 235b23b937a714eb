"""`export`: give me the numbers to edit."""

from pathlib import Path
from typing import Any

from evenodds.errors import match
from evenodds.runs.files.writing import export_content, write_new
from evenodds.runs.setup import Request
from evenodds.shell import joined
from evenodds.studies.reference import reference
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.verb import SETUP_OPTIONS


def content(game: Any, **options: Any) -> Any:
    """The game's options and tables, after a preset, content files and `set`."""
    known = {match(name, SETUP_OPTIONS, "option of content"): value for name, value in options.items()}
    return Request.of(game, known).resolve().content


def export(game: Any, path: Any, format: str | None = None, **options: Any) -> Result:
    """Write the game's content: a workbook for `.xlsx`, one file for `.toml`, else a folder of TOML or CSV.

    A `.md` path gets the reference page instead.
    """
    setup, path = Request.of(game, options).resolve(), Path(path)
    if path.suffix.lower() == ".md":
        write_new(path, reference(setup).encode())
        return Result(f"Wrote the reference page {path}.", {"files": [str(path)]})
    suffix = path.suffix.lower().lstrip(".")
    kind = match(
        format or (suffix if suffix in ("xlsx", "csv") else "toml"), ("toml", "csv", "xlsx"), "format"
    )
    written = export_content(setup.game, setup.content, path, kind)
    again = joined(["evenodds", "run", setup.reference or setup.game.name, "--content", path])
    return Result(f"Wrote {path}. Edit it, then: {again}", {"files": [str(each) for each in written]})
