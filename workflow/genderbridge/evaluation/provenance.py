"""The rows of `provenance.csv` that every results folder has."""

import platform
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import version
from pathlib import Path

from genderbridge.core.commit import running_commit
from genderbridge.core.files import checksum
from genderbridge.core.tables import CSV_FORMAT_VERSION

_PACKAGES = ("genderbridge", "snakemake", "torch", "numpy", "sacrebleu", "sacremoses", "subword-nmt", "py3langid")


def provenance(
    facts: Mapping[str, str], systems: Mapping[str, Mapping[str, str]], inputs: Iterable[tuple[str, Path, str]]
) -> Iterator[dict[str, str]]:
    """`systems` are described by name. An input is a name that hides the user's disk, a path and a licence."""
    versions = {"commit": running_commit(), "python": platform.python_version()} | {
        name: version(name) for name in _PACKAGES
    }
    settings = {f"{name}: {key}": value for name, described in systems.items() for key, value in described.items()}
    for kind, values in {
        "study": {**facts, "format": str(CSV_FORMAT_VERSION)},
        "version": versions,
        "system": settings,
    }.items():
        yield from ({"kind": kind, "name": name, "value": value} for name, value in values.items())
    for name, path, licence in inputs:
        yield {
            "kind": "input",
            "name": name,
            "value": checksum(path) if path.is_file() else "a pipe",
            "licence": licence,
        }
