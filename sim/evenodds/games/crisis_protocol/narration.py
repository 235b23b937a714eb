"""What the rules report, and how a replay tells it."""

from enum import IntEnum, auto

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit, wants
from evenodds.games.crisis_protocol.components import INCH, TABLE, CrisisRules, Kind
from evenodds.games.crisis_protocol.state import Battle

SQUARES = TABLE // INCH  # a side of the heat map


class Event(IntEnum):
    DRAFT_PRIORITY = auto()
    CRISIS = auto()
    THREAT = auto()
    EDGE = auto()
    FIELDS = auto()
    AFFILIATION = auto()
    BRINGS = auto()
    DEPLOYS = auto()
    LEADERSHIP = auto()
    ROUND = auto()
    PASSES = auto()
    ACTIVATES = auto()
    ADVANCES = auto()
    CLIMBS = auto()
    PLACED = auto()
    PUSHED = auto()
    THROWN = auto()
    THROWS_TERRAIN = auto()
    DESTROYS = auto()
    ATTACKS = auto()
    RETARGETED = auto()
    CANCELLED = auto()
    ROLLS = auto()
    REROLLS = auto()
    COVER = auto()
    DODGES = auto()
    SUFFERS = auto()
    HEALS = auto()
    GAINS_POWER = auto()
    LOSES_POWER = auto()
    CONDITION = auto()
    SHAKES = auto()
    TRANSFORMS = auto()
    DAZED = auto()
    INJURED = auto()
    KNOCKED_OUT = auto()
    REVIVES = auto()
    USES = auto()
    PLAYS = auto()
    INTERACTS = auto()
    PICKS_UP = auto()
    CONTROLS = auto()
    DROPS = auto()
    SCORES = auto()
    # The rest are for tallies and drawings.
    ATTACK_USED = auto()
    POWER_USED = auto()
    TACTIC_USED = auto()
    CRISIS_USED = auto()
    ATTACK_DEALT = auto()
    CRISIS_POINTS = auto()
    STOOD = auto()
    FELL = auto()
    LEADER_POINTS = auto()
    TRAILER_POINTS = auto()
    SHOW_ROUND = auto()
    SHOW_TERRAIN = auto()
    SHOW_TOKEN = auto()
    SHOW_PIECE = auto()


WHERE = "({b:inches}, {c:inches})"
TEMPLATES = {
    Event.DRAFT_PRIORITY: "{seat} has priority for the mission.",
    Event.CRISIS: "{seat} picks the crisis {a:crisis}",
    Event.THREAT: "The maximum threat is {a}.",
    Event.EDGE: "{seat} takes the {a:edge} edge, which is now the bottom of the table.",
    Event.FIELDS: "{seat} fields {a:character}.",
    Event.AFFILIATION: "{seat} plays as {a:affiliation}.",
    Event.BRINGS: "{seat} brings {a:tactic}.",
    Event.DEPLOYS: f"{{seat}} deploys {{a:character}} at {WHERE}.",
    Event.LEADERSHIP: "{seat} follows the leadership {a:card}.",
    Event.ROUND: "Round {a}. {seat} has priority.",
    Event.PASSES: "{seat} passes.",
    Event.ACTIVATES: "{seat} activates {a:character}, with {b} Power and {c} stamina left.",
    Event.ADVANCES: f"  {{a:character}} advances to {WHERE}.",
    Event.CLIMBS: f"  {{a:character}} climbs to {WHERE}.",
    Event.PLACED: f"  {{a:character}} is placed at {WHERE}.",
    Event.PUSHED: f"  {{a:character}} is pushed to {WHERE}.",
    Event.THROWN: f"  {{a:character}} is thrown to {WHERE}.",
    Event.THROWS_TERRAIN: "  {a:character} throws the {b:terrain}.",
    Event.DESTROYS: "  The {a:terrain} is destroyed.",
    Event.ATTACKS: "  {a:character} attacks {c:character} with {b:card}.",
    Event.RETARGETED: "  {a:character} becomes the target.",
    Event.CANCELLED: "  The attack cannot go on.",
    Event.ROLLS: "  {a:character} has {c:success/successes} on {b:die/dice}.",
    Event.REROLLS: "  {a:character} rerolls {b:die/dice}.",
    Event.COVER: "  Cover gives {a:character} a block.",
    Event.DODGES: "  {a:character} must dodge.",
    Event.SUFFERS: "  {a:character} suffers {b} damage, with {c} stamina left.",
    Event.HEALS: "  {a:character} removes {b} damage.",
    Event.GAINS_POWER: "  {a:character} gains {b} Power, and has {c}.",
    Event.LOSES_POWER: "  {a:character} is down {b} Power, to {c}.",
    Event.CONDITION: "  {a:character} gains {b:condition}.",
    Event.SHAKES: "  {a:character} shakes off {b:condition}.",
    Event.TRANSFORMS: "  {a:character} transforms.",
    Event.DAZED: "  {a:character} is dazed.",
    Event.INJURED: "  {a:character} turns to the injured side.",
    Event.KNOCKED_OUT: "  {a:character} is knocked out.",
    Event.REVIVES: "  {a:character} returns.",
    Event.USES: "  {a:character} uses {b:card}.",
    Event.PLAYS: "  {seat} plays {a:card}.",
    Event.INTERACTS: "  {a:character} interacts with a token of {b:crisis}.",
    Event.PICKS_UP: "  {a:character} now holds {b:token/tokens}.",
    Event.CONTROLS: "  {seat} takes control of it.",
    Event.DROPS: f"  {{a:character}} drops a token, which lands at {WHERE}.",
    Event.SCORES: "{seat} scores {a}, and has {b:point/points}.",
}
TENTH = INCH // 10
INCHES = [f"{tenths / 10:.1f}" for tenths in range(TABLE // TENTH + 1)]


@kernel
def _tell(s: Battle, log: Log, kind: int, piece: int, b: int, c: int) -> None:
    emit(log, kind, s.pieces[piece].seat, s.pieces[piece].character, b, c)


@inline
def tell(s: Battle, log: Log, kind: int, piece: int, b: int = 0, c: int = 0) -> None:
    """Report something about a piece."""
    if wants(log, kind):
        _tell(s, log, kind, piece, b, c)


@kernel
def tell_place(s: Battle, log: Log, kind: int, piece: int, x: int, y: int) -> None:
    tell(s, log, kind, piece, (x + TENTH // 2) // TENTH, (y + TENTH // 2) // TENTH)


@kernel
def tell_use(rules: CrisisRules, log: Log, seat: int, card: int) -> None:
    kind, number = rules.cards[card].kind, rules.cards[card].number
    if kind == Kind.ATTACK:
        emit(log, Event.ATTACK_USED, seat, number)
    elif kind == Kind.TACTIC:
        emit(log, Event.TACTIC_USED, seat, number)
    elif kind == Kind.CRISIS:
        emit(log, Event.CRISIS_USED, seat, number)
    else:
        emit(log, Event.POWER_USED, seat, number)


@kernel
def square_of(s: Battle, piece: int) -> int:
    return s.pieces[piece].y // INCH * SQUARES + s.pieces[piece].x // INCH


@kernel
def show_table(s: Battle, rules: CrisisRules, log: Log) -> None:
    """Report where everything is. A piece's `a` is its character times 4, plus 2 if dazed and 1 if injured."""
    if wants(log, Event.STOOD) and s.rounds > 0:
        for index in range(s.piece_count):
            piece = s.pieces[index]
            if s.on_table >> index & 1:
                emit(log, Event.STOOD, piece.seat, square_of(s, index))
        emit(log, Event.LEADER_POINTS, -1, s.rounds, max(s.sides[0].points, s.sides[1].points))
        emit(log, Event.TRAILER_POINTS, -1, s.rounds, min(s.sides[0].points, s.sides[1].points))
    if not wants(log, Event.SHOW_ROUND):
        return
    emit(log, Event.SHOW_ROUND, -1, s.rounds, s.sides[0].points, s.sides[1].points)
    for index in range(rules.terrain_count):
        if s.standing_terrain >> index & 1:
            feature = s.terrain[index]
            emit(log, Event.SHOW_TERRAIN, -1, feature.size, feature.left, feature.bottom)
            emit(log, Event.SHOW_TERRAIN, -1, feature.size, feature.right, feature.top)
    for index in range(s.token_count):
        token = s.tokens[index]
        if token.holder >= 0:
            holder = s.pieces[token.holder]
            emit(log, Event.SHOW_TOKEN, holder.seat, token.type, holder.x, holder.y + holder.radius)
        elif token.holder == -1:
            emit(log, Event.SHOW_TOKEN, token.controller, token.type, token.x, token.y)
    for index in range(s.piece_count):
        piece = s.pieces[index]
        if s.on_table >> index & 1:
            shown = piece.character * 4 + (s.dazed >> index & 1) * 2 + piece.injured
            emit(log, Event.SHOW_PIECE, piece.seat, shown, piece.x, piece.y)
