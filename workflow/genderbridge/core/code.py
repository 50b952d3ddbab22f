"""Fingerprints of code, so that an edit reruns the stages that it can affect and no others."""

import ast
from functools import cache
from pathlib import Path

from genderbridge.core.files import checksum, fingerprint
from genderbridge.core.paths import PACKAGE

# Settings reach a job as values, which are compared on their own.
_NOT_CODE = {"genderbridge.core.settings", "genderbridge.core.errors"}
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)


@cache
def code_fingerprint(module: str) -> str:
    """Covers the module, all of the package that it imports, and their data. Comments do not count."""
    return fingerprint({name: own_fingerprint(name) for name in imported_modules(module)})


def own_fingerprint(module: str) -> str:
    """Covers the module and its data, but nothing that it imports."""
    return _parsed(module)[0]


@cache
def imported_modules(module: str) -> set[str]:
    """The module, and all those of this package that it imports, directly or not."""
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
    outline: list[str] = []
    imports: list[str] = []

    # Not `ast.unparse` or `ast.dump`, whose text differs between versions of Python.
    def visit(node: ast.AST) -> None:
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("genderbridge"):
            imports.extend([str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)])
        elif isinstance(node, _DOCUMENTED) and ast.get_docstring(node, clean=False):
            del node.body[0]
        outline.append(f"({type(node).__name__}")
        for field in node._fields:
            if (value := getattr(node, field, None)) is None:
                continue
            for part in value if isinstance(value, list) else [value]:
                outline.append(field)
                if isinstance(part, ast.AST):
                    visit(part)
                else:
                    outline.append(ascii(part))
        outline.append(")")

    visit(ast.parse(path.read_bytes()))
    # A module keeps its data beside it, in a folder called `<module>_data`.
    data = sorted(path.with_name(f"{path.stem}_data").glob("*"))
    return fingerprint([" ".join(outline), *map(checksum, data)]), imports
