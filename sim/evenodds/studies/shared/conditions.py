"""The other conditions that a finding can be tried under: skill, player counts, rulings and stand-ins."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from evenodds.engine.content import notes, value_fields
from evenodds.engine.editing import Change, parse_changes, places, value_at
from evenodds.engine.state import MAX_SEATS
from evenodds.errors import InputError, match
from evenodds.runs.setup import Setup, listed
from evenodds.strategies import strategies_of
from evenodds.studies.shared.ranges import typed
from evenodds.studies.shared.stand_ins import Span, drawn_sets, guesses
from evenodds.studies.shared.standings import Standings
from evenodds.studies.shared.study import Study, round_down
from evenodds.studies.wording.names import words

SKILL, PLAYERS, RULINGS, STAND_INS, ASKED = "skill", "players", "rulings", "stand-ins", "asked"
KINDS = (SKILL, PLAYERS, RULINGS, STAND_INS)
CASUAL_MISTAKES = 0.2
SEARCH_SHARE = 0.25  # of a trial's time
SEARCH_GAMES, FEWEST_ITERATIONS, PILOT_GAMES, USUAL_SETS = 200, 16, 20, 12
TOO_SLOW = "look-ahead play, which is too slow for this much time"


@dataclass(frozen=True)
class Condition:
    kind: str
    key: str  # as in a table: "deals=false"
    told: str  # as in a sentence: "with 2 players"
    setup: Setup
    slow: bool = False  # it gets a share of the time, whatever `--games` says
    drawn: bool = False  # one of many random sets of stand-ins


@dataclass(frozen=True)
class Conditions:
    each: tuple[Condition, ...] = ()
    left_out: tuple[str, ...] = ()

    def without(self, *kinds: str) -> "Conditions":
        kept = tuple(each for each in self.each if each.kind not in kinds)
        return Conditions(kept, () if SKILL in kinds else self.left_out)


def _changed(setup: Setup, changes: Any) -> Setup | None:
    try:
        return setup.changed(changes, by_user=False)
    except InputError:  # values that this set-up does not allow
        return None


def casual(setup: Setup) -> Setup:
    return setup.played_by([player.tuned({"mistakes": CASUAL_MISTAKES}) for player in setup.lineup])


def affordable_search(study: Study) -> str | None:
    """`search` at the strength that the time allows. A decision costs about iterations times depth."""
    usual, practised = (
        strategies_of(study.setup.game)["search"].parameters,
        study.setup.played_by(["heuristic"]),
    )
    pilot = Standings(practised, study.on().sample([study.batch([practised])], PILOT_GAMES).sums[0])
    depth = max(min(usual["depth"].default * 1.5, int(pilot.totals["decisions"]) / pilot.games / 2), 1)
    iterations = round_down(SEARCH_SHARE * study.seconds * study.speed(practised) / SEARCH_GAMES / depth)
    if iterations < FEWEST_ITERATIONS or study.runner.backend.name == "cuda":
        return None
    return "search" if iterations >= usual["iterations"].default else f"search:iterations={iterations}"


def _skills(setup: Setup, search: str | None) -> Iterator[Condition]:
    """Random players say something about turn order, but only lose a co-operative game."""
    practised = setup.played_by(["heuristic"])
    levels = {"random play": setup.played_by(["random"])} if setup.competitive else {}
    if not any("mistakes" in each.values or each.name == "random" for each in setup.lineup):
        levels["casual play"] = casual(setup)
    levels["practised play"] = practised
    for name, each in levels.items():
        yield Condition(SKILL, name, f"with {name}", each)
    if search:
        yield Condition(
            SKILL, "look-ahead play", "with look-ahead play", setup.played_by([search]), slow=True
        )


def table_sizes(setup: Setup) -> dict[int, Setup]:
    """Those at which the game asks the same question. Strategies by seat fix the size."""
    counts = range(1, MAX_SEATS + 1) if len(setup.lineup) == 1 else [setup.seats]
    found = {
        count: setup if count == setup.seats else _changed(setup, {"players": count}) for count in counts
    }
    return {count: each for count, each in found.items() if each and each.competitive == setup.competitive}


def _players(setup: Setup) -> Iterator[Condition]:
    for count, each in table_sizes(setup).items():
        yield Condition(PLAYERS, f"players={count}", f"with {count} player{'s' * (count > 1)}", each)


def _rulings(setup: Setup) -> Iterator[Condition]:
    options = setup.content.options
    for name in value_fields(type(options)):
        field = type(options).model_fields[name]
        for value in (get_args(field.annotation) or (False, True)) if notes(field).ruling else ():
            change, statement = Change(name, "=", typed(value)), f'"{str(field.description).rstrip(".")}"'
            told = {True: f"under the ruling {statement}", False: f"without the ruling {statement}"}
            if value != getattr(options, name) and (other := _changed(setup, [change])):
                yield Condition(
                    RULINGS, str(change), told.get(value, f"with {words(name)} read as {value}"), other
                )


def _guess_told(setup: Setup, column: tuple[str, str], values: Mapping[str, float]) -> str:
    table, name = map(words, column)
    if column[0] == "options":
        return f"{name} at {next(iter(values.values())):g}"
    found = [places(setup.content, key)[0] for key in values]
    times = sum(map(abs, values.values())) / sum(abs(value_at(setup.content, place)) for place in found)
    what = name if found[0][-1] == column[1] else f"{name} numbers"
    return f"{what} of {table} at {times:.2g} times our guess"


def _stand_ins(setup: Setup, sets: int, seed: int) -> Iterator[Condition]:
    """Each column at both ends of its range, which names the guess that matters; then all of them at once."""
    columns: dict[tuple[str, str], dict[str, Span]] = guesses(setup)
    for column, spans in columns.items():
        for end in (0, 1):
            values = {key: span.at(end) for key, span in spans.items()}
            if other := _changed(setup, values):
                told = _guess_told(setup, column, values)
                yield Condition(STAND_INS, told, f"with {told}", other)
    for number, values in enumerate(drawn_sets(columns, sets, seed), 1):
        if other := _changed(setup, values):
            yield Condition(
                STAND_INS, f"set {number}", "with several guesses changed at once", other, drawn=True
            )


def conditions(study: Study, kinds: Sequence[str] = KINDS, sets: int = USUAL_SETS) -> Conditions:
    """All that differ from the study's own set-up. A ruling may tell only once something else is changed."""
    setup, search = study.setup, affordable_search(study) if SKILL in kinds else None
    makers = {
        SKILL: _skills(setup, search),
        PLAYERS: _players(setup),
        RULINGS: _rulings(setup),
        STAND_INS: _stand_ins(setup, sets, study.seed),
    }
    found = (each for kind in KINDS if kind in kinds for each in makers[kind])
    different = tuple(each for each in found if each.kind == RULINGS or each.setup.identity != setup.identity)
    return Conditions(different, (TOO_SLOW,) * (SKILL in kinds and not search))


def parse_conditions(study: Study, under: Any, sets: int = USUAL_SETS) -> Conditions:
    """From `all`, a kind such as `rulings`, or `KEY=VALUE` for a condition of the user's own."""
    given = list(map(str, parse_changes(under) if isinstance(under, Mapping) else listed(under)))
    named = [word for each in given if "=" not in each for word in each.split(",")]
    kinds = [match(each, ["all", *KINDS], "kind of condition") for each in named]
    usual = conditions(study, KINDS if "all" in kinds else kinds, sets)
    own = [
        Condition(ASKED, each, f"with {each}", study.setup.changed([each], by_user=False))
        for each in sorted({each for each in given if "=" in each})
    ]
    for each in own:
        if each.setup.competitive != study.setup.competitive:
            raise InputError(
                f"--under {each.key} turns a question of fairness into one of difficulty, or back."
            )
    return Conditions((*usual.each, *own), usual.left_out)
