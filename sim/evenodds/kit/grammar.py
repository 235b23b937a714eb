"""The one grammar of abilities. It finds the clauses; a game's vocabulary reads the phrases."""

import io
import re
from functools import cache, lru_cache
from typing import Any

import lark
from lark import Lark, Tree, UnexpectedInput

from evenodds.engine import cache as store
from evenodds.errors import InputError

MAX_LENGTH = 2000
MAX_NESTING = 12

# Each clause has a phrase rule of its own, so that a word is reserved only where it ends that clause.
GRAMMAR = r"""
ability: trigger ["if" condition] ["pay" costs] ":" effects
costs: cost ("," cost)*
effects: _effect (";" _effect)*
_effect: effect | block | when | may | either | repeat
when: "if" condition "then" _effect ["else" _effect]
may: "may" _effect
either: "either" option ("or" option)+
option: "(" effects ")" -> block
repeat: "repeat" WORD block
block: "(" effects ")"

?condition: all | condition "or" all -> any
?all: factor | all "and" factor -> both
?factor: test | "not" factor -> negation | "(" condition ")"

trigger: _trigger
_trigger: WORD | _trigger WORD
test: _test
_test: WORD | _test WORD
cost: _cost
_cost: WORD | _cost WORD | _cost "(" effects ")"
effect: _words
_words: WORD | _words WORD | _words "(" effects ")" | _words "[" ability "]" | _words guard
guard: "{" condition "}"

WORD: /"[^"]+"|[^\s:;,()\[\]{}"]+/
%ignore /\s+/
"""


def _parser_tables() -> bytes:
    file = io.BytesIO()
    Lark(GRAMMAR, parser="lalr", start=["ability", "effects"], g_regex_flags=re.IGNORECASE).save(file)
    return file.getvalue()


@cache
def _parser() -> Lark:
    """Its tables take longer to build than most runs to play, so they are kept with the compiled code."""
    return Lark.load(io.BytesIO(store.kept(store.digest(GRAMMAR, lark.__version__), _parser_tables)))


def lines(text: str) -> list[str]:
    """A card's abilities, which stand on separate lines or between bars."""
    return [line for each in re.split(r"[|\n]", text) if (line := each.strip().rstrip(";."))]


@lru_cache(maxsize=1 << 14)
def parse(line: str) -> Tree[Any]:
    """An `ability` tree, or an `effects` tree for a line with no trigger."""
    if len(line) > MAX_LENGTH:
        raise InputError(f"an ability of {len(line):,} characters is over the limit of {MAX_LENGTH:,}.")
    line = re.sub("[\u201c\u201d]", '"', line)
    depth, has_trigger = 0, False
    for mark in re.findall(r'"[^"]*"|[:()\[\]{}]', line):
        depth += (mark in "([{") - (mark in ")]}")
        has_trigger |= mark == ":" and depth == 0
        if depth > MAX_NESTING:
            raise InputError(f"effects are nested more than {MAX_NESTING} deep, which is the limit.")
    try:
        return _parser().parse(line, start="ability" if has_trigger else "effects")
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        where = "it ends too soon" if ended else f"it goes wrong at {line[error.pos_in_stream :][:30]!r}"
        shape = "TRIGGER [if CONDITION] [pay COST]: EFFECT; EFFECT"
        raise InputError(f"cannot read {line!r}: {where}. The shape is {shape}.") from None
