"""Marvel Crisis Protocol: what the game declares."""

from pathlib import Path

from evenodds.engine.content import printed_name
from evenodds.engine.game import Column, Game, Lever, Order, Parts, Tally
from evenodds.engine.strategy import Strategy
from evenodds.errors import squash
from evenodds.games.crisis_protocol.components import CrisisRules
from evenodds.games.crisis_protocol.evaluation import evaluate
from evenodds.games.crisis_protocol.factors import FACTORS
from evenodds.games.crisis_protocol.flow import apply, legal_choices, outcome, redeal, setup
from evenodds.games.crisis_protocol.heuristic import play_for_points
from evenodds.games.crisis_protocol.lineups import TABLES, in_play
from evenodds.games.crisis_protocol.narration import SQUARES, TEMPLATES, Event
from evenodds.games.crisis_protocol.outlook import Thoughts, Weights, prepare
from evenodds.games.crisis_protocol.packing import pack
from evenodds.games.crisis_protocol.rosters import read_rosters, roster_warnings
from evenodds.games.crisis_protocol.schema import CrisisContent
from evenodds.games.crisis_protocol.state import Battle, BattleRow, Choice, Ending
from evenodds.games.crisis_protocol.vocabulary import VOCABULARY

PICTURES = "evenodds.games.crisis_protocol.pictures"


def _notes(content: CrisisContent) -> list[str]:
    used, versions = in_play(content), []
    for table in TABLES:
        rows = getattr(content, table).items()
        if found := sorted({row.version or "undated" for key, row in rows if f"{table}.{key}" in used}):
            versions.append(f"{table} {' and '.join(found)}")
    armed = {squash(row.character) for row in content.attacks.values()}
    unarmed = [
        f"{printed_name(key, row)} has no attack, and every printed character has. Add rows of attacks."
        for key, row in content.characters.items()
        if squash(key) not in armed
    ]
    return [f"Card versions: {', '.join(versions)}.", *unarmed, *roster_warnings(content)]


CHARTED_ROUNDS = 13
GAME = Game(
    name="crisis-protocol",
    title="Marvel Crisis Protocol",
    state=Battle,
    rules=CrisisRules,
    setup=setup,
    legal=legal_choices,
    apply=apply,
    evaluate=evaluate,
    redeal=redeal,
    choices=Choice,
    endings={
        Ending.POINTS: "points reached",
        Ending.LAST_ROUND: "ahead after the last round",
        Ending.TIE_BROKEN: "tie broken in a later round",
        Ending.WIPED_OUT: "squad wiped out",
        Ending.DRAW: "still tied",
    },
    row=BattleRow,
    outcome=outcome,
    columns={
        "score": Column("Victory points.", per="seat"),
        "character": Column("The squad.", names="character", per="seat"),
        "affiliation": Column("The squad's affiliation, if it has one.", names="affiliation", per="seat"),
        "knocked_out": Column("The squad's characters that were knocked out.", per="seat"),
        "secure": Column("The Secure crisis.", names="crisis"),
        "extract": Column("The Extraction crisis.", names="crisis"),
        "threat": Column("The maximum threat."),
        "draft_priority": Column("The seat with priority for the mission and deployment.", names="holder"),
        "round_priority": Column("The seat with priority in round 1.", names="holder"),
    },
    content=CrisisContent,
    folder=Path(__file__).parent / "content",
    pack=pack,
    presets={
        "core-2019": {},
        "core-2023": {"roster_1": "avengers-2023", "roster_2": "cabal-2023"},
        "mirror": {"roster_1": "core-ten", "roster_2": "core-ten"},
    },
    in_play=in_play,
    vocabulary=VOCABULARY,
    readers={"roster": read_rosters},
    strategies={
        "heuristic": Strategy(
            play_for_points,
            "Plays for points: takes and carries objectives, attacks by expected damage, and prices each ability.",
            Weights,
            Thoughts,
            prepare,
        )
    },
    search_defaults={"iterations": 100, "depth": 12},
    events=TEMPLATES,
    standing="victory points",
    factors=FACTORS,
    levers=[
        Lever("second_player_points", 0, 3, 1, aim="seats"),
        Lever("characters.*.threat", 2, 7, 1, aim="character"),
        Lever("characters.*.stamina", 3, 10, 1, aim="character"),
        Lever("crises.*.threat", 14, 22, 1, aim="crisis"),
    ],
    parts=[
        Parts("tactics", "tactics", held="tactics_brought"),
        Parts("powers", "powers", chosen=False),
        Parts("attacks", "attacks"),
    ],
    orders=[
        Order("round_priority", "Priority in round 1", {"round_priority": "rolled"}),
        Order("draft_priority", "Priority at the draft", {"draft_priority": "rolled"}),
    ],
    tallies={
        "attacks": Tally(Event.ATTACK_USED, "attack", "Attacks made."),
        "powers": Tally(Event.POWER_USED, "power", "Superpowers and leaderships that took effect."),
        "tactics": Tally(Event.TACTIC_USED, "tactic_key", "Tactics cards played."),
        "tactics_brought": Tally(Event.BRINGS, "tactic_key", "Tactics cards taken into a game."),
        "crises": Tally(
            Event.CRISIS_USED, "crisis", "Effects of crises, and interactions with their tokens."
        ),
        "damage": Tally(
            Event.ATTACK_DEALT, "character", "Each character's attacks, and the damage that they dealt."
        ),
        "fielded": Tally(Event.FIELDS, "character", "Squads that had each character."),
        "missions": Tally(Event.CRISIS, "crisis", "Missions that had each crisis."),
        "points": Tally(Event.CRISIS_POINTS, "crisis", "Tokens scored for each crisis, and their points."),
        "falls": Tally(Event.FELL, SQUARES * SQUARES, "The square inch where a character was dazed or KO'd."),
        "leader": Tally(Event.LEADER_POINTS, CHARTED_ROUNDS, "The leader's points after each round."),
        "trailer": Tally(Event.TRAILER_POINTS, CHARTED_ROUNDS, "The other side's points after each round."),
        "positions": Tally(
            Event.STOOD, SQUARES * SQUARES, "The square inch that each base was on, at each Cleanup."
        ),
    },
    notes=_notes,
    pictures=[f"{PICTURES}:{name}" for name in ("positions", "race", "damage", "points")],
    draw_replay=f"{PICTURES}:replay",
)
