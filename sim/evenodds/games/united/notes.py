"""What the heuristic reads off the cards once, before play."""

from typing import Annotated

from evenodds.engine.records import I8, I32, Flag, Vec, fill
from evenodds.engine.strategy import Mind
from evenodds.games.united.state import MAX_LOCATIONS, MAX_THREATS, RING, Mode, UnitedRules
from evenodds.games.united.symbols import count_letters
from evenodds.games.united.words import Do, Term, When
from evenodds.kit.programs import END, Control, Script

FRACTION = 10  # bits
WHOLE = 1 << FRACTION
REACHES = {Term.HERE: (0,), Term.ADJACENT: (-1, 1), Term.NEARBY: (-1, 0, 1)}


class ThreatNote:
    share: I32  # of the whole that one action is, out of WHOLE
    exposure: I32  # the chance of damage from it in a Villain turn, out of WHOLE
    hindrances: I8
    burdens: I8  # it does something to a Hero who starts there
    hunted: Flag  # a Mission names it


class LocationNote:
    free: I8  # it has an effect that costs nothing
    refills: I8
    renews: I8  # it brings a fresh Hero


class Notes:
    threats: Annotated[Vec[ThreatNote], MAX_THREATS + 1]  # from 1: the first stands for no Threat
    locations: Annotated[Vec[LocationNote], MAX_LOCATIONS]
    exposure: Annotated[Vec[I32], RING]  # the chance of damage, by steps clockwise from the Villain
    crisis_feeds: Flag  # a Master Plan counts the Crisis tokens on Heroes
    civilians_feed: Flag  # one hurts Heroes and takes Civilians


def _effects(rules: UnitedRules, *starts: int) -> list[int]:
    """The nodes of these programs, down every branch."""
    found, waiting = set[int](), list(starts)
    while waiting:
        at = waiting.pop()
        if at > END and at not in found:
            found.add(at)
            node = rules.nodes[at]
            waiting += [node.next, node.other, node.a if node.op == Control.EITHER else END]
    return sorted(found)


def _starts(rules: UnitedRules, script: Script, trigger: When) -> list[int]:
    abilities = (rules.abilities[index] for index in range(script.first, script.end))
    return [ability.effect for ability in abilities if ability.trigger == trigger]


def _words(rules: UnitedRules, *starts: int) -> set[int]:
    """The effects of these programs, and the amounts of their damage and their steps of the track."""
    nodes = [rules.nodes[at] for at in _effects(rules, *starts)]
    return {node.op for node in nodes} | {rules.nodes[n.a].op for n in nodes if n.op in (Do.DAMAGE, Do.TRACK)}


def _hurts(rules: UnitedRules, *starts: int) -> set[int]:
    """The places, counted from the effect's own, that its damage is aimed at."""
    steps: set[int] = set()
    for node in (rules.nodes[at] for at in _effects(rules, *starts)):
        if node.op == Do.DAMAGE:
            heroes = rules.nodes[node.b]
            scope = rules.nodes[heroes.a].op if heroes.op == Term.HEROES else Term.HERE
            steps.update(REACHES.get(Term(scope), ()))
    return steps


def _note_plans(rules: UnitedRules, notes: Notes) -> int:
    """Returns the chance of a BAM!."""
    plans = [rules.plans[rules.plan_deck[card]] for card in range(rules.plan_count)]
    exposure, words = [0] * RING, set[int]()
    for plan in plans:
        effects = _starts(rules, plan.script, When.PLAYED)
        words |= _words(rules, *effects)
        for steps in _hurts(rules, *effects, rules.foes[0].bam if plan.bam else END):
            exposure[(plan.move + steps) % RING] += WHOLE // len(plans)
    fill(notes, exposure=exposure)
    notes.crisis_feeds = bool(words & {Term.HERO_CRISIS, Term.OWN_CRISIS})
    notes.civilians_feed = words >= {Do.REMOVE, Do.DAMAGE}
    return WHOLE * sum(plan.bam for plan in plans) // len(plans)


def take_notes(rules: UnitedRules, mind: Mind, notes: Notes) -> None:
    bams = _note_plans(rules, notes)
    hunted = {rules.missions[rules.mission_deck[at]].henchman for at in range(rules.mission_count)}
    for pile in (rules.dealt_threats, rules.spare_threats):
        for row in (pile.cards[index] for index in range(pile.count)):
            threat, note = rules.threats[row], notes.threats[row + 1]
            note.share = WHOLE // count_letters(threat.needs)
            note.exposure = bams if _hurts(rules, *_starts(rules, threat.script, When.BAM)) else 0
            note.hindrances = threat.hindrances.ignored_symbols + threat.hindrances.leave_cost
            note.burdens = bool(_starts(rules, threat.script, When.TURN_START))
            note.hunted = row in hunted and rules.heralds_return and rules.mode == Mode.GALACTUS
    for row in range(MAX_LOCATIONS):
        script, location = rules.locations[row].script, notes.locations[row]
        words = _words(rules, *_starts(rules, script, When.USED))
        location.free = bool(words) and rules.abilities[script.first].cost == END
        location.refills = Do.REFILL in words
        location.renews = Do.NEW_HERO in words and not rules.solo
