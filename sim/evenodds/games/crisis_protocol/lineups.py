"""What each seat brings to the table: its roster, narrowed by the options that pin things."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from evenodds.engine.content import Entry, printed_name
from evenodds.errors import InputError, find, match, squash
from evenodds.games.crisis_protocol.components import MAX_IN_PLAY, ROSTER_SIZE, SEATS
from evenodds.games.crisis_protocol.schema import CrisisContent

TYPES = ("secure", "extract")
DECK_SIZE = 5
TABLES = ("characters", "tactics", "crises")  # that a roster draws on


class Lineup(NamedTuple):
    characters: list[str]
    tactics: list[str]
    crises: dict[str, list[str]]  # by type
    pinned_squad: bool
    pinned_tactics: bool


def known(name: str, names: Iterable[str], what: str, where: str) -> str:
    try:
        return match(name, names, what)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def _keys(names: Iterable[str], table: Mapping[str, Entry], what: str, where: str, most: int) -> list[str]:
    keys = [known(name, table, what, where) for name in names]
    if len(keys) > most:
        raise InputError(f"{where}: {len(keys)} cards are listed, and the limit is {most}.")
    if twice := next((key for key in keys if keys.count(key) > 1), None):
        raise InputError(f"{where}: {twice} is listed twice.")
    return keys


def alter_ego(content: CrisisContent, key: str) -> str:
    row = content.characters[key]
    return row.alter_ego or printed_name(key, row)


def _characters(content: CrisisContent, names: Iterable[str], where: str) -> list[str]:
    keys = _keys(names, content.characters, "character", where, ROSTER_SIZE)
    if not keys:
        raise InputError(f"{where}: there are no characters.")
    if grunt := next((key for key in keys if content.characters[key].parent), None):
        raise InputError(f"{where}: {grunt} is a grunt, which comes with its parent. Leave it out.")
    return keys


def _decks(content: CrisisContent, names: Iterable[str], where: str) -> dict[str, list[str]]:
    listed, decks = _keys(names, content.crises, "crisis", where, len(TYPES) * DECK_SIZE), {}
    for type_ in TYPES:
        if pinned := getattr(content.options, type_):
            of_type = [key for key, row in content.crises.items() if row.type == type_]
            decks[type_] = [known(pinned, of_type, f"{type_} crisis", type_)]
            continue
        decks[type_] = [key for key in listed if content.crises[key].type == type_]
        if not 1 <= len(decks[type_]) <= DECK_SIZE:
            raise InputError(
                f"{where}: there are {len(decks[type_])} {type_} crises, and a roster needs 1 to 5."
            )
    return decks


def _lineup(content: CrisisContent, number: int) -> Lineup:
    options = content.options
    key = known(getattr(options, f"roster_{number}"), content.rosters, "roster", f"roster_{number}")
    roster, squad, tactics = (
        content.rosters[key],
        getattr(options, f"squad_{number}"),
        getattr(options, f"tactics_{number}"),
    )
    characters = _characters(content, roster.characters, f"rosters.{key}.characters")
    cards = _keys(roster.tactics, content.tactics, "tactic", f"rosters.{key}.tactics", ROSTER_SIZE)
    if options.squads != "chosen":
        characters, cards = (
            [key for key, row in content.characters.items() if not row.parent],
            [*content.tactics],
        )
    if squad:
        characters = _characters(content, squad, f"squad_{number}")
    if tactics:
        cards = _keys(tactics, content.tactics, "tactic", f"tactics_{number}", options.tactics_taken)
    decks = _decks(content, roster.crises, f"rosters.{key}.crises")
    return Lineup(characters, cards, decks, bool(squad), bool(tactics))


def _check_squad(content: CrisisContent, lineup: Lineup, number: int, limit: int) -> None:
    rows = [content.characters[key] for key in lineup.characters]
    threats, egos = (
        [row.threat for row in rows],
        [squash(alter_ego(content, key)) for key in lineup.characters],
    )
    if not lineup.pinned_squad:
        if min(threats) > limit:
            raise InputError(f"roster_{number}: no character fits within a maximum threat of {limit}.")
    elif sum(threats) > limit:
        raise InputError(
            f"squad_{number}: its threat is {sum(threats)}, and the mission may allow only {limit}. "
            "Leave a character out, or set `threat`."
        )
    elif twins := [key for key, ego in zip(lineup.characters, egos, strict=True) if egos.count(ego) > 1]:
        raise InputError(f"squad_{number}: {' and '.join(twins)} share an alter ego.")
    for key in lineup.tactics if lineup.pinned_tactics else ():
        needed = content.tactics[key].affiliation
        members = sum(find(needed, row.affiliations) is not None for row in rows)
        if needed and members <= (len(rows) // 2 if lineup.pinned_squad else 0):
            raise InputError(f"tactics_{number}: {key} needs a squad of the affiliation {needed}.")


def threat_limit(content: CrisisContent, seats: Iterable[Lineup]) -> int:
    """The maximum threat that any mission of theirs allows."""
    crises = (key for each in seats for deck in each.crises.values() for key in deck)
    return content.options.threat or min(content.crises[key].threat for key in crises)


def lineups(content: CrisisContent) -> list[Lineup]:
    found = [_lineup(content, seat + 1) for seat in range(SEATS)]
    for number, lineup in enumerate(found, 1):
        _check_squad(content, lineup, number, threat_limit(content, found))
    return found


def in_play(content: CrisisContent) -> set[str]:
    found = lineups(content)
    fielded = {squash(key) for each in found for key in each.characters}
    fielded |= {squash(key) for key, row in content.characters.items() if squash(row.parent) in fielded}
    layout = squash(content.options.layout)
    return {
        *(f"characters.{key}" for key in content.characters if squash(key) in fielded),
        *(f"attacks.{key}" for key, row in content.attacks.items() if squash(row.character) in fielded),
        *(f"powers.{key}" for key, row in content.powers.items() if squash(row.character) in fielded),
        *(f"tactics.{key}" for each in found for key in each.tactics),
        *(
            f"attacks.{key}"
            for key, row in content.attacks.items()
            if not row.character
            and any(key in content.tactics[card].effect for each in found for card in each.tactics)
        ),
        *(f"crises.{key}" for each in found for deck in each.crises.values() for key in deck),
        *(f"terrain.{key}" for key, row in content.terrain.items() if squash(row.layout) == layout),
    }


def in_play_first(content: CrisisContent) -> CrisisContent:
    """The content in the order that the rules number it. A table too long for a set begins with the rows in play."""
    tables = {table: content.table(table) for table in TABLES if len(content.table(table)) > MAX_IN_PLAY}
    used = in_play(content) if tables else set()
    for table, rows in tables.items():
        first = {key: row for key, row in rows.items() if f"{table}.{key}" in used}
        if len(first) > MAX_IN_PLAY:
            raise InputError(
                f"squads: dealt squads draw on all {len(first)} {table}, and the limit is {MAX_IN_PLAY}. "
                "Add fewer rows, or let each seat choose from a roster."
            )
        tables[table] = first | rows
    return content.model_copy(update=tables)
