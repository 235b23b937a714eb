"""The cards that a roster file lists, by export code or by name."""

import csv
import difflib
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from evenodds.engine.content import printed_name
from evenodds.errors import nearest, slug, squash
from evenodds.games.crisis_protocol.lineups import TABLES
from evenodds.games.crisis_protocol.schema import CharacterRow, CrisisContent

CODE_DIGITS = 8
READ_LENGTH = 200  # of a line that names a card
KINDS = dict(zip(("01", "02", "03"), TABLES, strict=True))  # a code's fifth and sixth digits
CODE = re.compile(r"(?<!\d)\d{5,}(?!\d)")  # spreadsheets drop the leading zeros
HEADING = re.compile(  # squashed
    r"\d*(characters?|(team)?tactics?(cards?)?|(secure|extract(ion)?)s?(cris[ie]s)?(cards?)?|cris[ie]s(cards?)?)\d*"
    r"|(affiliations?|total).*"
)
BULLET = re.compile(r"^(\W|\d+[.)]|1\s*[xX]\s)+")
TITLE = re.compile(r"\b(roster|list|squad|team)\b", re.IGNORECASE)
REMARKS = re.compile(r"threat|restricted|leader(ship)?|core|set|map|pts|points|x1|[a-z]|\d{1,2}|20[12]\d")
ALIKE = 0.75  # Steven and Steve, or Romanova and Romanoff


class Card(NamedTuple):
    table: str
    code: str
    name: str
    alter_ego: str = ""
    key: str = ""  # if it is implemented
    threat: int | None = None  # as printed, if that is known

    def __str__(self) -> str:
        return f"{self.name} ({self.alter_ego})" if self.alter_ego not in ("", self.name) else self.name


class Listed(NamedTuple):
    line: int
    spellings: tuple[str, ...]  # by which a substitute may name it
    card: Card | None
    problem: str = ""  # if there is no card


@cache
def _printed() -> list[Card]:
    """The cards of the whole game, by name alone."""
    with (Path(__file__).parent / "export_codes.csv").open(encoding="utf-8", newline="") as file:
        return [
            Card(KINDS[row["code"][4:6]], row["code"], row["name"], row["alter_ego"])
            for row in csv.DictReader(file)
        ]


def _is_called(card: Card, words: Sequence[str]) -> bool:
    known = slug(card.alter_ego).split("-")
    return all(difflib.get_close_matches(word, known, cutoff=ALIKE) for word in words)


class Catalogue:
    """The implemented cards, and after them the rest of the game's."""

    def __init__(self, content: CrisisContent) -> None:
        self.by_code: dict[str, Card] = {}
        self.by_name: dict[str, list[Card]] = {}
        for table in TABLES:
            for key, row in getattr(content, table).items():
                card = Card(table, row.code and row.code.zfill(CODE_DIGITS), printed_name(key, row), key=key)
                if isinstance(row, CharacterRow):
                    threat = None if row.sources.get("threat") == "user" else row.threat
                    card = card._replace(alter_ego=row.alter_ego, threat=threat)
                self._add(card, key, *getattr(row, "also_named", ()))
        for card in (each for each in _printed() if each.code not in self.by_code):
            words = slug(card.alter_ego).split("-")
            added = (
                each
                for each in self.by_name.get(squash(card.name), ())
                if each.key and each.table == card.table and (not each.alter_ego or _is_called(each, words))
            )
            if own := next(added, None):  # the user's row, which has no code
                self.by_code[card.code] = own
            else:
                self._add(card)

    def _add(self, card: Card, *other_names: str) -> None:
        self.by_code[card.code] = card
        for name in {squash(each) for each in (card.name, *other_names)}:
            self.by_name.setdefault(name, []).append(card)

    def coded(self, line: int, digits: str) -> Listed:
        code = digits.zfill(CODE_DIGITS)
        if card := self.by_code.get(code):
            return Listed(line, (code, code.lstrip("0"), str(card), card.name), card)
        return Listed(line, (code, digits), None, f"no card that we know of has the code {digits}.")

    def named(self, line: int, text: str) -> Listed:
        """A name, and after it any alter ego, threat and remarks."""
        text = " ".join(text.split())[:READ_LENGTH]
        ends = [word.end() for word in re.finditer(r"\w+", text)]
        end = next((end for end in reversed(ends) if squash(text[:end]) in self.by_name), None)
        if end is None:
            name = re.sub(r"(?i)\s*(\(.*|\W*(threat\W*)?\b\d\d?\W*)$", "", text)
            return Listed(
                line, (text, name), None, f"{name!r} is not a card that we know of. {self.hint(name)}"
            )
        name, words = text[:end], [word for word in slug(text[end:]).split("-") if word]
        person = [word for word in words if not REMARKS.fullmatch(word)]
        namesakes = self.by_name[squash(name)]
        cards = [each for each in namesakes if _is_called(each, person)]
        threat = next((int(word) for word in words if re.fullmatch(r"\d\d?", word)), None)
        if cards and threat is not None and not person:
            cards = self._of_threat(cards, threat)
        if cards and (len(cards) == 1 or threat is None or cards[0].threat in (None, threat) or person):
            return Listed(line, (text, cards[0].code, str(cards[0]), name), cards[0])
        either = " or ".join(map(str, cards or namesakes))
        why = (
            f"{cards[0]} has threat {cards[0].threat}. It could be" if cards else "The cards of that name are"
        )
        return Listed(line, (text, name), None, f"{text!r} is not clear. {why} {either}. Write which.")

    def _of_threat(self, cards: list[Card], threat: int) -> list[Card]:
        """Exports carry stale threats. A wrong one matters only where it could point to another version."""
        if fitting := [each for each in cards if each.key and each.threat in (None, threat)]:
            return fitting
        if len(cards) > 1:
            return cards
        versions = (each for each in self.by_code.values() if squash(cards[0].name) in squash(each.name))
        others = [each for each in versions if each.table == "characters" and each.threat in (None, threat)]
        return list(dict.fromkeys([*cards, *others]))

    def namesakes(self, card: Card) -> list[Card]:
        return self.by_name[squash(card.name)]

    def hint(self, name: str) -> str:
        return nearest(name, [cards[0].name for cards in self.by_name.values()])

    def in_line(self, number: int, line: str) -> list[Listed]:
        codes = CODE.findall(line)
        if any(code.zfill(CODE_DIGITS) in self.by_code for code in codes) or (codes and not _has_words(line)):
            stray = [] if _has_words(line) else re.findall(r"(?<!\d)\d{3,4}(?!\d)", line)
            return [self.coded(number, code) for code in codes + stray]
        return [self.named(number, BULLET.sub("", line))]


def _has_words(line: str) -> bool:
    return bool(re.search(r"[^\W\d]", line))


def _is_title(catalogue: Catalogue, line: str, below: Sequence[str]) -> bool:
    """Whether the first line names the roster. It may well hold a date, or the name of a card."""
    codes, following = CODE.findall(line), next((each for each in below if each), "")
    card = catalogue.in_line(0, line)[0].card
    if len(codes) > 1 or not following or HEADING.fullmatch(squash(line)):
        return False
    if codes and card:
        return _has_words(line) and squash(card.name) not in squash(line)
    if squash(following).lstrip("0123456789").startswith("character") or len(CODE.findall(following)) > 1:
        return True
    set_apart = not below[0] or bool(CODE.search(following) or HEADING.fullmatch(squash(following)))
    return not card and (bool(TITLE.search(line)) or (set_apart and not re.search(r"\W\d\W*$", line)))


def listed_in(text: str, catalogue: Catalogue) -> Iterator[Listed]:
    """Every line is a title, a heading, a note or cards."""
    lines = [line.strip() if re.search(r"\w", line) else "" for line in text.splitlines()]
    kept = [
        (number, line) for number, line in enumerate(lines, 1) if line and not line.startswith(("#", "//"))
    ]
    if kept and _is_title(catalogue, kept[0][1], lines[kept[0][0] :]):
        kept = kept[1:]
    headings = {number for number, line in kept if HEADING.fullmatch(squash(line))}
    opens = next(
        (
            number
            for number, line in kept
            if len(CODE.findall(line)) > 1 or (number in headings and "character" in squash(line))
        ),
        0,
    )
    for number, line in kept:
        for each in catalogue.in_line(number, line) if number not in headings or CODE.search(line) else ():
            if (
                each.card or number >= opens
            ):  # above the characters or the codes, there may be more of a title
                yield each
