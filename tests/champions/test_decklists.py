"""Reading the deck lists that players export."""

import json
import random
import re
from pathlib import Path

import pytest

import evenodds
from evenodds.engine.editing import overlay
from evenodds.engine.records import raw
from evenodds.errors import InputError
from evenodds.games.champions import lineup
from evenodds.games.champions.deckfiles import printings
from evenodds.games.champions.decklists import read_decks
from evenodds.games.champions.game import GAME

SAMPLES = Path(__file__).parents[3] / "shared" / "games" / "champions" / "decks"
CONTENT = GAME.configured()


def listed(hero="black-panther", printing=0):
    """The hero's own deck, as (printing, copies) with the identity first."""
    keys = [hero, *lineup.deck_cards(CONTENT, hero, CONTENT.heroes[hero].deck)]
    return [
        ([each for each in printings() if each.row == key][0 if key == hero else printing], keys.count(key))
        for key in dict.fromkeys(keys)
    ]


def as_json(lines):
    return json.dumps(
        {"hero_code": lines[0][0].code, "slots": {card.code: count for card, count in lines[1:]}}
    )


def as_text(lines):
    cards = [f"{count}x {card.name} ({card.pack})" for card, count in lines[1:]]
    return "\n".join(["A deck", "", lines[0][0].name, "Packs: Core Set", "", "Cards", *cards])


def as_octgn(lines):
    cards = "".join(f'<card qty="{count}" id="{card.octgn}">{card.name}</card>' for card, count in lines)
    return f'<?xml version="1.0" encoding="utf-8"?><deck><section name="Cards">{cards}</section></deck>'


def read(tmp_path, text, name="deck.txt", content=CONTENT, **substitutes):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_decks(content, [tmp_path / name], substitutes)


def packed(content):
    return raw(GAME.packed(content)[0])


@pytest.mark.parametrize(("name", "write"), [("a.json", as_json), ("a.txt", as_text), ("A.O8D", as_octgn)])
def test_format_order_and_printings_do_not_affect_play(tmp_path, name, write):
    identity, *cards = listed(printing=0 if write is as_octgn else -1)
    random.Random(1).shuffle(cards)
    assert packed(read(tmp_path, write([identity, *cards]), name)) == packed(
        GAME.configured(changes={"heroes": "black-panther"})
    )


def test_a_list_as_windows_saves_it_or_a_person_types_it(tmp_path):
    text = as_text(listed())
    typed = "\ufeff" + text.replace(" (Core Set)", "  ").replace("1x ", "1 X ").upper().replace("\n", "\r\n")
    assert packed(read(tmp_path, typed)) == packed(read(tmp_path, text))


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
@pytest.mark.parametrize("write", [as_json, as_text, as_octgn])
def test_any_format_under_any_name_as_notepad_saves_it(tmp_path, write, encoding):
    text = write(listed()).replace("A deck", "Café")
    assert packed(read(tmp_path, text.encode(encoding), "deck")) == packed(read(tmp_path, as_text(listed())))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"(?m)^(\d)x ", r"\1 "),
        (r"(?m)^(\d)x (.*) \(Core Set\)", r"- \2 x\1"),
        (r"(?m)^1x ", ""),
        ("A deck", "2 Fast 2 Furious"),
        ("A deck", "Iron Man"),
        ("\nBlack Panther", "\nHero: Black Panther (T'Challa)"),
        ("1x Haymaker", "Events (12)\n# to cut\n1x Haymaker"),
    ],
)
def test_counts_titles_and_headings_as_people_type_them(tmp_path, old, new):
    text = as_text(listed())
    assert packed(read(tmp_path, re.sub(old, new, text))) == packed(read(tmp_path, text))


def test_signature_cards_tell_heroes_of_one_name_apart(tmp_path):
    text = "Spider-Man\n2x Web-Shooter\n2x Arachnobatics\n3x Web-Shot"
    with pytest.raises(InputError, match=r"Spider-Man \(Miles Morales\) is not implemented.*Peter Parker"):
        read(tmp_path, text)


def test_a_hero_added_under_a_built_in_name_does_not_take_that_heros_decks(tmp_path):
    miles = CONTENT.heroes["spider-man"].model_dump() | {"name": "Spider-Man", "alter_ego": "Miles Morales"}
    content = read(
        tmp_path, as_text(listed("spider-man")), content=overlay(CONTENT, {"heroes": {"miles": miles}})
    )
    assert content.decks["seat-1-deck"].hero == "spider-man"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1x Hawkeye (Kate Bishop)", r"not implemented: Hawkeye \(The Rise of Red Skull\)"),
        ("1x Hawkeye (Kate)", r"could be Hawkeye \(Core Set\) or .*Hawkeye \(The Rise"),
        ("two Haymakers", "line 38, 'two Haymakers', is not a card"),
    ],
)
def test_no_line_is_guessed_at_or_dropped(tmp_path, line, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, f"{as_text(listed())}\n{line}")


def test_unimplemented_cards_are_named_with_the_ways_on(tmp_path):
    text = as_text(listed()) + "\n1x Quincarrier (Black Widow)\n1x Hawkeye (The Rise of Red Skull)"
    with pytest.raises(
        InputError,
        match=r"deck.txt: .*Hawkeye \(The Rise of Red Skull\), Quincarrier.*--substitute OLD=NEW.*--content",
    ):
        read(tmp_path, text)


def test_a_substitute_is_played_and_listed(tmp_path):
    content = read(tmp_path, as_text(listed()) + "\n1x Quincarrier (Black Widow)", quincarrier="Haymaker")
    assert "2x haymaker" in content.decks["seat-1-deck"].cards
    assert GAME.notes(content) == ["In the deck seat-1-deck, Haymaker stands in for Quincarrier."]


def test_a_card_added_as_content_is_found_by_its_name(tmp_path):
    card = {"kind": "support", "cost": 3, "abilities": "resource pay exhaust self: generate wild"}
    lines = [*listed(), (next(each for each in printings() if each.name == "Quincarrier"), 1)]
    content = read(tmp_path, as_json(lines), "a.json", overlay(CONTENT, {"cards": {"quincarrier": card}}))
    assert "1x quincarrier" in content.decks["seat-1-a"].cards


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1x Haymaker", "4x Haymaker", "4 copies of Haymaker, and a deck holds at most 3"),
        ("1x Haymaker", "1x Uppercut", "Uppercut is aggression.*one aspect"),
        ("1x Haymaker", "0x Haymaker", "39 cards.*40 to 50"),
        ("1x Haymaker", "1x Backflip", "Backflip is a signature card of spider-man"),
        ("1x Haymaker", "1x Destiny", "Destiny is a campaign card"),
        ("1x Energy (", "2x Energy (", "2 copies of Energy"),
        ("3x Vibranium", "2x Vibranium", "2 of Vibranium.*signature"),
        (
            "\nBlack Panther\n",
            "\nBlack Widow\n",
            "the hero Black Widow .Natasha Romanoff. is not implemented",
        ),
        ("\nBlack Panther\n", "\n", "names no hero"),
    ],
)
def test_a_deck_that_breaks_a_rule_is_refused_with_the_card_and_the_rule(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, as_text(listed()).replace(old, new))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.json", "{", "not a valid .json"),
        ("a.json", "[]", "needs hero_code and slots"),
        ("a.json", '{"hero_code": "01001a", "slots": {"01002": -1}}', "whole number"),
        ("a.o8d", "<deck>", "not a valid .o8d"),
        ("a.txt", b"\x89PNG\x00\x00", "not text"),
        pytest.param("a.txt", "x" * 2_000_000, "over the limit", id="large"),
    ],
)
def test_a_file_that_is_no_deck_list_is_refused(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text, name)


def test_the_deck_sets_the_seats_hero(tmp_path):
    (tmp_path / "magik.txt").write_text(as_text(listed("magik")))
    table = evenodds.run("champions", deck=[tmp_path / "magik.txt"], games=2, seed=1, jobs=1).table
    assert list(table.filter(like="hero").iloc[0]) == ["magik", "bishop"]


@pytest.mark.skipif(not SAMPLES.exists(), reason="needs the sample exports")
def test_real_exports():
    for name in ("spider_man_justice.json", "black_panther_protection.json", "she_hulk_aggression.o8d"):
        content = read_decks(CONTENT, [SAMPLES / name], {})
        assert packed(content) == packed(GAME.configured(changes={"heroes": name.rpartition("_")[0]}))
    for name, count in (
        ("bishop_justice.json", 14),
        ("bishop_justice.o8d", 14),
        ("captain_marvel_leadership.txt", 11),
    ):
        with pytest.raises(InputError, match="not implemented") as refusal:
            read_decks(CONTENT, [SAMPLES / name], {})
        assert (
            str(refusal.value).partition("implemented: ")[2].partition(". Replace")[0].count(",") == count - 1
        )
