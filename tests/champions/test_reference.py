"""Each card's numbers against MarvelCDB's data, where a copy lies beside the repository."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from evenodds.engine.content import printed_name
from evenodds.errors import slug
from evenodds.games.champions.game import GAME

DATA = Path(__file__).parents[3] / "shared" / "games" / "champions" / "data"
pytestmark = pytest.mark.skipif(not DATA.exists(), reason="needs the reference data")
CONTENT = GAME.built_in
CORE_SETS = {"standard", "expert"} | {slug(hero) + end for hero in CONTENT.heroes for end in ("", "-nemesis")}
RESOURCES, ICONS = ("energy", "mental", "physical", "wild"), ("acceleration", "hazard", "amplify", "crisis")
KEYWORDS = (
    "guard|patrol|quickstrike|villainous|surge|toughness|stalwart|steady|permanent|setup|restricted|victory"
)


def reference(*kinds):
    cards = {}
    for name in ("aoa", "reprints", "core", "aoa_encounter", "core_encounter"):
        for card in json.loads((DATA / f"{name}.json").read_text("utf-8")):
            if name != "core_encounter" or slug(card["set_code"]) in CORE_SETS:
                cards[card["code"]] = card
    for fix in json.loads((DATA / "corrections.json").read_text("utf-8"))["corrections"]:
        if "set" in fix:
            cards[fix["code"]][fix["field"]] = fix["set"]
    return [card for card in cards.values() if card.get("type_code") in kinds]


def numbers(card, *fields):
    return tuple(max(card.get(field) or 0, 0) for field in fields)


def keywords(card):
    text = re.sub(r"<.*?>", "", card.get("text") or "").lower()
    return frozenset(re.findall(rf"(?:^|(?<=\n)|(?<=\. ))({KEYWORDS})(?: \d)?(?=\.| \()", text))


def ours(table, describe):
    return Counter((printed_name(key, row), *describe(row)) for key, row in CONTENT.table(table).items())


def printed_keywords(row):
    return frozenset(row.keywords) & set(KEYWORDS.split("|"))


def test_player_cards():
    fields = (
        "cost",
        "attack",
        "thwart",
        "health",
        "attack_cost",
        "thwart_cost",
        "is_unique",
        *(f"resource_{each}" for each in RESOURCES),
    )
    theirs = Counter(
        (
            card["name"],
            card["type_code"],
            *numbers(card, *fields),
            card["quantity"] * (card["faction_code"] == "hero"),
        )
        for card in reference("ally", "event", "upgrade", "support", "resource")
    )
    assert theirs == ours(
        "cards",
        lambda row: (
            row.kind,
            row.cost,
            row.atk,
            row.thw,
            row.hp,
            row.attack_cost,
            row.thwart_cost,
            "unique" in row.keywords,
            *map(row.icons.count, RESOURCES),
            row.copies * bool(row.hero),
        ),
    )


def test_heroes():
    theirs = Counter(
        (
            hero["name"],
            back["name"],
            *numbers(hero, "health", "attack", "thwart", "defense", "hand_size"),
            *numbers(back, "recover", "hand_size"),
        )
        for hero, back in zip(reference("hero"), reference("alter_ego"), strict=True)
    )
    assert theirs == ours(
        "heroes",
        lambda row: (
            row.alter_ego,
            row.hp,
            row.atk,
            row.thw,
            row.defense,
            row.hand_size,
            row.rec,
            row.alter_ego_hand_size,
        ),
    )


def test_encounter_cards():
    theirs = Counter()
    for card in reference("minion", "side_scheme", "treachery", "attachment", "environment", "obligation"):
        if (
            card["set_code"] == "aoa_mission" or card["code"] == "45075b"
        ):  # its back is part of its front's ability
            continue
        hp, threat = numbers(card, "health", "base_threat")
        scaled = (0, hp) if card.get("health_per_hero") else (hp, 0)
        scaled += (threat, 0) if card.get("base_threat_fixed") else (0, threat)
        copies = 0 if card["code"] in ("45104b", "45105b") else card["quantity"]
        fields = ("boost", "attack", "scheme", "is_unique", *(f"scheme_{each}" for each in ICONS))
        theirs[
            card["name"], slug(card["type_code"]), copies, *scaled, *numbers(card, *fields), keywords(card)
        ] += 1
    assert theirs == ours(
        "encounters",
        lambda row: (
            row.kind,
            row.copies,
            row.hp,
            row.hp_per_player,
            row.threat,
            row.threat_per_player,
            row.boost,
            row.atk,
            row.sch,
            "unique" in row.keywords,
            *map(row.icons.count, ICONS),
            printed_keywords(row),
        ),
    )


def test_villains_schemes_and_missions():
    villains = Counter(
        (card["name"], *numbers(card, "health", "attack", "scheme"), keywords(card))
        for card in reference("villain")
    )
    schemes = Counter(
        (card["name"], *numbers(card, "base_threat", "threat", "escalation_threat"))
        for card in reference("main_scheme")
        if card["code"].endswith("b")
    )
    missions = Counter(
        (card["name"], card["base_threat"])
        for card in reference("side_scheme")
        if card.get("traits") == "Mission."
    )
    assert villains == ours("villains", lambda row: (row.hp, row.atk, row.sch, printed_keywords(row)))
    assert schemes == ours("schemes", lambda row: (row.threat, row.target, row.escalation))
    assert missions == ours("missions", lambda row: (row.threat,))
