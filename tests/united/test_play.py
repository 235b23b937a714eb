"""Whole games: conformance, invariants, what stays hidden, and how well the strategies play."""

from collections import Counter
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import evenodds
from evenodds.engine.players import Player, Seated
from evenodds.engine.records import clone
from evenodds.engine.table import Table
from evenodds.games.united import pictures
from evenodds.games.united.game import GAME
from evenodds.games.united.state import THUG, VILLAIN, Choice
from united.positions import Position, dealt

NEWCOMER = Path(__file__).parents[2] / "strategies" / "united_newcomer.py"
EVERY_HERO = {"hero_pool": "core,fantastic-four,galactus"}
CORE = ["red-skull", "ultron", "taskmaster"]


def player_counts(preset):
    options = GAME.presets[preset]
    return (2, 4, 6) if "teams" in options else (2, 3, 4, 5) if "super_villain" in options else (1, 2, 3, 4)


@pytest.mark.parametrize(
    ("preset", "players"), [(preset, players) for preset in GAME.presets for players in player_counts(preset)]
)
def test_every_preset_conforms_at_each_player_count(preset, players):
    assert evenodds.check("united", preset=preset, players=players, set=EVERY_HERO, games=2, seed=players)


@pytest.mark.parametrize(
    ("preset", "players", "options"),
    [
        ("heralds-tough", 3, {"surfer_replaces": "terrax", "challenge": "heroic"}),
        ("galactus", 4, {"super_villain": True, "shuffle_ring": True, "continent": "oceania"}),
        ("taskmaster", 5, {"super_villain": True, "deals.*.*_cards": 2}),
        ("ultron", 6, {"teams": True}),
        ("nova", 2, {"teams": True}),
    ],
)
def test_options_combine(preset, players, options):
    assert evenodds.check("united", preset=preset, players=players, set=options, games=3, seed=1)


@pytest.mark.parametrize("preset", ["galactus", "heralds-super-villain", "heralds-teams", "ultron"])
def test_cards_and_tokens_are_conserved_in_careless_play(preset):
    for index in range(5):
        table = Table(GAME, GAME.configured(preset, {"locations.oceania.enabled": False}), index=index)
        s, rules = table.state, table.rules
        player = table.seat(
            Seated(GAME, rules, Player("", GAME.strategies["heuristic"], {"mistakes": 0.3})), 0
        )
        while table.playing:
            table.play(*table.ask(player))
            held = sum(each.hand.count + each.deck.count for each in s.players)
            assert held + s.story_length == 12 * rules.hero_count
            assert all(min(p.thugs, p.civilians, p.slots - p.thugs - p.civilians) >= 0 for p in s.places)
            assert sum(place.crisis for place in s.places) == s.crisis_on_locations
            assert sum(hero.crisis for hero in s.heroes) == s.crisis_on_heroes


def test_every_card_takes_effect_in_some_game():
    used = {parts.table: Counter() for parts in GAME.parts}
    completed = Counter()
    for preset in GAME.presets:
        options = EVERY_HERO if "teams" in preset else {**EVERY_HERO, "super_villain": True, "players": 4}
        options = {
            key: value for key, value in options.items() if "surfer" not in preset or key != "hero_pool"
        }
        seen = evenodds.observe(
            "united",
            preset=preset,
            set=options,
            strategy="heuristic:mistakes=0.05",
            games=400,
            seed=1,
            jobs=1,
        )
        for table, counter in (*used.items(), ("missions", completed)):
            counter.update(dict(zip(seen.names[table], seen.tallies[table].counts, strict=True)))
    for table, counter in (*used.items(), ("missions", completed)):
        assert [key for key in GAME.built_in.table(table) if not counter[key]] == []


def redealt(table, seat):
    for key in range(20):
        s = clone(table.state)
        s.key = key
        GAME.redeal(s, table.rules, seat)
        yield s


def test_a_redeal_keeps_a_peeked_plan_and_a_discard_but_not_the_removed_plans_or_later_missions():
    p = Position("galactus")
    p.stand(0, 3)
    p.villain_turn("galactus-1")
    p.special("A interrogate", hero=2)
    deals = list(redealt(p, 2))
    assert len({(s.plans.cards[s.plans.count - 1], s.players[1].deck.cards[0]) for s in deals}) == 1
    assert len({(s.missions[0], s.missions[7], bytes(s.players[0].hand)) for s in deals}) == 1
    assert len({s.removed_plans.cards[0] for s in deals}) > 5
    assert len({s.missions[1] for s in deals}) > 3


def test_the_two_sides_of_super_villain_mode_hide_their_cards():
    table = dealt("heralds-super-villain")
    for seat, hidden, known in ((0, 1, 0), (3, 0, 1)):
        deals = list(redealt(table, seat))
        assert len({bytes(s.super_hands[hidden]) for s in deals}) > 10
        assert len({bytes(s.super_hands[known]) for s in deals}) == 1
        assert (len({bytes(s.plan_hand) for s in deals}) > 1) == (seat == 0)
        assert (len({bytes(s.players[0].hand) for s in deals}) > 1) == (seat == 3)


def test_the_heuristic_heads_off_overflow():
    p = Position()
    p.put(1, thugs=1)
    p.put(5, thugs=4)
    p.turn("MA")
    assert p.advice()[:2] == (Choice.MOVE, 5)
    p.move(5)
    assert p.advice()[:3] == (Choice.ATTACK, 5, THUG)


@pytest.mark.parametrize(("next_at", "card"), [(3, "AA"), (1, "HH")])
def test_the_heuristic_leaves_the_symbols_that_the_next_hero_needs(next_at, card):
    p = Position()
    p.missions_done(2)
    p.put(1, civilians=4)
    p.stand(5, next_at)
    p.start_turn()
    p.player(0).hand.cards[:4] = [p.card(0, "AA"), p.card(0, "HH")] * 2
    p.player(1).hand.cards[:3] = [p.card(1, "A leadership")] * 3
    assert p.advice()[:2] == (Choice.PLAY, p.card(0, card))


def test_the_heuristic_finishes_the_weaker_herald():
    p = Position("heralds-basic")
    p.missions_done(2)
    p.state.villains[2].health = 1
    p.stand(3)
    p.turn("A")
    assert p.advice()[:3] == (Choice.ATTACK, 3, VILLAIN + 2)


def win_rate(preset, games, strategy="heuristic"):
    result = evenodds.run("united", preset=preset, strategy=strategy, games=games, seed=1, jobs=1)
    return (result.table["ending"] == "villain defeated").mean()


@pytest.mark.parametrize("villain", CORE)
def test_the_heuristic_beats_each_core_villain_more_often_than_not(villain):
    assert win_rate(villain, 3000) > 0.5


def test_tough_is_harder_than_basic():
    assert win_rate("heralds-tough", 2000) < win_rate("heralds-basic", 2000) - 0.05


def test_the_newcomer_stands_between_random_play_and_the_heuristic():
    rates = [win_rate("nova", 500, each) for each in ("random", str(NEWCOMER), "heuristic")]
    assert rates[0] + 0.05 < rates[1] < rates[2] - 0.05


@pytest.mark.slow
@pytest.mark.parametrize("villain", CORE)
def test_search_beats_each_core_villain_three_times_in_four(villain):
    assert win_rate(villain, 150, "search") >= 0.75


def test_the_result_row_says_why_a_game_was_lost_and_how_far_it_got():
    games = evenodds.run("united", games=300, seed=1, jobs=1).table
    won = games["ending"] == "Galactus stopped"
    assert set(games["missions"][won]) == {8}
    assert games["missions"][~won].max() < 8
    assert (games["crisis"][games["ending"] == "too much crisis"] >= 18).all()
    assert games["kos"].sum() > 0


@pytest.mark.parametrize(("picture", "finding"), [(pictures.missions, "least"), (pictures.overflow, "most")])
def test_a_picture_states_its_finding(picture, finding):
    figure = Figure()
    assert finding in picture(figure, evenodds.observe("united", games=200, seed=1, jobs=1))
    assert len(figure.axes[0].patches) >= 6
