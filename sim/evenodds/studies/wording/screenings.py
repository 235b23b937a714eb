"""What `sensitivity` says of a game's numbers."""

from evenodds.studies.shared.screening import Effects
from evenodds.studies.wording.numbers import listing, spread


def claim(effects: Effects) -> str:
    readings = effects.finding.readings
    clear = sorted(
        (at for at in range(len(readings)) if effects.matters(at)), key=lambda at: -effects.sizes[at].value
    )
    if not clear:
        return f"no number is shown to move {readings[0].whose} by more than the tolerance"
    top = readings[clear[0]]
    told = (
        f"raising {top.name} by two thirds of its range moves {top.whose} by {spread(top.estimate, top.unit)}"
    )
    return (
        told
        + f"; {listing([readings[at].name for at in clear[1:]])} also move{'s' * (len(clear) == 2)} it"
        * (len(clear) > 1)
    )
