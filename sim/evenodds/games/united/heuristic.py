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
from evenodds.games.united.appraisal import (
    MOST_ACTIONS,
    PERCENT,
    Outlook,
    Weights,
    appraise,
    card_worth,
    site,
)
from evenodds.games.united.cards import owner_of, symbols_at
from evenodds.games.united.effects import acting_frame
from evenodds.games.united.frames import parent
from evenodds.games.united.judging import best_answer
from evenodds.games.united.planning import UNWORKABLE, best_route, step_toward, turn_worth
from evenodds.games.united.state import NONE, PLACE, THREAT, Choice, Task, UnitedRules, UnitedState, Work
from evenodds.games.united.symbols import ATTACK, HEROIC, MOVE, WILD, first_of, held, one
from evenodds.games.united.weighing import ability_worth, actions_in
from evenodds.games.united.words import When
from evenodds.kit.agenda import current
from evenodds.kit.programs import END, listens

NO_STEP = 0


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
    extra, flies = actions_in(s, rules, view.team, rules.abilities[script.first].effect)
    worth, end = turn_worth(s, rules, mind, view, start, means + extra, flies)
    if extra or flies:
        return worth, end
    use = max(ability_worth(s, rules, mind, view, script.first, hero, start), 0)
    if end != start:
        use = max(use, ability_worth(s, rules, mind, view, script.first, hero, end))
    return worth + use, end


@kernel
def _leaving_worth(
    s: UnitedState,
    rules: UnitedRules,
    mind: Weights,
    view: Outlook,
    seat: int,
    card: int,
    hero: int,
    end: int,
) -> int:
    """The next Hero's best turn on top of this card's symbols."""
    following = s.teams[view.team].next_hero
    hand, best = s.players[rules.seat_of[following]].hand, UNWORKABLE
    left = rules.cards[card].symbols
    for index in range(hand.count):
        other = hand.cards[index]
        if rules.solo:
            following = owner_of(s, rules, other)
        if other != card:
            start = end if following == hero else s.heroes[following].at
            worth, _ = turn_worth(s, rules, mind, view, start, left + rules.cards[other].symbols, False)
            best = max(best, worth - site(s, rules, mind, view, start).ending)
    return best if best > UNWORKABLE else card_worth(rules, mind, card)


@kernel
def _best_card(
    s: UnitedState, rules: UnitedRules, legal: Legal, mind: Weights, view: Outlook, frame: Work
) -> int:
    appraise(s, rules, mind, view, frame.hero)
    means = symbols_at(s, rules, s.teams[view.team].last_played)
    means += 0 if s.tokens_locked else s.players[frame.seat].tokens
    best, chosen = UNWORKABLE, legal.choices[0]
    for index in range(legal.count):
        card = first(legal.choices[index])
        hero = owner_of(s, rules, card) if rules.solo else frame.hero
        worth = -mind.keep * card_worth(rules, mind, card)
        if not s.heroes[hero].plays_facedown:
            now, end = _play_worth(s, rules, mind, view, hero, card, means)
            worth += PERCENT * (now - site(s, rules, mind, view, s.heroes[hero].at).ending)
            worth += mind.leave * _leaving_worth(s, rules, mind, view, frame.seat, card, hero, end)
        if worth > best or index == 0:
            best, chosen = worth, legal.choices[index]
    return chosen


@kernel
def _far_step(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, frame: Work, means: int, planned: int
) -> int:
    """An action in another place, if that beats spending its symbol on the plan."""
    chosen, here = NO_STEP, s.heroes[frame.hero].at
    for action in range(ATTACK, WILD):
        symbol = action if held(means, action) else WILD
        if held(means, symbol):
            rest, _, _, _ = best_route(s, rules, mind, view, here, means - one(symbol), False)
            places = reach(s, frame)
            while places:
                far = site(s, rules, mind, view, lowest_bit(places))
                ladder = far.attacks if action == ATTACK else far.heroics
                if ladder.worth[1] > 0 and rest + ladder.worth[1] > planned:
                    planned = rest + ladder.worth[1]
                    chosen = choice_of(action + 1, lowest_bit(places), ladder.target[1])
                places &= places - 1
    return chosen


@kernel
def _next_step(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, frame: Work, means: int, flies: bool
) -> tuple[int, int, int]:
    """The first action of the best plan, what the plan gains, and where it ends."""
    here = acting_place(s, frame)
    worth, end, attacks, heroics = best_route(s, rules, mind, view, here, means, flies)
    if held(frame.symbols, HEROIC) and s.heroes[frame.hero].traits.heroics_attack:
        fiercer = means - one(HEROIC) + one(ATTACK)
        other = best_route(s, rules, mind, view, here, fiercer, flies)
        if other[0] > worth:
            worth, end, attacks, heroics = other
    spot, step = view.sites[here], NO_STEP
    if reach(s, frame):
        step = _far_step(s, rules, mind, view, frame, means, worth)
        if step != NO_STEP:
            return step, mind.token, end
    if spot.heroics.worth[heroics] > 0:
        step = choice_of(Choice.HEROIC, here, spot.heroics.target[heroics])
    elif spot.attacks.worth[attacks] > 0:
        step = choice_of(Choice.ATTACK, here, spot.attacks.target[attacks])
    elif end != here:
        step = choice_of(Choice.MOVE, step_toward(s, here, end), PLACE)
    return step, worth - spot.ending, end


@inline
def _limit_survey(view: Outlook, means: int, spare: int) -> None:
    """Look no further up the ladders than this decision can reach."""
    view.most_attacks = min(held(means, ATTACK) + held(means, WILD) + spare, MOST_ACTIONS)
    view.most_heroics = min(held(means, HEROIC) + held(means, WILD) + spare, MOST_ACTIONS)


@kernel
def _extra_action(
    s: UnitedState, rules: UnitedRules, legal: Legal, mind: Weights, view: Outlook, frame: Work
) -> int:
    """One of an effect's actions, planned together with what the turn still holds."""
    if frame.spot == NONE:
        later, _ = actions_in(s, rules, view.team, parent(s).at)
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
    extra, flies = actions_in(s, rules, view.team, rules.abilities[ability].effect)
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


@kernel
def _best_action(
    s: UnitedState, rules: UnitedRules, legal: Legal, mind: Weights, view: Outlook, frame: Work
) -> int:
    hero, tokens = frame.hero, spendable_tokens(s, frame)
    if legal.choices[legal.count - 1] == Choice.PAIR:
        return Choice.PAIR
    appraise(s, rules, mind, view, hero)
    if frame.at != OWN_TURN:
        return _extra_action(s, rules, legal, mind, view, frame)
    special = ready_special(s, rules, frame)
    if special != END:
        step = _with_special(s, rules, legal, mind, view, frame, special)
        if step != NO_STEP:
            return step
    else:
        _limit_survey(view, frame.symbols + tokens, s.heroes[hero].traits.heroics_attack)
    here = s.heroes[hero].at
    if frame.symbols + tokens:
        step, gain, _ = _next_step(s, rules, mind, view, frame, frame.symbols + tokens, False)
        if tokens and step != NO_STEP:
            plain_step, plain_gain, _ = _next_step(s, rules, mind, view, frame, frame.symbols, False)
            step = step if gain - plain_gain >= mind.token else plain_step
        if is_legal(legal, step):
            return step
        if held(frame.symbols, MOVE) and held(s.places[here].needs, MOVE):
            return choice_of(Choice.MOVE, here, THREAT)
    location = ready_location(s, rules, frame)
    if location != END and ability_worth(s, rules, mind, view, location, hero, here) > 0:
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
