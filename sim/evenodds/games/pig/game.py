"""Pig: roll to build a turn total, hold to bank it, and lose it on a 1. First to the goal wins."""

from enum import IntEnum, auto
from typing import Annotated

from evenodds.engine.choices import Legal, offer
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.content import Content, Options, setting
from evenodds.engine.events import STANDING, Log, emit, wants
from evenodds.engine.game import Column, Game, Lever
from evenodds.engine.records import I32, Vec, fill
from evenodds.engine.state import MAX_SEATS, Row, Rules, State, begin_round, finish, next_seat
from evenodds.engine.strategy import Mind, NoScratch, Strategy, parameter
from evenodds.engine.streams import Stream, start
from evenodds.kit.dice import roll

DICE = 0  # the purpose of this game's only streams
REACHED_GOAL = 1


class Choice(IntEnum):
    ROLL = auto()
    HOLD = auto()


class Event(IntEnum):
    ROLLS = auto()
    BUSTS = auto()
    HOLDS = auto()


class PigOptions(Options):
    players: int = setting(2, "Seats at the table.", 2, MAX_SEATS)
    max_rounds: int = setting(
        10_000, "A game still going after this many rounds is unfinished.", 1, 1_000_000
    )
    goal: int = setting(100, "The banked score that wins.", 1, 100_000)
    sides: int = setting(6, "Sides of the die.", 2, 1000)
    head_start: int = setting(0, "Points that each seat starts with, for each seat before it.", 0, 10_000)


class PigContent(Content):
    options: PigOptions


class PigRules(Rules):
    goal: I32
    sides: I32
    head_start: I32


class PigState(State):
    turn_total: I32
    scores: Annotated[Vec[I32], MAX_SEATS]
    dice: Annotated[
        Vec[Stream], MAX_SEATS
    ]  # one each, so that a change to one seat leaves the others' rolls alone


class PigRow(Row):
    score: Annotated[Vec[I32], MAX_SEATS]


def pack(content: PigContent, rules: PigRules) -> None:
    options = content.options
    fill(rules, goal=options.goal, sides=options.sides, head_start=options.head_start)


@kernel
def redeal(s: PigState, rules: PigRules, seat: int) -> None:
    for each in range(rules.players):
        start(s.dice[each], s.key, DICE, each)


@kernel
def setup(s: PigState, rules: PigRules, log: Log) -> None:
    redeal(s, rules, 0)
    for seat in range(rules.players):
        s.scores[seat] = seat * rules.head_start
    begin_round(s, rules)
    s.turns = 1


@inline
def legal(s: PigState, rules: PigRules, choices: Legal) -> None:
    """A player who has reached the goal holds."""
    offer(choices, Choice.HOLD)
    if s.scores[s.seat] + s.turn_total < rules.goal:
        offer(choices, Choice.ROLL)


@inline
def apply(s: PigState, rules: PigRules, choice: int, log: Log) -> None:
    seat = s.seat
    if choice == Choice.ROLL:
        face = roll(s.dice[seat], rules.sides)
        if face > 1:
            s.turn_total += face
            emit(log, Event.ROLLS, seat, face, s.turn_total)
            return
        emit(log, Event.BUSTS, seat, s.turn_total)
    else:
        s.scores[seat] += s.turn_total
        emit(log, Event.HOLDS, seat, s.turn_total, s.scores[seat])
        if s.scores[seat] >= rules.goal:
            finish(s, REACHED_GOAL, 1 << seat)
            return
    end_turn(s, rules, log)


@inline
def end_turn(s: PigState, rules: PigRules, log: Log) -> None:
    s.turn_total = 0
    s.seat = next_seat(rules, s.seat)
    if s.seat == 0:
        if wants(log, STANDING):
            for seat in range(rules.players):
                emit(log, STANDING, seat, s.rounds, s.scores[seat])
        if not begin_round(s, rules):
            return
    s.turns += 1


@kernel
def evaluate(s: PigState, rules: PigRules, seat: int) -> float:
    """The lead over the best rival, against the distance still to go. The turn is worth a few points."""
    mine = rival = 0.0
    for each in range(rules.players):
        points = s.scores[each] + (s.turn_total + 4.0 if each == s.seat else 0.0)
        if each == seat:
            mine = points
        else:
            rival = max(rival, points)
    return 0.5 + 0.5 * (mine - rival) / (
        abs(mine - rival) + 10.0 + max(rules.goal - max(mine, rival), 0.0) / 2
    )


@kernel
def outcome(s: PigState, rules: PigRules, row: PigRow) -> None:
    for seat in range(rules.players):
        row.score[seat] = s.scores[seat]


class Hold(Mind):
    at: I32 = parameter(20, "Hold once the turn total reaches this.", 1, 100_000)


@kernel
def hold(s: PigState, rules: PigRules, choices: Legal, mind: Hold, scratch: NoScratch) -> int:
    return Choice.HOLD if s.turn_total >= mind.at else Choice.ROLL


class Pace(Mind):
    at: I32 = parameter(21, "The turn total to hold at when the scores are level.", 1, 100)
    chase: I32 = parameter(8, "Aim one point higher for each so many points behind.", 1, 100)
    race: I32 = parameter(71, "Never hold once anyone has this percentage of the goal.", 1, 100)


@kernel
def keep_pace(s: PigState, rules: PigRules, choices: Legal, mind: Pace, scratch: NoScratch) -> int:
    """Neller and Presser's "keep pace and end race", with the target scaled to the die."""
    mine, rival = s.scores[s.seat], 0
    for seat in range(rules.players):
        if seat != s.seat:
            rival = max(rival, s.scores[seat])
    if max(mine, rival) * 100 >= mind.race * rules.goal:
        return Choice.ROLL
    level = mind.at * rules.sides * (rules.sides + 1) // 42
    return Choice.HOLD if s.turn_total >= max(level + (rival - mine) // mind.chase, 1) else Choice.ROLL


GAME = Game(
    name="pig",
    title="Pig",
    state=PigState,
    rules=PigRules,
    setup=setup,
    legal=legal,
    apply=apply,
    evaluate=evaluate,
    redeal=redeal,
    choices=Choice,
    endings={REACHED_GOAL: "goal reached"},
    row=PigRow,
    outcome=outcome,
    columns={"score": Column("Banked points.", per="seat")},
    content=PigContent,
    pack=pack,
    strategies={
        "heuristic": Strategy(keep_pace, "Keeps pace with the leader, and races at the end.", Pace),
        "hold": Strategy(hold, "Holds at a fixed turn total, or as soon as holding wins.", Hold),
    },
    search_defaults={"iterations": 400, "confidence": 2},  # the heuristic is close to perfect
    events={
        Event.ROLLS: "{seat} rolls {a}, for a turn total of {b}.",
        Event.BUSTS: "{seat} rolls 1 and loses {a}.",
        Event.HOLDS: "{seat} holds {a} and has {b}.",
    },
    levers=[Lever("head_start", 0, 20, 1, aim="seats")],
)
