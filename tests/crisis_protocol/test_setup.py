"""From the priority roll to the first round."""

import pytest

from evenodds.engine.records import clone, raw
from evenodds.engine.table import Table
from evenodds.errors import InputError
from evenodds.games.crisis_protocol.components import EXTRACT, INCH, SECURE
from evenodds.games.crisis_protocol.game import GAME
from evenodds.games.crisis_protocol.state import Choice

SKRULLS = "skrulls-infiltrate-world-leadership"


def table_of(preset="mirror", index=0, **options):
    return Table(GAME, GAME.configured(preset, {"draft_priority": "seat-2", **options}), index=index)


def play_until(table, kind):
    while table.choices()[0].kind != kind:
        table.play(*table.choices()[0])
    return table


def recruit(table, *names):
    for name in names:
        table.play(Choice.RECRUIT, list(table.content.characters).index(name))


def named(table, kind, rows):
    return {list(rows)[each.a] for each in table.choices() if each.kind == kind}


def test_the_draft_alternates_between_the_players():
    table, steps = table_of(extract=SKRULLS), []
    for _ in range(5):
        choices = table.choices()
        steps.append((table.state.seat, choices[0].kind, len(choices)))
        table.play(*choices[-1 if choices[0].kind == Choice.THREAT else 0])
    assert steps == [
        (1, Choice.CRISIS_TYPE, 2),
        (0, Choice.CRISIS, 2),
        (1, Choice.CRISIS, 1),
        (0, Choice.THREAT, 2),
        (1, Choice.EDGE, 4),
    ]
    assert table.state.threat == 20
    assert [[*table.content.crises.values()][table.state.mission[at]].type for at in (SECURE, EXTRACT)] == [
        "secure",
        "extract",
    ]


def test_the_chosen_edge_becomes_the_bottom_of_the_table():
    table = play_until(table_of(), Choice.EDGE)
    table.play(Choice.EDGE, 1)
    truck = table.state.terrain[0]  # 23.5 inches from the east edge, and 7.25 from its left end
    assert (truck.bottom, truck.left) == (23_500, 7_250)


def test_a_squad_keeps_within_the_threat_and_repeats_no_alter_ego():
    roster = ["iron-man", "invincible-iron-man", "black-widow", "ultron", "ultron-metal-tyrant"]
    table = play_until(table_of(threat=7, **{"rosters.core-ten.characters": roster}), Choice.RECRUIT)
    recruit(table, "iron-man")
    assert named(table, Choice.RECRUIT, table.content.characters) == {"black-widow", "ultron"}


@pytest.mark.parametrize(
    ("squad", "avengers"),
    [(["iron-man", "spider-man"], False), (["iron-man", "spider-man", "black-widow"], True)],
)
def test_an_affiliation_needs_more_than_half_of_the_squad(squad, avengers):
    table = play_until(table_of(), Choice.RECRUIT)
    recruit(table, *squad)
    table.play(Choice.DONE)
    assert ("Avengers" in named(table, Choice.AFFILIATION, table.names["affiliation"])) == avengers


def test_five_tactics_are_taken_and_affiliated_ones_need_their_affiliation():
    table = play_until(table_of(squad_2=["red-skull", "ultron"]), Choice.TACTIC)
    offered = named(table, Choice.TACTIC, table.content.tactics)
    assert "dark-reign" in offered and "avengers-assemble" not in offered
    for _ in range(5):
        table.play(*table.choices()[0])
    assert [each.kind for each in table.choices()] == [Choice.DONE]


def test_army_of_evil_takes_a_sixth_tactic():
    table = play_until(table_of(squad_2=["baron-helmut-zemo", "crossbones"]), Choice.AFFILIATION)
    table.play(Choice.AFFILIATION, table.names["affiliation"].index("Hydra"))
    play_until(table, Choice.ACTIVATE)
    assert [table.state.sides[seat].tactics.bit_count() for seat in range(2)] == [5, 6]


def test_the_first_squad_is_secret_from_the_second_player():
    seen = []
    for name in ("iron-man", "ultron"):
        table = play_until(table_of(), Choice.RECRUIT)
        recruit(table, name)
        while table.state.seat == 1:
            table.play(Choice.DONE)
        state = clone(table.state)
        GAME.redeal(state, table.rules, 0)
        seen.append(raw(state))
    assert seen[0] == seen[1]


@pytest.mark.parametrize(("touching", "front"), [(False, 5_311), (True, 6_689)])
def test_deployment_alternates_within_range_three_of_each_edge(touching, front):
    table = play_until(table_of("core-2019", deploy_touching=touching), Choice.DEPLOY)
    assert (table.state.seat, max(each.b for each in table.choices())) == (1, front)
    table.play(*table.choices()[0])
    play_until(table, Choice.DEPLOY)
    assert (table.state.seat, min(each.b for each in table.choices())) == (0, 36 * INCH - front)


def test_scattered_terrain_differs_between_games_and_never_overlaps():
    tables = [table_of(index=index, scatter_terrain=True).state.terrain[:14] for index in range(5)]
    assert len({features[0].left for features in tables}) == 5
    for features in tables:
        for index, a in enumerate(features):
            assert min(a.left, a.bottom) >= 0 and max(a.right, a.top) <= 36 * INCH
            assert all(
                a.left >= b.right or b.left >= a.right or a.bottom >= b.top or b.bottom >= a.top
                for b in features[:index]
            )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"squad_1": "iron-man,invincible-iron-man"}, "share an alter ego"),
        ({"squad_1": "iron-man,ultron", "threat": 6}, "its threat is 7"),
        ({"squad_1": "iron-mn"}, "squad_1: unknown character.*'iron-man'"),
        ({"squad_1": "ultron-drones"}, "is a grunt"),
        (
            {"squad_1": "ultron", "tactics_1": "avengers-assemble"},
            "needs a squad of the affiliation avengers",
        ),
        ({"secure": SKRULLS}, "unknown secure crisis"),
        ({"threat": 1}, "no character fits"),
        ({"rosters.core-ten.crises": SKRULLS}, "0 secure crises"),
        ({"layout": "desert"}, "unknown layout"),
    ],
)
def test_an_illegal_set_up_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        table_of(**options)
