"""Every cell and file is understood, or named."""

import datetime
import io
import time
import tomllib
import zipfile

import openpyxl
import pytest

import evenodds
from commands import cli, files_up_to, posix_only
from evenodds import InputError
from evenodds.engine.texts import FileNote, read_text
from evenodds.runs.files.reading import read_toml
from evenodds.runs.files.writing import toml_text


@pytest.fixture
def workbook(tmp_path):
    """`cells` and `formats` are by address. `xml` is a replacement in the first sheet's source."""

    def save(*rows, merged=(), cells=None, formats=None, sheets=None, xml=("", "")):
        book, data = openpyxl.Workbook(), io.BytesIO()
        book.remove(book.active)
        for name, lines in {"locations": rows, **(sheets or {})}.items():
            sheet = book.create_sheet(name)
            for line in lines:
                sheet.append(line)
        sheet = book["locations"]
        for address, value in (cells or {}).items():
            sheet[address] = value
        for address, form in (formats or {}).items():
            sheet[address].number_format = form
        for span in merged:
            sheet.merged_cells.add(span)
        book.save(data)
        with zipfile.ZipFile(data) as old, zipfile.ZipFile(tmp_path / "book.xlsx", "w") as new:
            for name in old.namelist():
                new.writestr(name, old.read(name).decode().replace(*xml))
        return tmp_path / "book.xlsx"

    return save


def board(path):
    return evenodds.content("avengers", content=path).locations


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Café Münchën", "€5", "À Åke Öl", "½ ™"])
def test_text_as_excel_and_notepad_save_it(saved, name, encoding):
    assert read_text(saved("a.txt", f"{name}\r\nb\rc", encoding), 100) == f"{name}\nb\nc"
    for file, text in [
        ("locations.csv", f"key;name\r\ntriskelion;{name}\r\n"),
        ("locations.txt", f"key\tname\r\ntriskelion\t{name}\r\n"),
        ("mine.toml.txt", f'[locations.triskelion]\r\nname = "{name}"'),
    ]:
        assert board(saved(file, text, encoding))["triskelion"].name == name


def test_an_experiment_as_notepad_saves_it(saved):
    text = 'title = "Café"\r\n[[study]]\r\ncommand = "run"\r\ngame = "pig"\r\ngames = "5"\r\njobs = "1"'
    assert evenodds.experiment(saved("e.toml", text, "utf-16")).title == "Café"


@pytest.mark.parametrize(
    ("mark", "stays"), [("x", False), ("WAHR", False), ("Yes", False), ("", True), ("no", True)]
)
def test_marks_under_remove(saved, mark, stays):
    content = evenodds.content("avengers", content=saved("shield.csv", f"key,Remove\nhunt,{mark}\n"))
    assert ("hunt" in content.shield) == stays


@pytest.mark.parametrize(
    "text",
    [
        "key,cost,# cost,Remarks\ntriskelion,1200,5,dear\n,,,a note on its own\n",
        'key,cost\ntriskelion,"$1,200" \n',
        "key;cost\ntriskelion;1.200,00 €\nkey;cost\n",
    ],
)
def test_notes_currency_and_repeated_headings(saved, text):
    assert board(saved("locations.csv", text))["triskelion"].cost == 1200


@pytest.mark.parametrize(
    ("text", "ranges"), [("1,5; 3; 6; 8; 10", (1.5, 3, 6, 8, 10)), ("1,3,6,8,11", (1, 3, 6, 8, 11))]
)
def test_commas_in_a_list_of_numbers(saved, text, ranges):
    path = saved("options.csv", f"option\tvalue\nranges\t{text}")
    assert evenodds.content("crisis-protocol", content=path).options.ranges == ranges
    with pytest.raises(InputError, match="could be inside a number"):
        evenodds.content(
            "crisis-protocol", content=saved("options.csv", "option\tvalue\nranges\t1,5, 3, 6, 8")
        )


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [
        ("shield.csv", "key,remove\nhunt,later", "row 2, column remove: 'later' is neither"),
        ("locations.csv", "key,cost\n#REF!,5", "row 2: .* the error #REF!"),
        ("locations.csv", "key,name\ntriskelion,#BEZUG!", "row 2, column name: .* the error #BEZUG!"),
        ("locations.csv", 'key,name\ntriskelion,"Big\nlocation-1a,Small', "row 2: .*quote"),
        (
            "locations.csv",
            "location-1a,5\nkey,cost\ntriskelion,6",
            "row 1: 'location-1a' is above the headings",
        ),
        ("locations.csv", 'key,cost\ntriskelion,"1,2.0"', "row 2, column cost"),
        ("locations.csv", "key,sources\ntriskelion,cots=user", "unknown column 'cots'"),
        ("heroes.csv", "key,name\nTotal,12", "'Total' would be a new row"),
        ("options.csv", "option,value,source\ngo_power,5,rulebok", "column source: .* 'rulebook'"),
        ("a.toml", "[locations.triskelion]\ncost = true", "cost: .*got 'true'"),
        ("a.toml", "[locations.triskelion]\ncost = 1\n[Locations.Triskelion]\nCost = 2", "is 2, but it is 1"),
        ("a.toml", "go_power = 1\n[options]\ngo_power = 2", "is 2, but it is 1"),
        ("a.toml", 'heroes_file = "C:\\Users"', "write / for"),
        pytest.param("shield.csv", "key,copies\n" + "a,1\n" * 50_000, "over 20,000 rows", id="long"),
        ("a.ods", "", r"Save it as an Excel workbook"),
    ],
)
def test_what_is_not_understood_is_named(saved, name, text, told):
    with pytest.raises(InputError, match=told):
        board(saved(name, text))


def test_a_merged_value_reaches_each_of_its_rows(workbook):
    rows = [["My board"], ["key", "cost"], ["location-1a", 7], ["location-1b"], ["location-2a", 9]]
    found = board(workbook(*rows, merged=["A1:F1", "B3:B1048576"]))
    assert [found[row[0]].cost for row in rows[2:]] == [7, 7, 7]


def test_a_formula_counts_as_its_saved_result(workbook):
    rows = [["key", "name"], ["triskelion", "=X1"]]
    assert board(workbook(*rows, xml=('<c r="B2"', '<c t="str" r="B2"')))["triskelion"].name == ""
    assert board(workbook(*rows, xml=("</f><v />", "</f><v>7</v>")))["triskelion"].name == "7"
    for result in ("<v />", "<v>0</v>"):
        with pytest.raises(InputError, match="row 2, column name: its formula has no saved result"):
            board(workbook(*rows, xml=("</f><v />", f"</f>{result}")))


def test_a_cell_is_read_however_far_out_it_is(workbook):
    began = time.process_time()
    found = board(
        workbook(["key", "cost"], cells={"XFD1": "power_up", "A900000": "triskelion", "XFD900000": 99})
    )
    assert found["triskelion"].power_up == 99 and time.process_time() - began < 5


@pytest.mark.parametrize(
    ("row", "more", "told"),
    [
        (["#REF!", 7], {}, "row 2: in place of a key, the cell shows the error #REF!"),
        ([datetime.date(2024, 1, 2), 7], {}, "row 2: in place of a key, .* date"),
        (["triskelion", 7, datetime.timedelta(hours=40.5)], {}, "row 2, column name: .* date or a time"),
        (["triskelion", 7], {"merged": ["B2:C2"]}, "column name: the cells B2:C2 are merged"),
        (["triskelion", 1], {"formats": {"B2": "0%"}}, "column cost: .*'100%'"),
        (["triskelion", True], {}, "column cost: .*'true'"),
        (["triskelion", 7], {"cells": {"BM2": 5}}, "'5', in column 65, has no heading"),
        (
            ["triskelion", 7],
            {"sheets": {"Old locations": [["key", "cost"], ["triskelion", 8]]}},
            "is 8, but it is 7",
        ),
        (
            ["triskelion", 7],
            {"sheets": {"More": [["place", "cost"], ["location-1a", 8]]}},
            "More: no row of headings",
        ),
    ],
)
def test_a_cell_that_is_not_understood_is_named(workbook, row, more, told):
    with pytest.raises(InputError, match=told):
        board(workbook(["key", "cost", "name"], row, **more))


def test_a_sheet_of_prose_is_passed_over_by_name(workbook):
    path = workbook(["key", "cost"], ["triskelion", 7], sheets={"Read me": [["Prices from the box."]]})
    with pytest.warns(FileNote, match="sheet Read me"):
        assert board(path)["triskelion"].cost == 7


def test_every_file_of_a_folder_is_read_or_named(tmp_path, saved):
    saved("locations.txt", "key\tcost\ntriskelion\t99\n")
    for name in ("README.txt", "locations.ods", "Thumbs.db", "#old.csv"):
        saved(name, "Not content.")
    with pytest.warns(FileNote, match=r"not read as content: README\.txt, locations\.ods\.$"):
        assert board(tmp_path)["triskelion"].cost == 99
    assert "Note: In " in cli("games", "avengers", "--content", tmp_path).err
    saved("spaces.xls", "")
    with pytest.raises(InputError, match=r"spaces\.xls"), pytest.warns(FileNote):
        board(tmp_path)


def test_written_toml_says_what_was_given(saved):
    layer = {"options": {"heroes": ["a b"]}, "shield": {'Mr. "X"': {"effect": "a\nb\\", "copies": 2}}}
    text = toml_text(layer, "Two\nlines")
    assert tomllib.loads(text) == read_toml(saved("a.toml", text)) == layer
    assert text.startswith("# Two\n# lines\n")


@posix_only
@pytest.mark.parametrize("name", ["folder", "one.toml", "book.xlsx", "sheets.csv", "page.md"])
def test_an_export_onto_a_full_disk_leaves_nothing(tmp_path, name):
    full = cli("export", "avengers", tmp_path / "new" / name, preexec_fn=files_up_to(1200))
    assert full.returncode == 2 and "too large" in full.err and "Traceback" not in full.err
    assert not list(tmp_path.iterdir())
