"""Counter-based random streams (SplitMix64), keyed by seed, game index and purpose.

Game k of a seed is the same game on any back end, and two variants of it roll the same dice for as
long as each purpose is used the same number of times.
"""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import signed, unsigned
from evenodds.engine.records import U64

GOLDEN_GAMMA = 0x9E3779B97F4A7C15
LOW_HALF = 0xFFFFFFFF
CERTAIN = 1_000_000  # chances are in parts per million, which keeps floating point out of the rules
STRATEGY_PURPOSE = -1
ENGINE_PURPOSE = -2  # of a stream that its game does not start


class Stream:
    counter: U64


@inline
def mix(value: U64) -> U64:
    value = unsigned((value ^ (value >> 30)) * 0xBF58476D1CE4E5B9)
    value = unsigned((value ^ (value >> 27)) * 0x94D049BB133111EB)
    return value ^ (value >> 31)


@inline
def derive(key: U64, number: int) -> U64:
    """A key of its own for each number."""
    return mix(unsigned(key + unsigned(number + 1) * GOLDEN_GAMMA))


@inline
def start(stream: Stream, key: U64, purpose: int, number: int = 0) -> None:
    """Begin the stream for a purpose (0 or more). `number` is a seat, or a count of reshuffles."""
    stream.counter = derive(key, (purpose << 32) + number)


@inline
def next_key(stream: Stream) -> U64:
    stream.counter = unsigned(stream.counter + GOLDEN_GAMMA)
    return mix(stream.counter)


@inline
def _scaled(stream: Stream, limit: int) -> int:
    return signed(next_key(stream) >> 32) * limit


@kernel
def _reject(stream: Stream, limit: int, scaled: int) -> int:
    while scaled & LOW_HALF < (LOW_HALF + 1) % limit:
        scaled = _scaled(stream, limit)
    return scaled


@inline
def below(stream: Stream, limit: int) -> int:
    """An unbiased draw from 0 to `limit` - 1, for a limit under 2**31 (Lemire's method)."""
    scaled = _scaled(stream, limit)
    if scaled & LOW_HALF < limit:
        scaled = _reject(stream, limit, scaled)
    return scaled >> 32


@inline
def happens(stream: Stream, chance: int) -> bool:
    """True `chance` times in a million."""
    return chance >= CERTAIN or (chance > 0 and below(stream, CERTAIN) < chance)
