"""From a deck list to a legal row of `decks`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from evenodds.engine.content import printed_name
from evenodds.engine.editing import overlay
from evenodds.engine.texts import read_text
from evenodds.errors import InputError, find, nearest, slug, squash
from evenodds.games.champions import lineup
from evenodds.games.champions.deckfiles import MAX_LINES, Line, Printing, lines_of, printings
from evenodds.games.champions.schema import ChampionsContent

MAX_BYTES = 1_000_000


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
        twin = content.heroes.get(find(identities[0].name, content.heroes) or "")
        other = f", only the one who is {twin.alter_ego}" if twin else ""
        raise InputError(
            f"the hero {identities[0]} is not implemented{other}. Add the hero and the signature cards "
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
    lines: Sequence[Line], content: ChampionsContent, substitutes: Mapping[str, str], used: set[str]
) -> dict[str, object]:
    if len(lines) > MAX_LINES:
        raise InputError(f"it lists over {MAX_LINES:,} cards, which is the limit.")
    hero, cards, missing, swaps = _hero(lines, content), Counter[str](), set[str](), set[str]()
    for printing, copies in lines:
        if printing.identity or copies == 0:
            continue
        row = _row(printing, content)
        spellings = filter(None, (printing.code, str(printing), printing.name))
        if old := next(filter(None, (find(each, substitutes) for each in spellings)), None):
            row = lineup.known(substitutes[old], content.cards, "card", f"--substitute {old}")
            swaps.add(f"{printed_name(row, content.cards[row])} stands in for {printing.name}")
            used.add(old)
        if row is None:
            namesake = printing.pack and find(printing.name, content.cards)
            missing.add(str(printing) if namesake else printing.name)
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
    decks, used, names = {}, set[str](), list[str]()
    for seat, path in enumerate(map(Path, paths), 1):
        text = read_text(path, MAX_BYTES)
        try:
            lines = lines_of(text, path.suffix.lower(), content)
            names += [line.printing.name for line in lines]
            decks[f"seat-{seat}-{slug(path.stem)}"] = _deck(lines, content, substitutes, used)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    for old in substitutes.keys() - used:
        raise InputError(f"--substitute {old}: no deck has that card. {nearest(old, names)}")
    return overlay(
        content, {"decks": decks, "options": {"decks": [*decks, *content.options.decks[len(decks) :]]}}
    )
