"""Why a kernel cannot be compiled, in a Python user's words.

Numba often complains of a later line than the one at fault, and of its own types. The source shows more.
"""

import ast
import builtins
import inspect
import re
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from evenodds.engine.cache import SETTLED_MODULES
from evenodds.engine.compiling import Kernel, is_kernel, named_by
from evenodds.engine.slips import Place, is_ours
from evenodds.errors import CompileError, nearest

LIST = (
    "a kernel cannot make a list. Use a tuple for fixed values, or a `Vec` in a record for ones that change"
)
DICT = "a kernel cannot use a dict. Number the keys with an IntEnum, and index a tuple or a `Vec`"
SET = "a kernel cannot use a set. Use a tuple, or the bits of a number"
TEXT = "a kernel cannot use a string. Number the cases with an IntEnum, and put words in the game's `events`"
COMPREHENSION = "a kernel cannot use a comprehension. Write a `for` loop over a `range`"
SLICE = "a kernel cannot take a slice. Loop over a `range` of indexes"
ITERATION = "a kernel cannot go through a `Vec` as a whole. Loop over a `range` of its indexes"
RAISING = "a kernel cannot raise or catch an error. Check the content in `pack`"
ALLOCATION = "a kernel cannot make a new array or record. Give it a field in the state, or in the scratch"
PRINTING = "a kernel cannot print. Emit an event and use `replay`, or set NUMBA_DISABLE_JIT=1 to debug"
CHANCE = "a kernel cannot use `random`, or its games would not repeat. Draw from a `Stream`, with `below` or `roll`"
SOMETIMES_NONE = "it returns a value on some paths, and nothing on others"
AS_PYTHON = "To run a strategy as plain Python, slowly, use @strategy(python=True)."

SYNTAX: dict[type, str] = {
    ast.List: LIST,
    ast.Dict: DICT,
    ast.Set: SET,
    ast.JoinedStr: TEXT,
    ast.Slice: SLICE,
    ast.NamedExpr: "a kernel cannot use `:=`. Assign on a line of its own",
    ast.Lambda: "a kernel cannot use `lambda`. Write a function with @kernel",
    **dict.fromkeys((ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp), COMPREHENSION),
    **dict.fromkeys((ast.Import, ast.ImportFrom), "a kernel cannot import. Do that at the top of the file"),
    **dict.fromkeys((ast.Raise, ast.Assert, ast.Try), RAISING),
}
BUILT_IN = {"list": LIST, "sorted": LIST, "dict": DICT, "set": SET, "str": TEXT, "print": PRINTING}
ITERATING = ("sum", "min", "max", "any", "all", "enumerate", "zip", "reversed")
ALLOCATORS = ("array", "zeros", "ones", "empty", "full", "arange")
SIGNS = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "getitem": "[]",
    "setitem": "[] =",
}
SIGNS |= {
    "eq": "==",
    "ne": "!=",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "contains": "in",
    "getiter": "for",
}
SIGNS |= {"and_?": "&", "or_?": "|", "xor": "^", "lshift": "<<", "rshift": ">>"}
TYPE_WORDS = {
    **{rf"^`i?{name}` does not": f"`{sign}` does not" for name, sign in SIGNS.items()},
    r"IntEnum class<\w+>\((\w+)\)": r"`\1`",
    r"Vec\[(?:[^][]|\[[^][]*\])*\]": "a `Vec`",
    r"\b(\w+?)_[0-9a-f]{12}\b": r"a `\1` record",
    r"\bLiteral\[int\]\(-?\d+\)|\bu?int\d+\b|\bIntEnum<\w+>\(\w+\)": "a whole number",
    r"\bfloat\d+\b": "a fraction",
    r"\bLiteral\[bool\]\(\w+\)|\bbool\b": "true or false",
    r"\bnone\b": "nothing (None)",
    r"\b(Uni)?Tuple\([^()]*\)": "a tuple",
}
NUMBAS_WORDS = {
    r"No implementation of function Function\(<[^>]*?(\w+)(?: at 0x\w+)?>\).*?>>> \w+\((.*?)\)\n": r"`\1` does not work on \2",
    r"Cannot unify (.*?) and (.*?) for '(\w+)": r"`\3` is given \1 in one place and \2 in another",
    r"Can't unify return type from the following types: (.*?)\n": r"it must return one kind of value, not \1",
    r"(?:Cannot cast|No conversion from) (.*?) to (.*?)(?::| for |\n)": r"\1 is given where \2 is needed",
    r"Unknown attribute '(\w+)' of type (.*?)\n": r"\2 has no `\1` that a kernel can use",
    r"Untyped global name '(\w+)'": r"a kernel cannot use `\1`",
    r"NRT required": ALLOCATION,
}


def place_of(function: FunctionType, line: int | None = None) -> Place:
    """By default, the line of its `def`."""
    code = function.__code__
    return Place(
        function.__module__ or "",
        code.co_filename,
        line or getattr(_tree(function), "lineno", code.co_firstlineno),
    )


def refusal(place: Place, reason: str, *, final: bool = False) -> CompileError:
    """Unless it is `final`, a plug-in's kernel that called this one takes the blame."""
    source = f" `{place.source}`" if place.source else " it"
    return CompileError(
        f"{place}: cannot compile{source}: {reason.rstrip('.')}.".replace("?.", "?"), "" if final else reason
    )


def needs_kernel(function: FunctionType) -> str:
    return f"`{function.__name__}` needs @kernel on the line above its `def`"


def explained(kernel: Kernel, complaint: str, line: int | None) -> CompileError:
    """`complaint` is Numba's, and `line` is where in this kernel it arose, if it says."""
    function = kernel.py_func
    if is_ours(function.__module__):
        for each in filter(_is_plain_function, named_by(kernel)):
            return refusal(place_of(each), needs_kernel(each), final=True)
        return refusal(place_of(function, line), _plain(complaint))
    reason, found = (
        _plain(complaint),
        sorted(_unsupported(function, line, complaint), key=lambda each: each[0]),
    )
    if found and "has no field" not in complaint:
        line, reason = next((each for each in found if each[0] == line), found[0])
    if not kernel.converts_result and not re.search("has no field|@kernel|not defined", reason):
        reason = f"{reason.rstrip('.')}. {AS_PYTHON}"
    return refusal(place_of(function, line), reason, final=True)


def check_source(kernel: Kernel) -> None:
    """Refuse what Numba would compile, and what would then hang or never repeat."""
    function = kernel.py_func
    if not is_ours(function.__module__):
        for line, reason in _unsupported(function, None, ""):
            if reason in (PRINTING, CHANCE):
                raise refusal(place_of(function, line), reason, final=True)


def _plain(complaint: str) -> str:
    text = re.sub(r"\x1b\[\d*m", "", complaint) + "\n"
    lines = [each.strip() for each in text.splitlines() if each.strip() and not each.startswith("Failed in")]
    known = (
        found.expand(words)
        for pattern, words in NUMBAS_WORDS.items()
        if (found := re.search(pattern, text, re.DOTALL))
    )
    reason = next((each for each in lines if "has no field" in each), None) or next(
        known, lines[0] if lines else ""
    )
    for pattern, words in TYPE_WORDS.items():
        reason = re.sub(pattern, words, reason)
    return reason


def _is_plain_function(value: Any) -> bool:
    if not isinstance(value, FunctionType) or is_kernel(value) or is_ours(value.__module__):
        return False
    return (value.__module__ or "").partition(".")[0] not in SETTLED_MODULES


def _tree(function: FunctionType) -> ast.FunctionDef | None:
    """Its definition, with the line numbers of its file."""
    try:
        lines, first = inspect.getsourcelines(function.__code__)
        indented = lines[0][0].isspace()
        tree = ast.parse("if True:\n" * indented + "".join(lines))
    except (OSError, SyntaxError):
        return None
    ast.increment_lineno(tree, first - 1 - indented)
    return next((each for each in ast.walk(tree) if isinstance(each, ast.FunctionDef)), None)


def _harmless(tree: ast.AST) -> Iterator[ast.AST]:
    """Docstrings, annotations, and the lists that Python itself turns into tuples."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            yield node.value
        elif isinstance(node, ast.AnnAssign):
            yield from ast.walk(node.annotation)
        elif isinstance(node, ast.List) and isinstance(node.ctx, ast.Store):
            yield node
        elif isinstance(searched := _searched(node), ast.List) and (
            isinstance(node, ast.For) or all(isinstance(each, ast.Constant) for each in searched.elts)
        ):
            yield searched


def _searched(node: ast.AST) -> ast.AST | None:
    """What a loop, an `in` or a function such as `sum` goes through."""
    if isinstance(node, ast.For):
        return node.iter
    if isinstance(node, ast.Compare) and isinstance(node.ops[-1], ast.In | ast.NotIn):
        return node.comparators[-1]
    return None


def _goes_through_a_field(node: ast.AST) -> bool:
    whole = _searched(node)
    if isinstance(node, ast.Call) and (name := getattr(node.func, "id", "")) in ITERATING and node.args:
        whole = node.args[0] if len(node.args) == 1 or name not in ("min", "max") else None
    return isinstance(whole, ast.Attribute | ast.Name | ast.Subscript)


def _unsupported(function: FunctionType, line: int | None, complaint: str) -> Iterator[tuple[int, str]]:
    if (tree := _tree(function)) is None:
        return
    harmless, code = set(_harmless(tree)), function.__code__
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    outer = function.__globals__ | dict(zip(code.co_freevars, cells, strict=True))
    own = {
        each.id for each in ast.walk(tree) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
    }
    own |= {
        *code.co_varnames,
        *code.co_cellvars,
        *(each.arg for each in ast.walk(tree) if isinstance(each, ast.arg)),
    }
    for node in (each for statement in tree.body for each in ast.walk(statement) if each not in harmless):
        reason, at = SYNTAX.get(type(node)), getattr(node, "lineno", 0)
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            reason = TEXT
        elif isinstance(node, ast.Name) and node.id not in own:
            if node.id in outer:
                reason = _about(node.id, outer[node.id])
            elif hasattr(builtins, node.id):
                reason = BUILT_IN.get(node.id)
            else:
                known = [each for each in (*outer, *sorted(own)) if not each.startswith("__")]
                reason = f"`{node.id}` is not defined. {nearest(node.id, known)}"
        elif isinstance(node, ast.Attribute) and isinstance(
            home := outer.get(getattr(node.value, "id", "")), ModuleType
        ):
            reason = _about(node.attr, getattr(home, node.attr, None))
        elif at == line and "Vec[" in complaint and _goes_through_a_field(node):
            reason = ITERATION
        if reason:
            yield at, reason


def _about(name: str, value: Any) -> str | None:
    """What is wrong with a global, if anything."""
    if _is_plain_function(value):
        return needs_kernel(value)
    home = (
        value.__name__ if isinstance(value, ModuleType) else type(getattr(value, "__self__", None)).__module__
    )
    if "random" in home.split("."):
        return CHANCE
    if name in ALLOCATORS and value is getattr(np, name):
        return ALLOCATION
    if isinstance(value, list):
        return f"`{name}` is a list, which a kernel cannot read. Make it a tuple"
    for kind, reason in ((dict, DICT), (set | frozenset, SET), (str, TEXT)):
        if isinstance(value, kind):
            return f"`{name}` is a {type(value).__name__}, and {reason}"
    is_record = type(value) is type and not issubclass(value, tuple) and inspect.get_annotations(value)
    return ALLOCATION if is_record else None
