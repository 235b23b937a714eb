"""The whole-number geometry against shapely, on seeded random positions."""

import math
import random

import pytest
from shapely import LineString, Point, box

from crisis_protocol.positions import Position
from evenodds.engine.players import Player, Seated
from evenodds.engine.table import Table
from evenodds.games.crisis_protocol.battlefield import NO_ROOM, in_cover, room_for, sees, slide, within
from evenodds.games.crisis_protocol.components import TABLE
from evenodds.games.crisis_protocol.game import GAME
from evenodds.games.crisis_protocol.geometry import UNIT
from evenodds.games.crisis_protocol.state import Choice

RANGES = (1000, 3000, 6000, 8000, 10_000)
NAMES = ("ann", "ultron")  # sizes 2 and 3, on 35 and 50 mm
SLACK = 3  # thousandths of an inch, within which rounding may go either way


def features(s):
    return [
        (box(each.left, each.bottom, each.right, each.top), each.size, index)
        for index, each in enumerate(s.terrain)
        if s.standing_terrain >> index & 1
    ]


def fits(s, piece, x, y):
    centre, radius = Point(x, y), s.pieces[piece].radius
    others = [each for at, each in enumerate(s.pieces) if at != piece and s.on_table >> at & 1]
    return (
        radius <= min(x, y, TABLE - x, TABLE - y)
        and all(math.dist((x, y), (each.x, each.y)) >= radius + each.radius for each in others)
        and all(shape.exterior.distance(centre) >= radius for shape, _, _ in features(s))
    )


def lines(a, b):
    angle = math.atan2(b.y - a.y, b.x - a.x)
    ends = [
        [(p.x - side * p.radius * math.sin(angle), p.y + side * p.radius * math.cos(angle)) for p in (a, b)]
        for side in (0, 1, -1)
    ]
    return [LineString(each) for each in ends]


def random_pairs(count):
    game = Position({"ann": (2, 2)}, {"ultron": (2, 34)}, GAME.built_in.terrain)
    draw = random.Random(8)
    while count:
        spots = [(draw.randrange(TABLE), draw.randrange(TABLE))]
        spots.append(tuple(each + draw.randint(-9000, 9000) for each in spots[0]))
        for piece, (x, y) in enumerate(spots):
            if fits(game.s, piece, x, y):
                game.place(NAMES[piece], x / 1000, y / 1000)
        count -= 1
        yield game.s, game.table.rules


def test_room_for_a_base_agrees():
    draw, answers = random.Random(1), set()
    for s, _ in random_pairs(300):
        for _ in range(5):
            x, y = s.pieces[1].x + draw.randint(-4000, 4000), s.pieces[1].y + draw.randint(-4000, 4000)
            answers.add(expected := fits(s, 0, x, y))
            assert (room_for(s, 0, x, y) != NO_ROOM) == expected
    assert answers == {True, False}


def test_range_agrees():
    for s, rules in random_pairs(300):
        one, other = (Point(each.x, each.y).buffer(each.radius, 256) for each in s.pieces[:2])
        for range_, inches in enumerate(RANGES, 1):
            assert within(s, rules, 0, 1, range_) == (one.distance(other) <= inches)


def test_sight_and_cover_agree():
    blocked = covered = 0
    for s, rules in random_pairs(700):
        for viewer, target in ((0, 1), (1, 0)):
            a, b = s.pieces[viewer], s.pieces[target]
            size = rules.characters[b.character].size
            size += sum(height for shape, height, _ in features(s) if shape.contains(Point(b.x, b.y)))
            others = [
                (shape, height) for shape, height, _ in features(s) if not shape.contains(Point(a.x, a.y))
            ]
            three = lines(a, b)
            clear = any(
                not any(line.intersects(shape) for shape, height in others if height > size) for line in three
            )
            shelter = [
                shape
                for shape, height in others
                if height >= size and shape.distance(Point(b.x, b.y)) <= RANGES[0] + b.radius
            ]
            far = math.dist((a.x, a.y), (b.x, b.y)) > RANGES[1] + a.radius + b.radius
            cover = far and any(line.intersects(shape) for line in three for shape in shelter)
            assert (sees(s, rules, viewer, target), in_cover(s, rules, viewer, target)) == (clear, cover)
            blocked, covered = blocked + (not clear), covered + cover
    assert min(blocked, covered) > 20


def test_a_slide_passes_through_nothing_and_stops_only_against_something():
    draw, stops = random.Random(2), 0
    for s, rules in random_pairs(400):
        piece, other, angle = s.pieces[0], s.pieces[1], draw.uniform(0, math.tau)
        if piece.on >= 0:
            continue
        x, y, *_ = slide(s, rules, 0, 1, int(UNIT * math.cos(angle)), int(UNIT * math.sin(angle)), -1)
        obstacles = [shape for shape, _, _ in features(s)]
        obstacles += [Point(other.x, other.y).buffer(other.radius, 256), box(0, 0, TABLE, TABLE).exterior]
        path = LineString([(piece.x, piece.y), (x, y)])
        assert fits(s, 0, x, y) and all(path.distance(each) >= piece.radius - SLACK for each in obstacles)
        if path.length < 5000 + 2 * piece.radius - 3 * SLACK:
            stops += 1
            assert min(Point(x, y).distance(each) for each in obstacles) <= piece.radius + 3 * SLACK
    assert stops > 100


@pytest.mark.parametrize("mistakes", [0, 1])
def test_no_base_ever_overlaps_another_or_leaves_the_table(mistakes):
    content = GAME.configured(None, {"squads": "random", "scatter_terrain": True})
    for index in range(4):
        table = Table(GAME, content, index=index)
        player = table.seat(
            Seated(GAME, table.rules, Player("", GAME.strategies["heuristic"], {"mistakes": mistakes})), 0
        )
        while table.playing:
            choice, s = table.ask(player), table.state
            table.play(*choice)
            present = [at for at in range(s.piece_count) if s.on_table >> at & 1]
            if choice.kind in (Choice.MOVE, Choice.AIM, Choice.DEPLOY):
                assert all(fits(s, at, s.pieces[at].x, s.pieces[at].y) for at in present)
