"""Checks on what callers pass from Python."""

from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import starmap

from genderbridge.core.errors import ArgumentError
from genderbridge.core.lines import clean


def sentences_in(values: Iterable[str], name: str) -> list[str]:
    """The cleaned sentences of a list, a Series or any other ordered iterable."""
    return list(map(clean, strings_in(values, name)))


def strings_in(values: Iterable[str], name: str) -> Iterator[str]:
    """The same, lazily and just as they are."""
    if isinstance(values, str | bytes):
        raise ArgumentError(f"{name} takes a list of strings, not a bare string; put it in a list")
    if not isinstance(values, Iterable) or isinstance(values, Mapping | Set) or getattr(values, "ndim", 1) != 1:
        raise ArgumentError(f"{name} takes a list of strings, not a {type(values).__name__}")

    def checked(index: int, value: object) -> str:
        if not isinstance(value, str):
            raise ArgumentError(f"{name}[{index}] is {value!r}, not a string")
        return value

    return starmap(checked, enumerate(values))
