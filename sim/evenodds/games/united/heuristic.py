"""A competent team: it plans each turn, minds what it leaves the next Hero, and heads off overflow."""

from evenodds.engine.choices import Legal, choice_of, first, is_legal, kind_of
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import lowest_bit
from evenodds.games.united.actions import (
    OWN_TURN,
    acting_place,
    reach,
    ready_location,
    ready_special,
    spendable_tokens,
)
from evenodds.games.united.appraisal import Outlook, appraise
from evenodds.games.united.cards import owner_of, symbols_at
from evenodds.games.united.effects import acting_frame
from evenodds.games.united.frames import parent
from evenodds.games.united.judging import best_answer
from evenodds.games.united.notes import PERCENT, TAGS
from evenodds.games.united.planning import (
    UNWORKABLE,
    best_route,
    read_route,
    spent_before_leaving,
    step_toward,
    turn_worth,
)
from evenodds.games.united.state import (
    MAX_CARDS,
    NONE,
    PLACE,
    THREAT,
    Choice,
    Task,
    UnitedRules,
    UnitedState,
    Work,
)
from evenodds.games.united.survey import first_target, ladders
from evenodds.games.united.symbols import ATTACK, HEROIC, MOVE, WILD, first_of, held, one
from evenodds.games.united.weighing import ability_worth, actions_in, imagine
from evenodds.games.united.weights import Weights
from evenodds.games.united.words import When
from evenodds.kit.agenda import current
from evenodds.kit.programs import listens

NO_STEP = 0
RANKS = 2 * MAX_CARDS  # above any card's number


@kernel
def _play_worth(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, hero: int, card: int, means: int
) -> tuple[int, int]:
    """This turn's worth with the card, and where the Hero then stands."""
    start, special = s.heroes[hero].at, rules.cards[card].special
    means += rules.cards[card].symbols
    if s.places[start].hindrances.ignored_symbols and means:
        means -= one(first_of(means))
    if special == NONE or rules.specials[special].script.triggers == 0:
        return turn_worth(s, rules, mind, view, start, means, False)
    script = rules.specials[special].script
    if not listens(script, When.PLAYED):
        worth, end = turn_worth(s, rules, mind, view, start, means, False)
        return worth + (mind.lasting if listens(script, When.ALWAYS) else 0), end
    imagined = imagine(view, hero, rules.seat_of[hero], start)
    extra, flies = actions_in(s, rules, view.team, imagined, rules.abilities[script.first].effect)
    worth, end = turn_worth(s, rules, mind, view, start, means + extra, flies)
    if extra or flies:
        return worth, end
    use = max(ability_worth(s, rules, mind, view, script.first, hero, start), 0)
    if end != start:
        use = max(use, ability_worth(s, rules, mind, view, script.first, hero, end))
    return worth + use, end


@inline
def _likely_next(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook) -> tuple[int, int]:
    """The next Hero's two best cards, or NONE."""
    hand = s.players[rules.seat_of[s.teams[view.team].next_hero]].hand
    best = second = 0
    for index in range(hand.count):
        card = hand.cards[index]
        ranked = view.cards[card].symbols * RANKS + card + 1
        best, second = max(best, ranked), max(second, min(best, ranked))
    return best % RANKS - 1, second % RANKS - 1


@inline
def _leaving_worth(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, card: int, reply: int, end: int
) -> int:
    """The next Hero's turn, if they play `reply` on top of this card's symbols."""
    following, means = s.teams[view.team].next_hero, rules.cards[card].symbols
    if reply != NONE:
        means += rules.cards[reply].symbols
        following = owner_of(s, rules, reply) if rules.solo else following
    start = end if s.heroes[following].row == rules.cards[card].hero else s.heroes[following].at
    worth, _ = turn_worth(s, rules, mind, view, start, means, False)
    return worth - view.sites[start].ending


@inline
def _rank(worth: int, card: int, end: int) -> int:
    return (worth * RANKS + end) * RANKS + card


@inline
def _unrank(ranked: int) -> tuple[int, int, int]:
    return ranked // (RANKS * RANKS), ranked % RANKS, ranked // RANKS % RANKS


@kernel
def _best_card(
    s: UnitedState, rules: UnitedRules, legal: Legal, mind: Weights, view: Outlook, frame: Work
) -> int:
    """Rank the cards by this turn alone. If two are close, add what each leaves for the next Hero."""
    appraise(s, rules, mind, view, frame.hero)
    means = symbols_at(s, rules, s.teams[view.team].last_played)
    means += 0 if s.tokens_locked else s.players[frame.seat].tokens
    best = second = UNWORKABLE * RANKS * RANKS
    for index in range(legal.count):
        card = first(legal.choices[index])
        hero = owner_of(s, rules, card) if rules.solo else frame.hero
        if s.heroes[hero].plays_facedown:
            worth, end = -view.cards[card].worth, s.heroes[hero].at
        else:
            worth, end = _play_worth(s, rules, mind, view, hero, card, means)
            worth += view.cards[card].lead - view.sites[s.heroes[hero].at].ending
        ranked = _rank(worth, card, end)
        best, second = max(best, ranked), max(second, min(best, ranked))
    worth, card, end = _unrank(best)
    rival_worth, rival, rival_end = _unrank(second)
    if worth - rival_worth < mind.close and not s.heroes[frame.hero].plays_facedown:
        reply, other_reply = _likely_next(s, rules, mind, view)
        left = _leaving_worth(s, rules, mind, view, card, other_reply if reply == card else reply, end)
        rival_left = _leaving_worth(
            s, rules, mind, view, rival, other_reply if reply == rival else reply, rival_end
        )
        if PERCENT * (rival_worth - worth) > mind.leave * (left - rival_left):
            card = rival
    return choice_of(Choice.PLAY, card)


@kernel
def _far_step(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, frame: Work, means: int, planned: int
) -> int:
    """An action in another place, if that beats spending its symbol on the plan."""
    chosen, here = NO_STEP, s.heroes[frame.hero].at
    for action in range(ATTACK, WILD):
        symbol = action if held(means, action) else WILD
        if held(means, symbol):
            rest, _, _, _ = read_route(best_route(s, rules, mind, view, here, means - one(symbol), False))
            places = reach(s, frame)
            while places:
                far = ladders(s, rules, mind, view, lowest_bit(places))
                rung = far.attacks[1] if action == ATTACK else far.heroics[1]
                if rung >> TAGS > 0 and rest + (rung >> TAGS) > planned:
                    planned = rest + (rung >> TAGS)
                    chosen = choice_of(
                        action + 1, lowest_bit(places), first_target(s, rules, rung, lowest_bit(places))
                    )
                places &= places - 1
    return chosen


@kernel
def _next_step(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, frame: Work, means: int, flies: bool
) -> tuple[int, int, int]:
    """The first action of the best plan, what the plan gains, and where it ends."""
    here = acting_place(s, frame)
    route = best_route(s, rules, mind, view, here, means, flies)
    if s.heroes[frame.hero].traits.heroics_attack and held(frame.symbols, HEROIC):
        route = max(route, best_route(s, rules, mind, view, here, means - one(HEROIC) + one(ATTACK), flies))
    worth, end, attacks, heroics = read_route(route)
    spot, step = view.sites[here], NO_STEP
    if reach(s, frame):
        step = _far_step(s, rules, mind, view, frame, means, worth)
        if step != NO_STEP:
            return step, worth + 1, end
    if end != here:
        attacks = spent_before_leaving(spot.attacks, view.sites[end].attacks, attacks)
        heroics = spent_before_leaving(spot.heroics, view.sites[end].heroics, heroics)
    if spot.heroics[heroics]:
        step = choice_of(Choice.HEROIC, here, first_target(s, rules, spot.heroics[heroics], here))
    elif spot.attacks[attacks]:
        step = choice_of(Choice.ATTACK, here, first_target(s, rules, spot.attacks[attacks], here))
    elif end != here:
        step = choice_of(Choice.MOVE, step_toward(s, here, end), PLACE)
    return step, worth, end


@kernel
def _extra_action(
    s: UnitedState, rules: UnitedRules, legal: Legal, mind: Weights, view: Outlook, frame: Work
) -> int:
    """One of an effect's actions, planned together with what the turn still holds."""
    if frame.spot == NONE:
        later, _ = actions_in(s, rules, view.team, parent(s), parent(s).at)
        means = frame.symbols + later + acting_frame(s).symbols
        step, _, _ = _next_step(s, rules, mind, view, frame, means, False)
        if is_legal(legal, step):
            return step
        if later:
            return Choice.DONE
    step, _, _ = _next_step(s, rules, mind, view, frame, frame.symbols, False)
    return step if is_legal(legal, step) else Choice.DONE


@kernel
def _with_special(
    s: UnitedState, rules: UnitedRules, legal: Legal, mind: Weights, view: Outlook, frame: Work, ability: int
) -> int:
    """Use the special at the point of the plan where it does most, or take the step before that."""
    hero, here = frame.hero, s.heroes[frame.hero].at
    imagined = imagine(view, hero, frame.seat, here)
    extra, flies = actions_in(s, rules, view.team, imagined, rules.abilities[ability].effect)
    means = frame.symbols + spendable_tokens(s, frame) + extra
    step, _, end = _next_step(s, rules, mind, view, frame, means, flies)
    action = kind_of(step) - 1
    if extra or flies:
        if step == NO_STEP:
            return Choice.SPECIAL if extra else NO_STEP
        its_turn = action == MOVE if flies else held(extra, action) + held(extra, WILD) > 0
        return Choice.SPECIAL if its_turn or not is_legal(legal, step) else step
    if action == HEROIC and held(frame.symbols, HEROIC) and is_legal(legal, step):
        return step
    worth = ability_worth(s, rules, mind, view, ability, hero, here)
    if worth > 0 and (
        end == here
        or not is_legal(legal, step)
        or worth >= ability_worth(s, rules, mind, view, ability, hero, end)
    ):
        return Choice.SPECIAL
    return NO_STEP


@inline
def _offers(legal: Legal, choice: int) -> bool:
    """LOCATION and SPECIAL come straight after DONE."""
    return (legal.choices[1] == choice) | (legal.choices[min(2, legal.count - 1)] == choice)


@kernel
def _best_action(
    s: UnitedState, rules: UnitedRules, legal: Legal, mind: Weights, view: Outlook, frame: Work
) -> int:
    hero, tokens = frame.hero, spendable_tokens(s, frame)
    last = legal.choices[legal.count - 1]  # actions are offered last, and a pair after them
    if last == Choice.PAIR:
        return Choice.PAIR
    appraise(s, rules, mind, view, hero)
    if frame.at != OWN_TURN:
        return _extra_action(s, rules, legal, mind, view, frame)
    if _offers(legal, Choice.SPECIAL):
        step = _with_special(s, rules, legal, mind, view, frame, ready_special(s, rules, frame))
        if step != NO_STEP:
            return step
    here = s.heroes[hero].at
    if kind_of(last) < Choice.PAIR:
        step, gain, _ = _next_step(s, rules, mind, view, frame, frame.symbols + tokens, False)
        if tokens and step != NO_STEP:
            plain_step, plain_gain, _ = _next_step(s, rules, mind, view, frame, frame.symbols, False)
            step = step if gain - plain_gain >= mind.token else plain_step
        if is_legal(legal, step):
            return step
        if held(frame.symbols, MOVE) and held(s.places[here].needs, MOVE):
            return choice_of(Choice.MOVE, here, THREAT)
    if _offers(legal, Choice.LOCATION):
        if ability_worth(s, rules, mind, view, ready_location(s, rules, frame), hero, here) > 0:
            return Choice.LOCATION
    return Choice.DONE


@kernel
def choose(s: UnitedState, rules: UnitedRules, legal: Legal, mind: Weights, view: Outlook) -> int:
    frame: Work = current(s)
    if frame.kind == Task.ACT:
        return _best_action(s, rules, legal, mind, view, frame)
    if frame.kind == Task.TURN:
        return _best_card(s, rules, legal, mind, view, frame)
    return best_answer(s, rules, legal, mind, view, frame)
