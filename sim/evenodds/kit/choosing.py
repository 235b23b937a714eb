"""The shape of most heuristics: score each choice, and take the best."""

from collections.abc import Callable
from typing import Any

from evenodds.engine.choices import Legal
from evenodds.engine.compiling import kernel
from evenodds.engine.strategy import Mind
from evenodds.engine.streams import below


def best_by(worth: Callable[[Any, Any, Any, int], int]) -> Callable[..., int]:
    """The strategy that maximises `worth(s, rules, mind, choice)`. Ties go to its own random stream."""

    @kernel
    def choose_best(s: Any, rules: Any, legal: Legal, mind: Mind, scratch: Any) -> int:
        best, highest, ties = 0, 0, 0
        for index in range(legal.count):
            choice = legal.choices[index]
            value = worth(s, rules, mind, choice)
            if index == 0 or value > highest:
                best, highest, ties = choice, value, 1
            elif value == highest:
                ties += 1
                if below(mind.rng, ties) == 0:
                    best = choice
        return best

    return choose_best
