"""Imports point one way."""

import ast

import evenodds
from commands import ROOT

PACKAGE = ROOT / "sim" / "evenodds"
ORDER = ["errors", "shell", "stats", "engine", "kit", "games", "runs", "studies", "report", "cli", "__main__"]
LEAVES = {
    "stats": [],
    "charts": [],
    "strategies": ["errors", "engine"],
    "plugins": ["errors", "engine", "kit"],
}
ABOVE_LEAVES = ORDER[ORDER.index("runs") :]


def imports():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            names = (
                [node.module]
                if isinstance(node, ast.ImportFrom)
                else [each.name for each in node.names]
                if isinstance(node, ast.Import)
                else []
            )
            yield from ((path.relative_to(PACKAGE).with_suffix("").parts, name.split(".")) for name in names)


def allowed(layer):
    if layer in LEAVES:
        return [layer, *LEAVES[layer]]
    return ORDER[: ORDER.index(layer) + 1] + list(LEAVES) * (layer in ABOVE_LEAVES)


def test_no_layer_imports_a_higher_one():
    ours = [
        (source, target[1:])
        for source, target in imports()
        if target[0] == "evenodds" and target[1:] and source[0] != "__init__"
    ]
    assert not [(source, target) for source, target in ours if target[0] not in allowed(source[0])]
    assert not [
        (source, target)
        for source, target in ours
        if target[0] == "games" and target[1:] and target[:2] != list(source[:2])
    ]


def test_only_the_internals_import_numba():
    assert {source[:2] for source, target in imports() if target[0] in ("numba", "llvmlite")} == {
        ("engine", "internals")
    }


def test_verbs_that_are_also_packages_can_be_called():
    import evenodds.games.pig.game

    assert "hold" in evenodds.games("pig").strategies


def test_every_public_name_loads():
    assert all(getattr(evenodds, name) for name in evenodds.__all__)
