"""Content in TOML, workbooks and CSV, as people save it."""

import runpy

import openpyxl
import pytest

import evenodds
from commands import ROOT
from evenodds import GameError, InputError
from evenodds.engine.records import raw
from evenodds.games import built_in_games
from evenodds.runs.setup import Request


def loaded(*paths, game="avengers"):
    return Request(game, content=paths).resolve()


@pytest.mark.parametrize("game", built_in_games())
@pytest.mark.parametrize(
    ("name", "kind"), [("folder", None), ("one.toml", None), ("book.xlsx", None), ("sheets", "csv")]
)
def test_an_unchanged_export_is_the_same_game(tmp_path, game, name, kind):
    evenodds.export(game, tmp_path / name, format=kind)
    ours, theirs = loaded(game=game), loaded(tmp_path / name, game=game)
    assert raw(theirs.rules) == raw(ours.rules)
    assert ours.game.stand_ins(theirs.content) == ours.game.stand_ins(ours.content)


def test_export_never_overwrites(saved):
    with pytest.raises(InputError, match="already exists"):
        evenodds.export("pig", saved("mine.toml", "mine"))


def test_partial_files_apply_in_order_and_become_the_users(saved):
    first = saved("a.toml", "go_power = 10\n[locations.Triskelion]\ncost = 40\npower_up = 240\n")
    setup = loaded(first, saved("b.toml", "[options]\ngo_power = 20\n[shield.hunt]\nremove = true\n"))
    gone = set(setup.game.stand_ins(setup.game.built_in)) - set(setup.game.stand_ins(setup.content))

    assert (setup.content.options.go_power, setup.content.locations["triskelion"].cost) == (20, 40)
    assert gone == {
        "locations.triskelion.cost",
        "locations.triskelion.power_up",
        "shield.hunt.effect",
        "shield.hunt.copies",
    }


@pytest.mark.parametrize(
    "text",
    [
        "key,cost,name\ntriskelion,1200,Café\n",
        "\ufeffKEY;Cost;Name\r\n Triskelion ;1200,0;Café\r\n;;\r\n",
        'My board\n\nkey,cost,name\n\ntriskelion,"1,200",Café\n',
        "sep=;\nname;key;cost\nCafé;triskelion;1.200\n",
        "key\tcost\tname\t# note\ntriskelion\t1 200\tCafé\tfrom the box\n",
    ],
)
def test_csv_as_people_save_it(saved, text):
    location = loaded(saved("my board.csv", text)).content.locations["triskelion"]
    assert (location.cost, location.name) == (1200, "Café")


@pytest.mark.parametrize("text", ["0,75", "0.75", "75%", " .75 "])
def test_decimals_as_people_type_them(saved, text):
    assert (
        loaded(saved("o.csv", f"option;value\nShout Probability;{text}\n")).content.options.shout_probability
        == 0.75
    )


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [
        ("locations.csv", "key,cots\ntriskelion,1\n", r"row 1: unknown column 'cots'\. Did you mean 'cost'"),
        ("locations.csv", "key,cost\ntriskelion,1.000\n", "row 2, column cost: '1.000' could be 1000 or 1"),
        ("locations.csv", "key,cost\ntriskelion,1\nTriskelion,2\n", "already in row 2"),
        ("locations.csv", "key,cost\ntriskelion,1,5\n", "no heading"),
        ("locations.csv", "key,cost\ntriskelon,1\n", "Did you mean 'triskelion'"),
        (
            "a.toml",
            "[locations.triskelion]\ncost = 70000",
            r"a\.toml, locations\.triskelion\.cost: 70000 is out of range",
        ),
        ("a.toml", "[location.triskelion]\ncost = 7", "Did you mean 'locations'"),
        ("a.csv", "", "is empty"),
        ("a.toml", "go_power = ", "not valid TOML"),
        ("a.toml", "#" * 5_000_001, "over the limit"),
        ("a.xlsx", "not a workbook", "not a readable"),
    ],
    ids=lambda value: value[:24],
)
def test_a_problem_names_its_place_and_the_way_out(saved, name, text, told):
    with pytest.raises(InputError, match=told):
        loaded(saved(name, text))


def edited(game, path, edits):
    """Export a workbook, and set cells or add rows: {sheet: {key: {column: value}}}."""
    evenodds.export(game, path)
    book = openpyxl.load_workbook(path)
    for name, rows in edits.items():
        sheet = book[name]
        headings, keys = [cell.value for cell in sheet[1]], [cell.value for cell in sheet["A"]]
        for key, cells in rows.items():
            row = keys.index(key) + 1 if key in keys else sheet.max_row + 1
            for column, value in {headings[0]: key, **cells}.items():
                sheet.cell(row, headings.index(column) + 1, value)
    book.save(path)
    return path


def test_all_the_problems_of_a_workbook_come_at_once(tmp_path):
    edits = {
        "options": {"go_power": {"value": "lots"}},
        "locations": {"triskelion": {"cost": "=A1*2"}},
        "shield": {"hunt": {"effect": "colect 5"}},
    }
    with pytest.raises(InputError) as caught:
        evenodds.check("avengers", content=edited("avengers", tmp_path / "b.xlsx", edits))
    cost, option, effect = str(caught.value).splitlines()
    assert "sheet options, row 6" in option and "'lots'" in option
    assert "sheet locations, row 19, column cost" in cost
    assert "sheet shield, row 7, column effect" in effect and "'collect {number} [power]'" in effect


def test_an_endless_card_is_named(saved):
    text = (
        "".join(f"[shield.{key}]\ncopies = 0\n" for key in loaded().content.shield)
        + '[shield.loop]\neffect = "advance to shield-1"'
    )
    with pytest.raises(GameError, match=r"shield\.loop\.effect"):
        evenodds.check("avengers", content=saved("loop.toml", text), seed=1)


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    options = {"set": {"shield.hunt.name": "=1+1"}}
    evenodds.export("avengers", tmp_path / "b.xlsx", **options)
    evenodds.export("avengers", tmp_path / "csv", format="csv", **options)
    cell = openpyxl.load_workbook(tmp_path / "b.xlsx")["shield"]["B7"]

    assert (cell.value, cell.data_type) == ("=1+1", "s")
    assert ",'=1+1," in (tmp_path / "csv" / "shield.csv").read_text()
    assert [loaded(tmp_path / each).content.shield["hunt"].name for each in ("b.xlsx", "csv")] == ["=1+1"] * 2


EDITS = {
    "avengers": (
        {
            "options": {"start_power": {"value": "2000"}},
            "shield": {"Jackpot": {"effect": "collect 900", "copies": 4}},
        },
        "score",
        1,
    ),
    "rivals": (
        {
            "properties": {"property-1a": {"value": 400}},
            "chance": {"Ruin": {"effect": "pay 2000", "copies": 8}},
        },
        "rounds",
        -1,
    ),
    "united": (
        {
            "villains": {"galactus": {"crisis_limit": 12}},
            "plans": {"Hunger": {"villain": "galactus", "copies": 2, "effect": "place 3 crisis adjacent"}},
        },
        "win",
        -1,
    ),
    "champions": (
        {
            "villains": {"unus-1": {"hp": 13}},
            "encounters": {
                "Doom": {
                    "kind": "treachery",
                    "set": "unus",
                    "copies": 4,
                    "abilities": "when revealed: take 9 damage",
                }
            },
        },
        "win",
        -1,
    ),
    "crisis-protocol": (
        {
            "characters": {"captain-america": {"stamina": 8}},
            "attacks": {
                "Hammer": {"character": "captain-america", "type": "mystic", "range": 5, "strength": 12}
            },
        },
        "win",
        1,
    ),
}


@pytest.mark.parametrize("game", EDITS)
def test_a_designer_edits_a_number_and_adds_a_card(tmp_path, game, capsys):
    edits, metric, direction = EDITS[game]
    evenodds.run(game, games=1)
    capsys.readouterr()
    result = evenodds.compare(
        game, change={"content": edited(game, tmp_path / "b.xlsx", edits)}, metric=metric, games=500, seed=1
    )
    assert min(direction * result.low, direction * result.high) > 0
    assert "Compiling" not in capsys.readouterr().err


@pytest.mark.parametrize("game", ["avengers", "rivals", "classic"])
def test_ten_times_the_cards_are_all_drawn(tmp_path, game):
    path = runpy.run_path(ROOT / "benchmarks" / "tenfold.py")["write_tenfold"](game, tmp_path / "more.toml")
    drawn = evenodds.observe(game, content=path, games=500, seed=1).tallies["cards"].counts
    assert len(drawn) == 10 * len(evenodds.observe(game, games=1).names["card"])
    assert drawn.all()
    assert evenodds.check(game, content=path, games=2, seed=1).ok


@pytest.mark.parametrize(("game", "hero"), [("avengers", "hulk"), ("champions", "magik"), ("united", "hulk")])
def test_an_option_that_is_named_like_a_table_needs_no_heading(tmp_path, game, hero):
    (tmp_path / "mine.toml").write_text(f'heroes = ["{hero}"]')
    assert evenodds.content(game, content=tmp_path / "mine.toml").options.heroes == (hero,)
