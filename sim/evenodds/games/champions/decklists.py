"""Deck lists as players export them: MarvelCDB's JSON and text, and OCTGN's .o8d."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from evenodds.engine.content import printed_name
from evenodds.engine.editing import overlay
from evenodds.errors import InputError, find, nearest, slug, squash
from evenodds.games.champions import lineup
from evenodds.games.champions.schema import ChampionsContent

MAX_BYTES = 1 << 20
OUT_OF_DECK = ("nemesis", "setup", "special")  # sections that OCTGN's editor adds


class Printing(NamedTuple):
    """A player card in one pack. `row` is its key, if it is built in."""

    code: str
    name: str
    pack: str
    identity: str
    row: str
    octgn: str


class Line(NamedTuple):
    printing: Printing
    copies: int


@cache
def printings() -> list[Printing]:
    with (Path(__file__).parent / "content" / "printings.csv").open(encoding="utf-8", newline="") as file:
        return [Printing(**row) for row in csv.DictReader(file)]


def _unlisted(name: str, identity: bool = False) -> Printing:
    return Printing("", name, "", "1" * identity, "", "")


def _copies(count: object, name: str) -> int:
    if not (whole := re.fullmatch(r"(\d{1,4})(\.0+)?", str(count).strip())):
        raise InputError(f"the count of {name} is {count!r}, and it must be a whole number of copies.")
    return int(whole[1])


def _from_json(text: str) -> Iterator[Line]:
    deck, by_code = json.loads(text), {each.code: each for each in printings()}
    hero = isinstance(deck, dict) and (deck.get("hero_code") or deck.get("investigator_code"))
    if not hero or not isinstance(deck.get("slots"), dict):
        raise InputError("a MarvelCDB deck needs hero_code and slots.")
    yield Line(by_code.get(str(hero)) or _unlisted(str(deck.get("hero_name") or hero), identity=True), 1)
    for code, count in deck["slots"].items():
        yield Line(by_code.get(code) or _unlisted(code), _copies(count, code))


def _from_octgn(text: str) -> Iterator[Line]:
    by_id, first = {each.octgn: each for each in printings() if each.octgn}, True
    for section in ElementTree.fromstring(text).iter("section"):
        for card in section.iter("card") if squash(section.get("name", "")) not in OUT_OF_DECK else ():
            name = (card.text or "").strip()
            hero = first and any(each.identity and squash(each.name) == squash(name) for each in printings())
            yield Line(
                by_id.get(card.get("id", "").lower()) or _unlisted(name, hero),
                _copies(card.get("qty", 1), name),
            )
            first = False


def _by_name(name: str, pack: str) -> Printing:
    """Cards share names, so the pack settles which is meant. Without one, it is the built-in card."""
    names = {squash(name), squash(name.partition(":")[0])}
    found = [each for each in printings() if not each.identity and squash(each.name) in names]
    found = [each for each in found if squash(each.pack) == squash(pack)] or sorted(
        found, key=lambda each: not each.row
    )
    return found[0] if found else _unlisted(name)


def _from_text(text: str, content: ChampionsContent) -> Iterator[Line]:
    heroes = {squash(each.name): each for each in reversed(printings()) if each.identity}
    heroes |= {
        squash(printed_name(key, row)): Printing("", key, "", "1", key, "")
        for key, row in content.heroes.items()
    }
    hero, listing = None, False
    for line in map(str.strip, text.splitlines()):
        if card := re.fullmatch(r"(\d+)\s*[xX\u00d7]\s+(.+?)(?:\s*\(([^()]*)\))?", line):
            listing = True
            yield Line(_by_name(card[2], card[3] or ""), _copies(card[1], card[2]))
        elif not listing:
            hero = heroes.get(squash(line), hero)
    if hero:
        yield Line(hero, 1)


def _lines(path: Path, content: ChampionsContent) -> list[Line]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is over {MAX_BYTES:,} bytes, which is too large for a deck list.")
        text = path.read_text("utf-8-sig").strip()
        if path.suffix.lower() == ".json":
            return list(_from_json(text))
        return list(_from_octgn(text) if path.suffix.lower() == ".o8d" else _from_text(text, content))
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8 text. Save it as UTF-8.") from None
    except (json.JSONDecodeError, ElementTree.ParseError, RecursionError) as error:
        raise InputError(f"it is not a valid {path.suffix} file: {error}.") from None


def _row(printing: Printing, content: ChampionsContent) -> str | None:
    """The built-in row, or one that the user has added under the card's name."""
    table = content.table("heroes" if printing.identity else "cards")
    if printing.row in table:
        return printing.row
    built_in = {each.row for each in printings()}
    own = (
        key
        for key, row in table.items()
        if key not in built_in and squash(printing.name) in (squash(key), squash(row.name))
    )
    return next(own, None)


def _hero(lines: Sequence[Line], content: ChampionsContent) -> str:
    identities = [line.printing for line in lines if line.printing.identity]
    if not identities:
        raise InputError("it names no hero. A deck list is MarvelCDB's .json or text, or an .o8d file.")
    hero = _row(identities[0], content)
    if hero is None:
        raise InputError(
            f"the hero {identities[0].name} is not implemented. Add the hero and the signature cards "
            f"as content (--content), or play one of: {', '.join(content.heroes)}."
        )
    return hero


def _with_signature(content: ChampionsContent, hero: str, cards: Counter[str]) -> Counter[str]:
    """Check the signature cards by name, since a text list does not tell their printings apart."""
    signature = lineup.signature_cards(content, hero)
    listed, needed = Counter[str](), Counter[str]()
    for key, copies in signature.items():
        needed[printed_name(key, content.cards[key])] += copies
        listed[printed_name(key, content.cards[key])] += cards[key]
    for name, copies in needed.items():
        if listed[name] != copies:
            raise InputError(
                f"{listed[name]} of {name}, and a deck holds exactly its hero's signature cards: "
                f"{copies} of that."
            )
    return Counter({key: copies for key, copies in cards.items() if key not in signature})


def _deck(
    path: Path, content: ChampionsContent, substitutes: Mapping[str, str], used: set[str]
) -> dict[str, object]:
    lines = _lines(path, content)
    hero, cards, missing, swaps = _hero(lines, content), Counter[str](), set[str](), set[str]()
    for printing, copies in lines:
        if printing.identity or copies == 0:
            continue
        row = _row(printing, content)
        if old := find(printing.name, substitutes) or (printing.code and find(printing.code, substitutes)):
            row = lineup.known(substitutes[old], content.cards, "card", f"--substitute {old}")
            swaps.add(f"{printed_name(row, content.cards[row])} stands in for {printing.name}")
            used.add(old)
        if row is None:
            namesake = printing.pack and find(printing.name, content.cards)
            missing.add(f"{printing.name} ({printing.pack})" if namesake else printing.name)
        else:
            cards[row] += copies
    if missing:
        raise InputError(
            f"these cards are not implemented: {', '.join(sorted(missing))}. Replace each with "
            "--substitute OLD=NEW, or add it as a row of the table cards with --content."
        )
    cards = _with_signature(content, hero, cards)
    lineup.check_deck(content, hero, cards, "it breaks a deck-building rule")
    listed = [f"{cards[key]}x {key}" for key in content.cards if cards[key]]
    return {"hero": hero, "cards": listed, "substitutions": sorted(swaps)}


def read_decks(
    content: ChampionsContent, paths: Sequence[Path], substitutes: Mapping[str, str]
) -> ChampionsContent:
    """The content with a deck row for each path, and the seats set to play them."""
    if len(paths) > content.options.players:
        raise InputError(
            f"{len(paths)} decks for {content.options.players} players. Give --players {len(paths)}."
        )
    decks, used = {}, set[str]()
    for seat, path in enumerate(map(Path, paths), 1):
        try:
            decks[f"seat-{seat}-{slug(path.stem)}"] = _deck(path, content, substitutes, used)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    for old in substitutes.keys() - used:
        names = [line.printing.name for path in paths for line in _lines(Path(path), content)]
        raise InputError(f"--substitute {old}: no deck has that card. {nearest(old, names)}")
    return overlay(
        content, {"decks": decks, "options": {"decks": [*decks, *content.options.decks[len(decks) :]]}}
    )
