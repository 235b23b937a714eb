"""The heuristic's weights, and what it thinks in. A POINT of worth is about one damage or threat."""

from typing import Annotated

from evenodds.engine.choices import MAX_CHOICES
from evenodds.engine.compiling import inline
from evenodds.engine.records import I8, I16, I32, I64, Flag, Vec
from evenodds.engine.strategy import Mind, parameter
from evenodds.games.champions.state import FACES, SEATS

POINT = 100
DECISIVE = 100_000
PLANNED = 16  # cards of a hand that a plan looks at
BUDGET = 24  # resources that a plan spends
SKETCHES = 1300


class Weights(Mind):
    # Damage
    damage: I32 = parameter(103, "The worth of 1 damage to the villain.", 20, 400)
    race: I32 = parameter(24, "How fast damage gains in worth over the last two rounds.", 0, 40)
    finish: I32 = parameter(236, "The added worth of a villain's last hit point.", 0, 800)
    pace: I32 = parameter(7, "The damage that each player expects to deal in a round.", 2, 15)
    ping: I32 = parameter(297, "The worth of removing a tough card.", 20, 500)
    knockout: I32 = parameter(3, "The worth of damage to a villain whose defeat would be cancelled.", 0, 150)
    minion: I32 = parameter(
        83, "The worth of defeating a minion, for each point of power and round.", 10, 200
    )
    guard: I32 = parameter(116, "The added worth of each hit point of a minion that is in the way.", 0, 300)
    prelate: I32 = parameter(204, "The added worth of each hit point of a minion with victory.", 0, 400)
    share: I32 = parameter(68, "The percentage credit for part of a minion or a side scheme.", 20, 120)
    bypass: I32 = parameter(
        73, "The percentage worth of an attack that must wait for a guard to fall.", 0, 100
    )
    stun: I32 = parameter(128, "The worth of each point of an attack that a stun stops.", 20, 300)
    confuse: I32 = parameter(126, "The worth of each point of a scheme that a confusion stops.", 10, 300)

    # Threat
    threat: I32 = parameter(157, "The worth of 1 threat on a main scheme that is safe.", 0, 300)
    alarm: I32 = parameter(46, "What that gains for each threat into the danger zone.", 0, 150)
    margin: I32 = parameter(5, "The danger zone begins this far below the target, for each player.", 0, 8)
    brink: I32 = parameter(3387, "The harm of threat that the next villain phase would complete.", 0, 6000)
    early_stage: I32 = parameter(38, "The percentage weight of threat when completion does not lose.", 0, 150)
    reprieve: I32 = parameter(9, "That weight when it brings the villain's next stage.", 0, 80)
    side_scheme: I32 = parameter(144, "The percentage weight of side schemes.", 0, 250)
    hazard: I32 = parameter(522, "The harm of a hazard icon, for a round.", 50, 900)
    acceleration: I32 = parameter(90, "The harm of an acceleration icon, for a round.", 20, 500)
    crisis: I32 = parameter(65, "The percentage weight of the threat that a crisis icon shields.", 0, 400)
    hurry: I32 = parameter(
        722, "The worth of a side scheme that stands between players and villain.", 0, 4000
    )
    wall: I32 = parameter(2200, "The worth of a side scheme that makes the villain invulnerable.", 0, 6000)
    pool: I32 = parameter(176, "The worth of 1 threat on a permanent side scheme.", 0, 350)
    tier: I32 = parameter(118, "The worth of keeping it under a level that some card names.", 0, 600)
    idle_pool: I32 = parameter(145, "The worth of 1 there when no card in play asks about it.", 0, 250)
    nuisance: I32 = parameter(171, "The harm of an attachment or an obligation, for a round.", 0, 400)
    duty: I32 = parameter(82, "The worth of removing an obligation from the game.", -300, 600)

    # Hit points and defense
    health: I32 = parameter(109, "The worth of 1 hit point of a healthy hero.", 0, 220)
    strain: I32 = parameter(3, "What it gains for each 1 that the hero will lack by the end.", 0, 20)
    fear: I32 = parameter(17, "What that gains for each hit point below the safe level.", 0, 80)
    cushion: I32 = parameter(0, "The safe level, over the attacks that are coming.", 0, 12)
    death: I32 = parameter(2489, "The harm of a hero's defeat.", 200, 8000)
    caution: I32 = parameter(83, "The percentage weight of a hero's hit points when under attack.", 0, 400)
    defend: I32 = parameter(272, "The cost of defending, over the basic power that is lost.", -200, 700)
    sacrifice: I32 = parameter(169, "The percentage of an ally's worth that counts against a block.", 0, 300)
    toll: I32 = parameter(171, "The percentage weight of damage that a hero brings on themselves.", 0, 300)
    reaction: I32 = parameter(71, "The worth of a card that is spent outside the turn.", 0, 250)
    recover: I32 = parameter(257, "Recover when the healing is worth more than this.", 0, 600)

    # Allies and basic powers
    ally: I32 = parameter(179, "The percentage weight of allies.", 20, 400)
    ally_use: I32 = parameter(116, "The worth of each point of power that an ally has yet to use.", 20, 250)
    siege: I32 = parameter(132, "The percentage weight of allies while the villain cannot fall.", 50, 300)
    wear: I32 = parameter(56, "The percentage of an ally's loss that counts against using it.", 0, 120)
    last_use: I32 = parameter(202, "The cost of using an ally's last hit point, which could block.", 0, 800)
    perk: I32 = parameter(107, "The percentage weight of what an ally's own text adds to its power.", 0, 200)
    ready: I32 = parameter(79, "The percentage of a basic power that readying is worth.", 20, 200)
    tempo: I32 = parameter(32, "The worth of +1 to a power for this phase.", 10, 150)
    action: I32 = parameter(364, "The worth of an alter-ego's being ready.", 50, 700)
    shed: I32 = parameter(319, "The worth of getting rid of a stun or a confusion.", 0, 600)

    # Cards
    card: I32 = parameter(242, "The worth of a card in hand.", 30, 400)
    icon: I32 = parameter(157, "The worth of a resource icon in hand.", 30, 300)
    price: I32 = parameter(105, "What each resource of its cost takes off a card's worth in hand.", 20, 250)
    average: I32 = parameter(257, "What an unknown card is worth over its cost.", 0, 700)
    keep: I32 = parameter(265, "A card worth less than this over its cost is not held.", 0, 800)
    mulligan: I32 = parameter(
        38, "The percentage of an event's worth that counts in the opening hand.", 0, 150
    )
    build: I32 = parameter(119, "The percentage weight of lasting upgrades and supports.", 0, 250)
    gadget: I32 = parameter(83, "The percentage weight of an upgrade or support that is used up.", 0, 250)
    charge: I32 = parameter(179, "The worth of a counter on a player's own card.", 0, 400)
    fetch: I32 = parameter(22, "The percentage of a card's worth that counts on taking it into hand.", 0, 200)
    stack: I32 = parameter(64, "The percentage of a card's worth that counts on top of the deck.", 0, 200)
    leftover: I32 = parameter(41, "The percentage of a card's worth that is lost on discarding it.", 0, 150)
    bulk: I32 = parameter(143, "The preference for paying with cards of several icons.", 0, 400)
    waste: I32 = parameter(171, "The harm of each resource that is overpaid.", 0, 600)
    hoard: I32 = parameter(21, "The percentage of a card's worth that counts against paying with it.", 0, 150)

    # Changing form
    rest: I32 = parameter(567, "A bias towards ending the turn as alter-ego.", -400, 1200)
    stay: I32 = parameter(4101, "How much better alter-ego must be, to stay so for a whole turn.", 0, 8000)
    retreat: I32 = parameter(371, "The worth of a free change to alter-ego.", -500, 800)
    hand: I32 = parameter(85, "The worth of 1 more hand size, in a change of form.", 0, 400)
    knack: I32 = parameter(89, "The percentage weight of an alter-ego's own ability.", 0, 500)
    shelter: I32 = parameter(45, "The percentage weight of the damage that a change avoids.", 0, 150)
    cover: I32 = parameter(60, "The percentage of an attack that an ally is expected to take.", 0, 120)
    exposure: I32 = parameter(61, "The percentage weight of the threat that it lets in.", 0, 300)
    respite: I32 = parameter(59, "The percentage weight of the recovery that it allows.", 0, 200)

    # The campaign
    mission: I32 = parameter(40, "The percentage weight of a side mission against the villain.", 0, 1000)
    grave_mission: I32 = parameter(
        350, "Its weight if failure has a lasting penalty, and a retry is left.", 0, 1000
    )
    final_mission: I32 = parameter(500, "The weight of the mission that decides the campaign.", 0, 2000)
    readiness: I32 = parameter(70, "Make attempts once the allies there promise this percentage.", 30, 250)
    impatience: I32 = parameter(5, "What each round takes off the promise that an attempt needs.", 0, 30)
    enough: I32 = parameter(110, "Send no more allies once they promise this percentage.", 50, 400)


class Sketch:
    """What a face is worth in a typical position, read once from its abilities."""

    levels: I64  # a bit for each amount of threat that its abilities name
    once: I32
    each_round: I32
    on_attack: I32  # what its own text adds to a basic attack
    on_thwart: I32
    parting: I32  # of its When Defeated
    watches: I16  # the face whose threat it asks about
    fuelled: Flag  # its action costs a resource card
    opener: Flag  # it does more as the first card of a round
    early: Flag  # it finds cards or strengthens characters, so it comes before other plays
    readies: Flag
    punishes_blocks: Flag  # it answers an ally's defeat


class Sketchbook:
    """Faces that are alike share a sketch, which keeps this small enough for a GPU's thread."""

    places: Annotated[Vec[I16], FACES]
    sketches: Annotated[Vec[Sketch], SKETCHES]


class Thoughts:
    book: Sketchbook
    # The position, as `survey` sees it:
    rounds_left: I32  # in tenths
    turns_left: I32
    villain_left: I32
    damage: I32  # the worth of 1, with the race for the last hit points
    health: Annotated[Vec[I32], SEATS]
    incoming: I32  # threat, in the next villain phase
    attacks: Annotated[Vec[I32], SEATS]  # damage that each player faces
    schemes: Annotated[Vec[I32], SEATS]  # threat that each would let in as alter-ego
    block_penalty: I32  # UNKNOWN until it is asked for
    stage_weight: I32  # of threat, in percent, if completing the main scheme does not lose; else -1
    protected: Flag  # the villain's defeat would be cancelled
    premature: Flag  # it would lose the campaign
    mission_weight: I32
    mission_promise: I32  # the allies' expected work, as a percentage of what is needed
    needs_attack: Flag  # the allies there lack ATK more than THW
    planning: Flag  # tough cards and exhaustion will have changed by the time that the card is played
    milled: I32  # cards that the program being appraised has discarded
    leaving: Flag  # the hero means to end this turn as alter-ego
    ranks: Annotated[Vec[I8], MAX_CHOICES]  # on a turn, the highest that each choice can have
    # The plan for the hand:
    planned: Flag
    payment: I64  # what it could be paid with, as bits of a scope
    count: I32
    cards: Annotated[Vec[I32], PLANNED]
    worths: Annotated[Vec[I32], PLANNED]
    to_mission: Annotated[Vec[Flag], PLANNED]
    chosen: I32  # a bit for each
    best: Annotated[Vec[I32], BUDGET + 1]
    sets: Annotated[Vec[I32], BUDGET + 1]


@inline
def sketch_of(t: Thoughts, face: int) -> Sketch:
    return t.book.sketches[t.book.places[face]]
