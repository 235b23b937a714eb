"""What the engine does around a plug-in's rules: it restarts their streams, and inspects where each move ends."""

import ctypes
import dis
from collections.abc import Callable, Collection, Iterator
from functools import cache
from typing import Annotated, Any, NamedTuple

import numpy as np

from evenodds.engine.compiling import inline, is_foreign, reached, source_of
from evenodds.engine.events import Log
from evenodds.engine.fields import WORD
from evenodds.engine.game import Game
from evenodds.engine.primitives import View
from evenodds.engine.records import Vec
from evenodds.engine.slips import Place, is_ours
from evenodds.engine.state import MAX_ENDINGS, Fault, Rules, State, Status, fail
from evenodds.engine.streams import ENGINE_PURPOSE, Stream, start
from evenodds.errors import InputError


class Moves(NamedTuple):
    """A game's kernels, as the engine calls them."""

    setup: Callable[..., None]
    apply: Callable[..., None]
    redeal: Callable[..., None]


@cache
def is_plug_in(game: Game) -> bool:
    return any(map(is_foreign, game.kernels))


def stream_offsets(ctype: Any, at: int = 0) -> Iterator[int]:
    """Where each `Stream` of a record lies, at any depth."""
    if issubclass(ctype, ctypes.Structure):
        if issubclass(ctype._declared_, Stream):
            yield at
        for name, kind in ctype._kinds_.items():
            yield from stream_offsets(kind, at + getattr(ctype, name).offset)
    elif issubclass(ctype, ctypes.Array) and (inner := list(stream_offsets(ctype._type_))):
        stride = ctypes.sizeof(ctype._type_)
        yield from (at + index * stride + each for index in range(ctype._length_) for each in inner)


def _restarter(game: Game) -> Callable[[Any], None]:
    state = game.layout
    words = np.array([each // WORD for each in stream_offsets(state)] or [0])
    count = len(words) if words.any() else 0  # the first word is the key
    as_streams = View(Annotated[Vec[Stream], ctypes.sizeof(state) // WORD])

    @inline
    def restart_streams(s: State) -> None:
        for number in range(count):
            start(as_streams(s)[int(words[number])], s.key, ENGINE_PURPOSE, number)

    return restart_streams


def _inspector(game: Game) -> Callable[[Any, Any], None]:
    if not all(0 < each < MAX_ENDINGS for each in game.endings):
        raise InputError(f"the endings of {game.name} must be numbered from 1 to {MAX_ENDINGS - 1}.")
    declared = sum(1 << each for each in game.endings)

    @inline
    def inspect(s: State, rules: Rules) -> None:
        if s.status == Status.DECIDING:
            if not 0 <= s.seat < rules.players:
                fail(s, Fault.NO_SUCH_SEAT, s.seat)
        elif s.status == Status.OVER:
            sides = 0
            for seat in range(rules.players):
                sides |= 1 << rules.side[seat]
            if not (0 < s.ending < MAX_ENDINGS and declared >> s.ending & 1):
                fail(s, Fault.NO_SUCH_ENDING, s.ending)
            elif s.winners & ~sides:
                fail(s, Fault.NO_SUCH_SIDE, s.winners)
        elif s.status != Status.UNFINISHED:
            fail(s, Fault.UNRESOLVED)  # an earlier fault stands

    return inspect


@cache
def moves(game: Game) -> Moves:
    """A stream that the game starts for itself is as the game starts it, since the engine goes first."""
    if not is_plug_in(game):
        return Moves(game.setup, game.apply, game.redeal)
    own_setup, own_apply, own_redeal = game.setup, game.apply, game.redeal
    restart_streams, inspect = _restarter(game), _inspector(game)

    @inline
    def setup(s: State, rules: Rules, log: Log) -> None:
        restart_streams(s)
        own_setup(s, rules, log)
        inspect(s, rules)

    @inline
    def apply(s: State, rules: Rules, choice: int, log: Log) -> None:
        own_apply(s, rules, choice, log)
        inspect(s, rules)

    @inline
    def redeal(s: State, rules: Rules, seat: int) -> None:
        restart_streams(s)
        own_redeal(s, rules, seat)

    return Moves(setup, apply, redeal)


def places_that_use(game: Game, names: Collection[str]) -> list[Place]:
    """The plug-in's lines that set a field of one of these names, or call a function of one."""
    found = {
        Place(source.__module__, source.__code__.co_filename, step.positions.lineno)
        for source in map(source_of, reached(*game.kernels))
        if not is_ours(source.__module__)
        for step in dis.get_instructions(source)
        if step.opname in ("STORE_ATTR", "LOAD_GLOBAL") and step.argval in names
        if step.positions and step.positions.lineno
    }
    return sorted(found)
