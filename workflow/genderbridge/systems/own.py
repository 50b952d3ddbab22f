"""A system that the user wrote in Python: any object with `translate(sentences, direction)`, or such a function."""

import runpy
import traceback
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from genderbridge.core.arguments import sentences_in
from genderbridge.core.errors import UserError
from genderbridge.core.files import checksum
from genderbridge.systems.answers import Answer
from genderbridge.systems.system import Answering, Options

_SENTENCES_AT_ONCE = 256


class Own(Answering):
    """`FILE.py:NAME` names a function, a class or an object in the file. Without a name it is `translate`."""

    def __init__(self, name: str, place: str, options: Options) -> None:
        super().__init__(name, options)
        path, attribute = own_file(place), place.partition(".py:")[2] or "translate"
        if not path.is_file():
            raise UserError(f"{name}: there is no file {path}")
        self._settings = {"file": path.name, "name": attribute, "revision": checksum(path)}
        found: Any = runpy.run_path(str(path)).get(attribute)
        found = found() if isinstance(found, type) else found
        self._translate: Callable[[list[str], str], Sequence[str]] = getattr(found, "translate", found)
        if not callable(self._translate):
            raise UserError(f"{name}: {path} has no `{attribute}` that takes sentences and a direction")

    def settings(self, source: str, target: str) -> dict[str, str]:
        return self._settings

    def ask(self, sentences: Sequence[str], source: str, target: str) -> Iterator[tuple[str, Answer]]:
        for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
            batch = sentences[start : start + _SENTENCES_AT_ONCE]
            try:
                outputs = sentences_in(self._translate(list(batch), f"{source}-{target}"), "its result")
            except Exception as error:  # the user's code may raise anything
                place = traceback.extract_tb(error.__traceback__)[-1]
                raise UserError(f"{error!r} at {Path(place.filename).name}, line {place.lineno}") from error
            if len(outputs) != len(batch):
                raise UserError(f"it returned {len(outputs)} translations for {len(batch)} sentences")
            yield from zip(batch, map(Answer, outputs), strict=True)


def own_file(place: str) -> Path:
    return Path(place.partition(".py:")[0].removesuffix(".py") + ".py").expanduser()
