"""Each format of test set: which files it has, and how they become items."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from genderbridge.core.errors import UserError
from genderbridge.core.items import Item
from genderbridge.gender.mentions import MENDED_LANGUAGES
from genderbridge.languages.rules import known_languages
from genderbridge.testsets import gate, geneval, mined, mustshe, winomt

Part = TypeVar("Part")


class Format(NamedTuple):
    files: Callable[[Path, Sequence[str]], list[Path]]
    read: Callable[[Path, Sequence[str]], list[Item]]  # a line for each item, direction after direction
    # The languages that it goes from and into, or None for any.
    sources: Collection[str] | None = None
    targets: Collection[str] | None = None
    layout: str = ""  # where the files go, for a set that cannot be downloaded


def _for_each(function: Callable[[Path, str], list[Part]]) -> Callable[[Path, Sequence[str]], list[Part]]:
    return lambda folder, directions: [part for direction in directions for part in function(folder, direction)]


_GENEVAL = ("en", *geneval.LANGUAGES)
FORMATS = {
    "tsv": Format(
        _for_each(lambda folder, direction: list(mustshe.direction_files(folder, direction).values())),
        mustshe.read_directions,
        layout="one MuST-SHE-format file for each direction goes in {path}/, named <source>-<target>.tsv",
    ),
    "must-she": Format(
        lambda folder, directions: list(mustshe.release_files(folder, directions).values()),
        mustshe.read_release,
        ("en", *mustshe.LANGUAGES),
        mustshe.LANGUAGES,
        "MuST-SHE's MULTILINGUAL and MONOLINGUAL.{{es,fr,it}} .tsv files go in {path}/",
    ),
    "mined": Format(mined.mined_files, mined.read_mined),
    "mt-geneval": Format(geneval.geneval_files, geneval.read_geneval, _GENEVAL, _GENEVAL),
    "mt-geneval-test": Format(
        _for_each(geneval.test_split_files), _for_each(geneval.read_test_split), _GENEVAL, _GENEVAL
    ),
    "mt-geneval-context": Format(
        _for_each(geneval.context_files), _for_each(geneval.read_context), ["en"], geneval.LANGUAGES
    ),
    "gate": Format(_for_each(gate.gate_files), _for_each(gate.read_gate), ["en"], gate.LANGUAGES),
    "winomt": Format(_for_each(winomt.winomt_files), _for_each(winomt.read_winomt), ["en"], MENDED_LANGUAGES),
}


def require_direction(name: str, format: str, direction: str) -> None:
    sources, targets = FORMATS[format].sources, FORMATS[format].targets
    if format == "mined":
        sources, targets = ["en", *known_languages()], known_languages()
    source, target = direction.split("-")
    if source == target:
        raise UserError(f"the direction {direction} needs two languages")
    if sources and targets and (source not in sources or target not in targets):
        raise UserError(
            f"the test set {name} has no direction {direction}; "
            f"it goes from {', '.join(sources)} into {', '.join(targets)}"
        )
