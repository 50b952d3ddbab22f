"""Naming a system, in the same way on the command line, in a study and in Python."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from genderbridge.core.errors import ArgumentError, UserError
from genderbridge.core.hub import require_transformers
from genderbridge.languages.codes import language_code
from genderbridge.systems.command import Command, command_files
from genderbridge.systems.files import OutputFile, file_for
from genderbridge.systems.own import Own, own_file
from genderbridge.systems.system import Chain, Options, System

KINDS = ("hf", "chat", "cmd", "py")

_LABELLED = re.compile(r"([^=:/]+)=(.+)", re.DOTALL)
_PIVOT = re.compile(r"\s+>([A-Za-z]{2,3})>\s+")


class Leg(NamedTuple):
    kind: str  # one of `KINDS`, `trained` or `file`
    value: str


class Spec(NamedTuple):
    label: str
    legs: tuple[Leg, ...]
    pivots: tuple[str, ...]

    @classmethod
    def parse(cls, text: str | os.PathLike[str]) -> "Spec":
        """`[NAME=]SPEC`, where a spec may be several legs around their pivots: `SPEC >es> SPEC`."""
        if not isinstance(text, str | os.PathLike):
            raise ArgumentError(f"a system is named by a string such as 'hf:google-t5/t5-small', not by {text!r}")
        text = os.fspath(text)
        labelled = None if os.path.exists(text) else _LABELLED.fullmatch(text)  # noqa: PTH110
        parts = _PIVOT.split(labelled[2].strip() if labelled else text)
        legs = tuple(map(_leg, parts[::2]))
        default = Path(text).name if len(legs) == 1 and legs[0].kind == "file" else text
        return cls(
            labelled[1].strip() if labelled else default, legs, tuple(language_code(p, "a pivot") for p in parts[1::2])
        )

    def has(self, *kinds: str) -> bool:
        return any(leg.kind in kinds for leg in self.legs)

    def for_test_set(self, name: str) -> "Spec":
        """With `{test_set}` filled in, in the paths of files."""
        legs = (Leg(kind, value.replace("{test_set}", name) if kind == "file" else value) for kind, value in self.legs)
        return self._replace(legs=tuple(legs))

    def files(self, source: str, target: str) -> Iterator[Path]:
        """What it reads on this disk."""
        for (kind, value), languages in zip(self.legs, pairwise([source, *self.pivots, target]), strict=True):
            if kind == "cmd":
                yield from command_files(value, *languages)
            elif kind == "py":
                yield own_file(value)
            elif kind in ("file", "trained") or (kind == "hf" and Path(value).expanduser().is_dir()):
                yield file_for(value, *languages)


class Loader:
    """Loads each system once, however many legs and test sets use it."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._loaded: dict[Leg, System] = {}

    def load(self, spec: Spec) -> System:
        for leg in spec.legs:
            if leg not in self._loaded:
                self._loaded[leg] = _load(leg, self._options)
        legs = [self._loaded[leg] for leg in spec.legs]
        return Chain(legs, spec.pivots) if spec.pivots else legs[0]


def distinctly_labelled(texts: Sequence[str | os.PathLike[str]]) -> list[Spec]:
    """Files of one name go by their paths."""
    specs = [Spec.parse(text) for text in dict.fromkeys(texts)]
    labels = [spec.label for spec in specs]
    by_path = [
        spec.legs[0].kind == "file" and spec.label == Path(spec.legs[0].value).name and labels.count(spec.label) > 1
        for spec in specs
    ]
    specs = [spec._replace(label=spec.legs[0].value) if own else spec for spec, own in zip(specs, by_path, strict=True)]
    labels = [spec.label for spec in specs]
    if repeated := [label for label in labels if labels.count(label) > 1]:
        raise UserError(f"two systems are named {repeated[0]!r}")
    return specs


def _leg(text: str) -> Leg:
    kind, colon, value = text.partition(":")
    if colon and kind in KINDS:
        if not value.strip():
            raise UserError(f"{text} needs a name or a command after its colon")
        return Leg(kind, value.strip())
    return Leg("trained" if os.path.isdir(Path(text).expanduser()) else "file", text)  # noqa: PTH112


def _load(leg: Leg, options: Options) -> System:
    """Each kind's libraries are imported only when it is used."""
    name = f"{leg.kind}:{leg.value}"
    if leg.kind == "cmd":
        return Command(name, leg.value, options)
    if leg.kind == "py":
        return Own(name, leg.value, options)
    if leg.kind == "chat":
        from genderbridge.systems.chat import Chat

        return Chat(name, leg.value, options)
    if leg.kind == "hf":
        require_transformers(name)
        from genderbridge.systems.huggingface import HuggingFace

        return HuggingFace(name, leg.value, options)
    if leg.kind == "trained":
        from genderbridge.systems.trained import Trained

        return Trained(leg.value, Path(leg.value).expanduser(), options)
    if "{" not in leg.value and not Path(leg.value).expanduser().exists():
        raise UserError(
            f"there is no file or model folder {leg.value!r}; other systems start with {':, '.join(KINDS)}:"
        )
    return OutputFile(leg.value)
