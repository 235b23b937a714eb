"""Strategies that play any game."""

from functools import cache
from typing import Any

from evenodds.engine.choices import Legal, any_choice
from evenodds.engine.compiling import kernel
from evenodds.engine.game import Game
from evenodds.engine.state import Rules, State
from evenodds.engine.strategy import Mind, Strategy
from evenodds.strategies.lookahead import lookahead_strategies


@kernel
def at_random(s: State, rules: Rules, legal: Legal, mind: Mind, scratch: Any) -> int:
    return any_choice(legal, mind.rng)


# With mistakes at 1 the play loop picks for it, which saves the call.
RANDOM = Strategy(at_random, "Any legal choice.", defaults={"mistakes": 1})


@cache
def strategies_of(game: Game) -> dict[str, Strategy]:
    """All that can play the game, weakest first. A game with no heuristic gets `greedy` as one."""
    looking = lookahead_strategies(game, game.strategies.get("heuristic", RANDOM))
    greedy = looking.pop("greedy")
    return {"random": RANDOM, "greedy": greedy, "heuristic": greedy, **looking, **game.strategies}
