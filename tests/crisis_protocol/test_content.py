"""Much more content than the boxes hold."""

import json
import re

import pytest

import evenodds
from evenodds.engine.content import printed_name
from evenodds.engine.editing import overlay
from evenodds.errors import InputError
from evenodds.games.crisis_protocol.game import GAME
from evenodds.games.crisis_protocol.odds import odds

QUIET = {"seed": 1, "jobs": 1, "games": 20}
ATTACK = re.compile(r"(using|attacks with) [\w-]+")
LINKS = ("character", "parent", "layout", "characters", "tactics", "crises")


def reprinted(times):
    """Every row again under new keys, with the same printed names."""
    layer = {table: {} for table in GAME.built_in.table_models()}
    for table, rows in layer.items():
        for copy in range(1, times):
            for key, row in GAME.built_in.table(table).items():
                cells = row.model_dump(exclude={"sources"}) | {"name": printed_name(key, row)}
                for name in filter(cells.get, LINKS):
                    link = cells[name]
                    cells[name] = f"{link}-{copy}" if isinstance(link, str) else [f"{x}-{copy}" for x in link]
                if "effect" in cells:
                    cells["effect"] = ATTACK.sub(rf"\g<0>-{copy}", cells["effect"])
                rows[f"{key}-{copy}"] = cells
    return layer


def test_the_last_of_ten_printings_plays_as_the_first(tmp_path):
    path = tmp_path / "more.toml"
    path.write_text(
        "".join(
            f"[{table}.{key}]\n" + "".join(f"{name} = {json.dumps(value)}\n" for name, value in row.items())
            for table, rows in reprinted(10).items()
            for key, row in rows.items()
        )
    )
    last = {"roster_1": "avengers-2023-9", "roster_2": "cabal-2023-9", "layout": "city-9"}
    games = evenodds.run(GAME.name, content=path, set=last, **QUIET).table
    assert games.equals(evenodds.run(GAME.name, preset="core-2023", **QUIET).table)


def test_odds_are_found_for_characters_beyond_those_in_play():
    content = overlay(GAME.configured(), reprinted(10))
    assert odds("iron-man-9", "ultron-9", games=500, content=content) == odds("iron-man", "ultron", games=500)


@pytest.mark.parametrize(
    ("times", "options", "message"),
    [
        (3, {"squads": "random"}, "all 66 characters, and the limit is 62"),
        (19, {}, "characters: there are 418 rows, and the limit is 400"),
    ],
)
def test_a_limit_is_named(times, options, message):
    with pytest.raises(InputError, match=message):
        GAME.packed(overlay(GAME.configured(None, options), reprinted(times)))
