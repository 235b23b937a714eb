"""A practised player. It prices a property by the rent that it will bring, and saves its cards for large rents."""

from evenodds.engine.choices import OPTION, Legal, choice_of, first, kind_of, second, third
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.engine.records import I32
from evenodds.engine.strategy import Mind, NoScratch, parameter
from evenodds.games.rivals.effects import targets_of
from evenodds.games.rivals.money import MOST_BIDS, rival
from evenodds.games.rivals.rent import Rent
from evenodds.games.rivals.state import CHANCE, COMMUNITY_CHEST, Choice, RivalsRules, RivalsState, Work
from evenodds.games.rivals.words import Effect
from evenodds.kit.agenda import current
from evenodds.kit.choosing import best_by
from evenodds.kit.programs import END
from evenodds.kit.property.holdings import holds_all
from evenodds.kit.property.offers import NO_SPACE
from evenodds.kit.walking import no_conditions, walker

USUAL_HORIZON = 300
UNWELCOME = -1 << 40


class Weights(Mind):
    horizon: I32 = parameter(205, "A property is worth this percentage of its rent.", 100, 800)
    spite: I32 = parameter(90, "The percentage of the rival's gain that counts as one's own loss.", 50, 100)
    bidding: I32 = parameter(117, "The percentage of a property's worth to bid.", 10, 150)
    reserve: I32 = parameter(150, "Money to keep after a purchase.", 0, 1000)
    card_rent: I32 = parameter(216, "The smallest rent that is worth a kept card.", 0, 800)
    chance_bias: I32 = parameter(1, "1 to draw from Chance on a full set, 0 from Community Chest.", 0, 1)


@inline
def _rent_added(rules: RivalsRules, held: int, space: int) -> int:
    """The rent that the property adds to the others held."""
    place = rules.spaces[space]
    whole = holds_all(held | 1 << space, place.group)
    return place.value * (1 + whole * count_bits(place.group) * (rules.set_multiplier - 1))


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


@inline
def _can_bargain(s: RivalsState, rules: RivalsRules, mind: Weights) -> bool:
    """Whether the rival, being like-minded, might take a property for this rent. That needs a payer who is short."""
    if s.money[s.seat] >= s.rent:
        return False
    held, relief = s.deeds.held[s.seat], _dear(s, mind, s.seat, s.rent)
    while held:
        gives = lowest_bit(held)
        held &= held - 1
        cheap = rules.spaces[gives].value * mind.horizon < 100 * relief
        if cheap and _gain(s, rules, mind, s.seat, gives, NO_SPACE, relief) > 0:
            return _gain(s, rules, mind, rival(s.seat), NO_SPACE, gives, -relief) > -relief // 2
    return False


@kernel
def _at_stake(s: RivalsState, rules: RivalsRules, mind: Weights) -> int:
    """What a Just Say No would save, over keeping it."""
    depth = s.depth - 1
    while depth and s.frames[depth].kind not in (Work.RENT, Work.HOSTILE):
        depth -= 1
    frame = s.frames[depth]
    if frame.kind != Work.HOSTILE:
        return _dear(s, mind, frame.seat, s.rent) - mind.card_rent + 1
    taken = frame.effect != Effect.COLLECT_FROM_RIVAL
    stake = (
        _rent_added(rules, s.deeds.held[rival(frame.seat)], frame.space) * mind.horizon // 100
        if taken
        else frame.amount
    )
    return stake - 2 * mind.card_rent + 1


@kernel
def _effect_worth(
    s: RivalsState, rules: RivalsRules, mind: Weights, seat: int, context: int, at: int
) -> tuple[int, int]:
    """In money. A property that is yet to be picked counts as the rent that is worth a card."""
    effect, amount, worth = rules.nodes[at].op, rules.nodes[at].a, 0
    if effect == Effect.MULTIPLY_RENT:
        worth = (_dear(s, mind, rival(seat), s.rent * amount) // max(amount, 1) - mind.card_rent + 1) * amount
    elif effect == Effect.SKIP_RENT:
        worth = _dear(s, mind, seat, s.rent) - mind.card_rent + 1
    elif effect == Effect.CANCEL:
        worth = _at_stake(s, rules, mind)
    elif effect == Effect.COLLECT or effect == Effect.COLLECT_FROM_RIVAL:
        worth = amount + (effect == Effect.COLLECT_FROM_RIVAL) * amount * mind.spite // 100
    elif effect == Effect.PAY or effect == Effect.PAY_RIVAL:
        worth = -_dear(s, mind, seat, amount) - (effect == Effect.PAY_RIVAL) * amount * mind.spite // 100
    elif Effect.STEAL <= effect <= Effect.FREE and targets_of(s, rules, seat, effect):
        worth = mind.card_rent * mind.horizon // 100
    return worth, context


_walk = walker(lambda _: _effect_worth, no_conditions)


@inline
def _contested(s: RivalsState, rules: RivalsRules, space: int) -> int:
    """What an unowned property adds for one player, and denies the other."""
    return _rent_added(rules, s.deeds.held[0], space) + _rent_added(rules, s.deeds.held[1], space)


@inline
def _worth(s: RivalsState, rules: RivalsRules, mind: Weights, choice: int) -> int:
    seat, kind, picked, frame = s.seat, kind_of(choice), first(choice), current(s)
    if kind == Choice.CLAIM:
        return _contested(s, rules, picked)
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
    if kind == Choice.TARGET:
        if frame.effect == Effect.FREE:
            return _rent_added(rules, s.deeds.held[rival(seat)], picked)
        return _gain(s, rules, mind, seat, second(choice), picked, 0)
    if kind == Choice.PLAY_CARD:
        return 2 * _walk(s, rules, mind, seat, 0, rules.printed.program[picked], END)[0] - 1
    if kind == OPTION:
        return _walk(s, rules, mind, seat, 0, rules.nodes[picked].next, END)[0]
    return 0


_best = best_by(_worth)


@kernel
def _best_sale(s: RivalsState, rules: RivalsRules, legal: Legal, mind: Weights) -> int:
    """The sale that loses least for each coin of the debt that it covers.

    Each property's offers to the rival follow its sale to the bank. Ratios are cross-multiplied.
    """
    mine, theirs = s.deeds.held[s.seat], s.deeds.held[rival(s.seat)]
    missing = current(s).amount - s.money[s.seat]
    best, best_gain, best_cover, ours, others = 0, -1, 0, 0, 0
    for index in range(legal.count):
        choice = legal.choices[index]
        space = first(choice)
        if kind_of(choice) == Choice.SELL:
            ours = _rent_added(rules, mine, space) * mind.horizon // 100
            others = _rent_added(rules, theirs, space) * mind.horizon // 100
            raised, welcome = rules.spaces[space].value, True
            gain = raised - ours
        else:
            raised = second(choice) * rules.note
            tempting = 100 * (others - raised) + mind.spite * (ours - raised) > 0
            gain, welcome = 2 * raised - ours - others, tempting & (theirs | 1 << space != rules.properties)
        cover = max(min(raised, missing), 1)
        if welcome & (gain * best_cover >= best_gain * cover):
            best, best_gain, best_cover = choice, gain, cover
    return best


@kernel
def heuristic(s: RivalsState, rules: RivalsRules, legal: Legal, mind: Weights, scratch: NoScratch) -> int:
    """The commonest decisions are made directly, and the rest by scoring each choice."""
    frame = current(s)
    if frame.kind == Work.RENT and frame.at == Rent.PAY_OR_BARGAIN:
        return Choice.BARGAIN if _can_bargain(s, rules, mind) else Choice.PASS
    if frame.kind == Work.CLAIM:
        return choice_of(Choice.CLAIM, frame.space)
    if frame.kind == Work.DECK:
        return choice_of(Choice.DRAW, CHANCE if mind.chance_bias else COMMUNITY_CHEST)
    if frame.kind == Work.DEBT:
        return _best_sale(s, rules, legal, mind)
    if frame.kind == Work.AUCTION:
        worth = _contested(s, rules, s.auction.space) * mind.horizon * mind.bidding // 20_000
        limit = min(worth, max(s.money[s.seat] - mind.reserve, rules.note))
        return legal.choices[min(limit // rules.note, MOST_BIDS, legal.count - 1)]
    return _best(s, rules, legal, mind, scratch)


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
