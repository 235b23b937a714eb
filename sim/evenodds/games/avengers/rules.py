"""The kernels that the engine calls: set-up, choices, and the result."""

from evenodds.engine.choices import Legal, first, offer, second
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import count_bits
from evenodds.engine.state import NOBODY
from evenodds.engine.streams import below, start
from evenodds.games.avengers.cards import advance_hit, advance_villains, choose_villains_card
from evenodds.games.avengers.effects import (
    advance_swap,
    finish_reroll,
    finish_take,
    offer_branches,
    run_program,
)
from evenodds.games.avengers.locations import advance_backup, pay_power_up, save, score
from evenodds.games.avengers.powers import (
    advance_window,
    ask_next,
    offer_powers,
    reactivate,
    swappable,
    threaten,
    use_power,
)
from evenodds.games.avengers.state import (
    ABSENT,
    DIE_SIDES,
    TRIGGERS,
    AvengersRow,
    AvengersRules,
    AvengersState,
    Choice,
    Event,
    Purpose,
    Task,
    Threat,
    Work,
)
from evenodds.games.avengers.turn import advance_turn, turn_round
from evenodds.kit.agenda import PROGRAM, ask, current, pop, push, resolver, resume
from evenodds.kit.dice import fill_cup
from evenodds.kit.programs import take_branch
from evenodds.kit.property.decks import deal, drop_if_finished, redeal_decks
from evenodds.kit.property.holdings import BANK, convey, open_deeds
from evenodds.kit.sets import offer_each


@inline
def _advance(s: AvengersState, rules: AvengersRules, frame: Task, log: Log) -> None:
    work = frame.kind
    if work == Work.TURN:
        advance_turn(s, rules, frame, log)
    elif work == PROGRAM:
        run_program(s, rules, frame, log)
        drop_if_finished(s)
    elif work == Work.WINDOW:
        advance_window(s, rules, frame)
    elif work == Work.HIT:
        advance_hit(s, rules, frame, log)
    elif work == Work.VILLAINS:
        advance_villains(s, rules, frame, log)
    elif work == Work.BACKUP:
        advance_backup(s, rules, frame, log)
    elif work == Work.REROLL:
        finish_reroll(s, rules, log)
    elif work == Work.SWAP:
        advance_swap(s, rules, frame, log)
    elif work == Work.TAKE:
        finish_take(s, frame, log)
    elif work == Work.POWER_UP:
        if not s.cancelled:
            pay_power_up(s, rules, frame.seat, frame.other, log)
        pop(s)
    elif frame.amount > 0 and s.deeds.held[frame.seat]:  # more locations to lose
        ask(s, frame.seat)
    else:
        pop(s)


resolve = resolver(_advance)


@kernel
def _start_dice(s: AvengersState, rules: AvengersRules) -> None:
    for seat in range(rules.players):
        fill_cup(s.dice[seat], s.key, Purpose.DICE, seat, DIE_SIDES, 2)
        start(s.hero_dice[seat], s.key, Purpose.HERO_DIE, seat)
    start(s.rerolls, s.key, Purpose.REROLLS)
    start(s.shouts, s.key, Purpose.SHOUTS)


@kernel
def _deal_heroes(s: AvengersState, rules: AvengersRules) -> None:
    start(s.shuffler, s.key, Purpose.HEROES)
    for hero in range(rules.hero_count):
        s.seat_of[hero] = NOBODY
    for seat in range(rules.players):
        if rules.named_heroes[seat] != NOBODY:
            s.seat_of[rules.named_heroes[seat]] = seat
    for seat in range(rules.players):
        hero = rules.named_heroes[seat]
        while hero == NOBODY or s.seat_of[hero] not in (NOBODY, seat):
            hero = below(s.shuffler, rules.hero_count)
        s.hero[seat], s.seat_of[hero], s.holder[hero] = hero, seat, 1 << seat
        s.power[seat] = max(rules.heroes[hero].start_power + rules.extra_power[seat], 0)
        reactivate(s, rules, seat)
        for trigger in range(TRIGGERS):
            s.listeners[trigger] |= (rules.heroes[hero].triggers >> trigger & 1) << seat
    for hero in range(rules.hero_count):
        if rules.copy_absent_heroes and s.seat_of[hero] == NOBODY:
            s.absent_triggers |= rules.heroes[hero].triggers
            s.holder[hero] = ABSENT * (rules.heroes[hero].uses > 0)


@kernel
def setup(s: AvengersState, rules: AvengersRules, log: Log) -> None:
    resume(s)
    _start_dice(s, rules)
    _deal_heroes(s, rules)
    deal(s.decks, rules.printed, s.shuffler, s.key, Purpose.DECK)
    open_deeds(s.deeds, rules.locations)
    turn_round(s, rules, True, log)
    push(s, Work.TURN, 0)
    resolve(s, rules, log)


@kernel
def redeal(s: AvengersState, rules: AvengersRules, seat: int) -> None:
    _start_dice(s, rules)
    redeal_decks(s.decks, s.shuffler, s.key, Purpose.DECK)


@inline
def legal(s: AvengersState, rules: AvengersRules, choices: Legal) -> None:
    frame = current(s)
    if frame.kind == Work.WINDOW:
        offer_powers(s, rules, frame, choices)
    elif frame.kind == Work.STEPS:
        for steps in range(1, frame.amount + 1):
            offer(choices, Choice.STEPS, steps)
    elif frame.kind == Work.SWAP:
        for one in range(rules.players):
            for other in range(one + 1, rules.players):
                if not ~swappable(s, rules, frame.seat) & (1 << one | 1 << other):
                    offer(choices, Choice.SWAP, one, other)
    elif frame.kind == Work.VILLAINS:
        for index in range(s.to_draw):
            if index == 0 or s.drawn[index] != s.drawn[0]:
                offer(choices, Choice.PLAY_CARD, s.drawn[index])
    elif frame.kind == Work.TAKE:
        for rival in range(rules.players):
            if rival != frame.seat:
                offer(choices, Choice.TAKE_FROM, rival)
    elif frame.kind == Work.LOSE_LOCATIONS:
        offer_each(choices, Choice.LOSE_LOCATION, s.deeds.held[frame.seat])
    elif frame.kind == Work.SAVE_FREE:
        offer_each(choices, Choice.SAVE_LOCATION, s.deeds.unowned)
    else:
        offer_branches(s, rules, frame, choices)


@inline
def apply(s: AvengersState, rules: AvengersRules, choice: int, log: Log) -> None:
    resume(s)
    frame = current(s)
    if choice != Choice.PASS:
        _act(s, rules, frame, choice, log)
    elif frame.seats == 0:
        pop(s)
    else:
        ask_next(s, frame)  # a pass changes nothing, so the rest can still react
        return
    resolve(s, rules, log)


@kernel
def _act(s: AvengersState, rules: AvengersRules, frame: Task, choice: int, log: Log) -> None:
    seat, picked = frame.seat, first(choice)
    if frame.kind == Work.WINDOW:
        use_power(s, rules, seat, picked, log)
    elif frame.kind == Work.STEPS:
        s.extra_steps = picked
        emit(log, Event.EXTRA_STEPS, seat, picked)
        pop(s)
    elif frame.kind == Work.SWAP:
        frame.other, frame.left, s.cancelled = picked, second(choice), False
    elif frame.kind == Work.VILLAINS:
        choose_villains_card(s, rules, frame, picked, log)
    elif frame.kind == Work.TAKE:
        frame.other, s.cancelled = picked, False
        if s.power[picked] > 0:
            threaten(s, rules, picked, Threat.PAYMENT, min(frame.amount, s.power[picked]))
    elif frame.kind == Work.LOSE_LOCATIONS:
        frame.amount -= 1
        convey(s.deeds, picked, BANK)
        emit(log, Event.LOSES_LOCATION, seat, picked)
    elif frame.kind == Work.SAVE_FREE:
        pop(s)
        save(s, rules, seat, picked, 0, log)
    else:
        take_branch(rules, frame, choice)


@kernel
def outcome(s: AvengersState, rules: AvengersRules, row: AvengersRow) -> None:
    for seat in range(rules.players):
        row.hero[seat], row.score[seat] = s.hero[seat], min(score(s, rules, seat), 2**31 - 1)
        row.locations[seat], row.powers_used[seat] = count_bits(s.deeds.held[seat]), s.powers_used[seat]
