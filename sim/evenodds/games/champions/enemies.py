"""The encounter deck's side: activations with their boosts and defenders, reveals, and entering play."""

from evenodds.engine.choices import Legal, offer
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.state import NOBODY
from evenodds.games.champions.combat import retaliate, stopped
from evenodds.games.champions.events import Event
from evenodds.games.champions.reading import (
    allies_of,
    face_of,
    has,
    icons_in_play,
    identity,
    in_play,
    next_player,
    pile,
    stat,
    table,
)
from evenodds.games.champions.scopes import DONE, EVENT, EVENT_BITS, scope_of, seat_of, source_of, with_it
from evenodds.games.champions.state import NONE, ChampionsRules, ChampionsState, Task, Work
from evenodds.games.champions.targets import has_double
from evenodds.games.champions.tasks import (
    activate,
    announce,
    begin,
    deal_damage,
    here,
    run,
    run_for,
    run_own,
    window,
)
from evenodds.games.champions.terms import (
    ATTACK_KEYWORDS,
    PLAYER_CARD,
    Choice,
    Condition,
    Keyword,
    Kind,
    Mark,
    Stat,
    Trigger,
    Zone,
)
from evenodds.games.champions.zones import (
    deal_encounter_card,
    discard,
    move,
    relocate,
    renew_encounter_deck,
    take_encounter_card,
)
from evenodds.kit.agenda import ask, pop
from evenodds.kit.limits import limited
from evenodds.kit.programs import END

MAX_RESTRICTED = 2
# The steps of an activation.
START, INITIATE, DEAL_BOOSTS, BOOST, STRIKE, FORCED, RETALIATE, RESPOND, DEFENDED, ACTIVATED, DELAYED = range(
    11
)


@kernel
def add_boost_card(s: ChampionsState, log: Log) -> None:
    take_encounter_card(s, Zone.BOOST, NOBODY, log)
    renew_encounter_deck(s, log)


@kernel
def make_defender(s: ChampionsState, attack: Task, defender: int, log: Log) -> None:
    """The defender's controller becomes the attacked player."""
    card = s.board.cards[defender]
    if attack.defender != defender:
        emit(log, Event.DEFENDS, card.seat, card.face)
    attack.defender, attack.it, attack.seat = defender, defender, card.seat
    attack.marks &= ~Mark.UNDEFENDED


@inline
def _can_defend(s: ChampionsState, attack: Task, seat: int, number: int) -> bool:
    card = s.board.cards[number]
    ready = card.kind & (Kind.HERO | Kind.ALLY) != 0 and card.seat == seat and not card.exhausted
    return ready and (attack.defender == NONE or (attack.defender == number and card.kind == Kind.HERO))


@kernel
def advance_defense(s: ChampionsState, rules: ChampionsRules, task: Task) -> None:
    """Ask each player who could defend, from the attacked one on. `at` counts those who declined."""
    cards = s.board.roster.friends
    while task.at < rules.players:
        seat = (task.seat + task.at) % rules.players
        for index in range(cards.count):
            if _can_defend(s, s.frames[task.home], seat, cards.cards[index]):
                ask(s, seat)
                return
        task.at += 1
    pop(s)


@kernel
def offer_defenders(s: ChampionsState, task: Task, legal: Legal) -> None:
    cards = s.board.roster.friends
    offer(legal, Choice.PASS)
    for index in range(cards.count):
        if _can_defend(s, s.frames[task.home], s.seat, cards.cards[index]):
            offer(legal, Choice.PICK, cards.cards[index])


@kernel
def defend(s: ChampionsState, attack: Task, defender: int, log: Log) -> None:
    s.board.cards[defender].exhausted = True
    make_defender(s, attack, defender, log)
    attack.marks |= Mark.BLOCKED


@kernel
def _start(s: ChampionsState, task: Task, log: Log) -> None:
    enemy = s.board.cards[task.source]
    if enemy.zone != Zone.PLAY or s.board.players[task.seat].out:
        pop(s)
        return
    if task.marks == 0:
        task.marks = Mark.ATTACKING if identity(s, task.seat).kind == Kind.HERO else Mark.SCHEMING
    attacking = task.marks & Mark.ATTACKING != 0
    if stopped(enemy, Condition.STUNNED if attacking else Condition.CONFUSED, log):
        pop(s)
        return
    s.board.activation = here(s)
    task.it = s.board.players[task.seat].identity if attacking else s.board.main_scheme
    task.marks |= Mark.UNDEFENDED if attacking else 0
    window(s, Trigger.WOULD_ATTACK if attacking else Trigger.WOULD_SCHEME)


@kernel
def _boost(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    """Turn up the next boost card. `extra` holds it until its text has resolved."""
    if task.extra and s.board.cards[task.extra].zone == Zone.RESOLVING:
        discard(s, rules, task.extra, log)
    task.extra = NONE
    boosts = pile(s, Zone.BOOST, 0)
    if boosts.count:
        card = task.extra = boosts.cards[0]
        task.at = BOOST
        move(s, rules, card, Zone.RESOLVING, NOBODY)
        icons = face_of(s, rules, card).boost + icons_in_play(s, Stat.AMPLIFY)
        task.amount = limited(s, task.amount + icons)
        emit(log, Event.BOOST, task.seat, s.board.cards[card].face, icons)
        run_own(s, rules, Trigger.BOOST, card, scope_of(task.seat, card, task.it, here(s)))


@kernel
def _strike(s: ChampionsState, task: Task) -> None:
    """From here on, the activation's `amount` is the damage that it has dealt or the threat that it has placed."""
    enemy, home, boost = s.board.cards[task.source], here(s), task.amount - task.shield
    task.amount = 0
    if task.marks & Mark.SCHEMING:
        begin(
            s, Work.THREAT, task.seat, task.source, task.it, max(boost + stat(enemy, Stat.SCH), 0)
        ).home = home
        return
    if not in_play(s, task.it):
        task.it, task.defender = s.board.players[task.seat].identity, NONE
        task.marks = task.marks & ~Mark.BLOCKED | Mark.UNDEFENDED
    target = s.board.cards[task.it]
    amount = boost + stat(enemy, Stat.ATK)
    amount -= stat(target, Stat.DEF) if task.marks & Mark.BLOCKED else 0
    if task.cap and target.kind != Kind.ALLY:
        amount = min(amount, task.cap)
    task.marks |= enemy.stats.keywords & ATTACK_KEYWORDS
    marks = task.marks & ATTACK_KEYWORDS | Mark.FROM_ATTACK
    deal_damage(s, task.seat, task.source, task.it, max(amount, 0), marks).home = home


@kernel
def _release_delayed(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    """The activation is over. Its frame stays until what waited for it has resolved, in order."""
    board, boosts, home = s.board, pile(s, Zone.BOOST, 0), here(s)
    board.activation = 0
    while boosts.count:
        discard(s, rules, boosts.cards[0], log)
    if task.extra and board.cards[task.extra].zone == Zone.RESOLVING:
        discard(s, rules, task.extra, log)
    while board.delayed_count:
        board.delayed_count -= 1
        waiting = board.delayed[board.delayed_count]
        if waiting.program != END:
            run(s, waiting.program, with_it(waiting.scope, task.it) & ~(EVENT_BITS << EVENT) | home << EVENT)
        else:
            activate(s, source_of(waiting.scope), seat_of(waiting.scope), waiting.marks, waiting.boosts, 0)


@kernel
def advance_activation(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    """`node` counts boost cards beyond the usual, `amount` is the boost, and `it` the target."""
    step, enemy, attacking = task.at, s.board.cards[task.source], task.marks & Mark.ATTACKING != 0
    gone = enemy.zone != Zone.PLAY or s.board.players[task.seat].out or task.marks & Mark.CANCELLED != 0
    if START < step <= STRIKE and gone:
        step = DELAYED
    task.at = step + 1
    if step == START:
        _start(s, task, log)
    elif step == INITIATE:
        if task.home:
            s.frames[task.home].scope |= DONE
        emit(
            log,
            Event.ATTACKS if attacking else Event.SCHEMES,
            task.seat,
            enemy.face,
            s.board.cards[task.it].face,
        )
        window(s, Trigger.ATTACKS if attacking else Trigger.SCHEMES)
    elif step == DEAL_BOOSTS:
        for _ in range(
            task.node + (1 if enemy.kind == Kind.VILLAIN or has(enemy, Keyword.VILLAINOUS) else 0)
        ):
            add_boost_card(s, log)
        if attacking:
            home = here(s)
            begin(s, Work.DEFENSE, task.seat, task.source, task.it, 0).home = home
    elif step == BOOST:
        _boost(s, rules, task, log)
    elif step == STRIKE:
        _strike(s, task)
    elif step == FORCED and not attacking:
        task.at = ACTIVATED
        window(s, Trigger.SCHEMED)
    elif step == FORCED:
        window(s, Trigger.ATTACKED, Mark.FORCED_ONLY)
    elif step == RETALIATE:
        retaliate(s, task)
    elif step == RESPOND:
        window(s, Trigger.ATTACKED, Mark.OPTIONAL)
    elif step == DEFENDED:
        if task.defender:
            window(s, Trigger.DEFENDED)
    elif step == ACTIVATED:
        window(s, Trigger.ACTIVATED)
    elif step == DELAYED:
        _release_delayed(s, rules, task, log)
    else:
        pop(s)


@kernel
def reveal(s: ChampionsState, rules: ChampionsRules, number: int, seat: int, log: Log) -> None:
    """A card that is found in play stays there, with what is on it."""
    card = s.board.cards[number]
    if s.board.players[seat].out:
        seat = next_player(s, rules, seat)
    if card.kind == Kind.OBLIGATION and card.hero != NOBODY:
        if s.board.players[card.hero].out:
            relocate(s, rules, number, Zone.REMOVED, NOBODY, log)
            deal_encounter_card(s, seat, log)
            return
        seat = card.hero
    emit(log, Event.REVEALS, seat, card.face)
    emit(log, Event.ENCOUNTER_USED, seat, rules.faces[card.face].row)
    drawn = card.zone == Zone.DEALT or card.zone == Zone.ENCOUNTER_DECK
    if card.zone != Zone.PLAY:
        relocate(s, rules, number, Zone.RESOLVING, seat, log)
    begin(s, Work.REVEAL, seat, s.board.players[seat].identity, number, 0).marks = (
        Mark.FROM_DECK if drawn else 0
    )


@kernel
def _arrive(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    number, card = task.it, s.board.cards[task.it]
    unwelcome = card.zone != Zone.PLAY and has_double(s, rules, number)
    if task.marks & Mark.CANCELLED or unwelcome or rules.faces[card.face].off:
        emit(log, Event.CANCELLED, task.seat, card.face)
        if not has(card, Keyword.PERMANENT) or card.zone != Zone.PLAY:
            discard(s, rules, number, log)
        if unwelcome:
            deal_encounter_card(s, task.seat, log)
        pop(s)
        return
    seat = task.seat if card.kind & (Kind.MINION | Kind.OBLIGATION | PLAYER_CARD) else NOBODY
    if card.zone == Zone.PLAY:
        task.marks |= Mark.ARRIVED if card.kind == Kind.MINION and card.seat != seat else 0
        card.seat, s.board.stale = seat, True
    elif card.kind & (Kind.TREACHERY | Kind.EVENT | Kind.RESOURCE) == 0:
        task.marks |= Mark.ARRIVED
        move(s, rules, number, Zone.PLAY, seat)
        card.tokens = rules.faces[card.face].threat
        begin(s, Work.ENTER, task.seat, number, number, 0)


@kernel
def _has_teammate(s: ChampionsState, rules: ChampionsRules, number: int) -> bool:
    cards, trait = s.board.roster.enemies, face_of(s, rules, number).teamwork
    for index in range(cards.count if trait else 0):
        other = s.board.cards[cards.cards[index]]
        if cards.cards[index] != number and other.kind == Kind.MINION and other.stats.traits & trait:
            return True
    return False


@kernel
def advance_reveal(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    number, card = task.it, s.board.cards[task.it]
    task.at += 1
    if task.at == 1:
        window(s, Trigger.REVEALING)
    elif task.at == 2:
        _arrive(s, rules, task, log)
    elif task.at == 3:
        if task.marks & Mark.MUTED:
            task.marks &= ~Mark.SURGES  # the keyword is a When Revealed ability too
        else:
            task.marks |= Mark.SURGES if has(card, Keyword.SURGE) else 0
            run_own(s, rules, Trigger.WHEN_REVEALED, number, scope_of(task.seat, number, NONE, here(s)))
    else:
        seat, marks = task.seat, task.marks
        pop(s)
        if marks & Mark.SURGES:
            deal_encounter_card(s, seat, log)
        adrift = card.zone == Zone.PLAY and card.kind == Kind.ATTACHMENT and card.host == NONE
        if card.zone == Zone.RESOLVING or adrift:
            discard(s, rules, number, log)
        elif card.zone == Zone.PLAY and card.kind == Kind.MINION and marks & Mark.ARRIVED:
            if _has_teammate(s, rules, number):
                activate(s, number, card.seat, 0, 0, 0)
            if has(card, Keyword.QUICKSTRIKE) and identity(s, card.seat).kind == Kind.HERO:
                activate(s, number, card.seat, Mark.ATTACKING, 0, 0)


@kernel
def _restricted(s: ChampionsState, seat: int) -> int:
    cards, count = table(s), 0
    for index in range(cards.count):
        card = s.board.cards[cards.cards[index]]
        count += 1 if card.seat == seat and has(card, Keyword.RESTRICTED) else 0
    return count


@kernel
def advance_entry(s: ChampionsState, rules: ChampionsRules, task: Task) -> None:
    """What any card gets on entering play, and the limits that it may break."""
    number, seat, card = task.it, task.seat, s.board.cards[task.it]
    pop(s)
    if card.zone != Zone.PLAY:
        return
    card.counters = rules.faces[card.face].uses + rules.faces[card.face].counters
    if has(card, Keyword.TOUGHNESS):
        card.status[Condition.TOUGH] = 1
    announce(s, Trigger.ENTERED, seat, number, number)
    if card.kind == Kind.ALLY:
        if allies_of(s, card.seat) > stat(identity(s, card.seat), Stat.ALLY_LIMIT):
            run_for(s, rules.procedures.too_many_allies, card.seat)
    elif has(card, Keyword.RESTRICTED) and _restricted(s, card.seat) > MAX_RESTRICTED:
        run_for(s, rules.procedures.too_many_restricted, card.seat)
