"""From content to the rules record."""

import re
from collections.abc import Iterable, Mapping, Sized
from enum import IntEnum
from itertools import combinations

from evenodds.engine.content import printed_name, printed_names
from evenodds.engine.game import Names
from evenodds.engine.records import fill
from evenodds.errors import InputError, slug, squash
from evenodds.games.crisis_protocol import components
from evenodds.games.crisis_protocol.components import (
    INCH,
    NONE,
    TABLE,
    CrisisRules,
    Kind,
    Scoring,
    Shape,
    Squads,
)
from evenodds.games.crisis_protocol.lineups import TYPES, alter_ego, known, lineups
from evenodds.games.crisis_protocol.narration import INCHES
from evenodds.games.crisis_protocol.schema import CharacterCard, CrisisContent, TerrainRow
from evenodds.games.crisis_protocol.words import (
    VOCABULARY,
    AttackType,
    Condition,
    Cost,
    Filter,
    Test,
    Tool,
    Trait,
    Trigger,
    Who,
    spelled,
)
from evenodds.kit.compiler import Compiler
from evenodds.kit.programs import END, FAILS

MILLIMETRES = 25.4  # to the inch
MIN_TERRAIN = 12
MAX_PRICE = 30
ASSIGNED = {"rolled": NONE, "seat-1": 0, "seat-2": 1}
EDGES = ("south", "east", "north", "west")
ATTACK_STEPS = {each for each in Trigger if Trigger.TARGETING <= each <= Trigger.AFTER_ATTACK} - {
    Trigger.TARGETED
}


def _thousandths(inches: float) -> int:
    return round(inches * INCH)


def _limit(rows: Sized, most: int, where: str, what: str) -> None:
    if len(rows) > most:
        raise InputError(f"{where}: there are {len(rows)} {what}, and the limit is {most}.")


def _set_of(words: Iterable[str], members: type[IntEnum], where: str) -> int:
    values = spelled(members)
    return sum({1 << values[known(word, values, members.__name__.lower(), where)] for word in words})


def _members(keys: Iterable[str], table: Mapping[str, object]) -> int:
    order = list(table)
    return sum(1 << order.index(key) for key in keys)


def _sides(row: CharacterCard) -> int:
    return sum(
        1 << injured + 2 * transformed
        for injured, side in enumerate(("healthy", "injured"))
        for transformed, form in enumerate(("normal", "transformed"))
        if row.side in ("both", side) and row.form in ("both", form)
    )


class Packer:
    def __init__(self, content: CrisisContent, rules: CrisisRules) -> None:
        self.content, self.rules = content, rules
        rows = content.characters
        self.characters = list(rows)
        self.affiliations = sorted({slug(each) for row in rows.values() for each in row.affiliations})
        self.aliases = {key: (printed_name(key, row), alter_ego(content, key)) for key, row in rows.items()}
        self.alias_list = sorted({slug(each) for pair in self.aliases.values() for each in pair})
        self.card_names: list[str] = []
        self.places: list[str] = []
        _limit(rows, components.MAX_CHARACTERS, "characters", "rows")
        _limit(content.tactics, components.MAX_TACTICS, "tactics", "rows")
        _limit(content.crises, components.MAX_CRISES, "crises", "rows")
        _limit(self.affiliations, components.MAX_AFFILIATIONS, "characters", "affiliations")
        cards = [*content.attacks, *content.powers, *content.tactics, *content.crises]
        _limit(cards, components.MAX_CARDS, "attacks", "attacks, powers, tactics and crises")
        names = {"attack": content.attacks, "affiliation": self.affiliations, "alias": self.alias_list}
        self.compiler = Compiler(VOCABULARY, rules, names)

    def affiliation(self, name: str, where: str) -> int:
        return self.affiliations.index(known(name, self.affiliations, "affiliation", where)) if name else NONE

    def owner(self, name: str, where: str) -> components.Character:
        return self.rules.characters[self.characters.index(known(name, self.characters, "character", where))]

    def card(self, table: str, key: str, number: int, kind: int, default_trigger: int) -> components.Card:
        row, index = getattr(self.content, table)[key], len(self.card_names)
        card = self.rules.cards[index]
        self.card_names.append(printed_name(key, row))
        self.places.append(f"{table}.{key}.effect")
        fill(card, kind=kind, number=number, enabled=getattr(row, "enabled", True))
        card.affiliation = self.affiliation(getattr(row, "affiliation", ""), f"{table}.{key}.affiliation")
        self.compiler.script(card.script, row.effect, self.places[-1], index, default_trigger)
        return card

    def pack_characters(self) -> None:
        egos = {key: squash(pair[1]) for key, pair in self.aliases.items()}
        for index, (key, row) in enumerate(self.content.characters.items()):
            where, immune = f"characters.{key}", _set_of(row.immune, Condition, f"characters.{key}.immune")
            fill(
                self.rules.characters[index],
                radius=_thousandths(row.base / MILLIMETRES / 2),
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
                affiliations=sum({1 << self.affiliations.index(slug(each)) for each in row.affiliations}),
                name=self.alias_list.index(slug(self.aliases[key][0])),
                alter_ego=self.alias_list.index(slug(self.aliases[key][1])),
                namesakes=sum(1 << other for other, ego in enumerate(egos.values()) if ego == egos[key]),
                grunt=NONE,
            )
            if not row.parent and self.rules.characters[index].traits >> Trait.GRUNT & 1:
                raise InputError(f"{where}.parent: a grunt needs a parent.")
        for index, (key, row) in enumerate(self.content.characters.items()):
            if row.parent:
                self.owner(row.parent, f"characters.{key}.parent").grunt = index

    def pack_attacks(self) -> None:
        """Attacks come first among the cards, so that an attack's row is also its card."""
        for number, (key, row) in enumerate(self.content.attacks.items()):
            if not row.type:
                raise InputError(f"attacks.{key}.type: an attack needs a type: physical, energy or mystic.")
            fill(
                self.card("attacks", key, number, Kind.ATTACK, Trigger.AFTER_ATTACK),
                sides=_sides(row),
                types=_set_of(row.type, AttackType, key),
                shape=Shape[row.shape.upper()],
                **{
                    name: getattr(row, name)
                    for name in ("range", "strength", "cost", "ignores_sight", "ignores_cover")
                },
            )
            if row.character:
                owner = self.owner(row.character, f"attacks.{key}.character")
                _limit(
                    range(owner.attack_count + 1),
                    components.MAX_ATTACKS,
                    f"attacks.{key}",
                    "on one character",
                )
                owner.attacks[owner.attack_count] = number
                for side in range(4):
                    for budget in range(row.cost, 11) if row.enabled and _sides(row) >> side & 1 else ():
                        each = owner.arsenals[side][budget]
                        each.slots |= 1 << owner.attack_count
                        each.longest = max(each.longest, row.range)
                owner.attack_count += 1

    def pack_powers(self) -> None:
        for number, (key, row) in enumerate(self.content.powers.items()):
            owner = self.owner(row.character, f"powers.{key}.character")
            _limit(range(owner.power_count + 1), components.MAX_POWERS, f"powers.{key}", "on one character")
            owner.powers[owner.power_count] = len(self.card_names)
            owner.power_count += 1
            card = self.card("powers", key, number, Kind[row.kind.upper()], Trigger.USE)
            card.sides = _sides(row)
            if row.kind == "leadership":
                if card.affiliation == NONE:
                    raise InputError(f"powers.{key}.affiliation: a leadership needs an affiliation.")
                owner.leads |= 1 << card.affiliation

    def pack_tactics(self) -> None:
        self.rules.first_tactic = len(self.card_names)
        for number, (key, row) in enumerate(self.content.tactics.items()):
            self.card("tactics", key, number, Kind.TACTIC, Trigger.USE)
            for slot, alias in enumerate(re.findall(r"\bnamed ([\w-]+)", row.effect)[: components.MAX_NAMED]):
                named = [key for key, pair in self.aliases.items() if squash(alias) in map(squash, pair)]
                self.rules.named_by[number][slot] = _members(named, self.aliases)

    def pack_crises(self) -> None:
        for number, (key, row) in enumerate(self.content.crises.items()):
            x, y = ([_thousandths(each) for each in along] for along in (row.x, row.y))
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
            self.card("crises", key, number, Kind.CRISIS, Trigger.INTERACT)

    def price(self, index: int) -> None:
        ability, price = self.rules.abilities[index], self.rules.prices[index]
        card, where, at = self.rules.cards[ability.owner], self.places[ability.owner], ability.cost
        printed = card.script.first <= index < card.script.end
        if (
            printed
            and card.kind in (Kind.ATTACK, Kind.CRISIS)
            and (at != END or ability.trigger == Trigger.USE)
        ):
            raise InputError(f"{where}: the rules of an attack or a crisis cannot be paid for or used.")
        if printed and card.kind == Kind.ATTACK and ability.trigger not in ATTACK_STEPS:
            raise InputError(f"{where}: an attack's rules need a step of the attack, such as 'after attack'.")
        if ability.trigger == Trigger.INTERACT and not (printed and card.kind == Kind.CRISIS):
            raise InputError(f"{where}: only a crisis has the trigger 'interact'.")
        price.optional = ability.trigger == Trigger.USE or (printed and card.kind == Kind.TACTIC)
        price.by_nobody = at == END and ability.condition == END and ability.trigger <= Trigger.CLEANUP
        test = self.rules.nodes[ability.condition]
        if (test.op, test.a, test.other) == (Test.IS, Who.SELF, FAILS):
            price.by_active = self.rules.nodes[test.b].op == Filter.ACTIVE
        while at != END:
            node = self.rules.nodes[at]
            if node.op in (Cost.POWER, Cost.ACTOR_POWER):
                if not 0 <= node.a <= (node.b or node.a) <= MAX_PRICE:
                    raise InputError(
                        f"{where}: a cost goes from low to high, between 0 and {MAX_PRICE} Power."
                    )
                fill(price, optional=True, low=node.a, high=node.b or node.a, partner=node.c)
            price.actor_pays |= node.op == Cost.ACTOR_POWER
            price.action |= node.op == Cost.ACTION
            price.once |= node.op == Cost.ONCE
            price.once_each |= node.op == Cost.ONCE_EACH
            at = node.next


def _footprint(row: TerrainRow) -> tuple[int, int, int, int]:
    across, up = row.width / 2, row.depth / 2
    left, right, bottom, top = map(_thousandths, (row.x - across, row.x + across, row.y - up, row.y + up))
    return left, right, bottom, top


def _pack_terrain(content: CrisisContent, rules: CrisisRules) -> list[str]:
    layout = known(
        content.options.layout, {row.layout: 0 for row in content.terrain.values()}, "layout", "layout"
    )
    rows = {key: row for key, row in content.terrain.items() if squash(row.layout) == squash(layout)}
    if not MIN_TERRAIN <= len(rows) <= components.MAX_TERRAIN:
        raise InputError(
            f"layout: {layout} has {len(rows)} terrain features, and needs {MIN_TERRAIN} to {components.MAX_TERRAIN}."
        )
    footprints = {key: _footprint(row) for key, row in rows.items()}
    for index, (key, (left, right, bottom, top)) in enumerate(footprints.items()):
        if min(left, bottom) < 0 or max(right, top) > TABLE:
            raise InputError(f"terrain.{key}: it hangs over the edge of the table.")
        feature, row = rules.terrain[index], rows[key]
        fill(feature, left=left, right=right, bottom=bottom, top=top, size=row.size)
        rules.interactive |= row.interactive << index
    for (one, a), (other, b) in combinations(footprints.items(), 2):
        if a[0] < b[1] and b[0] < a[1] and a[2] < b[3] and b[2] < a[3]:
            raise InputError(f"terrain.{one}: it overlaps terrain.{other}.")
    rules.terrain_count = len(rows)
    return printed_names(rows)


def _pack_options(content: CrisisContent, rules: CrisisRules) -> None:
    options = content.options
    ranges = [0, *map(_thousandths, options.ranges)]
    if len(ranges) != components.MAX_RANGE + 1 or ranges != sorted(set(ranges)) or ranges[-1] > TABLE:
        raise InputError("ranges: give five rising lengths, of at most 36 inches.")
    copied = (
        "points_to_win last_round draw_round max_power round_power actions tactics_taken collision_damage "
    )
    copied += "collision_by_size deploy_touching threat second_player_points scatter_terrain"
    fill(
        rules,
        ranges=ranges,
        tools=[*map(_thousandths, (options.short_tool, options.medium_tool, options.long_tool))],
        squads=Squads[options.squads.upper()],
        draft_priority=ASSIGNED[options.draft_priority],
        round_priority=ASSIGNED[options.round_priority],
        **{name: getattr(options, name) for name in copied.split()},
    )
    for seat, lineup in enumerate(lineups(content)):
        fill(
            rules.rosters[seat],
            characters=_members(lineup.characters, content.characters),
            tactics=_members(lineup.tactics, content.tactics),
            crises=[_members(lineup.crises[type_], content.crises) for type_ in TYPES],
            pinned_squad=lineup.pinned_squad,
            pinned_tactics=lineup.pinned_tactics,
        )


def pack(content: CrisisContent, rules: CrisisRules) -> Names:
    packer = Packer(content, rules)
    packer.pack_characters()
    packer.pack_attacks()
    packer.pack_powers()
    packer.pack_tactics()
    packer.pack_crises()
    nodes = packer.compiler.finish()
    for index in range(1, packer.compiler.ability_count):
        packer.price(index)
    _pack_options(content, rules)
    return {
        "character": printed_names(content.characters),
        "affiliation": [each.replace("-", " ").title() for each in packer.affiliations],
        "card": packer.card_names,
        "attack": list(content.attacks),
        "power": list(content.powers),
        "tactic_key": list(content.tactics),
        "tactic": printed_names(content.tactics),
        "crisis": printed_names(content.crises),
        "terrain": _pack_terrain(content, rules),
        "condition": [each.name.title() for each in Condition],
        "edge": EDGES,
        "holder": ("seat 1", "seat 2"),
        "inches": INCHES,
        "node": nodes,
    }
