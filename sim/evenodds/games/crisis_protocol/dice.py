"""The eight-sided dice. A pool counts how many dice show each face."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import clear
from evenodds.engine.streams import Stream
from evenodds.games.crisis_protocol.state import FACES, Pool
from evenodds.games.crisis_protocol.words import ALL, Face
from evenodds.kit.dice import roll

SIDES = tuple(
    map(int, (Face.CRIT, Face.WILD, Face.HIT, Face.HIT, Face.BLOCK, Face.BLANK, Face.BLANK, Face.FAIL))
)
# Misses are given up in this order, which keeps the rarer icons for as long as possible.
GIVEN_UP = tuple(map(int, (Face.BLANK, Face.HIT, Face.BLOCK, Face.FAIL)))
MAX_DICE = ALL  # in a pool


@kernel
def prepare_pool(pool: Pool, piece: int, success: int) -> None:
    """`success` is the face that counts beside crits and wilds: hits in attack, blocks in defence."""
    clear(pool)
    pool.piece, pool.crit_dice = piece, 1
    pool.worth[Face.CRIT] = pool.worth[Face.WILD] = pool.worth[success] = 1


@kernel
def roll_dice(pool: Pool, stream: Stream, count: int) -> None:
    for _ in range(count):
        pool.faces[SIDES[roll(stream, len(SIDES)) - 1]] += 1


@kernel
def dice_in(pool: Pool) -> int:
    count = 0
    for face in range(FACES):
        count += pool.faces[face]
    return count


@kernel
def successes(pool: Pool) -> int:
    count = 0
    for face in range(FACES):
        count += pool.faces[face] * pool.worth[face]
    return count


@inline
def _changeable(pool: Pool, face: int, even_fails: bool) -> int:
    return pool.faces[face] if pool.worth[face] == 0 and (even_fails or face != Face.FAIL) else 0


@kernel
def misses(pool: Pool, even_fails: bool) -> int:
    """The dice that are no success and may be changed."""
    count = 0
    for face in GIVEN_UP:
        count += _changeable(pool, face, even_fails)
    return count


@kernel
def _take_misses(pool: Pool, most: int, even_fails: bool) -> int:
    taken = 0
    for face in GIVEN_UP:
        count = min(_changeable(pool, face, even_fails), most - taken)
        pool.faces[face] -= count
        taken += count
    return taken


@kernel
def reroll(pool: Pool, stream: Stream, most: int, even_fails: bool) -> int:
    """Reroll up to so many misses, all picked together. A rerolled crit earns no die."""
    count = _take_misses(pool, max(most, 0), even_fails)
    roll_dice(pool, stream, count)
    return count


@kernel
def roll_again(pool: Pool, stream: Stream) -> None:
    count = dice_in(pool)
    clear(pool.faces)
    roll_dice(pool, stream, count)


@kernel
def take_cover(pool: Pool) -> bool:
    """One miss becomes a block. Cover adds no die and cannot change a fail."""
    count = _take_misses(pool, 1, False)
    pool.faces[Face.BLOCK] += count
    return count > 0


@kernel
def blank_successes(pool: Pool, most: int) -> int:
    """Turn successes into blanks, wilds first, as they are worth the most."""
    count = 0
    for face in (Face.WILD, Face.CRIT, Face.HIT, Face.BLOCK):
        if pool.worth[face] > 0:
            changed = min(pool.faces[face], max(most, 0) - count)
            pool.faces[face] -= changed
            count += changed
    pool.faces[Face.BLANK] += count
    return count
