"""The command that gives a result again."""

from collections.abc import Iterable, Mapping
from typing import Any

from evenodds.engine.editing import parse_changes
from evenodds.shell import joined, option_words
from evenodds.studies.shared.ranges import grid_text
from evenodds.studies.shared.study import MAX_MINUTES, Study

SIZED_BY_GAMES = ("run", "seats", "compare", "sweep", "observe")  # whose one size is what --games sets


def speeds_text(speeds: Iterable[float]) -> str:
    return ",".join(f"{each:.0f}" if each >= 10 else f"{each:g}" for each in speeds)


def _as_typed(name: str, option: str, given: Any) -> Any:
    """A value from Python as the command line takes it."""
    if option == "band" and not isinstance(given, str):
        return ":".join(map(str, given))
    if not isinstance(given, Mapping):
        return given
    changes = parse_changes(given)
    if option == "vary":
        spell = grid_text if name == "sweep" else lambda ends: ":".join(map(str, ends))
        changes = [
            each if isinstance(each.value, str) else each._replace(value=spell(list(each.value)))
            for each in changes
        ]
    return changes


def command_line(name: str, study: Study, asked: Mapping[str, Any]) -> str:
    """Sizes that followed this machine's speed are pinned. A file that was written is not asked for again."""
    shared, options = study.shared, dict[str, Any](games=study.games)
    if (
        not study.games
        and len(shared.sizes) == 1
        and name in SIZED_BY_GAMES
        and not study.stops_early
        and "under" not in asked
    ):
        options["games"] = shared.sizes[0]
    elif shared.speeds:
        options["speeds"] = speeds_text(shared.speeds.values())
    options |= {
        option: _as_typed(name, option, given) for option, given in asked.items() if option != "write"
    }
    options |= {"max_minutes": f"{study.max_minutes:g}"} if study.max_minutes != MAX_MINUTES else {}
    return f"evenodds {name} {study.setup.arguments()} {joined(option_words(options | {'seed': study.seed}))}"
