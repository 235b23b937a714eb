"""Advancing, placing, pushing and throwing, and the collisions that follow."""

from evenodds.engine.choices import Legal, first, offer, second, third
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.games.crisis_protocol.attacks import must_dodge
from evenodds.games.crisis_protocol.battlefield import NO_ROOM, hurl, put, room_for, slide, travel
from evenodds.games.crisis_protocol.components import NONE, CrisisRules, Kind
from evenodds.games.crisis_protocol.destinations import (
    Leg,
    advancing,
    offer_aims,
    offer_destinations,
    placing,
)
from evenodds.games.crisis_protocol.geometry import UNIT, direction
from evenodds.games.crisis_protocol.harm import culprit, inflict
from evenodds.games.crisis_protocol.narration import Event, tell, tell_place
from evenodds.games.crisis_protocol.reading import who
from evenodds.games.crisis_protocol.scene import Role, begin, card_of, role
from evenodds.games.crisis_protocol.state import Battle, Choice, Step, Task, has_trait, profile, stands
from evenodds.games.crisis_protocol.triggers import ANYONE, expire, fire
from evenodds.games.crisis_protocol.words import AttackType, Effect, Heading, Trait, Trigger, Until
from evenodds.kit.agenda import pop
from evenodds.kit.programs import END, Node
from evenodds.kit.sets import has

THROWN_DAMAGE = 1


@kernel
def can_be_moved(s: Battle, rules: CrisisRules, scene: int, piece: int, op: int) -> bool:
    blame = culprit(rules, scene)
    if not stands(s, piece) or (blame != NONE and has_trait(s, rules, piece, Trait.IMMOVABLE)):
        return False
    if (
        blame == NONE
        or op not in (Effect.PUSH, Effect.ADVANCE)
        or not has_trait(s, rules, piece, Trait.STEADFAST)
    ):
        return True
    kind = rules.cards[card_of(scene)].kind
    if kind == Kind.ATTACK:
        return s.clashes[s.clash].type != AttackType.MYSTIC
    return kind == Kind.TACTIC or blame == s.pieces[piece].seat


@kernel
def heading_of(s: Battle, rules: CrisisRules, scene: int, piece: int, at: int) -> tuple[int, int]:
    """The line that "toward" or "away" keeps to, or (0, 0) for any direction."""
    anchor = who(s, scene, rules.nodes[at].a) if at != END else NONE
    if anchor in (NONE, piece):
        return 0, 0
    sign = 1 if rules.nodes[at].op == Heading.TOWARD else -1
    dx, dy = s.pieces[anchor].x - s.pieces[piece].x, s.pieces[anchor].y - s.pieces[piece].y
    return direction(sign * dx, sign * dy)


@kernel
def move_action(s: Battle, rules: CrisisRules, piece: int) -> Leg:
    return advancing(s, rules, piece, profile(s, rules, piece).speed, 0, 0, True)


@kernel
def leg_of(s: Battle, rules: CrisisRules, scene: int, piece: int, node: Node) -> Leg:
    """The limits of an effect that advances, places, transforms or returns a piece."""
    if node.op == Effect.ADVANCE:
        ux, uy = heading_of(s, rules, scene, piece, node.c)
        return advancing(s, rules, piece, node.b, ux, uy, False)
    if node.op == Effect.TRANSFORM:
        return placing(s, rules, piece, piece, 1)
    anchor = (
        role(scene, Role.SELF)
        if node.op == Effect.RETURN_GRUNT
        else who(s, scene, node.c)
        if node.c
        else piece
    )
    return placing(s, rules, piece, anchor if anchor != NONE else piece, node.b)


@kernel
def offer_effect_moves(
    s: Battle, rules: CrisisRules, scene: int, piece: int, node: Node, legal: Legal
) -> None:
    """Staying is allowed wherever the piece already stands within the limits, or there is no room."""
    leg, each = leg_of(s, rules, scene, piece, node), s.pieces[piece]
    before = legal.count
    offer_destinations(s, rules, leg, legal)
    dx, dy = each.x - leg.x, each.y - leg.y
    if legal.count == before or (has(s.on_table, piece) and dx * dx + dy * dy <= leg.reach * leg.reach):
        offer(legal, Choice.DONE)


@kernel
def arrive(s: Battle, rules: CrisisRules, piece: int, choice: int, placed: bool, log: Log) -> None:
    put(s, rules, piece, first(choice), second(choice))
    kind = Event.PLACED if placed else Event.CLIMBS if third(choice) else Event.ADVANCES
    tell_place(s, log, kind, piece, first(choice), second(choice))
    fire(s, Trigger.MOVED, piece)


@kernel
def begin_move_action(s: Battle, piece: int, choice: int) -> None:
    """Abilities may react before the piece sets off."""
    s.moved = True
    begin(s, Task.MOVE_ACTION, s.pieces[piece].seat, choice, piece)
    fire(s, Trigger.MOVING, piece)


@kernel
def offer_slides(s: Battle, rules: CrisisRules, scene: int, piece: int, node: Node, legal: Legal) -> None:
    tool = node.b
    if node.op == Effect.THROW_TERRAIN:
        offer_aims(s, piece, rules.tools[tool] + s.pieces[piece].radius, 0, 0, True, legal)
    else:
        ux, uy = heading_of(s, rules, scene, piece, node.c)
        reach = travel(s, rules, piece, tool) + s.pieces[piece].radius
        offer_aims(s, piece, reach, ux, uy, node.op == Effect.THROW, legal)


@inline
def aim_of(choice: int) -> tuple[int, int]:
    return first(choice) - UNIT, second(choice) - UNIT


@kernel
def destroy_terrain(s: Battle, scene: int, feature: int, log: Log) -> None:
    """Anyone on it drops in place."""
    s.standing_terrain &= ~(1 << feature)
    for piece in range(s.piece_count):
        if s.pieces[piece].on == feature:
            s.pieces[piece].on = NONE
    emit(log, Event.DESTROYS, role(scene, Role.SEAT), feature)
    if role(scene, Role.SELF) != NONE:
        fire(s, Trigger.DESTROYED_TERRAIN, role(scene, Role.SELF))


@kernel
def _crash(s: Battle, rules: CrisisRules, scene: int, size: int, piece: int, feature: int, log: Log) -> None:
    """Something of this size hits a piece, which dodges, or terrain, which breaks if it is smaller."""
    if piece != NONE:
        must_dodge(s, rules, scene, piece, size)
    elif feature != NONE and s.terrain[feature].size < size and has(rules.interactive, feature):
        destroy_terrain(s, scene, feature, log)


@kernel
def let_fly(s: Battle, rules: CrisisRules, frame: Step, choice: int, log: Log) -> None:
    """Make the push or the throw that the frame asked about."""
    kind, scene, piece, tool = frame.kind, frame.scene, frame.piece, rules.nodes[frame.node].b
    ux, uy = aim_of(choice)
    pop(s)
    if kind == Task.THROW_TERRAIN:
        feature = role(scene, Role.TERRAIN)
        tell(s, log, Event.THROWS_TERRAIN, piece, feature)
        hit_piece, hit_terrain = hurl(s, rules, piece, feature, tool, ux, uy)
        _crash(s, rules, scene, s.terrain[feature].size, hit_piece, hit_terrain, log)
        destroy_terrain(s, scene, feature, log)
        return
    thrower = role(scene, Role.SELF) if kind == Task.THROW else NONE
    x, y, hit_piece, hit_terrain = slide(s, rules, piece, tool, ux, uy, thrower)
    put(s, rules, piece, x, y)
    tell_place(s, log, Event.THROWN if kind == Task.THROW else Event.PUSHED, piece, x, y)
    s.that_many = 1
    if kind == Task.THROW and max(hit_piece, hit_terrain) != NONE:
        collision = begin(s, Task.COLLISION, 0, scene, piece)
        collision.other, collision.node, collision.amount = hit_piece, hit_terrain, THROWN_DAMAGE
        fire(s, Trigger.COLLIDING, piece)


@kernel
def advance_collision(s: Battle, rules: CrisisRules, frame: Step, log: Log) -> None:
    """The thrown character takes its damage with no dodge, and then what it hit is dealt with."""
    frame.at += 1
    if frame.at == 1:
        _crash(s, rules, frame.scene, profile(s, rules, frame.piece).size, frame.other, frame.node, log)
        inflict(s, frame.scene, frame.piece, frame.amount)
    else:
        expire(s, 1 << Until.COLLISION, ANYONE)
        pop(s)


@kernel
def advance_move(s: Battle, rules: CrisisRules, frame: Step, log: Log) -> None:
    """The frame of a move action keeps its choice in place of a scene."""
    piece, choice = frame.piece, frame.scene
    pop(s)
    if stands(s, piece) and room_for(s, piece, first(choice), second(choice)) != NO_ROOM:
        arrive(s, rules, piece, choice, False, log)
