"""The heuristic's weights, and what it thinks in. A POINT of worth is about one damage or threat."""

from typing import Annotated

from evenodds.engine.records import I32, I64, Flag, Vec
from evenodds.engine.strategy import Mind, parameter
from evenodds.games.champions.state import FACES, SEATS

POINT = 100
DECISIVE = 100_000
PLANNED = 16  # cards of a hand that a plan looks at
BUDGET = 24


class Weights(Mind):
    damage: I32 = parameter(106, "The worth of 1 damage to the villain.", 20, 400)
    haste: I32 = parameter(-1, "What it gains for each round that is left to play.", -30, 30)
    threat: I32 = parameter(131, "The worth of 1 threat on a main scheme that is safe.", 0, 300)
    alarm: I32 = parameter(46, "What that gains for each threat into the danger zone.", 0, 150)
    margin: I32 = parameter(5, "The danger zone begins this far below the target, for each player.", 0, 8)
    health: I32 = parameter(105, "The worth of 1 hit point of a healthy hero.", 0, 220)
    fear: I32 = parameter(12, "What that gains for each hit point below the safe level.", 0, 80)
    cushion: I32 = parameter(1, "The safe level, over the attacks that are coming.", 0, 12)
    card: I32 = parameter(238, "The worth of a card in hand.", 30, 400)
    action: I32 = parameter(382, "The worth of an alter-ego's being ready.", 50, 700)
    minion: I32 = parameter(
        85, "The worth of defeating a minion, for each point of power and round.", 10, 200
    )
    side_scheme: I32 = parameter(138, "The percentage weight of side schemes.", 0, 250)
    pool: I32 = parameter(169, "The worth of 1 threat on a permanent side scheme.", 0, 350)
    tier: I32 = parameter(118, "The worth of keeping it under a level that some card names.", 0, 600)
    build: I32 = parameter(124, "The percentage weight of lasting upgrades and supports.", 0, 250)
    ally: I32 = parameter(179, "The percentage weight of allies.", 20, 400)
    pace: I32 = parameter(7, "The damage that each player expects to deal in a round.", 2, 15)
    keep: I32 = parameter(272, "A card worth less than this over its cost is not held.", 0, 800)
    rest: I32 = parameter(520, "A bias towards ending the turn as alter-ego.", -400, 1200)
    patience: I32 = parameter(3, "What threat gains in worth for each round that is left to play.", 0, 40)
    endurance: I32 = parameter(2, "What a hit point gains for each round that is left to play.", 0, 40)
    idle_pool: I32 = parameter(132, "The worth of such threat when no card in play asks about it.", 0, 250)
    crisis: I32 = parameter(71, "The percentage weight of the threat that a crisis icon shields.", 0, 400)
    prelate: I32 = parameter(209, "The added worth of each hit point of a minion with victory.", 0, 400)
    nuisance: I32 = parameter(155, "The harm of an attachment or an obligation, for a round.", 0, 400)
    ready: I32 = parameter(83, "The percentage of a basic power that readying is worth.", 20, 200)
    tempo: I32 = parameter(29, "The worth of +1 to a power for this phase.", 10, 150)
    cover: I32 = parameter(60, "The percentage of an attack that an ally is expected to take.", 0, 120)
    recover: I32 = parameter(232, "Recover when the healing is worth more than this.", 0, 600)
    gadget: I32 = parameter(77, "The percentage weight of an upgrade or support that is used up.", 0, 250)
    squeeze: I32 = parameter(3, "What threat gains for each 1 by which the scheme would win the race.", 0, 20)
    strain: I32 = parameter(2, "What a hit point gains for each 1 that the hero would lack in it.", 0, 20)
    inflow: I32 = parameter(17, "Threat that each player lets in each round, in tenths.", 0, 50)
    knack: I32 = parameter(83, "The percentage weight of an alter-ego's own ability.", 0, 500)
    hand: I32 = parameter(71, "The worth of 1 more hand size, in a change of form.", 0, 400)
    charge: I32 = parameter(184, "The worth of a counter on a player's own card.", 0, 400)
    stack: I32 = parameter(59, "The percentage of a card's worth that counts on top of the deck.", 0, 200)
    fetch: I32 = parameter(29, "The percentage of a card's worth that counts on taking it into hand.", 0, 200)
    leftover: I32 = parameter(42, "The percentage of a card's worth that is lost on discarding it.", 0, 150)
    price: I32 = parameter(112, "What each resource of its cost takes off a card's worth in hand.", 20, 250)
    caution: I32 = parameter(85, "The percentage weight of a hero's hit points when under attack.", 0, 400)
    shelter: I32 = parameter(46, "That weight for the damage that a change of form avoids.", 0, 150)
    exposure: I32 = parameter(57, "The percentage weight of the threat that it lets in.", 0, 300)
    respite: I32 = parameter(60, "The percentage weight of the recovery that it allows.", 0, 200)
    sacrifice: I32 = parameter(155, "The percentage of an ally's worth that counts against a block.", 0, 300)
    average: I32 = parameter(216, "What an unknown card is worth over its cost.", 0, 700)
    duty: I32 = parameter(78, "The worth of removing an obligation from the game.", -300, 600)
    retreat: I32 = parameter(365, "The worth of a free change to alter-ego.", -500, 800)
    waste: I32 = parameter(179, "The harm of each resource that is overpaid.", 0, 600)
    hoard: I32 = parameter(23, "The percentage of a card's worth that counts against paying with it.", 0, 150)
    toll: I32 = parameter(186, "The percentage weight of damage that a hero brings on themselves.", 0, 300)
    focus: I32 = parameter(1, "The added worth of each damage to a villain who is nearly down.", 0, 150)
    bulk: I32 = parameter(150, "The preference for paying with cards of several icons.", 0, 400)
    icon: I32 = parameter(147, "The worth of a resource icon in hand.", 30, 300)
    bypass: I32 = parameter(
        75, "The percentage worth of an attack that must wait for a guard to fall.", 0, 100
    )
    last_use: I32 = parameter(187, "The cost of using an ally's last hit point, which could block.", 0, 800)
    perk: I32 = parameter(103, "The percentage weight of what an ally's own text adds to its power.", 0, 200)
    shed: I32 = parameter(306, "The worth of getting rid of a stun or a confusion.", 0, 600)
    mulligan: I32 = parameter(
        41, "The percentage of an event's worth that counts in the opening hand.", 0, 150
    )
    brink: I32 = parameter(3424, "The harm of threat that the next villain phase would complete.", 0, 6000)
    early_stage: I32 = parameter(31, "The percentage weight of threat when completion does not lose.", 0, 150)
    reprieve: I32 = parameter(7, "That weight when it brings the villain's next stage.", 0, 80)
    siege: I32 = parameter(139, "The percentage weight of allies while the villain cannot fall.", 50, 300)
    weary: I32 = parameter(0, "A hero with this few hit points is expected to change form.", 0, 12)
    death: I32 = parameter(2475, "The harm of a hero's defeat.", 200, 8000)
    block: I32 = parameter(0, "The worth of an ally's last hit point, as a block.", 0, 800)
    ally_use: I32 = parameter(115, "The worth of each point of power that an ally has yet to use.", 20, 250)
    wear: I32 = parameter(58, "The percentage of an ally's loss that counts against using it.", 0, 120)
    guard: I32 = parameter(124, "The added worth of each hit point of a minion that is in the way.", 0, 300)
    share: I32 = parameter(72, "The percentage credit for part of a minion or a side scheme.", 20, 120)
    hurry: I32 = parameter(
        850, "The worth of a side scheme that stands between players and villain.", 0, 4000
    )
    knockout: I32 = parameter(4, "The worth of damage to a villain whose defeat would be cancelled.", 0, 150)
    finish: I32 = parameter(272, "The added worth of a villain's last hit point.", 0, 800)
    race: I32 = parameter(24, "How fast damage gains in worth over the last two rounds.", 0, 40)
    stun: I32 = parameter(127, "The worth of each point of an attack that a stun stops.", 20, 300)
    confuse: I32 = parameter(123, "The worth of each point of a scheme that a confusion stops.", 10, 300)
    ping: I32 = parameter(296, "The worth of removing a tough card.", 20, 500)
    defend: I32 = parameter(235, "The cost of defending, over the basic power that is lost.", -200, 700)
    stay: I32 = parameter(4236, "How much better alter-ego must be, to stay so for a whole turn.", 0, 8000)
    reaction: I32 = parameter(73, "The worth of a card that is spent outside the turn.", 0, 250)
    thrift: I32 = parameter(6, "The worth of a resource that a plan leaves unspent.", 0, 120)
    hazard: I32 = parameter(496, "The harm of a hazard icon, for a round.", 50, 900)
    acceleration: I32 = parameter(73, "The harm of an acceleration icon, for a round.", 20, 500)
    mission: I32 = parameter(40, "The percentage weight of a side mission against the villain.", 0, 300)
    final_mission: I32 = parameter(250, "That weight for the mission that decides the campaign.", 0, 1000)
    readiness: I32 = parameter(100, "Make attempts once the allies there promise this percentage.", 30, 250)


class Sketch:
    """What a face is worth in a typical position, read once from its abilities."""

    once: I32
    each_round: I32
    fuelled: Flag  # its action costs a resource card
    opener: Flag  # it does more as the first card of a round
    on_attack: I32  # what its own text adds to a basic attack
    on_thwart: I32
    parting: I32  # of its When Defeated
    watches: I32  # the face whose threat its abilities ask about
    levels: I64  # a bit for each amount that they name
    early: Flag  # it finds cards or strengthens characters, so it comes before other plays
    readies: Flag
    punishes_blocks: Flag  # it answers an ally's defeat


class Thoughts:
    sketches: Annotated[Vec[Sketch], FACES]
    # The position, as `survey` sees it:
    rounds_left: I32  # in tenths
    villain_left: I32
    damage: I32  # the worth of 1, with the race for the last hit points
    threat: I32  # the worth of 1, this far from the end
    health: Annotated[Vec[I32], SEATS]
    incoming: I32  # threat, in the next villain phase
    counted: I32  # the part of it that is for the deciding player's own change of form
    attacks: Annotated[Vec[I32], SEATS]  # damage that each player faces
    schemes: Annotated[Vec[I32], SEATS]  # threat that each would let in as alter-ego
    block_penalty: I32
    stage_weight: I32  # of threat, in percent, if completing the main scheme does not lose; else -1
    protected: Flag  # the villain's defeat would be cancelled
    premature: Flag  # it would lose the campaign
    mission_weight: I32
    mission_promise: I32  # the allies' expected work, as a percentage of what is needed
    planning: Flag  # tough cards and exhaustion will have changed by the time that the card is played
    milled: I32  # cards that the program being appraised has discarded
    leaving: Flag  # the hero means to end this turn as alter-ego
    # The plan for the hand:
    payment: I64  # what it could be paid with, as bits of a scope
    count: I32
    cards: Annotated[Vec[I32], PLANNED]
    worths: Annotated[Vec[I32], PLANNED]
    to_mission: Annotated[Vec[Flag], PLANNED]
    hindered: Flag  # it has an event that a status card would cancel
    fuelling: Flag  # it has a resource card for an action in play
    chosen: I32  # a bit for each
    best: Annotated[Vec[I32], BUDGET + 1]
    sets: Annotated[Vec[I32], BUDGET + 1]
