"""The Heroes' specials and the Locations."""

import pytest

from evenodds.games.united.state import CIVILIAN, NONE, RING, THREAT, THUG, VILLAIN, Choice, Task
from evenodds.games.united.symbols import from_letters
from united.positions import Position


def led_by(hero, preset="red-skull", **options):
    return Position(preset, heroes=(hero, "captain-america", "black-widow"), **options)


def use(location, preset="red-skull", **tokens):
    p = Position(preset)
    p.put(0, location=location, **tokens)
    p.turn()
    return p


def test_hulk_smash_hits_everything_else_and_scatters_civilians():
    p = led_by("hulk")
    p.stand(3, 3, 0)
    p.put(3, thugs=2, civilians=2, threat="madame-hydra")
    p.special("M hulk-smash")
    assert (p.state.teams[0].progress[:2], p.state.places[3].civilians, p.left(3)) == ([2, 0], 0, 4)
    assert (p.damage_taken(), p.state.villains[0].health) == ([0, 1, 0], 8)


def test_hulk_smash_wounds_every_elite_thug():
    p = led_by("hulk", "taskmaster")
    p.put(0, thugs=3, threat="elite-thugs")
    p.special("M hulk-smash", symbols="AA")
    p.attack(THUG, 2)
    assert p.state.places[0].thugs == 1


def test_stark_resources_are_shared_out():
    p = Position()
    p.special("A stark-resources")
    p.pick(0)
    p.pick(2)
    assert [p.tokens(hero) for hero in range(3)] == ["M", "", "M"]


@pytest.mark.parametrize(("options", "takers"), [({}, [0, 2]), ({"teams": True, "players": 6}, [3, 5])])
def test_leadership_helps_another_hero_of_the_team(options, takers):
    p = Position(**options)
    p.special("M leadership", hero=1)
    assert p.picks() == takers
    p.pick(takers[0])
    assert p.tokens(takers[0]) == "W"


def test_interrogate_may_bury_the_next_plan():
    p = Position()
    plans = p.state.plans
    top = plans.cards[plans.count - 1]
    p.special("A interrogate", hero=2)
    p.pick()
    assert (plans.cards[0], p.state.teams[0].plans_seen) == (top, 1 << top)


def test_photon_blast_attacks_twice_in_one_adjacent_location():
    p = led_by("captain-marvel")
    p.put(0, thugs=1)
    p.put(5, thugs=3)
    p.special("A photon-blast")
    p.pick(5)
    assert not p.can(Choice.ATTACK, 0, THUG)
    p.attack(THUG, 2)
    assert p.each("thugs") == [1, 0, 0, 0, 0, 1]


def test_shrink_lasts_until_the_heros_next_turn():
    p = led_by("wasp")
    p.stand(3)
    p.special("W shrink")
    p.villain_turn("red-skull-1")
    assert p.damage_taken()[0] == 0
    p.villain_turn("red-skull-1")
    assert p.damage_taken()[0] == 1


def test_grow_moves_and_then_puts_three_damage_on_one_target():
    p = led_by("ant-man")
    p.put(1, thugs=2, threat="crossbones")
    p.special("M grow")
    p.move(1)
    p.end()
    p.pick(THREAT)
    assert (p.left(1), p.state.places[1].thugs) == (3, 2)


def test_quantum_leap_plays_an_earlier_card_again():
    p = led_by("ant-man")
    p.turn(card="W shrink")
    p.special("- quantum-leap")
    p.pick(0)
    assert (p.frame.symbols, p.can(Choice.SPECIAL)) == (from_letters("W"), True)
    assert [played.card for played in p.state.storyline[:2]] == [
        p.card(0, "- quantum-leap"),
        p.card(0, "W shrink"),
    ]


def test_wings_carry_chosen_heroes_past_a_trap():
    p = led_by("wasp", "taskmaster")
    p.put(0, threat="entangling-trap")
    p.special("M wings")
    p.pick(3)
    p.pick(2)
    p.end()
    assert [hero.at for hero in p.state.heroes[:3]] == [3, 0, 3]


@pytest.mark.parametrize(
    ("hero", "card", "far"),
    [("mister-fantastic", "M plasticity", False), ("silver-surfer", "W cosmic-awareness", True)],
)
def test_reach_gives_one_action_a_turn_elsewhere_while_the_card_is_faceup(hero, card, far):
    p = led_by(hero)
    p.put(1, thugs=2)
    p.put(3, thugs=1)
    p.turn(card=card)
    p.turn("AA")
    assert p.can(Choice.ATTACK, 3, THUG) == far
    p.attack(THUG, at=1)
    assert not p.can(Choice.ATTACK, 1, THUG)


def test_super_genius_makes_symbols_wild():
    p = led_by("mister-fantastic")
    p.special("AH super-genius", symbols="AHM")
    assert p.frame.symbols == from_letters("WWW")


def test_teamwork_builds_up_on_a_shared_card():
    p = Position(heroes="the-thing,human-torch,hulk")
    p.special("A teamwork-a")
    assert p.frame.symbols == 0
    p.special("M teamwork-m", hero=1)
    assert (p.frame.symbols, p.state.teams[0].teamwork) == (from_letters("A"), from_letters("MA"))


def test_invisibility_trades_the_next_card_for_safety():
    p = led_by("invisible-woman")
    p.stand(3)
    p.turn(card="M invisibility")
    p.villain_turn("red-skull-1")
    p.pick()
    p.play_card("WW")
    assert (p.damage_taken()[0], p.frame.symbols) == (0, from_letters("M"))
    p.end()
    p.play_card("M")
    assert p.frame.symbols == from_letters("M")


def test_pyrogenesis_lets_heroic_symbols_attack():
    p = led_by("human-torch")
    p.put(0, thugs=1)
    p.turn("H", card="M pyrogenesis")
    p.attack(THUG)
    assert p.state.places[0].thugs == 0


def test_nova_flame_costs_a_card():
    p = led_by("human-torch")
    p.put(0, threat="crossbones")
    p.stand(0, 0, 1)
    p.special("MA nova-flame")
    assert (p.left(0), p.damage_taken()) == (4, [1, 2, 0])


def test_rock_like_skin_ignores_one_damage_in_each_villain_turn():
    p = led_by("the-thing")
    p.stand(3)
    p.put(3, civilians=1, threat="madame-hydra")
    p.turn(card="A rock-like-skin")
    p.villain_turn("red-skull-1")
    p.option(0)
    assert p.damage_taken()[0] == 1


def test_clobberin_time_takes_two_different_targets():
    p = led_by("the-thing")
    p.missions_done(2)
    p.stand(3)
    p.put(3, threat="crossbones")
    p.special("MA its-clobberin-time")
    p.pick(VILLAIN)
    assert p.picks() == [THREAT]
    p.pick(THREAT)
    assert (p.state.villains[0].health, p.left(3)) == (6, 4)


def test_near_immortality_draws_one_more_each_turn():
    p = led_by("silver-surfer")
    p.turn(card="W near-immortality")
    p.start_turn()
    assert p.hands[0] == 5


def test_dimensional_travel_swaps_in_an_unused_location_with_room():
    p = led_by("silver-surfer")
    p.state.villain_starts = 1 << 3
    unused = set(range(8)) - set(p.each("location"))
    p.put(0, thugs=2, civilians=1)
    p.special("W dimensional-travel")
    assert set(p.picks()) == unused
    p.pick(min(unused))
    assert (p.state.places[0].location, p.state.places[0].thugs) == (min(unused), 2)
    p.stand(3)
    p.turn(card="W dimensional-travel")
    assert not p.can(Choice.SPECIAL)


def test_avengers_tower_puts_a_chosen_card_on_top():
    p = use("avengers-tower")
    p.do(Choice.LOCATION)
    card = p.picks()[0]
    p.pick(card)
    deck = p.player(0).deck
    assert (deck.cards[deck.count - 1], p.player(0).known_top) == (card, 1)


def test_central_park_shifts_two_tokens_to_free_slots():
    p = use("central-park", thugs=2, civilians=1)
    p.put(1, thugs=4)
    p.do(Choice.LOCATION)
    assert 1 not in p.picks()
    p.pick(3, THUG)
    p.pick(4, CIVILIAN)
    assert (p.each("thugs"), p.each("civilians")[4], p.frame.kind) == ([1, 4, 0, 1, 0, 0], 1, Task.TURN)


def test_the_police_discard_a_thug_that_counts_for_nothing():
    p = use("new-york-police-headquarters")
    p.put(3, thugs=1)
    p.do(Choice.LOCATION)
    assert (p.state.places[3].thugs, p.state.teams[0].progress[0]) == (0, 0)


def test_shield_headquarters_trades_a_card_for_a_crisis_token_anywhere():
    p = use("shield-headquarters", crisis=1)
    p.state.heroes[2].crisis = p.state.crisis_on_heroes = 1
    p.do(Choice.LOCATION)
    p.pick(RING + 2)
    assert (p.state.heroes[2].crisis, p.hands[0]) == (0, 2)


def test_stark_labs_takes_a_lasting_card_out_of_the_storyline():
    p = led_by("the-thing")
    p.put(0, location="stark-labs")
    p.turn(card="A rock-like-skin")
    p.player(0).hand.cards[0] = held = p.card(0, "H")
    p.do(Choice.LOCATION)
    p.pick(0, held)
    assert (p.state.storyline[0].card, p.state.heroes[0].traits.armour) == (held, 0)


def test_asia_adds_any_two_tokens():
    p = use("asia", "galactus")
    p.do(Choice.LOCATION)
    p.pick(1)
    assert (p.state.places[0].thugs, p.state.places[0].civilians) == (1, 1)


def test_africa_scores_a_thug_and_a_civilian_in_one_location():
    p = use("africa", "galactus")
    p.mission_deck("contain-riots")
    p.put(4, thugs=2, civilians=2)
    p.do(Choice.LOCATION)
    assert (p.state.places[4].thugs, p.state.places[4].civilians) == (1, 1)
    assert (p.state.teams[0].progress[0], p.hands[0]) == (1, 2)


def test_europe_draws_three_and_discards_three():
    p = use("europe", "galactus")
    p.do(Choice.LOCATION)
    assert (p.hands[0], p.player(0).known_bottom) == (3, 3)


def test_south_america_turns_a_card_into_tokens():
    p = use("south-america", "galactus")
    p.player(0).hand.cards[0] = p.card(0, "MH")
    p.do(Choice.LOCATION)
    assert p.tokens(0) == "MHW"


def test_oceania_replaces_the_hero_at_the_price_of_a_ko():
    p = use("oceania", "galactus")
    p.player(0).tokens = from_letters("W")
    p.do(Choice.LOCATION)
    assert p.number("heroes", "black-widow") not in p.picks()
    p.pick(p.number("heroes", "hulk"))
    assert (p.state.places[3].crisis, p.state.standing, p.tokens(0)) == (1, 0b110, "")
    assert p.state.storyline[0].hero == NONE
    p.start_turn()
    assert (p.hands[0], p.player(0).deck.count, p.state.standing) == (4, 8, 0b111)
