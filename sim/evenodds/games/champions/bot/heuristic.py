"""A practised player: plans what its hand can pay for, and takes each choice by its worth."""

from evenodds.engine.choices import Legal, first, kind_of, second
from evenodds.engine.compiling import kernel
from evenodds.games.champions.bot.appraisal import ability_worth, program_worth
from evenodds.games.champions.bot.effects import blow_worth, target_worth
from evenodds.games.champions.bot.mind import DECISIVE, POINT, Thoughts, Weights, sketch_of
from evenodds.games.champions.bot.plans import plan
from evenodds.games.champions.bot.position import health_worth, keep_worth, lasting_worth, power_worth, survey
from evenodds.games.champions.bot.turns import choose_on_turn
from evenodds.games.champions.missions import can_assign
from evenodds.games.champions.reading import icon_count, icon_total, pile, stat
from evenodds.games.champions.resources import generated, price, shortfall
from evenodds.games.champions.scopes import scope_of, with_seat
from evenodds.games.champions.state import NONE, ChampionsRules, ChampionsState, Task, Work
from evenodds.games.champions.terms import Choice, Do, Icon, Kind, Stat, Target, Zone
from evenodds.games.champions.windows import scope_in
from evenodds.kit.agenda import PROGRAM, current


@kernel
def _payment_score(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, task: Task, choice: int
) -> int:
    """Spend what the plan does not need, with the least waste."""
    number, ability, typed = first(choice), second(choice), rules.nodes[task.node]
    icons = icon_total(generated(s, rules, number, ability, task.source, task.it))
    owed = shortfall(task.pool, task.amount, typed)
    score = min(icons, owed) * mind.bulk - max(icons - owed, 0) * mind.waste
    if ability:
        return score + POINT + ability_worth(s, rules, mind, t, scope_of(s.seat, number, NONE, 0), ability)
    for item in range(t.count):
        if t.cards[item] == number and t.chosen >> item & 1:
            score -= t.worths[item] + 3 * POINT
    return score - keep_worth(s, rules, mind, t, number) * mind.hoard // 100


@kernel
def _defense_score(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, attack: Task, choice: int
) -> int:
    if kind_of(choice) == Choice.PASS:
        return blow_worth(s, rules, mind, t, attack, s.board.cards[attack.it], 0)
    card = s.board.cards[first(choice)]
    if card.kind == Kind.ALLY:
        return blow_worth(s, rules, mind, t, attack, card, 0)
    return (
        blow_worth(s, rules, mind, t, attack, card, stat(card, Stat.DEF))
        - mind.defend
        - power_worth(mind, t, card)
    )


@kernel
def _pick_score(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, task: Task, number: int
) -> int:
    scope, effect = s.frames[task.home].scope, rules.nodes[task.node]
    if effect.op == Do.FOR:
        return program_worth(
            s, rules, mind, t, with_seat(scope, max(s.board.cards[number].seat, 0)), effect.c
        )
    worth = target_worth(s, rules, mind, t, scope, effect, number, task.amount)
    quantifier = rules.nodes[effect.a].op
    if quantifier == Target.UP_TO and effect.op == Do.DISCARD:
        return worth + mind.threat  # a cost, which buys something for each card
    return -worth if quantifier == Target.EVERY else worth  # the best step of a sequence comes last


@kernel
def _assignment_score(s: ChampionsState, rules: ChampionsRules, task: Task, card: int) -> int:
    """Give an ally the card that fewest of the allies after it could use."""
    area, score = pile(s, Zone.MISSION, 0), DECISIVE
    for index in range(task.at + 1, area.count):
        if s.board.cards[area.cards[index]].kind == Kind.ALLY:
            score -= 1 if can_assign(s, rules, s.frames[task.home], area.cards[index], card) else 0
    return score


@kernel
def _score(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, task: Task, choice: int
) -> int:
    kind, number = task.kind, first(choice)
    if kind == Work.PAY:
        return _payment_score(s, rules, mind, t, task, choice)
    if kind == Work.DEFENSE:
        return _defense_score(s, rules, mind, t, s.frames[task.home], choice)
    if kind == PROGRAM:
        return program_worth(s, rules, mind, t, task.scope, rules.nodes[number].next)
    if kind_of(choice) == Choice.PASS:
        return 0
    if kind == Work.WINDOW:
        worth = ability_worth(s, rules, mind, t, scope_in(s, task, s.seat, number), second(choice))
        if kind_of(choice) == Choice.PLAY:
            cards = price(s, rules, s.seat, number, False) + (
                1 if s.board.cards[number].zone == Zone.HAND else 0
            )
            body = lasting_worth(s, rules, mind, t, number) if s.board.cards[number].kind != Kind.EVENT else 0
            return worth + body - cards * mind.reaction
        return worth + 1
    if kind == Work.PICK:
        return _pick_score(s, rules, mind, t, task, number)
    if kind == Work.DISCARDING:
        opening_event = s.board.setting_up and s.board.cards[number].kind == Kind.EVENT
        return (
            mind.keep
            - keep_worth(s, rules, mind, t, number) * (mind.mulligan if opening_event else 100) // 100
        )
    if kind == Work.INDIRECT:
        card = s.board.cards[number]
        return health_worth(s, rules, mind, t, card, -card.assigned - 1) - health_worth(
            s, rules, mind, t, card, -card.assigned
        )
    if kind == Work.ASSIGN:
        return _assignment_score(s, rules, task, number)
    face, sketch = rules.faces[number], sketch_of(t, number)
    powers = face.stats.numbers[Stat.ATK] + face.stats.numbers[Stat.THW] + icon_count(face.icons, Icon.WILD)
    return sketch.once + 4 * sketch.each_round + (2 * powers - face.cost) * POINT // 2


@kernel
def choose(s: ChampionsState, rules: ChampionsRules, legal: Legal, mind: Weights, t: Thoughts) -> int:
    task = current(s)
    survey(s, rules, mind, t)
    if task.kind == Work.TURN:
        return choose_on_turn(s, rules, legal, mind, t)
    if task.kind == Work.PAY:
        plan(s, rules, mind, t, shortfall(task.pool, task.amount, rules.nodes[task.node]))
    best, highest = legal.choices[0], -(1 << 40)
    for index in range(legal.count):
        score = _score(s, rules, mind, t, task, legal.choices[index])
        if score > highest:
            best, highest = legal.choices[index], score
    return best
