"""Writing content for a designer to edit. Nothing that exists is ever overwritten."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from evenodds.engine.content import PROVENANCE, Content, Values, value_fields
from evenodds.engine.game import Game
from evenodds.errors import InputError
from evenodds.runs.files.cells import HELP_MARK, KEY, OPTION_HEADINGS, cell_of, guarded

MOST_WIDTH = 60
HELP_COLOUR = "666666"


def write_new(path: Path, data: bytes) -> None:
    write_all({path: data})


def write_all(files: Mapping[Path, bytes]) -> None:
    """All or none: half a file would pass for a whole one, and stand in the way of a second try."""
    with ExitStack() as undo:
        for path, data in files.items():
            try:
                for folder in reversed([each for each in path.parents if not each.exists()]):
                    folder.mkdir(exist_ok=True)
                    undo.callback(_remove, folder)
                with path.open("xb") as file:
                    undo.callback(_remove, path)
                    file.write(data)
            except OSError as error:
                raise InputError(f"cannot write {path}: {error.strerror}. Nothing was written.") from None
        undo.pop_all()


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.rmdir() if path.is_dir() else path.unlink()


def toml_text(layer: Mapping[str, Any], *comments: str) -> str:
    return _toml(layer, comments, {})


def _toml(layer: Mapping[str, Any], comments: Iterable[str], helps: Mapping[str, str]) -> str:
    """`helps` stand above the options that they explain."""
    import tomlkit

    def commented(into: Any, texts: Iterable[str]) -> Any:
        for line in (line for text in texts for line in text.splitlines()):
            into.add(tomlkit.comment(line))
        return into

    def row(values: Mapping[str, Any]) -> Any:
        made = tomlkit.table()
        for name, value in values.items():
            commented(made, [helps.get(name, "")]).add(
                name, cell_of(value) if isinstance(value, dict) else value
            )
        return made

    document = commented(tomlkit.document(), comments)
    for table, rows in layer.items():
        if table == "options":
            document.add(table, row(rows))
        else:
            document.add(table, made := tomlkit.table(is_super_table=True))
            for key, values in rows.items():
                made.add(key, row(values))
    return tomlkit.dumps(document)


def _columns(model: type[Values]) -> list[str]:
    return [*value_fields(model), *(name for name in PROVENANCE if name in model.model_fields)]


def _help(model: type[Values], name: str) -> str:
    return model.model_fields[name].description or ""


def _toml_files(content: Content) -> Iterator[tuple[str, str]]:
    options, model = content.options, type(content.options)
    values = {name: getattr(options, name) for name in _columns(model)}
    yield "options", _toml({"options": values}, (), {name: _help(model, name) for name in values})
    for table, row_model in content.table_models().items():
        fields = row_model.model_fields
        rows = {
            key: {
                name: getattr(row, name)
                for name in _columns(row_model)
                if name == "source" or getattr(row, name) != fields[name].default
            }
            for key, row in content.table(table).items()
        }
        yield (
            table,
            toml_text({table: rows}, *(f"{name}: {_help(row_model, name)}" for name in _columns(row_model))),
        )


def _grids(content: Content) -> Iterator[tuple[str, list[list[Any]]]]:
    options, model = content.options, type(content.options)
    rows = [
        [name, cell_of(getattr(options, name)), options.source_of(name) or "", _help(model, name)]
        for name in value_fields(model)
    ]
    yield "options", [list(OPTION_HEADINGS), *rows]
    for table, row_model in content.table_models().items():
        columns = _columns(row_model)
        helps = [f"{HELP_MARK} A new key adds a row.", *(_help(row_model, name) for name in columns)]
        rows = [
            [key, *(cell_of(getattr(row, name)) for name in columns)]
            for key, row in content.table(table).items()
        ]
        yield table, [[KEY, *columns], helps, *rows]


def _csv(grid: list[list[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([map(guarded, row) for row in grid])
    return text.getvalue().encode("utf-8-sig")  # the mark tells Excel that it is UTF-8


def _workbook(content: Content) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book, data = Workbook(), io.BytesIO()
    book.remove(book.worksheets[0])
    for table, grid in _grids(content):
        sheet, has_help = book.create_sheet(table), table != "options"
        for row in grid:
            if any(ILLEGAL_CHARACTERS_RE.search(str(each)) for each in row):
                raise InputError(
                    f"{table}.{row[0]}: a workbook cannot hold the control character in its text."
                )
            sheet.append([None if each == "" else each for each in row])
        for cell in (cell for cells in sheet.iter_rows() for cell in cells if isinstance(cell.value, str)):
            cell.data_type, cell.number_format = "s", "@"  # never a formula, now or after an edit
        for cell in sheet[1]:
            cell.font = Font(bold=True)
        for cell in sheet[2] if has_help else ():
            cell.font, cell.alignment = (
                Font(italic=True, color=HELP_COLOUR),
                Alignment(wrap_text=True, vertical="top"),
            )
        for column, cells in enumerate(zip(grid[0], *grid[1 + has_help :], strict=True), 1):
            sheet.column_dimensions[get_column_letter(column)].width = min(
                max(16, *(len(str(each)) + 2 for each in cells)), MOST_WIDTH
            )
        sheet.freeze_panes = "B3" if has_help else "B2"
    book.save(data)
    return data.getvalue()


def export_content(game: Game, content: Content, path: Path, kind: str) -> list[Path]:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{path} already exists, and export never overwrites. Choose a new name.")
    if kind == "xlsx" and path.suffix.lower() != ".xlsx":
        raise InputError(f"{path}: the name of a workbook must end in .xlsx.")
    if kind == "xlsx":
        try:
            files = {path: _workbook(content)}
        except OSError as error:
            raise InputError(f"cannot build {path} among the temporary files: {error.strerror}.") from None
    elif kind == "csv":
        files = {path / f"{table}.csv": _csv(grid) for table, grid in _grids(content)}
    elif path.suffix.lower() == ".toml":
        texts = [toml_text({}, game.title), *(text for _, text in _toml_files(content))]
        files = {path: "\n".join(texts).encode()}
    else:
        files = {path / f"{table}.toml": text.encode() for table, text in _toml_files(content)}
    write_all(files)
    return list(files)
