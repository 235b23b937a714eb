"""`replay`: what happened in that game?"""

import pkgutil
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from evenodds.engine.game import Array
from evenodds.engine.logs import narrate
from evenodds.errors import InputError, find, match
from evenodds.games import built_in_games
from evenodds.runs.chunks import Machine, replay_command
from evenodds.runs.folder import MANIFEST, Folder, read_manifest, stored_row
from evenodds.runs.runner import Runner
from evenodds.runs.setup import Request, Setup, listed, restore
from evenodds.runs.tables import ending_names, to_arrow
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.study import MAX_GAMES, MAX_SEED
from evenodds.studies.shared.verb import SETUP_OPTIONS, drawn_seed, stand_in_notes, whole


class Replay(Result):
    setup: Setup
    events: Array

    def plot(self, which: int = 0) -> Any:
        """The game's own picture of what happened, if it has one."""
        from evenodds.charts.drawing import styled

        if not self.setup.game.draw_replay:
            raise InputError(f"{self.setup.game.name} has no picture of a single game.")
        paint = pkgutil.resolve_name(self.setup.game.draw_replay)
        return styled(lambda figure: paint(figure, self.setup.content, self.setup.names, self.events))[0]


def _seat_names(setup: Setup, row: Array) -> list[str]:
    names, column = [f"Seat {seat + 1}" for seat in range(setup.seats)], setup.game.identity
    if column is None or not row["turns"]:
        return names
    known = setup.names[setup.game.columns[column].names or ""]
    codes = row[column][: setup.seats].tolist()
    return [
        f"{known[code].replace('-', ' ').title()} ({name.lower()})" if code >= 0 else name
        for name, code in zip(names, codes, strict=True)
    ]


def tell(setup: Setup, seed: int, index: int) -> Replay:
    """Play the game again with the very loop that a run uses, listening to everything."""
    rows, events, dropped, fault, cycle = Machine(setup).witness(seed, index)
    row = rows[0]
    seats = _seat_names(setup, row)

    def narrated(part: Array) -> list[str]:
        return narrate(setup.game.events, setup.names, seats, part)

    if cycle:
        events = events[: cycle.end]
        lines = [*narrated(events[: cycle.start]), "(The loop begins.)", *narrated(events[cycle.start :])]
        lines.append("(It goes round again, until the game breaks down.)")
    else:
        lines = narrated(events) + ["(The rest is too long to tell.)"] * dropped
    winners = [name for seat, name in enumerate(seats) if row["winners"] >> setup.rules.side[seat] & 1]
    outcome = f"{' and '.join(winners)} {'win' if len(winners) > 1 else 'wins'}" if winners else "Nobody wins"
    finding = f"{outcome} after {row['rounds']} rounds: {ending_names(setup)[row['ending']]}."
    data = {
        "index": index,
        "seed": seed,
        "lines": lines,
        "row": None if fault else to_arrow(setup, rows).to_pylist()[0],
    }
    result = Replay(
        f"The game broke down: {fault}." if fault else finding, data, lines=lines, failed=bool(fault)
    )
    result.command = replay_command(setup, seed, index)
    result.setup, result.events = setup, events
    return result


def _is_folder(game: Any) -> bool:
    """A run folder, or any other folder that is not named like a game."""
    is_dir = isinstance(game, str | Path) and Path(game).is_dir()
    return is_dir and ((Path(game) / MANIFEST).exists() or not find(str(game), built_in_games()))


def _doubts(stored: dict[str, Any] | None, played: dict[str, Any] | None) -> list[str]:
    """Other code often plays the same games, and the stored row shows whether it has."""
    if stored and played and all(played.get(name) == stored[name] for name in stored.keys() - {"variant"}):
        return []
    verdict = "is not" if stored else "may not be"
    return [f"The rules or strategy code has changed since this run, and this {verdict} the stored game."]


def replay(game: Any, index: int = 0, **given: Any) -> Replay:
    """Narrate game `index` of `seed`. `game` may be a run folder, which supplies the set-up and the seed.

    A folder that was made with `.py` files needs each of them named in `plug_in`.
    """
    known = (*SETUP_OPTIONS, "seed", "out", "progress", "plug_in")
    options = {
        match(name, known, "option of replay"): value
        for name, value in given.items()
        if value not in (None, [], ())
    }
    index, notes, manifest = whole("index", index, 0, MAX_GAMES), [], None
    if _is_folder(game):
        manifest = read_manifest(Path(game))
        if not manifest["setup"]:
            raise InputError(f"{game} holds an experiment. Name the folder of one of its studies.")
        if extra := options.keys() & {*SETUP_OPTIONS, "seed"}:
            raise InputError(f"a run folder supplies its own set-up, so --{extra.pop()} does not apply.")
        played = max([manifest["games"] or 0, *manifest["sizes"]])
        setup, seed = restore(manifest["setup"], listed(options.get("plug_in"))), manifest["seed"]
        if manifest["command"] not in ("run", "seats", "report", "replay"):
            notes.append(
                "This is the study's set-up as given. For one of its variants, use `replay GAME` with its options."
            )
        if index >= played:
            notes.append(f"The run has only {played:,} games; this is the game that a longer one would play.")
    else:
        setup = Request.of(game, options).resolve()
        seed = whole("seed", options["seed"], 0, MAX_SEED) if "seed" in options else drawn_seed()
    with ExitStack() as stack:
        runner = Runner(stack, None, None, None, options.get("progress", True))
        folder = Folder(Path(options["out"]), stack) if "out" in options else None
        if folder:
            folder.claim(
                {
                    "command": "replay",
                    "asked": {"index": index},
                    "seed": seed,
                    "setup": setup.describe(),
                    "code": setup.code,
                },
                None,
            )
        with runner.progress.compiling(setup.game.name):
            result = runner.backend.aside.call(tell, setup, seed, index)
        if manifest and setup.code != manifest["code"]:
            notes += _doubts(stored_row(Path(game), index), result.data["row"])
        result.notes = notes + stand_in_notes(setup)
        if folder:
            folder.write("replay.txt", result.text().encode())
        if folder and setup.game.draw_replay:
            folder.write("replay.png", result.plot().png())
        elif setup.game.draw_replay:
            result.notes.append("With --out DIR, the table is also drawn round by round.")
    return result
