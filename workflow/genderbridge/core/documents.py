"""YAML that users write: no key is lost, and no small file grows without bound."""

from pathlib import Path
from typing import Any

import yaml

from genderbridge.core.errors import UserError

MAX_BYTES, MAX_VALUES, MAX_DEPTH = 1_000_000, 100_000, 30


class _Loader(yaml.SafeLoader):
    """Measures each node as it is read. An alias counts as all that it stands for."""

    def __init__(self, text: bytes) -> None:
        super().__init__(text)
        self._depth = 0
        self._sizes: dict[yaml.Node, int] = {}

    def compose_node(self, parent: Any, index: Any) -> Any:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise _fault(f"nested more than {MAX_DEPTH} deep", self.get_mark())
        node: Any = super().compose_node(parent, index)
        self._depth -= 1
        if node.end_mark is None:
            raise _fault("an alias stands for something that holds it", node.start_mark)
        if node not in self._sizes:
            self._sizes[node] = 1 + sum(self._sizes[child] for child in _children(node))
            if self._sizes[node] > MAX_VALUES:
                raise _fault(f"its aliases stand for more than {MAX_VALUES:,} values", node.start_mark)
        return node


def read_mapping(path: Path) -> dict[str, Any]:
    """The `key: value` lines of a file, which may be empty."""
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes")
    try:
        values = yaml.load(path.read_bytes(), _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise UserError(f"{path}{line}: not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise UserError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(values, dict | None):
        raise UserError(f"{path} must hold `key: value` lines")
    return values or {}


def _children(node: yaml.Node) -> list[yaml.Node]:
    if not isinstance(node, yaml.MappingNode):
        return node.value if isinstance(node, yaml.SequenceNode) else []
    seen = set()
    for key, _ in node.value:
        if isinstance(key, yaml.ScalarNode) and key.value != "<<":
            if key.value in seen:
                raise _fault(f"{key.value} is there twice; put its keys under one", key.start_mark)
            seen.add(key.value)
    return [child for pair in node.value for child in pair]


def _fault(problem: str, mark: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=mark)
