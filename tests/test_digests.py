"""A digest of a few games for each game, preset and built-in strategy.

A digest changes only in a commit that means to change play, and says so. To record them again:
`python tests/test_digests.py`.
"""

import tomllib
from pathlib import Path

import pytest
import tomlkit

import evenodds
from evenodds.games import built_in_games

PINNED = Path(__file__).with_name("digests.toml")
GAMES, ROUNDS = 40, 120
LOOK_AHEAD = {"greedy": "iterations=2", "rollout": "iterations=6,depth=3", "search": "iterations=40,depth=3"}


def digests(game):
    offered, found = evenodds.games(game), {}
    for preset in offered.presets:
        found[preset] = {}
        for name in offered.strategies:
            slow = name in LOOK_AHEAD
            found[preset][name] = evenodds.run(
                game,
                preset=preset,
                strategy=f"{name}:{LOOK_AHEAD[name]}" if slow else name,
                games=2 if slow else GAMES,
                set={"max_rounds": ROUNDS} if game == "classic" else None,
                seed=1,
                progress=False,
            ).digest
    return found


@pytest.mark.parametrize("game", built_in_games())
def test_play_is_as_pinned(game):
    assert digests(game) == tomllib.loads(PINNED.read_text())[game]


if __name__ == "__main__":
    PINNED.write_text(tomlkit.dumps({game: digests(game) for game in built_in_games()}))
