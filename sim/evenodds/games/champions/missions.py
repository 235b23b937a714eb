"""The mission area: attempts, and the end of a mission."""

from evenodds.engine.choices import Legal, offer
from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.state import NOBODY
from evenodds.games.champions.combat import wound
from evenodds.games.champions.events import Event
from evenodds.games.champions.reading import allies_of, face_of, has, hp_left, icon_types, pile, stat
from evenodds.games.champions.scopes import mark_of, scope_of
from evenodds.games.champions.state import NONE, ChampionsRules, ChampionsState, Task, Work
from evenodds.games.champions.tasks import begin, here, marked, run_own
from evenodds.games.champions.terms import Choice, Fate, Icon, Keyword, Kind, Stat, Trigger, Zone
from evenodds.games.champions.zones import discard, mill, move, show, shuffle_deck
from evenodds.kit.agenda import ask, pop
from evenodds.kit.limits import limited


@kernel
def wound_at_mission(s: ChampionsState, rules: ChampionsRules, number: int, amount: int, log: Log) -> None:
    """No other card answers what happens in the mission area."""
    card = s.board.cards[number]
    wound(s, card, amount, log)
    if hp_left(card) <= 0:
        emit(log, Event.DEFEATED, NOBODY, card.face)
        if has(card, Keyword.VICTORY):
            move(s, rules, number, Zone.VICTORY, NOBODY)
        else:
            discard(s, rules, number, log)


@kernel
def matches(s: ChampionsState, rules: ChampionsRules, ally: int, card: int) -> bool:
    """A wild icon on either side matches any icon."""
    own, drawn = icon_types(face_of(s, rules, ally).icons), icon_types(face_of(s, rules, card).icons)
    if has(s.board.cards[ally], Keyword.WILD_ICON):
        own |= 1 << Icon.WILD
    return own != 0 and drawn != 0 and (own & drawn != 0 or (own | drawn) >> Icon.WILD != 0)


@kernel
def can_assign(s: ChampionsState, rules: ChampionsRules, attempt: Task, ally: int, number: int) -> bool:
    """`pool` has a bit for each type of icon on the cards that are assigned already."""
    card, overseer = s.board.cards[number], s.board.cards[s.board.overseer]
    if card.mark != mark_of(attempt.scope) or card.zone == Zone.TUCKED:
        return False
    strict = overseer.zone == Zone.MISSION and has(overseer, Keyword.DISTINCT_ICONS)
    return matches(s, rules, ally, number) and not (
        strict and attempt.pool & icon_types(face_of(s, rules, number).icons)
    )


@kernel
def advance_assignment(s: ChampionsState, rules: ChampionsRules, task: Task) -> None:
    """Ask for a card for each ally that one could bring in. `at` runs through the mission area."""
    area = pile(s, Zone.MISSION, 0)
    while task.at < area.count:
        task.it = area.cards[task.at]
        for card in range(1, s.board.card_count + 1 if s.board.cards[task.it].kind == Kind.ALLY else 0):
            if can_assign(s, rules, s.frames[task.home], task.it, card):
                ask(s, task.seat)
                return
        task.at += 1
    pop(s)


@kernel
def offer_assignments(s: ChampionsState, rules: ChampionsRules, task: Task, legal: Legal) -> None:
    offer(legal, Choice.PASS)
    for card in range(1, s.board.card_count + 1):
        if can_assign(s, rules, s.frames[task.home], task.it, card):
            offer(legal, Choice.PICK, card)


@kernel
def assign(s: ChampionsState, rules: ChampionsRules, task: Task, card: int, log: Log) -> None:
    """The attempt pools ATK in `amount`, and THW in `extra`."""
    attempt, ally = s.frames[task.home], s.board.cards[task.it]
    attempt.amount = limited(s, attempt.amount + stat(ally, Stat.ATK))
    attempt.extra = limited(s, attempt.extra + stat(ally, Stat.THW))
    attempt.pool |= icon_types(face_of(s, rules, card).icons)
    s.board.cards[card].mark = 0
    emit(log, Event.JOINS, task.seat, ally.face, s.board.cards[card].face)


@kernel
def _next_enemy(s: ChampionsState) -> int:
    """The weakest minion there. The Overseer takes no damage while there is another."""
    area, found = pile(s, Zone.MISSION, 0), NONE
    for index in range(area.count):
        number = area.cards[index]
        if s.board.cards[number].kind == Kind.MINION:
            weaker = hp_left(s.board.cards[number]) < hp_left(s.board.cards[found])
            if found == NONE or found == s.board.overseer or (weaker and number != s.board.overseer):
                found = number
    return found


@kernel
def _resolve_attempt(
    s: ChampionsState, rules: ChampionsRules, seat: int, attack: int, thwart: int, log: Log
) -> None:
    mission, area = s.board.cards[s.board.mission], pile(s, Zone.MISSION, 0)
    while attack and _next_enemy(s):
        enemy = _next_enemy(s)
        dealt = min(attack, hp_left(s.board.cards[enemy]))
        attack -= dealt
        wound_at_mission(s, rules, enemy, dealt, log)
    removed = min(thwart, mission.tokens)
    mission.tokens -= removed
    emit(log, Event.RELIEF, seat, mission.face, removed, mission.tokens)
    if mission.tokens == 0 and _next_enemy(s) == NONE:
        begin(s, Work.MISSION_END, seat, s.board.mission, NONE, Fate.DEFEATED)
        return
    mission.counters += 1
    for number in range(1, s.board.card_count + 1 if area.count else 0):
        if s.board.cards[number].zone == Zone.MISSION and s.board.cards[number].kind == Kind.ALLY:
            wound_at_mission(s, rules, number, 1, log)
    if mission.counters >= rules.attempts_allowed:
        begin(s, Work.MISSION_END, seat, s.board.mission, NONE, Fate.NOT_DEFEATED)


@kernel
def advance_attempt(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    task.at += 1
    if task.at == 1:
        allies = allies_of(s, NOBODY)
        emit(log, Event.ATTEMPT, task.seat, s.board.cards[s.board.mission].counters + 1, allies)
        task.scope = marked(s, task.scope)
        mill(s, task.seat, allies, mark_of(task.scope), log)
        if s.board.cards[s.board.overseer].zone == Zone.MISSION:
            run_own(s, rules, Trigger.MISSION_RESPONSE, s.board.overseer, task.scope)
    elif task.at == 2:
        home = here(s)
        begin(s, Work.ASSIGN, task.seat, NONE, NONE, 0).home = home
    else:
        seat, attack, thwart = task.seat, task.amount, task.extra
        pop(s)
        _resolve_attempt(s, rules, seat, attack, thwart, log)


@kernel
def end_mission(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    """Success sends the player cards home and flips Mission Team. Then the area is cleared."""
    board, area, mission, fate = s.board, pile(s, Zone.MISSION, 0), task.source, task.amount
    pop(s)
    board.mission, board.mission_fate = NONE, fate
    emit(log, Event.MISSION_ENDS, NOBODY, board.mission_number, fate)
    while area.count:
        number = area.cards[area.count - 1]  # upgrades go before the allies that they are on
        owner = board.cards[number].owner
        if fate == Fate.DEFEATED and owner != NOBODY and not board.players[owner].out:
            move(s, rules, number, Zone.DECK, owner)
            shuffle_deck(s, owner)
        else:
            move(s, rules, number, Zone.REMOVED, NOBODY)
    if fate == Fate.DEFEATED:
        show(s, rules, board.mission_team, face_of(s, rules, board.mission_team).back)
    else:
        move(s, rules, board.mission_team, Zone.REMOVED, NOBODY)
    trigger = Trigger.WHEN_DEFEATED if fate == Fate.DEFEATED else Trigger.WHEN_FAILED
    run_own(s, rules, trigger, mission, scope_of(board.first, mission, NONE, 0))
