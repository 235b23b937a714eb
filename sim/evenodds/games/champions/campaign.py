"""Setting a scenario up, and the campaign log that leads from one to the next."""

from evenodds.engine.choices import Legal, offer
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import clear
from evenodds.engine.state import NOBODY, finish
from evenodds.games.champions.events import Event
from evenodds.games.champions.reading import has, hp_left, identity, in_order, table
from evenodds.games.champions.rounds import fill_hands, for_each_player
from evenodds.games.champions.scopes import scope_of
from evenodds.games.champions.state import NONE, ChampionsRules, ChampionsState, Faces, Scenario, Task, Work
from evenodds.games.champions.targets import same_person
from evenodds.games.champions.tasks import begin, run_for, run_own
from evenodds.games.champions.terms import Choice, Ending, Fate, Keyword, Kind, Stat, Trigger, Zone
from evenodds.games.champions.zones import create, move, random_below, shuffle_deck
from evenodds.kit.agenda import pop

WON, LOST = 1, 0  # as bits of the winning sides
LAY_OUT, SCHEME, VILLAIN, MISSION, PLAYERS, HANDS, MULLIGAN, REDRAW, IDENTITIES, BEGIN = range(10)


@inline
def scenario_of(s: ChampionsState, rules: ChampionsRules) -> Scenario:
    return rules.scenarios[min(s.logbook.scenario, rules.scenario_count - 1)]


@kernel
def _draw_mission(s: ChampionsState, rules: ChampionsRules) -> None:
    """An unused mission and an Overseer who has not been defeated, both at random."""
    board, final, missions, overseers = s.board, s.logbook.scenario == rules.scenario_count - 1, 0, 0
    for index in range(rules.mission_count):
        if s.logbook.missions[index] == Fate.UNSEEN and rules.missions[index].final == final:
            missions += 1
            if random_below(s, missions) == 0:
                board.mission_number = index
    for index in range(rules.overseer_count):
        if s.logbook.overseers[index] != Fate.DEFEATED:
            overseers += 1
            if random_below(s, overseers) == 0:
                board.overseer_number = index
    mission = rules.missions[board.mission_number].face
    board.mission = create(s, rules, mission, NOBODY, Zone.MISSION, NOBODY)
    board.cards[board.mission].tokens = rules.faces[mission].threat
    board.overseer = create(s, rules, rules.overseers[board.overseer_number], NOBODY, Zone.MISSION, NOBODY)
    board.mission_team = create(s, rules, rules.mission_team, NOBODY, Zone.PLAY, board.first)


@kernel
def _create_all(
    s: ChampionsState, rules: ChampionsRules, faces: Faces, zone: int, hero: int, log: Log
) -> None:
    overseer = rules.faces[s.board.cards[s.board.overseer].face]
    for index in range(faces.count):
        face = rules.faces[faces.faces[index]]
        if same_person(face, overseer):  # the two sides of one card
            continue
        number = create(s, rules, faces.faces[index], NOBODY, Zone.ASIDE, NOBODY)
        card = s.board.cards[number]
        card.hero = hero
        if zone == Zone.ENCOUNTER_DECK and has(card, Keyword.SETUP) and not face.off:
            move(s, rules, number, Zone.PLAY, NOBODY)
            card.tokens = face.threat
            emit(log, Event.ENCOUNTER_USED, NOBODY, face.row)
        elif (zone == Zone.ENCOUNTER_DECK or face.signature) and not has(card, Keyword.SET_ASIDE):
            move(s, rules, number, Zone.ENCOUNTER_DECK, NOBODY)


@kernel
def _seat_player(s: ChampionsState, rules: ChampionsRules, seat: int) -> None:
    deck = scenario_of(s, rules).decks[seat]
    alter_ego = rules.faces[rules.heroes[seat].face].back
    s.board.players[seat].identity = create(s, rules, alter_ego, seat, Zone.PLAY, seat)
    s.board.players[seat].first_card = s.board.card_count + 1
    identity(s, seat).tokens = s.logbook.damage[seat]
    for index in range(deck.count):
        create(s, rules, deck.faces[index], seat, Zone.DECK, seat)
    for index in range(rules.mission_count):
        if s.logbook.rewards[seat][index]:
            create(s, rules, s.logbook.rewards[seat][index], seat, Zone.DECK, seat)
    shuffle_deck(s, seat)


@kernel
def _lay_out(s: ChampionsState, rules: ChampionsRules, log: Log) -> None:
    board, scenario, cards = s.board, scenario_of(s, rules), table(s)
    board.setting_up, board.stages = True, scenario.stages
    emit(log, Event.SCENARIO, NOBODY, scenario.number, s.logbook.attempts[s.logbook.scenario])
    for index in range(scenario.villain_count):
        create(s, rules, scenario.villains[index], NOBODY, Zone.PLAY, NOBODY)
        other = random_below(s, index + 1)
        cards.cards[index], cards.cards[other] = cards.cards[other], cards.cards[index]
    board.villain = cards.cards[0]
    board.main_scheme = create(s, rules, scenario.main_scheme, NOBODY, Zone.PLAY, NOBODY)
    board.cards[board.main_scheme].tokens = rules.faces[scenario.main_scheme].threat
    for seat in range(rules.players):
        _seat_player(s, rules, seat)
    if rules.campaign:
        _draw_mission(s, rules)
        emit(log, Event.MISSION, NOBODY, board.mission_number, board.overseer_number)
        emit(log, Event.ENCOUNTER_USED, NOBODY, rules.faces[rules.overseers[board.overseer_number]].row)
        emit(log, Event.CARD_USED, board.first, rules.faces[rules.mission_team].row)
    _create_all(s, rules, scenario.encounters, Zone.ENCOUNTER_DECK, NOBODY, log)
    _create_all(s, rules, scenario.aside, Zone.ASIDE, NOBODY, log)
    for seat in range(rules.players):
        _create_all(s, rules, rules.heroes[seat].extras, Zone.ASIDE, seat, log)
    shuffle_deck(s, NOBODY)


@kernel
def _set_up(s: ChampionsState, rules: ChampionsRules, trigger: int, card: int, seat: int) -> None:
    run_own(s, rules, trigger, card, scope_of(seat, card, NONE, 0))


@kernel
def advance_setup(s: ChampionsState, rules: ChampionsRules, task: Task, log: Log) -> None:
    step, board, procedures = task.at, s.board, rules.procedures
    task.at += 1
    if step == LAY_OUT:
        _lay_out(s, rules, log)
    elif step == SCHEME:
        run_for(s, procedures.head_start, board.first)
        _set_up(s, rules, Trigger.SETUP, board.main_scheme, board.first)
    elif step == VILLAIN:
        for index in range(scenario_of(s, rules).villain_count):
            villain = table(s).cards[index]
            _set_up(s, rules, Trigger.WHEN_REVEALED, villain, board.first)
            begin(s, Work.ENTER, board.first, villain, villain, 0)
    elif step == MISSION and rules.campaign:
        _set_up(s, rules, Trigger.SETUP, board.mission, board.first)
        for index in range(rules.mission_count):
            if s.logbook.missions[index] == Fate.NOT_DEFEATED:
                run_for(s, rules.missions[index].penalty, board.first)
    elif step == PLAYERS and rules.campaign:
        for seat in range(rules.players - 1, -1, -1):
            if s.logbook.fallen[seat] or s.logbook.damage[seat]:
                run_for(s, procedures.rejoin if s.logbook.fallen[seat] else procedures.offer_healing, seat)
            run_for(s, procedures.fetch_ally, seat)
    elif step == HANDS or step == REDRAW:
        fill_hands(s, rules, log)
    elif step == MULLIGAN:
        for_each_player(s, rules, Work.DISCARDING)
    elif step == IDENTITIES:
        for place in range(rules.players - 1, -1, -1):
            seat = in_order(s, rules, place)
            _set_up(s, rules, Trigger.SETUP, board.players[seat].identity, seat)
    elif step == BEGIN:
        board.setting_up = False
        pop(s)
        begin(s, Work.ROUND, board.first, NONE, NONE, 0)


@kernel
def _copies(s: ChampionsState, rules: ChampionsRules, seat: int, face: int) -> int:
    """Copies that count against a reward: the player's own, and anyone's of a unique reward."""
    deck, count = scenario_of(s, rules).decks[seat], 0
    for index in range(deck.count):
        count += 1 if deck.faces[index] == face else 0
    for other in range(rules.players):
        for index in range(rules.mission_count):
            if s.logbook.rewards[other][index] == face and (
                other == seat or rules.faces[face].kind == Kind.ALLY
            ):
                count += 1
    return count


@kernel
def offer_rewards(s: ChampionsState, rules: ChampionsRules, task: Task, legal: Legal) -> None:
    rewards = rules.missions[task.amount].rewards
    offer(legal, Choice.PASS)
    for index in range(rewards.count):
        if _copies(s, rules, task.seat, rewards.faces[index]) < rules.faces[rewards.faces[index]].deck_limit:
            offer(legal, Choice.REWARD, rewards.faces[index])


@kernel
def _record_victory(s: ChampionsState, rules: ChampionsRules, log: Log) -> None:
    board, logbook = s.board, s.logbook
    fate = Fate.DEFEATED if board.mission_fate == Fate.DEFEATED else Fate.NOT_DEFEATED
    logbook.missions[board.mission_number] = fate
    emit(log, Event.LOG_MISSION, NOBODY, board.mission_number, 1 if fate == Fate.DEFEATED else 0, fate)
    logbook.overseers[board.overseer_number] = Fate.NOT_DEFEATED
    if board.cards[board.overseer].zone == Zone.VICTORY:
        logbook.overseers[board.overseer_number] = Fate.DEFEATED
        emit(log, Event.LOG_OVERSEER, NOBODY, board.overseer_number)
    for seat in range(rules.players if rules.expert_campaign else 0):
        printed = rules.faces[rules.heroes[seat].face].stats.numbers[Stat.HP]
        left = 0 if board.players[seat].out else min(hp_left(identity(s, seat)), printed)
        logbook.fallen[seat], logbook.damage[seat] = left <= 0, printed - left if left > 0 else 0
        emit(log, Event.LOG_HIT_POINTS, seat, left)
    if logbook.scenario == rules.scenario_count:
        won = fate == Fate.DEFEATED
        finish(s, Ending.CAMPAIGN_WON if won else Ending.PROFESSOR_LOST, WON if won else LOST)
    elif fate == Fate.DEFEATED:
        for seat in range(rules.players - 1, -1, -1):
            if not logbook.fallen[seat]:
                begin(s, Work.REWARD, seat, NONE, NONE, board.mission_number)


@kernel
def end_scenario(s: ChampionsState, rules: ChampionsRules, log: Log) -> None:
    """Drop whatever was under way, and write the result in the log."""
    logbook, ending, played = s.logbook, s.board.result, s.logbook.scenario
    won = ending == Ending.VILLAIN_DEFEATED
    s.depth, s.board.result, s.board.stale = 1, 0, False
    emit(log, Event.GAME_ENDS, NOBODY, rules.scenarios[played].number, s.board.rounds, ending)
    if logbook.attempts[played] == 1:
        emit(log, Event.FIRST_ATTEMPT, NOBODY, played, 1 if won else 0)
    if won:
        logbook.scenario += 1
        emit(log, Event.SCENARIO_WON, NOBODY, played)
    if not rules.campaign:
        finish(s, ending, WON if won else LOST)
    elif won:
        _record_victory(s, rules, log)
    elif logbook.attempts[played] > rules.retries:
        finish(s, Ending.OUT_OF_RETRIES, LOST)


@kernel
def begin_scenario(s: ChampionsState) -> None:
    if s.logbook.games:
        clear(s.board)
    s.logbook.attempts[s.logbook.scenario] += 1
    s.logbook.games += 1
    begin(s, Work.SETUP, 0, NONE, NONE, 0)
