"""The Heralds together and alone, Modular Heralds, and Team vs Team."""

import pytest

from evenodds.errors import InputError
from evenodds.games.united.state import CRISIS, NONE, THUG, VILLAIN, Choice, Ending, Task
from evenodds.games.united.symbols import from_letters
from united.positions import Position, dealt

AIR_WALKER, FIRELORD, NOVA, TERRAX = range(4)
JUST_BAM = {"plans": {"quiet": {"bam": True}}}


def heralds(preset="heralds-basic", places=(1, 2, 4, 5), **options):
    p = Position(preset, **options)
    for villain, at in enumerate(places):
        p.state.villains[villain].at = at
    return p


def healths(table):
    return [villain.health for villain in table.state.villains]


@pytest.mark.parametrize(("players", "health"), [(2, 3), (3, 4), (4, 4)])
def test_each_herald_has_three_or_four_health_and_silver_surfer_one_more(players, health):
    assert healths(dealt("heralds-basic", players=players)) == [health] * 4
    surfer = dealt("heralds-surfer", players=players)
    assert healths(surfer) == [health, health, health + 1, health]
    assert surfer.names["villains"][surfer.rules.foes[NOVA].row] == "silver-surfer"


def test_the_heralds_use_their_own_cards_in_a_random_order_of_slots():
    table = dealt("heralds-basic")
    rules = table.rules
    assert (rules.plan_count, rules.dealt_threats.count, rules.mission_count, table.state.track) == (
        12,
        6,
        3,
        0,
    )
    assert len({tuple(dealt("heralds-basic", seed).state.lineup) for seed in range(6)}) > 2


@pytest.mark.parametrize("preset", ["heralds-basic", "heralds-super-villain"])
def test_heroes_split_between_two_opposite_locations_and_the_heralds_take_the_rest(preset):
    table = dealt(preset)
    assert len(table.choices()) == 6
    table.play(Choice.PICK, 1)
    assert [each.a for each in table.choices()] == [1, 4]
    table.play(Choice.PICK, 4)
    table.play(Choice.PICK, 1)
    assert table.state.villain_starts == 0b101101


def test_the_four_slots_act_in_order_and_the_first_token_goes_last():
    p = heralds()
    p.stand(0, 5, 2)
    p.villain_turn("heralds-2")  # move 1, BAM!, and a Civilian on either side
    assert (p.state.villains[AIR_WALKER].at, p.state.track, p.damage_taken()) == (2, 1, [0, 0, 1])
    assert (p.each("thugs"), p.each("civilians")) == ([0, 0, 1, 0, 0, 0], [0, 1, 0, 1, 1, 0])
    assert (p.each("crisis"), p.state.heroes[1].crisis) == ([0, 0, 0, 0, 0, 1], 1)
    assert list(p.state.lineup) == [FIRELORD, NOVA, TERRAX, AIR_WALKER]


def test_a_defeated_heralds_slot_closes_up_so_that_the_last_slot_stops_acting():
    p = heralds()
    p.missions_done(2)
    p.stand(2)
    p.turn("AAAA")
    p.attack(VILLAIN + FIRELORD, 4)
    p.villain_turn()
    assert (p.each("thugs")[4], p.each("civilians")[5], p.state.crisis_on_locations) == (1, 1, 0)
    assert p.state.lineup[:3] == [NOVA, TERRAX, AIR_WALKER]


def test_heralds_need_two_missions_and_all_four_must_fall():
    p = heralds(places=(0, 0, 0, 0))
    p.turn("A" * 16)
    assert not p.can_hit()
    p.missions_done(2)
    for villain in range(4):
        assert p.playing
        p.attack(VILLAIN + villain, 4)
    assert p.state.ending == Ending.VILLAIN_DEFEATED


@pytest.mark.parametrize(("preset", "pool"), [("heralds-basic", 18), ("heralds-tough", 15)])
def test_the_heroes_lose_when_the_crisis_pool_is_short(preset, pool):
    p = heralds(preset)
    p.put(0, crisis=pool - 1)
    p.villain_turn()
    assert p.playing
    p.turn("H")
    p.heroic(CRISIS)  # back to the pool
    p.villain_turn()
    assert p.playing
    p.villain_turn()
    assert p.state.ending == Ending.CRISIS_POOL


def test_a_ko_advances_the_plot_in_place_of_a_bam():
    p = heralds()
    p.state.lineup[:] = [NOVA, AIR_WALKER, FIRELORD, TERRAX]
    p.hand_size(0, 0)
    p.turn()
    p.end()
    assert (p.state.track, p.state.crisis_on_locations) == (1, 0)


@pytest.mark.parametrize(("answer", "track", "cards"), [(Choice.PICK, 1, 1), (Choice.DONE, 2, 0)])
def test_distracting_the_heroes_costs_a_card_each_or_a_step_of_the_plot(answer, track, cards):
    p = heralds()
    p.villain_turn("heralds-9")
    p.do(answer)
    assert (p.state.track, p.damage_taken()) == (track, [cards] * 3)  # Air-Walker's BAM! is the other step


def test_firelord_burns_other_heralds_before_any_mission_and_scores_for_nobody():
    p = heralds("heralds-teams", places=(2, 2, 2, 5), layer=JUST_BAM)
    p.state.lineup[:] = [FIRELORD, AIR_WALKER, NOVA, TERRAX]
    p.state.villains[AIR_WALKER].health = 1
    p.villain_turn()
    assert (healths(p), [team.score for team in p.state.teams]) == ([0, 4, 3, 4], [0, 0])
    assert (p.each("civilians")[5], p.state.lineup[:3]) == (1, [NOVA, TERRAX, FIRELORD])


def test_modular_villains_have_herald_health_and_their_tracks_become_the_plot():
    p = heralds("modular-heralds", layer=JUST_BAM)
    p.put(2, thugs=3)
    p.villain_turn()
    assert (healths(p), p.state.track) == ([4] * 4, 2)  # Red Skull's BAM!
    p.villain_turn()
    assert (p.each("thugs")[3], p.state.track) == (0, 3)  # Ultron's Thugs overflow as the Heralds' do


def test_firelord_alone_has_his_own_missions_and_cannot_face_teams():
    p = Position("firelord")
    p.put(0, crisis=4)
    p.turn("HHHH")
    p.heroic(CRISIS, 4)
    assert (p.state.teams[0].missions_done, p.state.under_pressure) == (1, True)
    with pytest.raises(InputError, match="firelord cannot be faced in Team vs Team"):
        dealt("firelord", teams=True, players=4)


@pytest.mark.parametrize(
    ("preset", "threats"), [("air-walker", 6), ("nova", 0), ("terrax", 6), ("firelord", 6)]
)
def test_each_herald_alone_has_twelve_plans_and_all_but_nova_six_threats(preset, threats):
    table = dealt(preset)
    assert table.rules.plan_count == 12
    assert sum(place.threat != NONE for place in table.state.places) == threats


def test_the_team_with_the_initiative_picks_its_location_and_threat_and_the_other_starts_opposite():
    table = dealt("heralds-teams")
    s, leader = table.state, table.state.initiative
    assert s.seat == leader
    table.play(Choice.PICK, 2)
    threat = table.choices()[-1].b
    table.play(Choice.PICK, 2, threat)
    assert s.seat == 1 - leader
    table.play(Choice.PICK, 5, threat)
    assert (s.heroes[leader].at, s.heroes[leader + 2].at, s.heroes[1 - leader].at) == (2, 2, 5)
    assert [at for at in range(6) if s.places[at].threat == threat] == [2, 5]


@pytest.mark.parametrize(("passes", "then"), [(True, 1), (False, 0)])
def test_teams_alternate_and_inherit_only_from_their_own_storyline(passes, then):
    p = Position(teams=True, players=4, initiative_passes=passes)
    p.next_plan("quiet")
    p.state.teams[1].next_hero = 1
    p.start_turn()
    order, symbols = [], []
    for card in ["M", "W"] * 3:
        order.append(p.frame.hero)
        p.play_card(card)
        symbols.append(p.frame.symbols)
        p.end()
    assert (order, p.state.rounds, p.frame.hero % 2) == ([0, 1, 2, 3, 0, 1], 2, then)
    assert symbols[:4] == [from_letters(each) for each in ("M", "W", "MM", "WW")]


def test_each_team_has_its_own_missions():
    p = Position(teams=True, players=2)
    p.missions_done(2, team=0)
    p.put(3, thugs=1)
    p.stand(3, 3)
    p.turn("AA", hero=1)
    p.attack(THUG)
    assert (p.can_hit(), p.state.teams[0].progress[0], p.state.teams[1].progress[0]) == (False, 0, 1)


@pytest.mark.parametrize(("rival", "winner"), [(5, 0), (4, 1)])
def test_overkill_scores_only_on_the_last_herald(rival, winner):
    p = heralds("heralds-teams", places=(0, 0, 4, 5))
    p.missions_done(2, team=1)
    p.state.alive, p.state.teams[0].score = 0b11, rival
    p.state.villains[AIR_WALKER].health = p.state.villains[FIRELORD].health = 1
    p.turn("AAAA", hero=1)
    p.attack(VILLAIN + AIR_WALKER)
    assert not p.can_hit(AIR_WALKER)
    p.attack(VILLAIN + FIRELORD, 3)
    p.end()
    assert (p.state.teams[1].score, p.state.winners) == (4, 1 << winner)


@pytest.mark.parametrize(
    ("answers", "track", "payers"),
    [
        ([Choice.PICK], 1, [0, 1, 0, 1]),
        ([Choice.DONE, Choice.PICK], 1, [1, 0, 1, 0]),
        ([Choice.DONE] * 2, 2, [0] * 4),
    ],
)
def test_the_team_with_the_initiative_is_first_to_answer_distracting_the_heroes(answers, track, payers):
    p = heralds("heralds-teams")
    p.villain_turn("heralds-9")
    assert (p.frame.kind, p.state.seat, p.state.initiative) == (Task.RANSOM, 1, 1)
    for answer in answers:
        p.do(answer)
    assert (p.state.track, p.damage_taken()) == (track, payers)


def test_both_teams_lose_to_the_villain():
    p = Position(teams=True, players=6)
    p.state.track = 19
    p.villain_turn("red-skull-1")
    assert (p.playing, p.state.winners) == (False, 0)
