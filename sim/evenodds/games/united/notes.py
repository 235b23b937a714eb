"""What the heuristic works out once, before play, from the cards and its weights."""

from operator import mul
from typing import Annotated, Any

from evenodds.engine.records import I8, I16, I32, I64, Flag, Vec
from evenodds.games.united.schema import LONGEST_MISSION, MOST_TOKENS
from evenodds.games.united.scripts import MOST
from evenodds.games.united.state import (
    CIVILIAN,
    EVERYWHERE,
    MAX_CARDS,
    MAX_LOCATIONS,
    MAX_THREATS,
    MISSION_DECK,
    NONE,
    RING,
    THUG,
    VILLAIN,
    Goal,
    Mode,
    UnitedRules,
)
from evenodds.games.united.symbols import KINDS, count_letters, counts_of
from evenodds.games.united.weights import Weights
from evenodds.games.united.words import Do, Term, When
from evenodds.kit.programs import END, Node, Script
from evenodds.kit.walking import steps_of

FRACTION = 10  # bits
WHOLE = 1 << FRACTION
TAGS = VILLAIN + 1  # a rung of a ladder is its worth above a bit for each kind of target that it uses
PERCENT = 100
FULL_HAND = 3
MOST_ACTIONS = 4  # of one kind that a plan looks at
FARTHEST = RING // 2
MOST_FREE = MOST_TOKENS + 3  # slots: `token_worth` looks a few tokens ahead
REACHES = {Term.HERE: (0,), Term.ADJACENT: (-1, 1), Term.NEARBY: (-1, 0, 1)}
WITHIN = [
    [sum({1 << (at + offset) % RING for offset in range(-steps, steps + 1)}) for steps in range(FARTHEST + 1)]
    for at in range(RING)
]
STEPS_TO = [
    [next((steps for steps, near in enumerate(rings) if near & places), 0) for rings in WITHIN]
    for places in range(EVERYWHERE + 1)
]
TAKEN = [[actions // (1 + extra) for actions in range(MOST + MOST_ACTIONS)] for extra in range(MOST)]


class CardNote:
    symbols: I16  # their worth, whatever the position
    worth: I16  # with the special's
    lead: I16  # for playing it early


class Frailty:
    """What cards are worth to a hand that is short of so many."""

    wound: I32  # a card lost
    danger: I32  # a card at risk
    refill: I32


class ThreatNote:
    share: I32  # of the whole that one action is, out of WHOLE
    exposure: I32  # the chance of damage from it in a Villain turn, out of WHOLE
    nuisance: I32  # to a Hero who starts there
    hunted: Flag  # a Mission names it


class LocationNote:
    haven: I16  # for an effect that costs nothing
    refills: I8
    renews: I8  # it brings a fresh Hero


ByPlace = Annotated[Vec[I16], RING]
Hauls = Annotated[Vec[Annotated[Vec[I64], MOST_TOKENS + 1]], MOST_FREE + 1]


class Notes:
    within: Annotated[Vec[Annotated[Vec[I8], FARTHEST + 1]], RING]  # the places so many steps from each
    steps_to: Annotated[Vec[ByPlace], EVERYWHERE + 1]  # the nearest of a set of places; 0 if it is empty
    exposure: Annotated[Vec[ByPlace], RING]  # the chance of damage, by where the Villain stands
    taken: Annotated[Vec[Annotated[Vec[I8], MOST + MOST_ACTIONS]], MOST]  # tokens, by extra cost and actions
    hauls: Annotated[Vec[Hauls], CIVILIAN + 1]  # the rung for making room, by kind, free slots and tokens
    spare_token: I32
    digging: I32
    burden: I32  # of a Crisis token on a Hero, if a Master Plan counts them
    bystander: I32  # of a Civilian beside a Hero, if a Master Plan hurts Heroes and takes Civilians
    symbols: Annotated[Vec[I16], KINDS]
    frailties: Annotated[Vec[Frailty], FULL_HAND + 2]
    cards: Annotated[Vec[CardNote], MAX_CARDS]
    focused: Annotated[Vec[Annotated[Vec[I16], LONGEST_MISSION]], MISSION_DECK]  # prices, by progress
    threats: Annotated[Vec[ThreatNote], MAX_THREATS + 1]  # from 1: the first stands for no Threat
    locations: Annotated[Vec[LocationNote], MAX_LOCATIONS]


def _effects(rules: UnitedRules, *starts: int) -> list[Node]:
    return [node for start in starts for node in steps_of(rules.nodes, start, {Do.RANSOM: "b"})]


def _starts(rules: UnitedRules, script: Script, trigger: When) -> list[int]:
    abilities = (rules.abilities[index] for index in range(script.first, script.end))
    return [ability.effect for ability in abilities if ability.trigger == trigger]


def _words(rules: UnitedRules, *starts: int) -> set[int]:
    """The effects of these programs, and the amounts of their damage and their steps of the track."""
    nodes = _effects(rules, *starts)
    return {node.op for node in nodes} | {rules.nodes[n.a].op for n in nodes if n.op in (Do.DAMAGE, Do.TRACK)}


def _hurts(rules: UnitedRules, *starts: int) -> set[int]:
    """The places, counted from the effect's own, that its damage is aimed at."""
    steps: set[int] = set()
    for node in _effects(rules, *starts):
        if node.op == Do.DAMAGE:
            heroes = rules.nodes[node.b]
            scope = rules.nodes[heroes.a].op if heroes.op == Term.HEROES else Term.HERE
            steps.update(REACHES.get(Term(scope), ()))
    return steps


def _note_plans(rules: UnitedRules, mind: Weights, notes: Notes) -> int:
    """Returns the chance of a BAM!."""
    plans = [rules.plans[rules.plan_deck[card]] for card in range(rules.plan_count)]
    exposure, words = [0] * RING, set[int]()
    for plan in plans:
        effects = _starts(rules, plan.script, When.PLAYED)
        words |= _words(rules, *effects)
        for steps in _hurts(rules, *effects, rules.foes[0].bam if plan.bam else END):
            exposure[(plan.move + steps) % RING] += WHOLE // len(plans)
    for villain_at in range(RING):
        _write(notes.exposure[villain_at], [exposure[at - villain_at] for at in range(RING)])
    notes.burden = mind.burden * bool(words & {Term.HERO_CRISIS, Term.OWN_CRISIS})
    notes.bystander = mind.bystander * (words >= {Do.REMOVE, Do.DAMAGE})
    return WHOLE * sum(plan.bam for plan in plans) // len(plans)


def _write(row: Any, values: list[int]) -> None:
    row[:] = values


def _note_tokens(rules: UnitedRules, mind: Weights, notes: Notes) -> None:
    """A token from a full Location is worth `crowd`, and half as much for each free slot."""
    notes.spare_token, notes.digging = mind.overrun * rules.overruns, mind.digging * rules.crisis_needs_empty
    crowd = mind.crowd + mind.spill * (rules.track_limit > 0)
    for free in range(MOST_FREE + 1):
        eased = [(2 * crowd >> free) - (2 * crowd >> free + taken) for taken in range(1, MOST_TOKENS + 1)]
        for kind in (THUG, CIVILIAN):
            _write(notes.hauls[kind][free], [0, *(worth << TAGS | 1 << kind for worth in eased)])


def _note_cards(rules: UnitedRules, mind: Weights, notes: Notes) -> None:
    symbols = [mind.move, mind.symbol, mind.symbol, mind.wild]
    _write(notes.symbols, symbols)
    for number in range(rules.card_count):
        card, note = rules.cards[number], notes.cards[number]
        note.symbols = sum(map(mul, symbols, counts_of(card.symbols)))
        note.worth = note.symbols + mind.special * (card.special != NONE)
        note.lead = mind.lead * note.worth // PERCENT
    for short in range(len(notes.frailties)):
        frailty = notes.frailties[short]
        frailty.wound = mind.wound + mind.solo * rules.solo + mind.fatigue * short
        frailty.danger = frailty.wound * mind.danger // PERCENT
        frailty.refill = frailty.wound * max(short - rules.solo, 0)


def _note_missions(rules: UnitedRules, mind: Weights, notes: Notes) -> None:
    """By place in the deck, which is shuffled only against Galactus, where no Mission is in focus."""
    for at in range(rules.mission_count):
        mission = rules.missions[rules.mission_deck[at]]
        price = mind.threat if mission.goal == Goal.THREATS else mind.mission
        for progress in range(mission.count):
            notes.focused[at][progress] = (
                price * (PERCENT + mind.focus * progress // mission.count) // PERCENT
            )


def take_notes(rules: UnitedRules, mind: Weights, notes: Notes) -> None:
    for at, rings in enumerate(WITHIN):
        _write(notes.within[at], rings)
    for places, steps in enumerate(STEPS_TO):
        _write(notes.steps_to[places], steps)
    for extra, taken in enumerate(TAKEN):
        _write(notes.taken[extra], taken)
    _note_tokens(rules, mind, notes)
    _note_cards(rules, mind, notes)
    _note_missions(rules, mind, notes)
    bams = _note_plans(rules, mind, notes)
    hunted = {rules.missions[rules.mission_deck[at]].henchman for at in range(rules.mission_count)}
    for pile in (rules.dealt_threats, rules.spare_threats):
        for row in (pile.cards[index] for index in range(pile.count)):
            threat, note = rules.threats[row], notes.threats[row + 1]
            note.share = WHOLE // count_letters(threat.needs)
            note.exposure = bams if _hurts(rules, *_starts(rules, threat.script, When.BAM)) else 0
            note.nuisance = mind.hindrance * (
                threat.hindrances.ignored_symbols + threat.hindrances.leave_cost
            )
            note.nuisance += notes.burden * bool(_starts(rules, threat.script, When.TURN_START))
            note.hunted = row in hunted and rules.heralds_return and rules.mode == Mode.GALACTUS
    for row in range(rules.location_count):
        script, location = rules.locations[row].script, notes.locations[row]
        words = _words(rules, *_starts(rules, script, When.USED))
        location.haven = mind.haven * (bool(words) and rules.abilities[script.first].cost == END)
        location.refills = Do.REFILL in words
        location.renews = Do.NEW_HERO in words and not rules.solo
