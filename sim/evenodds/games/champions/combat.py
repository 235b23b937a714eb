"""The players' attacks and thwarts, damage, threat and defeat."""

from evenodds.engine.choices import Legal, offer
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.state import NOBODY
from evenodds.games.champions.constants import falls
from evenodds.games.champions.events import Event
from evenodds.games.champions.reading import actor, face_of, has, hp_left, in_play, next_player, stat, suffers
from evenodds.games.champions.roster import disturb
from evenodds.games.champions.scopes import scope_of
from evenodds.games.champions.state import NONE, Card, ChampionsRules, ChampionsState, Task, Work
from evenodds.games.champions.tasks import (
    announce,
    begin,
    conclude,
    deal_damage,
    defeat,
    here,
    run_own,
    window,
)
from evenodds.games.champions.terms import (
    ATTACK_KEYWORDS,
    FRIEND,
    IDENTITY,
    Choice,
    Condition,
    Ending,
    Keyword,
    Kind,
    Mark,
    Stat,
    Trigger,
    Watch,
    Zone,
)
from evenodds.games.champions.zones import discard, move, show
from evenodds.kit.agenda import ask, pop
from evenodds.kit.limits import limited


@kernel
def shed(card: Card, status: int, log: Log) -> None:
    card.status[status] = 0
    emit(log, Event.SHEDS, card.seat, card.face, status)


@kernel
def stopped(card: Card, status: int, log: Log) -> bool:
    """Whether a status card cancels what the character is about to do, and so goes."""
    if suffers(card, status):
        shed(card, status, log)
        return True
    if card.status[status]:
        emit(log, Event.STEADY, card.seat, card.face, status)
    return False


@kernel
def heal(s: ChampionsState, card: Card, amount: int, log: Log) -> int:
    healed = min(amount, card.tokens)
    card.tokens -= healed
    disturb(s, Watch.DAMAGE)
    emit(log, Event.HEALS, card.seat, card.face, healed, hp_left(card))
    return healed


@kernel
def wound(s: ChampionsState, card: Card, amount: int, log: Log) -> None:
    """Place damage. Hit points stop at 0."""
    card.tokens += min(amount, max(hp_left(card), 0))
    s.board.stale |= hp_left(card) <= 0
    disturb(s, Watch.DAMAGE)
    emit(log, Event.DAMAGE, card.seat, card.face, amount, hp_left(card))


@kernel
def retaliate(s: ChampionsState, task: Task) -> bool:
    amount = stat(s.board.cards[task.it], Stat.RETALIATE)
    if amount and in_play(s, task.it) and task.marks & Mark.RANGED == 0:
        deal_damage(s, task.seat, task.it, task.source, amount, 0)
        return True
    return False


@kernel
def _end_power(s: ChampionsState, task: Task, consequence: int) -> None:
    seat, ally, basic = task.seat, task.source, task.marks & Mark.BASIC
    pop(s)
    if basic and consequence:
        deal_damage(s, seat, NONE, ally, consequence, Mark.CONSEQUENTIAL)


@kernel
def advance_attack(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    """By a hero or an ally. `extra` is the card that deals the damage."""
    attacker = s.board.cards[task.source]
    if task.at == 0:
        task.at = 1
        emit(log, Event.ATTACKS, task.seat, attacker.face, s.board.cards[task.it].face)
        if window(s, Trigger.ATTACKS):
            return
    if task.at == 1 and task.marks & Mark.CANCELLED:
        pop(s)
        return
    if task.at == 1:
        task.at = 2
        if task.marks & Mark.BASIC:
            task.amount = limited(s, task.amount + stat(attacker, Stat.ATK))
            task.marks |= attacker.stats.keywords & ATTACK_KEYWORDS
        home, marks = here(s), task.marks & ATTACK_KEYWORDS | Mark.FROM_ATTACK
        deal_damage(s, task.seat, task.extra, task.it, task.amount, marks).home = home
        task.amount = 0  # from here on, the damage that it has dealt
        return
    if task.at == 2:
        task.at = 3
        if retaliate(s, task):
            return
    if task.at == 3:
        task.at = 4
        if window(s, Trigger.ATTACKED):
            return
    _end_power(s, task, rules.faces[attacker.face].attack_cost)


@inline
def _add_threat(s: ChampionsState, scheme: Card, amount: int) -> None:
    scheme.tokens = limited(s, scheme.tokens + amount)
    disturb(s, Watch.MAIN_THREAT if scheme.kind == Kind.MAIN_SCHEME else Watch.SIDE_THREAT)


@kernel
def remove_threat(
    s: ChampionsState, seat: int, source: int, number: int, amount: int, home: int, log: Log
) -> None:
    scheme = s.board.cards[number]
    removed = min(amount, scheme.tokens)
    _add_threat(s, scheme, -removed)
    emit(log, Event.RELIEF, seat, scheme.face, removed, scheme.tokens)
    if scheme.tokens == 0 and scheme.kind == Kind.SIDE_SCHEME and not has(scheme, Keyword.PERMANENT):
        defeat(s, seat, actor(s, source), number).home = home


@kernel
def advance_thwart(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    task.at += 1
    if task.at == 1:
        emit(log, Event.THWARTS, task.seat, s.board.cards[task.source].face, s.board.cards[task.it].face)
        task.amount = min(task.amount, s.board.cards[task.it].tokens)
        remove_threat(s, task.seat, task.source, task.it, task.amount, here(s), log)
    elif not (task.at == 2 and window(s, Trigger.THWARTED)):
        _end_power(s, task, face_of(s, rules, task.source).thwart_cost)


@kernel
def _land(s: ChampionsState, task: Task, log: Log) -> None:
    victim = s.board.cards[task.it]
    excess, home = task.amount - hp_left(victim), task.home
    wound(s, victim, task.amount, log)
    if home:
        s.frames[home].marks |= Mark.DAMAGED
        s.frames[home].amount = task.amount
    if falls(s, task.it):
        if task.marks & Mark.OVERKILL and excess > 0 and victim.kind & (Kind.ALLY | Kind.MINION):
            behind = s.board.villain if victim.kind == Kind.MINION else s.board.players[victim.seat].identity
            deal_damage(s, task.seat, task.source, behind, excess, Mark.FROM_ATTACK)
        fall = defeat(s, task.seat, actor(s, task.source), task.it)
        fall.home, fall.marks = home, task.marks & (Mark.CONSEQUENTIAL | Mark.FROM_ATTACK)


@kernel
def advance_damage(s: ChampionsState, task: Task, log: Log) -> None:
    victim = s.board.cards[task.it]
    harmless = task.amount <= 0 or victim.zone != Zone.PLAY or task.marks & Mark.CANCELLED != 0
    if task.at == 0 and not harmless and not has(victim, Keyword.INVULNERABLE):
        if task.marks & Mark.PIERCING:
            victim.status[Condition.TOUGH] = 0
        if not stopped(victim, Condition.TOUGH, log):
            task.at = 1
            if window(s, Trigger.WOULD_TAKE):
                return
    if task.at == 1 and not harmless:
        task.at = 2
        _land(s, task, log)
        return
    if task.at == 2 and not harmless:
        task.at = 3
        if window(s, Trigger.TOOK):
            return
    pop(s)


@inline
def _can_bear(card: Card, seat: int) -> bool:
    return card.kind & FRIEND != 0 and card.seat == seat and card.assigned < hp_left(card)


@kernel
def advance_indirect(s: ChampionsState, task: Task) -> None:
    """The player assigns it a point at a time, and then it is all dealt."""
    cards, seat, source = s.board.roster.friends, task.seat, task.source
    for index in range(cards.count if task.amount > 0 else 0):
        if _can_bear(s.board.cards[cards.cards[index]], seat):
            ask(s, seat)
            return
    pop(s)
    for index in range(cards.count):
        card = s.board.cards[cards.cards[index]]
        if card.assigned:
            deal_damage(s, seat, source, cards.cards[index], card.assigned, 0)
            card.assigned = 0


@kernel
def offer_bearers(s: ChampionsState, task: Task, legal: Legal) -> None:
    cards = s.board.roster.friends
    for index in range(cards.count):
        if _can_bear(s.board.cards[cards.cards[index]], task.seat):
            offer(legal, Choice.PICK, cards.cards[index])


@kernel
def _eliminate(s: ChampionsState, rules: ChampionsRules, seat: int, log: Log) -> None:
    s.board.players[seat].out = True
    heir = next_player(s, rules, seat)
    if s.board.players[heir].out:
        conclude(s, Ending.HEROES_DEFEATED)
        return
    if s.board.first == seat:
        s.board.first = heir
    for number in range(s.board.card_count, 0, -1):
        card = s.board.cards[number]
        theirs = card.seat == seat and (card.zone == Zone.PLAY or card.zone == Zone.DEALT)
        if theirs and card.zone == Zone.PLAY and (card.kind == Kind.MINION or has(card, Keyword.PERMANENT)):
            card.seat = heir
        elif card.owner == seat and card.zone != Zone.MISSION:
            move(s, rules, number, Zone.REMOVED, seat)
        elif theirs:
            discard(s, rules, number, log)


@kernel
def next_stage(s: ChampionsState, rules: ChampionsRules, number: int, seat: int, log: Log) -> bool:
    """Reveal the villain's next stage, if there is one. Attachments and status cards stay."""
    if s.board.stages == 0:
        return False
    s.board.stages -= 1
    villain = s.board.cards[number]
    show(s, rules, number, rules.faces[villain.face].next)
    villain.tokens, villain.doomed = 0, False
    emit(log, Event.BECOMES, seat, villain.face)
    run_own(s, rules, Trigger.WHEN_REVEALED, number, scope_of(s.board.first, number, NONE, 0))
    begin(s, Work.ENTER, seat, number, number, 0)
    return True


@kernel
def _clear_away(s: ChampionsState, rules: ChampionsRules, number: int, seat: int, log: Log) -> None:
    card = s.board.cards[number]
    if card.kind & IDENTITY:
        _eliminate(s, rules, card.seat, log)
    elif card.kind == Kind.VILLAIN:
        if not next_stage(s, rules, number, seat, log):
            conclude(s, Ending.VILLAIN_DEFEATED)
    elif has(card, Keyword.VICTORY):
        move(s, rules, number, Zone.VICTORY, NOBODY)
    else:
        discard(s, rules, number, log)


@kernel
def advance_defeat(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    card = s.board.cards[task.it]
    task.at += 1
    if task.at == 1:
        window(s, Trigger.WOULD_FALL)
    elif task.at == 2 and (task.marks & Mark.CANCELLED or card.zone != Zone.PLAY):
        card.doomed = False
        pop(s)
    elif task.at == 2:
        emit(log, Event.DEFEATED, task.seat, card.face)
        if task.home:
            s.frames[task.home].marks |= Mark.DEFEATED
        window(s, Trigger.FALLS)
    elif task.at == 3:
        run_own(s, rules, Trigger.WHEN_DEFEATED, task.it, scope_of(task.seat, task.it, task.it, here(s)))
    elif task.at == 4:
        if card.doomed:  # unless its own text has flipped or moved it
            _clear_away(s, rules, task.it, task.seat, log)
    elif not (task.at == 5 and window(s, Trigger.FELL)):
        pop(s)


@kernel
def _complete(s: ChampionsState, rules: ChampionsRules, number: int, log: Log) -> None:
    scheme = s.board.cards[number]
    following = rules.faces[scheme.face].next
    if following == NONE:
        conclude(s, Ending.SCHEME_COMPLETED)
        return
    show(s, rules, number, following)
    scheme.tokens, scheme.counters = rules.faces[following].threat, 0
    emit(log, Event.BECOMES, NOBODY, following)
    run_own(s, rules, Trigger.WHEN_REVEALED, number, scope_of(s.board.first, number, NONE, 0))


@kernel
def advance_threat(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    scheme = s.board.cards[task.it]
    void = task.amount <= 0 or scheme.zone != Zone.PLAY or task.marks & Mark.CANCELLED != 0
    if task.at == 0 and not void:
        task.at = 1
        if window(s, Trigger.WOULD_PLACE):
            return
    if task.at == 1 and not void:
        _add_threat(s, scheme, task.amount)
        if task.home:
            s.frames[task.home].amount = task.amount
        emit(log, Event.THREAT, task.seat, scheme.face, task.amount, scheme.tokens)
        if scheme.kind == Kind.MAIN_SCHEME and scheme.tokens >= stat(scheme, Stat.TARGET):
            task.at = 2
            emit(log, Event.COMPLETED, task.seat, scheme.face)
            window(s, Trigger.COMPLETED)
            return
    seat, number, amount, step = task.seat, task.it, task.amount, task.at
    pop(s)
    if step == 2 and not void:
        _complete(s, rules, number, log)
    elif not void:
        announce(s, Trigger.PLACED, seat, number, number, amount)
