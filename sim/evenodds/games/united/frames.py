"""Putting work on the agenda: programs, questions, and the moments at which cards may answer."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import lowest_bit
from evenodds.engine.state import Status
from evenodds.games.united.ring import heroes_in
from evenodds.games.united.state import NONE, Task, UnitedRules, UnitedState, Work
from evenodds.kit.agenda import PROGRAM, push
from evenodds.kit.programs import END
from evenodds.kit.sets import has


@inline
def begin(s: UnitedState, task: int, seat: int, hero: int = NONE, amount: int = 0) -> Work:
    frame: Work = push(s, task, seat)
    frame.hero, frame.amount, frame.subject, frame.villain = hero, amount, NONE, s.lineup[0]
    return frame


@inline
def takes_step(s: UnitedState, frame: Work, depth: int, step: int) -> bool:
    """Move past this step, if it is the frame's next and nothing has interrupted the frame."""
    if frame.at != step or s.depth != depth or s.status != Status.RESOLVING:
        return False
    frame.at += 1
    return True


@inline
def parent(s: UnitedState) -> Work:
    """The frame that asked the question on top."""
    return s.frames[s.depth - 2]


@inline
def here_of(s: UnitedState, frame: Work) -> int:
    return s.heroes[frame.hero].at if frame.hero != NONE else frame.here


@kernel
def spokesman(s: UnitedState, rules: UnitedRules, place: int) -> int:
    """The seat that makes a Villain card's choices: a Hero who is there, or else the next to play."""
    present = heroes_in(s, rules, 1 << place)
    return rules.seat_of[lowest_bit(present) if present else s.teams[s.initiative].next_hero]


@kernel
def run(s: UnitedState, rules: UnitedRules, effect: int, hero: int, place: int) -> Work:
    """Start a Hero's effect, or with NONE for the Hero a Villain's effect in that place."""
    frame = begin(s, PROGRAM, rules.seat_of[hero] if hero != NONE else spokesman(s, rules, place), hero)
    frame.at, frame.here, frame.spot = effect, place, place
    return frame


@kernel
def run_dashboard(s: UnitedState, rules: UnitedRules, effect: int, villain: int, place: int) -> None:
    if effect != END:
        run(s, rules, effect, NONE, place).villain = villain


@inline
def announce(s: UnitedState, rules: UnitedRules, trigger: int, subject: int, spot: int) -> None:
    """Let Super cards and cards in the Storyline answer what the top frame is about to do, or did."""
    if has(s.reactions, trigger) or rules.villain_seat != NONE:
        _open_reactions(s, trigger, subject, spot)


@kernel
def _open_reactions(s: UnitedState, trigger: int, subject: int, spot: int) -> None:
    source = s.depth - 1
    frame = begin(s, Task.REACT, 0)
    frame.target, frame.subject, frame.spot, frame.source = trigger, subject, spot, source
