"""Commands that a user can paste."""

import shlex
from collections.abc import Iterable, Iterator, Mapping


def joined(words: Iterable[object]) -> str:
    return shlex.join(map(str, words))


def option_words(options: Mapping[str, object]) -> Iterator[object]:
    """Python's keywords as a command's options: a list repeats its option, and true is a bare flag."""
    for name, given in options.items():
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is not None and value is not False:
                yield f"--{name.replace('_', '-')}"
                yield from () if value is True else [value]
