"""The options and tables of Avengers, and how they are packed into its rules."""

from typing import Literal

from evenodds.engine.content import REQUIRED, Content, Entry, Options, Part, printed_names, setting
from evenodds.engine.game import Names
from evenodds.engine.records import fill, new
from evenodds.engine.state import NOBODY
from evenodds.engine.streams import CERTAIN
from evenodds.errors import InputError, match
from evenodds.games.avengers.state import MAX_DRAWN, MAX_HEROES, SEATS, AvengersRules, Kind
from evenodds.games.avengers.words import ONLY_WITH, VOCABULARY, Effect, Trigger
from evenodds.kit.compiler import Compiler
from evenodds.kit.programs import Script
from evenodds.kit.property.board import MOST_MONEY, Space, group_masks, kind_code, lay_out, only_space
from evenodds.kit.property.decks import Card, check_numbers, pack_decks

MOST_STEPS = 60


class AvengersOptions(Options):
    players: int = setting(4, "Seats at the table.", 2, SEATS)
    max_rounds: int = setting(500, "A game still going after this many rounds is unfinished.", 1, 100_000)
    heroes: tuple[str, ...] = setting(
        (), "Heroes by seat. A seat that is left out, or 'random', is dealt one."
    )
    start_power: int = setting(1500, "Power at the start.", 0, 1_000_000, step=10)
    go_power: int = setting(200, "Power for reaching or passing GO.", 0, MOST_MONEY, step=10)
    jail_fee: int = setting(50, "Power paid to leave jail.", 0, MOST_MONEY, step=10)
    markers: int = setting(12, "Location markers for each hero.", 1, 63)
    marker_bonus: int = setting(100, "Score for each marker on the board.", 0, MOST_MONEY, step=10)
    set_multiplier: int = setting(2, "What a whole colour set multiplies its power-ups by.", 1, 10)
    doubles_to_jail: int = setting(3, "Doubles in a row that send a hero to jail.", 1, 10)
    shout_probability: float = setting(
        1.0,
        'The chance that an owner shouts "Power up!" in time.',
        0,
        1,
        step=0.05,
        source="stand-in",
        plausible=(0.75, 1),
    )
    absent_hero: Literal["miss", "reroll"] = setting(
        "miss", "When a Villains card rolls a hero who is not in play.", ruling=True
    )
    shield_blocks_power_up: bool = setting(False, "Captain America may refuse a power-up.", ruling=True)
    copy_absent_heroes: bool = setting(False, "Iron Man may copy heroes who are not in play.", ruling=True)
    swap_self: bool = setting(True, "Hulk may swap himself.", ruling=True)
    extra_steps_restore: bool = setting(
        True, "Black Widow gets her superpower back if the move that it lengthens passes GO.", ruling=True
    )


class Location(Space):
    group: int = setting(REQUIRED, "Locations with the same number form a colour set.", 1, 63, step=0)
    cost: int = setting(REQUIRED, "Power paid to save it.", 0, MOST_MONEY, step=10)
    power_up: int = setting(
        REQUIRED, "Power that a visitor pays its hero.", 0, MOST_MONEY, step=10, plausible=(1 / 6, 1.25)
    )


class OtherSpace(Space):
    kind: Literal["go", "shield", "villains", "jail", "free-parking", "go-to-jail"] = setting(
        REQUIRED, "What happens here."
    )


class Hero(Part):
    superpower: str = setting(REQUIRED, "The superpower, as TRIGGER: EFFECT. Using it is always a choice.")
    uses: int = setting(1, "Uses of the superpower for each lap.", 0, 20)
    extra_start_power: int = setting(
        0, "Added to this hero's starting power.", -MOST_MONEY, MOST_MONEY, step=10
    )
    extra_go_power: int = setting(0, "Added to this hero's power at GO.", -MOST_MONEY, MOST_MONEY, step=10)


class Seat(Entry):
    extra_power: int = setting(0, "Added to this seat's starting power.", -MOST_MONEY, MOST_MONEY, step=10)
    attention: float = setting(1.0, "Multiplies this seat's chance of shouting in time.", 0, 1, step=0.05)


class AvengersContent(Content):
    options: AvengersOptions
    locations: dict[str, Location]
    spaces: dict[str, OtherSpace]
    shield: dict[str, Card]
    villains: dict[str, Card]
    heroes: dict[str, Hero]
    seats: dict[str, Seat]


def pack(content: AvengersContent, rules: AvengersRules) -> Names:
    options = content.options
    fill(
        rules,
        markers=options.markers,
        doubles_to_jail=options.doubles_to_jail,
        set_multiplier=options.set_multiplier,
        jail_fee=options.jail_fee,
        marker_bonus=options.marker_bonus,
        reroll_absent_hero=options.absent_hero == "reroll",
        shield_blocks_power_up=options.shield_blocks_power_up,
        copy_absent_heroes=options.copy_absent_heroes,
        swap_self=options.swap_self,
        extra_steps_restore=options.extra_steps_restore,
    )
    track = _pack_board(content, rules)
    _pack_seats(content, rules)
    compiler = Compiler(VOCABULARY, rules, {"space": track})
    cards = pack_decks(compiler, rules.printed, keeps=False, shield=content.shield, villains=content.villains)
    _check_effects(compiler, rules, first=1, triggers=0)
    _pack_heroes(content, rules, compiler)
    check_numbers(compiler, ONLY_WITH)
    compiler.index_listeners(rules.listeners)
    return {
        "node": compiler.finish(),
        "space": printed_names(track),
        "hero": list(content.heroes),
        "hero name": printed_names(content.heroes),
        **cards,
    }


def _pack_board(content: AvengersContent, rules: AvengersRules) -> dict[str, Space]:
    track, groups = (
        lay_out(locations=content.locations, spaces=content.spaces),
        group_masks(content.locations),
    )
    only_space(track, "go")
    markers = content.options.markers * content.options.players
    if not 0 < len(content.locations) <= markers:
        raise InputError(
            f"the board has {len(content.locations)} locations, and the players have {markers} markers."
        )
    fill(rules, size=len(track), jail=only_space(track, "jail"), locations=sum(1 << each for each in groups))
    for location in content.locations.values():
        packed = rules.spaces[location.position]
        fill(
            packed,
            kind=Kind.LOCATION,
            cost=location.cost,
            power_up=location.power_up,
            group=groups[location.position],
        )
    for space in content.spaces.values():
        rules.spaces[space.position].kind = kind_code(Kind, space.kind)
    return track


def _pack_seats(content: AvengersContent, rules: AvengersRules) -> None:
    options, heroes = content.options, list(content.heroes)
    named = [match(name, [*heroes, "random"], "hero") for name in options.heroes]
    if len(named) > options.players:
        raise InputError(f"heroes names {len(named)} heroes for {options.players} players.")
    if not options.players <= len(heroes) <= MAX_HEROES:
        raise InputError(
            f"heroes: {options.players} players need from {options.players} to {MAX_HEROES} heroes."
        )
    for key in content.seats:
        match(key, map(str, range(1, SEATS + 1)), "seat")
    for number, name in enumerate(named + ["random"] * (options.players - len(named))):
        if name != "random" and named.count(name) > 1:
            raise InputError(f"heroes names {name} twice; each player needs a different hero.")
        seat = content.seats.get(str(number + 1)) or Seat()
        rules.named_heroes[number] = NOBODY if name == "random" else heroes.index(name)
        rules.extra_power[number] = seat.extra_power
        rules.shout_chance[number] = round(options.shout_probability * seat.attention * CERTAIN)


def _pack_heroes(content: AvengersContent, rules: AvengersRules, compiler: Compiler) -> None:
    options = content.options
    rules.hero_count = len(content.heroes)
    for number, (key, hero) in enumerate(content.heroes.items()):
        script, first = new(Script), len(compiler.origins)
        compiler.script(script, hero.superpower, f"heroes.{key}.superpower", owner=number)
        _check_effects(compiler, rules, first, script.triggers)
        fill(
            rules.heroes[number],
            start_power=options.start_power + hero.extra_start_power,
            go_power=max(options.go_power + hero.extra_go_power, 0),
            triggers=script.triggers if hero.enabled and hero.uses else 0,
            uses=hero.uses if hero.enabled else 0,
        )


def _check_effects(compiler: Compiler, rules: AvengersRules, first: int, triggers: int) -> None:
    for at in compiler.effect_nodes(first):
        node, where = rules.nodes[at], compiler.origins[at]
        effect = Effect(node.op)
        most = {
            Effect.DRAW_MORE: MAX_DRAWN,
            Effect.EXTRA_STEPS: MOST_STEPS,
            Effect.HIT: 20,
            Effect.LOSE_LOCATIONS: 63,
        }
        if triggers >> Trigger.ALWAYS & 1 and triggers.bit_count() == 1 and effect != Effect.COPY:
            compiler.problems.append(f"{where}: 'always' only goes with {VOCABULARY.effects[Effect.COPY]!r}.")
        elif triggers and effect in (Effect.ADVANCE_TO, Effect.ADVANCE_TO_UNSAVED):
            compiler.problems.append(f"{where}: only a card can advance a hero to a space.")
        elif effect in most and not 1 <= node.a <= most[effect]:
            compiler.problems.append(f"{where}: {node.a} is out of range (1 to {most[effect]}).")
