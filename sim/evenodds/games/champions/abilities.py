"""Using abilities and playing cards: paying, costs, and the windows for interrupts and responses."""

from evenodds.engine.choices import Legal, first, kind_of, offer, second, third
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.state import NOBODY, Fault, fail
from evenodds.games.champions.combat import shed
from evenodds.games.champions.events import Event
from evenodds.games.champions.legality import (
    generated,
    hindrance,
    limit_bit,
    playable,
    price,
    resource_ability,
    shortfall,
    top_discard,
    usable,
)
from evenodds.games.champions.phrases import fits, holds
from evenodds.games.champions.reading import (
    face_of,
    faceup_card,
    has,
    heard_in_play,
    icon_count,
    icon_types,
    identity,
    in_order,
    pile,
    table,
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
from evenodds.games.champions.terms import (
    IDENTITY,
    Choice,
    Do,
    Icon,
    Keyword,
    Kind,
    Mark,
    Mode,
    Period,
    Trigger,
    Zone,
)
from evenodds.games.champions.zones import discard, move, relocate
from evenodds.kit.agenda import ask, pop
from evenodds.kit.programs import END, listens

ABILITY_BITS = 16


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
    status = hindrance(s, rules, task.seat, task.node)
    if status >= 0:
        shed(identity(s, task.seat), status, log)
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
def is_repeat(s: ChampionsState, legal: Legal, kind: int, card: int) -> bool:
    """Whether a copy of a card that is out of play has been offered from the same pile."""
    this = s.board.cards[card]
    for index in range(legal.count):
        other = s.board.cards[first(legal.choices[index])]
        if kind_of(legal.choices[index]) == kind and first(legal.choices[index]) != card:
            if other.face == this.face and other.zone == this.zone and other.seat == this.seat:
                return this.zone != Zone.PLAY and this.zone != Zone.MISSION
    return False


@kernel
def offer_payments(s: ChampionsState, rules: ChampionsRules, task: Task, legal: Legal) -> None:
    typed = rules.nodes[task.node]
    owed = shortfall(task.pool, task.amount, typed)
    for group in range(2 if heard_in_play(s, Trigger.RESOURCE) else 1):
        cards = table(s) if group else pile(s, Zone.HAND, task.seat)
        for index in range(cards.count):
            card = cards.cards[index]
            ability = resource_ability(s, rules, task.seat, card) if group else 0
            if (ability != 0) if group else not is_repeat(s, legal, Choice.SPEND, card):
                icons = generated(s, rules, card, ability, task.source, task.it)
                if shortfall(task.pool + icons, task.amount, typed) < owed:
                    offer(legal, Choice.SPEND, card, ability)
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


@kernel
def _answers(s: ChampionsState, rules: ChampionsRules, task: Task, scope: int, index: int) -> bool:
    """Whether an ability fits the event of a window, and has not answered it yet."""
    event, when = s.frames[task.home], rules.nodes[rules.abilities[index].when]
    if when.a and not fits(s, rules, scope, when.a, event.source):
        return False
    if when.b and not fits(s, rules, scope, when.b, event.it):
        # An enemy attacks "you" even when your ally defends.
        you = s.board.players[event.seat].identity
        if not (event.kind == Work.ACTIVATION and event.defender and task.node == Trigger.ATTACKS):
            return False
        if not fits(s, rules, scope, when.b, you):
            return False
    for fired in range(task.extra, s.board.fired_count):
        if s.board.fired[fired] == source_of(scope) << ABILITY_BITS | index:
            return False
    return True


@inline
def scope_in(s: ChampionsState, task: Task, seat: int, card: int) -> int:
    """The scope of a card's ability, used in a window or on a turn."""
    return scope_of(seat, card, s.frames[task.home].it if task.home else NONE, task.home)


@inline
def _keeper(s: ChampionsState, card: int) -> int:
    """The only player who may use the card, if there is one."""
    return NOBODY if s.board.cards[card].kind == Kind.MINION else s.board.cards[card].seat


@kernel
def next_ability(
    s: ChampionsState, rules: ChampionsRules, task: Task, seat: int, card: int, mode: int, after: int
) -> int:
    """The card's next ability after `after` that can be used now: an action, or an answer to a window."""
    script, scope = face_of(s, rules, card).script, scope_in(s, task, seat, card)
    for index in range(max(script.first, after + 1), script.end):
        ability = rules.abilities[index]
        if ability.trigger == task.node and rules.nodes[ability.when].e == mode:
            if (task.home == 0 or _answers(s, rules, task, scope, index)) and usable(s, rules, scope, index):
                return index
    return 0


@kernel
def playable_top(s: ChampionsState, seat: int) -> int:
    if has(identity(s, seat), Keyword.PLAY_FROM_DECK) and not s.board.players[seat].played_from_deck:
        return faceup_card(s, seat)
    return NONE


@kernel
def next_option(
    s: ChampionsState, rules: ChampionsRules, task: Task, seat: int, at: int
) -> tuple[int, int, int]:
    """The next card with an optional ability for this moment, that ability, and where to go on from.

    It goes through the table, then the hand, then a playable top card.
    """
    cards, hand, trigger = table(s), pile(s, Zone.HAND, seat), task.node
    if not heard_in_play(s, trigger):
        at = max(at, cards.count)
    for index in range(at, cards.count + (hand.count + 1 if s.board.in_hands >> trigger & 1 else 0)):
        held = index - cards.count
        card = (
            cards.cards[index]
            if held < 0
            else hand.cards[held]
            if held < hand.count
            else playable_top(s, seat)
        )
        face = face_of(s, rules, card)
        if (face.script.triggers if held < 0 else face.hand_triggers) >> trigger & 1 == 0:
            continue
        if held < 0 and _keeper(s, card) != seat and _keeper(s, card) != NOBODY:
            continue
        mode = mode_for(s, card)
        ability = next_ability(s, rules, task, seat, card, mode, 0)
        if ability and (held < 0 or playable(s, rules, seat, card, False)):
            return card, ability, index + 1
    return NONE, 0, 0


@inline
def mode_for(s: ChampionsState, card: int) -> int:
    held = s.board.cards[card]
    return Mode.OPTIONAL if held.zone == Zone.PLAY or held.kind == Kind.EVENT else Mode.FROM_HAND


@kernel
def offer_abilities(s: ChampionsState, rules: ChampionsRules, task: Task, seat: int, legal: Legal) -> None:
    card, ability, at = next_option(s, rules, task, seat, 0)
    while card:
        kind = Choice.USE if s.board.cards[card].zone == Zone.PLAY else Choice.PLAY
        while ability and not is_repeat(s, legal, kind, card):
            offer(legal, kind, card, ability)
            ability = next_ability(s, rules, task, seat, card, mode_for(s, card), ability)
        card, ability, at = next_option(s, rules, task, seat, at)


@kernel
def _note_fired(s: ChampionsState, card: int, ability: int) -> None:
    if s.board.fired_count == len(s.board.fired):
        fail(s, Fault.FULL_ARRAY, ability)
        return
    s.board.fired[s.board.fired_count] = card << ABILITY_BITS | ability
    s.board.fired_count += 1


@kernel
def _fire_forced(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> bool:
    """Start the first forced ability that is due. Oldest cards go first."""
    cards = table(s)
    for index in range(cards.count if heard_in_play(s, task.node) else 0):
        card = cards.cards[index]
        if listens(face_of(s, rules, card).script, task.node):
            seat = _keeper(s, card) if _keeper(s, card) != NOBODY else s.frames[task.home].seat
            ability = next_ability(s, rules, task, seat, card, Mode.FORCED, 0)
            if ability:
                _note_fired(s, card, ability)
                emit(log, Event.RESOLVES, seat, s.board.cards[card].face)
                start_ability(s, rules, scope_in(s, task, seat, card), ability, log)
                return True
    return False


@kernel
def advance_window(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    """Forced abilities first; then `at` counts the players from 1, and each goes on until they pass."""
    if s.frames[task.home].marks & Mark.CANCELLED == 0:
        if task.at == 0:
            if task.marks & Mark.OPTIONAL == 0 and _fire_forced(s, rules, task, log):
                return
            task.at = 1
        while task.at <= rules.players and task.marks & Mark.FORCED_ONLY == 0 and not s.board.setting_up:
            seat = in_order(s, rules, task.at - 1)
            if not s.board.players[seat].out:
                card, _, _ = next_option(s, rules, task, seat, 0)
                if card:
                    ask(s, seat)
                    return
            task.at += 1
    s.board.fired_count = task.extra
    pop(s)


@kernel
def take_option(s: ChampionsState, rules: ChampionsRules, task: Task, choice: int, log: Log) -> None:
    """Play a card or use an ability, on a turn or in a window."""
    card, ability = first(choice), second(choice)
    scope = scope_in(s, task, s.seat, card)
    if task.home:
        _note_fired(s, card, ability)
    if kind_of(choice) == Choice.PLAY:
        play_card(s, rules, scope, ability, third(choice) != 0, log)
    else:
        emit(log, Event.USES, s.seat, s.board.cards[card].face)
        start_ability(s, rules, scope, ability, log)
