"""Objective tokens, victory points and the ways in which a game ends."""

from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.engine.state import finish
from evenodds.games.crisis_protocol.components import EXTRACT, NONE, SEATS, TABLE, CrisisRules, Scoring
from evenodds.games.crisis_protocol.narration import Event, tell
from evenodds.games.crisis_protocol.state import Battle, Ending, crisis_of, standing
from evenodds.games.crisis_protocol.words import Trait
from evenodds.kit.limits import limited
from evenodds.kit.sets import has

HEALTHY = 32  # one healthy contestant outweighs any number of injured ones


@kernel
def weight(s: Battle, piece: int) -> int:
    each = s.pieces[piece]
    return (1 if each.injured else HEALTHY) * int(not has(each.traits, Trait.NO_OBJECTIVES))


@kernel
def presence(s: Battle, token: int, pieces: int) -> int:
    """The weight of those of the pieces that contest a token."""
    total, pieces = 0, pieces & standing(s) & s.tokens[token].near
    while pieces:
        total += weight(s, lowest_bit(pieces))
        pieces &= pieces - 1
    return total


@kernel
def outweighs(mine: int, theirs: int) -> int:
    """1, 0 or -1. The injured count only when neither side has a healthy contestant."""
    if max(mine, theirs) >= HEALTHY:
        mine, theirs = mine // HEALTHY, theirs // HEALTHY
    return int(mine > theirs) - int(mine < theirs)


@kernel
def scorer(s: Battle, rules: CrisisRules, token: int) -> int:
    """The seat that would score a token now, or NONE."""
    each, scoring = s.tokens[token], crisis_of(s, rules, token).scoring
    if scoring == Scoring.HELD:
        return s.pieces[each.holder].seat if each.holder >= 0 else NONE
    if scoring == Scoring.CONTROLLED:
        return each.controller
    lead = outweighs(presence(s, token, s.sides[0].pieces), presence(s, token, s.sides[1].pieces))
    return NONE if lead == 0 else 0 if lead > 0 else 1


@kernel
def points_for(s: Battle, rules: CrisisRules, token: int, seat: int) -> int:
    crisis, beyond = crisis_of(s, rules, token), s.tokens[token].y - TABLE // 2
    return crisis.points + crisis.far_points * int((beyond if seat == s.draft_priority else -beyond) > 0)


@kernel
def award(s: Battle, seat: int, points: int, log: Log) -> None:
    s.sides[seat].points = limited(s, s.sides[seat].points + points)
    emit(log, Event.SCORES, seat, points, s.sides[seat].points)


@kernel
def score_mission(s: Battle, rules: CrisisRules, log: Log) -> None:
    for seat in range(SEATS):
        total = 0
        for token in range(s.token_count):
            if scorer(s, rules, token) == seat:
                points = points_for(s, rules, token, seat)
                emit(log, Event.CRISIS_POINTS, seat, s.mission[s.tokens[token].type], points)
                total += points
        award(s, seat, total, log)


@kernel
def can_carry(s: Battle, rules: CrisisRules, piece: int) -> bool:
    limit = rules.crises[s.mission[EXTRACT]].max_held
    return weight(s, piece) > 0 and (limit == 0 or count_bits(s.pieces[piece].tokens) < limit)


@kernel
def hand_token(s: Battle, token: int, holder: int, log: Log) -> None:
    """`holder` may also be NONE or DISCARDED."""
    each = s.tokens[token]
    if each.holder >= 0:
        s.pieces[each.holder].tokens &= ~(1 << token)
    each.holder = holder
    if holder >= 0:
        s.pieces[holder].tokens |= 1 << token
        tell(s, log, Event.PICKS_UP, holder, count_bits(s.pieces[holder].tokens))


@kernel
def _end_on_points(s: Battle, ending: int) -> None:
    lead = s.sides[0].points - s.sides[1].points
    finish(s, ending if lead else Ending.DRAW, int(lead >= 0) | int(lead <= 0) << 1)


@kernel
def check_points(s: Battle, rules: CrisisRules, round_over: bool) -> None:
    """A tie never ends the game before the round at which a draw is called."""
    tied = s.sides[0].points == s.sides[1].points
    if not tied and max(s.sides[0].points, s.sides[1].points) >= rules.points_to_win:
        _end_on_points(s, Ending.POINTS)
    elif not tied and s.rounds > rules.last_round:
        _end_on_points(s, Ending.TIE_BROKEN)
    elif round_over and s.rounds >= (max(rules.draw_round, rules.last_round) if tied else rules.last_round):
        _end_on_points(s, Ending.LAST_ROUND)


@kernel
def check_survivors(s: Battle) -> None:
    """Dazed characters are still on the table. If both sides are gone, points decide."""
    alive = int(s.on_table & s.sides[0].pieces != 0) | int(s.on_table & s.sides[1].pieces != 0) << 1
    if alive == 0:
        _end_on_points(s, Ending.WIPED_OUT)
    elif alive != 3:
        finish(s, Ending.WIPED_OUT, alive)
