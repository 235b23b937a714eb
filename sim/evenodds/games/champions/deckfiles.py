"""The cards that a file lists: MarvelCDB's JSON and text, OCTGN's .o8d, or a list as someone typed it."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from evenodds.engine.content import printed_name
from evenodds.errors import InputError, squash
from evenodds.games.champions.schema import ChampionsContent

MAX_LINES, READ_LENGTH = 1000, 300  # of a typed list, and of each of its lines
OUT_OF_DECK = ("nemesis", "setup", "special")  # sections that OCTGN's editor adds
BULLET = re.compile(r"^[-*>\u2013\u2014\u2022\u00b7]+\s*")
COUNTED = (  # 2x Name, 2 Name, Name x2
    re.compile(r"(?P<count>\d+)\s*(?P<sign>[xX\u00d7](?=\s))?\s+(?P<name>.+)"),
    re.compile(r"(?P<name>.+?)\s+(?P<sign>[xX\u00d7])\s*(?P<count>\d+)(?P<rest>\s*\(.*\))?"),
    re.compile(r"(?P<count>\d+)(?P<sign>[xX\u00d7])(?P<name>.+)"),
)
BRACKETED = re.compile(r"(.+?)((?:\s*\([^()]*\))*)")
HEADING = re.compile(  # squashed
    r"\d*(total|deck|size|hero|aspect|basic|signature|aggression|justice|leadership|protection|pool|cards?"
    r"|ally|allies|events?|supports?|upgrades?|resources?|(player)?sideschemes?|permanents?|obligations?|\d)+"
    r"|packs.*"
)


class Printing(NamedTuple):
    """A player card in one pack."""

    code: str = ""
    name: str = ""
    subtitle: str = ""
    pack: str = ""
    identity: str = ""
    alter_ego: str = ""  # of the hero that it is, or whose signature card it is
    row: str = ""  # its key, if it is built in
    octgn: str = ""

    def __str__(self) -> str:
        which = self.alter_ego if self.identity else self.pack
        return f"{self.name} ({which})" if which else self.name


class Line(NamedTuple):
    printing: Printing
    copies: int


@cache
def printings() -> list[Printing]:
    with (Path(__file__).parent / "printings.csv").open(encoding="utf-8", newline="") as file:
        return [Printing(**row) for row in csv.DictReader(file)]


@cache
def _by_code() -> dict[str, Printing]:
    return {each.code: each for each in printings()}


@cache
def _named() -> dict[str, list[Printing]]:
    """The cards of each name, with a built-in one first."""
    found: dict[str, list[Printing]] = {}
    for each in sorted(printings(), key=lambda each: not each.row):
        if not each.identity:
            for name in {each.name, each.name + each.subtitle}:
                found.setdefault(squash(name), []).append(each)
    return found


def _copies(count: object, name: str) -> int:
    if not (whole := re.fullmatch(r"(\d{1,4})(\.0+)?", str(count).strip())):
        raise InputError(f"the count of {name} is {count!r}, and it must be a whole number of copies.")
    return int(whole[1])


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if squash(name) in fields:
            raise InputError(f"it gives {name} twice.")
        fields[squash(name)] = value
    return fields


def _coded(code: object, name: object = None) -> Printing:
    padded = re.sub(r"^\d+", lambda digits: digits[0].zfill(5), squash(str(code)))
    return _by_code().get(padded) or Printing(padded, str(name or f"a card with the unknown code {code}"))


def _from_json(text: str) -> Iterator[Line]:
    deck = json.loads(text, object_pairs_hook=_fields)
    hero = isinstance(deck, dict) and (deck.get("herocode") or deck.get("investigatorcode"))
    if not hero or not isinstance(deck.get("slots"), dict):
        raise InputError("a MarvelCDB deck needs hero_code and slots.")
    yield Line(_coded(hero, deck.get("heroname"))._replace(identity="1"), 1)
    for code, count in deck["slots"].items():
        yield Line(_coded(code), _copies(count, _coded(code).name))


def _from_octgn(text: str, content: ChampionsContent) -> list[Line]:
    by_id, lines = {each.octgn: each for each in printings() if each.octgn}, list[Line]()
    for section in ElementTree.fromstring(text).iterfind(".//{*}section"):
        for card in section.iterfind("{*}card") if squash(section.get("name", "")) not in OUT_OF_DECK else ():
            name = (card.text or "").strip()
            printing = by_id.get(card.get("id", "").strip().lower()) or Printing(name=name)
            lines.append(Line(printing, _copies(card.get("qty", 1), name)))
    if lines and not lines[0].printing.code and (heroes := _heroes_named(lines[0].printing.name, content)):
        lines[0] = Line(_likeliest(heroes, lines[1:]), 1)
    return lines


def _by_name(text: str) -> Printing:
    """Cards share names, so a pack or a subtitle settles which is meant. Without one, it is the built-in card."""
    parts = BRACKETED.fullmatch(text)
    assert parts
    name, hints = parts[1], [each for each in map(squash, re.findall(r"\((.*?)\)", parts[2])) if each]
    namesakes = _named().get(squash(name)) or _named().get(squash(name.partition(":")[0]))
    if not namesakes:
        return Printing(name=name)
    for hint in hints:
        meant = [each for each in namesakes if hint in (squash(each.pack), squash(each.subtitle))]
        meant = meant or [each for each in namesakes if hint in squash(each.pack)]
        if not meant and namesakes[0].row and not namesakes[-1].row:
            raise InputError(
                f"{text} could be {' or '.join(dict.fromkeys(map(str, namesakes)))}. Write which."
            )
        namesakes = meant or namesakes
    return namesakes[0]


def _heroes_named(text: str, content: ChampionsContent) -> list[Printing]:
    """Those that the user added come first, then the built-in ones."""
    built_in = {each.row for each in printings()}
    own = [
        Printing(name=printed_name(key, row), identity="1", alter_ego=row.alter_ego, row=key)
        for key, row in content.heroes.items()
        if key not in built_in
    ]
    wanted = squash(re.sub(r"(?i)^(hero|identity)\s*:", "", text))
    return [
        each
        for each in [
            *own,
            *sorted((each for each in printings() if each.identity), key=lambda each: not each.row),
        ]
        if wanted in map(squash, (each.name, each.alter_ego, str(each), each.name + each.pack))
    ]


def _likeliest(heroes: Sequence[Printing], lines: Sequence[Line]) -> Printing:
    """Heroes share names too, and the signature cards tell whose deck it is."""
    names = {line.printing.name for line in lines}

    def signature_cards(hero: Printing) -> int:
        return len(names & {each.name for each in printings() if each.alter_ego == hero.alter_ego})

    return max(heroes, key=signature_cards)


def _counted(text: str) -> tuple[str, str, bool] | None:
    """The count, the card, and whether an x marks it as a count."""
    for form in COUNTED:
        if found := form.fullmatch(text):
            return found["count"], found["name"] + (found.groupdict().get("rest") or ""), bool(found["sign"])
    return None


def _from_text(text: str, content: ChampionsContent) -> list[Line]:
    """Above the first card are a title and the hero. Below it, every line must be understood."""
    own = {squash(name) for key, row in content.cards.items() for name in (key, row.name) if name}
    heroes, lines = list[Printing](), list[Line]()

    def is_card(name: str) -> bool:
        return (bare := squash(name.partition("(")[0])) in own or bare in _named()

    for number, typed in enumerate(text.splitlines(), 1):
        if number > MAX_LINES:
            raise InputError(f"it has over {MAX_LINES:,} lines, which is the limit.")
        line = BULLET.sub("", " ".join(typed.split()))[:READ_LENGTH]
        if line.startswith(("#", "//")) or not re.search(r"\w", line):
            continue
        count, name, marked = (not is_card(line) and _counted(line)) or ("1", line, False)
        if not lines and (named := _heroes_named(line if heroes else name, content)):
            heroes = named
        elif HEADING.fullmatch(squash(line)) and not is_card(name):
            continue
        elif (heroes or lines) and (marked or is_card(name) or (lines and name != line)):
            lines.append(Line(_by_name(name), _copies(count, name)))
        elif lines:
            raise InputError(f"line {number}, {line!r}, is not a card or a heading. Start a note with #.")
        elif name != line and is_card(name):
            lines.append(Line(_by_name(name), _copies(count, name)))
    return [Line(_likeliest(heroes, lines), 1), *lines] if heroes else lines


def lines_of(text: str, suffix: str, content: ChampionsContent) -> list[Line]:
    """The text shows its own format, as a browser or Notepad may save it under any name."""
    text, typed = text.strip(), text
    is_json = suffix == ".json" or bool(re.match(r'\{\s*"', text))
    try:
        if is_json:
            return list(_from_json(text))
        is_xml = suffix == ".o8d" or re.match(r"<(\?xml|deck|!--)", text)
        return _from_octgn(text, content) if is_xml else _from_text(typed, content)
    except (json.JSONDecodeError, ElementTree.ParseError, RecursionError) as error:
        raise InputError(f"it is not a valid {'.json' if is_json else '.o8d'} file: {error}.") from None
