"""`check`: is this content valid, and do this game and these strategies keep to the protocol?"""

from contextlib import nullcontext
from dataclasses import replace

from evenodds.engine.compiling import checking_bounds
from evenodds.runs.chunks import replay_command
from evenodds.runs.conformance import NonconformingError, check_deal, check_play, check_repeats
from evenodds.runs.setup import Setup
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.study import Study
from evenodds.studies.shared.verb import Verb

CHECKED_GAMES = 30
BOUNDS = "array bounds"
PROPERTIES = ("determinism", "legal choices", "termination", BOUNDS, "hidden information")


def _conforms(setup: Setup, games: int, seed: int) -> tuple[int, int]:
    """How many decisions were refereed, and how many games finished."""
    check_deal(setup)
    return check_play(setup, games, seed), check_repeats(setup, games, seed)


@Verb
def check(study: Study) -> Result:
    """Referee some games, with the chosen strategies and with random play. Raises on any failure."""
    setup, games = replace(study.setup, unchecked=False), study.games or CHECKED_GAMES
    # Edited numbers for a built-in game are not worth compiling that game a second time.
    only_content = (
        setup.request
        and setup.request.content
        and not setup.request.strategy
        and setup.reference == setup.game.name
    )
    with (
        nullcontext() if only_content else checking_bounds(),
        study.runner.progress.compiling(setup.game.name),
    ):
        tried = [
            study.runner.backend.aside.call(_conforms, each, games, study.seed)
            for each in (setup, setup.played_by(["random"]))
        ]
    decisions, finished = map(sum, zip(*tried, strict=True))
    played = games * len(tried)
    if not decisions and not finished:
        raise NonconformingError(
            f"in {played} games no seat ever had two choices, and every game ran into its limit of rounds. "
            f"See what `legal` offers: {replay_command(setup, study.seed, 0)}"
        )
    checked = [each for each in PROPERTIES if not (only_content and each == BOUNDS)]
    finding = f"The content is valid. {setup.game.name} passes the checks of {', '.join(checked[:-1])} and {checked[-1]} "
    finding += f"({decisions:,} decisions)."
    if not decisions:
        finding = f"The content is valid, and games repeat and end. But in {played} games, no seat ever had two choices."
    elif not finished:
        finding += f" But none of the {played} games finished within its limit of rounds."
    return Result(finding, {"ok": True, "games": games, "decisions": decisions})
