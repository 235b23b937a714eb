"""The effect compiler and the agenda, on a small language of counters."""

from contextlib import nullcontext
from dataclasses import replace
from enum import IntEnum, auto
from typing import Annotated

import pytest

from evenodds.engine.choices import Legal
from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log
from evenodds.engine.records import I16, I32, Vec, new
from evenodds.engine.state import Fault, Rules, Status, finish
from evenodds.errors import InputError
from evenodds.kit.agenda import PROGRAM, AgendaState, Frame, current, push, resolver, resume
from evenodds.kit.compiler import Compiler
from evenodds.kit.programs import (
    END,
    Ability,
    Node,
    Script,
    branch_lister,
    condition_reader,
    program_runner,
    take_branch,
)
from evenodds.kit.vocabulary import Need, Vocabulary
from evenodds.kit.walking import SURE, finder, steps_of, walker

DONE = 1


class Word(IntEnum):
    PLAYED = auto()
    ADD = auto()
    DOUBLE = auto()
    TWICE = auto()
    AGAIN = auto()
    GRANT = auto()
    OVER = auto()
    PLAIN = auto()
    RED = auto()
    NAMED = auto()
    DISCARD = auto()


WORDS = Vocabulary(
    triggers={Word.PLAYED: "when played"},
    conditions={Word.OVER: "over {number}"},
    costs={Word.DISCARD: "discard {filter+} card/cards"},
    effects={
        Word.ADD: ["add {amount} [point/points]"],
        Word.DOUBLE: "double",
        Word.TWICE: "twice {block}",
        Word.AGAIN: "again",
        Word.GRANT: "grant {ability} while {condition}",
    },
    terms={
        "amount": {Word.PLAIN: ["{number}", "one {a=1}"]},
        "filter": {Word.RED: "red", Word.NAMED: "named {card}"},
    },
)


class Counting(Rules):
    nodes: Annotated[Vec[Node], 64]
    abilities: Annotated[Vec[Ability], 8]
    listeners: Annotated[Vec[I16], 4]


class Counter(AgendaState):
    total: I32
    frames: Annotated[Vec[Frame], 8]


@kernel
def is_over(s, rules, frame, node):
    return s.total > node.a


@kernel
def perform(s, rules, frame, at, log):
    node = rules.nodes[at]
    if node.op == Word.ADD:
        s.total += rules.nodes[node.a].a
    elif node.op == Word.DOUBLE:
        s.total *= 2
    elif node.op == Word.AGAIN:
        frame.at = at
    elif node.op == Word.TWICE:
        push(s, PROGRAM, 0, node.a)
        push(s, PROGRAM, 0, node.a)


@kernel
def possible(s, rules, frame, at):
    return rules.nodes[at].op != Word.DOUBLE or s.total > 0


run_program = program_runner(condition_reader(is_over), perform)
offer_branches = branch_lister(possible)


@kernel
def advance(s, rules, frame, log):
    if frame.kind == PROGRAM:
        run_program(s, rules, frame, log)
    else:
        finish(s, DONE, 1)


resolve = resolver(advance)


@kernel
def go_on(s, rules, first, choice, legal, log):
    resume(s)
    if choice:
        take_branch(rules, current(s), choice)
    else:
        push(s, DONE, 0)
        push(s, PROGRAM, 0, first)
    resolve(s, rules, log)
    legal.count = 0
    if s.status == Status.DECIDING:
        offer_branches(s, rules, current(s), legal)


def run(text, *answers):
    s, rules, legal = new(Counter), new(Counting), new(Legal)
    compiler = Compiler(WORDS, rules)
    first = compiler.program(text, "cards.test.effect")
    origins = compiler.finish()
    go_on(s, rules, first, 0, legal, new(Log))
    for answer in answers:
        go_on(s, rules, first, legal.choices[answer], legal, new(Log))
    return s, legal, origins


@pytest.mark.parametrize(
    ("text", "answers", "total"),
    [
        ("add 2; double; Add ONE point", (), 5),
        ("add 3; if over 2 then double else add 1; add 1", (), 7),
        ("add 2; if over 2 then double else add 1; add 1", (), 4),
        ("add 5; if over 9 or over 4 and not over 5 then (double; double)", (), 20),
        ("add 6; if (over 9 or over 4) and not over 5 then double", (), 6),
        ("add 1; repeat 3 (double); twice (add 1; double)", (), 38),
        ("may add 4; add 1", (0,), 5),
        ("may add 4; add 1", (1,), 1),
        ("add 3; either (add 1) or (double) or (nothing); add 10", (1,), 16),
    ],
)
def test_programs_run_in_the_order_written(text, answers, total):
    s, _, _ = run(text, *answers)
    assert (s.status, s.total) == (Status.OVER, total)


def test_a_branch_that_can_do_nothing_is_not_offered():
    _, legal, _ = run("either (double) or (add 1) or (add 2)")
    assert legal.count == 2


def test_an_endless_effect_faults_and_names_its_card():
    s, _, origins = run("again")
    assert (s.fault, origins[s.detail]) == (Fault.ENDLESS_EFFECT, "cards.test.effect")


def test_an_ability_has_a_trigger_a_condition_and_costs():
    rules, script = new(Counting), new(Script)
    compiler = Compiler(WORDS, rules, {"card": ["ferry", "gene-pool"]})
    text = 'when played if over 1 pay discard red named "Gene Pool" card: '
    text += "grant [when played: double] while {over 2}"
    compiler.script(script, f"{text} | double", "here", owner=7, default_trigger=Word.PLAYED)
    compiler.index_listeners(rules.listeners)
    compiler.finish()

    ability = rules.abilities[script.first]
    red = rules.nodes[rules.nodes[ability.cost].a]
    assert (script.end - script.first, script.triggers, ability.owner) == (2, 1 << Word.PLAYED, 7)
    assert (red.op, rules.nodes[red.next].op, rules.nodes[red.next].a) == (Word.RED, Word.NAMED, 1)
    assert rules.nodes[rules.abilities[rules.nodes[ability.effect].a].effect].op == Word.DOUBLE
    assert rules.abilities[rules.listeners[Word.PLAYED]].next_listener == script.first + 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dubble", "The nearest is 'double'"),
        ("add 2 poynts", "Did you mean 'points'"),
        ("add 40000", "too large"),
        ("if over 2 then", "ends too soon"),
        ("(" * 13 + "double" + ")" * 13, "nested more than"),
        ("repeat 20 (repeat 20 (repeat 20 (double)))", "limit"),
    ],
)
def test_a_card_that_cannot_be_read_is_refused_by_name(text, message):
    with pytest.raises(InputError, match=f"cards.test.effect: .*{message}"):
        run(text)


@kernel
def points(s, rules, mind, scratch, total, at):
    added = rules.nodes[rules.nodes[at].a].a if rules.nodes[at].op == Word.ADD else total
    return added, total + added


@kernel
def chance_of_over(s, rules, mind, scratch, total, condition):
    """Nobody can tell whether the total is over 99."""
    limit = rules.nodes[condition].a
    return SURE // 4 if limit == 99 else SURE * (total > limit)


@kernel
def doubles(s, rules, context, at):
    return rules.nodes[at].op == Word.DOUBLE


walk, finds = walker(lambda _: points, chance_of_over), finder(doubles, condition_reader(is_over))


def compiled(text, words=WORDS):
    rules = new(Counting)
    compiler = Compiler(words, rules)
    first = compiler.program(text, "cards.test.effect")
    compiler.finish()
    return rules, first


@pytest.mark.parametrize(
    ("text", "worth"),
    [
        ("if over 0 then add 1 else add 5; add 10", 15),
        ("add 3; if over 2 then double else add 1", 6),
        ("either (add 1) or (add 2; either (add 1) or (add 4)) or (add 5); double", 12),
        ("may add -3; add 1", 1),
        ("may may may may add 7", 7),
        ("if over 99 then add 8 else add 4; add 1", 6),
    ],
)
def test_a_walk_follows_conditions_and_takes_the_best_of_each_choice(text, worth):
    rules, first = compiled(text)
    assert walk(new(Counter), rules, 0, 0, 0, first, END)[0] == worth


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("if over 0 then add 1 else double", True),
        ("if over 0 then double else add 1", False),
        ("either (add 1) or (add 1; may double)", True),
        ("either (add 1) or (add 2); add 3", False),
        ("may may may may may may double", True),
    ],
)
def test_an_effect_is_found_on_any_way_that_can_be_taken(text, found):
    rules, first = compiled(text)
    assert finds(new(Counter), rules, 0, first, END) == found


def test_python_sees_each_effect_once_in_the_order_written():
    rules, first = compiled("if over 0 then add 1 else twice (add 2); either (add 3) or (may add 4); add 5")
    steps = steps_of(rules.nodes, first, {Word.TWICE: "a"})
    assert [rules.nodes[node.a].a for node in steps if node.op == Word.ADD] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("text", "refused"),
    [
        ("double", True),
        ("double; add 1", True),
        ("either (add 1) or (double)", True),
        ("add 1; grant [when played: double] while {over 1}", True),
        ("may add 1; double", False),
        ("twice (add 1); double", False),
        ("add 1 | double", False),
    ],
)
def test_a_word_is_refused_where_nothing_before_it_meets_its_need(text, refused):
    need = Need([Word.DOUBLE], "there is nothing to double.", after=[Word.ADD], lost_inside=[Word.GRANT])
    with pytest.raises(InputError, match="effect: there is nothing") if refused else nullcontext():
        assert compiled(text, replace(WORDS, needs=[need]))[1] != END
