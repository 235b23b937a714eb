"""From the content to the rules record."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from evenodds.engine.content import printed_names
from evenodds.engine.game import Names
from evenodds.engine.records import fill
from evenodds.errors import InputError, squash
from evenodds.games.united import scripts
from evenodds.games.united.box import DEAL, Box, named
from evenodds.games.united.pools import fill_pool
from evenodds.games.united.schema import RANDOM, PlanEntry, UnitedContent
from evenodds.games.united.scripts import Library, Line
from evenodds.games.united.state import (
    DECK,
    HERO_SIDE,
    MISSION_DECK,
    NONE,
    PLAN_DECK,
    TEAMS,
    THREAT_DECK,
    VILLAIN_SIDE,
    Goal,
    Mode,
    Plan,
    UnitedRules,
)
from evenodds.games.united.symbols import LETTERS, LONGEST, from_letters
from evenodds.games.united.words import When
from evenodds.kit.programs import Script

WORDS = dict(zip(LETTERS, ("Move", "Attack", "Heroic", "Wild"), strict=True))
NO_SYMBOLS = "-"
CHALLENGES = {"none": (), "moderate": ("W",), "hard": ("WW",), "heroic": ("W", "WW")}
ROW_TABLES = ("heroes", "specials", "locations", "threats", "plans", "missions", "super_cards")
CARD_KINDS = {
    "specials": scripts.SPECIAL,
    "locations": scripts.LOCATION,
    "threats": scripts.THREAT,
    "plans": scripts.PLAN,
}
DASHBOARD_CELLS = {"bam": When.BAM, "overflow": When.OVERFLOW, "ko": When.KO, "rules": None}
PLAIN_OPTIONS = ("teams", "recovery_draw", "interval", "pressure_interval")
RULINGS = ("wilds_pay_pairs", "heralds_return", "heralds_keep_damage", "ko_keeps_tokens", "initiative_passes")
LIMITS = ("track_limit", "crisis_limit", "overruns")
MILESTONES = ("pressure_after", "vulnerable_after", "draw_after")
Card = tuple[str, str]  # its symbols, and its special or ""


def pack(content: UnitedContent, rules: UnitedRules) -> Names:
    for table in ROW_TABLES:
        _check_size(table, content.table(table), len(getattr(rules, table)), "rows")
    box, lines = Box(content), scripts.library(tuple(_lines(content)))
    lines.copy_to(rules)
    _pack_seats(box, rules)
    cards = _pack_heroes(content, rules)
    _pack_cards(content, rules, lines)
    _pack_villain(box, rules, lines)
    _pack_decks(box, rules)
    shown = [" + ".join(WORDS[letter] for letter in symbols) for symbols, _ in cards]
    specials = dict(zip(content.specials, printed_names(content.specials), strict=True))
    return {
        "node": lines.origins,
        "hero": printed_names(content.heroes),
        "villain": printed_names(content.villains),
        "special": list(specials.values()),
        "location": printed_names(content.locations),
        "threat": printed_names(content.threats),
        "mission": printed_names(content.missions),
        "super-card": printed_names(content.super_cards),
        "plan": [_plan_name(row) for row in content.plans.values()],
        "symbol": list(WORDS.values()),
        "card": [
            f"{specials[special]} ({symbols or 'no symbols'})" if special else symbols or "a blank card"
            for symbols, (_, special) in zip(shown, cards, strict=True)
        ],
        "inherited": ["nothing", *shown],
        **{table: list(content.table(table)) for table in (*ROW_TABLES, "villains")},
    }


def _plan_name(row: PlanEntry) -> str:
    adds = "/".join(each or "-" for each in (row.behind, row.here, row.ahead))
    parts = [f"move {row.move}", "BAM!" * row.bam, adds * (adds != "-/-/-")]
    return f"{row.name} [{', '.join(filter(None, parts))}]".strip()


def _check_size(key: str, items: Sequence[Any] | Mapping[str, Any], limit: int, what: str) -> None:
    if len(items) > limit:
        raise InputError(f"{key}: {len(items):,} {what}, and the limit is {limit}.")


def _rows(table: Mapping[str, Any], keys: Iterable[str | None]) -> list[int]:
    rows: dict[str | None, int] = {key: row for row, key in enumerate(table)}
    return [rows.get(key, NONE) for key in keys]


def _lines(content: UnitedContent) -> Iterator[Line]:
    """Every dashboard is compiled, so that a slip in one is found whichever is played."""
    for table, kind in CARD_KINDS.items():
        rows: Mapping[str, Any] = content.table(table)
        yield from (Line(f"{table}.{key}.effect", row.effect, kind) for key, row in rows.items())
    for key, card in content.super_cards.items():
        kind = scripts.SUPER_HERO if card.side == "hero" else scripts.SUPER_VILLAIN
        yield Line(f"super_cards.{key}.effect", card.effect, kind)
    for key, villain in content.villains.items():
        for column, trigger in DASHBOARD_CELLS.items():
            yield Line(f"villains.{key}.{column}", getattr(villain, column), scripts.DASHBOARD, trigger)


def _pack_seats(box: Box, rules: UnitedRules) -> None:
    options, heroes, solo = box.options, range(box.hero_count), box.hero_seats == 1
    sides = [seat % TEAMS if options.teams else HERO_SIDE for seat in range(box.hero_seats)]
    team_of = [HERO_SIDE if solo else sides[hero] for hero in heroes]
    fill(
        rules,
        side=sides + [VILLAIN_SIDE] * options.super_villain,
        solo=solo,
        villain_seat=box.hero_seats if options.super_villain else NONE,
        hero_count=box.hero_count,
        seat_of=[0 if solo else hero for hero in heroes],
        team_of=team_of,
        members=[sum(1 << hero for hero in heroes if team_of[hero] == team) for team in range(TEAMS)],
        cast=_rows(box.content.heroes, box.cast),
        starting_hand=options.solo_hand if solo else options.starting_hand,
    )
    fill(rules, **{name: getattr(options, name) for name in PLAIN_OPTIONS + RULINGS})
    fill_pool(
        rules.hero_pool, _rows(box.content.heroes, (key for key in box.hero_pool if key not in box.cast))
    )


def read_card(content: UnitedContent, hero: str, text: str) -> Card:
    symbols, _, special = " ".join(text.split()).partition(" ")
    symbols = "" if symbols == NO_SYMBOLS else symbols.upper()
    if set(symbols) - set(LETTERS) or len(symbols) > LONGEST:
        raise InputError(
            f"heroes.{hero}.cards: {text!r} must begin with up to {LONGEST} of the letters "
            f"{', '.join(LETTERS)}, or with {NO_SYMBOLS} for none."
        )
    return symbols, special and named(f"heroes.{hero}.cards", special, content.specials, "special")


def _pack_heroes(content: UnitedContent, rules: UnitedRules) -> list[Card]:
    """Equal cards of one Hero share a number."""
    cards: list[Card] = []
    specials = {key: row for row, key in enumerate(content.specials)}
    for row, (key, hero) in enumerate(content.heroes.items()):
        _check_size(f"heroes.{key}.cards", hero.cards, DECK, "cards")
        deck = [read_card(content, key, text) for text in hero.cards]
        for symbols in CHALLENGES[content.options.challenge]:
            if (symbols, "") in deck:
                deck.remove((symbols, ""))
        if not deck:
            raise InputError(f"heroes.{key}.cards: the deck is empty.")
        numbers = {card: len(cards) + index for index, card in enumerate(dict.fromkeys(deck))}
        cards += numbers
        _check_size("heroes", cards, len(rules.cards), "different cards")
        for (symbols, special), number in numbers.items():
            into = rules.cards[number]
            into.symbols, into.hero, into.special = from_letters(symbols), row, specials.get(special, NONE)
        fill(rules.heroes[row], count=len(deck), cards=[numbers[card] for card in deck])
    rules.card_count = len(cards)
    return cards


def _pack_cards(content: UnitedContent, rules: UnitedRules, lines: Library) -> None:
    """A card that is not enabled keeps its place, and has no script."""
    for row, (key, special) in enumerate(content.specials.items()):
        into, where = rules.specials[row], f"specials.{key}.effect"
        into.starts_in_hand = special.starts_in_hand
        if special.enabled:
            into.script = lines.scripts[where]
            reactions = into.script.triggers & ~(1 << When.PLAYED | 1 << When.ALWAYS)
            fill(into.traits, reactions=reactions, **lines.lasting[where])
    rules.location_count = len(content.locations)
    for row, (key, location) in enumerate(content.locations.items()):
        if location.thugs + location.civilians > location.slots:
            raise InputError(f"locations.{key}.slots: {location.slots} cannot hold its Thugs and Civilians.")
        fill(rules.locations[row], slots=location.slots, thugs=location.thugs, civilians=location.civilians)
        if location.enabled:
            rules.locations[row].script = lines.scripts[f"locations.{key}.effect"]
    for row, (key, threat) in enumerate(content.threats.items()):
        if bool(threat.health) == bool(threat.clear):
            raise InputError(f'threats.{key}: give either health or clear, and set the other to 0 or "".')
        card, where = rules.threats[row], f"threats.{key}.effect"
        fill(card, henchman=threat.health > 0, needs=from_letters(threat.clear or "A" * threat.health))
        if threat.enabled:
            card.script = lines.scripts[where]
            fill(card.hindrances, **lines.lasting[where])
    for row, (key, plan) in enumerate(content.plans.items()):
        if plan.enabled:
            _pack_plan(plan, rules.plans[row], lines.scripts[f"plans.{key}.effect"])
    for row, (key, each) in enumerate(content.super_cards.items()):
        if each.enabled:
            rules.super_cards[row] = lines.scripts[f"super_cards.{key}.effect"]


def _pack_plan(plan: PlanEntry, into: Plan, script: Script) -> None:
    into.script, into.move, into.bam = script, plan.move, plan.bam
    for side, tokens in enumerate((plan.behind, plan.here, plan.ahead)):
        adds = into.adds[side]
        adds.thugs, adds.civilians = tokens.count("T"), tokens.count("C")


def _pack_villain(box: Box, rules: UnitedRules, lines: Library) -> None:
    content, villain, cell = box.content, box.villain, f"villains.{box.key}"
    fill(rules, overflow=lines.effects[f"{cell}.overflow"], ko=lines.effects[f"{cell}.ko"])
    fill(
        rules,
        **lines.lasting[f"{cell}.rules"],
        **{name: getattr(villain, name) for name in LIMITS + MILESTONES},
    )
    for index, (key, row) in enumerate(zip(box.foes, _rows(content.villains, box.foes), strict=True)):
        fill(rules.foes[index], row=row, health=box.health(key), bam=lines.effects[f"villains.{key}.bam"])
    galactus, continent = box.mode == "galactus", NONE
    if galactus and squash(box.options.continent) != RANDOM:
        key = named("continent", box.options.continent, box.locations, "continent")
        continent = list(content.locations).index(key)
    fill(
        rules,
        mode=Mode[box.mode.upper()],
        villain=list(content.villains).index(box.key),
        foe_count=len(box.foes),
        crisis_pool=villain.tough_pool if box.options.level == "tough" else villain.basic_pool,
        last_mission_bonus=villain.last_mission_bonus,
        shuffle_ring=box.options.shuffle_ring or not galactus,
        continent=continent,
    )
    fill_pool(rules.location_pool, _rows(content.locations, box.locations))


def _pack_decks(box: Box, rules: UnitedRules) -> None:
    content, plans = box.content, box.plans
    column = "team_plans_removed" if box.options.teams else "plans_removed"
    removed = getattr(box.villain, column)
    _check_size("plans", plans, PLAN_DECK, f"cards in the deck of {box.key}")
    if removed >= len(plans):
        raise InputError(f"plans: {box.key} has {len(plans)} cards, and {removed} are removed ({column}).")
    fill(rules, plan_count=len(plans), plans_removed=removed, plan_deck=_rows(content.plans, plans))
    _check_size("threats", box.dealt_threats + box.spare_threats, THREAT_DECK, f"cards for {box.key}")
    for pile, keys in ((rules.dealt_threats, box.dealt_threats), (rules.spare_threats, box.spare_threats)):
        fill(pile, count=len(keys), cards=_rows(content.threats, keys))
    _check_size("missions", box.missions, MISSION_DECK, f"Missions for {box.key}")
    deck = _rows(content.missions, box.missions)
    for row, (key, henchman) in zip(deck, box.missions.items(), strict=True):
        mission = content.missions[key]
        fill(
            rules.missions[row],
            goal=Goal[mission.goal.upper()],
            count=mission.count,
            henchman=_rows(content.threats, [henchman])[0],
            return_health=mission.return_health,
            linked=from_letters(mission.linked),
        )
    shuffled = sum(not content.missions[key].last for key in box.missions) if box.mode == "galactus" else 0
    fill(rules, mission_count=len(deck), shuffled_missions=shuffled, mission_deck=deck)
    rules.takes_pairs = any(content.missions[key].goal == "pairs" for key in box.missions)
    if box.options.super_villain:
        _pack_super_villain(box, rules)


def _pack_super_villain(box: Box, rules: UnitedRules) -> None:
    deal = box.content.deals[named("deals", DEAL, box.content.deals, "row")]
    fill(rules, starting_tokens=from_letters(box.villain.tokens), plan_hand=deal.plans)
    cards = box.content.super_cards
    for side, name in ((HERO_SIDE, "hero"), (VILLAIN_SIDE, "villain")):
        deck = [
            key
            for key, row in cards.items()
            if row.side == name and not (row.about_health and box.mode == "galactus")
        ]
        dealt = box.hero_count * getattr(deal, f"{name}_cards")
        if dealt > len(deck):
            raise InputError(
                f"deals.{DEAL}.{name}_cards: {dealt} are to be dealt, and the deck has {len(deck)}."
            )
        rules.super_counts[side] = dealt
        fill_pool(rules.super_pools[side], _rows(cards, deck))
