"""The end of one round and the start of the next."""

from collections.abc import Callable
from typing import Any

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import STANDING, Log, emit, wants
from evenodds.engine.state import Rules, State, begin_round
from evenodds.kit.limits import limited
from evenodds.kit.property.board import MOST_WORTH


def round_turner(
    standing: Callable[[Any, Any, int], int], event: int
) -> Callable[[Any, Any, bool, Log], bool]:
    """The kernel `turn_round(s, rules, due, log)`, which is False at the limit of rounds."""

    @kernel
    def report_and_begin(s: State, rules: Rules, log: Log) -> bool:
        for seat in range(rules.players if s.rounds else 0):
            emit(log, STANDING, seat, s.rounds, limited(s, standing(s, rules, seat), MOST_WORTH))
        begun = begin_round(s, rules)
        if begun:
            emit(log, event, 0, s.rounds)
        return begun

    @inline
    def turn_round(s: State, rules: Rules, due: bool, log: Log) -> bool:
        """`due` is only counted when nobody listens, as a branch on it would mispredict."""
        if wants(log, STANDING) | wants(log, event) | (s.rounds >= rules.max_rounds):
            return not due or report_and_begin(s, rules, log)
        s.rounds += due
        return True

    return turn_round
