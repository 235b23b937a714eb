"""From roster files to rows of `rosters`."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from evenodds.engine.editing import ContentError, overlay
from evenodds.engine.texts import read_text
from evenodds.errors import InputError, find, nearest, slug
from evenodds.games.crisis_protocol.components import ROSTER_SIZE, SEATS
from evenodds.games.crisis_protocol.lineups import TABLES
from evenodds.games.crisis_protocol.rosterfiles import Catalogue, Listed, listed_in
from evenodds.games.crisis_protocol.schema import CrisisContent

MAX_BYTES = 100_000
MAX_LINES = 500
MAX_RESTRICTED = 2
IMPORTED = "imported"


def _listed(path: Path, catalogue: Catalogue) -> list[Listed]:
    text = read_text(path, MAX_BYTES)
    if text.count("\n") > MAX_LINES:
        raise InputError(f"{path} has over {MAX_LINES} lines, which is the limit.")
    return list(listed_in(text, catalogue))


def _replaced(listed: Listed, substitutes: Mapping[str, str]) -> str | None:
    return next(filter(None, (find(each, substitutes) for each in listed.spellings if each)), None)


def _unplayable(listed: Listed, catalogue: Catalogue) -> str:
    if not (card := listed.card):
        return listed.problem
    twins = [str(each) for each in catalogue.namesakes(card) if each.key]
    return f"{card}, code {card.code}, is not implemented{', only ' * bool(twins)}{' and '.join(twins)}."


def read_roster(content: CrisisContent, path: Path, substitutes: Mapping[str, str]) -> dict[str, list[str]]:
    """The keys of a file's characters, tactics and crises. Every card that cannot be played is named."""
    catalogue, problems = Catalogue(content), list[str]()
    roster: dict[str, list[str]] = {table: [] for table in TABLES}
    seen = set[tuple[str, bool]]()  # some exports give each card twice: by name, and by code
    for listed in _listed(path, catalogue):
        where, by_code = f"{path}, line {listed.line}", listed.spellings[0].isdecimal()
        if old := _replaced(listed, substitutes):
            where, listed = f"--substitute {old}", catalogue.in_line(listed.line, substitutes[old])[0]
        if not (card := listed.card) or not card.key:
            problems.append(f"{where}: {_unplayable(listed, catalogue)}")
        elif (card.key, by_code) in seen or (old and card.key in roster[card.table]):
            problems.append(f"{where}: {card.key} is listed twice.")
        else:
            seen.add((card.key, by_code))
            is_grunt = getattr(content.table(card.table)[card.key], "parent", "")  # it comes with its parent
            if not is_grunt and card.key not in roster[card.table]:
                roster[card.table].append(card.key)
    if not problems and not roster["characters"]:
        problems.append(
            f"{path}: no characters were found. Paste the roster's MCT code, or one card to a line."
        )
    if problems:
        raise ContentError(problems)
    return roster


def read_rosters(
    content: CrisisContent, paths: Sequence[Path], substitutes: Mapping[str, str]
) -> CrisisContent:
    """Give each file to a seat, in order. A seat with no file keeps the roster of the preset."""
    if len(paths) > SEATS:
        raise InputError(f"{len(paths)} rosters were given, and there are {SEATS} seats.")
    layer: dict[str, Any] = {"rosters": {}, "options": {}}
    for number, path in enumerate(map(Path, paths), 1):
        key = f"{IMPORTED}-{number}-{slug(path.stem)}"
        layer["rosters"][key] = read_roster(content, path, substitutes)
        layer["options"][f"roster_{number}"] = key
    listed = [each for path in paths if substitutes for each in _listed(Path(path), Catalogue(content))]
    for old in substitutes.keys() - {_replaced(each, substitutes) for each in listed}:
        names = [each.spellings[-1] for each in listed]
        raise InputError(f"--substitute {old}: no roster has that card. {nearest(old, names)}")
    return overlay(content, layer)


def roster_warnings(content: CrisisContent) -> Iterator[str]:
    """What an event would object to in the rosters that were read, and the simulator allows."""
    for number in range(1, SEATS + 1):
        key = find(getattr(content.options, f"roster_{number}"), content.rosters) or ""
        if not key.startswith(IMPORTED):
            continue
        roster = content.rosters[key]
        short = [
            f"{count} {table}" for table in TABLES if (count := len(getattr(roster, table))) < ROSTER_SIZE
        ]
        if short:
            yield f"Seat {number}'s roster is short: it has {' and '.join(short)}, of {ROSTER_SIZE}."
        restricted = [
            name for name in roster.tactics if name in content.tactics and content.tactics[name].restricted
        ]
        if len(restricted) > MAX_RESTRICTED:
            yield f"Seat {number}'s roster has {len(restricted)} restricted cards; play in 2024 allowed {MAX_RESTRICTED}."
