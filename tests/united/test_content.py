"""The shipped content, and what a user can do with their own."""

import json
import tomllib
from collections import Counter
from itertools import product
from pathlib import Path

import pytest

import evenodds
from evenodds.engine.editing import overlay
from evenodds.engine.records import new, raw
from evenodds.errors import InputError
from evenodds.games.united.game import GAME
from evenodds.games.united.packing import ROW_TABLES
from evenodds.games.united.state import MAX_HEROES, THREAT, Choice
from evenodds.runs.gpu import MOST_SEAT_BYTES
from united.positions import Position, dealt

REFERENCE = Path(__file__).parents[3] / "shared" / "games" / "united" / "data"
CONTENT = GAME.built_in
EXPANSION = ("galactus", "heralds", "air-walker", "nova", "terrax", "firelord")


def test_the_stand_ins_come_to_the_rulebooks_counts():
    plans = sum(row.copies for row in CONTENT.plans.values() if row.villain in EXPANSION)
    threats = [row for row in CONTENT.threats.values() if row.villain in EXPANSION and row.pile != "surfer"]
    missions = Counter(row.villain for row in CONTENT.missions.values())
    assert (plans, sum(row.copies for row in threats)) == (84, 32)
    assert (missions["galactus"], missions["firelord"]) == (8 + 1, 3)
    assert {len(row.cards) for row in CONTENT.heroes.values()} == {12}


@pytest.mark.skipif(not REFERENCE.exists(), reason="no reference data")
def test_the_hero_decks_match_the_reference():
    for hero in json.loads((REFERENCE / "heroes.json").read_text())["heroes"]:
        ours = CONTENT.heroes[hero["id"].replace("_", "-")].cards
        assert [(card.split()[0].strip("-"), " " in card) for card in ours] == [
            (card["symbols"], "special" in card) for card in hero["cards"]
        ]


@pytest.mark.parametrize("preset", GAME.presets)
def test_only_the_core_villains_rest_on_no_stand_in(preset):
    content, invented = GAME.configured(preset), preset not in ("red-skull", "ultron", "taskmaster")
    assert (bool(GAME.stand_ins(content)), GAME.circular(content)) == (invented, invented)


def test_a_stand_in_hero_is_reported_but_makes_no_verdict_circular():
    content = GAME.configured("ultron", {"heroes": "nova frankie raye"})
    assert (bool(GAME.stand_ins(content)), GAME.circular(content)) == (True, False)


def test_the_galactus_form_replaces_every_stand_in():
    form = GAME.folder.parent / "my-galactus.toml"
    content = overlay(GAME.configured(), tomllib.loads(form.read_text("utf-8")))
    assert (GAME.stand_ins(content), GAME.circular(content), GAME.notes(content)) == ([], False, [])
    games = evenodds.run("united", content=form, games=200, seed=1, jobs=1).table
    assert 0 < (games["missions"] == 8).mean() < 1


def test_a_deck_of_the_wrong_size_is_noted():
    assert "23 Master Plan cards" in GAME.notes(GAME.configured(changes={"plans.galactus-1.copies": 1}))[0]


def test_a_new_hero_with_a_new_special_is_played():
    layer = {
        "specials": {"gust": {"effect": "discard all thugs adjacent; draw 2"}},
        "heroes": {"storm": {"cards": "mm gust, w, a, h, ma, mh, aa, hh, ww, m, a, h"}},
    }
    p = Position(layer=layer, heroes="Storm,hulk,wasp")
    p.put(1, thugs=3)
    p.special("MM gust")
    assert (p.state.places[1].thugs, p.hands[0]) == (0, 5)


def copied(content, times):
    """Every Hero, Location, Villain and card again, under new keys."""
    layer = {table: {} for table in (*ROW_TABLES, "villains")}
    for table, rows in layer.items():
        for copy, (key, row) in product(range(1, times), content.table(table).items()):
            cells = row.model_dump(include=set(type(row).model_fields) - {"name", "source"})
            cells |= {name: f"{cells[name]}-{copy}" for name in ("villain", "henchman") if cells.get(name)}
            if not cells.get("continent") and cells.get("villain") != "":
                rows[f"{key}-{copy}"] = cells
    return layer


def test_ten_times_the_content_is_drawn_from_and_played():
    layer = copied(GAME.configured(), 10)
    tables = [
        dealt("ultron", seed, layer, villain="ultron-9", super_villain=True, players=4) for seed in range(6)
    ]
    assert max(table.state.heroes[0].row for table in tables) > 100
    assert max(place.location for table in tables for place in table.state.places) > 64
    assert max(card for table in tables for card in table.state.super_hands[0]) > 256
    for table in tables:
        while table.playing:
            table.play(*table.choices()[-1])
        assert table.state.ending


def test_content_past_a_limit_is_refused():
    layer = {"heroes": {f"hero-{number}": {"cards": "m"} for number in range(MAX_HEROES)}}
    with pytest.raises(InputError, match="heroes: 526 rows, and the limit is 512"):
        dealt(layer=layer)


def test_the_heuristic_fits_a_gpu_thread():
    assert len(raw(new(GAME.strategies["heuristic"].scratch))) <= MOST_SEAT_BYTES


def test_a_threat_may_ask_for_any_actions():
    p = Position(layer={"threats": {"subversion": {"clear": "m a h"}}})
    p.put(0, threat="subversion")
    p.turn("MAHH")
    p.heroic(THREAT)
    assert not p.can(Choice.HEROIC, 0, THREAT)
    p.attack(THREAT)
    p.do(Choice.MOVE, 0, THREAT)
    assert p.state.teams[0].progress[2] == 1


def test_a_part_that_is_off_keeps_its_place_and_does_nothing():
    off = dict.fromkeys(
        ["plans.red-skull-4.enabled", "threats.hydra*.enabled", "specials.stark*.enabled"], False
    )
    p = Position(**off)
    p.villain_turn("red-skull-4")
    assert (p.rules.plan_count, p.state.track, p.state.villains[0].at) == (12, 0, 3)
    assert p.put(0, threat="hydra-elite-troops").hindrances.thug_health == 0
    p.turn(card="A stark-resources")
    assert not p.can(Choice.SPECIAL)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"villain": "galactos"}, "villain: .*Did you mean 'galactus'"),
        ({"heroes": "hulk,hulk"}, "hulk is named twice"),
        ({"heroes": "hulk,wasp,venom,ant-man"}, "4 are named"),
        ({"heroes": "silver-surfer", "surfer_replaces": "nova"}, "while he is a Herald"),
        ({"hero_pool": "galactus"}, "too few Heroes"),
        ({"players": 5}, "1 to 4 players"),
        ({"teams": True}, "2, 4 or 6 players"),
        ({"teams": True, "super_villain": True, "players": 4}, "cannot be combined"),
        ({"villain": "ultron", "surfer_replaces": "nova"}, "serves only Galactus"),
        ({"villain": "heralds", "heralds": "nova,nova,terrax,ultron"}, "4 different Villains"),
        ({"continent": "Eurpe"}, "continent: .*Did you mean 'europe'"),
        ({"plans.galactus-1.here": "TX"}, "plans.galactus-1.here: .*T \\(Thug\\)"),
        ({"plans.galactus-1.villain": "galactis"}, "plans.galactus-1.villain: .*'galactus'"),
        ({"plans.galactus-1.copies": 24}, "the limit is 32"),
        ({"plans.galactus-*.copies": 0}, "galactus has 0 cards"),
        ({"plans.galactus-1.effect": "draw 1"}, "does not belong on a Master Plan card"),
        ({"plans.galactus-1.effect": "add 1 thug hear"}, "plans.galactus-1.effect: .*'here'"),
        ({"plans.galactus-1.effect": "add -1 thug here"}, "from 0 to 20"),
        ({"plans.galactus-1.effect": "give W to you"}, "no 'you'"),
        ({"specials.wings.effect": "thugs have 2 health"}, "needs the trigger 'always'"),
        ({"specials.wings.effect": "cancel it"}, "cannot follow 'when played'"),
        ({"threats.nova.effect": "add 1 thug here"}, "a Threat takes only"),
        ({"threats.nova.clear": "HH"}, "either health or clear"),
        ({"threats.nova.copies": 2}, "7 to deal"),
        ({"heroes.hulk.cards": "M hulk-smush"}, "heroes.hulk.cards: .*'hulk-smash'"),
        ({"heroes.hulk.cards": "X"}, "must begin with"),
        ({"locations.asia.slots": 3}, "cannot hold"),
        ({"missions.convince-galactus.linked": "H"}, "a pair is two actions"),
        ({"villain": "ultron", "villains.ultron.health": 5}, "three numbers"),
    ],
)
def test_bad_input_is_refused_with_its_cause(options, message):
    with pytest.raises(InputError, match=message):
        dealt(**options)


@pytest.mark.parametrize(
    ("effect", "message"),
    [
        ("advance the track by that many", "'that many' needs"),
        ("advance the track by their crisis in", "'their crisis' is only"),
        ("deal 1 damage to them", "'them' needs"),
        ("place 1 crisis there", "'there' needs"),
    ],
)
def test_a_word_that_would_stand_for_nothing_is_refused(effect, message):
    with pytest.raises(InputError, match=f"villains.red-skull.bam: {message}"):
        GAME.packed(GAME.configured("red-skull", {"villains.red-skull.bam": effect}))


@pytest.mark.parametrize("table", ["specials", "locations"])
def test_the_heuristic_reads_an_effect_that_lies_in_an_else(table):
    hidden = {
        f"{table}.{key}.effect": f"if 12 missions done then draw 1 else ({row.effect})"
        for key, row in GAME.built_in.table(table).items()
        if row.effect and ":" not in row.effect
    }
    plain, written = (
        evenodds.run("united", preset="red-skull", set=each, games=1000, seed=1, progress=False).table
        for each in ({}, hidden)
    )
    assert (written["turns"] == plain["turns"]).mean() > 0.8


def test_a_result_names_a_hero_with_a_short_deck():
    assert GAME.notes(GAME.configured()) == []
    notes = GAME.notes(GAME.configured(changes={"heroes.hulk.cards": ["A"] * 10}))
    assert notes == ["hulk has 10 cards, and a printed Hero has 12."]
