"""The moments at which abilities can be used: a turn, and the windows for interrupts and responses."""

from evenodds.engine.choices import Legal, first, kind_of, offer, second, third
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.state import NOBODY
from evenodds.games.champions.abilities import is_repeat, play_card, start_ability
from evenodds.games.champions.events import Event
from evenodds.games.champions.legality import playable, usable
from evenodds.games.champions.phrases import fits
from evenodds.games.champions.reading import face_of, faceup_card, has, identity, in_order, pile
from evenodds.games.champions.roster import first_listener
from evenodds.games.champions.scopes import scope_of, source_of
from evenodds.games.champions.state import NONE, ChampionsRules, ChampionsState, Task, Work
from evenodds.games.champions.terms import Choice, Keyword, Kind, Mark, Mode, Trigger, Zone
from evenodds.kit.agenda import ask, pop
from evenodds.kit.limits import outgrow

ABILITY_BITS = 16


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
def _ready(s: ChampionsState, rules: ChampionsRules, task: Task, seat: int, card: int, index: int) -> bool:
    """Whether an ability with this moment's trigger can be used now."""
    scope = scope_in(s, task, seat, card)
    return (task.home == 0 or _answers(s, rules, task, scope, index)) and usable(s, rules, scope, index)


@kernel
def _next_in_play(s: ChampionsState, rules: ChampionsRules, task: Task, seat: int, link: int) -> int:
    """The first listener, from this one on, that the player may use."""
    while link:
        listener = s.board.roster.listeners[link]
        keeper = _keeper(s, listener.card)
        if (keeper == seat) | (keeper == NOBODY) and _ready(
            s, rules, task, seat, listener.card, listener.ability
        ):
            break
        link = listener.next
    return link


@kernel
def _next_of_held(
    s: ChampionsState, rules: ChampionsRules, task: Task, seat: int, card: int, after: int
) -> int:
    """The next ability that the card can be played for, or 0."""
    script = face_of(s, rules, card).script
    mode = Mode.OPTIONAL if s.board.cards[card].kind == Kind.EVENT else Mode.FROM_HAND
    for index in range(max(script.first, after + 1), script.end):
        ability = rules.abilities[index]
        if ability.trigger == task.node and rules.nodes[ability.when].e == mode:
            if _ready(s, rules, task, seat, card, index):
                return index
    return 0


@kernel
def playable_top(s: ChampionsState, seat: int) -> int:
    if has(identity(s, seat), Keyword.PLAY_FROM_DECK) and not s.board.players[seat].played_from_deck:
        return faceup_card(s, seat)
    return NONE


@kernel
def _next_held(
    s: ChampionsState, rules: ChampionsRules, task: Task, seat: int, at: int
) -> tuple[int, int, int]:
    """The next card to play now, from the hand or the deck; its ability; and where to go on from."""
    hand, top_card = pile(s, Zone.HAND, seat), playable_top(s, seat)
    if (s.board.players[seat].hand.triggers | face_of(s, rules, top_card).hand_triggers) >> task.node & 1:
        for index in range(at, hand.count + 1):
            card = hand.cards[index] if index < hand.count else top_card
            if face_of(s, rules, card).hand_triggers >> task.node & 1 and playable(
                s, rules, seat, card, False
            ):
                ability = _next_of_held(s, rules, task, seat, card, 0)
                if ability:
                    return card, ability, index + 1
    return NONE, 0, 0


@kernel
def offer_abilities(s: ChampionsState, rules: ChampionsRules, task: Task, seat: int, legal: Legal) -> None:
    link = _next_in_play(s, rules, task, seat, first_listener(s, task.node, False))
    while link:
        listener = s.board.roster.listeners[link]
        offer(legal, Choice.USE, listener.card, listener.ability)
        link = _next_in_play(s, rules, task, seat, listener.next)
    card, ability, at = _next_held(s, rules, task, seat, 0)
    while card:
        while ability and not is_repeat(s, legal, Choice.PLAY, card):
            offer(legal, Choice.PLAY, card, ability)
            ability = _next_of_held(s, rules, task, seat, card, ability)
        card, ability, at = _next_held(s, rules, task, seat, at)


@inline
def _can_answer(s: ChampionsState, rules: ChampionsRules, task: Task, seat: int) -> bool:
    if _next_in_play(s, rules, task, seat, first_listener(s, task.node, False)):
        return True
    card, _, _ = _next_held(s, rules, task, seat, 0)
    return card != NONE


@kernel
def _note_fired(s: ChampionsState, card: int, ability: int) -> None:
    if s.board.fired_count == len(s.board.fired):
        outgrow(s)
        return
    s.board.fired[s.board.fired_count] = card << ABILITY_BITS | ability
    s.board.fired_count += 1


@kernel
def _fire_forced(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> bool:
    """Start the first forced ability that is due. Oldest cards go first."""
    link = first_listener(s, task.node, True)
    while link:
        listener = s.board.roster.listeners[link]
        card, ability, link = listener.card, listener.ability, listener.next
        seat = _keeper(s, card) if _keeper(s, card) != NOBODY else s.frames[task.home].seat
        if _ready(s, rules, task, seat, card, ability):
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
            if not s.board.players[seat].out and _can_answer(s, rules, task, seat):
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
