"""How well the players stand, from 0 to 1, for the strategies that look ahead."""

from evenodds.engine.compiling import kernel
from evenodds.games.champions.reading import has, hp_left, stat, table, villain_hit_points
from evenodds.games.champions.state import ChampionsRules, ChampionsState
from evenodds.games.champions.terms import IDENTITY, Fate, Keyword, Kind, Stat, Zone

# In damage to the villain.
HIT_POINT, LOW_HIT_POINT, THREAT, LATE_THREAT, POOL_THREAT = 0.7, 0.8, 0.8, 1.0, 0.4
ALLY, PERMANENT_CARD, MINION, SIDE_SCHEME, ENCOUNTER_CARD, PRELATE, MISSION = (
    2.0,
    1.2,
    3.0,
    2.0,
    2.5,
    6.0,
    25.0,
)
LOW_HEALTH, FALLEN_HERO, SPREAD = 6, 25.0, 14.0


@kernel
def _standing(s: ChampionsState, rules: ChampionsRules) -> float:
    cards, total = table(s), -float(villain_hit_points(s, rules))
    for index in range(cards.count):
        card = s.board.cards[cards.cards[index]]
        if card.kind & IDENTITY:
            total += (
                FALLEN_HERO + HIT_POINT * hp_left(card) - LOW_HIT_POINT * max(LOW_HEALTH - hp_left(card), 0)
            )
        elif card.kind == Kind.ALLY:
            total += ALLY + 0.6 * hp_left(card) * max(stat(card, Stat.ATK), stat(card, Stat.THW))
        elif card.kind & (Kind.UPGRADE | Kind.SUPPORT):
            total += PERMANENT_CARD * (1 + rules.faces[card.face].cost)
        elif card.kind == Kind.MINION:
            total -= MINION + hp_left(card)
        elif card.kind == Kind.MAIN_SCHEME:
            total -= THREAT * card.tokens + LATE_THREAT * max(card.tokens - stat(card, Stat.TARGET) // 2, 0)
        elif card.kind == Kind.SIDE_SCHEME:
            total -= (
                POOL_THREAT * card.tokens
                if has(card, Keyword.PERMANENT)
                else SIDE_SCHEME + THREAT * card.tokens
            )
        elif card.kind != Kind.VILLAIN and card.seat < 0:
            total -= ENCOUNTER_CARD
    for number in range(1, s.board.card_count + 1):
        card = s.board.cards[number]
        if card.zone == Zone.VICTORY:
            total += PRELATE * rules.players * 2
        elif card.zone == Zone.DEALT:
            total -= ENCOUNTER_CARD
        elif card.zone == Zone.HAND:
            total += 0.8
        elif card.zone == Zone.MISSION:
            total += 3.0 * hp_left(card) if card.kind == Kind.ALLY else -max(hp_left(card), card.tokens)
    return total + (MISSION if s.board.mission_fate == Fate.DEFEATED else 0.0)


@kernel
def evaluate(s: ChampionsState, rules: ChampionsRules, seat: int) -> float:
    lead = _standing(s, rules) / rules.players - FALLEN_HERO + SPREAD
    chance = 0.5 + 0.5 * lead / (abs(lead) + SPREAD)
    played = min(s.logbook.scenario, rules.scenario_count - 1)
    retries_used = max(s.logbook.attempts[played] - 1, 0)
    return (played + chance * (1.0 - retries_used / (rules.retries + 1.0))) / rules.scenario_count
