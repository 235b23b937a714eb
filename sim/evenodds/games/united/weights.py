"""The heuristic's parameters."""

from evenodds.engine.records import I32
from evenodds.engine.strategy import Mind, parameter


class Weights(Mind):
    """In points, of which a useful action is about 100."""

    mission: I32 = parameter(122, "A Thug or Civilian that a Mission counts.", 0, 400)
    threat: I32 = parameter(1389, "Clearing a Threat that a Mission counts.", 0, 2000)
    relief: I32 = parameter(291, "Clearing any Threat.", 0, 500)
    partial: I32 = parameter(28, "The percentage of that which is earned before the last action.", 0, 100)
    herald: I32 = parameter(189, "A hit on the Henchman of the active Mission.", 0, 500)
    soften: I32 = parameter(129, "A hit on the Henchman of a Mission to come.", 0, 300)
    pair: I32 = parameter(818, "A pair of linked actions.", 0, 900)
    villain: I32 = parameter(454, "A hit on a Villain.", 0, 900)
    crowd: I32 = parameter(
        107, "A token taken from a full Location; half as much for each free slot.", 0, 400
    )
    overrun: I32 = parameter(128, "More for any token, where a full board loses.", 0, 300)
    crisis: I32 = parameter(31, "Removing a Crisis token, where they can lose the game.", 0, 400)
    alarm: I32 = parameter(215, "More for it, as they near the limit.", 0, 900)
    shield: I32 = parameter(194, "Removing a Crisis token that shields the Villain.", 0, 900)
    digging: I32 = parameter(261, "A token that lies in the way of that.", 0, 400)
    track: I32 = parameter(395, "A step of the track.", 0, 500)
    wound: I32 = parameter(31, "A card lost from a hand.", 0, 500)
    danger: I32 = parameter(
        42, "The percentage of that which counts for a card that is only at risk.", 0, 300
    )
    chase: I32 = parameter(18, "Each step nearer to a Villain that can be hit.", 0, 300)
    seek: I32 = parameter(29, "Each step nearer to what a Mission or a shield asks for.", 0, 300)
    haven: I32 = parameter(3, "Ending where a Location's effect is open.", 0, 200)
    token: I32 = parameter(129, "An Action token in reserve.", 0, 300)
    leave: I32 = parameter(
        34, "The percentage of the next Hero's turn that counts in choosing a card.", 0, 200
    )
    close: I32 = parameter(210, "The gap between two cards within which that is looked at.", 0, 1000)
    lead: I32 = parameter(
        10, "The percentage of a card's own worth that counts for playing it early.", 0, 200
    )
    focus: I32 = parameter(
        43, "The percentage more for a Mission near its end, if it is the last needed.", 0, 400
    )
    symbol: I32 = parameter(77, "A card's own worth: an attack or heroic symbol.", 0, 200)
    move: I32 = parameter(54, "A card's own worth: a move.", 0, 200)
    wild: I32 = parameter(146, "A card's own worth: a wild.", 0, 300)
    special: I32 = parameter(31, "A card's own worth: a special.", 0, 300)
    lasting: I32 = parameter(94, "Playing a special that lasts.", 0, 600)
    spill: I32 = parameter(68, "More for a token from a full Location, where there is a track.", 0, 600)
    burden: I32 = parameter(95, "A Crisis token on a Hero, where Master Plans feed on them.", 0, 500)
    bystander: I32 = parameter(18, "Ending beside a Civilian, where Master Plans prey on them.", 0, 300)
    hindrance: I32 = parameter(105, "Ending under a Threat that hinders the next turn.", 0, 300)
    solo: I32 = parameter(403, "More for a card lost in solo, where one KO loses.", 0, 800)
    fatigue: I32 = parameter(5, "More for a card lost, for each card that the hand is short.", 0, 400)
    spent: I32 = parameter(6, "With fewer cards than this left to play, a Hero seeks a replacement.", 0, 12)
    renewal: I32 = parameter(131, "That replacement, for each card fewer.", 0, 900)
