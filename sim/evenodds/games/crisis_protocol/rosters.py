"""Reading the rosters that players export: lists of card codes, or plain lists of names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from evenodds.engine.content import printed_name
from evenodds.engine.editing import ContentError, overlay
from evenodds.errors import InputError, find, nearest, slug, squash
from evenodds.games.crisis_protocol.components import ROSTER_SIZE, SEATS
from evenodds.games.crisis_protocol.lineups import TABLES
from evenodds.games.crisis_protocol.schema import CrisisContent

MAX_BYTES = 100_000
MAX_RESTRICTED = 2
KINDS = {"01": "character", "02": "tactic", "03": "crisis"}  # a code's fifth and sixth digits
CODE = re.compile(r"(?<!\d)\d{1,4}0[123]\d\d(?!\d)")  # spreadsheets drop the leading zeros
HEADING = re.compile(
    r"(characters?|(team)?tactics?(cards?)?|(secure|extract(ion)?)s?(cris[ie]s)?|cris[ie]s)\d*"
)
BULLET = re.compile(r"^(\W|\d+[.)])+")
THREAT = re.compile(r"\W*(threat\W*)?(?<![\d.])\d+\W*$", re.IGNORECASE)
IMPORTED = "imported"


class Card(NamedTuple):
    table: str
    key: str


def _index(content: CrisisContent) -> dict[str, Card]:
    """Each card by its code, its key and every spelling of its name."""
    found = {}
    for table in TABLES:
        for key, row in getattr(content, table).items():
            code = row.code and row.code.zfill(8)
            for name in (code, key, printed_name(key, row), *getattr(row, "also_named", ())):
                if name:
                    found[squash(name)] = Card(table, key)
    return found


def _same_person(content: CrisisContent, card: Card, alter_ego: str) -> bool:
    """The full game has several characters of one name. The first name and the start of the last tell them apart."""
    known = squash(content.characters[card.key].alter_ego) if card.table == "characters" else ""
    return not known or not alter_ego or squash(alter_ego)[:-2] in known or known[:-2] in squash(alter_ego)


def _entries(text: str, index: Mapping[str, Card]) -> Iterator[tuple[int, str, str]]:
    """The line, the code or name, and any alter ego of each card that is listed."""
    lines = [
        (number, line.strip()) for number, line in enumerate(text.splitlines(), 1) if re.search(r"\w", line)
    ]
    if CODE.search(text):
        yield from ((number, code.zfill(8), "") for number, line in lines for code in CODE.findall(line))
        return
    headings = [number for number, line in lines if HEADING.fullmatch(squash(line))]
    # What stands above a heading for the characters is the roster's title.
    opens = next((number for number, line in lines if number in headings and "character" in squash(line)), 0)
    for number, line in lines:
        name = BULLET.sub("", line)
        if number in headings or number < opens == headings[0] or line.startswith("#"):
            continue
        if squash(name) not in index:
            name = THREAT.sub("", name)
        name, _, alter_ego = name.partition("(")
        yield number, name.strip(), alter_ego.strip(" )")


def _read(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: a roster is at most {MAX_BYTES:,} bytes.")
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: cannot read the roster: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: this is not UTF-8 text. Save the roster as UTF-8.") from None


def read_roster(content: CrisisContent, path: Path, substitutes: Mapping[str, str]) -> dict[str, list[str]]:
    """The keys of a file's characters, tactics and crises. Every card that cannot be played is named."""
    index, problems = _index(content), list[str]()
    stand_in = {
        squash(name.zfill(8) if name.isdecimal() else name): other for name, other in substitutes.items()
    }
    roster: dict[str, list[str]] = {table: [] for table in TABLES}
    for number, listed, alter_ego in _entries(_read(path), index):
        name = stand_in.get(squash(listed), listed)
        card = index.get(squash(name))
        if card is None or (name == listed and not _same_person(content, card, alter_ego)):
            names = [printed_name(key, row) for table in TABLES for key, row in content.table(table).items()]
            if name.isdecimal():
                problem = f"the {KINDS.get(name[4:6], 'card')} {name} is not implemented."
            elif card:
                problem = f"{name} ({alter_ego}) is not implemented."
            else:
                problem = f"{name!r} is not implemented. {nearest(name, names)}"
            problems.append(f"{path}, line {number}: {problem}")
        elif card.key in roster[card.table]:
            problems.append(f"{path}, line {number}: {card.key} is listed twice.")
        elif not getattr(content.table(card.table)[card.key], "parent", ""):  # a grunt comes with its parent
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
