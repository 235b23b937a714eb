"""Commands that a user can paste."""

import os
import re
import shlex
import sys
from collections.abc import Iterable, Iterator, Mapping


def joined(words: Iterable[object]) -> str:
    return " ".join(map(_for_windows if sys.platform == "win32" else shlex.quote, map(str, words)))


def _for_windows(word: str) -> str:
    """Double quotes suit both Command Prompt and PowerShell, but for the signs that one of them expands."""
    if re.fullmatch(r"[\w./:=+-]+", word):
        return word
    in_command_prompt = "PROMPT" in os.environ  # which PowerShell does not set
    if not in_command_prompt and re.search('[$`"\u201c-\u201e]', word):
        return "'" + re.sub("(['\u2018-\u201b])", r"\1\1", word) + "'"
    pieces = word.split("%") if in_command_prompt else [word]
    # Backslashes count double before a quote. Quotes after a % spoil any name of a variable.
    escaped = (re.sub(r'(\\+)("|$)', r"\1\1\2", piece).replace('"', '""') for piece in pieces)
    return "%".join(f'"{piece}"' if piece else "" for piece in escaped) or '""'


def option_words(options: Mapping[str, object]) -> Iterator[object]:
    """Python's keywords as a command's options: a list repeats its option, and true is a bare flag."""
    for name, given in options.items():
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is not None and value is not False:
                yield f"--{name.replace('_', '-')}"
                yield from () if value is True else [value]
