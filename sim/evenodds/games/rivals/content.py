"""The options and tables of Rivals, and how they are packed into its rules."""

from typing import Literal

from evenodds.engine.content import REQUIRED, Content, Options, printed_names, setting
from evenodds.engine.game import Names
from evenodds.engine.records import fill
from evenodds.errors import InputError
from evenodds.games.rivals.state import SALE_PRICES, Kind, RivalsRules
from evenodds.games.rivals.words import ONLY_WITH, VOCABULARY
from evenodds.kit.compiler import Compiler
from evenodds.kit.property.board import MOST_MONEY, Space, group_masks, kind_code, lay_out, only_space
from evenodds.kit.property.decks import Card, check_numbers, pack_decks
from evenodds.kit.property.offers import space_names


class RivalsOptions(Options):
    players: int = setting(2, "Seats at the table.", 2, 2)
    max_rounds: int = setting(500, "A game still going after this many rounds is unfinished.", 1, 1_000_000)
    start_money: int = setting(1000, "Money at the start.", 1, 1_000_000, step=50)
    second_player_bonus: int = setting(0, "Extra starting money for seat 2.", 0, 1_000_000, step=50)
    go_salary: int = setting(
        0, "Paid for reaching or passing GO.", 0, MOST_MONEY, step=50, source="stand-in", plausible=(0, 200)
    )
    houses: int = setting(16, "Houses for each player; a claim needs one.", 1, 63, step=0)
    set_multiplier: int = setting(2, "What a full set multiplies its rent by.", 1, 10)
    die_sides: int = setting(6, "Sides of the die.", 2, 100)
    smallest_note: int = setting(50, "The step of bids and prices.", 1, 1000, step=0)
    deals: bool = setting(True, "A payer may offer a deal in place of rent.", ruling=True)
    jail_full: Literal["release-occupant", "newcomer-stays-put"] = setting(
        "release-occupant", "When a player is sent to a jail that already holds the other.", ruling=True
    )


class Property(Space):
    group: int = setting(REQUIRED, "Properties with the same number form a set.", 1, 63, step=0)
    value: int = setting(REQUIRED, "Its rent, and what the bank pays for it.", 0, MOST_MONEY, step=50)


class OtherSpace(Space):
    kind: Literal["go", "chance", "community-chest", "jail", "free-parking", "go-to-jail"] = setting(
        REQUIRED, "What happens here."
    )


class RivalsContent(Content):
    options: RivalsOptions
    properties: dict[str, Property]
    spaces: dict[str, OtherSpace]
    chance: dict[str, Card]
    community_chest: dict[str, Card]


def pack(content: RivalsContent, rules: RivalsRules) -> Names:
    options = content.options
    track, groups = (
        lay_out(properties=content.properties, spaces=content.spaces),
        group_masks(content.properties),
    )
    only_space(track, "go")
    if not groups:
        raise InputError("properties: the board needs at least one.")
    fill(
        rules,
        size=len(track),
        jail=only_space(track, "jail"),
        houses=options.houses,
        set_multiplier=options.set_multiplier,
        deals=options.deals,
        jail_releases=options.jail_full == "release-occupant",
        die_sides=options.die_sides,
        note=options.smallest_note,
        go_salary=options.go_salary,
        properties=sum(1 << each for each in groups),
        start_money=(options.start_money, options.start_money + options.second_player_bonus),
    )
    for each in content.properties.values():
        asks = [each.value * halves // (2 * options.smallest_note) for halves in SALE_PRICES]
        fill(
            rules.spaces[each.position],
            kind=Kind.PROPERTY,
            asks=asks,
            value=each.value,
            group=groups[each.position],
        )
    for space in content.spaces.values():
        rules.spaces[space.position].kind = kind_code(Kind, space.kind)
    compiler = Compiler(VOCABULARY, rules, {"space": track})
    cards = pack_decks(
        compiler, rules.printed, keeps=True, chance=content.chance, community_chest=content.community_chest
    )
    check_numbers(compiler, ONLY_WITH)
    spaces = printed_names(track)
    return {"node": compiler.finish(), "space": spaces, "offered": space_names(spaces), **cards}
