"""The damage of one attack, sampled by playing it with the rules and dice of whole games."""

from dataclasses import dataclass

from evenodds.engine.choices import Legal, choice_of
from evenodds.engine.compiling import kernel
from evenodds.engine.content import printed_name
from evenodds.engine.editing import overlay
from evenodds.engine.events import Log
from evenodds.engine.loop import game_key
from evenodds.engine.players import Player
from evenodds.engine.primitives import copy
from evenodds.engine.records import I64, U64, Span, as_numpy, new, new_array
from evenodds.engine.state import Status
from evenodds.engine.table import describe_fault
from evenodds.errors import GameError, InputError, find, match, slug
from evenodds.games.crisis_protocol.attacks import STEALTH_RANGE, declare_attack
from evenodds.games.crisis_protocol.battlefield import inches, put
from evenodds.games.crisis_protocol.components import NONE, SEATS, TABLE, TYPES, CrisisRules
from evenodds.games.crisis_protocol.flow import apply, legal_choices, redeal, resolve
from evenodds.games.crisis_protocol.game import GAME
from evenodds.games.crisis_protocol.heuristic import play_for_points
from evenodds.games.crisis_protocol.lineups import in_play_first
from evenodds.games.crisis_protocol.outlook import Thoughts, Weights
from evenodds.games.crisis_protocol.scene import EMPTY, begin
from evenodds.games.crisis_protocol.schema import CrisisContent
from evenodds.games.crisis_protocol.squads import add_piece, unseal
from evenodds.games.crisis_protocol.state import Battle, Choice, Task
from evenodds.games.crisis_protocol.words import ALL, AttackType, Trait
from evenodds.kit.agenda import resume

ATTACKER, DEFENDER = 0, 1  # both their seats and their pieces
MAX_GAMES = 10**9
MAX_SEED = 2**63 - 1
BATCH = 200_000  # attacks between chances to interrupt
PLAIN = ("plain-attacker", "plain-defender")


@dataclass(frozen=True)
class AttackOdds:
    about: str
    games: int
    seed: int
    damage: list[float]  # the chance of each amount, from 0 up

    @property
    def mean(self) -> float:
        return sum(amount * chance for amount, chance in enumerate(self.damage))

    @property
    def margin(self) -> float:
        """Half the width of the mean's 95% interval."""
        variance = sum((amount - self.mean) ** 2 * chance for amount, chance in enumerate(self.damage))
        return float(1.96 * (variance / self.games) ** 0.5)

    def __str__(self) -> str:
        lines = [
            f"{self.about}: {self.mean:.3f} ± {self.margin:.3f} damage on average "
            f"({self.games:,} attacks, seed {self.seed}).",
            "damage  exactly  at least",
        ]
        for amount, chance in enumerate(self.damage):
            at_least = sum(self.damage[amount:])
            lines.append(f"{amount:6}  {chance:7.2%}  {at_least:8.2%}  {'#' * round(50 * chance)}".rstrip())
        return "\n".join(lines)


@kernel
def _face_off(s: Battle, rules: CrisisRules, attacker: int, defender: int, range_: int, log: Log) -> None:
    """Two characters alone on a bare table, exactly a range apart. A frame that asks lies beneath the attack."""
    for seat in range(SEATS):
        unseal(s.sides[seat])
        add_piece(s, rules, seat, attacker if seat == ATTACKER else defender, NONE, log)
    half = (inches(rules, range_) + s.pieces[ATTACKER].radius + s.pieces[DEFENDER].radius) // 2
    put(s, rules, ATTACKER, TABLE // 2 - half, TABLE // 2)
    put(s, rules, DEFENDER, TABLE // 2 + half, TABLE // 2)
    s.active, s.follower, s.rounds = ATTACKER, NONE, 1
    begin(s, Task.FREE_ATTACK, ATTACKER, EMPTY, ATTACKER)


@kernel
def _sample(
    start: Battle,
    s: Battle,
    rules: CrisisRules,
    attack: int,
    seed: U64,
    first: int,
    count: int,
    legal: Legal,
    mind: Weights,
    scratch: Thoughts,
    log: Log,
    counts: Span[I64],
) -> None:
    for index in range(first, first + count):
        copy(s, start)
        s.key = game_key(seed, index)
        redeal(s, rules, ATTACKER)
        resume(s)
        declare_attack(s, rules, ATTACKER, ATTACKER, attack, False)
        resolve(s, rules, log)
        while s.depth > start.depth and s.status == Status.DECIDING:
            legal.count = 0
            legal_choices(s, rules, legal)
            apply(s, rules, play_for_points(s, rules, legal, mind, scratch), log)
        if s.status == Status.FAULTED:
            return
        counts[s.clashes[1].dealt] += 1


def _whole(value: int, low: int, high: int, what: str) -> int:
    if not low <= value <= high:
        raise InputError(f"{what} is {value}, and must be from {low} to {high:,}.")
    return value


def _with_plain_characters(content: CrisisContent, attack: int, defence: int) -> CrisisContent:
    defences = dict.fromkeys(("physical", "energy", "mystic"), _whole(defence, 1, 12, "--defence"))
    strike = {"type": "physical", "range": 2, "strength": _whole(attack, 1, 30, "--attack")}
    layer = {
        "characters": {key: {"threat": 1, "stamina": ALL, **defences} for key in PLAIN},
        "attacks": {"plain-attack": {"character": PLAIN[ATTACKER], **strike}},
    }
    return overlay(content, layer)


def _attack_key(content: CrisisContent, attacker: str, using: str | None) -> str:
    own = {
        slug(printed_name(key, row)): key
        for key, row in content.attacks.items()
        if find(row.character, [attacker])
    }
    if not own:
        raise InputError(f"{attacker} has no attack.")
    return own[match(using, own, f"attack of {attacker}")] if using else next(iter(own.values()))


def odds(
    attacker: str | None = None,
    defender: str | None = None,
    *,
    using: str | None = None,
    attack: int | None = None,
    defence: int | None = None,
    attack_rerolls: int = 0,
    defence_rerolls: int = 0,
    cover: bool = False,
    stamina: int | None = None,
    injured: bool = False,
    attacker_power: int = 0,
    defender_power: int = 0,
    games: int = 100_000,
    seed: int = 1,
    content: CrisisContent | None = None,
) -> AttackOdds:
    """Sample one attack: between two characters, or with `attack` dice against `defence` dice.

    The characters stand as far apart as the attack allows, with their own superpowers, and `heuristic`
    makes their choices, spending Power freely. `attacker_power` is beyond the attack's cost.
    """
    content, seed = content or GAME.configured(), _whole(seed, 0, MAX_SEED, "--seed")
    if attack is not None and defence is not None and not attacker:
        content, (attacker, defender) = _with_plain_characters(content, attack, defence), PLAIN
    elif not attacker or not defender or attack is not None or defence is not None:
        raise InputError("name an attacker and a defender, or give both --attack and --defence.")
    attacker, defender = (match(each, content.characters, "character") for each in (attacker, defender))
    key = _attack_key(content, attacker, using)
    aids = [
        (attacker, f"modify if attacking: reroll {_whole(attack_rerolls, 0, ALL, '--attack-rerolls')} dice"),
        (
            defender,
            f"modify if defending: reroll {_whole(defence_rerolls, 0, ALL, '--defence-rerolls')} dice",
        ),
        (defender, "pool if defending: gain cover" if cover else ""),
    ]
    powers = {
        f"aid-{n}": {"character": each, "kind": "innate", "effect": text}
        for n, (each, text) in enumerate(aids)
    }
    rules, names = GAME.packed(overlay(content, {"powers": powers}))
    card, row = list(content.attacks).index(key), content.attacks[key]
    pair = [list(in_play_first(content).characters).index(each) for each in (attacker, defender)]
    target = rules.characters[pair[DEFENDER]]

    start, state, log = new(Battle), new(Battle), new(Log)
    range_ = min(row.range, STEALTH_RANGE) if target.traits >> Trait.STEALTH & 1 else row.range
    _face_off(start, rules, pair[ATTACKER], pair[DEFENDER], range_, log)
    striker, struck = start.pieces[ATTACKER], start.pieces[DEFENDER]
    striker.injured, striker.transformed = int(row.side == "injured"), int(row.form == "transformed")
    striker.power = row.cost + _whole(
        attacker_power, 0, max(rules.max_power - row.cost, 0), "--attacker-power"
    )
    struck.injured, struck.power = (
        int(injured),
        _whole(defender_power, 0, rules.max_power, "--defender-power"),
    )
    if stamina is not None:
        struck.damage = target.stamina[struck.injured] - _whole(
            stamina, 1, target.stamina[struck.injured], "--stamina"
        )
    type_ = min((AttackType[each.upper()] for each in row.type), key=target.defence.__getitem__)

    mind, scratch, counts = new(Weights), new(Thoughts), new_array(I64, ALL + 1)
    Player("heuristic", GAME.strategies["heuristic"], {"power": 0}).equip(rules, mind, scratch)
    choice = choice_of(Choice.ATTACK, card, DEFENDER, type_ + TYPES * DEFENDER)
    for first in range(0, _whole(games, 1, MAX_GAMES, "--games"), BATCH):
        count = min(BATCH, games - first)
        _sample(start, state, rules, choice, seed, first, count, new(Legal), mind, scratch, log, counts)
        if state.status == Status.FAULTED:
            raise GameError(describe_fault(GAME, names, state))
    seen = as_numpy(counts)
    attacker_name, defender_name = (names["character"][each] for each in pair)
    about = f"{attacker_name}'s {printed_name(key, row)} against {defender_name}"
    chances = (seen[: seen.nonzero()[0][-1] + 1] / games).tolist()
    return AttackOdds(
        about if attack is None else f"{attack} attack dice against {defence}", games, seed, chances
    )
