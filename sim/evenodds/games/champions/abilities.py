"""Starting an ability, paying for it, and playing a card."""

from evenodds.engine.choices import Legal, first, kind_of, offer
from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.state import NOBODY
from evenodds.games.champions.combat import shed
from evenodds.games.champions.events import Event
from evenodds.games.champions.legality import hindrance
from evenodds.games.champions.phrases import holds
from evenodds.games.champions.reading import doer, face_of, icon_count, icon_types, is_out, pile
from evenodds.games.champions.resources import (
    generated,
    limit_bit,
    next_resource,
    price,
    shortfall,
    top_discard,
)
from evenodds.games.champions.scopes import (
    PAID,
    PAID_WITH_CARD,
    SPENT,
    SPENT_BITS,
    scope_of,
    seat_of,
    source_of,
)
from evenodds.games.champions.state import NONE, ChampionsRules, ChampionsState, Task, Work
from evenodds.games.champions.tasks import announce, begin, here, run, run_own
from evenodds.games.champions.terms import IDENTITY, Choice, Do, Icon, Kind, Mark, Period, Trigger, Zone
from evenodds.games.champions.zones import discard, move, relocate
from evenodds.kit.agenda import ask, pop
from evenodds.kit.programs import END


@kernel
def start_ability(s: ChampionsState, rules: ChampionsRules, scope: int, index: int, log: Log) -> None:
    ability, seat, card = rules.abilities[index], seat_of(scope), s.board.cards[source_of(scope)]
    period = rules.nodes[ability.when].c
    if period == Period.PHASE:
        card.used_this_phase |= limit_bit(index)
    elif period == Period.ROUND:
        card.used_this_round |= limit_bit(index)
    emit(log, Event.ABILITY_USED, seat, index)
    if card.kind & IDENTITY and ability.trigger != Trigger.USED:
        announce(s, Trigger.USED, seat, source_of(scope), NONE)
    run(s, ability.effect, scope)
    if ability.cost != END or rules.labels[index]:
        home = here(s)
        costs = begin(s, Work.COSTS, seat, source_of(scope), NONE, 0)
        costs.at, costs.home, costs.node = ability.cost, home, index


@kernel
def check_label(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    """Once its costs are paid, a stun or a confusion cancels the whole of a labelled ability."""
    scope = s.frames[task.home].scope
    status = hindrance(s, rules, scope, task.node)
    if status >= 0:
        shed(s.board.cards[doer(s, scope)], status, log)
        s.frames[task.home].at = END
    pop(s)


@kernel
def advance_own(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    """`at` runs through the card's abilities, up to `extra`."""
    while task.at < task.extra:
        index, scope = task.at, task.scope
        task.at += 1
        ability = rules.abilities[index]
        if ability.trigger == task.node and holds(s, rules, scope, ability.condition):
            start_ability(s, rules, scope, index, log)
            return
    pop(s)


@kernel
def is_repeat(s: ChampionsState, legal: Legal, kind: int, card: int) -> bool:
    """Whether a copy of a card that is out of play has been offered from the same pile."""
    this = s.board.cards[card]
    for index in range(0 if is_out(this) else legal.count):
        choice = legal.choices[index]
        other = s.board.cards[first(choice)]
        if other.face == this.face and kind_of(choice) == kind and first(choice) != card:
            if other.zone == this.zone and other.seat == this.seat:
                return True
    return False


@kernel
def charge(s: ChampionsState, seat: int, bought: int, cost: int, typed: int, home: int) -> None:
    """Ask for a card's cost, or for the resources that the node `typed` names."""
    task = begin(s, Work.PAY, seat, bought, top_discard(s, seat), cost)
    task.node, task.home = typed, home


@kernel
def advance_payment(s: ChampionsState, rules: ChampionsRules, task: Task) -> None:
    typed = rules.nodes[task.node]
    if shortfall(task.pool, task.amount, typed) > 0 and not s.board.players[task.seat].out:
        ask(s, task.seat)
        return
    spent = icon_count(task.pool, typed.c) + icon_count(task.pool, Icon.WILD) if typed.op == Do.SPEND else 0
    s.frames[task.home].scope |= icon_types(task.pool) << PAID | min(spent, SPENT_BITS) << SPENT
    pop(s)


@kernel
def _offer_payment(
    s: ChampionsState, rules: ChampionsRules, task: Task, card: int, ability: int, legal: Legal
) -> None:
    """Only what brings the cost nearer to paid."""
    typed, icons = rules.nodes[task.node], generated(s, rules, card, ability, task.source, task.it)
    if shortfall(task.pool + icons, task.amount, typed) < shortfall(task.pool, task.amount, typed):
        offer(legal, Choice.SPEND, card, ability)


@kernel
def offer_payments(s: ChampionsState, rules: ChampionsRules, task: Task, legal: Legal) -> None:
    hand, link = pile(s, Zone.HAND, task.seat), next_resource(s, rules, task.seat, 0)
    for index in range(hand.count):
        if not is_repeat(s, legal, Choice.SPEND, hand.cards[index]):
            _offer_payment(s, rules, task, hand.cards[index], 0, legal)
    while link:
        listener = s.board.roster.listeners[link]
        _offer_payment(s, rules, task, listener.card, listener.ability, legal)
        link = next_resource(s, rules, task.seat, link)
    if legal.count == 0:
        offer(legal, Choice.PASS)


@kernel
def abandon_payment(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    """One part of a cost has used up what another needed, so the card or ability has no effect."""
    home = s.frames[task.home]
    if task.source:
        s.depth = task.home
        discard(s, rules, task.source, log)
    else:
        s.depth, home.at = task.home + 1, END


@kernel
def spend(s: ChampionsState, rules: ChampionsRules, task: Task, card: int, ability: int, log: Log) -> None:
    task.pool += generated(s, rules, card, ability, task.source, task.it)
    emit(log, Event.SPENDS, task.seat, s.board.cards[card].face)
    if ability:
        start_ability(s, rules, scope_of(task.seat, card, NONE, 0), ability, log)
        return
    if s.board.cards[card].kind == Kind.RESOURCE:
        s.frames[task.home].scope |= PAID_WITH_CARD
        emit(log, Event.CARD_USED, task.seat, face_of(s, rules, card).row)
    discard(s, rules, card, log)


@kernel
def play_card(
    s: ChampionsState, rules: ChampionsRules, scope: int, ability: int, to_mission: bool, log: Log
) -> None:
    seat, card = seat_of(scope), source_of(scope)
    player, cost = s.board.players[seat], price(s, rules, seat, card, to_mission)
    player.discount = 0
    player.played += 1
    player.played_from_deck |= s.board.cards[card].zone == Zone.DECK
    if to_mission:
        s.board.mission_discount = 0
    emit(log, Event.PLAYS_TO_MISSION if to_mission else Event.PLAYS, seat, s.board.cards[card].face)
    emit(log, Event.CARD_USED, seat, face_of(s, rules, card).row)
    relocate(s, rules, card, Zone.RESOLVING, seat, log)
    task = begin(s, Work.PLAY, seat, card, NONE, 0)
    task.scope, task.node, task.marks = scope, ability, Mark.AT_MISSION if to_mission else 0
    if cost:
        charge(s, seat, card, cost, END, here(s))


@kernel
def advance_play(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    """After payment: the card enters play, its ability resolves, and then it has been played."""
    card, seat, step = task.source, task.seat, task.at
    task.at += 1
    if task.marks & Mark.AT_MISSION:
        move(s, rules, card, Zone.MISSION, NOBODY)
        pop(s)
    elif step == 0 and s.board.cards[card].kind != Kind.EVENT and not s.board.players[seat].out:
        move(s, rules, card, Zone.PLAY, seat)
        begin(s, Work.ENTER, seat, card, card, 0)
        if task.marks & Mark.ARRIVED == 0:
            run_own(s, rules, Trigger.WHEN_PLAYED, card, task.scope)
    elif step <= 1 and task.node:
        task.at = 2
        start_ability(s, rules, task.scope, task.node, log)
    else:
        played = task.marks & Mark.ARRIVED == 0  # and not just put into play
        pop(s)
        if s.board.cards[card].zone == Zone.RESOLVING:
            discard(s, rules, card, log)
        if played:
            announce(s, Trigger.PLAYED, seat, s.board.players[seat].identity, card)
