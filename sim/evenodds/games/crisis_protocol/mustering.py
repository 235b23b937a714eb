"""The heuristic's choices before the first round: squad, tactics and deployment."""

from evenodds.engine.choices import choice_of, first, kind_of, second
from evenodds.engine.compiling import kernel
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.engine.streams import below
from evenodds.games.crisis_protocol.battlefield import nearest_of
from evenodds.games.crisis_protocol.components import INCH, MAX_NAMED, NONE, TABLE, CrisisRules
from evenodds.games.crisis_protocol.geometry import length, root, squared
from evenodds.games.crisis_protocol.outlook import (
    NEVER,
    Weights,
)
from evenodds.games.crisis_protocol.squads import leaderships, majorities, recruits
from evenodds.games.crisis_protocol.state import Battle, Choice, team
from evenodds.kit.sets import has

ELBOW_ROOM = 6 * INCH


@kernel
def recruit(s: Battle, rules: CrisisRules, mind: Weights) -> int:
    """A member of the best squad that can still be made: most threat, most bodies, and a leadership."""
    squad, best, best_score = s.sides[s.seat].squad, 0, NEVER
    pool = added = recruits(rules, rules.rosters[s.seat].characters, squad, s.threat)
    while added:
        threat, rest = 0, squad | added
        while rest and threat <= s.threat:
            character = rules.characters[lowest_bit(rest)]
            rest &= rest - 1
            threat += character.threat if character.namesakes & rest == 0 else s.threat + 1
        score = 10 * threat + 12 * count_bits(added)
        if threat <= s.threat and score + 40 > best_score:
            score += 25 * int(majorities(rules, squad | added, leaderships(rules, squad | added)) != 0)
            score += below(mind.rng, 15)
            if score > best_score:
                best, best_score = added, score
        added = (added - 1) & pool
    return choice_of(Choice.RECRUIT, lowest_bit(best))


@kernel
def _deployment_score(s: Battle, x: int, y: int) -> int:
    """Near a token, and not on top of an ally."""
    nearest = squared(TABLE, 0)
    for token in range(s.token_count):
        nearest = min(nearest, squared(s.tokens[token].x - x, s.tokens[token].y - y))
    ally = nearest_of(s, team(s, s.seat), x, y)
    room = min(length(s.pieces[ally].x - x, s.pieces[ally].y - y), ELBOW_ROOM) if ally != NONE else 0
    return (room - root(nearest) - abs(x - TABLE // 2) // 8) // 200


@kernel
def setup_score(s: Battle, rules: CrisisRules, mind: Weights, choice: int) -> int:
    kind, squad = kind_of(choice), s.sides[s.seat].squad
    if kind == Choice.DEPLOY:
        return _deployment_score(s, first(choice), second(choice))
    if kind == Choice.AFFILIATION:
        return 10 * int(has(leaderships(rules, squad), first(choice)))
    if kind == Choice.TACTIC:
        named = rules.named_by[first(choice)]
        for slot in range(MAX_NAMED):
            if named[slot] and named[slot] & squad == 0:
                return NEVER
        return below(mind.rng, 100) + 30 * int(
            rules.cards[rules.first_tactic + first(choice)].affiliation != NONE
        )
    return -1 if kind == Choice.DONE else 0
