"""A seat's prospects, as look-ahead strategies judge them."""

from evenodds.engine.compiling import kernel
from evenodds.engine.primitives import count_bits
from evenodds.games.crisis_protocol.components import NONE, CrisisRules, Scoring
from evenodds.games.crisis_protocol.manoeuvres import favour
from evenodds.games.crisis_protocol.objectives import points_for, scorer
from evenodds.games.crisis_protocol.outlook import POINT, actions_left
from evenodds.games.crisis_protocol.state import Battle, crisis_of, profile, stamina_left
from evenodds.kit.sets import has


@kernel
def _fitness(s: Battle, rules: CrisisRules, piece: int) -> int:
    each, character = s.pieces[piece], profile(s, rules, piece)
    second_side = (character.stamina[1] + 2) * int((each.injured == 0) & (not has(s.grunts, piece)))
    life = stamina_left(s, rules, piece) + second_side + 2 * int(not has(s.dazed, piece))
    ready = 15 * actions_left(s, rules, piece) * int(not has(s.dazed | s.activated, piece))
    return life * (10 + 2 * character.threat) + 6 * each.power + ready - 12 * count_bits(each.conditions)


@kernel
def evaluate(s: Battle, rules: CrisisRules, seat: int) -> float:
    """The lead in points, the points that the table would give, and what is left of the squads."""
    lead = POINT * (s.sides[seat].points - s.sides[1 - seat].points)
    to_go = max(rules.points_to_win - max(s.sides[0].points, s.sides[1].points), 1)
    rounds_left = max(min(rules.last_round - s.rounds, to_go // 4), 0)
    for token in range(s.token_count):
        owner = scorer(s, rules, token)
        if owner != NONE:
            lasting = 25 if crisis_of(s, rules, token).scoring == Scoring.SECURED else 45
            worth = points_for(s, rules, token, owner) * (80 + lasting * rounds_left)
            lead += worth if owner == seat else -worth
    for piece in range(s.piece_count if s.rounds else 0):
        if has(s.on_table, piece):
            lead += favour(s, piece, seat) * _fitness(s, rules, piece) * (1 + rounds_left) // 3
    return 0.5 + 0.5 * lead / (abs(lead) + 200.0 + 100.0 * rounds_left)
