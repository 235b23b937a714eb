"""The `odds` command. Every start of the command line loads this module, so it imports the rest late."""

import json
import secrets
import sys
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Context, Option

from evenodds.shell import joined, option_words

Count = Annotated[int, Option(metavar="N", help="Misses that may be rerolled, all picked together.")]
Power = Annotated[int, Option(metavar="N", help="Power to spend on superpowers, beyond the attack's cost.")]
NOT_OPTIONS = ("attacker", "defender", "as_json")


def odds(
    context: Context,
    attacker: Annotated[str | None, Argument(help="A Crisis Protocol character.")] = None,
    defender: Annotated[str | None, Argument(help="Its target.")] = None,
    using: Annotated[str | None, Option(metavar="NAME", help="The attack; by default the first.")] = None,
    attack: Annotated[int | None, Option(metavar="N", help="Attack dice, in place of an attacker.")] = None,
    defence: Annotated[
        int | None,
        Option("--defence", "--defense", metavar="N", help="Defence dice, in place of a defender."),
    ] = None,
    attack_rerolls: Count = 0,
    defence_rerolls: Count = 0,
    cover: Annotated[bool, Option("--cover", help="The defender has cover.")] = False,
    stamina: Annotated[int | None, Option(metavar="N", help="The defender's stamina left.")] = None,
    injured: Annotated[bool, Option("--injured", help="The defender is on its injured side.")] = False,
    attacker_power: Power = 0,
    defender_power: Power = 0,
    games: Annotated[str, Option(metavar="N", help="Attacks to sample, as 5000 or 1e6.")] = "100000",
    seed: Annotated[int | None, Option(metavar="N", help="Drawn and printed if not given.")] = None,
    content: Annotated[
        list[str] | None, Option(metavar="PATH", help="Files to lay over the content.")
    ] = None,
    set: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="Any content value.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Crisis Protocol: how much damage does one attack deal?"""
    import evenodds
    from evenodds.games.crisis_protocol import odds as sampler

    try:
        count = float(games.replace(",", ""))
    except ValueError:
        count = 0.5
    if not count.is_integer():
        raise evenodds.InputError(f"--games: {games!r} is not a whole number.")
    result = sampler.odds(
        attacker,
        defender,
        using=using,
        attack=attack,
        defence=defence,
        attack_rerolls=attack_rerolls,
        defence_rerolls=defence_rerolls,
        cover=cover,
        stamina=stamina,
        injured=injured,
        attacker_power=attacker_power,
        defender_power=defender_power,
        games=int(count),
        seed=secrets.randbelow(10**9) if seed is None else seed,
        content=evenodds.content("crisis-protocol", content=content, set=set) if content or set else None,
    )
    summary = {"mean": result.mean, "low": result.mean - result.margin, "high": result.mean + result.margin}
    print(json.dumps(asdict(result) | summary) if as_json else result)
    given = {name: value for name, value in context.params.items() if name not in NOT_OPTIONS and value}
    pools = {"attack": attack, "defence": defence, "stamina": stamina}  # for which 0 is not the default
    words = [*filter(None, [attacker, defender]), *option_words(given | pools | {"seed": result.seed})]
    print(f"To repeat: evenodds odds {joined(words)}", file=sys.stderr)


COMMANDS = {"odds": odds}
