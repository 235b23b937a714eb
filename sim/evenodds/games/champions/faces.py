"""Packing what is printed on the cards, a column at a time. Every side of every card has a face."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any, get_args

from evenodds.engine.content import Entry, Part, printed_name, printed_names
from evenodds.engine.game import Array
from evenodds.engine.records import as_numpy
from evenodds.errors import InputError, squash
from evenodds.games.champions.library import Text
from evenodds.games.champions.lineup import known, slug
from evenodds.games.champions.schema import Aspect, ChampionsContent, EncounterCard
from evenodds.games.champions.state import FACES, NONE, ChampionsRules
from evenodds.games.champions.terms import Icon, Keyword, Kind, Stat
from evenodds.games.champions.vocabulary import words

MAX_TRAITS = 63
MAX_ICONS = 4  # on a card, so that a whole deck's fit the byte that counts them
ALLY_LIMIT = 3
ALTER_EGO = "-alter-ego"
KINDS, KEYWORDS, ICONS = words(Kind), words(Keyword), words(Icon)
ASPECT_NUMBERS = {name: number for number, name in enumerate(("", *get_args(Aspect)))}
CARD_TABLES = ("heroes", "cards", "encounters", "villains", "schemes", "missions")


def _encounter_text(row: EncounterCard) -> str:
    """An attachment's ATK and SCH are a constant ability."""
    if row.kind != "attachment" or not (row.atk or row.sch):
        return row.abilities
    bonuses = [f"host gets {value} {name}" for name, value in (("ATK", row.atk), ("SCH", row.sch)) if value]
    return f"{row.abilities}|constant: {'; '.join(bonuses)}"


def texts_of(content: ChampionsContent) -> tuple[Text, ...]:
    """One for each face, in order."""
    texts = []
    for key, hero in content.heroes.items():
        where = f"heroes.{key}"
        texts.append(Text(key, Kind.HERO, f"{where}.abilities", hero.abilities))
        texts.append(
            Text(key + ALTER_EGO, Kind.ALTER_EGO, f"{where}.alter_ego_abilities", hero.alter_ego_abilities)
        )
    for key, card in content.cards.items():
        texts.append(Text(key, KINDS[card.kind], f"cards.{key}.abilities", card.abilities))
    for key, row in content.encounters.items():
        texts.append(Text(key, KINDS[row.kind], f"encounters.{key}.abilities", _encounter_text(row)))
    for table, kind in (
        ("villains", Kind.VILLAIN),
        ("schemes", Kind.MAIN_SCHEME),
        ("missions", Kind.SIDE_SCHEME),
    ):
        rows: Mapping[str, Any] = content.table(table)
        texts += [Text(key, kind, f"{table}.{key}.abilities", row.abilities) for key, row in rows.items()]
    if len(texts) >= FACES:
        raise InputError(f"the content has over {FACES - 1:,} card faces, which is the limit.")
    return tuple(texts)


@lru_cache(maxsize=8)
def _words_in(text: str) -> frozenset[str]:
    return frozenset(map(squash, re.findall(r'"[^"]+"|[^\s:;,()|]+', text)))


def traits_of(content: ChampionsContent, texts: Sequence[Text]) -> tuple[str, ...]:
    """The traits that matter: those that an ability or an identity names."""
    own = {each for hero in content.heroes.values() for each in (*hero.traits, *hero.alter_ego_traits)}
    tables = (content.cards, content.encounters, content.villains)
    printed = own | {each for table in tables for row in table.values() for each in row.traits}
    penalties = [mission.penalty for mission in content.missions.values()]
    named = _words_in("\n".join([*(text.abilities for text in texts), *penalties]))
    named |= {*map(squash, own), *(squash(row.teamwork) for row in content.encounters.values())}
    traits = sorted({slug(each) for each in printed if squash(each) in named})
    if len(traits) > MAX_TRAITS:
        raise InputError(f"abilities and heroes name {len(traits)} traits, and the limit is {MAX_TRAITS}.")
    return tuple(traits)


def check_cards(content: ChampionsContent) -> None:
    """What the tables' own columns cannot refuse."""
    tables: dict[str, str] = {}
    for table in CARD_TABLES:
        for key in content.table(table):
            if (other := tables.setdefault(squash(key), table)) != table:
                raise InputError(
                    f"{table}.{key}: {other} has a row with this key, and abilities name cards by key."
                )
    for table in ("cards", "encounters"):
        rows: Mapping[str, Any] = content.table(table)
        for key, row in rows.items():
            if row.kind in ("ally", "minion") and not (row.hp or getattr(row, "hp_per_player", 0)):
                raise InputError(f"{table}.{key}.hp: an ally or a minion needs at least 1 hit point.")
            if row.kind in ("event", "treachery") and not row.abilities:
                raise InputError(f"{table}.{key}.abilities: an event or a treachery needs an ability.")
    for key, card in content.cards.items():
        if len(card.icons) > MAX_ICONS:
            raise InputError(f"cards.{key}.icons: {len(card.icons)} icons, and the limit is {MAX_ICONS}.")
        if card.hero:
            known(card.hero, content.heroes, "hero", f"cards.{key}.hero")


@lru_cache(maxsize=256)
def _icons(icons: tuple[str, ...]) -> int:
    return sum(1 << 8 * ICONS[each] for each in icons)


class Printer:
    """Fills the faces. In `_set`, a column in capitals is a stat."""

    def __init__(
        self, content: ChampionsContent, rules: ChampionsRules, texts: Sequence[Text], traits: Sequence[str]
    ) -> None:
        self.content, self.players = content, content.options.players
        rules.face_count = len(texts) + 1
        self.faces = as_numpy(rules.faces)[: rules.face_count]
        self.numbers = {"": NONE} | {text.key: number for number, text in enumerate(texts, 1)}
        self.traits = {trait: 1 << bit for bit, trait in enumerate(traits)}
        self.titles, self.sets = {"": NONE}, {"": NONE}
        self.names = ["nothing"]
        for key, hero in content.heroes.items():
            self.names += [printed_name(key, hero), hero.alter_ego]
        for table in CARD_TABLES[1:]:
            self.names += printed_names(content.table(table))
        self._set(self.faces[1:], kind=[text.kind for text in texts])
        self._set(self.faces[1:], title=[self._title(name) for name in self.names[1:]])

    def print_all(self) -> None:
        first = 1 + 2 * len(self.content.heroes)
        self._heroes(self.faces[1:first:2], self.faces[2:first:2])
        fillers = (self._cards, self._encounters, self._villains, self._schemes, self._missions)
        for table, fill_table in zip(CARD_TABLES[1:], fillers, strict=True):
            rows = list(self.content.table(table).values())
            faces, first = self.faces[first : first + len(rows)], first + len(rows)
            self._set(faces, row=range(len(rows)))
            fill_table(faces, rows)

    def link(self, table: str, name: str, where: str) -> int:
        return self.numbers[known(name, self.content.table(table), f"row of {table}", where)]

    @staticmethod
    def _set(faces: Array, **columns: Any) -> None:
        for name, values in columns.items():
            if name.isupper():
                faces["stats"]["numbers"][:, Stat[name]] = values
            else:
                (faces["stats"] if name in ("keywords", "traits") else faces)[name] = values

    def _copy(self, faces: Array, rows: Sequence[Entry], *columns: str) -> None:
        self._set(faces, **{name: list(map(attrgetter(name.lower()), rows)) for name in columns})

    def _title(self, name: str) -> int:
        return self.titles.setdefault(squash(name), len(self.titles))

    def _set_number(self, name: str) -> int:
        return self.sets.setdefault(slug(name), len(self.sets))

    def _trait_bits(self, traits: Sequence[str]) -> int:
        return sum({self.traits.get(slug(each), 0) for each in traits}) if traits else 0

    def _links(self, table: str, column: str) -> list[int]:
        return [
            self.link(table, name, f"{table}.{key}.{column}") if (name := getattr(row, column)) else NONE
            for key, row in self.content.table(table).items()
        ]

    def _heroes(self, heroes: Array, alter_egos: Array) -> None:
        rows = list(self.content.heroes.values())
        self._copy(heroes, rows, "ATK", "THW", "HAND_SIZE")
        self._copy(alter_egos, rows, "REC")
        self._set(heroes, DEF=[row.defense for row in rows], back=range(2, 2 * len(rows) + 1, 2))
        self._set(alter_egos, HAND_SIZE=[row.alter_ego_hand_size for row in rows], back=heroes["back"] - 1)
        self._set(heroes, traits=[self._trait_bits(row.traits) for row in rows])
        self._set(alter_egos, traits=[self._trait_bits(row.alter_ego_traits) for row in rows])
        hit_points = [row.hp for row in rows]
        for faces in (heroes, alter_egos):
            self._set(
                faces, row=range(len(rows)), HP=hit_points, printed_hp=hit_points, ALLY_LIMIT=ALLY_LIMIT
            )
            self._set(faces, alias=alter_egos["title"], keywords=1 << Keyword.UNIQUE)

    def _printed(self, faces: Array, table: str) -> None:
        rows: Mapping[str, Any] = self.content.table(table)
        keywords = [0] * len(rows)
        for index, (key, row) in enumerate(rows.items()):
            for each in row.keywords:
                keywords[index] |= 1 << KEYWORDS[known(each, KEYWORDS, "keyword", f"{table}.{key}.keywords")]
        self._set(faces, keywords=keywords, traits=[self._trait_bits(row.traits) for row in rows.values()])
        self._set(faces, back=self._links(table, "back"), printed_hp=[row.hp for row in rows.values()])

    def _switch_off(self, faces: Array, rows: Sequence[Part]) -> None:
        for index, row in enumerate(rows):
            if not row.enabled:
                face = faces[index : index + 1]
                self._set(face, off=True, hand_triggers=0, entry=0, action=0)
                self._set(face["script"], end=face["script"]["first"], triggers=0)

    def _cards(self, faces: Array, rows: Sequence[Any]) -> None:
        self._printed(faces, "cards")
        self._switch_off(faces, rows)
        self._copy(faces, rows, "ATK", "THW", "HP", "cost", "attack_cost", "thwart_cost")
        self._copy(faces, rows, "uses", "counters", "max_in_play", "deck_limit")
        self._set(
            faces,
            alias=[self._title(row.subtitle) for row in rows],
            aspect=[ASPECT_NUMBERS[row.aspect] for row in rows],
            doubles=[ASPECT_NUMBERS[row.doubles] for row in rows],
            signature=[bool(row.hero) for row in rows],
            icons=[_icons(row.icons) if row.enabled or row.kind != "resource" else 0 for row in rows],
        )

    def _encounters(self, faces: Array, rows: Sequence[Any]) -> None:
        heroes = {slug(key) for key in self.content.heroes}
        self._printed(faces, "encounters")
        self._switch_off(faces, rows)
        self._copy(faces, rows, "RETALIATE", "boost")
        self._set(
            faces,
            ATK=[row.atk * (row.kind != "attachment") for row in rows],
            SCH=[row.sch * (row.kind != "attachment") for row in rows],
            HP=[row.hp + row.hp_per_player * self.players for row in rows],
            threat=[row.threat + (row.threat_per_player + row.hinder) * self.players for row in rows],
            set=[self._set_number(row.set) for row in rows],
            signature=[row.kind == "obligation" and slug(row.set) in heroes for row in rows],
        )
        for index, (key, row) in enumerate(self.content.encounters.items()):
            for icon in row.icons:
                faces["stats"]["numbers"][index, Stat[icon.upper()]] += 1
            if row.teamwork:
                trait = known(row.teamwork, self.traits, "trait", f"encounters.{key}.teamwork")
                faces["teamwork"][index] = self.traits[trait]

    def _villains(self, faces: Array, rows: Sequence[Any]) -> None:
        self._printed(faces, "villains")
        self._copy(faces, rows, "ATK", "SCH", "RETALIATE")
        self._set(faces, HP=[row.hp * self.players for row in rows], next=self._links("villains", "next"))

    def _schemes(self, faces: Array, rows: Sequence[Any]) -> None:
        self._set(
            faces,
            TARGET=[row.target * self.players for row in rows],
            threat=[row.threat * self.players for row in rows],
            escalation=[row.escalation * self.players for row in rows],
            set=[self._set_number(row.set) for row in rows],
            next=self._links("schemes", "next"),
        )

    def _missions(self, faces: Array, rows: Sequence[Any]) -> None:
        self._set(faces, threat=[row.threat * self.players for row in rows])
