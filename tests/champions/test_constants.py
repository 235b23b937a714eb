"""Constant abilities are worked out only when something that they read has changed, and never too late."""

import pytest

from champions.positions import Position
from evenodds.engine.events import Log
from evenodds.engine.players import Player, Seated
from evenodds.engine.records import clone, new, raw
from evenodds.engine.table import Table
from evenodds.games.champions.constants import refresh
from evenodds.games.champions.game import GAME
from evenodds.games.champions.terms import Stat, Zone

QUANTITIES = [
    "the counters on each card",
    "the counters on the mission",
    "the damage on the villain",
    "the threat on each scheme",
    "the remaining hp of each ally",
    "the count of each exhausted card",
    "the count of each stunned enemy",
    "the count of each tough character",
    "the count of each damaged character",
    "the count of each minion engaged with you",
    "the count of each card you control",
    "the count of each card in hand",
    "the count of each card in discard",
    "the icons on the top card",
    "up to your printed hand size",
]
CONDITIONS = ["first card this round", "you are exhausted", "the first player is damaged", "hero"]
CONSTANTS = [f"constant: you get {each} rec" for each in QUANTITIES]
CONSTANTS += [f"constant if {each}: you get +1 rec" for each in CONDITIONS]


def stats(state):
    cards = state.board.cards[: state.board.card_count + 1]
    return [raw(card.stats) for card in cards if card.zone == Zone.PLAY]


@pytest.mark.parametrize("constant", CONSTANTS)
def test_no_decision_is_made_on_stale_stats(constant):
    changes = {"heroes.*.abilities": constant, "heroes.*.alter_ego_abilities": constant}
    content = GAME.configured("campaign", changes | {"heroes": "black-panther,spider-man", "retries": 0})
    for index in range(3):
        table = Table(GAME, content, index=index)
        player = Seated(
            GAME, table.rules, Player("heuristic", GAME.strategies["heuristic"], {"mistakes": 0.2})
        )
        while table.playing:
            fresh = clone(table.state)
            refresh(fresh, table.rules, new(Log))
            assert stats(table.state) == stats(fresh)
            table.play(*table.ask(player))


def test_a_constant_counts_the_counters_that_its_card_enters_with():
    card = {"kind": "upgrade", "uses": 3, "abilities": "constant: you get the counters on self atk"}
    p = Position(layer={"cards": {"battery": card}}).hero()
    before = p.stat(p.you(), Stat.ATK)
    p.give("battery")
    p.buy("battery")
    assert p.stat(p.you(), Stat.ATK) == before + 3
