"""The players' chance of winning, for the strategies that look ahead.

The weights are a logistic regression of wins on positions at the start of a turn, in games of the
heuristic. All are log odds, and most are divided by the number of players.
"""

import math

from evenodds.engine.compiling import kernel
from evenodds.games.champions.reading import (
    face_of,
    has,
    hp_left,
    icon_total,
    pile,
    stat,
    suffers,
    table,
    villain_hit_points,
)
from evenodds.games.champions.roster import heard_in_play
from evenodds.games.champions.rounds import escalation
from evenodds.games.champions.state import Card, ChampionsRules, ChampionsState
from evenodds.games.champions.terms import IDENTITY, Condition, Fate, Keyword, Kind, Stat, Trigger, Zone

HERO = 0.988
HIT_POINT = 0.156
LOW_HIT_POINT = -0.058
EXHAUSTED = -0.678
ALTER_EGO = 0.145
HERO_STATUS = -0.665
THIN_DECK = -0.085
DEALT_CARD = -0.733
HELD_ICON = 0.171
HELD_COST = 0.021
ALLY = 0.281
ALLY_POWER = 0.090
PLAYER_CARD = 0.337
PLAYER_CARD_COST = -0.050
COUNTER = 0.087
MINION_POWER = -0.030
MINION_HIT_POINT = -0.121
GUARD_HIT_POINT = -0.067
VILLAIN_STUNNED = 0.111
VILLAIN_CONFUSED = 0.657
VILLAIN_TOUGH = -0.560
ROOM = 0.291
SPARE_STAGE = 2.290
LITTLE_ROOM = 0.057
ESCALATION = -0.700
POOL_THREAT = -0.141
SIDE_THREAT = -0.088
SIDE_ICON = -0.496
LINGERING_CARD = -0.580
PRELATE = -2.525
SHIELDED_HIT_POINT = -0.127
VILLAIN_HIT_POINT = -0.060
VILLAIN_FAR = -1.229
TURN_TAKEN = -0.490
START = 1.999
LOW_HEALTH, HOPELESS = 5, 12
# A side mission is worth little to the game in hand, unless it decides the campaign.
MISSION_WORK, FINAL_MISSION = 0.03, 8.0


@kernel
def _friend(s: ChampionsState, rules: ChampionsRules, card: Card) -> float:
    total = 0.0
    if card.kind & IDENTITY:
        hand = pile(s, Zone.HAND, card.seat)
        total += HERO
        total += HIT_POINT * hp_left(card)
        total += LOW_HIT_POINT * max(LOW_HEALTH - hp_left(card), 0)
        total += EXHAUSTED * (1 if card.exhausted else 0)
        total += ALTER_EGO * (1 if card.kind == Kind.ALTER_EGO else 0)
        total += HERO_STATUS * (card.status[Condition.STUNNED] + card.status[Condition.CONFUSED])
        total += THIN_DECK * max(10 - pile(s, Zone.DECK, card.seat).count, 0)
        total += DEALT_CARD * pile(s, Zone.DEALT, card.seat).count
        for index in range(hand.count):
            held = face_of(s, rules, hand.cards[index])
            total += HELD_ICON * icon_total(held.icons)
            total += HELD_COST * held.cost
    elif card.kind == Kind.ALLY:
        total += ALLY * (1 + card.status[Condition.TOUGH])
        total += ALLY_POWER * hp_left(card) * max(stat(card, Stat.ATK), stat(card, Stat.THW))
    else:
        total += PLAYER_CARD
        total += PLAYER_CARD_COST * rules.faces[card.face].cost
        total += COUNTER * min(card.counters, 4)
    return total


@kernel
def _foe(s: ChampionsState, rules: ChampionsRules, card: Card) -> float:
    total = 0.0
    if card.kind == Kind.MINION:
        total += MINION_POWER * (stat(card, Stat.ATK) + stat(card, Stat.SCH))
        total += MINION_HIT_POINT * (hp_left(card) + 2 * card.status[Condition.TOUGH])
        total += GUARD_HIT_POINT * (
            hp_left(card) if has(card, Keyword.GUARD) or has(card, Keyword.VICTORY) else 0
        )
    elif card.kind == Kind.VILLAIN:
        total += VILLAIN_STUNNED * (1 if suffers(card, Condition.STUNNED) else 0)
        total += VILLAIN_CONFUSED * (1 if suffers(card, Condition.CONFUSED) else 0)
        total += VILLAIN_TOUGH * card.status[Condition.TOUGH]
    elif card.kind == Kind.MAIN_SCHEME:
        room = stat(card, Stat.TARGET) - card.tokens
        spare = (
            1 if rules.faces[card.face].next else s.board.stages if heard_in_play(s, Trigger.COMPLETED) else 0
        )
        total += ROOM * room
        total += SPARE_STAGE * spare * rules.players
        total += LITTLE_ROOM * (0 if spare else max(escalation(s, rules) + 4 * rules.players - room, 0))
        total += ESCALATION * escalation(s, rules)
    elif card.kind == Kind.SIDE_SCHEME and has(card, Keyword.PERMANENT):
        total += POOL_THREAT * min(card.tokens, HOPELESS)
    elif card.kind == Kind.SIDE_SCHEME:
        total += SIDE_THREAT * card.tokens
        total += SIDE_ICON * (stat(card, Stat.HAZARD) + stat(card, Stat.AMPLIFY) + stat(card, Stat.CRISIS))
    elif card.kind != Kind.ENVIRONMENT:
        total += LINGERING_CARD
    return total


@kernel
def _log_odds(s: ChampionsState, rules: ChampionsRules) -> float:
    cards, left, total = table(s), villain_hit_points(s, rules), 0.0
    for index in range(cards.count):
        card = s.board.cards[cards.cards[index]]
        friendly = card.kind & (IDENTITY | Kind.ALLY | Kind.UPGRADE | Kind.SUPPORT)
        total += _friend(s, rules, card) if friendly else _foe(s, rules, card)
    # Prelates that are set aside. The one whose card is the Overseer counts too, as one is always left over.
    waiting = 1 if rules.campaign else 0
    for number in range(1, s.board.card_count + 1):
        card = s.board.cards[number]
        waiting += (card.zone == Zone.ASIDE) & has(card, Keyword.VICTORY)
    if waiting > 1:
        total += PRELATE * waiting * rules.players
        total += SHIELDED_HIT_POINT * left
    else:
        total += VILLAIN_HIT_POINT * left
        total += VILLAIN_FAR * math.sqrt(left * rules.players)
    total += TURN_TAKEN * ((s.seat - s.board.first) % rules.players)
    total += START * rules.players
    return total / rules.players


@kernel
def _mission_odds(s: ChampionsState, rules: ChampionsRules) -> float:
    area, total = pile(s, Zone.MISSION, 0), 0.0
    if s.board.mission_fate != Fate.UNSEEN:
        return 0.0 if s.board.mission_fate == Fate.DEFEATED else -MISSION_WORK * 10
    for index in range(area.count):
        card = s.board.cards[area.cards[index]]
        if card.kind == Kind.ALLY:
            work = min(hp_left(card), rules.attempts_allowed - s.board.cards[s.board.mission].counters)
            total += MISSION_WORK * work * (stat(card, Stat.ATK) + stat(card, Stat.THW)) / 2
        elif card.kind != Kind.UPGRADE:
            total -= MISSION_WORK * (card.tokens if card.kind == Kind.SIDE_SCHEME else hp_left(card))
    weight = FINAL_MISSION if rules.missions[s.board.mission_number].final else 1.0
    return min(total, 0.0) * weight / rules.players


@kernel
def evaluate(s: ChampionsState, rules: ChampionsRules, seat: int) -> float:
    """In a campaign, any position is worth more than a fresh start with one retry fewer."""
    odds = _log_odds(s, rules) + (_mission_odds(s, rules) if rules.campaign else 0.0)
    chance = 1.0 / (1.0 + math.exp(-min(max(odds, -30.0), 30.0)))
    played = min(s.logbook.scenario, rules.scenario_count - 1)
    allowed = rules.retries + 1 if rules.campaign else 1
    return (played + (allowed - s.logbook.attempts[played] + chance) / allowed) / rules.scenario_count
