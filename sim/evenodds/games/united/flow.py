"""The order of turns, and the three kernels by which the engine plays: setup, legal and apply."""

from evenodds.engine.choices import Legal, first, kind_of
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import STANDING, Log, emit, wants
from evenodds.engine.state import begin_round
from evenodds.games.united import abilities, actions, damage, hero_turn, villain_turn
from evenodds.games.united.answers import answer
from evenodds.games.united.dealing import finish_setup, set_table
from evenodds.games.united.effects import offer_branches, run_program
from evenodds.games.united.events import Event
from evenodds.games.united.frames import begin
from evenodds.games.united.prospects import standing
from evenodds.games.united.questions import offer_answers
from evenodds.games.united.ring import cards_until_villain, next_hero
from evenodds.games.united.state import NONE, Choice, Task, UnitedRules, UnitedState, Work
from evenodds.kit.agenda import PROGRAM, ask, current, pop, resolver, resume
from evenodds.kit.programs import take_branch


@kernel
def _take_stock(s: UnitedState, rules: UnitedRules, log: Log) -> None:
    cards = threats = 0
    for seat in range(len(s.players)):
        cards += s.players[seat].hand.count
    for place in range(len(s.places)):
        threats += s.places[place].threat != NONE
    emit(log, Event.HAND_CARDS, NONE, s.rounds, cards)
    emit(log, Event.THREATS_LEFT, NONE, s.rounds, threats)


@kernel
def _advance_round(s: UnitedState, rules: UnitedRules, log: Log) -> None:
    """A round is a Villain turn and the Hero turns up to the next."""
    if s.rounds and (s.played == 0 or cards_until_villain(s, rules) > 0):
        team = (s.initiative + s.played) & 1 if rules.teams else 0
        hero = s.teams[team].next_hero
        s.teams[team].next_hero = next_hero(rules, hero)
        s.played += 1
        begin(s, Task.TURN, rules.seat_of[hero], hero)
        return
    if s.rounds:
        if wants(log, STANDING):
            for seat in range(rules.players):
                emit(log, STANDING, seat, s.rounds, standing(s, rules, seat))
        if wants(log, Event.HAND_CARDS):
            _take_stock(s, rules, log)
        if rules.teams and rules.initiative_passes:
            s.initiative = 1 - s.initiative
    if begin_round(s, rules):
        s.played = s.tempo = 0
        begin(s, Task.VILLAIN_TURN, 0)


@inline
def _advance(s: UnitedState, rules: UnitedRules, frame: Work, log: Log) -> None:
    task = frame.kind
    if task >= Task.ACT:
        ask(s, frame.seat)
    elif task == PROGRAM:
        run_program(s, rules, frame, log)
    elif task == Task.TURN:
        hero_turn.advance_turn(s, rules, frame, log)
    elif task == Task.ROUND:
        _advance_round(s, rules, log)
    elif task == Task.VILLAIN_TURN:
        villain_turn.advance_villain_turn(s, rules, frame, log)
    elif task == Task.HURT:
        damage.advance_hurt(s, rules, frame, log)
    elif task == Task.KO_EFFECTS:
        damage.advance_ko_effects(s, rules, log)
    elif task == Task.ADD:
        villain_turn.advance_adding(s, rules, frame, log)
    elif task == Task.OVERFLOW:
        villain_turn.advance_overflow(s, rules, frame)
    elif task == Task.USE_LOCATION:
        actions.advance_location(s, rules, frame)
    elif task == Task.REACT:
        abilities.advance_reactions(s, rules, frame)
    elif task == Task.LAST_HEALTH:
        villain_turn.advance_last_health(s, rules, frame, log)
    else:
        pop(s)
        finish_setup(s, rules, log)


resolve = resolver(_advance)


@kernel
def setup(s: UnitedState, rules: UnitedRules, log: Log) -> None:
    resume(s)
    set_table(s, rules, log)
    resolve(s, rules, log)


@kernel
def legal(s: UnitedState, rules: UnitedRules, choices: Legal) -> None:
    frame: Work = current(s)
    if frame.kind == Task.ACT:
        actions.offer_actions(s, rules, frame, choices)
    elif frame.kind == Task.TURN:
        hero_turn.offer_plays(s, frame, choices)
    elif frame.kind == PROGRAM:
        offer_branches(s, rules, frame, choices)
    elif frame.kind == Task.REACT:
        abilities.offer_reactions(frame, choices)
    else:
        offer_answers(s, rules, frame, choices)


@kernel
def apply(s: UnitedState, rules: UnitedRules, choice: int, log: Log) -> None:
    resume(s)
    frame: Work = current(s)
    if frame.kind == Task.ACT:
        depth = s.depth
        actions.act(s, rules, frame, choice, log)
        if s.depth == depth and kind_of(choice) <= Choice.PAIR:
            ask(s, frame.seat)  # most actions set nothing off, so the agenda has no work
            return
    elif frame.kind == Task.TURN:
        hero_turn.play_card(s, rules, frame, first(choice), log)
    elif frame.kind == PROGRAM:
        take_branch(rules, frame, choice)
    elif frame.kind == Task.REACT:
        abilities.react(s, rules, choice, log)
    else:
        answer(s, rules, frame, choice, log)
    resolve(s, rules, log)
