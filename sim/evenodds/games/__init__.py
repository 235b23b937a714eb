"""The built-in games: each is a folder whose `game` module holds a `GAME`."""

import pkgutil


def built_in_games() -> dict[str, str]:
    """Each game's name, and its package. Nothing is imported."""
    found = pkgutil.iter_modules(__path__)
    return {each.name.replace("_", "-"): f"{__name__}.{each.name}" for each in found if each.ispkg}
