"""`check`: is this content valid, and do this game and these strategies keep to the protocol?"""

from contextlib import nullcontext

from evenodds.engine.compiling import checking_bounds
from evenodds.runs.conformance import NonconformingError, check_play, check_repeats
from evenodds.runs.setup import Setup
from evenodds.runs.vetting import explained
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.study import Study
from evenodds.studies.shared.verb import Verb

CHECKED_GAMES = 30
PROPERTIES = "determinism, legal choices, termination, array bounds and hidden information"


def _conforms(setup: Setup, games: int, seed: int) -> int:
    try:
        decisions = check_play(setup, games, seed)
        check_repeats(setup, games, seed)
    except IndexError as error:
        raise NonconformingError(f"an index is out of bounds: {error}") from None
    return decisions


@Verb
def check(study: Study) -> Result:
    """Referee some games, with the chosen strategies and with random play. Raises on any failure."""
    setup, games, decisions = study.setup, study.games or CHECKED_GAMES, 0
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
        explained(setup),
    ):
        for each in (setup, setup.played_by(["random"])):
            decisions += study.runner.backend.aside.submit(_conforms, each, games, study.seed).result()
    checked = PROPERTIES.replace(", array bounds", "") if only_content else PROPERTIES
    finding = (
        f"The content is valid. {setup.game.name} passes the checks of {checked} ({decisions:,} decisions)."
    )
    return Result(finding, {"ok": True, "games": games, "decisions": decisions})
