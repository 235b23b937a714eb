"""Which rows of the content a set of options puts on the table, and whether they make a game."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Any

from evenodds.errors import InputError, find, match, squash
from evenodds.games.united.schema import RANDOM, MissionEntry, UnitedContent
from evenodds.games.united.state import RING, SOLO_HEROES, TEAMS, VILLAINS

SURFER = "silver-surfer"
DEAL = "super-villain"
MOST_HEROES = 4  # outside Team vs Team


def named(key: str, name: str, names: Collection[str], what: str) -> str:
    """The row that the value of this dotted key means."""
    if name in names:
        return name
    try:
        return match(name, names, what)
    except InputError as error:
        raise InputError(f"{key}: {error}") from None


def opponents(content: UnitedContent) -> list[str]:
    return [key for key, row in content.villains.items() if row.mode != "herald-only"]


class Box:
    def __init__(self, content: UnitedContent) -> None:
        self.content, self.options = content, content.options
        self.key = named("villain", self.options.villain, opponents(content), "Villain")
        self.villain = content.villains[self.key]
        self.mode = self.villain.mode

    def owned(self, table: str) -> dict[str, Any]:
        """The Villain's rows of a table. Every row's owner is checked on the way."""
        rows: Mapping[str, Any] = self.content.table(table)
        return {
            key: row
            for key, row in rows.items()
            if row.villain
            and named(f"{table}.{key}.villain", row.villain, self.content.villains, "Villain") == self.key
        }

    @cached_property
    def hero_seats(self) -> int:
        options = self.options
        seats = options.players - options.super_villain
        if options.teams and options.super_villain:
            raise InputError("teams and super_villain cannot be combined. Switch one of them off.")
        if options.teams and not self.villain.faces_teams:
            raise InputError(f"teams: {self.key} cannot be faced in Team vs Team.")
        if options.teams and seats % TEAMS:
            raise InputError(f"players: two equal teams need 2, 4 or 6 players, not {seats}.")
        if not options.teams and not 1 <= seats <= MOST_HEROES:
            span = "2 to 5 players, the Super Villain included" if options.super_villain else "1 to 4 players"
            raise InputError(f"players: this mode takes {span}, not {options.players}.")
        return seats

    @property
    def hero_count(self) -> int:
        return SOLO_HEROES if self.hero_seats == 1 else self.hero_seats

    @cached_property
    def cast(self) -> list[str | None]:
        """Each Hero in play, or None for one that is drawn."""
        given, count = self.options.heroes, self.hero_count
        if len(given) > count:
            raise InputError(f"heroes: {len(given)} are named, and this set-up has {count}.")
        cast = [
            None if squash(name) == RANDOM else named("heroes", name, self.content.heroes, "Hero")
            for name in given
        ]
        for hero in filter(None, cast):
            if cast.count(hero) > 1:
                raise InputError(f"heroes: {hero} is named twice.")
        if self.replaced and SURFER in cast:
            raise InputError(f"heroes: {SURFER} cannot be a Hero while he is a Herald.")
        return cast + [None] * (count - len(cast))

    @cached_property
    def hero_pool(self) -> list[str]:
        heroes = self.content.heroes
        boxes = {squash(row.box): row.box for row in heroes.values()}.values()
        wanted = {squash(named("hero_pool", name, boxes, "box")) for name in self.options.hero_pool}
        pool = [
            key
            for key, row in heroes.items()
            if squash(row.box) in wanted and not (self.replaced and key == SURFER)
        ]
        if len(set(pool) - set(self.cast)) < self.cast.count(None):
            raise InputError(f"hero_pool: it has too few Heroes to draw {self.cast.count(None)}.")
        return pool

    @cached_property
    def _heralds(self) -> list[str]:
        villains = [
            key for key, row in self.content.villains.items() if row.mode in ("villain", "herald-only")
        ]
        heralds = [named("heralds", name, villains, "Villain") for name in self.options.heralds]
        if len(set(heralds)) != VILLAINS or len(heralds) != VILLAINS:
            raise InputError(
                f"heralds: name {VILLAINS} different Villains, not {', '.join(heralds) or 'none'}."
            )
        return heralds

    @cached_property
    def replaced(self) -> str | None:
        """The Herald whose place Silver Surfer takes."""
        name = self.options.surfer_replaces
        if squash(name) in ("none", ""):
            return None
        if self.mode == "heralds":
            if SURFER in self._heralds or SURFER not in self.content.villains:
                raise InputError(f"surfer_replaces: the Villain {SURFER} is not free to take a place.")
            return named("surfer_replaces", name, self._heralds, "Herald")
        if self.mode != "galactus":
            raise InputError("surfer_replaces: Silver Surfer serves only Galactus and the Heralds.")
        hunted = [self._henchman(key, row) for key, row in self.owned("missions").items() if row.henchman]
        dealt = [key for key in hunted if self.content.threats[key].pile == "dealt"]
        return named("surfer_replaces", name, dealt, "Herald")

    @property
    def foes(self) -> list[str]:
        if self.mode != "heralds":
            return [self.key]
        return [SURFER if key == self.replaced else key for key in self._heralds]

    def health(self, foe: str) -> int:
        """A Herald has the team's Health, unless it is only ever a Herald and has its own."""
        if self.mode == "galactus":
            return 0
        key = foe if self.content.villains[foe].mode == "herald-only" else self.key
        health = self.content.villains[key].health
        if len(health) != MOST_HEROES - 1:
            raise InputError(f"villains.{key}.health: give three numbers, for 2, 3 and 4 Heroes.")
        return health[min(self.hero_count, MOST_HEROES) - 2]

    @property
    def locations(self) -> list[str]:
        continents = self.mode == "galactus"
        keys = [key for key, row in self.content.locations.items() if row.continent == continents]
        if len(keys) < RING or (continents and len(keys) > RING):
            what = "continents" if continents else "Locations that are not continents"
            raise InputError(f"locations: the ring takes {RING}, and there are {len(keys)} {what}.")
        return keys

    @property
    def plans(self) -> list[str]:
        return [key for key, row in self.owned("plans").items() for _ in range(row.copies)]

    def _threats(self, *piles: str) -> list[str]:
        rows = self.owned("threats").items()
        return [key for key, row in rows if row.pile in piles for _ in range(row.copies)]

    @cached_property
    def dealt_threats(self) -> list[str]:
        dealt = self._threats("dealt")
        if self.mode == "galactus" and self.replaced:
            dealt = [key for key in dealt if key != self.replaced] + self._threats("surfer")
        if len(dealt) > RING:
            raise InputError(
                f"threats: {self.key} has {len(dealt)} to deal, for {RING} Locations. "
                f"Lower the copies of some, or remove them: {', '.join(dict.fromkeys(dealt))}."
            )
        return dealt

    @property
    def spare_threats(self) -> list[str]:
        return self._threats("set-aside")

    def _henchman(self, key: str, mission: MissionEntry) -> str:
        henchmen = [name for name, row in self.content.threats.items() if row.health]
        return named(f"missions.{key}.henchman", mission.henchman, henchmen, "Henchman")

    @cached_property
    def missions(self) -> dict[str, str | None]:
        """Each Mission and its Henchman, with those that go at the bottom last."""
        rows = self.owned("missions") or {
            k: row for k, row in self.content.missions.items() if not row.villain
        }
        found = {}
        for key, row in sorted(rows.items(), key=lambda each: each[1].last):
            henchman = self._henchman(key, row) if row.goal == "henchman" else None
            if row.goal == "pairs" and len(row.linked) != 2:
                raise InputError(f"missions.{key}.linked: a pair is two actions, such as MH.")
            if henchman is None or henchman in self.dealt_threats:
                found[key] = henchman
        if not found:
            raise InputError(f"missions: there are none for {self.key}.")
        return found

    def in_play(self) -> set[str]:
        heroes = {
            *filter(None, self.cast),
            *(self.hero_pool if None in self.cast or self.mode == "galactus" else ()),
        }
        specials = {card.partition(" ")[2] for hero in heroes for card in self.content.heroes[hero].cards}
        rows: dict[str, Iterable[str | None]] = {
            "heroes": heroes,
            "specials": {find(name, self.content.specials) for name in specials},
            "locations": self.locations,
            "villains": [self.key],
            "plans": self.plans,
            "threats": self.dealt_threats + self.spare_threats,
            "missions": self.missions,
            "deals": [DEAL] if self.options.super_villain else (),
            "super_cards": self.content.super_cards if self.options.super_villain else (),
        }
        return {f"{table}.{key}" for table, keys in rows.items() for key in keys} | {
            f"villains.{key}" for key in self.foes
        }
