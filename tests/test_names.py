"""One name means one thing."""

import ast
from collections import defaultdict
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "src" / "gridwright"


def test_no_two_classes_share_a_name():
    modules = defaultdict(list)
    for module in sorted(SOURCE.rglob("*.py")):
        for node in ast.walk(ast.parse(module.read_bytes())):
            if isinstance(node, ast.ClassDef):
                modules[node.name].append(module.relative_to(SOURCE).as_posix())
    assert {name: places for name, places in modules.items() if places[1:]} == {}
