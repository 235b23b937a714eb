"""The options and tables that a designer edits. Lengths are in inches."""

from typing import Literal

from evenodds.engine.content import REQUIRED, Content, Entry, Options, Part, setting

Seat = Literal["rolled", "seat-1", "seat-2"]
Side = Literal["both", "healthy", "injured"]
Form = Literal["both", "normal", "transformed"]
Words = tuple[str, ...]
EFFECT = "Its abilities, one to a line."
CODE = "The eight digits that roster builders know it by."
VERSION = "The month of the card's printing or update."


class CrisisOptions(Options):
    players: int = setting(2, "Seats at the table.", 2, 2)
    max_rounds: int = setting(100, "A game still going after this many rounds is unfinished.", 1, 100)
    roster_1: str = setting("avengers-2019", "Seat 1's row of `rosters`.")
    roster_2: str = setting("cabal-2019", "Seat 2's row of `rosters`.")
    squad_1: Words = setting((), "Seat 1's squad, in place of a choice from its roster.", together=True)
    squad_2: Words = setting((), "Seat 2's squad, in place of a choice from its roster.", together=True)
    tactics_1: Words = setting(
        (), "Seat 1's tactics cards, in place of a choice from its roster.", together=True
    )
    tactics_2: Words = setting(
        (), "Seat 2's tactics cards, in place of a choice from its roster.", together=True
    )
    squads: Literal["chosen", "random", "affiliated"] = setting(
        "chosen",
        "Squads are chosen from the rosters; or dealt from all the characters, with all the tactics to choose "
        "from; or dealt so that each has a leader and its affiliation.",
    )
    secure: str = setting("", "The Secure crisis, in place of the draft.")
    extract: str = setting("", "The Extraction crisis, in place of the draft.")
    threat: int = setting(0, "The maximum threat; 0 leaves it to the mission.", 0, 40, plausible=(0, 0))
    layout: str = setting("city", "The rows of `terrain` with this layout are on the table.")
    scatter_terrain: bool = setting(False, "Put the layout's features in random places for each game.")
    draft_priority: Seat = setting("rolled", "Who has priority for the mission and deployment.")
    round_priority: Seat = setting("rolled", "Who has priority in round 1.")
    second_player_points: int = setting(
        0, "A house rule: points for the seat without priority in round 1.", 0, 10
    )
    points_to_win: int = setting(16, "The victory points that win at once.", 1, 100)
    last_round: int = setting(6, "After this round the leader wins.", 1, 50)
    draw_round: int = setting(12, "A game still tied after this round is a draw.", 1, 100)
    max_power: int = setting(10, "The most Power that a character can have.", 1, 30)
    round_power: int = setting(1, "Power gained in each Power Phase.", 0, 10)
    actions: int = setting(2, "Actions in an activation.", 1, 5)
    tactics_taken: int = setting(5, "The most tactics cards that a squad takes.", 0, 10)
    collision_damage: int = setting(3, "The damage that a character dodges in a collision.", 0, 10)
    collision_by_size: bool = setting(
        False, "Dodge the size of what was thrown plus 1, in place of `collision_damage`.", ruling=True
    )
    deploy_touching: bool = setting(
        False, "Any part of a base within Range 3 of the edge is enough to deploy.", ruling=True
    )
    dazed_keep_power: bool = setting(True, "A dazed character keeps its Power.", ruling=True)
    ranges: tuple[float, ...] = setting((1, 3, 6, 8, 10), "The lengths of Ranges 1 to 5.", source="public")
    short_tool: float = setting(3.375, "The length of the Short tool.", 1, 20, step=0.125, source="public")
    medium_tool: float = setting(5, "The length of the Medium tool.", 1, 20, step=0.125, source="public")
    long_tool: float = setting(7.25, "The length of the Long tool.", 1, 20, step=0.125, source="public")


class CharacterRow(Entry):
    alter_ego: str = setting("", "No squad has the same one twice.")
    code: str = setting("", CODE)
    version: str = setting("", VERSION)
    affiliations: Words = setting((), "The affiliations that list it.")
    threat: int = setting(REQUIRED, "What it costs in a squad.", 0, 20)
    base: int = setting(35, "The base's diameter in millimetres.", 20, 100)
    size: int = setting(2, "Its size.", 1, 5)
    speed: Literal["short", "medium", "long"] = setting("medium", "Its movement tool.")
    physical: int = setting(REQUIRED, "Physical defence.", 0, 12)
    energy: int = setting(REQUIRED, "Energy defence.", 0, 12)
    mystic: int = setting(REQUIRED, "Mystic defence.", 0, 12)
    stamina: int = setting(REQUIRED, "Stamina on the healthy side.", 1, 99)
    injured_stamina: int = setting(0, "Stamina on the injured side; 0 for the same as `stamina`.", 0, 99)
    traits: Words = setting((), "Such as flight, wall-crawler and stealth.")
    immune: Words = setting((), "Conditions that it cannot gain.")
    immune_transformed: Words = setting((), "Further conditions that it cannot gain while transformed.")
    parent: str = setting("", "For a grunt, the character that brings it.")


class CharacterCard(Part):
    side: Side = setting("both", "The side of the character's card that has it.")
    form: Form = setting("both", "The form of the character that has it.")


class AttackRow(CharacterCard):
    character: str = setting("", "Whose attack it is. One that only an ability grants has none.")
    type: tuple[Literal["physical", "energy", "mystic"], ...] = setting(
        REQUIRED, "One, or a choice of several."
    )
    range: int = setting(REQUIRED, "Its range.", 1, 5)
    strength: int = setting(REQUIRED, "Its dice.", 1, 30)
    cost: int = setting(0, "Its cost in Power.", 0, 10)
    shape: Literal["single", "beam", "area"] = setting("single", "What it reaches.")
    ignores_sight: bool = setting(False, "It needs no line of sight.")
    ignores_cover: bool = setting(False, "The defender gets no cover.")
    effect: str = setting("", EFFECT)


class PowerRow(CharacterCard):
    character: str = setting(REQUIRED, "Whose superpower it is.")
    kind: Literal["superpower", "innate", "leadership"] = setting(
        "superpower", "An active or reactive superpower, an innate one, or a leadership."
    )
    affiliation: str = setting("", "The affiliation that a leadership needs.")
    effect: str = setting(REQUIRED, EFFECT)


class TacticRow(Part):
    code: str = setting("", CODE)
    version: str = setting("", VERSION)
    affiliation: str = setting("", "The affiliation that the squad needs.")
    restricted: bool = setting(False, "On the restricted list of 2024.")
    effect: str = setting(REQUIRED, EFFECT)


class CrisisRow(Entry):
    code: str = setting("", CODE)
    version: str = setting("", VERSION)
    also_named: Words = setting((), "Other spellings that rosters use.")
    type: Literal["secure", "extract"] = setting(REQUIRED, "The deck that it belongs to.")
    threat: int = setting(REQUIRED, "Its maximum threat.", 1, 40)
    x: tuple[float, ...] = setting(REQUIRED, "Each token's distance from the left edge.")
    y: tuple[float, ...] = setting(REQUIRED, "Each token's distance from the priority player's edge.")
    scoring: Literal["secured", "controlled", "held"] = setting(REQUIRED, "Which tokens score.")
    points: int = setting(1, "Points for each.", 0, 16)
    far_points: int = setting(0, "Further points for a token in the opponent's half.", 0, 16)
    max_held: int = setting(0, "The most tokens that a character can hold; 0 for any number.", 0, 8)
    surcharge: int = setting(0, "Further Power to interact, for each token held.", 0, 10)
    holder_traits: Words = setting((), "Traits of a character that holds a token.")
    effect: str = setting("", EFFECT)


class RosterRow(Entry):
    characters: Words = setting(REQUIRED, "Up to 10.", together=True)
    tactics: Words = setting((), "Up to 10.", together=True)
    crises: Words = setting(REQUIRED, "Up to 5 of each type.")


class TerrainRow(Entry):
    layout: str = setting("city", "The layout that it is part of.")
    size: int = setting(REQUIRED, "Its size.", 1, 5, plausible=(1, 1))
    x: float = setting(
        REQUIRED, "Its centre's distance from the west edge.", 0, 36, step=0.25, plausible=(1, 1)
    )
    y: float = setting(
        REQUIRED, "Its centre's distance from the south edge.", 0, 36, step=0.25, plausible=(1, 1)
    )
    width: float = setting(REQUIRED, "From west to east.", 0.25, 18, step=0.25, plausible=(0.75, 1.25))
    depth: float = setting(REQUIRED, "From south to north.", 0.25, 18, step=0.25, plausible=(0.75, 1.25))
    interactive: bool = setting(True, "It can be thrown and destroyed.")


class CrisisContent(Content):
    options: CrisisOptions
    characters: dict[str, CharacterRow]
    attacks: dict[str, AttackRow]
    powers: dict[str, PowerRow]
    tactics: dict[str, TacticRow]
    crises: dict[str, CrisisRow]
    rosters: dict[str, RosterRow]
    terrain: dict[str, TerrainRow]
