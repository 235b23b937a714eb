"""What `matchups` can rate."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from evenodds.engine.game import Factor
from evenodds.errors import match, squash
from evenodds.games.crisis_protocol.lineups import Lineup, alter_ego, lineups, threat_limit
from evenodds.games.crisis_protocol.schema import CrisisContent

FROM_ROSTERS = {"squads": "chosen", "tactics_1": (), "tactics_2": ()}


def _pin_crisis(content: CrisisContent, levels: Sequence[str]) -> Mapping[str, Any]:
    key = match(levels[0], content.crises, "crisis")
    return {content.crises[key].type: key}


def _full_squads(content: CrisisContent, lineup: Lineup, limit: int) -> Iterator[tuple[str, ...]]:
    """The squads to which no more of the roster can be added."""
    threat = {key: content.characters[key].threat for key in sorted(lineup.characters)}
    ego = {key: squash(alter_ego(content, key)) for key in threat}
    for size in range(1, len(threat) + 1):
        for squad in itertools.combinations(threat, size):
            spare, egos = limit - sum(threat[key] for key in squad), {ego[key] for key in squad}
            room = any(threat[key] <= spare and ego[key] not in egos for key in threat)
            if spare >= 0 and len(egos) == size and not room:
                yield squad


def _squads(content: CrisisContent) -> list[str]:
    """Each as ROSTER: CHARACTER+CHARACTER, since a squad takes its tactics from its roster."""
    options = content.options.model_copy(update=FROM_ROSTERS)
    seats = lineups(content.model_copy(update={"options": options}))
    rosters = (match(each, content.rosters, "roster") for each in (options.roster_1, options.roster_2))
    found = (
        f"{roster}: {'+'.join(squad)}"
        for roster, lineup in zip(rosters, seats, strict=True)
        for squad in _full_squads(content, lineup, threat_limit(content, seats))
    )
    return list(dict.fromkeys(found))


def _pin_squads(content: CrisisContent, levels: Sequence[str]) -> Mapping[str, Any]:
    pinned: dict[str, Any] = dict(FROM_ROSTERS)
    for seat, level in enumerate(levels, 1):
        roster, _, squad = level.rpartition(": ")
        pinned |= {f"roster_{seat}": roster, f"squad_{seat}": squad.split("+")}
    return pinned


FACTORS = {
    "character": Factor(True, mixed={"squads": "random", "squad_1": (), "squad_2": ()}, table="characters"),
    "affiliation": Factor(True, mixed={"squads": "affiliated", "squad_1": (), "squad_2": ()}),
    "crisis": Factor(False, pin=_pin_crisis, levels=lambda content: list(content.crises), table="crises"),
    "squad": Factor(True, pin=_pin_squads, levels=_squads, reported=False),
}
