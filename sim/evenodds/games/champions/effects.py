"""What each effect does."""

from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.state import NOBODY
from evenodds.games.champions.abilities import charge
from evenodds.games.champions.combat import heal, next_stage, remove_threat, wound
from evenodds.games.champions.constants import add_lasting
from evenodds.games.champions.enemies import add_boost_card, make_defender, reveal
from evenodds.games.champions.events import Event
from evenodds.games.champions.missions import wound_at_mission
from evenodds.games.champions.phrases import fits, seek
from evenodds.games.champions.reading import doer, in_play, pile
from evenodds.games.champions.scopes import (
    DONE,
    event_of,
    mark_of,
    scope_of,
    seat_of,
    source_of,
    with_it,
    with_seat,
    with_source,
)
from evenodds.games.champions.state import NONE, PILE, ChampionsRules, ChampionsState, Task, Work
from evenodds.games.champions.targets import affects
from evenodds.games.champions.tasks import (
    activate,
    announce,
    begin,
    conclude,
    deal_damage,
    delay,
    here,
    run,
    run_own,
)
from evenodds.games.champions.terms import (
    CHARACTER,
    IDENTITY,
    Do,
    Ending,
    Kind,
    Label,
    Mark,
    Place,
    Target,
    Trigger,
    Zone,
)
from evenodds.games.champions.vocabulary import OWN_PLAYER
from evenodds.games.champions.zones import (
    accelerate,
    create,
    deal_encounter_card,
    discard,
    draw_cards,
    mill,
    move,
    put_on,
    relocate,
    renew_encounter_deck,
    show,
    shuffle_deck,
    take_encounter_card,
    take_into_hand,
)
from evenodds.kit.agenda import pop
from evenodds.kit.limits import MOST, limited
from evenodds.kit.piles import top
from evenodds.kit.programs import END, Node


@kernel
def _on_card(
    s: ChampionsState, rules: ChampionsRules, scope: int, at: int, number: int, amount: int, log: Log
) -> None:
    effect, card, seat, source = rules.nodes[at], s.board.cards[number], seat_of(scope), source_of(scope)
    op = effect.op
    if op == Do.EXHAUST or op == Do.READY:
        card.exhausted = op == Do.EXHAUST
        if op == Do.READY:
            emit(log, Event.READIES, seat, card.face)
    elif op == Do.DAMAGE and card.zone == Zone.MISSION:
        wound_at_mission(s, rules, number, amount, log)
    elif op == Do.DAMAGE:
        deal_damage(s, seat, source, number, amount, 0)
    elif op == Do.SUFFER:
        wound(s, card, amount, log)
    elif op == Do.ATTACK:
        attack = begin(s, Work.ATTACK, seat, doer(s, scope), number, amount)
        attack.extra, attack.marks = source, effect.c
    elif op == Do.THWART:
        begin(s, Work.THWART, seat, doer(s, scope), number, amount)
    elif op == Do.REMOVE_THREAT:
        remove_threat(s, seat, source, number, amount, 0, log)
    elif op == Do.PLACE_THREAT and card.zone == Zone.MISSION:
        card.tokens = limited(s, card.tokens + amount)
        emit(log, Event.THREAT, seat, card.face, amount, card.tokens)
    elif op == Do.PLACE_THREAT:
        begin(s, Work.THREAT, seat, source, number, amount)
    elif op == Do.HEAL:
        heal(s, card, amount, log)
    elif op == Do.STATUS:
        card.status[effect.c] += 1
        emit(log, Event.STATUS, seat, card.face, effect.c)
    elif op == Do.ADD_COUNTERS or op == Do.SPEND_COUNTERS:
        card.counters = limited(s, card.counters + (amount if op == Do.ADD_COUNTERS else -amount))
        emit(log, Event.COUNTERS, seat, card.face, card.counters)
        if op == Do.ADD_COUNTERS and amount:
            announce(s, Trigger.COUNTED, seat, source, number, amount)
        elif card.counters == 0 and rules.faces[card.face].uses:
            discard(s, rules, number, log)
    else:
        add_lasting(s, number, at, amount)


@kernel
def _on_player(
    s: ChampionsState, rules: ChampionsRules, home: Task, op: int, seat: int, amount: int, log: Log
) -> None:
    player, deck = s.board.players[seat], pile(s, Zone.DECK, seat)
    if op == Do.DRAW:
        draw_cards(s, rules, seat, amount, log)
    elif op == Do.MILL:
        home.scope = with_it(home.scope, mill(s, seat, amount, mark_of(home.scope), log))
    elif op == Do.LOOK:
        player.seen = max(player.seen, min(amount, deck.count))
        for index in range(max(deck.count - amount, 0), deck.count):
            s.board.cards[deck.cards[index]].mark = mark_of(home.scope)
    elif op == Do.INDIRECT:
        begin(s, Work.INDIRECT, seat, source_of(home.scope), NONE, amount)
    elif op == Do.DEAL_ENCOUNTER:
        deal_encounter_card(s, seat, log)
    elif op == Do.DISCOUNT:
        player.discount = limited(s, player.discount + amount)
    elif s.board.cards[source_of(home.scope)].zone == Zone.PLAY:
        s.board.cards[source_of(home.scope)].seat = seat
        s.board.stale = True


@kernel
def _put_on_top(s: ChampionsState, rules: ChampionsRules, number: int, seat: int) -> None:
    move(s, rules, number, Zone.DECK, seat)
    s.board.players[seat].seen += 1
    s.board.stale = True


@kernel
def _shift(s: ChampionsState, rules: ChampionsRules, scope: int, effect: Node, number: int, log: Log) -> None:
    card, op, seat = s.board.cards[number], effect.op, seat_of(scope)
    if op == Do.DISCARD:
        emit(log, Event.DISCARDS, seat, card.face)
        discard(s, rules, number, log)
    elif op == Do.TO_HAND:
        card.owner = seat if card.owner == NOBODY else card.owner
        s.board.in_hands |= rules.faces[card.face].hand_triggers
        if not s.board.players[card.owner].out:
            emit(log, Event.TAKES, card.owner, card.face)
            take_into_hand(s, rules, number, card.owner, log)
    elif op == Do.TO_TOP:
        _put_on_top(s, rules, number, seat)
    elif op == Do.SWAP:
        taken = top(pile(s, Zone.DECK, seat))
        _put_on_top(s, rules, number, seat)
        emit(log, Event.TAKES, seat, s.board.cards[taken].face)
        take_into_hand(s, rules, taken, seat, log)
    elif op == Do.SHUFFLE_IN:
        move(s, rules, number, Zone.ENCOUNTER_DECK if card.owner == NOBODY else Zone.DECK, card.owner)
        shuffle_deck(s, card.owner)
    elif op == Do.REMOVE:
        emit(log, Event.LEAVES, seat, card.face)
        relocate(s, rules, number, Zone.REMOVED, NOBODY, log)
    elif op == Do.PUT_INTO_PLAY or op == Do.HIRE:
        seat = card.owner if op == Do.PUT_INTO_PLAY and card.owner != NOBODY else seat
        relocate(s, rules, number, Zone.RESOLVING, seat, log)
        emit(log, Event.BECOMES, seat, card.face)
        begin(s, Work.PLAY, seat, number, NONE, 0).marks = Mark.ARRIVED
        if op == Do.HIRE:
            charge(s, seat, number, rules.faces[card.face].cost, END, here(s))
    elif op == Do.REVEAL:
        reveal(s, rules, number, seat, log)
    elif op == Do.DEAL:
        emit(log, Event.DEALT, seat)
        relocate(s, rules, number, Zone.DISCARD if s.board.players[seat].out else Zone.DEALT, seat, log)
    elif op == Do.TUCK:
        host, _ = seek(s, rules, scope, effect.c, 0)
        if host:
            relocate(s, rules, number, Zone.TUCKED, NOBODY, log)
            put_on(s, number, host)
    else:
        relocate(s, rules, number, Zone.MISSION, NOBODY, log)


@kernel
def _attach(s: ChampionsState, rules: ChampionsRules, seat: int, number: int, host: int, log: Log) -> None:
    card, carrier = s.board.cards[number], s.board.cards[host]
    if card.zone != carrier.zone:
        move(s, rules, number, carrier.zone, seat if card.kind & CHARACTER and in_play(s, host) else NOBODY)
    if carrier.kind & (IDENTITY | Kind.ALLY):
        card.seat = carrier.seat
    put_on(s, number, host)
    emit(log, Event.ATTACHES, card.seat, card.face, carrier.face)


@kernel
def _turn_to(s: ChampionsState, rules: ChampionsRules, seat: int, number: int, trait: int, log: Log) -> None:
    """Change a villain's form. It keeps its damage and attachments."""
    card = s.board.cards[number]
    face = card.face
    for _ in range(PILE):
        if face == NONE or rules.faces[face].stats.traits >> trait & 1:
            break
        face = rules.faces[face].back
    if face != card.face and rules.faces[face].stats.traits >> trait & 1:
        show(s, rules, number, face)
        emit(log, Event.BECOMES, seat, face)
        announce(s, Trigger.CHANGED, seat, number, number)


@kernel
def _direct(s: ChampionsState, rules: ChampionsRules, home: int, effect: Node, number: int, log: Log) -> None:
    scope, card, op = s.frames[home].scope, s.board.cards[number], effect.op
    seat = seat_of(scope)
    if op == Do.ATTACH:
        _attach(s, rules, seat, source_of(scope), number, log)
    elif op == Do.ACTIVATE:
        against = card.seat if effect.e == OWN_PLAYER and card.seat != NOBODY else seat
        activate(s, number, against, effect.c, effect.d, home)
    elif op == Do.FLIP and card.kind & IDENTITY:
        begin(s, Work.CHANGE, card.seat, number, number, 0)
    elif op == Do.FLIP:
        show(s, rules, number, rules.faces[card.face].back)
        card.tokens, card.doomed = rules.faces[card.face].threat, False
        emit(log, Event.BECOMES, seat, card.face)
    elif op == Do.TRANSFORM:
        _turn_to(s, rules, seat, number, effect.c, log)
    elif op == Do.MAKE_ACTIVE and card.kind == Kind.VILLAIN:
        s.board.villain, s.board.stale = number, True
    elif op == Do.DEFEND and s.board.activation and card.zone == Zone.PLAY and card.seat != NOBODY:
        make_defender(s, s.frames[s.board.activation], number, log)
    elif op == Do.SCHEME_ONTO and s.board.activation:
        s.frames[s.board.activation].it = number
    elif op == Do.SPECIAL:
        emit(log, Event.RESOLVES, seat, card.face)
        run_own(s, rules, Trigger.SPECIAL, number, with_source(scope, number))
    elif op == Do.FOR:
        run(s, effect.c, with_it(with_seat(scope, card.seat if card.kind & IDENTITY else seat), number))


@kernel
def advance_act(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    """One effect on one card."""
    at, number, amount, frame = task.node, task.it, task.amount, task.home
    effect, card, home = rules.nodes[at], s.board.cards[number], s.frames[frame]
    op, target = effect.op, rules.nodes[effect.a]
    pop(s)
    if not affects(s, rules, home.scope, effect, number):
        return
    if op != Do.ACTIVATE or s.board.activation:  # an activation reports for itself, unless it must wait
        home.scope |= DONE
    if target.op >= Target.ONE and target.op != Target.EACH:
        home.scope = with_it(home.scope, number)
    if op == Do.DISCARD or target.op >= Target.UP_TO:
        card.mark = mark_of(home.scope)
    hidden = card.zone == Zone.DECK or card.zone == Zone.ENCOUNTER_DECK
    if hidden and target.op >= Target.ONE and target.c != Place.HANDLED:
        shuffle_deck(s, card.owner)  # a searched deck is shuffled
    if op < Do.DRAW:
        _on_card(s, rules, home.scope, at, number, amount, log)
    elif op < Do.DISCARD:
        _on_player(s, rules, home, op, card.seat, amount, log)
    elif op < Do.ATTACH:
        _shift(s, rules, home.scope, effect, number, log)
    else:
        _direct(s, rules, frame, effect, number, log)


@kernel
def on_event(s: ChampionsState, scope: int, effect: Node, amount: int, log: Log) -> None:
    """Effects that change what is being answered: an attack, a reveal, or damage or threat on its way."""
    op, event, activation = effect.op, s.frames[event_of(scope)], s.frames[s.board.activation]
    if op == Do.LABEL:
        if effect.c == Label.DEFENSE and activation.marks & Mark.UNDEFENDED and in_play(s, doer(s, scope)):
            make_defender(s, activation, doer(s, scope), log)
    elif op == Do.EXTRA_BOOST:
        if s.board.activation:
            add_boost_card(s, log)
    elif op == Do.AFTERWARDS:
        if s.board.activation:
            delay(s, scope, effect.c, 0, 0)
    elif event_of(scope) == 0:
        return
    elif op == Do.SURGE:
        event.marks |= Mark.SURGES
    elif op == Do.CANCEL or op == Do.ATTACK_GAINS:
        event.marks |= effect.c
    elif op == Do.PREVENT and event.kind == Work.ACTIVATION:
        event.shield = min(event.shield + amount, MOST)  # which prevents all
    elif op == Do.PREVENT and event.kind == Work.ATTACK:
        event.amount = max(event.amount - amount, -MOST)  # a basic attack's ATK is yet to be added
    elif op == Do.PREVENT:
        event.amount = max(event.amount - amount, 0)
        event.marks |= Mark.CANCELLED if event.amount == 0 else 0
    elif op == Do.CAP:
        event.cap = amount
    else:
        event.amount = limited(s, event.amount + amount)


@kernel
def _dig(s: ChampionsState, rules: ChampionsRules, scope: int, wanted: int, count: int, log: Log) -> int:
    """Discard `count` encounter cards, or until one is `wanted`. Both stop if the deck runs out."""
    found = NONE
    for _ in range(min(count, pile(s, Zone.ENCOUNTER_DECK, 0).count)):
        card = take_encounter_card(s, Zone.ENCOUNTER_DISCARD, NOBODY, log)
        emit(log, Event.DISCARDS, NOBODY, s.board.cards[card].face)
        if wanted == END or fits(s, rules, scope, wanted, card):
            found = card
            if wanted != END:
                break
    renew_encounter_deck(s, log)
    return found


@kernel
def _next_villain(s: ChampionsState) -> None:
    cards, passed, leftmost = s.board.roster.enemies, False, NONE
    s.board.stale = True
    for index in range(cards.count):
        card = cards.cards[index]
        if s.board.cards[card].kind == Kind.VILLAIN:
            if passed:
                s.board.villain = card
                return
            passed, leftmost = card == s.board.villain, leftmost if leftmost else card
    s.board.villain = leftmost


@kernel
def on_game(s: ChampionsState, rules: ChampionsRules, frame: int, at: int, amount: int, log: Log) -> None:
    effect, home = rules.nodes[at], s.frames[frame]
    op, seat = effect.op, seat_of(home.scope)
    if op == Do.SPEND:
        charge(s, seat, NONE, 0, at, frame)
    elif op == Do.DIG or op == Do.MILL_ENCOUNTER:
        home.scope = with_it(
            home.scope, _dig(s, rules, home.scope, effect.c, PILE if op == Do.DIG else amount, log)
        )
    elif op == Do.REVEAL_TOP:
        card = take_encounter_card(s, Zone.DEALT, seat, log)
        if card:
            reveal(s, rules, card, seat, log)
    elif op == Do.ACCELERATE:
        accelerate(s, log)
    elif op == Do.NEXT_VILLAIN:
        _next_villain(s)
    elif op == Do.NEXT_STAGE:
        if not next_stage(s, rules, s.board.villain, seat, log):
            conclude(s, Ending.SCHEME_COMPLETED)
    elif op == Do.END_GAME:
        conclude(s, effect.c)
    elif op == Do.CREATE:
        owner = seat if effect.d >= Zone.DECK else NOBODY
        create(s, rules, effect.c, owner, effect.d, owner)
        if effect.d == Zone.DECK or effect.d == Zone.ENCOUNTER_DECK:
            shuffle_deck(s, owner)
    elif op == Do.ATTEMPT:
        begin(s, Work.ATTEMPT, seat, s.board.mission, NONE, 0).scope = scope_of(
            seat, s.board.overseer, NONE, 0
        )
    elif op == Do.MISSION_DISCOUNT:
        s.board.mission_discount = limited(s, s.board.mission_discount + amount)
