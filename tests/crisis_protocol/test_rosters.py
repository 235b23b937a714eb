"""Reading exported rosters."""

import json

import pytest

import evenodds
from crisis_protocol.positions import REFERENCE, needs_reference
from evenodds.engine.editing import overlay
from evenodds.errors import InputError
from evenodds.games.crisis_protocol.game import GAME
from evenodds.games.crisis_protocol.rosters import read_roster, read_rosters

EXPECTED = {
    "characters": ["iron-man", "winter-soldier-operative"],
    "tactics": ["go-get-em-tiger"],
    "crises": ["riots-spark-over-extremis-30", "struggle-for-the-cube-continues"],
}
NAMES = """Characters: (3)
\u2014Iron Man (Tony Stark) Threat: 3
Winter Soldier, Operative (James \u201cBucky\u201d Barnes) Threat: 4
Ultron Drones () Threat: 0

[Team Tactics]
\u2013 Go Get \u2019em Tiger
Secure Crisis: (1)
RIOTS SPARK OVER EXTREMIS 3.0 (Threat: 17)
1. Struggle for the Cube Continues: 17
"""
CODES = "00010107,01430111,,,01430205,00010303,00010306,"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "mine.txt"
        path.write_bytes(text.encode(encoding))
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        CODES,
        f"My list\r\n{CODES}\r\n",
        "\ufeff10107;1430111;1430205;10303;10306",
        NAMES,
        f"My list 2\n\n{NAMES}",
        NAMES.replace("\n", " \r\n"),
        f"My roster 20260315\n{NAMES}",
        f"Event of 20230305\n{CODES}",
        f"Ultron\n{CODES}",
        f"{NAMES}\n{CODES}",
        "Characters 10\n* Iron Man 3\nWinter Soldier, Operative (Bucky Barnes) 9\nTeam Tactics 10\nGo Get 'em Tiger (R)\n"
        "Secure Crisis\nRiots Spark Over Extremis 3.0 D, 17\nStruggle for the Cube Continues F 17",
    ],
)
def test_codes_and_names_give_the_same_roster(saved, text):
    assert read_roster(GAME.built_in, saved(text), {}) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CODES + "01910101-01910104", "(?s)Adam Warlock, code 01910101, is not implemented.*Bonded Soul"),
        (CODES + "00010107", "iron-man is listed twice"),
        (NAMES + "Hulk: 6", "line 11: Hulk .* is not implemented"),
        ("Hulk: 6\nIron Man: 3", "line 1: Hulk .* is not implemented"),
        (NAMES + "Spider-Man (Miles Morales)", r"Miles Morales.* is not implemented, only .*Peter Parker"),
        (NAMES + "Captain America (Sam)", "Sam Wilson.* is not implemented, only .*Steve Rogers"),
        (NAMES + "Spider-Man 3", "has threat 4. It could be .*Peter Parker.* or .*Miles Morales"),
        ("Iron Man 4", "has threat 3. It could be .* or Invincible Iron Man"),
        ("Irn Man\nUltron", "line 1: 'Irn Man' .* Did you mean 'Iron Man'"),
        ("Iron Man, Ultron", "is not clear"),
        (CODES + "99990101", "no card that we know of has the code 99990101"),
        (CODES + "0107", "has the code 0107"),
        (CODES + "\nHulk", "line 2: Hulk"),
        ("\n", "no characters were found"),
        (CODES * 3000, "limit of 100,000 bytes"),
    ],
    ids=lambda value: value[-24:],
)
def test_cards_that_cannot_be_played_are_named(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_roster(GAME.built_in, saved(text), {})


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_roster_as_notepad_saves_it(saved, encoding):
    assert read_roster(GAME.built_in, saved(NAMES, encoding), {}) == EXPECTED


@pytest.mark.parametrize("sam", ["Captain America (Sam)", "Captain America 3", "00380101"])
def test_a_namesake_added_as_content_is_told_from_the_built_in_one(saved, sam):
    row = GAME.built_in.characters["captain-america"].model_dump() | {
        "alter_ego": "Sam Wilson",
        "code": "",
        "threat": 3,
    }
    content = overlay(GAME.built_in, {"characters": {"sam": row}})
    roster = read_roster(content, saved(f"Characters\n{sam}\nCaptain America (Steven Rogers)"), {})
    assert roster["characters"] == ["sam", "captain-america"]


def test_a_substitute_names_one_of_two_namesakes_and_must_be_used(saved):
    path, swap = saved("Captain America\nCaptain America (Sam)"), {"Captain America (Sam Wilson)": "Ultron"}
    assert read_roster(GAME.built_in, path, swap)["characters"] == ["captain-america", "ultron"]
    with pytest.raises(InputError, match="--substitute Hulk: no roster has that card"):
        read_rosters(GAME.built_in, [saved(CODES)], {"Hulk": "Ultron"})


def test_a_roster_with_a_substitute_is_played_and_said_to_be_short(saved):
    path = saved(CODES + "01910101")
    result = evenodds.run(
        GAME.name, roster=[path], substitute={"01910101": "ultron"}, games=3, seed=1, jobs=1
    )
    assert set(result.table["character_1"]) == {"Iron Man, Ultron, Winter Soldier, Operative"}
    assert any("roster is short" in note for note in result.notes)


@needs_reference
def test_the_reference_exports():
    folder = REFERENCE / "rosters"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        if any(problem.startswith("duplicate") for problem in expected["problems"]):
            with pytest.raises(InputError, match=r"(?s)iron-man is listed twice.*01910101"):
                read_roster(GAME.built_in, folder / name, {})
        else:
            cards = {"crises": expected["secure"] + expected["extract"]} | {
                key: expected[key] for key in ("characters", "tactics")
            }
            assert read_roster(GAME.built_in, folder / name, {}) == cards
