"""A hash of the code that a stage runs, which comments, docstrings and formatting do not change.

DVC tracks paths and knows nothing of imports, so each stage depends on a file that holds this hash.
"""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

from orderlearn.methods import registry

_TYPE_CHECKING = ("TYPE_CHECKING", "typing.TYPE_CHECKING")


def code_hash(stage: str, *entries: object) -> str:
    """Hash a stage's code, along with the registered methods that its entries' settings name."""
    targets = _targets(entries)
    files = stage_files(stage, *entries)
    return _hash([targets, sorted(files.values())])


def stage_files(stage: str, *entries: object) -> dict[Path, str]:
    """Find and hash every file that a stage can import, and the data files that those name.

    Imports are followed within this project and the methods' own packages, but not into libraries.
    """
    waiting = [f"stages.{stage}", *(target.partition(":")[0] for target in _targets(entries))]
    followed = {"orderlearn", *(name.partition(".")[0] for name in waiting)}
    seen, files = set(), {}
    while waiting:
        name = waiting.pop()
        if name in seen or name.partition(".")[0] not in followed:
            continue
        seen.add(name)
        waiting.append(name.rpartition(".")[0])  # Importing a module also runs its packages.
        if path := _source_file(name):
            files[path], imports, strings = _parse(name, path, path.read_bytes())
            waiting += imports
            for file in path.parent.iterdir():
                if file.name in strings and file.suffix != ".py" and file.is_file():
                    files[file] = _hash([file.name, file.read_bytes()])
    return files


def _targets(entries: tuple[object, ...]) -> list[str]:
    return sorted({registry.target(entry.method) for entry in entries if hasattr(entry, "method")})


def _source_file(name: str) -> Path | None:
    """Locate a module without importing its packages, which could take seconds."""
    top, *rest = name.split(".")
    spec = find_spec(top)
    if spec and not rest:
        return Path(spec.origin) if spec.origin and spec.origin.endswith(".py") else None
    for folder in (spec and spec.submodule_search_locations) or ():
        for path in (Path(folder, *rest, "__init__.py"), Path(folder, *rest).with_suffix(".py")):
            if path.is_file():
                return path
    return None


@cache
def _parse(name: str, path: Path, source: bytes) -> tuple[str, list[str], set[str]]:
    """Return a module's hash, the names that it may import, and its string literals."""
    tree = ast.parse(source, path)
    if name == registry.__name__:
        tree.body = [node for node in tree.body if not ast.unparse(node).startswith("METHODS:")]
    package = name if path.name == "__init__.py" else name.rpartition(".")[0]
    constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    strings = {value for value in constants if isinstance(value, str)}
    return _hash([name, _canonical(tree)]), list(_imports(tree, package)), strings


def _imports(node: ast.AST, package: str) -> Iterator[str]:
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), package)
        yield from (f"{module}.{alias.name}" for alias in node.names)  # It may be a submodule.
    elif isinstance(node, ast.If) and ast.unparse(node.test) in _TYPE_CHECKING:
        children = list(node.orelse)
    for child in children:
        yield from _imports(child, package)


def _canonical(node: Any) -> Any:
    """Turn a syntax tree into lists, without docstrings or the empty fields of newer Pythons."""
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.AST):
        fields = ((field, _canonical(value)) for field, value in sorted(ast.iter_fields(node)))
        return [type(node).__name__, *(pair for pair in fields if pair[1] not in (None, []))]
    if isinstance(node, list):
        return [_canonical(item) for item in node if not _is_docstring(item)]
    return node


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _hash(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
