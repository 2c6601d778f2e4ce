"""Imports go only downward, through the layers that docs/architecture.md lists."""

import re

from tests.support.projects import ROOT


def test_no_package_imports_from_a_higher_layer():
    table = re.findall(r"^\| (`.+?) \|", (ROOT / "docs/architecture.md").read_text("utf-8"), re.M)
    layers = {name: n for n, row in enumerate(table) for name in re.findall(r"`(\w+)`", row)}
    upward = [
        (path.relative_to(ROOT), package, module)
        for path in (ROOT / "orderlearn").glob("*/**/*.py")
        for package, module in re.findall(
            r"from orderlearn\.(\w+)\.?(\w*)", path.read_text("utf-8")
        )
        if layers[package] > layers[path.relative_to(ROOT).parts[1]] and module != "settings"
    ]
    assert upward == []
