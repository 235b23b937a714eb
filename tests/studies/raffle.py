"""A game whose truth is known. Each seat asks for tickets, and one ticket is drawn.

A seat's tickets are its bid, times its hero's weight, times `edge` percent for seat 1. In co-operative play the
team wins with a chance, in thousandths, of its heroes' weights together. A game goes on for another round `again`
times in a thousand; `stall` in a thousand never end, and `tie` in a thousand are shared by all.
"""

from enum import IntEnum, auto
from typing import Annotated

from evenodds.plugins import (
    I8,
    I16,
    I32,
    MAX_SEATS,
    NOBODY,
    Column,
    Content,
    Entry,
    Factor,
    Flag,
    Game,
    Lever,
    Mind,
    Options,
    Part,
    Parts,
    Row,
    Rules,
    State,
    Strategy,
    Stream,
    Tally,
    Vec,
    begin_round,
    below,
    choice_of,
    emit,
    fill,
    finish,
    first,
    kernel,
    kind_of,
    offer,
    parameter,
    setting,
    start,
)  # fmt: skip

MOST_BID, MOST_HEROES, MOST_CHARMS, DRAWN, BUYS, WIDEST_MARGIN = 60, 64, 4, 1, 1, 10


class Choice(IntEnum):
    BID = auto()
    BUY = auto()
    PASS = auto()


class RaffleOptions(Options):
    max_rounds: int = setting(40, "Rounds until a game is unfinished.", 1, 10_000)
    edge: int = setting(100, "Seat 1's tickets, in percent.", 1, 1000, step=10)
    bonus: int = setting(0, "Added to seat 2's tickets, in percent.", 0, 1000, step=5)
    tie: int = setting(0, "Shared wins in a thousand.", 0, 1000, step=0)
    stall: int = setting(0, "Endless games in a thousand.", 0, 1000, step=0)
    again: int = setting(0, "The chance of another round, in thousandths.", 0, 999, step=0)
    team: bool = setting(False, "Everybody is on one side.")
    pair: int = setting(0, "Added to the team's chance when it has the first two heroes.", 0, 1000, step=0)
    cast: tuple[str, ...] = setting((), "Heroes by seat; the rest are drawn.")
    last_first: bool = setting(False, "The edge is the last seat's.", ruling=True)


class Hero(Entry):
    weight: int = setting(100, "Its share of the luck.", 1, 1000)


class Charm(Part):
    percent: int = setting(100, "What buying it multiplies a seat's tickets by.", 1, 1000)
    wanted: bool = setting(True, "Whether players buy it.")
    ends: bool = setting(False, "Without it, no game ends.")


class RaffleContent(Content):
    options: RaffleOptions
    heroes: dict[str, Hero]
    charms: dict[str, Charm]


class RaffleRules(Rules):
    percent: Annotated[Vec[I32], MAX_SEATS]
    cast: Annotated[Vec[I8], MAX_SEATS]
    weights: Annotated[Vec[I32], MOST_HEROES]
    charms: Annotated[Vec[I32], MOST_CHARMS]
    wanted: Annotated[Vec[Flag], MOST_CHARMS]
    heroes: I16
    charm_count: I16
    tie: I16
    stall: I16
    again: I16
    pair: I16
    team: Flag


class Raffle(State):
    luck: Stream
    tickets: Annotated[Vec[I32], MAX_SEATS]
    hero: Annotated[Vec[I8], MAX_SEATS]
    charm: I16  # on offer to the seat
    margin: I16


class RaffleRow(Row):
    hero: Annotated[Vec[I8], MAX_SEATS]
    score: Annotated[Vec[I16], MAX_SEATS]


class Bidder(Mind):
    bid: I32 = parameter(10, "Tickets to ask for.", 1, MOST_BID)


def pack(content, rules):
    options, heroes, charms = content.options, list(content.heroes), list(content.charms.values())
    percent = [100] * MAX_SEATS
    percent[options.players - 1 if options.last_first else 0] = options.edge
    percent[1] += options.bonus
    endless = any(each.ends and not each.enabled for each in charms)
    fill(
        rules,
        percent=percent,
        cast=[*map(heroes.index, options.cast), *[NOBODY] * MAX_SEATS][:MAX_SEATS],
        weights=[each.weight for each in content.heroes.values()],
        charms=[each.percent if each.enabled else 100 for each in charms],
        wanted=[each.wanted for each in charms],
        heroes=len(heroes) * (len(heroes) >= options.players),
        charm_count=len(charms),
        stall=1000 if endless else options.stall,
        **{name: getattr(options, name) for name in ("tie", "again", "pair", "team")},
    )
    if options.team:
        fill(rules, side=[0] * options.players)
    return {"hero": heroes, "charm": list(content.charms)}


@kernel
def redeal(s, rules, seat):
    start(s.luck, s.key, 0)


@kernel
def setup(s, rules, log):
    start(s.luck, s.key, 1)
    taken = 0
    for seat in range(rules.players):
        hero = rules.cast[seat]
        while rules.heroes and (hero == NOBODY or taken >> hero & 1):
            hero = below(s.luck, rules.heroes)
        s.hero[seat], s.tickets[seat] = hero, rules.percent[seat]
        if hero != NOBODY:
            taken |= 1 << hero
            s.tickets[seat] = s.tickets[seat] * rules.weights[hero] // 100
    redeal(s, rules, 0)
    begin_round(s, rules)


@kernel
def legal(s, rules, choices):
    if s.charm < rules.charm_count:
        offer(choices, Choice.PASS)
        offer(choices, Choice.BUY, s.charm)
        return
    for bid in range(1, MOST_BID + 1):
        offer(choices, Choice.BID, bid)


@kernel
def _winners(s, rules):
    total, friends = 0, 0
    for seat in range(rules.players):
        total += rules.weights[s.hero[seat]] if rules.team else s.tickets[seat]
        friends += 0 <= s.hero[seat] < 2
    if rules.team:
        return int(below(s.luck, 1000) < total + rules.pair * (friends == 2))
    ticket, seat = below(s.luck, 1 << 30) * total >> 30, 0
    while ticket >= s.tickets[seat]:
        ticket -= s.tickets[seat]
        seat += 1
    return (1 << rules.players) - 1 if below(s.luck, 1000) < rules.tie else 1 << seat


@kernel
def apply(s, rules, choice, log):
    if kind_of(choice) != Choice.BID:
        if kind_of(choice) == Choice.BUY:
            s.tickets[s.seat] = s.tickets[s.seat] * rules.charms[s.charm] // 100
            emit(log, BUYS, s.seat, s.charm)
        s.charm += 1
        return
    s.tickets[s.seat] *= first(choice)
    s.turns, s.charm = s.turns + 1, 0
    if s.seat + 1 < rules.players:
        s.seat += 1
        return
    winners, s.margin = _winners(s, rules), 1 + below(s.luck, WIDEST_MARGIN)
    endless = below(s.luck, 1000) < rules.stall
    while endless or below(s.luck, 1000) < rules.again:
        if not begin_round(s, rules):
            return
    finish(s, DRAWN, winners)


@kernel
def evaluate(s, rules, seat):
    return 0.5


@kernel
def outcome(s, rules, row):
    for seat in range(rules.players):
        row.hero[seat], row.score[seat] = s.hero[seat], s.margin * (s.winners >> rules.side[seat] & 1)


@kernel
def bidder(s, rules, legal, mind, scratch):
    if s.charm < rules.charm_count:
        return choice_of(Choice.BUY, s.charm) if rules.wanted[s.charm] else choice_of(Choice.PASS)
    return choice_of(Choice.BID, mind.bid)


GAME = Game(
    name="raffle",
    title="Raffle",
    state=Raffle,
    rules=RaffleRules,
    setup=setup,
    legal=legal,
    apply=apply,
    evaluate=evaluate,
    redeal=redeal,
    choices=Choice,
    endings={DRAWN: "ticket drawn"},
    row=RaffleRow,
    outcome=outcome,
    columns={"hero": Column("The seat's hero.", "hero", "seat"), "score": Column("Points.", per="seat")},
    content=RaffleContent,
    pack=pack,
    strategies={"heuristic": Strategy(bidder, "Bids a fixed number.", Bidder)},
    search_defaults={"iterations": 120},
    factors={
        "hero": Factor(per_seat=True, mixed={"cast": ()}, table="heroes"),
        "cast": Factor(
            per_seat=True,
            pin=lambda content, levels: {"cast": list(levels)},
            levels=lambda content: list(content.heroes),
            table="heroes",
            reported=False,
        ),
    },
    levers=[Lever("bonus", 0, 200, 5, aim="seats"), Lever("heroes.*.weight", 20, 400, 5, aim="hero")],
    parts=[Parts("charms", used="bought")],
    tallies={"bought": Tally(BUYS, "charm", "Charms bought.")},
)
