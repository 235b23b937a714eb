"""Compiling the effects of all the cards. Variants that change no card's text share the result."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from evenodds.engine.records import copy_first, fill, new
from evenodds.errors import InputError
from evenodds.games.crisis_protocol.components import CrisisRules, Kind
from evenodds.games.crisis_protocol.vocabulary import VOCABULARY
from evenodds.games.crisis_protocol.words import Cost, Filter, Test, Trigger, Who
from evenodds.kit.compiler import Compiler
from evenodds.kit.programs import END, FAILS

MAX_PRICE = 30
DEFAULT_TRIGGERS = {Kind.ATTACK: Trigger.AFTER_ATTACK, Kind.CRISIS: Trigger.INTERACT}
ATTACK_STEPS = set(range(Trigger.TARGETING, Trigger.AFTER_ATTACK + 1)) - {Trigger.TARGETED}


class Text(NamedTuple):
    """What is written on one card."""

    kind: Kind
    number: int  # its row in its own table
    where: str  # its cell
    effect: str


class Library(NamedTuple):
    rules: CrisisRules  # with the nodes, the abilities and their prices, and each card's script and kind
    origins: Sequence[str]  # of each node
    sizes: dict[str, int]  # how much of each of those fields is filled

    def copy_to(self, rules: CrisisRules) -> None:
        for name, size in self.sizes.items():
            copy_first(getattr(rules, name), getattr(self.rules, name), size)


def _price(rules: CrisisRules, index: int, where: str) -> None:
    ability, price = rules.abilities[index], rules.prices[index]
    card, at = rules.cards[ability.owner], ability.cost
    printed = card.script.first <= index < card.script.end
    if printed and card.kind in (Kind.ATTACK, Kind.CRISIS) and (at != END or ability.trigger == Trigger.USE):
        raise InputError(f"{where}: the rules of an attack or a crisis cannot be paid for or used.")
    if printed and card.kind == Kind.ATTACK and ability.trigger not in ATTACK_STEPS:
        raise InputError(f"{where}: an attack's rules need a step of the attack, such as 'after attack'.")
    if ability.trigger == Trigger.INTERACT and not (printed and card.kind == Kind.CRISIS):
        raise InputError(f"{where}: only a crisis has the trigger 'interact'.")
    price.optional = ability.trigger == Trigger.USE or (printed and card.kind == Kind.TACTIC)
    price.by_nobody = at == END and ability.condition == END and ability.trigger <= Trigger.CLEANUP
    test = rules.nodes[ability.condition]
    if (test.op, test.a, test.other) == (Test.IS, Who.SELF, FAILS):
        price.by_active = rules.nodes[test.b].op == Filter.ACTIVE
    while at != END:
        node = rules.nodes[at]
        if node.op in (Cost.POWER, Cost.ACTOR_POWER):
            if not 0 <= node.a <= (node.b or node.a) <= MAX_PRICE:
                raise InputError(f"{where}: a cost goes from low to high, between 0 and {MAX_PRICE} Power.")
            fill(price, optional=True, low=node.a, high=node.b or node.a, partner=node.c)
        price.actor_pays |= node.op == Cost.ACTOR_POWER
        price.action |= node.op == Cost.ACTION
        price.once |= node.op == Cost.ONCE
        price.once_each |= node.op == Cost.ONCE_EACH
        at = node.next


@lru_cache(maxsize=8)
def library(
    texts: tuple[Text, ...], attacks: tuple[str, ...], affiliations: tuple[str, ...], aliases: tuple[str, ...]
) -> Library:
    rules = new(CrisisRules)
    compiler = Compiler(VOCABULARY, rules, {"attack": attacks, "affiliation": affiliations, "alias": aliases})
    for index, text in enumerate(texts):
        card, trigger = rules.cards[index], DEFAULT_TRIGGERS.get(text.kind, Trigger.USE)
        fill(card, kind=text.kind, number=text.number)
        compiler.script(card.script, text.effect, text.where, index, trigger)
    origins = compiler.finish()
    for index in range(1, compiler.ability_count):
        _price(rules, index, texts[rules.abilities[index].owner].where)
    sizes = dict.fromkeys(("abilities", "prices"), compiler.ability_count)
    return Library(rules, origins, sizes | {"cards": len(texts), "nodes": len(origins)})
