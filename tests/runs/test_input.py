"""Bad input gets one line that names the cause, and status 2."""

import pytest

import evenodds
from commands import answer, cli


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("run avangers", "'avangers'. Did you mean 'avengers'"),
        ("run avengers --set start_powr=1", "'start_powr'. Did you mean 'start_power'"),
        ("run avengers --set heroes=hlk,thor", "'hlk'. Did you mean 'hulk'"),
        ("run avengers --strategy heurstic", "Did you mean 'heuristic'"),
        ("run avengers --players 7", "7 is out of range (2 to 6). The nearest valid value is 6"),
        ("run avengers --set go_power=-5", "-5 is out of range"),
        ("run pig --games -3", "The nearest valid value is 1"),
        ("run pig --gmes 3", "--games"),
        ("rn pig", "'run'"),
    ],
)
def test_the_command_says_what_is_wrong(line, told):
    done = cli(*line.split())
    assert (done.returncode, done.out, done.err.count("\n")) == (2, "", 1)
    assert told in done.err


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"games": "1.5"}, "not a whole number"),
        ({"games": "nan"}, "out of range"),
        ({"seed": -1}, "out of range"),
        ({"jobs": 0}, "out of range"),
        ({"backend": "thread"}, "Did you mean 'threads'"),
        ({"gamez": 5}, "Did you mean 'games'"),
        ({"set": "go_power"}, "KEY=VALUE"),
        ({"set": "heroes=hulk,hulk"}, "twice"),
        ({"set": "locations.*.cost*=1000"}, "out of range"),
        ({"set": "locations.nowhere*.cost=1"}, "no row of locations matches"),
        ({"strategy": ["random"] * 3, "players": 4}, "3 strategies for 4 players"),
        ({"strategy": "heuristic:mistakes=2"}, "out of range"),
        ({"deck": "a.txt"}, "has no decks"),
        ({"band": "70:40"}, "LOW:HIGH"),
    ],
)
def test_python_raises_the_same_errors(options, told):
    with pytest.raises(evenodds.InputError, match=told):
        evenodds.seats("avengers", **options)


def test_content_refuses_a_misspelt_option():
    assert evenodds.content("pig", set="goal=50").options.goal == 50
    with pytest.raises(evenodds.InputError, match="Did you mean 'set'"):
        evenodds.content("pig", sett="goal=50")


def test_names_and_numbers_are_read_as_people_type_them():
    loose = answer("run", "Avengers", "--games", "1e3", "--seed", 1, "--set", "Heroes=Black Widow, IRON_MAN")
    assert (
        loose["digest"]
        == evenodds.run("avengers", games="1_000", seed=1, set={"heroes": ["black-widow", "iron-man"]}).digest
    )
    assert {
        "games",
        "draws",
        "unfinished",
        "turns",
        "decisions",
        "play_seconds",
        "resumed_games",
        "stand_in",
    } <= set(loose)
    assert set(loose["seats"][0]) == {"seat", "strategy", "win_rate", "low", "high"}


def test_the_printed_command_repeats_the_run():
    import shlex

    first = evenodds.run(
        "avengers",
        games=200,
        players=3,
        set=["locations.*.power_up*=0.5", "go_power+=50"],
        strategy="heuristic:jail=5",
    )
    assert answer(*shlex.split(first.command)[1:])["digest"] == first.digest
