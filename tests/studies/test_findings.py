"""With no option set, each study gives the right answer, and says where it holds."""

import shlex

import pytest

import evenodds
from commands import answer, cli
from evenodds import InputError
from evenodds.games.avengers.state import Event
from evenodds.studies.shared.candidates import unroundness
from raffles import RAFFLE, bidders, content

HOLDS = [4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 25, 30, 35, 40, 50, 60]


def first_sentence(text):
    return text.partition(". ")[0]


def test_many_strategies_play_a_full_round_robin():
    strategies = [f"hold:at={at}" for at in HOLDS]
    rows = evenodds.matchups("pig", factor="strategy", strategy=strategies, games=1000, seed=1).rows
    timid = rows.set_index("strategy").loc["hold:at=6"]
    assert timid.low <= 0.252 <= timid.high and (timid.tier, timid.verdict) == ("D", "too-weak")


def test_identical_players_show_no_mismatch():
    twins = ["heuristic:bid=10", "heuristic:bid=10,mistakes=0"]
    options = {"factor": "strategy", "strategy": twins, "players": 6, "games": 50}
    titles = [evenodds.matchups(RAFFLE, seed=seed, **options).charts[1].title for seed in range(60)]
    assert sum("mismatch" in title for title in titles) <= 3


def test_a_sweeps_verdict_is_about_its_metric():
    fair_seats = {"seats.2.extra_power": 110, "seats.3.extra_power": 250, "seats.4.extra_power": 370}
    result = evenodds.sweep(
        "avengers", set=fair_seats, vary="heroes.hulk.extra_start_power=0,500", games=20_000, seed=1
    )
    assert set(result.rows.verdict) == {"unbalanced"} and set(result.rows.seats) == {"balanced"}
    assert "verdict" not in evenodds.sweep("pig", vary="goal=20,30", metric="rounds", games=100, seed=1).rows


def test_an_unfinished_game_is_no_loss():
    result = evenodds.compare(RAFFLE, players=4, change="stall=700", games=20_000, seed=1)
    assert result.low <= 0 <= result.high and result.rows["with"][0] == pytest.approx(0.25, abs=0.02)
    assert "unfinished games goes from 0.0% to 70" in first_sentence(result.finding)


def test_unfinished_games_cannot_make_a_game_too_hard(tmp_path):
    path = content(tmp_path, [150, 150], team=True, stall=400)
    result = evenodds.seats(RAFFLE, content=path, games=5000, seed=1)
    assert result.judged[0]["share"] == pytest.approx(0.3, abs=0.03) and result.verdict == "undecided"


def test_a_part_that_stalls_the_game_is_not_worth_points(tmp_path):
    result = evenodds.impact(
        RAFFLE,
        content=content(tmp_path, charms={"clock": {"ends": True, "wanted": False}}),
        games=500,
        seed=1,
    )
    assert list(result.rows.reading) == ["changes how many games end"]
    assert "from 0.0% to 100.0% without Clock" in result.finding


def test_length_does_not_follow_the_round_limit():
    def longer(limit, **options):
        options |= {"set": {"again": 800, "stall": 20, "max_rounds": limit}, "games": 20_000, "seed": 1}
        return evenodds.compare(RAFFLE, change="stall=30", **options)

    short, long = (longer(limit, metric="rounds") for limit in (100, 3000))
    assert (short.metric, short.difference) == (long.metric, long.difference) == ("rounds:median", 0)
    assert longer(3000, metric="rounds:mean").difference > 20


def test_percentiles_of_length_and_margins_match_the_table():
    result = evenodds.run("pig", games=1999, seed=1)
    table, shares = result.table, {"p10": 0.1, "median": 0.5, "p90": 0.9}
    for name, share in shares.items():
        assert result.rounds[name] == table.rounds.quantile(share, interpolation="higher")
        assert result.margin[name] == (table.score_1 - table.score_2).abs().quantile(
            share, interpolation="higher"
        )
    swept = evenodds.sweep("pig", vary="goal=100", metric="turns:p90", games=1999, seed=1).rows
    assert swept.value[0] == table.turns.quantile(0.9, interpolation="higher")


def test_a_verdict_flips_when_somebody_else_is_favoured():
    result = evenodds.sensitivity(RAFFLE, set="edge=230", games=3000, seed=1)
    flipped = result.conditions.set_index("condition").loc["last_first=true"]
    assert (flipped.verdict, flipped.favoured, flipped.outcome) == ("unbalanced", "seat 2", "flips")
    assert result.robustness == "depends on a ruling"


def test_the_first_sentence_says_where_a_verdict_holds():
    result = evenodds.seats(RAFFLE, set="edge=230", games=5000, seed=1, under=["players", "rulings"])
    said = first_sentence(result.finding)
    assert "in favour of seat 1; it holds for every other player count tried, but rests on a ruling" in said
    assert "flips in favour of seat 2" in said


def test_the_users_strategy_is_one_of_the_levels_of_skill():
    result = evenodds.seats(
        RAFFLE, strategy=bidders([10, 40]), set="edge=200", games=4000, seed=1, under="skill"
    )
    rows = result.conditions.set_index("condition")
    assert result.favoured == ["seat 2"] and rows.outcome["practised play"] == "flips"
    assert rows.favoured["casual play"] == "seat 2"


def test_compare_and_matchups_take_conditions(tmp_path):
    moved = evenodds.compare(RAFFLE, change="edge=300", games=3000, seed=1, under="rulings")
    assert list(moved.conditions.verdict) == ["higher", "lower"] and "flips to lower" in first_sentence(
        moved.finding
    )
    path = content(tmp_path, [300, 100, 100])
    rated = evenodds.matchups(RAFFLE, content=path, games=3000, seed=1, under="heroes.h0.weight=20")
    assert list(rated.conditions.outcome) == ["", "flips"] and rated.favoured == ["H0"]


@pytest.fixture(scope="module")
def avengers(tmp_path_factory):
    out = tmp_path_factory.mktemp("avengers") / "report"
    return evenodds.report("avengers", games=6000, seed=1, out=out), out


@pytest.mark.slow
def test_hulks_strength_rests_on_a_ruling_and_a_guess(avengers):
    said = first_sentence(avengers[0].verdicts[1])
    assert "in favour of Hulk" in said and '"Hulk may swap himself"' in said
    assert "a guessed number (with power up of locations" in said


@pytest.mark.slow
def test_fixes_are_confirmed_together_and_under_conditions(avengers):
    result, out = avengers
    assert all(
        "With all the fixes in place" in each["fix"] and "rests on" in each["fix"] for each in result.problems
    )
    assert "worse than no fix" in result.problems[1]["fix"]
    options = {"content": out / "fixes.toml", "games": 50_000, "seed": 2, "tolerance": 4}
    assert (
        evenodds.seats("avengers", **options).verdict
        == evenodds.matchups("avengers", **options).verdict
        == "balanced"
    )


def test_a_tolerance_plays_until_each_verdict_is_known(tmp_path):
    swept = evenodds.sweep(RAFFLE, vary="edge=100,104,130", tolerance=2, seed=1).rows
    assert list(swept.verdict) == ["balanced", "balanced", "unbalanced"] and swept.games[2] < swept.games[1]
    rated = evenodds.matchups(RAFFLE, content=content(tmp_path, [100, 104]), tolerance=2, seed=1)
    assert rated.verdict == "balanced"


def told(result):
    return result.finding, {name: sorted(map(str, sheet.rows)) for name, sheet in result.sheets.items()}


@pytest.mark.parametrize(
    ("verb", "option", "values", "more"),
    [
        ("ladder", "strategy", bidders([5, 10, 30]), {"players": 4}),
        ("matchups", "strategy", bidders([5, 10, 30]), {"factor": "strategy"}),
        ("matchups", "strategy", bidders(range(1, 12)), {"factor": "strategy", "players": 4, "games": 5}),
        ("matchups", "level", ["h0", "h2", "h3"], {"factor": "cast"}),
        ("sensitivity", "vary", ["edge=100:400", "bonus=0:300"], {}),
        ("tune", "vary", ["edge=100:400", "bonus=0:300"], {"trials": 3, "set": "edge=300"}),
        ("tune", "target", ["seats", "hero"], {"trials": 0, "set": "edge=300"}),
        ("impact", "part", ["charms.a", "charms.b"], {}),
        ("seats", "under", ["players", "edge=300", "rulings"], {}),
    ],
)
def test_no_result_depends_on_the_order_of_arguments(tmp_path, verb, option, values, more):
    path = content(tmp_path, [50, 100, 150, 200], {"a": {"percent": 200}, "b": {"percent": 120}})
    options = {"content": path, "games": 300, "seed": 1} | more
    one, other = (
        getattr(evenodds, verb)(RAFFLE, **options, **{option: each}) for each in (values, values[::-1])
    )
    assert told(one) == told(other)


def test_crossed_factors_and_grids_do_not_depend_on_their_order(tmp_path):
    options = {"content": content(tmp_path, [50, 100, 150]), "games": 300, "seed": 1}
    for verb, option, values, keys in (
        (evenodds.matchups, "factor", ["cast", "strategy"], ["cast", "strategy"]),
        (evenodds.sweep, "vary", ["edge=100,200", "bonus=0,50"], ["edge", "bonus"]),
    ):
        one, other = (
            verb(RAFFLE, **options, **{option: each}).rows.set_index(keys).sort_index()
            for each in (values, values[::-1])
        )
        assert one.equals(other)


def test_skill_has_an_interval():
    result = evenodds.ladder(RAFFLE, strategy=bidders([10, 30]), players=4, games=4000, seed=1)
    assert result.skill_low <= 1 / 3 <= result.skill_high < result.skill_low + 0.05


def test_many_draws_are_on_a_reports_first_screen(tmp_path):
    result = evenodds.report(RAFFLE, set={"edge": 1000, "tie": 970}, games=3000, seed=1, out=tmp_path / "out")
    assert (
        "% of games are drawn" in result.verdicts[0] and "with one winner, seat 1 wins" in result.verdicts[0]
    )
    assert "drawn" in result.problems[0]["what"]


def test_a_users_hero_is_judged_against_the_official_ones(tmp_path):
    (tmp_path / "hero.toml").write_text(
        '[heroes.titan]\nalter_ego = "Tess"\nhp = 40\natk = 6\nthw = 5\ndefense = 5\nrec = 8\ndeck = "titan"\n'
        '[cards.punch]\nkind = "event"\naspect = "hero"\nhero = "titan"\ncopies = 15\nicons = ["wild"]\n'
        'abilities = "hero action: attack an enemy for 6"\n[decks.titan]\nhero = "titan"\ncards = '
        + str(list(evenodds.content("champions").decks["spider-man-justice"].cards))
    )
    result = evenodds.matchups(
        "champions", preset="dark-beast", players=1, content=tmp_path / "hero.toml", games=150, seed=1
    )
    rows = result.rows.set_index("hero")
    assert (
        rows.verdict["titan"] == "too-strong"
        and "Titan is too strong beside the official ones" in result.finding
    )
    assert rows.difficulty["black-panther"] == "too-hard" and "too-hard" not in set(rows.verdict)


def test_a_card_that_both_sides_take_is_valued_by_denying_it(tmp_path):
    path = content(tmp_path, charms={"great": {"percent": 300}, "dud": {"wanted": False}})
    rows = evenodds.impact(RAFFLE, content=path, games=5000, seed=1).rows.set_index("part")
    assert rows.low["charms.great"] <= 0.25 <= rows.high["charms.great"]
    assert rows.reading.to_dict() == {"charms.great": "matters", "charms.dud": "never played"}
    denied = answer(
        "run",
        RAFFLE,
        "--content",
        path,
        "--strategy",
        "heuristic:without=charms.great",
        "--strategy",
        "heuristic",
        "--games",
        5000,
        "--seed",
        1,
        "--backend",
        "processes",
    )
    assert denied["seats"][0]["win_rate"] == pytest.approx(0.25, abs=0.02)


def test_a_card_that_is_drawn_and_never_played_is_called_so():
    unplayable = {"cards.haymaker.cost": 20, "heroes": "spider-man"}
    result = evenodds.impact("champions", players=1, set=unplayable, part="cards.haymaker", games=100, seed=1)
    (row,) = result.rows.itertuples()
    assert (row.reading, row.drawn_not_played, row.uses_per_game) == (
        "never played",
        1,
        0,
    ) and row.draws_per_game > 0.5


def test_two_games_are_the_same_until_the_first_draw_that_is_counted():
    card = [*evenodds.content("avengers").shield, *evenodds.content("avengers").villains].index("sabotage")
    for index in range(40):
        options = {"set": "heroes=hawkeye", "seed": 1, "index": index}
        events = evenodds.replay("avengers", **options).events.tolist()
        blank = evenodds.replay(
            "avengers", **options | {"set": ["heroes=hawkeye", "villains.sabotage.enabled=false"]}
        )
        drawn = next(
            (at for at, each in enumerate(events) if each[0] == Event.DRAWS and each[2] == card), len(events)
        )
        assert blank.events.tolist()[: drawn + 1] == events[: drawn + 1]


def test_a_small_effect_does_not_matter_however_sure_it_is(tmp_path):
    path = content(tmp_path, charms={"slight": {"percent": 104}})
    (row,) = evenodds.impact(RAFFLE, content=path, games=50_000, seed=1).rows.itertuples()
    assert row.low > 0 and row.reading == "too small to matter"


def test_tune_says_when_the_best_value_ends_its_range():
    result = evenodds.tune(RAFFLE, set="edge=300", vary="bonus=0:50:10", games=3000, trials=2, seed=1)
    assert (result.best, result.at_an_end) == ({"bonus": 50}, ["bonus"]) and "wider range" in result.finding


@pytest.mark.slow
def test_tune_evens_a_teams_heroes():
    result = evenodds.tune("champions", target="hero", players=1, games=150, trials=0, seed=1)
    assert result.improved and all(key.endswith(".hp") for key in result.best)


def test_tune_prefers_few_round_numbers():
    result = evenodds.tune(
        RAFFLE, set="edge=203", vary=["bonus=0:300:1", "again=0:500:1"], games=20_000, trials=4, seed=1
    )
    assert result.changes == ["bonus=100"]
    assert [unroundness(each) for each in (600, 650, 570, 19, -0.25)] == [0, 0.5, 1, 0, 0.5]


def test_tune_aims_at_several_conditions_at_once():
    options = {"set": "edge=200", "vary": "bonus=0:400:10", "games": 5000, "trials": 0, "seed": 1}
    alone, both = (evenodds.tune(RAFFLE, **options, under=under) for under in (None, "edge=400"))
    assert alone.best == {"bonus": 100} and 150 <= both.best["bonus"] <= 220
    assert (alone.verdict, both.verdict, both.conditions.outcome[1]) == ("met", "missed", "fails")


def test_sensitivity_is_signed_and_includes_a_number_that_is_zero():
    rows = evenodds.sensitivity(RAFFLE, games=2000, seed=1).rows.set_index("key")
    assert rows.high["bonus"] < 0 < rows.low["edge"]


def test_the_usual_tolerance_follows_the_fair_share():
    result = evenodds.seats("pig", players=8, games=50_000, seed=1)
    assert result.verdict == "unbalanced" and result.band == pytest.approx([0.115, 0.135])
    assert evenodds.seats("pig", players=8, games=50_000, seed=1, tolerance=3).verdict == "balanced"


def test_a_near_tie_names_no_leader():
    result = evenodds.matchups(RAFFLE, factor="strategy", strategy=bidders([58, 59, 60]), games=100, seed=1)
    assert "bid=" not in result.finding
    assert "most" not in first_sentence(evenodds.run(RAFFLE, players=4, games=300, seed=1).finding)


def test_stand_in_villains_are_marked_and_not_ranked():
    result = evenodds.matchups("united", factor="villain", games=100, seed=1)
    rows = result.rows.set_index("villain")
    assert rows.stand_in["galactus"] and not rows.stand_in["red-skull"] and rows.tier["galactus"] == ""
    assert "Galactus" not in result.claim


def test_a_crisis_is_judged_by_priority_and_not_by_whose_squad_suits_it():
    result = evenodds.matchups("crisis-protocol", factor="crisis", games=10, seed=1)
    assert result.claim.startswith("Priority in round 1 wins")


def test_a_set_that_the_scenario_needs_is_no_level():
    levels = set(evenodds.matchups("champions", factor="modular", games=2, seed=1).rows.modular)
    assert "hounds" in levels and "infinites" not in levels


def test_heroes_by_seat_and_by_player_count(tmp_path):
    options = {"content": content(tmp_path, [100, 100, 300], edge=200), "games": 20_000, "seed": 1}
    by_seat = evenodds.matchups(RAFFLE, factor=["hero", "seat"], **options).rows.set_index(["hero", "seat"])
    assert by_seat.win_rate["h2", "1"] == pytest.approx(6 / 7, abs=0.02)
    options["set"] = "edge=100"
    by_count = evenodds.matchups(RAFFLE, factor=["hero", "players"], **options).rows.set_index(
        ["hero", "players"]
    )
    assert list(by_count.loc[("h2", "3"), ["win_rate", "fair"]]) == pytest.approx([0.6, 1 / 3], abs=0.02)


def test_synergy_finds_a_planted_pair(tmp_path):
    path = content(tmp_path, [100, 120, 140, 160, 180], team=True, pair=300)
    best = evenodds.matchups(RAFFLE, content=path, pairs=True, games=30_000, seed=1).pairs.iloc[0]
    assert (best.hero, best.partner, best.verdict) == ("h0", "h1", "matters") and best.low <= 0.3 <= best.high
    with pytest.raises(InputError, match="one side has several"):
        evenodds.matchups(RAFFLE, content=path, set="team=false", pairs=True, games=100)


def test_two_cards_that_only_add_up_have_no_synergy():
    parts = ["shield." + key for key in list(evenodds.content("avengers").shield)[:2]]
    (pair,) = evenodds.impact("avengers", part=parts, pairs=True, games=10_000, seed=1).pairs.itertuples()
    assert pair.verdict == "too small to matter"


@pytest.mark.parametrize(
    ("game", "factor", "some"),
    [
        ("champions", "deck", {"bishop-leadership", "magik-aggression"}),
        ("champions", "aspect", {"aggression", "justice", "leadership", "protection"}),
        (
            "crisis-protocol",
            "squad",
            {"avengers-2019: black-widow+captain-america+captain-marvel+iron-man+spider-man"},
        ),
    ],
)
def test_decks_aspects_and_squads_are_factors(game, factor, some):
    assert some <= set(evenodds.matchups(game, factor=factor, games=1, seed=1).rows[factor])


def test_a_number_inside_an_ability_is_a_key(tmp_path):
    def text(*changes):
        return evenodds.content("champions", set=list(changes)).cards["haymaker"].abilities

    key = "cards.haymaker.abilities"
    assert text(f"{key}.1=8") == text().replace("3", "8") == text(f"{key}.1*=2", f"{key}.*+=2")
    assert text(
        f"{key}=constant: you get +1 atk | action: heal 2 damage from you", f"{key}.2=5", f"{key}.1=-1"
    ).endswith("get -1 atk | action: heal 5 damage from you")
    with pytest.raises(InputError, match=r"abilities\.1 is 'attack an enemy for 3'"):
        text(f"{key}.2=1")
    steps = "heroes.black-widow.superpower.1"
    swept = evenodds.sweep("avengers", vary=f"{steps}=1,6", games=3000, seed=1)
    assert swept.metric == "win:hero=black-widow" and swept.rows.high[0] < swept.rows.low[1]
    options = {"games": 2000, "trials": 0, "seed": 1, "write": tmp_path / "fix.toml"}
    best = evenodds.tune("avengers", vary=f"{steps}=1:6", target="win:hero=black-widow=25%", **options).best[
        steps
    ]
    assert (
        best < 6
        and f"up to {best} extra"
        in evenodds.content("avengers", content=options["write"]).heroes["black-widow"].superpower
    )


def test_lists_are_swept_in_brackets():
    options = {"preset": "mirror", "games": 4, "seed": 1}
    with pytest.raises(InputError, match=r"brackets, as in 'squad_1=\[iron-man,ultron\]"):
        evenodds.sweep("crisis-protocol", vary="squad_1=iron-man,ultron", **options)
    rows = evenodds.sweep("crisis-protocol", vary="squad_1=[iron-man, ultron],[crossbones]", **options).rows
    assert list(rows.squad_1) == ["iron-man, ultron", "crossbones"]


def repeated(result, **options):
    """The answer of a result's "To repeat", without what only follows the clock."""
    again = answer(*shlex.split(result["command"])[1:], **options)
    return [_steady(each) for each in (result, again)]


def _steady(value):
    if isinstance(value, dict):
        return {key: _steady(each) for key, each in value.items() if key not in UNSTEADY}
    return [_steady(each) for each in value] if isinstance(value, list) else value


UNSTEADY = ("play_seconds", "kernel_seconds", "notes", "command", "speeds")


@pytest.mark.parametrize(
    ("verb", "options"),
    [
        ("ladder", {"strategy": ["random", "heuristic"]}),
        ("tune", {"vary": {"head_start": (0, 8)}, "trials": 1, "write": "fix.toml"}),
        ("sweep", {"vary": {"goal": range(20, 40, 10)}, "band": (30, 60)}),
        ("seats", {"under": "players", "tolerance": 1}),
        ("observe", {}),
    ],
)
def test_the_command_to_repeat_gives_the_same_result(verb, options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, again = repeated(getattr(evenodds, verb)("pig", speeds="600,700", **options).json())
    assert first == again


def test_an_experiment_is_repeated_with_its_seed_and_sizes(tmp_path):
    file = tmp_path / "my study.toml"
    file.write_text(
        'game = "pig"\n[[study]]\ncommand = "seats"\n[[study]]\ncommand = "ladder"\nstrategy = ["random", "hold"]'
    )
    first, again = repeated(evenodds.experiment(file, speeds="30/70").json())
    assert first == again and first["studies"][0]["games"] == 500


def test_odds_can_be_repeated():
    first = cli("odds", "--attack", 5, "--defence", 2, "--cover", "--games", 500)
    assert cli(*shlex.split(first.err.partition("To repeat: ")[2])[1:]).out == first.out


def test_a_change_of_preset_is_repeated_at_its_own_table():
    first, again = repeated(
        evenodds.compare("united", change="preset=galactus-teams", games=20, seed=1).json()
    )
    assert first == again and "do not mean the same" in first["finding"]


def test_nothing_tried_is_not_robust():
    result = evenodds.seats("pig", under="rulings", games=500, seed=1)
    assert result.robustness is None and any("No other condition was tried" in note for note in result.notes)


def test_a_game_that_never_ends_gets_no_verdict_and_still_a_report(tmp_path):
    options = {"set": "stall=1000", "games": 30, "seed": 1}
    assert evenodds.compare(RAFFLE, change="edge=100", **options).verdict == "undecided"
    with pytest.raises(InputError, match="too few games finish"):
        evenodds.tune(RAFFLE, **options)
    result = evenodds.report(RAFFLE, out=tmp_path / "out", **options)
    assert result.verdict == "undecided" and "100.0% of games do not end" in result.verdicts[0]


def test_one_game_settles_nothing():
    length = evenodds.compare("pig", change="goal=20", metric="rounds", games=1, seed=1)
    assert length.verdict == "undecided" and "too few games" in length.finding
    wins = evenodds.compare("pig", change="goal=20", games=1, seed=1)
    assert (wins.low, wins.high) == (-1, 1)
    assert "About 5,000 games" in evenodds.seats("pig", games=1, seed=1).finding


def test_heroes_are_not_called_even_where_the_team_always_loses(tmp_path):
    path = content(tmp_path, [100, 100, 100, 400], team=True)
    result = evenodds.matchups(RAFFLE, content=path, games=5000, seed=1, under="heroes.*.weight=1")
    assert result.favoured == ["H3"] and list(result.conditions.outcome) == ["", "not settled"]
