"""Before play: what each card is worth in a typical position, from its numbers and its programs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from evenodds.engine.records import as_numpy, new, raw
from evenodds.errors import InputError
from evenodds.games.champions.bot.mind import POINT, SKETCHES, Sketch, Sketchbook, Thoughts, Weights
from evenodds.games.champions.state import ChampionsRules, Face
from evenodds.games.champions.terms import (
    ENEMY,
    FRIEND,
    PLAYER_CARD,
    Condition,
    Do,
    Filter,
    Keyword,
    Kind,
    Quantity,
    Stat,
    Target,
    Test,
    Trigger,
)
from evenodds.kit.programs import END, Ability, Control, Node
from evenodds.kit.walking import steps_of

TYPICAL_COUNT = 1.5
LARGEST_AMOUNT = 8
ENCOUNTER = 3 * POINT
HIT_POINT = 70
# Of 1 more of a stat, for a round.
STAT_WORTH = {
    Stat.ATK: 70,
    Stat.THW: 60,
    Stat.DEF: 30,
    Stat.REC: 20,
    Stat.HP: 18,
    Stat.HAND_SIZE: 110,
    Stat.RETALIATE: 70,
    Stat.ALLY_LIMIT: 25,
}
KEYWORD_WORTH = 25
# How often in a round an ability is used. Any other trigger comes up about every other round.
FREQUENCY = {Trigger.ACTION: 0.9, Trigger.RESOURCE: 0.9, Trigger.SPECIAL: 0.6, Trigger.FELL: 0.3}
ONE_OFF = (Trigger.WHEN_PLAYED, Trigger.WHEN_REVEALED, Trigger.WHEN_DRAWN)
FINDS_CARDS = (
    Do.DRAW,
    Do.LOOK,
    Do.SWAP,
    Do.DISCOUNT,
    Do.MISSION_DISCOUNT,
    Do.MODIFY,
    Do.GRANT_TRAIT,
    Do.HIRE,
)


class Sketcher:
    def __init__(self, rules: ChampionsRules, mind: Weights) -> None:
        self.rules, self.nodes = rules, rules.nodes
        self.each: dict[int, float] = {
            Do.ATTACK: mind.damage,
            Do.THWART: mind.threat + 20,
            Do.REMOVE_THREAT: mind.threat + 20,
            Do.HEAL: HIT_POINT,
            Do.PLACE_THREAT: -mind.threat,
            Do.SUFFER: -HIT_POINT,
            Do.INDIRECT: -HIT_POINT,
            Do.DRAW: mind.card,
            Do.DISCOUNT: mind.card,
            Do.STRENGTHEN: mind.damage,
            Do.PREVENT: HIT_POINT,
        }
        self.flat: dict[int, float] = {
            Do.READY: 2 * mind.damage,
            Do.TO_HAND: 1.4 * mind.card,
            Do.GENERATE: mind.card,
            Do.SWAP: 0.2 * mind.card,
            Do.TO_TOP: 0.3 * mind.card,
            Do.SPEND: -mind.card,
            Do.CANCEL: ENCOUNTER + POINT,
            Do.REVEAL_TOP: -ENCOUNTER,
            Do.DEAL_ENCOUNTER: -ENCOUNTER,
            Do.SURGE: -ENCOUNTER,
            Do.ACTIVATE: -ENCOUNTER,
            Do.REVEAL: -ENCOUNTER,
            Do.HIRE: 2 * POINT,
            Do.DEFEND: ENCOUNTER,
            Do.CAP: POINT,
            Do.SPECIAL: ENCOUNTER,
            Do.ADD_COUNTERS: 0.6 * mind.card,
        }
        self.mind = mind
        self.sketches = [new(Sketch) for _ in range(rules.face_count)]

    def chain(self, at: int) -> Iterator[Node]:
        return steps_of(self.nodes, at, {Do.FOR: "c"})

    def amount(self, at: int) -> float:
        amount = self.nodes[at]
        counted = 0 if not amount.a else 4 if self.nodes[amount.a].op == Quantity.TOKENS else TYPICAL_COUNT
        return min(counted * (amount.b or 1) + amount.c, amount.e or LARGEST_AMOUNT, LARGEST_AMOUNT)

    def hits_friend(self, target: Node) -> bool:
        return target.op == Target.YOU or (target.op >= Target.ONE and target.d & ENEMY == 0)

    def effect(self, node: Node) -> float:
        if node.op <= Control.NOTHING:
            return 0
        amount, target = self.amount(node.b), self.nodes[node.a]
        several = TYPICAL_COUNT if target.op == Target.EACH else 1
        if node.op == Do.DAMAGE:
            return several * amount * (-HIT_POINT if self.hits_friend(target) else self.mind.damage)
        if node.op == Do.STATUS:
            return ENCOUNTER * (1 if self.hits_friend(target) == (node.c == Condition.TOUGH) else -1)
        if node.op == Do.MODIFY:
            on_ally = target.op == Target.HOST or target.d & FRIEND == Kind.ALLY
            return (
                several * amount * (90 if on_ally and node.c == Stat.HP else STAT_WORTH.get(Stat(node.c), 0))
            )
        if node.op in (Do.GRANT, Do.GRANT_TRAIT):
            return KEYWORD_WORTH * (2 if node.op == Do.GRANT_TRAIT else 1)
        if node.op == Do.DISCARD and target.op >= Target.ONE:
            return -0.7 * self.mind.card
        if node.op == Do.PREVENT:
            amount = min(amount, 4)
        return several * amount * self.each.get(node.op, 0) + self.flat.get(node.op, 0)

    def program(self, at: int, stop: int = END) -> float:
        total = 0.0
        while at not in (stop, END):
            node = self.nodes[at]
            if node.op == Control.IF:
                test = self.nodes[node.a]
                chance = (
                    1 / max(self.nodes[test.b].c, 2)
                    if test.op == Test.AT_LEAST
                    else 1 / 4
                    if test.op == Test.EXISTS
                    else 1 / 2
                )
                total += chance * self.program(node.next, node.b) + (1 - chance) * self.program(
                    node.other, node.b
                )
            elif node.op == Control.EITHER:
                branches, branch = [], node.a
                while branch != END:
                    branches.append(self.program(self.nodes[branch].next, node.b))
                    branch = self.nodes[branch].other
                total += max(branches)
            else:
                total += self.program(node.c) if node.op == Do.FOR else self.effect(node)
            at = node.b if node.op in (Control.IF, Control.EITHER) else node.next
        return total

    def add(self, sketch: Sketch, face: Face, ability: Ability) -> None:
        effects, costs = list(self.chain(ability.effect)), list(self.chain(ability.cost))
        ops, when = {node.op for node in effects}, self.nodes[ability.when]
        worth = self.program(ability.effect) + sum(self.effect(cost) for cost in costs if cost.op != Do.READY)
        if ability.trigger == Trigger.ACTION:
            sketch.fuelled |= any(
                cost.op == Do.DISCARD and self.nodes[cost.a].d == Kind.RESOURCE for cost in costs
            )
            sketch.readies |= Do.READY in ops
            sketch.opener |= any(
                node.op == Control.IF and self.nodes[node.a].op == Test.FIRST_PLAY for node in effects
            )
            sketch.early |= bool(ops & {*FINDS_CARDS}) and not ops & {Do.READY, Do.ATTACK, Do.THWART}
        sketch.punishes_blocks |= ability.trigger == Trigger.FELL and face.kind & PLAYER_CARD == 0
        spent = any(
            node.op == Do.DISCARD and self.nodes[node.a].op == Target.SELF for node in costs + effects
        )
        entering = (
            ability.trigger in (Trigger.ENTERED, Trigger.PLAYED) and self.nodes[when.b].op == Target.SELF
        )
        if face.kind & PLAYER_CARD and ability.trigger != Trigger.CONSTANT:
            worth = max(worth, 0)
        if self.nodes[when.a].op == Target.SELF and not ability.condition:
            sketch.on_attack += int(worth) if ability.trigger in (Trigger.ATTACKS, Trigger.ATTACKED) else 0
            sketch.on_thwart += int(worth) if ability.trigger == Trigger.THWARTED else 0
        if ability.trigger == Trigger.WHEN_DEFEATED:
            sketch.parting += int(worth / 2)
        elif face.uses or face.counters:
            sketch.once += int(worth * min(face.uses + face.counters, 3) * 0.9)
        elif face.kind == Kind.EVENT or spent or entering or ability.trigger in ONE_OFF:
            sketch.once += int(worth)
        elif ability.trigger == Trigger.CONSTANT:
            sketch.each_round += int(
                worth * (0.5 if ability.condition and self.nodes[ability.condition].op != Test.FORM else 1)
            )
        else:
            rare = (
                0.4
                if when.d == Kind.ALTER_EGO or (ability.condition and ability.trigger != Trigger.SPECIAL)
                else 1
            )
            sketch.each_round += int(worth * rare * FREQUENCY.get(Trigger(ability.trigger), 0.5))

    def note_counted(self, hero: Face) -> None:
        """A hero who gets a stat for each card with some trait makes those cards worth more."""
        abilities = (self.rules.abilities[index] for index in range(hero.script.first, hero.script.end))
        for effect in (node for ability in abilities for node in self.chain(ability.effect)):
            quantity = self.nodes[self.nodes[effect.b].a] if effect.op == Do.MODIFY else self.nodes[END]
            target = self.nodes[quantity.a]
            if quantity.op == Quantity.COUNT and self.nodes[target.a].op == Filter.TRAIT:
                for number in range(1, self.rules.face_count):
                    face = self.rules.faces[number]
                    if face.kind & target.d and face.stats.traits >> self.nodes[target.a].a & 1:
                        self.sketches[number].each_round += STAT_WORTH.get(Stat(effect.c), 0)

    def note_level(self, owner: int, test: Node) -> None:
        """From "the threat on X is at least N"."""
        quantity = self.nodes[self.nodes[test.a].a] if test.op == Test.AT_LEAST else None
        if quantity and quantity.op == Quantity.TOKENS and 0 < self.nodes[test.b].c < 60:
            target = self.nodes[quantity.a]
            self.sketches[owner].watches = target.a if target.op == Target.NAMED else owner
            self.sketches[owner].levels |= 1 << self.nodes[test.b].c

    def sketch_all(self) -> list[Sketch]:
        rules = self.rules
        for number, sketch in enumerate(self.sketches):
            face = rules.faces[number]
            for index in range(face.script.first, face.script.end):
                self.add(sketch, face, rules.abilities[index])
                self.note_level(number, self.nodes[rules.abilities[index].condition])
            if face.kind == Kind.ALLY and face.stats.keywords >> Keyword.TOUGHNESS & 1:
                sketch.once += ENCOUNTER
        for seat in range(rules.players):
            self.note_counted(rules.faces[rules.heroes[seat].face])
        return self.sketches


@dataclass(frozen=True)
class Subject:
    """What is to be sketched. Two are equal if they agree in all that a `Sketcher` reads."""

    read: tuple[object, ...]
    rules: ChampionsRules = field(compare=False)
    mind: Weights = field(compare=False)


@lru_cache(maxsize=8)
def _sketchbook(subject: Subject) -> Sketchbook:
    book, places = new(Sketchbook), dict[bytes, int]()
    for number, sketch in enumerate(Sketcher(subject.rules, subject.mind).sketch_all()):
        place = book.places[number] = places.setdefault(raw(sketch), len(places))
        if place == SKETCHES:
            raise InputError(
                f"heuristic: the content has over {SKETCHES:,} cards of unlike worth, its limit."
            )
        book.sketches[place] = sketch
    return book


def prepare(rules: ChampionsRules, mind: Weights, thoughts: Thoughts) -> None:
    faces = as_numpy(rules.faces)[: rules.face_count]
    arrays = [as_numpy(rules.nodes)[: rules.node_count], as_numpy(rules.abilities)[: rules.ability_count]]
    arrays += [
        faces["kind"],
        faces["uses"],
        faces["counters"],
        faces["script"]["first"],
        faces["script"]["end"],
    ]
    arrays += [faces["stats"]["keywords"], faces["stats"]["traits"]]
    heroes = [rules.heroes[seat].face for seat in range(rules.players)]
    read = (*(each.tobytes() for each in arrays), mind.damage, mind.threat, mind.card, *heroes)
    thoughts.book = _sketchbook(Subject(read, rules, mind))
