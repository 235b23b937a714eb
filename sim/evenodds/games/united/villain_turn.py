"""The Villain's turn: one Master Plan card, and against the Heralds their other three slots."""

from enum import IntEnum, auto

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import clear, copy, count_bits, lowest_bit
from evenodds.games.united import board
from evenodds.games.united.abilities import set_off, set_off_threat
from evenodds.games.united.damage import bam
from evenodds.games.united.events import Event
from evenodds.games.united.frames import announce, begin, run, takes_step
from evenodds.games.united.missions import lose
from evenodds.games.united.reading import first_place, plan_tokens
from evenodds.games.united.ring import beside, clockwise, heroes_in, neighbours
from evenodds.games.united.state import NONE, RING, VILLAINS, Ending, Task, UnitedRules, UnitedState, Work
from evenodds.games.united.words import When
from evenodds.kit.agenda import pop
from evenodds.kit.piles import draw
from evenodds.kit.programs import END
from evenodds.kit.sets import has

THUG_SLOT, CIVILIAN_SLOT, CRISIS_SLOT = 1, 2, 3


class Step(IntEnum):
    DRAW = 0
    REVEALED = auto()
    MOVE = auto()
    ARRIVED = auto()
    AIM = auto()
    BAM = auto()
    FIRST_THREAT = 6  # a step for each place
    SPLIT = FIRST_THREAT + RING
    ADD_BEHIND = auto()
    ADD_HERE = auto()
    ADD_AHEAD = auto()
    EFFECT = auto()
    SECOND_SLOT = auto()
    THIRD_SLOT = auto()
    FOURTH_SLOT = auto()
    ENDING = auto()
    END = auto()


@kernel
def reveal_plan(s: UnitedState, rules: UnitedRules, row: int, log: Log) -> None:
    s.plan, s.plan_move = row, rules.plans[row].move
    copy(s.plan_adds, rules.plans[row].adds)
    emit(log, Event.PLAN, NONE, row, rules.foes[s.lineup[0]].row)


@kernel
def _draw_plan(s: UnitedState, rules: UnitedRules, log: Log) -> None:
    s.villain_turn = True
    s.tokens_locked = s.splits_tokens = s.bams_adjacent = False
    for hero in range(rules.hero_count):
        s.heroes[hero].armour_used = 0
    if s.plan_hand.count:
        begin(s, Task.CHOOSE_PLAN, rules.villain_seat)
    elif s.plans.count:
        reveal_plan(s, rules, rules.plan_deck[draw(s.plans)], log)
    else:
        lose(s, rules, Ending.OUT_OF_PLANS)


@inline
def _move_and_bam(s: UnitedState, rules: UnitedRules, frame: Work, depth: int, log: Log) -> None:
    foe = s.villains[frame.villain]
    if takes_step(s, frame, depth, Step.DRAW):
        _draw_plan(s, rules, log)
    if takes_step(s, frame, depth, Step.REVEALED):
        announce(s, rules, When.PLAN, NONE, foe.at)
    if takes_step(s, frame, depth, Step.MOVE):
        foe.at = clockwise(foe.at, s.plan_move % RING)
        emit(log, Event.VILLAIN_MOVES, NONE, s.places[foe.at].location, rules.foes[frame.villain].row)
        set_off_threat(s, rules, foe.at, When.ARRIVAL, NONE, log)
    if takes_step(s, frame, depth, Step.ARRIVED):
        announce(s, rules, When.ARRIVAL, NONE, foe.at)
    if takes_step(s, frame, depth, Step.AIM):
        frame.there = 1 << foe.at
        if not rules.plans[s.plan].bam:
            frame.at = Step.SPLIT
        elif s.bams_adjacent:
            begin(s, Task.PLACE, rules.villain_seat).there = neighbours(foe.at)
    if takes_step(s, frame, depth, Step.BAM):
        bam(s, rules, frame.villain, lowest_bit(frame.there), log)
    while Step.FIRST_THREAT <= frame.at < Step.SPLIT and takes_step(s, frame, depth, frame.at):
        set_off_threat(s, rules, clockwise(foe.at, frame.at - 1 - Step.FIRST_THREAT), When.BAM, NONE, log)


@kernel
def _other_slot(s: UnitedState, rules: UnitedRules, slot: int, log: Log) -> None:
    at = s.villains[s.lineup[slot]].at
    if slot == CRISIS_SLOT:
        board.place_crisis(s, rules, at, 1, log)
        for hero in range(rules.hero_count):
            if has(heroes_in(s, rules, 1 << at), hero):
                board.give_crisis(s, rules, hero, 1, log)
    else:
        board.add_tokens(s, rules, at, int(slot == THUG_SLOT), int(slot == CIVILIAN_SLOT), log)


@inline
def _add_tokens(s: UnitedState, rules: UnitedRules, frame: Work, depth: int, log: Log) -> None:
    if takes_step(s, frame, depth, Step.SPLIT) and s.splits_tokens:
        asking = begin(s, Task.SPLIT, rules.villain_seat)
        asking.thugs, asking.civilians = plan_tokens(s)
        clear(s.plan_adds)
    for side in range(len(s.plan_adds)):
        adds = s.plan_adds[side]
        if takes_step(s, frame, depth, Step.ADD_BEHIND + side) and adds.thugs + adds.civilians:
            board.add_tokens(
                s, rules, beside(s.villains[frame.villain].at, side), adds.thugs, adds.civilians, log
            )


@kernel
def advance_villain_turn(s: UnitedState, rules: UnitedRules, frame: Work, log: Log) -> None:
    depth, foe = s.depth, s.villains[frame.villain]
    _move_and_bam(s, rules, frame, depth, log)
    _add_tokens(s, rules, frame, depth, log)
    if takes_step(s, frame, depth, Step.EFFECT):
        set_off(s, rules, rules.plans[s.plan].script, When.PLAYED, NONE, foe.at)
    for slot in range(1, VILLAINS):
        if takes_step(s, frame, depth, Step.EFFECT + slot) and slot < count_bits(s.alive):
            _other_slot(s, rules, slot, log)
    if takes_step(s, frame, depth, Step.ENDING):
        announce(s, rules, When.VILLAIN_TURN_END, NONE, foe.at)
    if takes_step(s, frame, depth, Step.END):
        if s.lineup[0] == frame.villain:
            last = count_bits(s.alive) - 1
            for slot in range(last):
                s.lineup[slot] = s.lineup[slot + 1]
            s.lineup[last] = frame.villain
        s.villain_turn = False
        pop(s)


@kernel
def advance_adding(s: UnitedState, rules: UnitedRules, frame: Work, log: Log) -> None:
    """One Location at a time, clockwise, so that each overflow is resolved before the next."""
    at, thugs, civilians = first_place(frame.there, frame.here), frame.thugs, frame.amount - frame.thugs
    frame.there &= ~(1 << at)
    if frame.there == 0:
        pop(s)
    board.add_tokens(s, rules, at, thugs, civilians, log)


@kernel
def advance_overflow(s: UnitedState, rules: UnitedRules, frame: Work) -> None:
    step, depth = frame.at, s.depth - 1
    frame.at += 1
    if step == 0:
        announce(s, rules, When.OVERFLOW, NONE, frame.here)
    elif step == 1 and frame.amount and rules.overflow != END:
        program = run(s, rules, rules.overflow, NONE, frame.here)
        program.amount, program.source = frame.amount, depth
    else:
        pop(s)


@kernel
def advance_last_health(s: UnitedState, rules: UnitedRules, frame: Work, log: Log) -> None:
    """The Super Villain may cancel the last blow, and keep 1 Health."""
    villain, team, cancelled = frame.villain, rules.team_of[frame.hero], frame.amount == 0
    if frame.at == 0:
        frame.at = 1
        announce(s, rules, When.LAST_HEALTH, frame.hero, s.villains[villain].at)
        return
    pop(s)
    if cancelled:
        s.villains[villain].health = 1
    else:
        board.fell_villain(s, rules, villain, team, log)
