"""A practised player. It prices a property by the rent that it will bring, and saves its cards for large rents."""

from evenodds.engine.choices import first, kind_of, second, third
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.engine.records import I32
from evenodds.engine.strategy import Mind, parameter
from evenodds.games.rivals.money import rival
from evenodds.games.rivals.state import CHANCE, Choice, RivalsRules, RivalsState, Work
from evenodds.games.rivals.words import Effect
from evenodds.kit.agenda import current
from evenodds.kit.choosing import best_by
from evenodds.kit.property.holdings import holds_all
from evenodds.kit.property.offers import NO_SPACE

USUAL_HORIZON = 300
UNWELCOME = -1 << 40


class Weights(Mind):
    horizon: I32 = parameter(USUAL_HORIZON, "A property is worth this percentage of its rent.", 100, 800)
    spite: I32 = parameter(90, "The percentage of the rival's gain that counts as one's own loss.", 50, 100)
    bidding: I32 = parameter(60, "The percentage of a property's worth to bid.", 10, 150)
    reserve: I32 = parameter(200, "Money to keep after a purchase.", 0, 1000)
    card_rent: I32 = parameter(250, "The smallest rent that is worth a kept card.", 0, 800)
    chance_bias: I32 = parameter(1, "1 to draw from Chance on a full set, 0 from Community Chest.", 0, 1)


@inline
def _rent_added(rules: RivalsRules, held: int, space: int) -> int:
    """The rent that the property adds to the others held."""
    place = rules.spaces[space]
    whole = holds_all(held | 1 << space, place.group)
    return place.value * (1 + count_bits(place.group) * (rules.set_multiplier - 1) if whole else 1)


@kernel
def _gain(
    s: RivalsState, rules: RivalsRules, mind: Weights, seat: int, gives: int, takes: int, cash: int
) -> int:
    """What the seat makes of giving one property, taking another and receiving cash."""
    mine, theirs, ours, others = s.deeds.held[seat], s.deeds.held[rival(seat)], 0, 0
    if gives != NO_SPACE:
        ours, others = -_rent_added(rules, mine, gives), _rent_added(rules, theirs, gives)
        mine, theirs = mine & ~(1 << gives), theirs | 1 << gives
    if takes != NO_SPACE:
        ours, others = ours + _rent_added(rules, mine, takes), others - _rent_added(rules, theirs, takes)
        mine, theirs = mine | 1 << takes, theirs & ~(1 << takes)
    if theirs == rules.properties:
        return UNWELCOME
    return (ours * mind.horizon // 100 + cash) + (cash - others * mind.horizon // 100) * mind.spite // 100


@inline
def _dear(s: RivalsState, mind: Weights, payer: int, amount: int) -> int:
    """A payment's real cost: what is missing must be raised by selling below worth."""
    return amount + max(amount - s.money[payer], 0) * (mind.horizon - 100) // 100


@kernel
def _can_bargain(s: RivalsState, rules: RivalsRules, mind: Weights) -> bool:
    """Whether a property is cheap enough to give for this rent. The terms are weighed once asked for."""
    held, relief = s.deeds.held[s.seat], _dear(s, mind, s.seat, s.rent)
    while held:
        space = lowest_bit(held)
        if (
            rules.spaces[space].value * mind.horizon < 100 * relief
            and _gain(s, rules, mind, s.seat, space, NO_SPACE, relief) > 0
        ):
            return True
        held &= held - 1
    return False


@kernel
def _card_worth(s: RivalsState, rules: RivalsRules, mind: Weights, card: int) -> int:
    depth = s.depth - 1
    while s.frames[depth].kind not in (Work.RENT, Work.HOSTILE):
        depth -= 1
    frame, node = s.frames[depth], rules.nodes[rules.printed.program[card]]
    if frame.kind == Work.HOSTILE:
        taken = frame.effect != Effect.COLLECT_FROM_RIVAL
        stake = (
            _rent_added(rules, s.deeds.held[rival(frame.seat)], frame.space) * mind.horizon // 100
            if taken
            else frame.amount
        )
        return stake - 2 * mind.card_rent + 1
    times = node.a if node.op == Effect.MULTIPLY_RENT else 1
    return (_dear(s, mind, frame.seat, s.rent * times) // times - mind.card_rent + 1) * times


@kernel
def _other_worth(s: RivalsState, rules: RivalsRules, mind: Weights, choice: int) -> int:
    seat, kind, picked, frame = s.seat, kind_of(choice), first(choice), current(s)
    mine, theirs = s.deeds.held[seat], s.deeds.held[rival(seat)]
    if kind == Choice.DEAL:
        gain = _gain(
            s,
            rules,
            mind,
            seat,
            picked,
            second(choice),
            third(choice) * rules.note + _dear(s, mind, seat, s.rent),
        )
        # The mildest terms that still gain are the likeliest to be accepted, and a refusal costs nothing.
        return max(1_000_000 - gain, 1) if gain > 0 else -1
    if kind == Choice.ACCEPT:
        in_place_of_rent = s.frames[s.depth - 2].kind == Work.RENT
        rent = _dear(s, mind, rival(seat), s.rent) if in_place_of_rent else 0
        short = s.offer.cash < 0 and s.money[seat] + s.offer.cash < mind.reserve
        return (
            -1
            if short
            else 2 * _gain(s, rules, mind, seat, s.offer.takes, s.offer.gives, s.offer.cash - rent) - 1
        )
    if kind in (Choice.SELL, Choice.OFFER_SALE):
        raised = rules.spaces[picked].value if kind == Choice.SELL else second(choice) * rules.note
        lost = _rent_added(rules, mine, picked) * mind.horizon // 100
        if kind == Choice.OFFER_SALE:
            if _gain(s, rules, mind, rival(seat), NO_SPACE, picked, -raised) <= 0:
                return UNWELCOME
            lost += _rent_added(rules, theirs, picked) * mind.horizon // 100 - raised
        return (raised - lost) * 1000 // max(min(raised, frame.amount - s.money[seat]), 1)
    if kind == Choice.TARGET:
        if frame.effect == Effect.FREE:
            return _rent_added(rules, theirs, picked)
        return _gain(s, rules, mind, seat, second(choice), picked, 0)
    if kind == Choice.PLAY_CARD:
        return 2 * _card_worth(s, rules, mind, picked) - 1
    return 0


@inline
def _worth(s: RivalsState, rules: RivalsRules, mind: Weights, choice: int) -> int:
    seat, kind, picked = s.seat, kind_of(choice), first(choice)
    if kind == Choice.PASS:
        return 0
    if kind == Choice.BARGAIN:
        return 1 if _can_bargain(s, rules, mind) else -1
    if kind == Choice.DRAW:
        return (picked == CHANCE) == mind.chance_bias
    if kind in (Choice.CLAIM, Choice.BID):
        space = picked if kind == Choice.CLAIM else s.auction.space
        both = _rent_added(rules, s.deeds.held[seat], space) + _rent_added(
            rules, s.deeds.held[rival(seat)], space
        )
        if kind == Choice.CLAIM:
            return both + 1
        limit = min(
            both * mind.horizon * mind.bidding // 20_000, max(s.money[seat] - mind.reserve, rules.note)
        )
        return -abs(2 * picked * rules.note - 2 * limit + 1)
    return _other_worth(s, rules, mind, choice)


heuristic = best_by(_worth)


@kernel
def evaluate(s: RivalsState, rules: RivalsRules, seat: int) -> float:
    lead = 0.0
    for each in (seat, rival(seat)):
        worth, held = s.money[each] + 200 * s.hands[each].count, s.deeds.held[each]
        while held:
            place = rules.spaces[lowest_bit(held)]
            worth += (
                place.value
                * (rules.set_multiplier if holds_all(s.deeds.held[each], place.group) else 1)
                * USUAL_HORIZON
                // 100
            )
            held &= held - 1
        lead += worth if each == seat else -worth
    return 0.5 + 0.5 * lead / (abs(lead) + 2500.0)
