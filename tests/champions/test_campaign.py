"""Side missions, the campaign log and the expert campaign."""

import pytest

from champions.positions import FILLER, QUIET, Position
from evenodds.games.champions import zones
from evenodds.games.champions.state import Work
from evenodds.games.champions.terms import Choice, Ending, Fate, Kind, Stat, Zone

SEATTLE, SURVIVORS, SEA_WALL, MUTANTS, PROFESSOR = (
    "liberate-the-seattle-core",
    "evacuate-survivors",
    "sabotage-the-sea-wall",
    "find-lost-mutants",
    "protect-the-professor",
)
WALL, REFUGEES = "north-american-sea-wall", "panicked-refugees"


def campaign(mission=SEATTLE, overseer="sugar-man", preset="campaign", **changes):
    """The first game of a campaign that draws this mission, with this Overseer."""
    index = 0
    while (p := Position(preset, index=index, **changes)).key_of(p.board.mission) != mission:
        index += 1
    zones.show(p.state, p.rules, p.board.overseer, p.keys.index(f"{overseer}-overseer"))
    p.board.overseer_number = p.names["overseer"].index(overseer)
    p.settle()
    return p


def attempt(p, *cards):
    """Make an attempt that turns up these cards, giving each ally the first that matches."""
    p.stack(*cards)
    p.edit(p.board.mission_team, exhausted=False)
    p.do(Choice.USE, "mission-team", nth=1)
    while p.playing and p.asked == Work.ASSIGN:
        p.do(Choice.PICK)


def send(p, *allies):
    for ally in allies:
        p.put(ally, zone=Zone.MISSION)


def succeed(p):
    p.edit(p.board.mission, tokens=1)
    p.edit(p.board.overseer, tokens=p.hp(p.board.overseer) - 1)
    send(p, "malcolm")
    attempt(p, "haymaker")


def fail(p):
    p.edit(p.board.mission, counters=3)
    send(p, "x-23")
    attempt(p, FILLER)


def everywhere(p, key):
    return [p[card] for card in range(1, p.board.card_count + 1) if p.key_of(card) == key]


def test_set_up_scales_the_mission_and_no_ordinary_card_touches_it():
    p = campaign(players=2, difficulty="expert")
    assert (p[p.board.mission].tokens, p.hp(p.board.overseer), p["mission-team"].seat) == (10, 10, 0)
    p.edit("gene-pool", tokens=5)
    p.reveal("masterplan")
    assert (p["gene-pool"].tokens, p[p.board.mission].tokens) == (9, 10)
    assert {each.b for each in p.hero().offered(Choice.THWART) + p.offered(Choice.ATTACK)} == {
        p.villain,
        p.number("gene-pool"),
    }


def test_each_player_starts_with_an_ally_within_the_hand_size():
    p = Position("campaign", quiet=False, players=2)
    for seat in (0, 1):
        hand = p.cards(Zone.HAND, seat)
        assert (len(hand), p[hand[0]].kind) == (6, Kind.ALLY)
    assert {"agent-of-apocalypse", "worldwide-crisis"} <= set(p.held(Zone.ENCOUNTER_DECK))


def test_an_ally_at_the_mission_is_blank_outside_the_limit_and_discounted():
    p = campaign().hero()
    for ally in ("cable", "legion", "malcolm"):
        p.put(ally)
    p.give("marrow")
    p.do(Choice.USE, "mission-team")
    p.do(Choice.PLAY, "marrow")
    assert (p["marrow"].zone, p.asked, p.hp(p.villain)) == (Zone.MISSION, Work.TURN, 12)


def test_the_rulebooks_mission_attempt():
    p = campaign(players=2, overseer="mister-sinister")
    send(p, "randall", "x-23", "marrow")
    p.stack("magiks-crown", "clobber", "bloodgem")
    p.do(Choice.USE, "mission-team", nth=1)
    for card in ("magiks-crown", "clobber", "bloodgem"):
        p.pick(card)
    assert (p.hp(p.board.overseer), p[p.board.mission].tokens) == (10 - 6, 10 - 4)
    assert (p[p.board.mission].counters, p.hp("randall"), p.hp("marrow")) == (1, 2, 1)
    assert p.held(Zone.DISCARD) == ["magiks-crown", "clobber", "bloodgem"]


def test_an_ally_without_a_matching_card_takes_no_part_unless_made_wild():
    p = campaign(players=2)
    send(p, "x-23")
    attempt(p, "genius")
    assert p.hp(p.board.overseer) == 10
    p.give("desperate-measures", "energy")
    p.buy("desperate-measures", "energy")
    attempt(p, "genius")
    assert (p.hp(p.board.overseer), p[p.board.mission].tokens) == (6, 8)


def test_another_minion_shields_the_overseer_and_the_mission():
    p = campaign()
    p.reveal("agent-of-apocalypse")
    p.option(0)
    p.edit(p.board.mission, tokens=1)
    send(p, "malcolm")
    attempt(p, "genius")
    assert (p.hp("agent-of-apocalypse"), p.hp(p.board.overseer), p[p.board.mission].tokens) == (1, 5, 0)


@pytest.mark.parametrize(
    ("overseer", "cards", "hit_points", "threat", "malcolm"),
    [
        ("mister-sinister", ("genius", "genius"), 4, 9, 2),  # only Malcolm takes part
        ("the-shadow-king", ("genius", FILLER), 4, 13, 2),
        ("abyss", ("bloodgem", "bloodgem"), 6, 10, 2),
        ("sugar-man", ("clobber", FILLER), 7, 9, 2),
        ("mikhail-rasputin", ("haymaker", FILLER), 4, 9, 1),
    ],
)
def test_mission_responses(overseer, cards, hit_points, threat, malcolm):
    p = campaign(players=2, overseer=overseer)
    p.edit(p.board.overseer, tokens=4)
    send(p, "malcolm", "randall")
    attempt(p, *cards)
    while p.asked != Work.TURN:
        p.do(Choice.PICK)
    assert (p.hp(p.board.overseer), p[p.board.mission].tokens, p.hp("malcolm")) == (
        hit_points,
        threat,
        malcolm,
    )


def test_success_sends_allies_home_and_flips_mission_team():
    p = campaign()
    succeed(p)
    assert (p["malcolm"].zone, p.key_of(p.board.mission_team), p.cards(Zone.MISSION)) == (
        Zone.DECK,
        "mission-team-finished",
        [],
    )


def test_the_fourth_counter_removes_allies_and_mission_team():
    p = campaign()
    fail(p)
    assert (p["x-23"].zone, p[p.board.mission_team].zone) == (Zone.REMOVED, Zone.REMOVED)


def test_liberate_the_seattle_core():
    won, lost = campaign(SEATTLE), campaign(SEATTLE)
    succeed(won), fail(lost)
    assert (won.held(), lost.threat) == (["desperate-measures"], 2)
    won.win_scenario(), lost.win_scenario()
    won.do(Choice.REWARD)
    assert (len(everywhere(won, "desperate-measures")), len(everywhere(lost, "desperate-measures"))) == (1, 0)


def test_evacuate_survivors():
    won, lost = campaign(SURVIVORS), campaign(SURVIVORS)
    assert [card.owner for card in everywhere(won, REFUGEES)] == [0]
    succeed(won), fail(lost)
    won.pick("genius")
    assert (won.held(), lost.held(Zone.DEALT)) == (["genius"], [QUIET])
    won.win_scenario(), lost.win_scenario()
    assert {won.rules.faces[each.a].kind for each in won.offered(Choice.REWARD)} == {Kind.UPGRADE}
    won.play(Choice.REWARD, won.keys.index("combat-training"))
    assert (len(everywhere(won, "combat-training")), len(everywhere(won, REFUGEES))) == (1, 0)
    assert len(everywhere(lost, REFUGEES)) == 1


def test_panicked_refugees_are_revealed_when_drawn_and_replaced():
    p = campaign()
    p.stack(REFUGEES)
    p.next_round()
    assert (p[REFUGEES].zone, len(p.held()), p.stat(REFUGEES, Stat.ACCELERATION)) == (Zone.PLAY, 6, 1)


def test_sabotage_the_sea_wall():
    won, lost = campaign(SEA_WALL), campaign(SEA_WALL)
    assert won[WALL].zone == Zone.ENCOUNTER_DECK
    succeed(won), fail(lost)
    assert (won[WALL].zone, won.hp(won.villain), lost[WALL].tokens) == (Zone.REMOVED, 9, 4)
    assert not lost.hero().offered(Choice.ATTACK)
    won.win_scenario(), lost.win_scenario()
    assert {won.rules.faces[each.a].kind for each in won.offered(Choice.REWARD)} == {Kind.SUPPORT}
    won.play(Choice.REWARD, won.keys.index("med-team"))
    assert (len(everywhere(won, "med-team")), len(everywhere(won, WALL)), len(everywhere(lost, WALL))) == (
        1,
        0,
        1,
    )


def test_find_lost_mutants():
    won, lost = campaign(MUTANTS, players=2), campaign(MUTANTS)
    assert won["blink"].zone == Zone.ASIDE
    lost.give("cable")
    succeed(won), fail(lost)
    won.pick("blink")
    won.option(0)
    assert (won.held(), won.hp(won.villain), won.offered(Choice.PICK, "blink"), lost.held()) == (
        ["blink"],
        22,
        [],
        [],
    )
    won.win_scenario(), lost.win_scenario()
    won.play(Choice.REWARD, won.keys.index("morph"))
    assert [won.keys[each.a] for each in won.offered(Choice.REWARD)] == ["destiny", "blink", "x-man"]
    won.decline()
    assert ([card.owner for card in everywhere(won, "morph")], everywhere(lost, "morph")) == ([0], [])


def to_last_scenario(p):
    for _ in range(4):
        p.win_scenario()
        p.to_turn()
    return p


def test_missions_and_defeated_overseers_are_struck_off():
    p = campaign()
    succeed(p)
    to_last_scenario(p)
    assert (p.key_of(p.board.mission), p.key_of(p.villain)) == (PROFESSOR, "apocalypse-biomorph-1")
    assert list(p.row().mission[:5]) == [Fate.DEFEATED, *[Fate.NOT_DEFEATED] * 3, Fate.UNSEEN]
    story = p.story()
    assert "Campaign log: Sugar Man is struck off." in story
    assert not any("under Sugar Man" in line for line in story)


def test_protect_the_professor_decides_the_campaign():
    won, unfinished, failed = (to_last_scenario(campaign()) for _ in range(3))
    succeed(won), fail(failed)
    assert {won[each.a].kind for each in won.offered(Choice.PICK)} == {Kind.ALLY}
    won.win_scenario(), unfinished.win_scenario()
    assert (won.state.ending, won.state.winners) == (Ending.CAMPAIGN_WON, 1)
    assert (unfinished.state.ending, unfinished.state.winners) == (Ending.PROFESSOR_LOST, 0)
    assert (failed.playing, failed.row().attempts[4]) == (True, 2)


def test_a_loss_is_replayed_until_the_retries_run_out():
    p = campaign()
    succeed(p)
    p.lose_scenario(), p.lose_scenario()
    assert (p.playing, p.key_of(p.villain), list(p.row().mission[:4])) == (True, "unus-1", [Fate.UNSEEN] * 4)
    p.lose_scenario()
    assert (p.state.ending, p.row().attempts[0], p.row().scenarios_won) == (Ending.OUT_OF_RETRIES, 3, 0)


def test_the_overseer_is_not_also_a_prelate():
    p = campaign()
    p.win_scenario(), p.win_scenario()
    assert not everywhere(p, p.key_of(p.board.overseer).removesuffix("-overseer"))


def test_a_seat_may_change_decks_between_scenarios():
    justice = Position().content.decks["spider-man-justice"].cards
    layer = {
        "decks": {"second": {"hero": "bishop", "cards": justice}},
        "options": {"decks": ["bishop-leadership/second"]},
    }
    p = Position("campaign", layer=layer)
    assert not everywhere(p, "daredevil")
    p.win_scenario()
    assert everywhere(p, "daredevil")


@pytest.mark.parametrize(
    ("preset", "option", "hit_points", "threat"),
    [("campaign", None, 12, 5), ("expert-campaign", 1, 7, 5), ("expert-campaign", 0, 12, 8)],
)
def test_expert_damage_persists_unless_healed_for_threat(preset, option, hit_points, threat):
    p = campaign(preset=preset)
    p.edit(p.you(), tokens=5)
    p.win_scenario()
    p.do(Choice.PICK)
    if option is not None:
        p.option(option)
    assert (p.hp(p.you()), p[p.board.mission].tokens) == (hit_points, threat)


def test_an_eliminated_expert_gets_no_reward_and_pays_to_rejoin():
    p = campaign(preset="expert-campaign", players=2)
    succeed(p)
    p.edit(p.you(1), tokens=10)
    p.win_scenario()
    p.do(Choice.REWARD)
    p.to_turn()
    assert [card.owner for card in everywhere(p, "desperate-measures")] == [0]
    assert (p.hp(p.you(1)), p[p.board.mission].tokens) == (10, 13)


def test_the_experts_first_ally_shares_a_trait_with_the_hero():
    p = campaign(preset="expert-campaign")
    p.lose_scenario()
    assert {p.key_of(each.a) for each in p.choices()} == {"malcolm", "randall", "legion"}
