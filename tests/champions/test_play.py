"""Whole games: conformance, every card at work, and the players' strength."""

from collections import Counter
from pathlib import Path

import pytest

import evenodds
from champions.positions import Position
from evenodds.engine.players import Player, Seated
from evenodds.games.champions.game import GAME, SCENARIOS
from evenodds.games.champions.state import Work
from evenodds.games.champions.terms import Choice, Zone

BEGINNER = Path(__file__).parents[2] / "strategies" / "champions_beginner.py"
CORE_HEROES = ["spider-man,captain-marvel,she-hulk,iron-man", "black-panther,iron-man,bishop,magik"]
EASY = {"villains.*.hp": 7, "heroes.*.hp*": 4, "encounters.*.hp_per_player*": 0.2}


def win_rate(games=400, **options):
    return (
        evenodds.run("champions", games=games, seed=1, jobs=1, **options)
        .table.filter(like="share")
        .iloc[:, 0]
        .mean()
    )


@pytest.mark.parametrize(("preset", "players"), list(zip(SCENARIOS, (1, 2, 3, 4, 2), strict=True)))
def test_each_scenario_conforms(preset, players):
    evenodds.check("champions", preset=preset, players=players, games=3, seed=1)


@pytest.mark.parametrize("players", [1, 2, 3, 4])
@pytest.mark.parametrize("preset", ["campaign", "expert-campaign"])
def test_each_campaign_conforms(preset, players):
    evenodds.check("champions", preset=preset, players=players, set={"villains.*.hp": 3}, games=1, seed=1)


@pytest.mark.slow
@pytest.mark.parametrize("heroes", CORE_HEROES)
@pytest.mark.parametrize("preset", list(GAME.presets))
def test_the_core_heroes_conform(preset, heroes):
    options = {"heroes": heroes, "standard_set": "standard-3", "difficulty": "heroic"}
    evenodds.check("champions", preset=preset, players=4, set=options, games=10, seed=2)


def test_every_ability_of_every_card_takes_effect():
    lasting = {"schemes.*.target*": 3, "heroes.*.hp*": 4}
    campaign = {**lasting, **EASY, "villains.*.hp": 20, "missions.*.threat": 1}
    plays = [(preset, {"difficulty": "expert", **lasting}, "mistakes=0.2") for preset in SCENARIOS]
    plays += [
        (preset, {"standard_set": "standard-3", "easier_apocalypse": True}, "mistakes=0.1")
        for preset in SCENARIOS
    ]
    plays += [
        ("campaign", campaign, "mission=900,mistakes=0.1"),
        ("campaign", {**campaign, "missions.*.threat": 9, "mission_attempts": 1}, "mission=900,readiness=30"),
        ("apocalypse", {**lasting, "villains.*.hp": 4}, "knockout=150,mistakes=0.1"),
    ]
    used = Counter()
    for number, (preset, changes, weights) in enumerate(plays):
        changes = {**changes, "heroes": CORE_HEROES[number % 2]}
        seen = evenodds.observe(
            "champions",
            preset=preset,
            players=4,
            set=changes,
            strategy=f"heuristic:{weights}",
            games=120,
            seed=1,
            jobs=1,
        )
        used.update(dict(zip(seen.names["ability"], seen.tallies["abilities_used"].counts, strict=True)))
    assert [name for name, count in used.items() if name and not count] == []


def test_only_cards_with_no_text_have_no_ability():
    content = GAME.built_in
    blank = {
        key
        for key, row in (content.cards | content.encounters).items()
        if not row.abilities and row.kind != "resource"
    }
    keywords_only = {"luke-cage", "mister-sinister", "mister-sinister-overseer", "vulture", "whiplash"}
    assert blank == keywords_only | {"usurp-the-throne"}


def test_the_heuristic_plays_a_designers_new_card():
    card = {
        "kind": "event",
        "cost": 1,
        "icons": ["energy"],
        "abilities": "hero action: attack an enemy for 7",
    }
    p = Position(layer={"cards": {"plasma-bolt": card}}).hero()
    p.give("plasma-bolt", "advanced-suit")
    player = Seated(GAME, p.rules, Player("heuristic", GAME.strategies["heuristic"]))
    while p.asked != Work.TURN or p.ask(player).kind != Choice.PASS:
        p.play(*p.ask(player))
    assert "Seat 1 plays Plasma Bolt." in p.story()


def test_a_redeal_keeps_only_what_the_players_have_seen():
    p = Position(quiet=False, heroes="bishop,magik", difficulty="expert").hero()
    tops, dealt = [set(), set()], set()
    for key in range(20):
        p.state.key = key
        GAME.redeal(p.state, p.rules, 0)
        dealt.add(p.cards(Zone.DEALT)[0])
        for seat in (0, 1):
            tops[seat].add(p.cards(Zone.DECK, seat)[-1])
    assert (len(tops[0]) > 8, len(tops[1]), len(dealt) > 8) == (True, 1, True)


def test_a_redeal_forgets_the_order_and_keeps_the_cards():
    p = Position(quiet=False, heroes="bishop,magik").hero()
    piles = ((Zone.DECK, 0), (Zone.DECK, 1), (Zone.ENCOUNTER_DECK, 0))
    before, orders = [sorted(p.cards(*each)) for each in piles], []
    for key in (1, 2, 1):
        p.state.key = key
        GAME.redeal(p.state, p.rules, 0)
        orders.append([p.cards(*each) for each in piles])
    assert orders[0] == orders[2] != orders[1]
    assert [sorted(cards) for cards in orders[1][:2]] == before[:2]
    assert all(p[card].zone == zone for zone, seat in piles for card in p.cards(zone, seat))


def test_the_starter_decks_beat_unus_and_skill_counts():
    strategies = ("heuristic", str(BEGINNER), "random")
    heuristic, beginner, random = (
        win_rate(strategy=each, set={"difficulty": "skirmish"}) for each in strategies
    )
    assert win_rate() >= 0.4
    assert heuristic > beginner > random


def test_the_campaigns_curve_is_reported():
    result = evenodds.run("champions", preset="campaign", set=EASY, games=40, seed=1, jobs=1)
    survival = list(result.data["survival"].values())
    assert list(result.data["first_attempt_win_rate"]) == list(SCENARIOS)
    assert survival == sorted(survival, reverse=True)
    assert survival[-1] == (result.table["scenarios_won"] == 5).mean()


@pytest.mark.slow
@pytest.mark.parametrize("preset", SCENARIOS)
def test_expert_is_harder_than_standard(preset):
    assert win_rate(10_000, preset=preset, set={"difficulty": "expert"}) < win_rate(10_000, preset=preset)


@pytest.mark.slow
def test_some_campaigns_are_won_and_fewer_expert_ones():
    assert win_rate(8000, preset="campaign") > win_rate(8000, preset="expert-campaign") > 0
