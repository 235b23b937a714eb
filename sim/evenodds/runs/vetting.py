"""Before a plug-in's first run, a few refereed games."""

from dataclasses import replace

from evenodds.engine import cache
from evenodds.engine.compiling import INTERPRETED, is_foreign, source_of
from evenodds.engine.guards import is_plug_in
from evenodds.engine.records import signature
from evenodds.runs.conformance import check_deal, check_play
from evenodds.runs.setup import Setup

VETTED_GAMES = 5
VETTED_DECISIONS = 400


def has_plug_in(setup: Setup) -> bool:
    return is_plug_in(setup.game) or any(is_foreign(player.strategy.choose) for player in setup.lineup)


def vet(setup: Setup) -> None:
    if not has_plug_in(setup):
        return
    game, strategies = setup.game, [player.strategy for player in setup.lineup]
    functions = [*game.kernels, *(each.choose for each in strategies)]
    # Plain Python can reach anything, so nothing shows that it is as it was last time.
    compiled = not INTERPRETED and not any(each.python for each in strategies)
    code = [getattr(each, "fingerprint", None) or source_of(each).__qualname__ for each in functions]
    key = f"vetted-{cache.digest(code, signature(game.layout), list(game.endings))}"
    if not (compiled and cache.load(key)):
        setup = replace(setup, unchecked=False)
        check_deal(setup)
        check_play(setup, VETTED_GAMES, seed=0, most_decisions=VETTED_DECISIONS)
        cache.save(key, compiled)
