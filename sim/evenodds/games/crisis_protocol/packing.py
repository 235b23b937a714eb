"""From content to the rules record."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sized
from enum import IntEnum
from functools import cache, lru_cache
from itertools import product
from typing import Any

from evenodds.engine.content import Entry, Part, printed_name, printed_names
from evenodds.engine.game import Names
from evenodds.engine.records import fill, new
from evenodds.errors import InputError, slug, squash
from evenodds.games.crisis_protocol import components
from evenodds.games.crisis_protocol.components import (
    CARD_SIDES,
    MAX_COST,
    MAX_IN_PLAY,
    NONE,
    TABLE,
    Character,
    CrisisRules,
    Kind,
    Scoring,
    Shape,
    Squads,
    thousandths,
)
from evenodds.games.crisis_protocol.layouts import pack_terrain
from evenodds.games.crisis_protocol.library import Text, library
from evenodds.games.crisis_protocol.lineups import TYPES, alter_ego, in_play_first, known, lineups
from evenodds.games.crisis_protocol.narration import INCHES
from evenodds.games.crisis_protocol.schema import CrisisContent
from evenodds.games.crisis_protocol.words import AttackType, Condition, Tool, Trait, spelled

MILLIMETRES = 25.4  # to the inch
ASSIGNED = {"rolled": NONE, "seat-1": 0, "seat-2": 1}
EDGES = ("south", "east", "north", "west")
CARD_TABLES = {
    "attacks": Kind.ATTACK,
    "powers": Kind.SUPERPOWER,
    "tactics": Kind.TACTIC,
    "crises": Kind.CRISIS,
}
NAMED = re.compile(r"\bnamed ([\w-]+)")


def _limit(rows: Sized, most: int, where: str, what: str) -> None:
    if len(rows) > most:
        raise InputError(f"{where}: there are {len(rows)} {what}, and the limit is {most}.")


@lru_cache(maxsize=4096)
def _set_of(words: tuple[str, ...], members: type[IntEnum], where: str) -> int:
    values = spelled(members)
    return sum({1 << values[known(word, values, members.__name__.lower(), where)] for word in words})


def _bit(number: int) -> int:
    """Every row that cannot be in play shares the last bit of a set."""
    return 1 << min(number, MAX_IN_PLAY)


class Index:
    """The number of each name in a list."""

    def __init__(self, names: Iterable[str], what: str) -> None:
        self.names, self.what = tuple(names), what
        self.numbers = {squash(name): number for number, name in reversed([*enumerate(self.names)])}
        self.numbers |= {name: number for number, name in enumerate(self.names)}

    def number(self, name: str, where: str = "") -> int:
        found = self.numbers.get(name, self.numbers.get(squash(name)))
        return self.numbers[known(name, self.names, self.what, where)] if found is None else found

    def members(self, names: Iterable[str]) -> int:
        return sum({1 << self.number(name) for name in names})


@cache
def _sides(side: str, form: str) -> int:
    return sum(
        1 << injured + 2 * transformed
        for injured, each_side in enumerate(("healthy", "injured"))
        for transformed, each_form in enumerate(("normal", "transformed"))
        if side in ("both", each_side) and form in ("both", each_form)
    )


@lru_cache(maxsize=1024)
def _arsenals(attacks: tuple[tuple[int, int, int], ...]) -> Any:
    """From the sides, the cost and the range of each of a character's attacks."""
    arsenals = new(Character).arsenals
    for slot, (sides, cost, range_) in enumerate(attacks):
        for side, budget in product(range(CARD_SIDES), range(cost, MAX_COST + 1)):
            if sides >> side & 1:
                arsenal = arsenals[side][budget]
                fill(arsenal, slots=arsenal.slots | 1 << slot, longest=max(arsenal.longest, range_))
    return arsenals


def _texts(content: CrisisContent) -> Iterator[Text]:
    """Attacks come first among the cards, so that an attack's row is also its card."""
    for table, kind in CARD_TABLES.items():
        for number, (key, row) in enumerate(getattr(content, table).items()):
            own = Kind[row.kind.upper()] if kind == Kind.SUPERPOWER else kind
            yield Text(own, number, f"{table}.{key}.effect", row.effect)


class Packer:
    def __init__(self, content: CrisisContent, rules: CrisisRules) -> None:
        self.content, self.rules = content, rules
        rows, texts = content.characters, tuple(_texts(content))
        self.aliases = {
            key: (slug(printed_name(key, row)), slug(alter_ego(content, key))) for key, row in rows.items()
        }
        affiliations = sorted({slug(each) for row in rows.values() for each in row.affiliations})
        _limit(rows, components.MAX_CHARACTERS, "characters", "rows")
        _limit(content.attacks, components.MAX_ATTACK_CARDS, "attacks", "rows")
        _limit(content.crises, components.MAX_CRISES, "crises", "rows")
        _limit(affiliations, components.MAX_AFFILIATIONS, "characters", "affiliations")
        _limit(texts, components.MAX_CARDS, "attacks", "attacks, powers, tactics and crises")
        self.characters, self.affiliations = Index(rows, "character"), Index(affiliations, "affiliation")
        self.alias_list = Index(sorted({each for pair in self.aliases.values() for each in pair}), "alias")
        self.library = library(texts, tuple(content.attacks), self.affiliations.names, self.alias_list.names)
        self.library.copy_to(rules)
        self.card_names: list[str] = []

    def owner(self, name: str, where: str) -> Character:
        return self.rules.characters[self.characters.number(name, where)]

    def next_card(self, key: str, row: Entry, where: str, affiliation: str = "") -> components.Card:
        card = self.rules.cards[len(self.card_names)]
        self.card_names.append(printed_name(key, row))
        card.enabled = not isinstance(row, Part) or row.enabled
        card.affiliation = (
            self.affiliations.number(affiliation, f"{where}.affiliation") if affiliation else NONE
        )
        return card

    def pack_characters(self) -> None:
        namesakes: dict[str, int] = defaultdict(int)
        for index, (_, ego) in enumerate(self.aliases.values()):
            namesakes[squash(ego)] |= _bit(index)
        for index, (key, row) in enumerate(self.content.characters.items()):
            where, (name, ego) = f"characters.{key}", self.aliases[key]
            immune = _set_of(row.immune, Condition, f"{where}.immune")
            fill(
                self.rules.characters[index],
                radius=thousandths(row.base / MILLIMETRES / 2),
                threat=row.threat,
                size=row.size,
                speed=Tool[row.speed.upper()],
                defence=[row.physical, row.energy, row.mystic],
                stamina=[row.stamina, row.injured_stamina or row.stamina],
                immune=[
                    immune,
                    immune | _set_of(row.immune_transformed, Condition, f"{where}.immune_transformed"),
                ],
                traits=_set_of(row.traits, Trait, f"{where}.traits") | bool(row.parent) << Trait.GRUNT,
                affiliations=self.affiliations.members(map(slug, row.affiliations)),
                name=self.alias_list.number(name),
                alter_ego=self.alias_list.number(ego),
                namesakes=namesakes[squash(ego)],
                grunt=NONE,
            )
            if not row.parent and self.rules.characters[index].traits >> Trait.GRUNT & 1:
                raise InputError(f"{where}.parent: a grunt needs a parent.")
        for index, (key, row) in enumerate(self.content.characters.items()):
            if row.parent:
                self.owner(row.parent, f"characters.{key}.parent").grunt = index

    def pack_attacks(self) -> None:
        held: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
        for number, (key, row) in enumerate(self.content.attacks.items()):
            where = f"attacks.{key}"
            if not row.type:
                raise InputError(f"{where}.type: an attack needs a type: physical, energy or mystic.")
            card = self.next_card(key, row, where)
            card.sides, card.types = _sides(row.side, row.form), _set_of(row.type, AttackType, where)
            card.shape, card.range, card.strength, card.cost = (
                Shape[row.shape.upper()],
                row.range,
                row.strength,
                row.cost,
            )
            card.ignores_sight, card.ignores_cover = row.ignores_sight, row.ignores_cover
            if row.character:
                index = self.characters.number(row.character, f"{where}.character")
                owner, attacks = self.rules.characters[index], held[index]
                attacks.append((card.sides if row.enabled else 0, row.cost, row.range))
                _limit(attacks, components.MAX_ATTACKS, where, "on one character")
                owner.attacks[owner.attack_count] = number
                owner.attack_count += 1
        for index, attacks in held.items():
            self.rules.characters[index].arsenals = _arsenals(tuple(attacks))

    def pack_powers(self) -> None:
        for key, row in self.content.powers.items():
            where = f"powers.{key}"
            owner = self.owner(row.character, f"{where}.character")
            _limit(range(owner.power_count + 1), components.MAX_POWERS, where, "on one character")
            owner.powers[owner.power_count] = len(self.card_names)
            owner.power_count += 1
            card = self.next_card(key, row, where, row.affiliation)
            card.sides = _sides(row.side, row.form)
            if row.kind == "leadership":
                if card.affiliation == NONE:
                    raise InputError(f"{where}.affiliation: a leadership needs an affiliation.")
                owner.leads |= 1 << card.affiliation

    def pack_tactics(self) -> None:
        self.rules.first_tactic, named = len(self.card_names), defaultdict[str, int](int)
        for index, pair in enumerate(self.aliases.values()):
            for alias in pair:
                named[squash(alias)] |= _bit(index)
        for number, (key, row) in enumerate(self.content.tactics.items()):
            self.next_card(key, row, f"tactics.{key}", row.affiliation)
            aliases = NAMED.findall(row.effect) if number < MAX_IN_PLAY else []
            for slot, alias in enumerate(aliases[: components.MAX_NAMED]):
                self.rules.named_by[number][slot] = named[squash(alias)]

    def pack_crises(self) -> None:
        for number, (key, row) in enumerate(self.content.crises.items()):
            x, y = ([thousandths(each) for each in along] for along in (row.x, row.y))
            if len(x) != len(y) or not all(0 <= each <= TABLE for each in x + y):
                raise InputError(f"crises.{key}: x and y need a number from 0 to 36 for each token.")
            _limit(x, components.MAX_MAP, f"crises.{key}.x", "tokens")
            fill(
                self.rules.crises[number],
                card=len(self.card_names),
                scoring=Scoring[row.scoring.upper()],
                holder_traits=_set_of(row.holder_traits, Trait, f"crises.{key}.holder_traits"),
                token_count=len(x),
                x=x,
                y=y,
                **{
                    name: getattr(row, name)
                    for name in ("threat", "points", "far_points", "max_held", "surcharge")
                },
            )
            self.next_card(key, row, f"crises.{key}")

    def pack_rosters(self) -> None:
        tactics, crises = Index(self.content.tactics, "tactic"), Index(self.content.crises, "crisis")
        for seat, lineup in enumerate(lineups(self.content)):
            fill(
                self.rules.rosters[seat],
                characters=self.characters.members(lineup.characters),
                tactics=tactics.members(lineup.tactics),
                crises=[crises.members(lineup.crises[type_]) for type_ in TYPES],
                pinned_squad=lineup.pinned_squad,
                pinned_tactics=lineup.pinned_tactics,
            )


def _pack_options(content: CrisisContent, rules: CrisisRules) -> None:
    options = content.options
    ranges = [0, *map(thousandths, options.ranges)]
    if len(ranges) != components.MAX_RANGE + 1 or ranges != sorted(set(ranges)) or ranges[-1] > TABLE:
        raise InputError("ranges: give five rising lengths, of at most 36 inches.")
    copied = (
        "points_to_win last_round draw_round max_power round_power actions tactics_taken collision_damage "
    )
    copied += "collision_by_size deploy_touching threat second_player_points scatter_terrain"
    fill(
        rules,
        ranges=ranges,
        dazed_keep_power=options.dazed_keep_power,
        tools=[*map(thousandths, (options.short_tool, options.medium_tool, options.long_tool))],
        squads=Squads[options.squads.upper()],
        draft_priority=ASSIGNED[options.draft_priority],
        round_priority=ASSIGNED[options.round_priority],
        **{name: getattr(options, name) for name in copied.split()},
    )


def pack(content: CrisisContent, rules: CrisisRules) -> Names:
    content = in_play_first(content)
    packer = Packer(content, rules)
    packer.pack_characters()
    packer.pack_attacks()
    packer.pack_powers()
    packer.pack_tactics()
    packer.pack_crises()
    packer.pack_rosters()
    _pack_options(content, rules)
    return {
        "character": printed_names(content.characters),
        "affiliation": [each.replace("-", " ").title() for each in packer.affiliations.names],
        "card": packer.card_names,
        "attack": list(content.attacks),
        "power": list(content.powers),
        "tactic_key": list(content.tactics),
        "tactic": printed_names(content.tactics),
        "crisis": printed_names(content.crises),
        "terrain": pack_terrain(content, rules),
        "condition": [each.name.title() for each in Condition],
        "edge": EDGES,
        "holder": ("seat 1", "seat 2"),
        "inches": INCHES,
        "node": packer.library.origins,
    }
