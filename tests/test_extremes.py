"""No content that is accepted can wrap a field: games with numbers at their limits, played with every check on.

Such a game may end, or fault by name. A wrapped store, a bad index or a division by zero fails the test.
"""

import random
import re
from contextlib import contextmanager

import pytest

import evenodds
from evenodds.engine.compiling import checking_bounds
from evenodds.engine.content import notes, text_fields, value_fields
from evenodds.engine.editing import NUMERAL_PLACE, change, dotted, holder, value_at
from evenodds.engine.numerals import numerals
from evenodds.errors import GameError, InputError
from evenodds.games import built_in_games
from evenodds.kit.vocabulary import NESTED, Slot
from evenodds.runs.catalog import find_game

NAMED_FAULT = (
    "past what the game can hold|never finished|more nested effects|out of room in its state|neither ended"
)
# For a number in an ability or a list, whose limit depends on the word: each limit that there is.
EDGES = (0, 1, -1, 4, 5, 20, 30, 60, 99, -99, 200, 9_999, -9_999, 30_000, 32_767)
ROUNDS, MOST_COLUMNS, MOST_REWRITTEN = 40, 16, 24
ABILITY_COLUMNS = ("effect", "abilities", "superpower", "bam", "overflow")
NAMES = {
    "space": ["go", "jail"],
    "card": ["gene-pool", "cable", "energy", "infinite-soldier", "advance", "bishop"],
    "trait": ["x-men", "aerial"],
    "symbols": ["A", "HH", "MAHW", "WWWW"],
    "attack": ["ricochet-blast", "overcharge"],
    "affiliation": ["avengers"],
    "alias": ["ultron"],
}


def rows_in_play(game, content):
    used = game.in_play(content) if game.in_play else None
    return [(("options",), content.options)] + [
        ((table, key), row)
        for table in content.table_models()
        for key, row in content.table(table).items()
        if used is None or f"{table}.{key}" in used
    ]


def numbers_in(game, content):
    """The places of all the numbers in play, grouped by column."""
    columns = {}
    for at, row in rows_in_play(game, content):
        for name in value_fields(type(row)):
            value, places = getattr(row, name), columns.setdefault((at[0], name), [])
            if len(at) > 1 and name in text_fields(type(row)):
                places += [(*at, name, str(index + 1)) for index in range(len(numerals(value)))]
            elif is_number(value[0] if isinstance(value, tuple) and value else value):
                places.append((*at, name))
    unmoved = ("position", "max_rounds", "code", "version")
    return [places for (_, name), places in columns.items() if places and name not in unmoved]


def is_number(value):
    return isinstance(value, int | float)


def extreme(rng, game, content, place, high):
    """A value at the place's own limit, or else one of the EDGES."""
    value = value_at(content, place)
    if isinstance(value, bool):
        return high
    if len(place) < NUMERAL_PLACE and not isinstance(value, tuple):
        limits = notes(type(holder(content, place)).model_fields[place[-1]])
        return limits.high if high else limits.low
    largest = game.vocabulary.largest
    edge = rng.choice([each for each in EDGES if abs(each) <= largest] + [largest] * 8 * high)
    return [edge] * len(value) if isinstance(value, tuple) else edge


def phrase(rng, words, group, depth):
    """Any phrase of the vocabulary, with its numbers at an edge."""
    forms = [form for each in words.forms[group].values() for form in each]
    forms = [
        form for form in forms if depth or not any(getattr(item, "kind", "") in NESTED for item in form.items)
    ]
    op = rng.choice(sorted({form.op for form in forms}))
    said = []
    for item in rng.choice([form for form in forms if form.op == op]).items:
        if not isinstance(item, Slot):
            said.append(min(item))
        elif item.kind == "number":
            said.append(
                str(rng.choice([1, 2, 3, 20] + [each for each in EDGES if abs(each) <= words.largest]))
            )
        elif item.kind == "block":
            said.append(f"({effects(rng, words, depth - 1)})")
        elif item.kind == "ability":
            said.append(f"[{phrase(rng, words, 'trigger', 0)}: {effects(rng, words, 0)}]")
        elif item.kind not in words.terms:
            said.append(rng.choice(list(words.words.get(item.kind) or NAMES[item.kind])))
        elif item.repeat != "*" or rng.random() < 0.15:
            said.append(phrase(rng, words, item.kind, depth))
    return " ".join(said)


def effects(rng, words, depth):
    shapes = ["{}", "{}", "{}", "{}; {}", "may {}", "either ({}) or ({})", "repeat 3 ({})"]
    shapes += [f"if {phrase(rng, words, 'test', 0)} then {{}} else {{}}"] if words.conditions else []
    return rng.choice(shapes).format(*(phrase(rng, words, "effect", depth) for _ in range(2)))


def rewritten(game, seed):
    """A preset in which cards have new abilities, put together at random."""
    rng, words = random.Random(seed), game.vocabulary
    preset = rng.choice(list(game.presets))
    content, changes = game.configured(preset), {}
    cells = [
        (*at, name)
        for at, row in rows_in_play(game, content)
        for name in ABILITY_COLUMNS
        if name in text_fields(type(row)) and getattr(row, name)
    ]
    for place in rng.sample(cells, min(len(cells), MOST_REWRITTEN)):
        trigger, colon, _ = re.split(r"[|\n]", value_at(content, place))[0].partition(":")
        trigger = (trigger if rng.random() < 0.5 else phrase(rng, words, "trigger", 0)) + colon
        changes[place] = f"{trigger if colon else ''} {effects(rng, words, 1)}"
    return preset, keyed(accepted(game, content, changes))


def accepted(game, content, changes):
    """As many of the changes as are legal. In a row that is refused, each moves to a nearer edge, or is dropped."""
    while changes:
        try:
            game.packed(change(content, keyed(changes)))
            break
        except InputError as error:
            named = set(re.findall(r"[\w-]+\.[\w-]+", str(error)))
            refused = [place for place in changes if ".".join(place[:2]) in named] or list(changes)
            for place in refused:
                value = changes.pop(place)
                if len(place) == NUMERAL_PLACE and (nearer := [each for each in EDGES if 0 < each < value]):
                    changes[place] = max(nearer)
    return changes


def keyed(changes):
    return {dotted(place): value for place, value in changes.items()}


def pushed(game, seed):
    """A preset with a few columns pushed to one end, for all their rows or for some."""
    rng = random.Random(seed)
    preset = rng.choice(list(game.presets))
    content, changes = game.configured(preset), {}
    columns = numbers_in(game, content)
    texts = [places for places in columns if len(places[0]) == NUMERAL_PLACE]
    picked = rng.sample(columns, rng.randint(1, min(len(columns), MOST_COLUMNS)))
    for places in picked + rng.sample(texts, rng.randint(0, min(len(texts), 2))):
        high, share = rng.random() < 0.7, rng.choice((0.2, 1, 1))
        wanted = {place: extreme(rng, game, content, place, high) for place in places if rng.random() < share}
        changes |= (legal := keyed(accepted(game, content, wanted)))
        content = change(content, legal)
    return preset, changes


@contextmanager
def checked():
    try:
        with checking_bounds():
            yield
    except GameError as error:
        if not re.search(NAMED_FAULT, str(error)):
            raise


def play(game, preset, changes, seed):
    """`greedy` brings in `redeal` and `evaluate`, and a replay the events."""
    setup = {"preset": preset, "set": changes | {"max_rounds": ROUNDS}, "seed": seed}
    for strategy, games in {
        **dict.fromkeys([*game.strategies, "random"], 8),
        "greedy:iterations=1": 1,
    }.items():
        with checked():
            evenodds.run(game.name, strategy=strategy, games=games, jobs=1, progress=False, **setup)
    with checked():
        evenodds.replay(game.name, index=0, **setup)


@pytest.mark.parametrize(
    "seeds", [range(12), pytest.param(range(12, 300), marks=pytest.mark.slow)], ids=["few", "many"]
)
@pytest.mark.parametrize(
    ("name", "variant"),
    [
        (name, each)
        for name in built_in_games()
        for each in (pushed, rewritten)
        if (name, each) != ("pig", rewritten)
    ],
)
def test_no_accepted_content_wraps_a_field(name, variant, seeds):
    game, _ = find_game(name)
    variants = {seed: variant(game, seed) for seed in seeds}
    for seed, (preset, changes) in variants.items():
        play(game, preset, changes, seed)
    assert sum(bool(changes) for _, changes in variants.values()) > len(seeds) // 2


def test_a_number_past_the_limit_of_an_ability_is_refused():
    text = "forced after step one: place 17000 per player threat on the main scheme"
    with pytest.raises(InputError, match=r"villains\.unus-1\.abilities: 17000 is too large"):
        evenodds.run("champions", set={"villains.unus-1.abilities": text}, games=1, progress=False)


@pytest.mark.parametrize(
    ("game", "preset", "key", "text"),
    [
        (
            "champions",
            "unus",
            "villains.unus-1.abilities",
            "forced after step one: place 9999 per player threat on gene-pool",
        ),
        ("united", "red-skull", "villains.red-skull.bam", "repeat 20 (heal 20 without limit)"),
        (
            "crisis-protocol",
            "core-2019",
            "powers.iron-man-invincible-iron-man.effect",
            "pool: add 60 dice; add 60 dice",
        ),
    ],
)
def test_a_number_that_outgrows_its_field_faults_the_game_and_names_the_card(game, preset, key, text):
    with pytest.raises(GameError, match=f"{key} took a number or a count past"):
        evenodds.run(game, preset=preset, set={key: text}, games=20, seed=1, progress=False)
