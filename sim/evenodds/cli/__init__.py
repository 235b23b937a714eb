"""The `evenodds` command: parse, call the Python function of the same name, print."""

import gc
import os
import sys
import warnings
from typing import Any

from evenodds.errors import GameError, InputError

BAD_INPUT, INTERRUPTED, FAILED = 2, 130, 1
COLLECT_AFTER = 100_000  # new objects; imports and compiling make many, and few of them are garbage


def main() -> None:
    # The studies multiply only small matrices; idle BLAS threads would spin on the cores that play.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(COLLECT_AFTER)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    import typer

    from evenodds.cli.commands import app
    from evenodds.engine.texts import FileNote

    usual = warnings.formatwarning

    def told(message: Any, category: Any, *place: Any, **more: Any) -> str:
        return f"Note: {message}\n" if category is FileNote else usual(message, category, *place, **more)

    warnings.formatwarning = told

    try:
        # On Windows, Typer would take the * of `locations.*.cost` for a pattern of file names.
        status = app(standalone_mode=False, prog_name="evenodds", windows_expand_args=False) or 0
    except typer.TyperException as error:
        status = _fail(error.format_message(), BAD_INPUT)
    except InputError as error:
        status = _fail(str(error), BAD_INPUT)
    except (GameError, OSError) as error:
        status = _fail(getattr(error, "strerror", None) or str(error), FAILED)
    except (KeyboardInterrupt, typer.Abort):
        status = INTERRUPTED
    if status == INTERRUPTED:
        print("Interrupted.", file=sys.stderr, flush=True)
        os._exit(INTERRUPTED)  # without waiting for a compile or a long search on another thread
    gc.freeze()  # spares the exit a walk over every object
    sys.exit(status)


def _fail(message: str, status: int) -> int:
    for line in message.splitlines():
        print(f"error: {line}", file=sys.stderr)
    return status
