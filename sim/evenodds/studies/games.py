"""`games`: what can I simulate, with which presets, options and strategies?"""

from collections import defaultdict
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from evenodds.engine.content import notes, value_fields
from evenodds.games import built_in_games
from evenodds.runs import catalog
from evenodds.runs.setup import Request, Setup
from evenodds.strategies import strategies_of
from evenodds.studies.shared.lineups import factor_names
from evenodds.studies.shared.metrics import metric_names
from evenodds.studies.shared.ranges import typed
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.sheets import Sheet


def allowed(field: FieldInfo) -> str:
    limits = notes(field)
    if get_origin(field.annotation) is Literal:
        return ", ".join(map(str, get_args(field.annotation)))
    if limits.low is not None and limits.high is not None:
        return f"{limits.low:,} to {limits.high:,}"
    return (
        "true, false"
        if field.annotation is bool
        else "a list"
        if get_origin(field.annotation) is tuple
        else "text"
    )


def _stand_ins(setup: Setup) -> Sheet:
    rows: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for key in setup.stand_ins:
        table, _, rest = key.partition(".")
        row, _, column = rest.rpartition(".")
        rows[table if rest else "options"][column or table].append(row)
    listed = [
        {
            "table": table,
            "column": column,
            "values": len(keys),
            "rows": ", ".join(keys[:4]) + ", ..." * (len(keys) > 4),
        }
        for table, columns in rows.items()
        for column, keys in columns.items()
    ]
    return Sheet("Still stand-ins", listed)


def games(game: Any = None, **options: Any) -> Result:
    """The list of games, or all that one game offers under the given set-up options."""
    if game is None:
        names = [*built_in_games(), *catalog.installed(catalog.GAME_GROUP)]
        found = [catalog.find_game(name)[0] for name in names]
        rows = [
            {"game": name, "title": each.title, "presets": len(each.presets)}
            for name, each in zip(names, found, strict=True)
        ]
        return Result("`evenodds games GAME` tells more.", {"games": names}, {"rows": Sheet("Games", rows)})
    setup = Request.of(game, options).resolve()
    declared, content, strategies = setup.game, setup.content, strategies_of(setup.game)
    fields = type(content.options).model_fields
    option_rows = [
        {
            "option": name,
            "value": typed(getattr(content.options, name)),
            "allowed": allowed(fields[name]),
            "meaning": fields[name].description,
        }
        for name in value_fields(type(content.options))
    ]
    strategy_rows = [
        {
            "strategy": name,
            "plays": each.about,
            "parameters": ", ".join(f"{key}={value.default:g}" for key, value in each.parameters.items()),
        }
        for name, each in strategies.items()
    ]
    preset_rows = [
        {"preset": name, "sets": " ".join(f"{key}={typed(value)}" for key, value in changes.items())}
        for name, changes in declared.presets.items()
    ]
    table_rows = [
        {"table": name, "rows": len(content.table(name)), "columns": ", ".join(value_fields(model))}
        for name, model in content.table_models().items()
    ]
    data = {
        "game": declared.name,
        "presets": list(declared.presets),
        "strategies": list(strategies),
        "factors": factor_names(setup),
        "metrics": metric_names(setup),
        "stand_ins": setup.stand_ins,
    }
    sheets = {
        "options": Sheet("Options, for --set", option_rows),
        "preset_options": Sheet("Presets; the first is the default", preset_rows),
        "strategy_parameters": Sheet("Strategies", strategy_rows),
        "tables": Sheet("Content, for --set TABLE.ROW.COLUMN=VALUE", table_rows),
        "stand_in_columns": _stand_ins(setup),
    }
    finding = f"Factors: {', '.join(data['factors'])}. Metrics: {', '.join(data['metrics'])}."
    return Result(finding, data, sheets, lines=[declared.title])
