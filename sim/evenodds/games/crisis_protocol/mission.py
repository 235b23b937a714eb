"""Before the squads: the terrain, the priority roll, the crisis draft, the threat and the table edge."""

from enum import IntEnum, auto

from evenodds.engine.choices import Legal, first, offer
from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import clear, copy, count_bits
from evenodds.engine.streams import below
from evenodds.games.crisis_protocol.battlefield import index_terrain
from evenodds.games.crisis_protocol.components import EXTRACT, INCH, NONE, SECURE, TABLE, CrisisRules, Feature
from evenodds.games.crisis_protocol.dice import roll_dice
from evenodds.games.crisis_protocol.narration import Event
from evenodds.games.crisis_protocol.state import Battle, Choice, Step
from evenodds.games.crisis_protocol.words import Face
from evenodds.kit.agenda import ask, pop
from evenodds.kit.sets import any_member

PRIORITY_DICE = 5
EDGE_COUNT = 4
STREET = 2 * INCH  # left between scattered features, where there is room
SCATTER_TRIES = 200


class Draft(IntEnum):
    """The steps of the MISSION frame."""

    TYPE = 0
    FIRST_CRISIS = auto()
    SECOND_CRISIS = auto()
    THREAT = auto()
    EDGE = auto()


@kernel
def _priority_score(s: Battle) -> int:
    """Most crits, wilds and hits together; then most crits; then most wilds."""
    clear(s.last_roll)
    roll_dice(s.last_roll, s.chance, PRIORITY_DICE)
    crits, wilds, hits = (
        s.last_roll.faces[Face.CRIT],
        s.last_roll.faces[Face.WILD],
        s.last_roll.faces[Face.HIT],
    )
    return (crits + wilds + hits) * 100 + crits * 10 + wilds


@kernel
def roll_priority(s: Battle, assigned: int) -> int:
    lead = 0
    while lead == 0:
        lead = _priority_score(s) - _priority_score(s)
    return assigned if assigned != NONE else int(lead < 0)


@kernel
def _crowded(s: Battle, feature: Feature, placed: int, street: int) -> bool:
    for index in range(placed):
        other = s.terrain[index]
        across = max(other.left - feature.right, feature.left - other.right)
        if max(across, other.bottom - feature.top, feature.bottom - other.top) < street:
            return True
    return False


@kernel
def _scatter(s: Battle, index: int) -> bool:
    """Put a feature anywhere, either way round. The street narrows to nothing if it will not fit."""
    feature = s.terrain[index]
    width, depth = feature.right - feature.left, feature.top - feature.bottom
    for attempt in range(SCATTER_TRIES):
        if below(s.chance, 2):
            width, depth = depth, width
        feature.left, feature.bottom = below(s.chance, TABLE - width + 1), below(s.chance, TABLE - depth + 1)
        feature.right, feature.top = feature.left + width, feature.bottom + depth
        if not _crowded(s, feature, index, STREET if attempt < SCATTER_TRIES // 2 else 0):
            return True
    return False


@kernel
def lay_terrain(s: Battle, rules: CrisisRules) -> None:
    """If the features cannot all be scattered, the layout stands as it is written."""
    s.standing_terrain = (1 << rules.terrain_count) - 1
    copy(s.terrain, rules.terrain)
    for index in range(rules.terrain_count if rules.scatter_terrain else 0):
        if not _scatter(s, index):
            copy(s.terrain, rules.terrain)
            return


@kernel
def _take_edge(s: Battle, rules: CrisisRules, edge: int) -> None:
    """Turn the table until that edge is at the bottom, and place the tokens."""
    for _ in range(edge):
        for index in range(rules.terrain_count):
            each = s.terrain[index]
            each.left, each.right, each.bottom, each.top = (
                each.bottom,
                each.top,
                TABLE - each.right,
                TABLE - each.left,
            )
    index_terrain(s, rules)
    for type_ in (SECURE, EXTRACT):
        crisis = rules.crises[s.mission[type_]]
        for index in range(crisis.token_count):
            token = s.tokens[s.token_count]
            token.x, token.y, token.type = crisis.x[index], crisis.y[index], type_
            token.holder = token.controller = NONE
            s.secures |= int(type_ == SECURE) << s.token_count
            s.token_count += 1


@kernel
def advance_mission(s: Battle, rules: CrisisRules, frame: Step) -> None:
    """Each player draws two cards from one deck of their own, and the other picks between them."""
    holder = s.draft_priority
    if frame.at in (Draft.FIRST_CRISIS, Draft.SECOND_CRISIS):
        drawer = holder if frame.at == Draft.FIRST_CRISIS else 1 - holder
        deck = rules.rosters[drawer].crises[frame.type]
        frame.piece = frame.other = any_member(deck, s.chance)
        if count_bits(deck) > 1:
            frame.other = any_member(deck & ~(1 << frame.piece), s.chance)
        ask(s, 1 - drawer)
    else:
        ask(s, 1 - holder if frame.at == Draft.THREAT else holder)


@kernel
def offer_mission(s: Battle, rules: CrisisRules, frame: Step, legal: Legal) -> None:
    if frame.at == Draft.TYPE:
        offer(legal, Choice.CRISIS_TYPE, SECURE)
        offer(legal, Choice.CRISIS_TYPE, EXTRACT)
    elif frame.at == Draft.THREAT:
        offer(legal, Choice.THREAT, SECURE)
        if (
            rules.threat == 0
            and rules.crises[s.mission[SECURE]].threat != rules.crises[s.mission[EXTRACT]].threat
        ):
            offer(legal, Choice.THREAT, EXTRACT)
    elif frame.at == Draft.EDGE:
        for edge in range(EDGE_COUNT):
            offer(legal, Choice.EDGE, edge)
    else:
        offer(legal, Choice.CRISIS, frame.piece)
        if frame.other != frame.piece:
            offer(legal, Choice.CRISIS, frame.other)


@kernel
def answer_mission(s: Battle, rules: CrisisRules, frame: Step, choice: int, log: Log) -> None:
    step, answer = frame.at, first(choice)
    frame.at += 1
    if step == Draft.TYPE:
        frame.type = answer
    elif step == Draft.THREAT:
        s.threat = rules.threat or rules.crises[s.mission[answer]].threat
        emit(log, Event.THREAT, s.seat, s.threat)
    elif step == Draft.EDGE:
        emit(log, Event.EDGE, s.seat, answer)
        _take_edge(s, rules, answer)
        pop(s)
    else:
        s.mission[frame.type] = answer
        frame.type = 1 - frame.type
        emit(log, Event.CRISIS, s.seat, answer)
