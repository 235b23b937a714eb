"""A practised player: it buys, builds to three houses fast, trades for groups, and sits out the late game in jail."""

from evenodds.engine.choices import OPTION, Legal, first, kind_of, second, third
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.engine.records import I32
from evenodds.engine.strategy import Mind, NoScratch, parameter
from evenodds.games.classic.effects import repairs
from evenodds.games.classic.estate import lifting_cost, net_worth
from evenodds.games.classic.state import Choice, ClassicRules, ClassicState, Work
from evenodds.games.classic.words import Effect
from evenodds.kit.agenda import current
from evenodds.kit.choosing import best_by
from evenodds.kit.programs import END
from evenodds.kit.property.holdings import holds_all
from evenodds.kit.property.offers import NO_SPACE
from evenodds.kit.walking import no_conditions, walker

BEST_LEVEL = 3  # where a street's rent has risen most for its cost
URGENT, USEFUL, IDLE = 1 << 30, 1 << 20, 1 << 10


class Weights(Mind):
    reserve: I32 = parameter(110, "Money to keep after building.", 0, 1000)
    caution: I32 = parameter(5, "Or this percentage of the highest rent that it could owe, if more.", 0, 150)
    thrift: I32 = parameter(
        0, "1 to keep the reserve after buying too, though a deed can be mortgaged.", 0, 1
    )
    nest_egg: I32 = parameter(
        300, "More money to keep, before lifting the mortgage on an odd property.", 0, 1000
    )
    bidding: I32 = parameter(150, "The percentage of a property's price to bid.", 0, 300)
    rivalry: I32 = parameter(
        200, "How much a rival's new group hurts, in percent, in a two-player game.", 0, 400
    )
    borrowing: I32 = parameter(1, "1 to mortgage odd properties in order to reach three houses.", 0, 1)
    early_game: I32 = parameter(10, "Pay to leave jail while this many properties are unsold.", 0, 63)


@kernel
def _spare(s: ClassicState, rules: ClassicRules, mind: Weights, seat: int) -> int:
    """Money over the reserve. The reserve covers any rent without houses."""
    if rules.top_rent * mind.caution <= 100 * mind.reserve:
        return s.money[seat] - mind.reserve
    highest, others = 0, s.built & ~s.deeds.held[seat]
    while others:
        highest = max(highest, s.rent[lowest_bit(others)])
        others &= others - 1
    return s.money[seat] - max(mind.reserve, highest * mind.caution // 100)


@inline
def _prize(s: ClassicState, rules: ClassicRules, seat: int, space: int) -> int:
    """What a property is worth to the seat: its price, and far more if it completes a group of streets."""
    if space == NO_SPACE:
        return 0
    place = rules.spaces[space]
    whole = rules.building & rules.streets >> space & holds_all(s.deeds.held[seat] | 1 << space, place.group)
    return (place.price >> (s.mortgaged >> space & 1)) + whole * place.rents[BEST_LEVEL] * count_bits(
        place.group
    )


@kernel
def _stake(s: ClassicState, rules: ClassicRules, seat: int, space: int) -> int:
    """What an unowned property is worth to the seat, or else in keeping a group from a rival."""
    stake = _prize(s, rules, seat, space)
    others = rules.spaces[space].group & ~s.deeds.unowned
    if others:
        stake = max(stake, _prize(s, rules, s.deeds.owner[lowest_bit(others)], space))
    return stake


@kernel
def _richest_rival(s: ClassicState, rules: ClassicRules, seat: int) -> int:
    most = 0
    for other in range(rules.players):
        most = max(most, s.money[other] * (other != seat))
    return most


@inline
def _budget(s: ClassicState, rules: ClassicRules, mind: Weights) -> int:
    return _spare(s, rules, mind, s.seat) if mind.thrift else s.money[s.seat]


@kernel
def _buys(s: ClassicState, rules: ClassicRules, mind: Weights, space: int) -> bool:
    """What no rival can afford goes for less at auction."""
    price = rules.spaces[space].price
    if mind.bidding >= 100 and rules.auctions and _richest_rival(s, rules, s.seat) < price:
        return False
    return price <= _budget(s, rules, mind)


@kernel
def _swap_gains(
    s: ClassicState, rules: ClassicRules, seat: int, partner: int, takes: int, gives: int
) -> tuple[int, int]:
    """What the seat, and its partner, make of an exchange of properties."""
    ours = _prize(s, rules, seat, takes) - _prize(s, rules, seat, gives)
    return ours, _prize(s, rules, partner, gives) - _prize(s, rules, partner, takes)


@inline
def _net(s: ClassicState, mind: Weights, ours: int, theirs: int) -> int:
    """A gain, less the harm of the partner's, which is shared among the pairs of players."""
    seats = count_bits(s.solvent)
    return ours - theirs * mind.rivalry // (50 * seats * (seats - 1))


@kernel
def _trade_worth(s: ClassicState, rules: ClassicRules, mind: Weights, choice: int, hungry: bool) -> int:
    takes, gives, cash = first(choice), second(choice), third(choice)
    ours, theirs = _swap_gains(s, rules, s.seat, s.deeds.owner[takes], takes, gives)
    gain = _net(s, mind, ours - cash, theirs + cash)
    if gain <= 0:
        return -1
    if _net(s, mind, theirs + cash, ours - cash) > 0:
        return URGENT + gain
    # Between two, no trade suits both; but the rival may judge otherwise, and a refusal costs nothing.
    return URGENT // 2 + gain if count_bits(s.solvent) == 2 and not hungry else -1


@inline
def _building_worth(s: ClassicState, rules: ClassicRules, space: int) -> int:
    place, level = rules.spaces[space], s.level[space]
    gain = (place.rents[max(level + 1, BEST_LEVEL)] - place.rents[level]) // max(BEST_LEVEL - level, 1)
    return USEFUL + 100 * gain // max(place.house_cost, 1) + 50 * level * (level < BEST_LEVEL)


@inline
def _business(
    s: ClassicState, rules: ClassicRules, mind: Weights, choice: int, spare: int, hungry: bool
) -> int:
    kind, space = kind_of(choice), first(choice)
    if kind == Choice.BUILD:
        return _building_worth(s, rules, space) * (rules.spaces[space].house_cost <= spare)
    if kind == Choice.LIFT:
        left, whole = spare - lifting_cost(rules, space), s.monopolies >> space & 1
        idle = (IDLE + rules.spaces[space].price) * ((left >= mind.nest_egg) & (not hungry))
        return URGENT * (left >= 0) if whole else idle
    return (
        _trade_worth(s, rules, mind, choice, hungry)
        if kind == Choice.TRADE and third(choice) <= spare
        else -1
    )


@inline
def _next_house(s: ClassicState, rules: ClassicRules) -> int:
    """The price of the next house on a street that has fewer than three, or 0."""
    sites = s.sites
    while sites and s.level[lowest_bit(sites)] >= BEST_LEVEL:
        sites &= sites - 1
    return rules.spaces[lowest_bit(sites)].house_cost if sites else 0


@kernel
def _borrow(s: ClassicState, rules: ClassicRules, legal: Legal, missing: int) -> int:
    """Mortgage the property that earns least, if all the mortgages together would raise enough."""
    pawn, least = Choice.PASS.value, URGENT
    for index in range(1, legal.count):
        choice = legal.choices[index]
        if kind_of(choice) == Choice.MORTGAGE:
            missing -= rules.spaces[first(choice)].mortgage
            if s.rent[first(choice)] < least:
                pawn, least = choice, s.rent[first(choice)]
    return pawn if missing <= 0 else Choice.PASS.value


@kernel
def _manage(s: ClassicState, rules: ClassicRules, legal: Legal, mind: Weights) -> int:
    spare, needed = _spare(s, rules, mind, s.seat), mind.borrowing * _next_house(s, rules)
    best, highest = legal.choices[0], 0
    for index in range(1, legal.count * (spare >= 0)):
        worth = _business(s, rules, mind, legal.choices[index], spare, needed > 0)
        if worth > highest:
            best, highest = legal.choices[index], worth
    return _borrow(s, rules, legal, needed - spare) if (highest == 0) & (needed > max(spare, 0)) else best


@kernel
def _effect_worth(
    s: ClassicState, rules: ClassicRules, mind: Weights, seat: int, context: int, at: int
) -> tuple[int, int]:
    """The money that a card's effect brings. Of a move, only the salary counts."""
    node, rivals, worth = rules.nodes[at], count_bits(s.solvent) - 1, 0
    if node.op == Effect.COLLECT or node.op == Effect.COLLECT_FROM_EACH:
        worth = node.a * (1 if node.op == Effect.COLLECT else rivals)
    elif node.op == Effect.PAY or node.op == Effect.PAY_EACH:
        worth = -node.a * (1 if node.op == Effect.PAY else rivals)
    elif node.op == Effect.REPAIRS:
        worth = -repairs(s, seat, node.a, node.b)
    elif node.op == Effect.GO_TO_JAIL or node.op == Effect.LEAVE_JAIL:
        worth = rules.jail_fine if node.op == Effect.LEAVE_JAIL else -rules.jail_fine
    elif node.op == Effect.ADVANCE_TO:
        worth = rules.salary * (node.a <= s.position[seat])
    return worth, context


_walk = walker(lambda _: _effect_worth, no_conditions)


@inline
def _worth(s: ClassicState, rules: ClassicRules, mind: Weights, choice: int) -> int:
    seat, kind, space = s.seat, kind_of(choice), first(choice)
    if kind == Choice.ACCEPT:
        trade = s.offer
        ours, theirs = _swap_gains(s, rules, seat, trade.proposer, trade.gives, trade.takes)
        return 2 * _net(s, mind, ours + trade.cash, theirs - trade.cash) - 1
    if kind == Choice.LIFT:
        return 1 if lifting_cost(rules, space) <= _spare(s, rules, mind, seat) else -1
    if kind == Choice.MORTGAGE:
        return -100 * s.rent[space] // rules.spaces[space].price - IDLE * (s.monopolies >> space & 1)
    if kind == Choice.SELL_BUILDING:
        place, level = rules.spaces[space], s.level[space]
        return -USEFUL - 100 * (place.rents[level] - place.rents[level - 1]) // max(place.house_cost, 1)
    return _walk(s, rules, mind, seat, 0, rules.nodes[first(choice)].next, END)[0] if kind == OPTION else 0


_best = best_by(_worth)


@kernel
def heuristic(s: ClassicState, rules: ClassicRules, legal: Legal, mind: Weights, scratch: NoScratch) -> int:
    work = current(s).kind
    if work == Work.MANAGE:
        return _manage(s, rules, legal, mind)
    if work == Work.JAIL:  # the choices are to roll, to pay if it can, and then its cards
        return legal.choices[(legal.count - 1) * (count_bits(s.deeds.unowned) >= mind.early_game)]
    if work == Work.BUY:
        return legal.choices[int(_buys(s, rules, mind, current(s).space))]
    if work != Work.AUCTION:
        return _best(s, rules, legal, mind, scratch)
    seat, space = s.seat, s.auction.space
    limit = min(_stake(s, rules, seat, space) * mind.bidding // 100, _budget(s, rules, mind))
    index = legal.count - 1
    while index and first(legal.choices[index]) > limit:
        index -= 1
    return legal.choices[index]


@kernel
def evaluate(s: ClassicState, rules: ClassicRules, seat: int) -> float:
    """Shares by the square of worth, in which rent counts several times over."""
    mine, total = 0.0, 1e-9
    for each in range(rules.players):
        worth, held = net_worth(s, rules, each), s.deeds.held[each]
        while held:
            space = lowest_bit(held)
            worth += (
                3 * s.rent[space] + (s.monopolies >> space & 1) * rules.spaces[space].rents[BEST_LEVEL] // 2
            )
            held &= held - 1
        total += float(worth) ** 2
        if each == seat:
            mine = float(worth) ** 2
    return mine / total
