"""The dice of whole games against exact distributions."""

import json
import subprocess
import sys

import numpy as np
import pytest

from crisis_protocol.positions import REFERENCE, needs_reference
from evenodds.engine.editing import overlay
from evenodds.errors import InputError
from evenodds.games.crisis_protocol.game import GAME
from evenodds.games.crisis_protocol.odds import odds

GAMES = 50_000


def assert_close(sampled, exact):
    sampled, exact = np.pad(sampled, (0, len(exact) - len(sampled))), np.array(exact)
    assert np.all(np.abs(sampled - exact) <= 4.5 * np.sqrt(exact * (1 - exact) / GAMES) + 2 / GAMES)


def test_one_die_against_one():
    # The attack makes 0, 1 or 2 successes in 8, 7 and 1 of 16; the defence in 40, 21 and 3 of 64.
    assert_close(odds(attack=1, defence=1, games=GAMES).damage, [683 / 1024, 301 / 1024, 40 / 1024])


def staged(case):
    """Two characters whose abilities are the options of a reference case."""
    most = {
        name: 99 if case.get(name) == "any" else case.get(name, 0)
        for name in ("attack_rerolls", "defense_rerolls")
    }
    reduce = case.get("reduce", {})
    attacker = {
        "attack_rerolls": f"modify: reroll {most['attack_rerolls']} dice",
        "attacker_hexed": "targeting: self gains hex",
        "defender_hexed": "targeting: defender gains hex",
        "pierce_on": f"modify opposing if shows {' '.join(case.get('pierce_on', ()))}: blank 1 opposing die",
        "wild_value": f"pool: wild counts {case.get('wild_value')}",
        "crit_dice": f"pool: crits add {case.get('crit_dice')} dice",
        "fail_as_crit": "rolled: turn a fail into a crit",
    }
    defender = {
        "defense_rerolls": f"modify: reroll {most['defense_rerolls']} dice"
        + " even fails" * ("reroll_fails" in case),
        "blanks_count": "pool: blank counts 1",
        "absorb": "modify opposing: blank own wilds opposing dice",
        "reduce": f"would suffer: reduce damage by {reduce.get('n')} to at least {reduce.get('floor')}",
    }
    effects = ["|".join(text for name, text in each.items() if name in case) for each in (attacker, defender)]
    person = {"threat": 1, "stamina": 99, **dict.fromkeys(("physical", "energy", "mystic"), case["defense"])}
    attack = {
        "character": "one",
        "type": "physical",
        "range": 2,
        "strength": case["attack"],
        "effect": effects[0],
    }
    rows = {
        "characters": {"one": person, "other": person},
        "attacks": {"blow": attack},
        "powers": {"guard": {"character": "other", "kind": "innate", "effect": effects[1]}},
    }
    return overlay(GAME.configured(), rows)


@needs_reference
def test_every_reference_distribution():
    cases = json.loads((REFERENCE / "oracles.json").read_text())["damage"]
    assert len(cases) > 20
    for case in cases:
        options = {"cover": case.get("cover", False), "stamina": case.get("stamina_left"), "games": GAMES}
        assert_close(odds("one", "other", content=staged(case), **options).damage, case["pmf"])


@pytest.mark.parametrize(
    ("options", "mean"),
    [
        ({"attack": 5, "defence": 3, "cover": True}, 1.0039),
        ({"attack": 5, "defence": 3, "attack_rerolls": 1}, 2.1119),
        ({"attack": 5, "defence": 3, "defence_rerolls": 2}, 1.2715),
        ({"attack": 7, "defence": 3, "stamina": 3}, 2.1400),
        ({"attacker": "Crossbones", "defender": "Spider-Man"}, 1.2715),
        ({"attacker": "Crossbones", "defender": "Iron Man", "using": "strike"}, 0.9822),
    ],
)
def test_exact_means(options, mean):
    result = odds(**options, games=GAMES)
    assert abs(result.mean - mean) < 2 * result.margin


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"attack": 5}, "give both --attack and --defence"),
        ({"attack": 0, "defence": 3}, "--attack is 0"),
        ({"attacker": "iron-mn", "defender": "ultron"}, "Did you mean 'iron-man'"),
        ({"attacker": "iron-man", "defender": "ultron", "using": "kick"}, "unknown attack of iron-man"),
        ({"attacker": "iron-man", "defender": "ultron", "stamina": 8}, "from 1 to 7"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(InputError, match=message):
        odds(**options)


def test_a_defender_spends_the_power_that_it_is_given():
    shielded = odds("crossbones", "captain-america", defender_power=2, games=GAMES)
    assert shielded.damage == odds(attack=5, defence=6, stamina=6, games=GAMES).damage


def test_the_command_prints_the_distribution_as_json():
    command = [sys.executable, "-m", "evenodds", "odds", "--attack", "4", "--defence", "3", "--games", "1e3"]
    printed = subprocess.run([*command, "--seed", "1", "--json"], capture_output=True, check=True).stdout
    assert json.loads(printed)["damage"] == odds(attack=4, defence=3, games=1000).damage
