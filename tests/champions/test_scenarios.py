"""Each scenario's set-up and its own rules."""

import pytest

from champions.positions import QUIET, Position
from evenodds.errors import InputError
from evenodds.games.champions.game import GAME
from evenodds.games.champions.state import Work
from evenodds.games.champions.terms import Choice, Ending, Keyword, Kind, Stat, Zone

HORSEMEN = ("war", "famine", "pestilence", "death")


def of_kind(p, kind):
    return [card for card in p.cards(Zone.PLAY) if p[card].kind == kind]


def encounter_cards(p):
    """All that began in the encounter deck, or have been shuffled into it."""
    cards = [p[card] for card in range(1, p.board.card_count + 1)]
    inside = [card for card in cards if card.owner < 0 and card.zone != Zone.ASIDE]
    apart = 1 << Keyword.SETUP | 1 << Keyword.VICTORY
    return [
        p.keys[card.face]
        for card in inside
        if not (card.kind & (Kind.VILLAIN | Kind.MAIN_SCHEME) or card.stats.keywords & apart)
    ]


@pytest.mark.parametrize(
    ("preset", "standard", "expert", "start", "target", "deck"),
    [
        ("unus", 12, 15, 0, 11, 30),
        ("four-horsemen", 9, 12, 0, 12, 35),
        ("apocalypse", 9, 10, 1, 9, 31),  # with Heart of the Empire
        ("dark-beast", 15, 18, 1, 10, 29),  # with one Setting
        ("en-sabah-nur", 16, 20, 1, 8, 28),
    ],
)
def test_set_up(preset, standard, expert, start, target, deck):
    p = Position(preset, quiet=False, players=3)
    hard = Position(preset, quiet=False, players=3, difficulty="expert")
    assert (p.hp(p.villain), hard.hp(hard.villain)) == (3 * standard, 3 * expert)
    assert (p.threat, p.stat(p.board.main_scheme, Stat.TARGET)) == (3 * start, 3 * target)
    assert (len(encounter_cards(p)), len(encounter_cards(hard))) == (deck + 3, deck + 3 + 3)


def test_standard_three_replaces_standard():
    p = Position("apocalypse", quiet=False, difficulty="expert", standard_set="standard-3")
    cards = encounter_cards(p)
    cards.remove("heart-of-the-empire")
    assert not {"advance", "assault", "caught-off-guard", "gang-up", "shadow-of-the-past"} & set(cards)
    assert (len(cards), p["pursued-by-the-past"].zone) == (34, Zone.PLAY)


def test_the_pursuit_brings_the_nemesis_at_three_more_than_the_players():
    p = Position(standard_set="standard-3")
    p.edit("pursued-by-the-past", counters=3)
    p.reveal("dark-designs")
    assert {"trevor-fitzroy", "portal-through-time"} <= set(p.held(Zone.PLAY))
    assert (p["pursued-by-the-past"].counters, p.threat) == (0, 0)


def test_modular_sets_are_added_removed_and_replaced():
    def cards(**changes):
        return set(encounter_cards(Position(quiet=False, **changes)))

    assert {"hound", "hunted"} <= cards(add_modular="hounds")
    assert "hunted" not in cards(remove_modular="Dystopian Nightmare") | cards(modular="hounds")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"remove_modular": "infinites"}, "cannot be played without infinites"),
        ({"add_modular": "hound"}, "Did you mean 'hounds'"),
        ({"heroes": "magik,Magik"}, "a hero can be in only one"),
        ({"horsemen_sides": "ABC"}, "four letters"),
        ({"difficulty": "skirmish", "skirmish_stage": 4}, "past the last stage"),
        ({"cards.clobber.abilities": "hero action: atack an enemy for 3"}, "cards.clobber.abilities"),
        ({"cards.soulsword.abilities": "constant: draw 1"}, "a constant ability"),
        ({"cards.clobber.abilities": ""}, "needs an ability"),
        ({"encounters.hound.keywords": "gaurd"}, "Did you mean 'guard'"),
    ],
)
def test_a_set_up_that_cannot_be_played_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        GAME.packed(GAME.configured("unus", changes))


def test_gene_pool_has_its_head_start_for_each_player():
    assert Position(players=2, gene_pool_head_start=2)["gene-pool"].tokens == 8


@pytest.mark.parametrize(
    ("threat", "retaliate", "amplify", "soldier"), [(2, 0, 0, 3), (3, 1, 0, 3), (9, 1, 1, 6)]
)
def test_gene_pool_tiers(threat, retaliate, amplify, soldier):
    p = Position()
    p.put("infinite-soldier")
    p.edit("gene-pool", tokens=threat)
    assert (p.stat(p.villain, Stat.RETALIATE), p.stat(p.villain, Stat.AMPLIFY)) == (retaliate, amplify)
    assert p.hp("infinite-soldier") == soldier


def test_gene_pool_grows_each_round_and_when_an_ally_is_killed():
    p = Position(heroes="magik").hero()
    p.put("triage")
    p.end_turns()
    p.pick("triage")
    assert p["gene-pool"].tokens == 8


def test_horsemen_sides_may_be_mixed():
    p = Position("four-horsemen", horsemen_sides="abBA")
    assert {p.key_of(card) for card in of_kind(p, Kind.VILLAIN)} == {
        "war",
        "famine-b",
        "pestilence-b",
        "death",
    }


def test_the_active_counter_moves_right_after_each_activation():
    p = Position("four-horsemen", players=3)
    row = of_kind(p, Kind.VILLAIN)
    assert (p.villain, len(of_kind(p, Kind.SIDE_SCHEME))) == (row[0], 3)
    p.next_round()
    assert p.villain == row[3]


def test_the_horsemen_fall_only_together():
    p = Position("four-horsemen").hero()
    for key in HORSEMEN[:3]:
        p.edit(key, tokens=9)
    p.edit("death", tokens=7)
    horse = p.put("golden-horse", on="war")
    p.do(Choice.ATTACK, p.you(), "death")
    assert p.playing
    p.move(horse, Zone.DISCARD)
    p.settle()
    assert p.state.ending == Ending.VILLAIN_DEFEATED


@pytest.mark.parametrize(("damage", "discarded"), [(0, 10), (9, 0)])
def test_a_horseman_at_no_hit_points_loses_its_response(damage, discarded):
    p = Position("four-horsemen", heroes="she-hulk").hero()
    p.board.villain = p.number("famine")
    p.edit("famine", tokens=damage)
    p.next_round()
    assert len(p.held(Zone.DISCARD)) == discarded


def test_pestilence_blanks_an_identity_until_the_next_villain_phase():
    p = Position("four-horsemen", heroes="black-panther").hero()
    p.board.villain = p.number("pestilence")
    p.next_round()
    assert (p.hp("pestilence"), p.stat(p.you(), Stat.RETALIATE)) == (9, 0)
    p.end_turns()
    assert p.stat(p.you(), Stat.RETALIATE) == 1


def apocalypse(**changes):
    p = Position("apocalypse", **changes).hero()
    p.move(of_kind(p, Kind.MINION)[0], Zone.VICTORY)
    p.settle()
    return p


def test_completing_the_scheme_brings_the_next_apocalypse_and_a_new_target():
    p = apocalypse()
    p.edit(p.board.main_scheme, tokens=7)
    p.end_turns()
    assert (p.playing, p.threat, p.hp(p.villain), p.stat(p.board.main_scheme, Stat.TARGET)) == (
        True,
        0,
        10,
        10,
    )
    p.to_turn()
    p.edit(p.board.main_scheme, tokens=7)
    p.end_turns()
    assert (p.threat, p.key_of(p.villain)) == (9, "apocalypse-3")


def test_the_easier_start_is_stage_one():
    p = apocalypse(easier_apocalypse=True)
    assert (p.hp(p.villain), p.board.stages) == (8, 3)


def test_apocalypse_heals_and_sheds_attachments_in_place_of_defeat():
    p = apocalypse(players=2)
    p.put("cyberpathy", on=p.villain), p.put("the-apocalypse-solution")
    p.edit(p.board.main_scheme, tokens=12)
    p.edit(p.villain, tokens=17)
    p.do(Choice.ATTACK, p.you(), p.villain)
    assert (p.hp(p.villain), p.threat, "cyberpathy" in p.held(Zone.PLAY)) == (18, 3, False)


def test_the_chain_of_schemes_leads_to_no_longer_worthy():
    p = apocalypse()
    p.edit(p.villain, tokens=8)
    for scheme, threat in (
        ("heart-of-the-empire", 2),
        ("the-towering-citadel", 3),
        ("the-tyrants-throne", 4),
    ):
        assert p[scheme].tokens == threat
        p.edit(scheme, tokens=1)
        p.do(Choice.THWART, p.you(), scheme)
        p.edit(p.you(), exhausted=False)
        assert not [each for each in p.offered(Choice.THWART) if "the-t" in p.key_of(each.b)]
        shielded = not p.offered(Choice.ATTACK, p.you(), p.villain)
        p.move(of_kind(p, Kind.MINION)[0], Zone.VICTORY)
        p.settle()
    assert (shielded, p.hp(p.villain), p["no-longer-worthy"].host) == (True, 6, p.villain)
    p.edit(p.villain, tokens=8)
    p.do(Choice.ATTACK, p.you(), p.villain)
    assert p.state.ending == Ending.VILLAIN_DEFEATED


def test_a_prelate_follows_the_first_player_and_goes_to_the_victory_display():
    p = Position("apocalypse", players=2).hero()
    prelate = of_kind(p, Kind.MINION)[0]
    p.next_round()
    assert p[prelate].seat == 1
    p.edit(prelate, tokens=99)
    assert p[prelate].zone == Zone.VICTORY


def test_each_dark_beast_stage_brings_a_new_setting():
    p = Position("dark-beast").hero()
    (before,) = of_kind(p, Kind.ENVIRONMENT)
    deck = len(p.cards(Zone.ENCOUNTER_DECK))
    p.edit(p.villain, tokens=15)
    (after,) = of_kind(p, Kind.ENVIRONMENT)
    assert after != before
    assert (len(p.cards(Zone.ENCOUNTER_DECK)), len(p.cards(Zone.DEALT))) == (deck + 7 - 1, 1)


def test_dark_beast_resolves_the_special_when_he_attacks():
    p = Position("dark-beast", heroes="magik").hero()
    p.move(of_kind(p, Kind.ENVIRONMENT)[0], Zone.REMOVED)
    p.put("genosha")
    p.end_turns()
    assert (p.asked, p.threat) == (Work.DEFENSE, 3)


def test_a_change_of_form_keeps_damage_and_triggers_the_new_form():
    p = Position("en-sabah-nur")
    p.edit(p.villain, tokens=5)
    p.reveal("giant-sized-despot")
    assert (p.key_of(p.villain), p.hp(p.villain), p[p.board.main_scheme].counters) == (
        "apocalypse-giant-1",
        12,
        1,
    )


def test_indirect_damage_is_shared_out_by_the_player():
    p = Position("en-sabah-nur", difficulty="expert")
    p.put("x-23", tokens=2)
    p.reveal("giant-sized-despot")
    p.reveal("biomorphic-blast")
    p.pick("x-23")
    assert not p.offered(Choice.PICK, "x-23")
    p.pick(p.you())
    assert (p.hp(p.you()), p.held(Zone.DISCARD)) == (11, ["x-23"])


def test_the_fourth_power_counter_reveals_a_superpower():
    p = Position("en-sabah-nur").hero()
    p.edit(p.board.main_scheme, counters=3)
    p.stack_encounters(QUIET, "plugged-in")
    p.end_turns()
    assert (p["plugged-in"].zone, p[p.board.main_scheme].counters) == (Zone.PLAY, 0)


def test_the_first_main_scheme_leads_to_the_second():
    p = Position("en-sabah-nur").hero()
    p.edit(p.board.main_scheme, tokens=7, counters=2)
    p.stack_encounters("plugged-in")
    p.end_turns()
    assert (p.key_of(p.board.main_scheme), p.threat, p[p.board.main_scheme].counters) == (
        "the-rise-of-apocalypse",
        1,
        1,
    )


def test_ancient_ritual_deals_cards_at_ten():
    p = Position("en-sabah-nur")
    p.reveal("tyrant-worship")
    assert (p["ancient-ritual"].tokens, p.held(Zone.ENCOUNTER_DISCARD)) == (5, ["tyrant-worship", QUIET])


def test_a_skirmish_against_apocalypse_begins_at_its_stage_and_keeps_the_later_ones():
    p = Position("apocalypse", heroes="bishop", difficulty="skirmish")
    assert p.key_of(p.villain) == "apocalypse-1"
    p.edit(p.board.main_scheme, tokens=7)
    p.next_round()
    assert p.playing and p.key_of(p.villain) == "apocalypse-2"
