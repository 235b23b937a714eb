"""A plug-in's `.py` file as a module, with the files beside it that it imports.

Neither goes through `sys.path`: an edit takes effect at once, two folders may use the same names, and a
worker runs the source that it was sent.
"""

import builtins
import linecache
import sys
import traceback
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from evenodds.engine.cache import digest
from evenodds.errors import InputError


class Loaded(NamedTuple):
    module: ModuleType
    sources: dict[str, str]  # its own, and those of all that it imports from beside it


sent_sources: dict[str, str] = {}  # by path, from the process that started this worker
_loaded: dict[str, list[Loaded]] = {}  # every version of each path, the one last used first


def _source(path: str, *, sent: bool) -> str:
    if sent:
        return sent_sources[path]
    try:
        return Path(path).read_text("utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot read the plug-in {path}: {getattr(error, 'strerror', error)}.") from None


def _is_there(path: str, *, sent: bool) -> bool:
    return path in sent_sources if sent else Path(path).is_file()


def _beside(path: str, name: str, *, sent: bool) -> str | None:
    """The file beside a plug-in that an import means. It never hides an installed module."""
    if not name.isidentifier() or not _is_there(
        neighbour := str(Path(path).with_name(f"{name}.py")), sent=sent
    ):
        return None
    found = None if sent else find_spec(name)
    is_another = found and found.origin and Path(found.origin).resolve() != Path(neighbour).resolve()
    return None if is_another else neighbour


def module_of(path: str, *, sent: bool) -> ModuleType:
    return _load(path, sent=sent).module


def _load(path: str, *, sent: bool) -> Loaded:
    source, versions = _source(path, sent=sent), _loaded.setdefault(path, [])
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
    for loaded in versions:
        if all(
            _is_there(each, sent=sent) and _source(each, sent=sent) == text
            for each, text in loaded.sources.items()
        ):
            versions.insert(0, versions.pop(versions.index(loaded)))
            return loaded
    loaded = Loaded(ModuleType(f"evenodds_plugin_{digest(path, source)}"), {path: source})

    def importer(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if level or not (neighbour := _beside(path, name, sent=sent)):
            return builtins.__import__(name, globals, locals, fromlist, level)
        imported = _load(neighbour, sent=sent)
        loaded.sources.update(imported.sources)
        return imported.module

    vars(loaded.module).update(__file__=path, __builtins__=vars(builtins) | {"__import__": importer})
    sys.modules[loaded.module.__name__] = loaded.module
    versions.insert(0, loaded)  # before it runs, as two files may import each other
    try:
        exec(compile(source, path, "exec"), vars(loaded.module))
    except BaseException as error:
        versions.remove(loaded)
        if not isinstance(error, Exception):
            raise
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path
        ]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        raise InputError(f"{path}, line {line}: {kind}{error}") from None
    return loaded


def loaded_files() -> tuple[str, ...]:
    return tuple(_loaded)


def sources_of(paths: Iterable[str]) -> dict[str, str]:
    """What a worker needs to load these plug-ins as they were last loaded here."""
    return {
        each: text
        for path in paths
        for loaded in _loaded.get(path, [])[:1]
        for each, text in loaded.sources.items()
    }
