"""Putting work on the agenda."""

from evenodds.engine.compiling import inline, kernel
from evenodds.games.champions.reading import face_of
from evenodds.games.champions.scopes import MARK, MARK_BITS, mark_of, scope_of, seat_of
from evenodds.games.champions.state import NONE, ChampionsRules, ChampionsState, Task, Work
from evenodds.kit.agenda import PROGRAM, push
from evenodds.kit.limits import limited, outgrow
from evenodds.kit.programs import END, listens


@kernel
def begin(s: ChampionsState, kind: int, seat: int, source: int, it: int, amount: int) -> Task:
    task = push(s, kind, seat)
    task.source, task.it, task.amount = source, it, limited(s, amount)
    return task


@inline
def here(s: ChampionsState) -> int:
    """The number of the top frame."""
    return s.depth - 1


@kernel
def marked(s: ChampionsState, scope: int) -> int:
    """The scope with a mark of its own, unless it has one."""
    if mark_of(scope):
        return scope
    s.board.marks = s.board.marks % MARK_BITS + 1
    return scope | s.board.marks << MARK


@kernel
def run(s: ChampionsState, program: int, scope: int) -> None:
    push(s, PROGRAM, seat_of(scope), program).scope = marked(s, scope)


@kernel
def run_for(s: ChampionsState, program: int, seat: int) -> None:
    """A procedure of the rules, for one player."""
    if program != END:
        run(s, program, scope_of(seat, s.board.players[seat].identity, NONE, 0))


@kernel
def run_own(s: ChampionsState, rules: ChampionsRules, trigger: int, card: int, scope: int) -> bool:
    """Resolve the card's own abilities of one trigger, if it has any."""
    script = face_of(s, rules, card).script
    if not listens(script, trigger):
        return False
    task = push(s, Work.OWN, seat_of(scope), script.first)
    task.node, task.extra, task.scope = trigger, script.end, scope
    return True


@inline
def heard(s: ChampionsState, trigger: int) -> bool:
    return (s.board.listening | s.board.in_hands) >> trigger & 1 != 0


@kernel
def announce(s: ChampionsState, trigger: int, seat: int, source: int, it: int, amount: int = 0) -> None:
    """Open a window on something that has no frame of its own."""
    if heard(s, trigger):
        task = begin(s, Work.WINDOW, seat, source, it, amount)
        task.node, task.home, task.extra = trigger, here(s), s.board.fired_count


@kernel
def window(s: ChampionsState, trigger: int, marks: int = 0) -> bool:
    """Open a window on the top frame. False if no card could answer, so that the caller goes on."""
    if not heard(s, trigger):
        return False
    home = here(s)
    task = push(s, Work.WINDOW, s.frames[home].seat)
    task.node, task.home, task.extra, task.marks = trigger, home, s.board.fired_count, marks
    return True


@kernel
def deal_damage(s: ChampionsState, seat: int, source: int, victim: int, amount: int, marks: int) -> Task:
    task = begin(s, Work.DAMAGE, seat, source, victim, amount)
    task.marks = marks
    return task


@kernel
def defeat(s: ChampionsState, seat: int, source: int, card: int) -> Task:
    s.board.cards[card].doomed = True
    return begin(s, Work.DEFEAT, seat, source, card, 0)


@kernel
def delay(s: ChampionsState, scope: int, program: int, marks: int, boosts: int) -> None:
    if s.board.delayed_count == len(s.board.delayed):
        outgrow(s)
        return
    waiting = s.board.delayed[s.board.delayed_count]
    waiting.scope, waiting.program, waiting.marks, waiting.boosts = scope, program, marks, boosts
    s.board.delayed_count += 1


@kernel
def activate(s: ChampionsState, enemy: int, seat: int, marks: int, boosts: int, home: int) -> None:
    """`marks` forces an attack or a scheme. One that starts during another waits for it to end."""
    if s.board.activation:
        delay(s, scope_of(seat, enemy, NONE, 0), END, marks, boosts)
    else:
        task = begin(s, Work.ACTIVATION, seat, enemy, NONE, 0)
        task.marks, task.node, task.home = marks, boosts, home


@inline
def conclude(s: ChampionsState, ending: int) -> None:
    """End the scenario. The first reason counts."""
    if s.board.result == 0:
        s.board.result = ending
