"""Spaces: 1-2 worth 50, 3 Community Chest, 4-5 worth 100, 6 jail, 7-8 worth 150, 9 Chance, 12 Free Parking, 18 Go to Jail."""

import pytest

import evenodds
from boards import Board, random_positions
from commands import ROOT
from evenodds.engine.primitives import clear
from evenodds.engine.state import NOBODY, Status
from evenodds.engine.table import Table
from evenodds.games.rivals.game import GAME
from evenodds.games.rivals.state import CHANCE, COMMUNITY_CHEST, Choice, Ending, Work
from evenodds.games.rivals.turn import SAT_OUT
from evenodds.kit.property.offers import NO_SPACE

PROPERTIES = [each.position for each in GAME.built_in.properties.values()]
RIVAL, ME = 0, 1


def position(mine=(), theirs=(), money=(1000, 1000), **settings):
    board = Board(GAME, {"deals": False, **settings}, "properties", Work.TURN, Work.CONTEST)
    board.s.mover, board.s.jailed, board.s.frames[0].at, board.s.money[:] = RIVAL, NOBODY, SAT_OUT, money
    clear(board.s.hands)
    board.own(ME, *mine)
    board.own(RIVAL, *theirs)
    return board


def play_card(board, seat, key):
    assert board.s.seat == seat
    board.play(Choice.PLAY_CARD, board.card(key))


def test_set_up():
    table = Table(GAME, GAME.configured(changes={"second_player_bonus": 150}), seed=2)
    assert table.rules.start_money[:] == [1000, 1150] and table.rules.houses == 16
    assert [deck.count for deck in table.rules.printed.decks] == [16, 16]


@pytest.mark.parametrize(("answer", "owner"), [((Choice.CLAIM, 4), ME), ((Choice.PASS,), NOBODY)])
def test_a_claim_is_free_and_may_be_declined_with_no_auction(answer, owner):
    board = position()
    s = board.roll(4)
    board.play(*answer)
    assert (s.deeds.owner[4], s.money[ME], board.playing) == (owner, 1000, False)


def test_a_claim_needs_a_house():
    board = position(mine=[1], houses=1)
    board.roll(4)
    assert not board.playing


def test_a_six_gives_no_extra_roll_and_visiting_does_nothing():
    s = position().roll(6)
    assert (s.position[ME], s.jailed, s.money[ME]) == (6, NOBODY, 1000)


def test_free_parking_does_nothing():
    assert position().roll(2, at=10).money[:] == [1000, 1000]


@pytest.mark.parametrize("salary", [0, 100])
def test_go_pays_only_if_the_option_says(salary):
    assert position(go_salary=salary).roll(1, at=23).money[ME] == 1000 + salary


def test_ones_own_full_set_draws_from_either_deck():
    board = position(mine=[4, 5])
    board.stack("community_chest.collect-200")
    board.roll(4)
    assert board.offered(Choice.DRAW) == [CHANCE, COMMUNITY_CHEST]
    board.play(Choice.DRAW, COMMUNITY_CHEST)
    assert (board.s.money[ME], board.s.decks[COMMUNITY_CHEST].cards[0]) == (
        1200,
        board.card("community_chest.collect-200"),
    )


def test_ones_own_half_of_a_split_set_does_nothing():
    board = position(mine=[4], theirs=[5])
    board.roll(4)
    assert not board.playing


@pytest.mark.parametrize(
    ("mine", "theirs", "owner", "money"),
    [
        (6, 2, ME, [1000, 850]),
        (2, 9, RIVAL, [850, 1000]),
        (4, 4, ME, [1000, 800]),
        (0, 1, RIVAL, [950, 1000]),
        (0, 0, NOBODY, [1000, 1000]),
    ],
)
def test_the_unclaimed_neighbour_is_auctioned(mine, theirs, owner, money):
    board = position(mine=[4])
    board.s.jailed = RIVAL
    s = board.roll(4)
    assert max(board.offered(Choice.BID)) == 20
    board.play(Choice.BID, mine)
    board.play(Choice.BID, theirs)
    assert (s.deeds.owner[5], s.money[:]) == (owner, money)


@pytest.mark.parametrize(("theirs", "rent"), [([4], 100), ([4, 5], 200)])
def test_rent_doubles_for_a_full_set_and_a_jailed_owner_collects(theirs, rent):
    board = position(theirs=theirs)
    board.s.jailed = RIVAL
    assert board.roll(4).money[:] == [1000 + rent, 1000 - rent]


def test_the_four_named_cards_are_kept_out_of_their_deck():
    for key in ("just-say-no", "skip-the-rent", "double-the-rent", "triple-the-rent"):
        board = position()
        board.stack(f"chance.{key}")
        s = board.roll(3, at=6)
        assert (s.hands[ME].count, s.decks[CHANCE].count) == (1, 15)


def test_skip_the_rent_comes_before_any_multiplier_and_returns_to_its_deck():
    board = position(theirs=[4])
    board.keep(ME, "chance.skip-the-rent")
    board.keep(RIVAL, "chance.triple-the-rent")
    s = board.roll(4)
    play_card(board, ME, "chance.skip-the-rent")
    assert (s.money[ME], s.hands[RIVAL].count, s.decks[CHANCE].cards[0]) == (
        1000,
        1,
        board.card("chance.skip-the-rent"),
    )


def test_one_multiplier_goes_on_top_of_the_full_set():
    board = position(theirs=[4, 5])
    board.keep(RIVAL, "chance.triple-the-rent")
    board.keep(RIVAL, "chance.double-the-rent")
    board.roll(4)
    play_card(board, RIVAL, "chance.triple-the-rent")
    assert (board.s.money[ME], board.playing) == (400, False)


@pytest.mark.parametrize(("countered", "left"), [(False, 900), (True, 800)])
def test_just_say_no_cancels_a_card_and_another_just_say_no(countered, left):
    board = position(theirs=[4])
    board.keep(RIVAL, "chance.double-the-rent")
    board.keep(RIVAL, "community_chest.just-say-no")
    board.keep(ME, "chance.just-say-no")
    s = board.roll(4)
    play_card(board, RIVAL, "chance.double-the-rent")
    play_card(board, ME, "chance.just-say-no")
    if countered:
        play_card(board, RIVAL, "community_chest.just-say-no")
    else:
        board.play(Choice.PASS)
    assert (s.money[ME], s.hands[ME].count, s.hands[RIVAL].count) == (left, 0, 1 - countered)


def test_just_say_no_cancels_a_skip():
    board = position(theirs=[4])
    board.keep(ME, "chance.skip-the-rent")
    board.keep(RIVAL, "chance.just-say-no")
    board.roll(4)
    play_card(board, ME, "chance.skip-the-rent")
    play_card(board, RIVAL, "chance.just-say-no")
    assert board.s.money[ME] == 900


@pytest.mark.parametrize("face", [4, 3], ids=["plain rent", "ones own card"])
def test_just_say_no_cannot_cancel(face):
    board = position(theirs=[4])
    board.keep(ME, "chance.just-say-no")
    board.stack("community_chest.pay-100")
    assert (board.roll(face).money[ME], board.playing) == (900, False)


@pytest.mark.parametrize("refused", [False, True])
def test_a_steal_spares_full_sets_and_can_be_refused(refused):
    board = position(theirs=[4, 5, 7])
    board.keep(RIVAL, "chance.just-say-no")
    board.stack("chance.takeover")
    board.roll(3, at=6)
    assert board.offered(Choice.TARGET) == [7]
    board.play(Choice.TARGET, 7, NO_SPACE)
    board.play(*((Choice.PLAY_CARD, board.card("chance.just-say-no")) if refused else (Choice.PASS,)))
    assert board.s.deeds.owner[7] == (RIVAL if refused else ME)


@pytest.mark.parametrize(
    ("card", "answer", "owners", "money", "space"),
    [
        ("chance.switch", (Choice.TARGET, 7, 1), {7: ME, 1: RIVAL}, [1000, 1000], 9),
        ("chance.squatter", (Choice.CLAIM, 22), {22: ME}, [1000, 1000], 9),
        ("chance.high-road", (Choice.CLAIM, 23), {23: ME}, [1000, 1000], 23),
        ("chance.detour", None, {}, [1150, 850], 7),
        ("community_chest.eviction", (Choice.TARGET, 4, NO_SPACE), {4: NOBODY}, [1000, 1000], 3),
        ("community_chest.favour", None, {}, [900, 1100], 3),
        ("community_chest.gift", None, {}, [1100, 900], 3),
    ],
)
def test_cards_that_act_at_once(card, answer, owners, money, space):
    board = position(mine=[1], theirs=[4, 5, 7])
    board.stack(card)
    s = board.roll(3, at=6 if card.startswith("chance") else 0)
    if answer:
        board.play(*answer)
    assert ({at: s.deeds.owner[at] for at in owners}, s.money[:], s.position[ME]) == (owners, money, space)


def test_a_card_with_no_target_does_nothing():
    board = position()
    board.stack("chance.takeover")
    board.roll(3, at=6)
    assert not board.playing


@pytest.mark.parametrize(
    ("answer", "owner", "money"), [(Choice.ACCEPT, RIVAL, [950, 1050]), (Choice.PASS, ME, [1100, 900])]
)
def test_one_deal_may_replace_the_rent(answer, owner, money):
    board = position(mine=[1], theirs=[4], deals=True)
    s = board.roll(4)
    board.play(Choice.BARGAIN)
    board.play(Choice.DEAL, 1, NO_SPACE, 1)
    assert s.seat == RIVAL
    board.play(answer)
    assert (s.deeds.owner[1], s.money[:], board.playing) == (owner, money, False)


def test_a_short_payer_sells_to_the_bank_at_the_plain_value_only_while_short():
    board = position(mine=[7, 8], theirs=[4], money=(1000, 0))
    s = board.roll(4)
    board.play(Choice.SELL, 7)
    assert (s.deeds.owner[7], s.deeds.owner[8], s.money[:], board.playing) == (NOBODY, ME, [1100, 50], False)


def test_each_property_is_offered_to_the_rival_once_within_the_rivals_cash():
    board = position(mine=[7, 10], theirs=[4], money=(300, 0))
    s = board.roll(4)
    assert max(each.b for each in board.choices()) == 6
    board.play(Choice.OFFER_SALE, 7, 6)
    board.play(Choice.PASS)
    assert set(board.offered(Choice.OFFER_SALE)) == {10}
    board.play(Choice.OFFER_SALE, 10, 6)
    board.play(Choice.ACCEPT)
    assert (s.deeds.owner[10], s.money[:]) == (RIVAL, [100, 200])


@pytest.mark.parametrize("has", [50, 100], ids=["cannot pay", "pays the last note"])
def test_no_money_and_no_property_loses_whatever_cards_are_kept(has):
    board = position(theirs=[4], money=(1000, has))
    board.keep(ME, "chance.triple-the-rent")
    s = board.roll(4)
    assert (s.status, s.ending, s.winners, s.money[RIVAL]) == (
        Status.OVER,
        Ending.BANKRUPT,
        1 << RIVAL,
        1000 + has,
    )


def test_owning_the_whole_board_wins():
    board = position(mine=[space for space in PROPERTIES if space != 4])
    board.roll(4)
    board.play(Choice.CLAIM, 4)
    assert (board.s.ending, board.s.winners) == (Ending.WHOLE_BOARD, 1 << ME)


def test_jail_costs_one_turn_and_no_fee():
    assert position(go_salary=100).roll(1, at=17).money[ME] == 1000
    board = position()
    board.s.jailed = ME
    s = board.roll(4, at=6)
    assert (s.position[ME], s.jailed, s.money[ME]) == (6, NOBODY, 1000)


@pytest.mark.parametrize(
    ("ruling", "jailed", "space"), [("release_occupant", ME, 6), ("newcomer_stays_put", RIVAL, 18)]
)
def test_the_jail_holds_one(ruling, jailed, space):
    board = position(jail_full=ruling)
    board.s.jailed = RIVAL
    s = board.roll(1, at=17)
    assert (s.jailed, s.position[ME]) == (jailed, space)


def test_money_houses_and_cards_are_conserved():
    for table in random_positions(GAME, 60, go_salary=50):
        s = table.state
        assert min(s.money) >= 0 and sum(s.money) + s.banked == 2000
        assert s.deeds.held[0] + s.deeds.held[1] + s.deeds.unowned == table.rules.properties
        assert sum(pile.count for pile in (*s.decks, *s.hands)) == 32


def test_unfinished_games_are_no_draws():
    result = evenodds.seats("rivals", games=2000, set="max_rounds=25", seed=1)
    assert result.unfinished > 500 and result.draws == 0
    assert sum(each["share"] for each in result.judged) == pytest.approx(1)


def test_the_heuristic_beats_random_and_a_miser_and_makes_deals():
    rungs = ["random", str(ROOT / "strategies" / "rivals_miser.py"), "heuristic"]
    pairings = evenodds.ladder("rivals", strategy=rungs, games=2000, seed=1).pairings.set_index(
        ["strategy", "against"]
    )
    assert pairings.low["heuristic", "random"] > 0.75 and pairings.low["heuristic", rungs[1]] > 0.5
    assert evenodds.run("rivals", games=2000, seed=1).table.deals.mean() > 0.1


@pytest.mark.parametrize(
    ("effect", "mine", "theirs", "told"),
    [
        ("steal a property", (1,), (4, 5), "in a full set cannot be stolen"),
        ("swap a property", (1,), (4, 5), "in a full set cannot be stolen or swapped"),
        ("swap a property", (1, 2), (4,), "in a full set cannot be stolen or swapped"),
        ("swap a property", (), (4,), "no such property"),
        ("free a rival's property", (1,), (), "no such property"),
    ],
)
def test_a_card_with_no_target_says_why(effect, mine, theirs, told):
    board = position(mine, theirs, **{"chance.*.effect": effect})
    held = list(board.s.deeds.held)
    board.roll(3, at=6)
    assert list(board.s.deeds.held) == held and any(told in line for line in board.story())


@pytest.mark.parametrize(
    ("game", "written", "plain"),
    [("rivals", "either (pay 200) or (collect 50)", "collect 50"), ("classic", "may pay 200", "nothing")],
)
def test_the_heuristic_takes_a_cards_better_option(game, written, plain):
    tables = [
        evenodds.run(game, set={"chance.*.effect": each, "max_rounds": 30}, games=200, seed=1, progress=False)
        for each in (written, plain)
    ]
    assert tables[0].table["score_1"].mean() == pytest.approx(tables[1].table["score_1"].mean(), rel=0.02)
