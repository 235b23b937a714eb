"""From the options to what is on the table: who plays which deck, against which villains and sets."""

import re
from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from evenodds import errors
from evenodds.engine.content import printed_name
from evenodds.errors import InputError, match, squash
from evenodds.games.champions.schema import ChampionsContent
from evenodds.games.champions.state import DECK, SCENARIOS

MIN_DECK = 40
FIRST_HEROES = ("bishop", "magik", "spider-man", "captain-marvel")
CAMPAIGN_SET, OVERSEER_SET, EXPERT_SET = "age-of-apocalypse", "overseer", "expert"
FIXED_SETS = ("standard", "standard-3", EXPERT_SET, CAMPAIGN_SET, OVERSEER_SET, "campaign")
ADVANCES = "advance the villain"
SIGNATURE_CARDS = 15
MISSION_TEAM = "mission-team"
NO_ASPECT = ("basic", "hero", "campaign")

slug = lru_cache(maxsize=1 << 14)(errors.slug)


class Seat(NamedTuple):
    hero: str
    decks: list[str]  # one for each scenario


def known(name: str, names: Collection[str], what: str, where: str) -> str:
    try:
        return name if name in names else match(name, names, what)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def scenarios(content: ChampionsContent) -> list[str]:
    if content.options.campaign == "none":
        return [known(content.options.scenario, content.scenarios, "scenario", "scenario")]
    return list(content.scenarios)[:SCENARIOS]


def is_expert(content: ChampionsContent) -> bool:
    return content.options.difficulty in ("expert", "heroic")


def deck_hero(content: ChampionsContent, deck: str) -> str:
    return known(content.decks[deck].hero, content.heroes, "hero", f"decks.{deck}.hero")


def _decks_of(content: ChampionsContent, text: str, games: int) -> Seat:
    decks = [known(each.strip(), content.decks, "deck", "decks") for each in text.split("/")]
    if len(decks) > SCENARIOS:
        raise InputError(
            f"decks: {text!r} names {len(decks)} decks, and a campaign has {SCENARIOS} scenarios."
        )
    if len({deck_hero(content, deck) for deck in decks}) > 1:
        raise InputError(
            f"decks: {text!r} has several heroes, and a player keeps one for the whole campaign."
        )
    return Seat(deck_hero(content, decks[0]), (decks + decks[-1:] * games)[:games])


def seats(content: ChampionsContent) -> list[Seat]:
    """A seat's deck sets its hero. Then come the heroes that are named, and then the first who are free."""
    options, games = content.options, len(scenarios(content))
    found = [_decks_of(content, each, games) for each in options.decks[: options.players]]
    heroes = [seat.hero for seat in found]
    named = [known(each, content.heroes, "hero", "heroes") for each in options.heroes]
    heroes += named[len(heroes) : options.players]
    for hero, count in Counter(heroes).items():
        if count > 1:
            raise InputError(f"heroes: {hero!r} is in {count} seats, and a hero can be in only one.")
    heroes += [
        each
        for each in dict.fromkeys((*FIRST_HEROES, *content.heroes))
        if each in content.heroes and each not in heroes
    ]
    if len(heroes) < options.players:
        raise InputError(
            f"players: {options.players} players need as many heroes, and there are {len(heroes)}."
        )
    for hero in heroes[len(found) : options.players]:
        deck = known(content.heroes[hero].deck, content.decks, "deck", f"heroes.{hero}.deck")
        found.append(Seat(hero, [deck] * games))
    return found


def signature_cards(content: ChampionsContent, hero: str) -> Counter[str]:
    name, cards = squash(hero), content.cards.items()
    return Counter({key: card.copies for key, card in cards if card.hero and squash(card.hero) == name})


def check_deck(content: ChampionsContent, hero: str, cards: Counter[str], where: str) -> None:
    """The deck-building rules, for the cards beside the signature ones."""
    identity, aspects = content.heroes[hero], dict[str, str]()
    signature = signature_cards(content, hero)
    people = {squash(identity.alter_ego): printed_name(hero, identity)}
    for key, count in (signature + cards).items():
        card = content.cards[key]
        name = printed_name(key, card)
        if "unique" in map(slug, card.keywords):
            person = squash(card.subtitle or name)
            if person in people:
                raise InputError(
                    f"{where}: {name} matches {people[person]}, and a deck holds no matching unique cards."
                )
            people[person] = name
        if key not in cards:
            continue
        if card.hero or card.aspect in ("hero", "campaign"):
            whose = (
                f"a signature card of {card.hero}, which comes with that hero"
                if card.hero
                else "a campaign card"
            )
            raise InputError(f"{where}: {name} is {whose}, and no deck may add it.")
        if count > card.deck_limit:
            raise InputError(
                f"{where}: {count} copies of {name}, and a deck holds at most {card.deck_limit}."
            )
        if card.aspect not in NO_ASPECT:
            aspects.setdefault(card.aspect, name)
    if len(aspects) > 1:
        mixed = " and ".join(f"{name} is {aspect}" for aspect, name in aspects.items())
        raise InputError(f"{where}: {mixed}, and a deck holds cards of one aspect.")
    size = signature.total() + cards.total()
    if not MIN_DECK <= size <= DECK:
        raise InputError(f"{where}: {size} cards with the hero's own, and a deck holds {MIN_DECK} to {DECK}.")


def deck_cards(content: ChampionsContent, hero: str, deck: str) -> list[str]:
    """A key for each copy, in the order of the card table, so that the order of a list changes nothing."""
    cards, where = Counter[str](), f"decks.{deck}.cards"
    for entry in content.decks[deck].cards:
        counted = re.fullmatch(r"(\d{1,4})\s*x\s+(.+)", entry, re.IGNORECASE)
        count, name = (int(counted[1]), counted[2]) if counted else (1, entry)
        cards[known(name, content.cards, "card", where)] += count
    check_deck(content, hero, cards, where)
    cards += signature_cards(content, hero)
    return [key for key in content.cards if key in cards for _ in range(cards[key])]


def encounter_sets(content: ChampionsContent) -> dict[str, list[str]]:
    sets: dict[str, list[str]] = {}
    for key, card in content.encounters.items():
        sets.setdefault(slug(card.set), []).extend([key] * card.copies)
    return sets


def lacks(content: ChampionsContent, hero: str) -> list[str]:
    """The encounter cards that every printed hero brings, and this one does not."""
    sets = encounter_sets(content)
    own, nemesis = (
        [content.encounters[key] for key in sets.get(slug(hero) + end, [])] for end in ("", "-nemesis")
    )
    has = {"obligation": any(card.kind == "obligation" for card in own), "nemesis set": bool(nemesis)}
    if nemesis:
        has["minion with the keyword nemesis"] = any(
            "nemesis" in map(slug, card.keywords) for card in nemesis
        )
        has["nemesis side scheme"] = any(card.kind == "side-scheme" for card in nemesis)
    return [what for what, found in has.items() if not found]


def modular_sets(content: ChampionsContent) -> list[str]:
    """All but the sets that belong to a scenario, a hero, a mode or the campaign."""
    owned = {*FIXED_SETS, "prelates", *map(slug, content.scenarios)}
    owned |= {slug(hero) + ending for hero in content.heroes for ending in ("", "-nemesis")}
    return [each for each in encounter_sets(content) if each not in owned]


def sets_of(content: ChampionsContent, scenario: str, sets: Collection[str]) -> tuple[list[str], list[str]]:
    """The sets in the encounter deck, and those that are set aside."""
    options, row = content.options, content.scenarios[scenario]

    def listed(column: str) -> list[str]:
        return [
            known(each, sets, "encounter set", f"scenarios.{scenario}.{column}")
            for each in getattr(row, column)
        ]

    def chosen(option: str) -> list[str]:
        return [
            known(each, modular_sets(content), "modular set", option) for each in getattr(options, option)
        ]

    needed, aside, removed = listed("sets"), listed("set_aside"), chosen("remove_modular")
    for each in removed:
        if each in needed + aside and options.campaign == "none":
            raise InputError(f"remove_modular: the scenario {scenario} cannot be played without {each}.")
    modular = [*(chosen("modular") or listed("modular")), *chosen("add_modular")]
    deck = [*needed, *(each for each in modular if each not in removed + aside), options.standard_set]
    deck += [EXPERT_SET] * is_expert(content) + [CAMPAIGN_SET] * (options.campaign != "none")
    return list(dict.fromkeys(deck)), aside


def _stages(content: ChampionsContent, villain: str) -> list[str]:
    chain = [villain]
    while following := content.villains[chain[-1]].next:
        following = known(following, content.villains, "villain", f"villains.{chain[-1]}.next")
        if following in chain:
            raise InputError(f"villains.{chain[-1]}.next: {following!r} is an earlier stage.")
        chain.append(following)
    return chain


def villains_of(content: ChampionsContent, scenario: str) -> tuple[list[str], int]:
    """The villains that start in play, and the number of stages that follow."""
    options, row, where = content.options, content.scenarios[scenario], f"scenarios.{scenario}"
    mode = "expert" if is_expert(content) else "standard"
    chains = [
        _stages(content, known(each, content.villains, "villain", f"{where}.villains"))
        for each in row.villains
    ]
    stages, most = getattr(row, mode), min(map(len, chains), default=0)
    if (
        len(stages) != 2
        or not 1 <= stages[0] <= stages[1] <= most
        or (len(chains) > 1 and stages[0] != stages[1])
    ):
        raise InputError(
            f"{where}.{mode}: it needs a first and a last stage from 1 to {most}, equal for several villains."
        )
    first, last = stages
    if options.easier_apocalypse and scenario == "apocalypse":
        first = 1
    if options.difficulty == "skirmish":
        first = options.skirmish_stage
        # The stages of a villain who advances himself are the players' time, and not more for them to defeat.
        advances = any(ADVANCES in content.villains[key].abilities.lower() for key in chains[0])
        last = max(first, last) if advances else first
        if first > most:
            raise InputError(
                f"skirmish_stage: {first} is past the last stage of {scenario}, which is {most}."
            )
    sides = squash(options.horsemen_sides)
    if sides and not re.fullmatch("[ab]{4}", sides):
        raise InputError(f"horsemen_sides: {options.horsemen_sides!r} is not four letters, each A or B.")
    if sides and len(chains) == len(sides) and most > 1:
        return [chain["ab".index(side)] for chain, side in zip(chains, sides, strict=True)], 0
    return [chain[first - 1] for chain in chains], last - first


def in_play(content: ChampionsContent) -> set[str]:
    """The rows that this set-up can use."""
    used, campaign = set[str](), content.options.campaign != "none"
    wanted = [OVERSEER_SET, "campaign"] if campaign else []
    for seat in seats(content):
        wanted += [slug(seat.hero), f"{slug(seat.hero)}-nemesis"]
        used |= {f"heroes.{seat.hero}", *(f"decks.{deck}" for deck in seat.decks)}
        used |= {f"cards.{key}" for deck in set(seat.decks) for key in deck_cards(content, seat.hero, deck)}
    for scenario in scenarios(content):
        deck, aside = sets_of(content, scenario, encounter_sets(content))
        wanted += deck + aside
        starting, stages = villains_of(content, scenario)
        villains = [key for villain in starting for key in _stages(content, villain)[: stages + 1]]
        for _ in range(len(content.villains)):
            villains = list(
                {*villains, *(content.villains[key].back for key in villains if key in content.villains)}
            )
        scheme = content.scenarios[scenario].main_scheme
        schemes = [scheme, content.schemes[scheme].next] if scheme in content.schemes else []
        used |= {
            f"scenarios.{scenario}",
            *(f"villains.{key}" for key in villains),
            *(f"schemes.{key}" for key in schemes),
        }
    used |= {f"encounters.{key}" for key, card in content.encounters.items() if slug(card.set) in wanted}
    if campaign:
        used |= {f"missions.{key}" for key in content.missions}
        used |= {f"cards.{key}" for key, card in content.cards.items() if card.aspect == "campaign"}
    return {key for key in used if not key.endswith(".")}
