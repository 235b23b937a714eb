"""When superpowers may be used: a window asks each hero who can react, in seat order from the mover."""

from evenodds.engine.choices import Legal, offer, offer_if
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.games.avengers.state import ABSENT, AvengersRules, AvengersState, Choice, Event, Task, Work
from evenodds.games.avengers.words import Test, Trigger
from evenodds.kit.agenda import PROGRAM, ask, pop, push
from evenodds.kit.programs import END, Node, condition_reader

EVERYONE = 0x3F


@kernel
def _test(s: AvengersState, rules: AvengersRules, hero: tuple[int, int], node: Node) -> bool:
    seat, power = hero
    return (power if node.op == Test.POWER_AT_LEAST else count_bits(s.deeds.held[seat])) >= node.a


would_hold = condition_reader(_test)


@inline
def holds(s: AvengersState, rules: AvengersRules, frame: Task, condition: int) -> bool:
    return would_hold(s, rules, (frame.seat, s.power[frame.seat]), condition)


@inline
def can_react(s: AvengersState, trigger: int) -> int:
    """The seats with an active power for this moment, their own or one that they can copy."""
    seats = s.listeners[trigger] & s.active
    copyable = (seats != 0) | (s.absent_triggers >> trigger & 1)
    return seats | copyable * (s.listeners[Trigger.ALWAYS] & s.active)


@inline
def first_from(seats: int, seat: int) -> int:
    """The first of a set of seats in turn order, starting with this seat."""
    later = seats >> seat << seat
    return lowest_bit(later if later else seats)


@inline
def open_window(s: AvengersState, rules: AvengersRules, trigger: int, seats: int) -> bool:
    """Ask the first of these seats that can react, if any can."""
    seats &= can_react(s, trigger)
    if seats:
        window = push(s, Work.WINDOW, s.mover)
        window.trigger, window.seats = trigger, seats
        ask_next(s, window)
    return seats != 0


@inline
def ask_next(s: AvengersState, window: Task) -> None:
    seat = window.seat = first_from(window.seats, s.mover)
    window.seats &= ~(1 << seat)
    ask(s, seat)


@kernel
def advance_window(s: AvengersState, rules: AvengersRules, window: Task) -> None:
    """A new roll is a new moment, which everyone may react to."""
    if s.rerolled and window.trigger == Trigger.ANY_ROLL:
        s.rerolled, window.seats = False, EVERYONE
    window.seats &= can_react(s, window.trigger)
    if window.seats:
        ask_next(s, window)
    else:
        pop(s)


@kernel
def threaten(s: AvengersState, rules: AvengersRules, seat: int, threat: int, at_stake: int) -> None:
    """Give a hero the chance to cancel something. The caller's next step reads `s.cancelled`."""
    s.cancelled, s.threat, s.at_stake = False, threat, at_stake
    open_window(s, rules, Trigger.TARGETED, 1 << seat)


@inline
def offer_powers(s: AvengersState, rules: AvengersRules, window: Task, legal: Legal) -> None:
    offer(legal, Choice.PASS)
    copies = s.listeners[Trigger.ALWAYS] >> window.seat & 1
    within_reach = 1 << window.seat | copies * (s.active | ABSENT)
    index = rules.listeners[window.trigger]
    while index != END:
        ability = rules.abilities[index]
        allowed = ability.condition == END or holds(s, rules, window, ability.condition)
        offer_if(legal, (s.holder[ability.owner] & within_reach != 0) & allowed, Choice.USE_POWER, index)
        index = ability.next_listener


@kernel
def use_power(s: AvengersState, rules: AvengersRules, seat: int, index: int, log: Log) -> None:
    """The card flips before the effect, so a move that then passes GO restores it."""
    ability = rules.abilities[index]
    s.uses[seat] -= 1
    s.powers_used[seat] += 1
    if s.uses[seat] == 0:
        s.active &= ~(1 << seat)
    emit(log, Event.USES_POWER, seat, s.hero[seat])
    if ability.owner != s.hero[seat]:
        emit(log, Event.COPIES, seat, ability.owner)
    push(s, PROGRAM, seat, ability.effect)


@inline
def swappable(s: AvengersState, rules: AvengersRules, seat: int) -> int:
    """The seats whose heroes this seat may swap."""
    return (1 << rules.players) - 1 & ~s.jailed & ~(0 if rules.swap_self else 1 << seat)


@inline
def reactivate(s: AvengersState, rules: AvengersRules, seat: int, due: bool = True) -> None:
    """Uses do not accumulate. `due` spares the caller a branch that is hard to predict."""
    uses = s.uses[seat] = max(s.uses[seat], due * rules.heroes[s.hero[seat]].uses)
    s.active |= (due & (uses > 0)) << seat
