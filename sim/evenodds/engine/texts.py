"""A user's file, as bytes or as text."""

import math
from pathlib import Path

from evenodds.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what Excel and Notepad save, in order of preference
NO_BREAK_SPACE = "\u00a0"


class FileNote(UserWarning):
    """Something was done with the user's files that they could miss. The command prints it as a note."""


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None
    if len(data) > limit:
        raise InputError(f"{path} is over the limit of {limit:,} bytes.")
    return data


def read_text(path: Path, limit: int) -> str:
    """With plain line ends and plain spaces."""
    from charset_normalizer import from_bytes

    # The library's own ranking is for prose: it takes "€5" in UTF-8 for Windows text.
    data = read_bytes(path, limit)
    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    text = min(readings, key=lambda each: ENCODINGS.index(each.encoding), default=None)
    if text is None or "\0" in str(text):
        raise InputError(f'{path} is not text that can be read. Save it as UTF-8 (in Excel, "CSV UTF-8").')
    return str(text).replace("\r\n", "\n").replace("\r", "\n").replace(NO_BREAK_SPACE, " ")
