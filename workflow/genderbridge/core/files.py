"""Files that are written whole or not at all, and what identifies their contents."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from genderbridge.core.errors import UserError, explained


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A temporary path that takes the place of `path` once it is written in full."""
    partial_path = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield partial_path
        partial_path.replace(path)
    except OSError as error:
        if (cause := explained(error, path)) != str(error):
            raise UserError(cause) from None
        raise
    finally:
        with suppress(OSError):
            partial_path.unlink()


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with atomic(path) as target, target.open("w", encoding="utf-8", newline="\n") as stream:
        stream.writelines(line + "\n" for line in lines)


def write_json(path: Path, value: object) -> None:
    write_lines(path, [json.dumps(value, indent=1, ensure_ascii=False)])


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise UserError(f"{path} is damaged ({error})") from None


def require_known_format(path: Path, version: int, newest: int) -> None:
    """Refuses a file that a later release wrote."""
    if version > newest:
        raise UserError(f"{path} has format version {version}; upgrade genderbridge")


def checksum(path: Path) -> str:
    """The SHA-256 of the file's bytes."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def fingerprint(value: object) -> str:
    """A short hash of any value that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
