"""Running a program: its costs and effects in turn, each with its targets found or asked for."""

from evenodds.engine.choices import Legal, offer
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log
from evenodds.games.champions.abilities import check_label, is_repeat
from evenodds.games.champions.constants import add_lasting
from evenodds.games.champions.effects import on_event, on_game
from evenodds.games.champions.legality import does_something, possible, seek_target
from evenodds.games.champions.phrases import holds, how_much
from evenodds.games.champions.scopes import DONE, FINAL_STEP, mark_of, seat_of, source_of, with_it
from evenodds.games.champions.state import CARDS, NONE, ChampionsRules, ChampionsState, Task, Work
from evenodds.games.champions.tasks import begin, here
from evenodds.games.champions.terms import PLAYER_CARD, Choice, Do, Mark, Place, Target
from evenodds.games.champions.zones import random_below
from evenodds.kit.agenda import ask, pop
from evenodds.kit.limits import limited
from evenodds.kit.programs import END, Node, branch_lister, program_runner


@kernel
def _act_on(s: ChampionsState, kind: int, home: int, at: int, card: int, amount: int) -> Task:
    task = begin(s, kind, seat_of(s.frames[home].scope), NONE, card, amount)
    task.home, task.node = home, at
    return task


@kernel
def _nth_target(
    s: ChampionsState, rules: ChampionsRules, scope: int, effect: Node, nth: int
) -> tuple[int, int]:
    """The valid target in this place (from 1), or else the last; and its place."""
    found = count = at = 0
    while count < nth:
        card, at = seek_target(s, rules, scope, effect, at)
        if card == NONE:
            break
        found, count = card, count + 1
    return found, count


@kernel
def _act_on_each(s: ChampionsState, rules: ChampionsRules, home: int, at: int, amount: int) -> None:
    scope, effect, bottom = s.frames[home].scope, rules.nodes[at], s.depth
    card, cursor = seek_target(s, rules, scope, effect, 0)
    while card:
        _act_on(s, Work.ACT, home, at, card, amount)
        card, cursor = seek_target(s, rules, scope, effect, cursor)
    for step in range((s.depth - bottom) // 2):  # the first target must be on top
        low, high = s.frames[bottom + step], s.frames[here(s) - step]
        low.it, high.it = high.it, low.it


@kernel
def _begin_effect(
    s: ChampionsState, rules: ChampionsRules, home: int, at: int, is_cost: bool, log: Log
) -> None:
    """Start an effect of the program in frame `home`. Its amount is fixed before its targets."""
    effect, program = rules.nodes[at], s.frames[home]
    scope = program.scope = program.scope & ~DONE
    amount = limited(s, how_much(s, rules, scope, effect.b))
    if amount < 0 and effect.op not in (Do.MODIFY, Do.STRENGTHEN, Do.DISCOUNT, Do.MISSION_DISCOUNT):
        amount = 0
    if effect.op >= Do.SURGE:
        if effect.op < Do.SPEND:
            on_event(s, scope, effect, amount, log)
        else:
            on_game(s, rules, home, at, amount, log)
        return
    target = rules.nodes[effect.a]
    if target.op == Target.EACH:
        if Do.MODIFY <= effect.op <= Do.GRANT_TRAIT and target.c in (Place.PLAY, Place.MISSION):
            program.scope |= DONE
            add_lasting(s, NONE, at, amount, scope)  # it covers cards that arrive later too
        else:
            _act_on_each(s, rules, home, at, amount)
        return
    counts_all = target.op == Target.RANDOM or target.op == Target.EVERY
    card, count = _nth_target(
        s, rules, scope, effect, CARDS if counts_all else 2 if target.op == Target.ONE else 1
    )
    if count == 0:
        if target.op >= Target.ONE:
            program.scope = with_it(scope, NONE)
    elif target.op >= Target.UP_TO or (target.op == Target.ONE and count > 1):
        pick = _act_on(s, Work.PICK, home, at, NONE, amount)
        pick.extra = target.b if target.op == Target.UP_TO else count if target.op == Target.EVERY else 1
        pick.marks = Mark.OPTIONAL if target.op == Target.UP_TO and not is_cost else 0
    else:
        if target.op == Target.RANDOM:
            card, _ = _nth_target(s, rules, scope, effect, random_below(s, count) + 1)
        _act_on(s, Work.ACT, home, at, card, amount)


@kernel
def _next_pick(s: ChampionsState, rules: ChampionsRules, task: Task, at: int) -> tuple[int, int]:
    """A pick of several cards takes none twice."""
    scope, effect = s.frames[task.home].scope, rules.nodes[task.node]
    card, at = seek_target(s, rules, scope, effect, at)
    while card and task.at and s.board.cards[card].mark == mark_of(scope):
        card, at = seek_target(s, rules, scope, effect, at)
    return card, at


@kernel
def advance_pick(s: ChampionsState, rules: ChampionsRules, task: Task) -> None:
    """`at` counts the cards picked, and `extra` is the most that may be."""
    card, _ = _next_pick(s, rules, task, 0)
    if card and task.at < task.extra:
        ask(s, task.seat)
    else:
        pop(s)


@kernel
def offer_targets(s: ChampionsState, rules: ChampionsRules, task: Task, legal: Legal) -> None:
    if task.marks & Mark.OPTIONAL:
        offer(legal, Choice.PASS)
    card, at = _next_pick(s, rules, task, 0)
    while card:
        if not is_repeat(s, legal, Choice.PICK, card):
            offer(legal, Choice.PICK, card)
        card, at = _next_pick(s, rules, task, at)


@kernel
def pick_target(s: ChampionsState, rules: ChampionsRules, task: Task, card: int) -> None:
    home, at, amount = task.home, task.node, task.amount
    task.at += 1
    quantifier = rules.nodes[rules.nodes[at].a].op
    if quantifier == Target.UP_TO:
        task.marks |= Mark.OPTIONAL
    if task.at == task.extra:
        s.frames[home].scope |= FINAL_STEP if quantifier == Target.EVERY else 0
        pop(s)
    _act_on(s, Work.ACT, home, at, card, amount)


@kernel
def advance_costs(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    at = task.at
    if at == END:
        check_label(s, rules, task, log)
    else:
        task.at = rules.nodes[at].next
        _begin_effect(s, rules, task.home, at, True, log)


@inline
def _holds(s: ChampionsState, rules: ChampionsRules, task: Task, condition: int) -> bool:
    return holds(s, rules, task.scope, condition)


@inline
def _possible(s: ChampionsState, rules: ChampionsRules, task: Task, at: int) -> bool:
    """A player card's option needs any part that can resolve, and an encounter card's its first."""
    if s.board.cards[source_of(task.scope)].kind & PLAYER_CARD:
        return does_something(s, rules, task.scope, at, rules.nodes[task.at].b)
    return possible(s, rules, task.scope, at)


@inline
def _perform(s: ChampionsState, rules: ChampionsRules, task: Task, at: int, log: Log) -> None:
    _begin_effect(s, rules, here(s), at, False, log)


advance_program = program_runner(_holds, _perform)
offer_branches = branch_lister(_possible)
