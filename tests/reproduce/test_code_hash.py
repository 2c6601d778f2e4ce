"""What a stage's code hash covers, shown on a method from an installed package."""

from types import SimpleNamespace

import pytest

from orderlearn.reproduce.code_hash import code_hash, stage_files
from tests.support.projects import append, edit, install_method

ENTRY = SimpleNamespace(method="plugin")
SOURCE = '''
"""The module's docstring."""
import typing
import plugin.absolute
from . import relative
if typing.TYPE_CHECKING:
    from . import annotations
else:
    from . import otherwise

class Mine:
    def loss(self, weight=1, suffix=""):
        """The method's docstring."""
        from .lazy import anything
        return f"{weight:>{3}}", "table.csv"
'''
USED = ("absolute", "relative", "otherwise", "lazy", "indirect")


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    modules = dict.fromkeys([*USED, "annotations", "unused"], "")
    install_method(tmp_path, "plugin", SOURCE, **modules | {"lazy": "from .indirect import *"})
    for name in ("table.csv", "notes.txt"):
        (tmp_path / "plugin" / name).write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path / "plugin"


def test_the_hash_covers_the_files_that_can_run_or_be_read(plugin):
    found = {path.name for path in stage_files("baseline", ENTRY) if path.parent == plugin}
    assert found == {"__init__.py", "table.csv", *(f"{name}.py" for name in USED)}
    before = code_hash("baseline", ENTRY)
    append(plugin / "table.csv", "1")
    assert code_hash("baseline", ENTRY) != before


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("The method's docstring.", "Another one.", False),
        ('"""The module\'s docstring."""', "# A comment", False),
        ('weight=1, suffix=""', "\n weight = 1,\n suffix='',\n", False),
        ("weight=1", "weight=1.0", True),
        ("weight=1", "weight=True", True),
        ('suffix=""', "suffix=None", True),
        ("{3}", "{4}", True),
    ],
)
def test_only_an_edit_to_the_syntax_tree_changes_the_hash(plugin, old, new, changes):
    before = code_hash("baseline", ENTRY)
    edit(plugin / "__init__.py", old, new)
    assert (code_hash("baseline", ENTRY) != before) == changes


def test_two_methods_of_one_module_have_different_hashes(plugin):
    before = code_hash("baseline", ENTRY)
    edit(plugin.parent / "plugin-1.dist-info/entry_points.txt", "Mine", "Other")
    assert code_hash("baseline", ENTRY) != before
