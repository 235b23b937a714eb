"""The errors that users see, and the matching of the names that they type."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

LISTED_NAMES = 24


class InputError(ValueError):
    """Something that the user gave is wrong. The command line prints it and exits with status 2."""


class GameError(RuntimeError):
    """A game broke down in play: an illegal choice, a slip that a check caught or an endless effect."""


class CompileError(InputError):
    """A kernel cannot be compiled. `reason` is the message without its place."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


@lru_cache(maxsize=1 << 16)
def squash(name: str) -> str:
    """The form in which names are compared: no case, accents, spacing or punctuation."""
    letters = re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())
    return letters or name.strip()


@lru_cache(maxsize=1 << 12)
def slug(name: str) -> str:
    """A printed name as a key: "Black Widow" becomes `black-widow`."""
    plain = re.sub(r"[\u0300-\u036f'\u2019.]", "", unicodedata.normalize("NFKD", name).casefold())
    return re.sub(r"[\W_]+", "-", plain).strip("-")


def nearest(name: str, names: Iterable[str]) -> str:
    """A sentence that points from a wrong name to the right one."""
    known = {squash(each): each for each in names}
    if not known:
        return "There are none."
    many = len(known) > LISTED_NAMES
    close = difflib.get_close_matches(squash(name), known, n=1, cutoff=0 if many else 0.6)
    return f"Did you mean {known[close[0]]!r}?" if close else f"Choose from: {', '.join(known.values())}."


def find(name: str, names: Iterable[str]) -> str | None:
    wanted, known = squash(name), list(names)
    return name if name in known else next((each for each in known if squash(each) == wanted), None)


def match(name: str, names: Iterable[str], what: str) -> str:
    """The entry of `names` that the user means, or an error that offers the nearest."""
    known = list(names)
    found = find(name, known)
    if found is None:
        raise InputError(f"unknown {what} {name!r}. {nearest(name, known)}")
    return found
