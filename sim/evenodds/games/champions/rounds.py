"""The round: the players' turns, the end of their phase, and the villain phase."""

from evenodds.engine.choices import Legal, first, kind_of, offer, offer_if, second
from evenodds.engine.compiling import kernel
from evenodds.engine.events import STANDING, Log, emit, wants
from evenodds.engine.state import NOBODY, begin_round, next_seat
from evenodds.games.champions.abilities import is_repeat
from evenodds.games.champions.combat import heal, stopped
from evenodds.games.champions.constants import expire
from evenodds.games.champions.enemies import reveal
from evenodds.games.champions.events import Event
from evenodds.games.champions.legality import playable
from evenodds.games.champions.reading import (
    engaged_with,
    face_of,
    has,
    hp_left,
    icons_in_play,
    identity,
    in_order,
    next_player,
    pile,
    stat,
    suffers,
    table,
)
from evenodds.games.champions.state import NONE, ChampionsRules, ChampionsState, Task, Work
from evenodds.games.champions.targets import can_attack, can_relieve, thwart_barred
from evenodds.games.champions.tasks import activate, announce, begin, window
from evenodds.games.champions.terms import Choice, Condition, Keyword, Kind, Mark, Period, Stat, Trigger, Zone
from evenodds.games.champions.windows import offer_abilities, playable_top, take_option
from evenodds.games.champions.zones import deal_encounter_card, draw_cards, show
from evenodds.kit.agenda import ask, pop

TURNS, DISCARD, DRAW, READY, VILLAIN_PHASE, ESCALATE, ACTIVATE, DEAL, PASS_TOKEN, END_ROUND = range(10)


@kernel
def for_each_player(s: ChampionsState, rules: ChampionsRules, kind: int) -> None:
    """A frame for each player, to run from the first player on."""
    for place in range(rules.players - 1, -1, -1):
        begin(s, kind, in_order(s, rules, place), NONE, NONE, 0)


@kernel
def fill_hands(s: ChampionsState, rules: ChampionsRules, log: Log) -> None:
    for place in range(rules.players):
        seat = in_order(s, rules, place)
        draw_cards(
            s, rules, seat, stat(identity(s, seat), Stat.HAND_SIZE) - pile(s, Zone.HAND, seat).count, log
        )


@kernel
def _end_phase(s: ChampionsState, rules: ChampionsRules, end_of_round: bool) -> None:
    cards = table(s)
    expire(s, rules, Period.PHASE)
    s.board.mission_discount = 0
    for index in range(cards.count):
        card = s.board.cards[cards.cards[index]]
        card.used_this_phase = 0
        if end_of_round:
            card.used_this_round = 0
        else:
            card.exhausted = False
    for seat in range(rules.players):
        player = s.board.players[seat]
        player.discount, player.played_from_deck, player.changed_form = 0, False, False
        if end_of_round:
            player.played = 0


@kernel
def escalation(s: ChampionsState, rules: ChampionsRules) -> int:
    """The threat of step one."""
    printed = face_of(s, rules, s.board.main_scheme).escalation
    return printed + s.board.acceleration + icons_in_play(s, Stat.ACCELERATION)


@kernel
def _deal(s: ChampionsState, rules: ChampionsRules, log: Log) -> None:
    for _ in range(1 + rules.heroic):
        for place in range(rules.players):
            deal_encounter_card(s, in_order(s, rules, place), log)
    seat = s.board.first
    for _ in range(icons_in_play(s, Stat.HAZARD)):
        deal_encounter_card(s, seat, log)
        seat = next_player(s, rules, seat)


@kernel
def advance_round(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    step, board = task.at, s.board
    task.at = (step + 1) % (END_ROUND + 1)
    if step == TURNS:
        if begin_round(s, rules):
            board.rounds += 1
            emit(log, Event.ROUND, NOBODY, board.rounds)
            for_each_player(s, rules, Work.TURN)
    elif step == DISCARD:
        for_each_player(s, rules, Work.DISCARDING)
    elif step == DRAW:
        fill_hands(s, rules, log)
    elif step == READY:
        _end_phase(s, rules, False)
        expire(s, rules, Period.VILLAIN_PHASE)
    elif step == VILLAIN_PHASE:
        emit(log, Event.VILLAIN_PHASE, NOBODY)
        announce(s, Trigger.VILLAIN_PHASE, board.first, NONE, NONE)
    elif step == ESCALATE:
        announce(s, Trigger.STEP_ONE, board.first, NONE, NONE)
        begin(s, Work.THREAT, board.first, board.main_scheme, board.main_scheme, escalation(s, rules))
    elif step == ACTIVATE:
        for_each_player(s, rules, Work.ASSAULT)
    elif step == DEAL:
        _deal(s, rules, log)
        begin(s, Work.ENCOUNTERS, board.first, NONE, NONE, 0)
    elif step == PASS_TOKEN:
        board.first, board.stale = next_player(s, rules, board.first), True
        _end_phase(s, rules, True)
        announce(s, Trigger.ROUND_ENDS, board.first, NONE, NONE)
    else:
        emit(log, Event.ROUND_THREAT, NOBODY, board.rounds, board.cards[board.main_scheme].tokens)
        for seat in range(rules.players if wants(log, STANDING) or wants(log, Event.ROUND_HIT_POINTS) else 0):
            left = 0 if board.players[seat].out else hp_left(identity(s, seat))
            emit(log, STANDING, seat, s.rounds, left)
            emit(log, Event.ROUND_HIT_POINTS, seat, board.rounds, left)


@kernel
def advance_assault(s: ChampionsState, task: Task) -> None:
    """The villain activates against the player, and then each minion engaged with them."""
    seat, cards = task.seat, s.board.roster.enemies
    if task.at == 0:
        task.at = 1
        activate(s, s.board.villain, seat, 0, 0, 0)
        return
    pop(s)
    for index in range(cards.count - 1, -1, -1):
        card = s.board.cards[cards.cards[index]]
        if card.kind == Kind.MINION and card.seat == seat:
            activate(s, cards.cards[index], seat, 0, 0, 0)


@kernel
def advance_encounters(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    """Each player reveals all their cards, oldest first, and it goes round until none is left."""
    for _ in range(rules.players):
        dealt = pile(s, Zone.DEALT, task.seat)
        if dealt.count:
            reveal(s, rules, dealt.cards[0], task.seat, log)
            return
        task.seat = next_seat(rules, task.seat)
    pop(s)


@kernel
def advance_change(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    task.at += 1
    if task.at == 1:
        window(s, Trigger.CHANGES)
    elif task.at == 2:
        show(s, rules, task.source, face_of(s, rules, task.source).back)
        emit(log, Event.CHANGES, task.seat, s.board.cards[task.source].face)
    elif not (task.at == 3 and window(s, Trigger.CHANGED)):
        pop(s)


@kernel
def advance_turn(s: ChampionsState, task: Task, log: Log) -> None:
    you = s.board.players[task.seat].identity
    if s.board.players[task.seat].out:
        pop(s)
    elif task.at == 0:
        task.at, task.node = 1, Trigger.ACTION
        s.turns += 1
        card = s.board.cards[you]
        emit(log, Event.TURN, task.seat, card.face, hp_left(card), pile(s, Zone.HAND, task.seat).count)
        announce(s, Trigger.TURN_BEGAN, task.seat, you, you)
    else:
        ask(s, task.seat)


@kernel
def _offer_powers(s: ChampionsState, seat: int, legal: Legal) -> None:
    """A character may try with no target, just to be rid of a status card."""
    friends, foes = s.board.roster.friends, s.board.roster.foes
    guarded, shielded = engaged_with(s, seat, Keyword.GUARD), thwart_barred(s, seat)
    for place in range(friends.count):
        number = friends.cards[place]
        card = s.board.cards[number]
        if (card.kind == Kind.ALTER_EGO) | (card.seat != seat) | card.exhausted:
            continue
        attacks, thwarts = not has(card, Keyword.NO_ATTACK), not has(card, Keyword.NO_THWART)
        if attacks and suffers(card, Condition.STUNNED):
            offer(legal, Choice.ATTACK, number, NONE)
            attacks = False
        if thwarts and suffers(card, Condition.CONFUSED):
            offer(legal, Choice.THWART, number, NONE)
            thwarts = False
        for index in range(foes.count):
            target = s.board.cards[foes.cards[index]]
            attack, thwart = attacks & can_attack(target, guarded), thwarts & can_relieve(target, shielded)
            power = Choice.ATTACK if attack else Choice.THWART
            offer_if(legal, attack | thwart, power, number, foes.cards[index])


@kernel
def offer_turn(s: ChampionsState, rules: ChampionsRules, task: Task, legal: Legal) -> None:
    seat = task.seat
    hand, you = pile(s, Zone.HAND, seat), identity(s, seat)
    offer(legal, Choice.PASS)
    for index in range(hand.count + 1):
        number = hand.cards[index] if index < hand.count else playable_top(s, seat)
        kind = s.board.cards[number].kind
        if kind & (Kind.ALLY | Kind.UPGRADE | Kind.SUPPORT) and not is_repeat(s, legal, Choice.PLAY, number):
            if playable(s, rules, seat, number, False):
                offer(legal, Choice.PLAY, number)
            if kind == Kind.ALLY and s.board.mission and playable(s, rules, seat, number, True):
                offer(legal, Choice.PLAY, number, 0, 1)
    offer_abilities(s, rules, task, seat, legal)
    _offer_powers(s, seat, legal)
    if you.kind == Kind.ALTER_EGO and you.tokens and not you.exhausted:
        offer(legal, Choice.RECOVER)
    offer_if(legal, not s.board.players[seat].changed_form, Choice.CHANGE_FORM)


@kernel
def take_turn_choice(s: ChampionsState, rules: ChampionsRules, task: Task, choice: int, log: Log) -> None:
    kind, seat = kind_of(choice), task.seat
    you, number, target = s.board.players[seat].identity, first(choice), second(choice)
    if kind == Choice.PLAY or kind == Choice.USE:
        take_option(s, rules, task, choice, log)
    elif kind == Choice.CHANGE_FORM:
        s.board.players[seat].changed_form = True
        begin(s, Work.CHANGE, seat, you, you, 0)
    elif kind == Choice.RECOVER:
        card = s.board.cards[you]
        card.exhausted = True
        announce(s, Trigger.RECOVERED, seat, you, you, heal(s, card, stat(card, Stat.REC), log))
    else:
        card = s.board.cards[number]
        card.exhausted = True
        if kind == Choice.ATTACK and not stopped(card, Condition.STUNNED, log):
            attack = begin(s, Work.ATTACK, seat, number, target, 0)
            attack.marks, attack.extra = Mark.BASIC, number
        elif kind == Choice.THWART and not stopped(card, Condition.CONFUSED, log):
            begin(s, Work.THWART, seat, number, target, stat(card, Stat.THW)).marks = Mark.BASIC


@kernel
def offer_discards(s: ChampionsState, seat: int, legal: Legal) -> None:
    """For the mulligan, and at the end of the player phase."""
    hand = pile(s, Zone.HAND, seat)
    if hand.count <= stat(identity(s, seat), Stat.HAND_SIZE):
        offer(legal, Choice.PASS)
    for index in range(hand.count):
        if not is_repeat(s, legal, Choice.PICK, hand.cards[index]):
            offer(legal, Choice.PICK, hand.cards[index])
