"""What the engine calls: set up, list choices, apply one, redeal and fill the result row."""

from evenodds.engine.choices import Legal, first, kind_of, offer, second
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.state import NOBODY
from evenodds.engine.streams import start
from evenodds.games.champions.abilities import (
    abandon_payment,
    advance_own,
    advance_payment,
    advance_play,
    offer_payments,
    spend,
)
from evenodds.games.champions.campaign import (
    advance_setup,
    begin_scenario,
    end_scenario,
    offer_rewards,
    scenario_of,
)
from evenodds.games.champions.combat import (
    advance_attack,
    advance_damage,
    advance_defeat,
    advance_indirect,
    advance_threat,
    advance_thwart,
    offer_bearers,
)
from evenodds.games.champions.constants import refresh
from evenodds.games.champions.effects import advance_act
from evenodds.games.champions.enemies import (
    advance_activation,
    advance_defense,
    advance_entry,
    advance_reveal,
    defend,
    offer_defenders,
)
from evenodds.games.champions.events import Event
from evenodds.games.champions.missions import (
    advance_assignment,
    advance_attempt,
    assign,
    end_mission,
    offer_assignments,
)
from evenodds.games.champions.programs import (
    advance_costs,
    advance_pick,
    advance_program,
    offer_branches,
    offer_targets,
    pick_target,
)
from evenodds.games.champions.reading import faceup_card, hp_left, identity, pile, villain_hit_points
from evenodds.games.champions.roster import disturb
from evenodds.games.champions.rounds import (
    advance_assault,
    advance_change,
    advance_encounters,
    advance_round,
    advance_turn,
    offer_discards,
    offer_turn,
    take_turn_choice,
)
from evenodds.games.champions.state import (
    CARDS,
    NONE,
    ChampionsRow,
    ChampionsRules,
    ChampionsState,
    Task,
    Work,
)
from evenodds.games.champions.tasks import begin
from evenodds.games.champions.terms import Choice, Place, Target, Watch, Zone
from evenodds.games.champions.windows import advance_window, offer_abilities, take_option
from evenodds.games.champions.zones import REDEAL_STREAM, discard
from evenodds.kit.agenda import PROGRAM, ask, current, pop, resolver, resume
from evenodds.kit.limits import MOST
from evenodds.kit.piles import draw, put_on_top, shuffle_range
from evenodds.kit.programs import take_branch


@kernel
def _advance_game(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    kind = task.kind
    if kind == Work.TURN:
        advance_turn(s, task, log)
    elif kind == Work.ROUND:
        advance_round(s, rules, task, log)
    elif kind == Work.DISCARDING and pile(s, Zone.HAND, task.seat).count == 0:
        pop(s)
    elif kind == Work.DISCARDING or kind == Work.REWARD:
        ask(s, task.seat)
    elif kind == Work.ASSAULT:
        advance_assault(s, task)
    elif kind == Work.ENCOUNTERS:
        advance_encounters(s, rules, task, log)
    elif kind == Work.CHANGE:
        advance_change(s, rules, task, log)
    elif kind == Work.SETUP:
        advance_setup(s, rules, task, log)
    elif kind == Work.ATTEMPT:
        advance_attempt(s, rules, task, log)
    elif kind == Work.ASSIGN:
        advance_assignment(s, rules, task)
    elif kind == Work.MISSION_END:
        end_mission(s, rules, task, log)
    elif kind == Work.INDIRECT:
        advance_indirect(s, task)
    else:
        begin_scenario(s)


@inline
def _advance_task(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    kind = task.kind
    if kind == PROGRAM:
        advance_program(s, rules, task, log)
    elif kind == Work.ACT:
        advance_act(s, rules, task, log)
    elif kind == Work.WINDOW:
        advance_window(s, rules, task, log)
    elif kind == Work.ACTIVATION:
        advance_activation(s, rules, task, log)
    elif kind == Work.DAMAGE:
        advance_damage(s, task, log)
    elif kind == Work.PAY:
        advance_payment(s, rules, task)
    elif kind == Work.PLAY:
        advance_play(s, rules, task, log)
    elif kind == Work.COSTS:
        advance_costs(s, rules, task, log)
    elif kind == Work.OWN:
        advance_own(s, rules, task, log)
    elif kind == Work.PICK:
        advance_pick(s, rules, task)
    elif kind == Work.ATTACK:
        advance_attack(s, rules, task, log)
    elif kind == Work.THWART:
        advance_thwart(s, rules, task, log)
    elif kind == Work.THREAT:
        advance_threat(s, rules, task, log)
    elif kind == Work.DEFEAT:
        advance_defeat(s, rules, task, log)
    elif kind == Work.REVEAL:
        advance_reveal(s, rules, task, log)
    elif kind == Work.ENTER:
        advance_entry(s, rules, task)
    elif kind == Work.DEFENSE:
        advance_defense(s, rules, task)
    else:
        _advance_game(s, rules, task, log)


@inline
def _advance(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    if s.board.result:
        end_scenario(s, rules, log)
    elif s.board.stale:
        refresh(s, rules, log)
    else:
        _advance_task(s, rules, task, log)
        disturb(s, Watch.ANYTHING)


resolve = resolver(_advance)


@kernel
def setup(s: ChampionsState, rules: ChampionsRules, log: Log) -> None:
    resume(s)
    begin(s, Work.CAMPAIGN, 0, NONE, NONE, 0)
    resolve(s, rules, log)


@kernel
def legal(s: ChampionsState, rules: ChampionsRules, choices: Legal) -> None:
    task = current(s)
    kind = task.kind
    if kind == Work.TURN:
        offer_turn(s, rules, task, choices)
    elif kind == Work.PAY:
        offer_payments(s, rules, task, choices)
    elif kind == Work.WINDOW:
        offer(choices, Choice.PASS)
        offer_abilities(s, rules, task, s.seat, choices)
    elif kind == Work.PICK:
        offer_targets(s, rules, task, choices)
    elif kind == Work.DISCARDING:
        offer_discards(s, task.seat, choices)
    elif kind == Work.DEFENSE:
        offer_defenders(s, task, choices)
    elif kind == Work.INDIRECT:
        offer_bearers(s, task, choices)
    elif kind == Work.ASSIGN:
        offer_assignments(s, rules, task, choices)
    elif kind == Work.REWARD:
        offer_rewards(s, rules, task, choices)
    else:
        offer_branches(s, rules, task, choices)


@kernel
def apply(s: ChampionsState, rules: ChampionsRules, choice: int, log: Log) -> None:
    task, card = current(s), first(choice)
    kind = task.kind
    resume(s)
    disturb(s, Watch.ANYTHING)
    if kind == PROGRAM:
        take_branch(rules, task, choice)
    elif kind_of(choice) == Choice.PASS:
        if kind == Work.WINDOW or kind == Work.DEFENSE or kind == Work.ASSIGN:
            task.at += 1
        elif kind == Work.PAY:
            abandon_payment(s, rules, task, log)
        else:
            pop(s)
    elif kind == Work.TURN:
        take_turn_choice(s, rules, task, choice, log)
    elif kind == Work.PAY:
        spend(s, rules, task, card, second(choice), log)
    elif kind == Work.WINDOW:
        take_option(s, rules, task, choice, log)
    elif kind == Work.PICK:
        pick_target(s, rules, task, card)
    elif kind == Work.DISCARDING:
        emit(log, Event.DISCARDS, task.seat, s.board.cards[card].face)
        discard(s, rules, card, log)
    elif kind == Work.DEFENSE:
        defend(s, s.frames[task.home], card, log)
        pop(s)
    elif kind == Work.INDIRECT:
        s.board.cards[card].assigned += 1
        task.amount -= 1
    elif kind == Work.ASSIGN:
        assign(s, rules, task, card, log)
        task.at += 1
    else:
        s.logbook.rewards[task.seat][task.amount] = card
        emit(log, Event.LOG_REWARD, task.seat, card)
        pop(s)
    resolve(s, rules, log)


@kernel
def _searching_encounters(s: ChampionsState, rules: ChampionsRules) -> bool:
    """A player who is looking through the encounter deck knows which cards are not in it."""
    task = current(s)
    if task.kind != Work.PICK:
        return False
    target = rules.nodes[rules.nodes[task.node].a]
    return target.op >= Target.ONE and Place.ENCOUNTER_DECK <= target.c <= Place.ANY_AREA


@kernel
def _redeal_deck(s: ChampionsState, zone: int, seat: int, known: int) -> None:
    """All but its top cards. The rest are first listed by number, which is quicker than sorting them."""
    deck, cards, listed, number = pile(s, zone, seat), s.board.cards, 0, CARDS
    hidden = max(deck.count - known, 0)
    for index in range(hidden):
        number = min(number, deck.cards[index])
    for index in range(hidden, deck.count):
        cards[deck.cards[index]].zone = Zone.RESOLVING
    while listed < hidden:
        deck.cards[listed] = number
        listed += (cards[number].zone == zone) & (cards[number].seat == seat)
        number += 1
    for index in range(hidden, deck.count):
        cards[deck.cards[index]].zone = zone
    shuffle_range(deck.cards, 0, hidden, s.stream)


@kernel
def redeal(s: ChampionsState, rules: ChampionsRules, seat: int) -> None:
    """The players share all that they know. Hidden are the decks, dealt cards and boost cards."""
    start(s.stream, s.key, REDEAL_STREAM)
    for each in range(rules.players):
        known = max(s.board.players[each].seen, 1 if faceup_card(s, each) else 0)
        _redeal_deck(s, Zone.DECK, each, known)
    deck = pile(s, Zone.ENCOUNTER_DECK, 0)
    groups = 0 if _searching_encounters(s, rules) else rules.players + 1  # the dealt cards, then the boosts
    for group in range(groups):
        cards = pile(s, Zone.DEALT if group < rules.players else Zone.BOOST, group)
        for index in range(cards.count):
            put_on_top(s, deck, cards.cards[index])
            s.board.cards[cards.cards[index]].zone = Zone.ENCOUNTER_DECK
            s.board.cards[cards.cards[index]].seat = NOBODY
    _redeal_deck(s, Zone.ENCOUNTER_DECK, NOBODY, 0)
    for group in range(groups):
        zone = Zone.DEALT if group < rules.players else Zone.BOOST
        cards = pile(s, zone, group)
        for index in range(cards.count):
            card = cards.cards[index] = draw(deck)
            deck.cards[deck.count] = NONE
            s.board.cards[card].zone, s.board.cards[card].seat = zone, group if zone == Zone.DEALT else NOBODY


@kernel
def outcome(s: ChampionsState, rules: ChampionsRules, row: ChampionsRow) -> None:
    for seat in range(rules.players):
        row.hero[seat] = rules.faces[rules.heroes[seat].face].row
        row.hit_points[seat] = 0 if s.board.players[seat].out else max(hp_left(identity(s, seat)), 0)
    row.scenario, row.scenarios_won = scenario_of(s, rules).number, s.logbook.scenario
    row.villain_hit_points = min(villain_hit_points(s, rules), MOST)
    row.threat = s.board.cards[s.board.main_scheme].tokens
    for index in range(rules.scenario_count):
        row.attempts[index] = s.logbook.attempts[index]
    for index in range(rules.mission_count):
        row.mission[index] = s.logbook.missions[index]
    for index in range(rules.overseer_count):
        row.overseer[index] = s.logbook.overseers[index]
