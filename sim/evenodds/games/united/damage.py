"""Damage to Heroes, and KO."""

from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import lowest_bit
from evenodds.games.united.cards import player_of, tell
from evenodds.games.united.events import Event
from evenodds.games.united.frames import announce, begin, run_dashboard
from evenodds.games.united.missions import lose
from evenodds.games.united.state import NONE, Ending, Task, UnitedRules, UnitedState, Work
from evenodds.games.united.words import When
from evenodds.kit.agenda import pop
from evenodds.kit.programs import END
from evenodds.kit.sets import has

ANNOUNCE, DISCARD, CHECK = range(3)  # the steps of a HURT frame


@kernel
def hurt(s: UnitedState, hero: int, count: int, step: int = ANNOUNCE) -> None:
    """Deal damage, or from the DISCARD step only take cards. Push a KO_EFFECTS frame first."""
    if count > 0:
        begin(s, Task.HURT, 0, hero, count).at = step


@kernel
def _soak(s: UnitedState, rules: UnitedRules, frame: Work, log: Log) -> None:
    hero, ignored = s.heroes[frame.hero], 0
    if hero.invulnerable:
        ignored = frame.amount
    elif s.villain_turn:
        ignored = min(frame.amount, max(hero.traits.armour - hero.armour_used, 0))
        hero.armour_used += ignored
    if ignored:
        frame.amount -= ignored
        tell(s, rules, log, Event.SHRUGS, frame.hero, 0, ignored)


@kernel
def advance_hurt(s: UnitedState, rules: UnitedRules, frame: Work, log: Log) -> None:
    hero, step = frame.hero, frame.at
    frame.at += 1
    if frame.amount == 0 or not has(s.standing, hero):
        pop(s)
    elif step == ANNOUNCE:
        _soak(s, rules, frame, log)
        if frame.amount:
            frame.target = 1  # it is damage, and not a price
            announce(s, rules, When.DAMAGE, hero, s.heroes[hero].at)
    elif step == DISCARD:
        if frame.target:
            tell(s, rules, log, Event.DAMAGED, hero, s.heroes[hero].row, frame.amount)
        begin(s, Task.DISCARD, rules.seat_of[hero], hero, frame.amount)
    else:
        pop(s)
        if player_of(s, rules, hero).hand.count == 0:
            knock_out(s, rules, hero, log)


@kernel
def knock_out(s: UnitedState, rules: UnitedRules, hero: int, log: Log) -> None:
    """The Villain's reward waits for the KO_EFFECTS frame below."""
    s.standing &= ~(1 << hero)
    s.pending_kos |= 1 << hero
    s.kos += 1
    tell(s, rules, log, Event.KO, hero, s.heroes[hero].row, 1)
    if not rules.ko_keeps_tokens:
        player_of(s, rules, hero).tokens = 0
    if rules.solo:
        lose(s, rules, Ending.SOLO_KO)
    announce(s, rules, When.KO, hero, s.heroes[hero].at)


@kernel
def advance_ko_effects(s: UnitedState, rules: UnitedRules, log: Log) -> None:
    """Each KO sets off the dashboard's own KO effect if it has one, and otherwise its BAM!."""
    if s.pending_kos == 0:
        pop(s)
        return
    hero, villain = lowest_bit(s.pending_kos), s.lineup[0]
    s.pending_kos &= ~(1 << hero)
    if rules.ko != END:
        run_dashboard(s, rules, rules.ko, villain, s.heroes[hero].at)
    else:
        bam(s, rules, villain, s.villains[villain].at, log)


@kernel
def bam(s: UnitedState, rules: UnitedRules, villain: int, place: int, log: Log) -> None:
    emit(log, Event.BAM, NONE, s.places[place].location, rules.foes[villain].row)
    run_dashboard(s, rules, rules.foes[villain].bam, villain, place)
