"""The game of known truth, and content for it."""

import tomlkit

from commands import ROOT

RAFFLE = str(ROOT / "tests" / "studies" / "raffle.py")


def content(folder, weights=(), charms=None, **options):
    """A content file with heroes h0, h1 and so on."""
    heroes = {f"h{at}": {"weight": int(weight)} for at, weight in enumerate(weights)}
    path = folder / f"raffle-{len(list(folder.iterdir()))}.toml"
    path.write_text(tomlkit.dumps({"options": options, "heroes": heroes, "charms": charms or {}}))
    return path


def bidders(bids):
    return [f"heuristic:bid={bid}" for bid in bids]
