"""Any player, denied one card: it chooses as usual among the choices that do not use the card."""

from functools import cache
from typing import Any, cast

from evenodds.engine.choices import Legal, any_choice, is_legal
from evenodds.engine.compiling import kernel
from evenodds.engine.events import RECORDED, Event, Log
from evenodds.engine.game import Game, Names
from evenodds.engine.loop import by_address, lister
from evenodds.engine.players import Player, Seated
from evenodds.engine.primitives import copy
from evenodds.engine.records import I64, Span, new_array
from evenodds.engine.state import Rules, State, Status
from evenodds.engine.strategy import Mind, Strategy
from evenodds.engine.streams import derive, happens
from evenodds.errors import InputError, find

MOST_USES, MOST_FORCED = 256, 16  # after one choice


class Workspace:
    game: State  # each game's workspace has its own state here
    allowed: Legal
    forced: Legal
    log: Log
    player: Span[Mind]
    card: I64


@cache
def _chooser(game: Game) -> tuple[Any, type]:
    apply, redeal, list_choices = game.apply, game.redeal, lister(game)

    @kernel
    def uses_card(live: State, rules: Rules, space: Workspace, choice: int) -> bool:
        """Tried on a redealt copy, so that the answer gives nothing away."""
        s, log = space.game, space.log
        copy(s, live)
        s.key, log.count = derive(space.player[0].rng.counter, 0), 0
        redeal(s, rules, live.seat)
        for _ in range(MOST_FORCED):
            apply(s, rules, choice, log)
            if s.status != Status.DECIDING or s.seat != live.seat:
                break
            if not list_choices(s, rules, space.forced) or space.forced.count > 1:
                break
            choice = space.forced.choices[0]
        for at in range(min(log.count, log.capacity)):
            if log.events[at].a == space.card and log.events[at].seat == live.seat:
                return True
        return False

    @kernel
    def choose(s: State, rules: Rules, legal: Legal, mind: Mind, space: Workspace) -> int:
        player, allowed = space.player[0], space.allowed
        player.rng.counter, allowed.count = mind.rng.counter, legal.count
        for at in range(legal.count):
            allowed.choices[at] = legal.choices[at]
        while allowed.count > 1:
            slips = happens(player.rng, player.slips)
            choice = any_choice(allowed, player.rng) if slips else by_address(s, rules, allowed, player)
            if allowed.count < legal.count and not is_legal(allowed, choice):  # it insists
                choice = any_choice(allowed, player.rng)
            mind.rng.counter = player.rng.counter
            if not is_legal(allowed, choice) or not uses_card(s, rules, space, choice):
                return choice
            kept = 0
            for at in range(allowed.count):
                allowed.choices[kept] = allowed.choices[at]
                kept += allowed.choices[at] != choice
            allowed.count = max(kept, 1)
        return allowed.choices[0]

    return choose, type("Workspace", (Workspace,), {"__annotations__": {"game": game.state}})


def denied(game: Game, content: Any, names: Names, player: Player) -> Player:
    """The player that carries out `player.without`, which is TABLE.ROW."""
    table, _, row = player.without.partition(".")
    parts = next((each for each in game.parts if find(table, [each.table])), None)
    row = (parts and find(row, content.table(parts.table))) or ""
    report = parts.reported(parts.used, row, game, content, names) if parts and row and parts.chosen else None
    if not report:
        raise InputError(f"without={player.without}: that is no TABLE.ROW that a player chooses to use.")
    (event, card), (choose, workspace) = report, _chooser(game)
    inner = Player(player.name, player.strategy, player.values)

    def prepare(rules: Any, mind: Mind, space: Workspace) -> object:
        seated, events = Seated(game, rules, inner), new_array(Event, MOST_USES)
        space.player, space.card = cast(Any, seated.pointer), card
        space.log.mode[event], space.log.capacity, space.log.events = RECORDED, MOST_USES, events
        return seated, events

    return Player(str(player), Strategy(choose, player.strategy.about, Mind, workspace, prepare))
