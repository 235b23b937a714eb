"""A player that plays for points."""

from evenodds.engine.choices import OPTION, Legal, any_choice, choice_of, first, kind_of, second, third
from evenodds.engine.compiling import kernel
from evenodds.engine.streams import below
from evenodds.games.crisis_protocol.abilities import is_tactic, used_scene
from evenodds.games.crisis_protocol.appraisal import attack_choice_worth, conditions_worth, program_worth
from evenodds.games.crisis_protocol.components import INCH, TABLE, CrisisRules
from evenodds.games.crisis_protocol.geometry import length
from evenodds.games.crisis_protocol.manoeuvres import aim_worth, favour, size_up
from evenodds.games.crisis_protocol.mustering import recruit, setup_score
from evenodds.games.crisis_protocol.objectives import can_carry
from evenodds.games.crisis_protocol.outlook import (
    NEVER,
    Thoughts,
    View,
    Weights,
    actions_left,
    power_worth,
)
from evenodds.games.crisis_protocol.prospects import extra_origin
from evenodds.games.crisis_protocol.reading import own_pool
from evenodds.games.crisis_protocol.rounds import interact_cost, interaction
from evenodds.games.crisis_protocol.scene import EMPTY, Role, cast, role
from evenodds.games.crisis_protocol.state import MAX_PIECES, Battle, Choice, Step, Task, stamina_left
from evenodds.games.crisis_protocol.surveying import EVERY_TOKEN, fight_at, shelter_worth, spot_worth, survey
from evenodds.games.crisis_protocol.words import Face
from evenodds.kit.agenda import current
from evenodds.kit.programs import END
from evenodds.kit.sets import has

TIE_BREAKS = 4  # scores are spread this much, to leave room for a random part


@kernel
def _use_gain(
    s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, event: int, choice: int
) -> int:
    """What an ability gains over its cost. A tactic is saved for something worth it, less so as the end nears."""
    listener, scene = s.listeners[first(choice)], used_scene(s, rules, event, choice)
    price, user = rules.prices[listener.ability], role(scene, Role.SELF)
    payer = role(scene, Role.ACTOR) if price.actor_pays else user
    cost = third(choice) * power_worth(s, rules, mind, payer) + scratch.action_worth * int(price.action)
    if price.partner != END:
        cost += price.low * power_worth(s, rules, mind, role(scene, Role.PARTNER))
    if (
        third(choice)
        and s.pieces[payer].power <= third(choice)
        and (s.rounds == 1 or scratch.own.needs_power)
    ):
        cost += 3 * mind.power
    if is_tactic(rules, listener):
        cost += mind.saving * max(rules.last_round - s.rounds - 1, 0) // 3
    scratch.guess = 1
    return program_worth(s, rules, mind, scratch, scene, rules.abilities[listener.ability].effect) - cost


@kernel
def _attack_cost(s: Battle, rules: CrisisRules, mind: Weights, view: View, card: int) -> int:
    """The last Power is dearer while there is a token to spend it on."""
    cost = rules.cards[card].cost
    last = cost > 0 and view.needs_power and s.pieces[view.piece].power <= cost
    return cost * power_worth(s, rules, mind, view.piece) + 2 * mind.power * int(last)


@kernel
def _move_score(
    s: Battle, rules: CrisisRules, mind: Weights, view: View, choice: int, actions: int, to_beat: int
) -> int:
    """Cover is slow to work out, and only settles close calls."""
    each = s.pieces[view.piece]
    x, y = (first(choice), second(choice)) if kind_of(choice) == Choice.MOVE else (each.x, each.y)
    worth = spot_worth(s, rules, view, x, y, actions)
    return worth + shelter_worth(s, rules, view, x, y) if worth + mind.caution > to_beat else worth


@kernel
def _interaction_gain(
    s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, piece: int, token: int
) -> int:
    if s.tokens[token].controller == s.seat:
        return NEVER
    scene, effect = interaction(s, rules, piece, token)
    scratch.guess = 1
    cost = interact_cost(s, rules, piece, token) * power_worth(s, rules, mind, piece)
    return program_worth(s, rules, mind, scratch, scene, effect) - cost


@kernel
def _best_action(
    s: Battle, rules: CrisisRules, legal: Legal, mind: Weights, scratch: Thoughts, piece: int
) -> int:
    """It also notes what that action is worth, for the abilities that would cost one."""
    view, done = scratch.own, choice_of(Choice.DONE)
    survey(s, rules, mind, scratch, view, piece, EVERY_TOKEN)
    after = s.actions - 1
    staying = _move_score(s, rules, mind, view, done, after, NEVER)
    best, best_score = legal.choices[0], NEVER
    for index in range(legal.count):
        choice = legal.choices[index]
        kind = kind_of(choice)
        if kind == Choice.MOVE:
            score = _move_score(s, rules, mind, view, choice, after, best_score // TIE_BREAKS) - 1
        elif kind == Choice.ATTACK:
            score = staying + attack_choice_worth(s, rules, mind, scratch, piece, piece, choice)
            score -= _attack_cost(s, rules, mind, view, first(choice))
        elif kind == Choice.SHAKE:
            score = staying + conditions_worth(mind, 1 << first(choice))
        elif kind == Choice.DONE:
            score = _move_score(s, rules, mind, view, done, 0, NEVER) if after else staying
        else:
            continue
        score *= TIE_BREAKS
        if score + TIE_BREAKS > best_score and (score := score + below(mind.rng, TIE_BREAKS)) > best_score:
            best, best_score = choice, score
    scratch.action_worth = max(best_score // TIE_BREAKS - staying, 0)
    scratch.attacking = kind_of(best) == Choice.ATTACK
    return best


@kernel
def _act(s: Battle, rules: CrisisRules, legal: Legal, mind: Weights, scratch: Thoughts, piece: int) -> int:
    """Find the best action. Then, before taking it, do whatever else gains more than it costs."""
    scratch.own.needs_power, scratch.attacking, scratch.action_worth = False, False, 0
    best = _best_action(s, rules, legal, mind, scratch, piece) if s.actions else choice_of(Choice.DONE)
    best_gain = 0
    for index in range(legal.count):
        choice, gain = legal.choices[index], 0
        if kind_of(choice) == Choice.INTERACT:
            gain = _interaction_gain(s, rules, mind, scratch, piece, first(choice))
        elif kind_of(choice) == Choice.USE and second(choice) % MAX_PIECES == piece:
            gain = _use_gain(s, rules, mind, scratch, EMPTY, choice)
        if gain > best_gain:
            best, best_gain = choice, gain
    return best


@kernel
def _urgency(s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, piece: int) -> int:
    """What activating would gain, and more for a character that may not live to act later."""
    each, view = s.pieces[piece], scratch.other
    survey(s, rules, mind, scratch, view, piece, ~s.secures)
    attack, later, danger = fight_at(s, rules, view, each.x, each.y, 1)
    grab = 0
    for index in range(view.goal_count):
        goal = view.goals[index]
        if (
            goal.carried
            and length(goal.x - each.x, goal.y - each.y) < view.touch + rules.actions * view.stride
        ):
            grab = max(grab, goal.carried)
    return (
        max(rules.actions * attack, later) + grab // 2 + 4 * danger // max(stamina_left(s, rules, piece), 1)
    )


@kernel
def _drop_score(s: Battle, rules: CrisisRules, x: int, y: int) -> int:
    """Near an ally who can pick it up, and far from an enemy who can."""
    ours = theirs = TABLE
    for piece in range(s.piece_count):
        each = s.pieces[piece]
        if has(s.on_table, piece) and piece != current(s).piece and can_carry(s, rules, piece):
            distance = length(each.x - x, each.y - y) + 6 * INCH * int(has(s.activated | s.dazed, piece))
            ours, theirs = (
                (min(ours, distance), theirs) if each.seat == s.seat else (ours, min(theirs, distance))
            )
    return (theirs - 2 * ours) // 100


@kernel
def _effect_score(
    s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, frame: Step, choice: int
) -> int:
    """A choice that goes on into part of a program."""
    kind, scene, node = kind_of(choice), frame.scene, rules.nodes[frame.node]
    at, cost = node.b, 0
    if kind == OPTION:
        at = rules.nodes[first(choice)].next
    elif kind == Choice.PIECE:
        scene = cast(scene, Role.IT, first(choice))
    elif kind == Choice.TERRAIN:
        scene = cast(scene, Role.TERRAIN, first(choice))
    elif kind == Choice.SPEND:
        scene, cost = (
            cast(scene, Role.PAID, first(choice)),
            first(choice) * power_worth(s, rules, mind, frame.piece),
        )
        cost += 3 * mind.power * int(s.rounds == 1)  # the first Power is for a token
    else:
        at = node.e if frame.kind == Task.SPEND else END
    scratch.guess = 1
    return program_worth(s, rules, mind, scratch, scene, at) - cost


@kernel
def _score(s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, frame: Step, choice: int) -> int:
    kind, piece, task = kind_of(choice), frame.piece, frame.kind
    if Task.MISSION <= task <= Task.EXTRA_TACTIC:
        return setup_score(s, rules, mind, choice)
    if task in (Task.ADVANCE, Task.PLACE, Task.FREE_MOVE):
        actions = actions_left(s, rules, piece)
        if task == Task.FREE_MOVE and s.frames[s.depth - 2].at > END:  # an action follows it
            actions += 1
        return favour(s, piece, s.seat) * _move_score(s, rules, mind, scratch.other, choice, actions, -NEVER)
    if kind == Choice.ACTIVATE:
        return _urgency(s, rules, mind, scratch, first(choice))
    if kind == Choice.USE:
        user, price = second(choice) % MAX_PIECES, rules.prices[s.listeners[first(choice)].ability]
        if task == Task.TURN and not (price.by_nobody or has(s.activated, user)):
            return NEVER  # it can wait for that character's activation
        gain = _use_gain(s, rules, mind, scratch, frame.scene, choice)
        return NEVER if gain <= 0 else gain - NEVER
    if kind == Choice.AIM:
        return aim_worth(s, rules, mind, scratch, frame.scene, piece, rules.nodes[frame.node], choice, s.seat)
    if kind == Choice.ATTACK:
        extra = task == Task.EXTRA_ATTACK
        origin = extra_origin(s, frame.scene, rules.nodes[frame.node]) if extra else piece
        cost = 0 if extra else rules.cards[first(choice)].cost * power_worth(s, rules, mind, piece)
        return attack_choice_worth(s, rules, mind, scratch, piece, origin, choice) - cost
    if kind == Choice.DROP:
        return _drop_score(s, rules, first(choice), second(choice))
    if kind == Choice.SHAKE:
        return conditions_worth(mind, 1 << first(choice))
    if kind == Choice.CHANGE_DIE:
        worth = own_pool(s, frame.scene).worth
        return 10 * (worth[second(choice)] - worth[first(choice)]) + int(second(choice) == Face.WILD)
    if task == Task.SERIES:
        return -stamina_left(s, rules, first(choice))
    if task == Task.TURN:
        return mind.patience
    return _effect_score(s, rules, mind, scratch, frame, choice) if task != Task.TRIGGER else 0


@kernel
def play_for_points(s: Battle, rules: CrisisRules, legal: Legal, mind: Weights, scratch: Thoughts) -> int:
    frame: Step = current(s)
    if frame.kind == Task.ACTIVATION:
        return _act(s, rules, legal, mind, scratch, frame.piece)
    if frame.kind == Task.MISSION:
        return any_choice(legal, mind.rng)
    if kind_of(legal.choices[0]) == Choice.RECRUIT:
        return recruit(s, rules, mind)
    if Task.ADVANCE <= frame.kind <= Task.THROW or frame.kind == Task.FREE_MOVE:
        size_up(s, rules, mind, scratch, frame.piece)
    scratch.own.needs_power, scratch.attacking, scratch.action_worth = False, s.actions > 0, 2 * mind.damage
    best, best_score = legal.choices[0], 2 * TIE_BREAKS * NEVER
    for index in range(legal.count):
        choice = legal.choices[index]
        score = _score(s, rules, mind, scratch, frame, choice) * TIE_BREAKS + below(mind.rng, TIE_BREAKS)
        if score > best_score:
            best, best_score = choice, score
    return best
