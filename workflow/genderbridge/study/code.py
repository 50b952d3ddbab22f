"""Fingerprints of code, so that an edit reruns the stages that it can affect and no others."""

import ast
from functools import cache
from pathlib import Path

from genderbridge.core.files import fingerprint
from genderbridge.core.paths import PACKAGE

# Settings reach a job as values, which are compared on their own.
_NOT_CODE = {"genderbridge.core.settings", "genderbridge.core.errors"}


@cache
def code_fingerprint(module: str) -> str:
    """Covers the module, all of the package that it imports, and their data. Comments do not count."""
    return fingerprint({name: _parsed(name)[0] for name in imported_modules(module)})


def imported_modules(module: str) -> set[str]:
    found, waiting = set(), [module]
    while waiting:
        name = waiting.pop()
        if name not in found and name not in _NOT_CODE and _path(name).is_file():
            found.add(name)
            waiting += _parsed(name)[1]
    return found


def _path(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")


@cache
def _parsed(module: str) -> tuple[str, list[str]]:
    """A module's digest, and the names in this package that it imports."""
    path = _path(module)
    tree = ast.parse(path.read_bytes())
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("genderbridge"):
            imports += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
    # A module keeps its data beside it, in a folder called `<module>_data`.
    data = sorted(path.with_name(f"{path.stem}_data").glob("*"))
    return fingerprint([ast.unparse(tree), *(file.read_text("utf-8") for file in data)]), imports
