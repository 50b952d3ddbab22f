"""Receipts: what each finished job was asked to do, and the contents that it read and wrote.

They lie with the results, so that whether a file is current depends on neither dates nor `.snakemake/`.
"""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from genderbridge.core.errors import UserError
from genderbridge.core.files import checksum, fingerprint, read_json, write_json


class Receipt(NamedTuple):
    job: str  # the fingerprint of its settings and code
    inputs: dict[str, str]
    outputs: dict[str, str]
    # Of a training: the fingerprint of all the code that it imported, and the versions of its recipes.
    training_code: str = ""
    versions: Mapping[str, str] = {}


def receipt_path(log: str) -> Path:
    """Where the receipt lies of the job that writes this log."""
    results, _, name = log.rpartition("/logs/")
    return Path(results, "receipts", name).with_suffix(".json")


def write_receipt(log: str, receipt: Receipt) -> None:
    write_json(receipt_path(log), receipt._asdict())


def read_receipt(log: str) -> Receipt | None:
    """The receipt of the job that writes this log, or None if it is missing or damaged."""
    try:
        return Receipt(**read_json(receipt_path(log)))
    except (FileNotFoundError, UserError, TypeError):
        return None


def checksums(paths: Iterable[str], of_file: Callable[[Path], str] = checksum) -> dict[str, str]:
    """The checksum of each file or folder that exists."""
    found = {}
    for name in paths:
        if (path := Path(name)).is_dir():
            inside = (file for file in path.rglob("[!.]*") if file.is_file())
            found[name] = fingerprint({str(f.relative_to(path)): of_file(f) for f in inside})
        elif path.exists():
            found[name] = of_file(path)
    return found
