"""The options and tables of classic Monopoly, and how they are packed into its rules."""

import math
from typing import Literal

from evenodds.engine.content import REQUIRED, Content, Options, printed_names, setting
from evenodds.engine.game import Names
from evenodds.engine.records import fill
from evenodds.errors import InputError
from evenodds.games.classic.state import HOTEL, ClassicRules, Kind
from evenodds.games.classic.words import ONLY_WITH, VOCABULARY
from evenodds.kit.compiler import Compiler
from evenodds.kit.property.board import MOST_MONEY, Space, group_masks, kind_code, lay_out, only_space
from evenodds.kit.property.decks import MAX_CARDS, Card, check_numbers, pack_decks
from evenodds.kit.property.offers import space_names

BUILDINGS = ("no house", "1 house", "2 houses", "3 houses", "4 houses", "a hotel")
SAME_NAME = (
    "dice_sides", "jail_fine", "jail_tries", "doubles_to_jail", "houses", "hotels",
    "start_money", "seat_bonus", "money", "building", "mortgages", "trades", "auctions",
)  # fmt: skip


class ClassicOptions(Options):
    players: int = setting(4, "Seats at the table.", 2, 8)
    max_rounds: int = setting(1000, "A game still going after this many rounds is unfinished.", 1, 1_000_000)
    start_money: int = setting(1500, "Money at the start.", 0, 1_000_000, step=10)
    seat_bonus: int = setting(
        0, "Extra starting money for each seat before one's own.", 0, MOST_MONEY, step=10
    )
    salary: int = setting(200, "Paid for reaching or passing GO.", 0, MOST_MONEY, step=10)
    dice_sides: int = setting(6, "Sides of each of the two dice.", 2, 100)
    jail_fine: int = setting(50, "Paid to leave jail.", 0, MOST_MONEY, step=10)
    jail_tries: int = setting(3, "Tries for a double before the fine is due.", 1, 10)
    doubles_to_jail: int = setting(3, "Doubles in a row that send a player to jail.", 1, 10)
    houses: int = setting(32, "Houses in the bank.", 0, 1000)
    hotels: int = setting(12, "Hotels in the bank.", 0, 1000)
    interest: int = setting(10, "On a mortgage, in percent.", 1, 100)
    money: bool = setting(True, "When false, tokens only move: they leave jail at once and keep no card.")
    building: bool = setting(True, "Houses and hotels may be built.")
    mortgages: bool = setting(True, "Properties may be mortgaged.")
    trades: bool = setting(True, "Players may trade.")
    auctions: bool = setting(True, "A property that is not bought is auctioned.")
    free_parking_jackpot: bool = setting(
        False, "House rule: taxes and fines go to whoever lands on Free Parking."
    )
    double_salary_on_go: bool = setting(False, "House rule: landing exactly on GO pays twice.")


class Property(Space):
    kind: Literal["street", "railroad", "utility"] = setting(REQUIRED, "Only streets take buildings.")
    group: str = setting(REQUIRED, "Properties with the same word form a group.")
    price: int = setting(REQUIRED, "Its price. A mortgage pays half.", 2, MOST_MONEY, step=10)
    house_cost: int = setting(0, "Of each house, and of the hotel.", 0, MOST_MONEY, step=10)
    rents: tuple[int, ...] = setting(
        REQUIRED,
        "A street: bare, 1 to 4 houses, hotel. Others: by number held; a utility's is times the dice.",
    )


class OtherSpace(Space):
    kind: Literal["go", "chance", "community-chest", "tax", "jail", "free-parking", "go-to-jail"] = setting(
        REQUIRED, "What happens here."
    )
    tax: int = setting(0, "Paid on a tax space.", 0, MOST_MONEY, step=10)


class ClassicContent(Content):
    options: ClassicOptions
    properties: dict[str, Property]
    spaces: dict[str, OtherSpace]
    chance: dict[str, Card]
    community_chest: dict[str, Card]


def pack(content: ClassicContent, rules: ClassicRules) -> Names:
    options = content.options
    track = lay_out(properties=content.properties, spaces=content.spaces)
    only_space(track, "go")
    fill(rules, **{name: getattr(options, name) for name in SAME_NAME})
    fill(
        rules,
        size=len(track),
        jail=only_space(track, "jail"),
        jackpot=options.free_parking_jackpot,
        managed=options.building or options.mortgages or options.trades,
        salary=options.salary * options.money,
        double_go=options.double_salary_on_go,
    )
    _pack_properties(content, rules)
    for space in content.spaces.values():
        fill(rules.spaces[space.position], kind=kind_code(Kind, space.kind), price=space.tax)
    quiet = ("go", "jail") if options.free_parking_jackpot else ("go", "jail", "free-parking")
    fill(
        rules,
        eventful=sum(1 << space.position for space in content.spaces.values() if space.kind not in quiet),
    )
    compiler = Compiler(VOCABULARY, rules, {"space": track})
    cards = pack_decks(
        compiler, rules.printed, keeps=True, chance=content.chance, community_chest=content.community_chest
    )
    check_numbers(compiler, ONLY_WITH)
    if not options.money:
        fill(rules.printed, kept_for=[0] * MAX_CARDS)
    spaces = printed_names(track)
    return {
        "node": compiler.finish(),
        "space": spaces,
        "offered": space_names(spaces),
        "building": BUILDINGS,
        **cards,
    }


def _pack_properties(content: ClassicContent, rules: ClassicRules) -> None:
    groups, kinds = group_masks(content.properties), dict.fromkeys(("street", "railroad", "utility"), 0)
    for each in content.properties.values():
        kinds[each.kind] |= 1 << each.position
    for key, each in content.properties.items():
        group = groups[each.position]
        needed = HOTEL + 1 if each.kind == "street" else group.bit_count()
        if group & ~kinds[each.kind]:
            raise InputError(f"properties.{key}.group: {each.group!r} mixes kinds of property.")
        if not needed <= len(each.rents) <= HOTEL + 1 or not all(
            0 <= rent <= MOST_MONEY for rent in each.rents
        ):
            raise InputError(f"properties.{key}.rents: expected {needed} numbers from 0 to {MOST_MONEY}.")
        packed = rules.spaces[each.position]
        fill(
            packed,
            kind=kind_code(Kind, each.kind),
            group=group,
            price=each.price,
            house_cost=each.house_cost,
            mortgage=each.price // 2,
            interest=math.ceil(each.price // 2 * content.options.interest / 100),
            rents=each.rents,
        )
    fill(
        rules,
        top_rent=max((max(each.rents) for each in content.properties.values()), default=0),
        properties=sum(kinds.values()),
        streets=kinds["street"],
        railroads=kinds["railroad"],
        utilities=kinds["utility"],
    )
