"""Reading exported rosters."""

import json

import pytest

import evenodds
from crisis_protocol.positions import REFERENCE, needs_reference
from evenodds.errors import InputError
from evenodds.games.crisis_protocol.game import GAME
from evenodds.games.crisis_protocol.rosters import read_roster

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
    ],
)
def test_codes_and_names_give_the_same_roster(saved, text):
    assert read_roster(GAME.built_in, saved(text), {}) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CODES + "01910101-01910104", "(?s)character 01910101 is not implemented.*01910104"),
        (CODES + "00010107", "iron-man is listed twice"),
        (NAMES + "Hulk: 6", "line 11: 'Hulk' is not implemented"),
        ("Hulk: 6\nIron Man: 3", "line 1: 'Hulk' is not implemented"),
        (NAMES + "Spider-Man (Miles Morales)", r"Spider-Man \(Miles Morales\) is not implemented"),
        ("\n", "no characters were found"),
        (CODES * 3000, "at most 100,000 bytes"),
    ],
)
def test_cards_that_cannot_be_played_are_named(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_roster(GAME.built_in, saved(text), {})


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
