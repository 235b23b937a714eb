"""Whole games."""

import json
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure

import evenodds
from crisis_protocol.positions import REFERENCE, needs_reference
from evenodds.engine.players import Player, Seated
from evenodds.engine.table import Table
from evenodds.games.crisis_protocol import pictures
from evenodds.games.crisis_protocol.game import GAME

QUIET = {"seed": 1, "jobs": 1}
RUNNER = str(Path(__file__).parents[2] / "strategies" / "crisis_protocol_runner.py")


def win_rates(**options):
    return [seat["win_rate"] for seat in evenodds.run(GAME.name, **QUIET, **options).json()["seats"]]


@pytest.mark.parametrize("preset", GAME.presets)
def test_presets_conform(preset):
    evenodds.check(GAME.name, preset=preset, games=2, **QUIET)


def test_dealt_squads_on_scattered_terrain_conform():
    evenodds.check(GAME.name, set={"squads": "affiliated", "scatter_terrain": True}, games=3, **QUIET)


def test_every_card_is_seen_to_take_effect():
    """A crisis with no effect but its tokens is seen to be interacted with or scored."""
    crises = [{row.type: key} for key, row in GAME.built_in.crises.items()]
    lone_leader = {"squad_1": ["doc-ock-sinister-scientist"]}  # no two Spider-Foes can share a squad
    named = {
        "squad_1": ["iron-man", "captain-america", "captain-marvel"],
        "tactics_1": ["ricochet-blast", "overcharge"],
        "squad_2": ["invincible-iron-man", "captain-america-first-avenger", "ultron"],
        "tactics_2": ["repulsor-refraction", "the-age-of-ultron"],
    }
    used = dict.fromkeys(("attacks", "powers", "tactics", "crises"), 0)
    for options in [*crises, lone_leader, named]:
        players = {"strategy": "heuristic:mistakes=0.1", "set": {"squads": "affiliated", **options}}
        tallies = evenodds.observe(GAME.name, games=150, **players, **QUIET).tallies
        used = {table: counts + tallies[table].counts for table, counts in used.items()}
    unused = [
        key
        for table, counts in used.items()
        for key, count in zip(GAME.built_in.table(table), counts, strict=True)
        if not count
    ]
    assert unused == []


def test_the_heuristic_beats_random_play_from_either_seat():
    assert win_rates(preset="mirror", strategy=["heuristic", "random"], games=200)[0] >= 0.95
    assert win_rates(preset="mirror", strategy=["random", "heuristic"], games=200)[1] >= 0.95


def test_most_games_are_decided_by_points_in_rounds_four_to_six():
    table = evenodds.run(GAME.name, games=300, **QUIET).table
    assert (table["rounds"].between(4, 6) & (table["ending"] == "points reached")).mean() > 0.8


def test_the_two_priorities_are_rolled_fairly_and_apart():
    table = evenodds.run(GAME.name, games=2000, strategy="random", **QUIET).table
    assert np.allclose(
        table.value_counts(["draft_priority", "round_priority"], normalize=True), 0.25, atol=0.04
    )


def test_a_runner_who_never_fights_is_between_random_play_and_the_heuristic():
    assert win_rates(preset="mirror", strategy=[RUNNER, "random"], games=200)[0] > 0.8
    assert win_rates(preset="mirror", strategy=[RUNNER, "heuristic"], games=200)[0] < 0.4


def test_results_name_the_card_versions_and_the_stand_in_terrain():
    result = evenodds.run(GAME.name, games=1, **QUIET)
    assert "Card versions: characters 2026-08, tactics 2024-11, crises 2023-10." in result.notes
    assert {key.split(".")[0] for key in GAME.stand_ins(GAME.configured())} == {"terrain"}


def test_the_replay_draws_the_deployment_and_each_round():
    table, figure = Table(GAME), Figure(layout="constrained")
    player = table.seat(Seated(GAME, table.rules, Player("heuristic", GAME.strategies["heuristic"])), 0)
    while table.playing:
        table.play(*table.ask(player))
    pictures.replay(figure, table.content, table.names, table.listener.take_events())
    assert len(figure.axes) == table.state.rounds + 1
    assert len(figure.axes[0].patches) == 14 + 10


def test_each_picture_states_a_finding():
    observed = evenodds.observe(GAME.name, games=50, **QUIET)
    titles = [getattr(pictures, name.partition(":")[2])(Figure(), observed) for name in GAME.pictures]
    assert all(any(map(str.isdigit, title)) or "clearly" in title for title in titles)


@needs_reference
def test_the_content_has_every_card_of_the_reference_data():
    content = GAME.built_in
    listed = {
        name: json.loads((REFERENCE / "data" / f"{name}.json").read_text())[name]
        for name in ("characters", "tactics", "crises")
    }
    for table, cards in listed.items():
        assert [each["id"] for each in cards] == list(content.table(table))
    for each in listed["characters"]:
        row = content.characters[each["id"]]
        attacks = [
            (a.name, a.range, a.strength, a.cost)
            for a in content.attacks.values()
            if a.character == each["id"]
        ]
        assert attacks == [(a["name"], a["range"], a["strength"], a["cost"]) for a in each["attacks"]]
        assert [p.name for p in content.powers.values() if p.character == each["id"]] == [
            p["name"] for p in each["powers"]
        ]
        assert (row.threat, row.stamina, row.physical) == (
            each["threat"],
            each["stamina"]["healthy"],
            each["defense"]["physical"],
        )


@pytest.mark.slow
def test_the_sides_of_the_mirror_win_equally():
    assert win_rates(preset="mirror", games=20_000)[0] == pytest.approx(0.5, abs=0.012)


@pytest.mark.slow
def test_search_beats_the_heuristic():
    assert win_rates(preset="mirror", strategy=["search", "heuristic"], games=100)[0] > 0.6
