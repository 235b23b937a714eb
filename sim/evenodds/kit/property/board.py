"""A looped track of spaces, laid out from content tables. GO is space 0."""

from collections.abc import Mapping
from enum import IntEnum

from evenodds.engine.compiling import inline
from evenodds.engine.content import REQUIRED, Entry, setting
from evenodds.engine.primitives import lowest_bit
from evenodds.errors import InputError

MAX_SPACES = 63  # a set of spaces is the bits of one integer
GO = 0
MOST_MONEY = 30_000  # of one price
MOST_WORTH = 1_000_000_000  # of one player; an event and a score hold about twice that


class Space(Entry):
    position: int = setting(
        REQUIRED, "Its place on the track, counting from GO at 0.", 0, MAX_SPACES - 1, step=0
    )


def lay_out(**tables: Mapping[str, Space]) -> dict[str, Space]:
    """The spaces of several tables by key, in track order."""
    placed: dict[int, tuple[str, str, Space]] = {}
    for table, rows in tables.items():
        for key, space in rows.items():
            if space.position in placed:
                other = ".".join(placed[space.position][:2])
                raise InputError(f"{table}.{key}.position: {other} is already at {space.position}.")
            placed[space.position] = table, key, space
    for position in range(max(len(placed), 1)):
        if position not in placed:
            raise InputError(f"the board has no space at position {position}.")
    track = {key: space for _, (_, key, space) in sorted(placed.items())}
    if len(track) < len(placed):
        raise InputError(f"two spaces in {' and '.join(tables)} have the same key.")
    return track


def only_space(track: Mapping[str, Space], kind: str) -> int:
    found = [space.position for space in track.values() if getattr(space, "kind", None) == kind]
    if len(found) != 1 or (kind == "go" and found != [GO]):
        raise InputError(f"the board needs exactly one {kind!r} space, and GO at position 0.")
    return found[0]


def group_masks(spaces: Mapping[str, Space]) -> dict[int, int]:
    """For each position, the bits of all the spaces in its `group`."""
    groups: dict[object, int] = {}
    for space in spaces.values():
        group = vars(space)["group"]
        groups[group] = groups.get(group, 0) | 1 << space.position
    return {space.position: groups[vars(space)["group"]] for space in spaces.values()}


@inline
def wrapped(position: int, size: int) -> int:
    """A position past the end or before the start, brought back onto the track."""
    position -= size * (position >= size)  # the usual case, without a branch that is hard to predict
    return position if 0 <= position < size else position % size


@inline
def steps_to(position: int, target: int, size: int) -> int:
    """How far forward the target lies. From the target itself that is a whole lap."""
    return target - position if target > position else target - position + size


def kind_code(kinds: type[IntEnum], kind: str) -> int:
    return kinds[kind.upper().replace("-", "_")]


@inline
def next_among(spaces: int, position: int) -> int:
    """The first of a set of spaces that lies ahead."""
    ahead = spaces >> position >> 1 << position << 1
    return lowest_bit(ahead if ahead else spaces)
