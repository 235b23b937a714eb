"""A user's own content: how much the game holds, and variants that are packed one after another."""

import json
from itertools import product

import pytest

import evenodds
from champions.positions import Position
from evenodds.engine.content import printed_name
from evenodds.engine.editing import overlay
from evenodds.engine.records import raw
from evenodds.errors import InputError
from evenodds.games.champions import library
from evenodds.games.champions.game import GAME
from evenodds.games.champions.state import FACES
from evenodds.games.champions.terms import Choice, Stat

LINKS = {
    "hero",
    "deck",
    "set",
    "back",
    "next",
    "main_scheme",
    "villains",
    "sets",
    "modular",
    "set_aside",
    "cards",
}


def linked(cell, copy):
    if isinstance(cell, tuple):
        return [linked(each, copy) for each in cell]
    return cell and f"{cell}-{copy}".replace(f"-nemesis-{copy}", f"-{copy}-nemesis")


def copied(content, times):
    """Every hero, card, deck and scenario again, under new keys and the old names."""
    layer = {table: {} for table in content.table_models() if table != "missions"}
    for table, rows in layer.items():
        for copy, (key, row) in product(range(1, times), content.table(table).items()):
            cells = row.model_dump(exclude={"source", "sources"}) | {"name": printed_name(key, row)}
            rows[f"{key}-{copy}"] = cells | {name: linked(cells[name], copy) for name in LINKS & set(cells)}
    return layer


def written(layer, path):
    lines = []
    for table, rows in layer.items():
        for key, cells in rows.items():
            lines += [f"[{table}.{key}]", *(f"{name} = {json.dumps(cell)}" for name, cell in cells.items())]
    path.write_text("\n".join(lines))
    return path


def test_ten_times_the_content_is_played(tmp_path):
    content = written(copied(GAME.configured(), 10), tmp_path / "more.toml")
    options = {"scenario": "unus-9", "heroes": "bishop-9,magik-5"}
    games = evenodds.run("champions", content=content, set=options, games=40, seed=1, jobs=1).table
    assert set(games["scenario"]) == {"unus-9"}
    assert (games["ending"] == "villain defeated").mean() > 0.5


def test_content_past_a_limit_is_refused():
    layer = {"cards": {f"card-{number}": {"kind": "resource"} for number in range(FACES)}}
    with pytest.raises(InputError, match="over 4,095 card faces"):
        GAME.packed(overlay(GAME.configured(), layer))


def test_a_card_that_was_switched_off_is_on_in_the_next_variant():
    on, off, again = (
        GAME.packed(GAME.configured(changes={"cards.cable.enabled": each}))[0] for each in (True, False, True)
    )
    assert raw(on) == raw(again) != raw(off)


def test_cards_from_the_cache_are_the_same_as_those_compiled(tmp_path, monkeypatch):
    monkeypatch.setenv("EVENODDS_CACHE", str(tmp_path))
    packed = []
    for _ in range(2):
        library.library.cache_clear()
        rules, names = GAME.packed(GAME.configured())
        packed.append((raw(rules), names))
    assert packed[0] == packed[1]


def test_a_constant_that_counts_counters_is_worked_out_after_a_thwart():
    text = "constant: you get the counters on self atk"
    p = Position(layer={"cards": {"battery": {"kind": "upgrade", "abilities": text}}}).hero()
    before, battery = p.stat(p.you(), Stat.ATK), p.put("battery")
    p[battery].counters = 2
    p.do(Choice.THWART, p.you(), "gene-pool")
    assert p.stat(p.you(), Stat.ATK) == before + 2


def test_a_result_names_what_a_hero_lacks():
    assert GAME.notes(GAME.configured()) == []
    hero = GAME.built_in.heroes["bishop"].model_dump(exclude={"sources", "name"})
    notes = GAME.notes(overlay(GAME.configured(), {"heroes": {"newcomer": hero}}))
    assert "Newcomer has no obligation and no nemesis set" in notes[0]
    assert "Newcomer has 0 signature cards" in notes[1]
    plain = {
        key: {"keywords": []} for key, row in GAME.built_in.encounters.items() if row.set == "magik-nemesis"
    }
    notes = GAME.notes(overlay(GAME.configured(), {"encounters": plain}))
    assert "Magik has no minion with the keyword nemesis," in notes[0]
