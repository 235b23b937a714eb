"""The heuristic's answers to questions, for the Heroes and for a Super Villain."""

from evenodds.engine.choices import Legal, first, kind_of, second
from evenodds.engine.compiling import kernel
from evenodds.engine.primitives import copy, count_bits
from evenodds.games.united.appraisal import Outlook, appraise, token_worth
from evenodds.games.united.cards import player_of
from evenodds.games.united.effects import acting_frame
from evenodds.games.united.frames import here_of, parent
from evenodds.games.united.notes import FULL_HAND
from evenodds.games.united.planning import turn_worth
from evenodds.games.united.questions import payers
from evenodds.games.united.ring import beside, heroes_in, room
from evenodds.games.united.state import (
    CIVILIAN,
    NONE,
    RING,
    THREAT,
    THUG,
    Choice,
    Task,
    UnitedRules,
    UnitedState,
    Work,
)
from evenodds.games.united.survey import ending_worth
from evenodds.games.united.symbols import one, total
from evenodds.games.united.weighing import (
    SLIGHT,
    actions_in,
    chain_worth,
    effect_worth,
    imagine,
    plan_harm,
    use_worth,
    wounds,
)
from evenodds.games.united.weights import Weights
from evenodds.kit.agenda import PROGRAM
from evenodds.kit.piles import top


@kernel
def _turns_until(s: UnitedState, rules: UnitedRules, hero: int) -> int:
    return (hero - s.teams[rules.team_of[hero]].next_hero + rules.hero_count) % rules.hero_count


@kernel
def _place_worth(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, frame: Work, at: int
) -> int:
    asker = parent(s)
    if asker.kind != PROGRAM:
        return -wounds(s, rules, view, heroes_in(s, rules, 1 << at), 1)  # where a BAM! is aimed
    extra, flies = actions_in(s, rules, view.team, asker, asker.at)
    if flies or frame.target:
        acting = acting_frame(s)
        worth, _ = turn_worth(
            s, rules, mind, view, at, extra + (acting.symbols if acting.kind == Task.ACT else 0), False
        )
        return worth
    copy(view.frame, asker)
    view.frame.there = 1 << at
    return chain_worth(s, rules, mind, view, asker.at, here_of(s, asker))


@kernel
def _hero_worth(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, hero: int) -> int:
    """Gifts go to whoever plays soonest, and harm to whoever can best bear it."""
    asker = parent(s)
    copy(view.frame, asker)
    view.frame.them = 1 << hero
    worth = chain_worth(s, rules, mind, view, asker.at, here_of(s, asker))
    if worth > 0:
        return worth - _turns_until(s, rules, hero)
    if rules.team_of[hero] != view.team:
        return -worth
    return worth + player_of(s, rules, hero).hand.count - 2 * s.heroes[hero].crisis


@kernel
def _strike_worth(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, frame: Work, target: int
) -> int:
    at = s.heroes[frame.hero].at
    if target == THUG:
        return view.price[THUG] + token_worth(s, view, at) + 1
    if target != THREAT:
        return frame.amount * mind.villain
    place, hits = s.places[at], min(frame.amount, total(s.places[at].needs))
    if place.threat == view.quarry:
        return hits * mind.herald
    if view.threats[place.threat + 1].hunted:
        return hits * mind.soften if hits < total(place.needs) else -1
    return hits * view.threat // total(place.needs)


@kernel
def _board_answer(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, frame: Work, pick: int
) -> int:
    task, here = frame.kind, here_of(s, frame)
    if task == Task.IGNORE:
        worth, _ = turn_worth(s, rules, mind, view, here, parent(s).symbols - one(pick), False)
        return worth
    if task == Task.PLACE:
        return _place_worth(s, rules, mind, view, frame, pick)
    if task == Task.HERO:
        return _hero_worth(s, rules, mind, view, pick)
    if task == Task.SHARE:
        return -_turns_until(s, rules, pick) - 2 * total(player_of(s, rules, pick).tokens)
    if task == Task.BRING:
        return ending_worth(s, view, frame.spot) - ending_worth(s, view, here)
    if task == Task.STRIKE:
        return _strike_worth(s, rules, mind, view, frame, pick)
    if task == Task.MIX:
        return pick * view.price[THUG] + (frame.amount - pick) * view.price[CIVILIAN]
    if task == Task.SHIFT:
        return token_worth(s, view, here) - token_worth(s, view, pick, -1)
    if pick >= RING:
        return s.heroes[pick - RING].crisis
    return view.crisis + s.places[pick].thugs + s.places[pick].civilians if view.crisis else 0


@kernel
def _usual_harm(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook) -> int:
    harm = 0
    for card in range(rules.plan_count):
        row = rules.plan_deck[card]
        harm += plan_harm(s, rules, mind, view, row, rules.plans[row].move)
    return harm // rules.plan_count


@kernel
def _card_answer(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, frame: Work, choice: int
) -> int:
    task, pick = frame.kind, first(choice)
    if task == Task.SWAP or task == Task.LEAP:
        worth = view.cards[s.storyline[pick].card].worth
        if task == Task.LEAP:
            return worth
        gain = worth - view.cards[second(choice)].worth
        return gain // FULL_HAND if pick == s.story_length - 1 else gain
    if task == Task.NEW_HERO:
        worth = 0
        for index in range(rules.heroes[pick].count):
            worth += view.cards[rules.heroes[pick].cards[index]].worth
        return worth
    if task == Task.NEW_LOCATION:
        return rules.locations[pick].slots
    if task == Task.RANSOM:
        near_loss = rules.track_limit > 0 and s.track + FULL_HAND >= rules.track_limit
        return mind.track * (RING if near_loss else 1) - wounds(
            s, rules, view, payers(s, rules, frame), frame.amount
        )
    if task == Task.CHOOSE_PLAN:
        return -plan_harm(s, rules, mind, view, pick, rules.plans[pick].move)
    if task == Task.SET_MOVE:
        return -plan_harm(s, rules, mind, view, s.plan, pick)
    row = pick if task == Task.CYCLE else rules.plan_deck[top(s.plans)]
    return plan_harm(s, rules, mind, view, row, rules.plans[row].move) - _usual_harm(s, rules, mind, view)


@kernel
def _table_answer(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, frame: Work, choice: int
) -> int:
    task, pick = frame.kind, first(choice)
    if task == Task.SPLIT:
        at = beside(s.villains[frame.villain].at, pick)
        return room(s.places[at]) - s.plan_adds[pick].thugs - s.plan_adds[pick].civilians
    if task == Task.SEIZE:
        return -view.symbols[pick]
    if task == Task.FLIP:
        card = s.storyline[pick].card
        inherited = view.cards[card].symbols if pick == s.story_length - 1 else 0
        return -inherited - (rules.cards[card].special != NONE)
    if task == Task.RETURN_THREAT:
        return -total(rules.threats[second(choice)].needs) - count_bits(heroes_in(s, rules, 1 << pick))
    if task == Task.MOVE_THREAT:
        return -total(s.places[pick].needs)
    if task == Task.START_THREAT:
        return -total(rules.threats[second(choice)].needs)
    place = s.places[pick]
    return (
        place.thugs + place.civilians - 2 * count_bits(heroes_in(s, rules, 1 << pick) & (1 << frame.hero) - 1)
    )


@kernel
def _reaction_worth(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, frame: Work) -> int:
    """A Super Villain plays each card when it first can."""
    if frame.hero == NONE:
        return -SLIGHT
    imagined = imagine(view, frame.hero, frame.seat, frame.here)
    imagined.subject, imagined.spot, imagined.source = frame.subject, frame.spot, frame.source
    imagined.amount = s.frames[frame.source].amount
    return use_worth(s, rules, mind, view, frame.amount)


@kernel
def _answer_worth(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, frame: Work, choice: int
) -> int:
    """To the Heroes. Declining is worth 0."""
    task = frame.kind
    if task == PROGRAM:
        copy(view.frame, frame)
        return effect_worth(s, rules, mind, view, rules.nodes[first(choice)].next, here_of(s, frame))
    if kind_of(choice) == Choice.DONE:
        return 0
    if task == Task.DISCARD:
        return -view.cards[first(choice)].worth
    if task == Task.SEARCH:
        return view.cards[first(choice)].worth
    if task == Task.REACT:
        return _reaction_worth(s, rules, mind, view, frame)
    if task < Task.SEARCH:
        return _board_answer(s, rules, mind, view, frame, first(choice))
    if task < Task.SPLIT:
        return _card_answer(s, rules, mind, view, frame, choice)
    return _table_answer(s, rules, mind, view, frame, choice)


@kernel
def best_answer(
    s: UnitedState, rules: UnitedRules, legal: Legal, mind: Weights, view: Outlook, frame: Work
) -> int:
    villain = s.seat == rules.villain_seat
    if frame.kind != Task.DISCARD and frame.kind != Task.SEARCH:
        appraise(s, rules, mind, view, frame.hero if frame.hero != NONE else 0 if villain else s.seat)
    best, chosen = 0, legal.choices[0]
    for index in range(legal.count):
        worth = _answer_worth(s, rules, mind, view, frame, legal.choices[index])
        worth = -worth if villain else worth
        if worth > best or index == 0:
            best, chosen = worth, legal.choices[index]
    return chosen
