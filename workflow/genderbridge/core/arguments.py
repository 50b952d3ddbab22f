"""Checks on what callers pass from Python."""

from collections.abc import Iterable, Mapping, Set

from genderbridge.core.errors import ArgumentError
from genderbridge.core.lines import clean


def sentences_in(values: Iterable[str], name: str) -> list[str]:
    """The cleaned sentences of a list, a Series or any other ordered iterable."""
    if isinstance(values, str | bytes):
        raise ArgumentError(f"{name} takes a list of strings, not a bare string; put it in a list")
    if not isinstance(values, Iterable) or isinstance(values, Mapping | Set) or getattr(values, "ndim", 1) != 1:
        raise ArgumentError(f"{name} takes a list of strings, not a {type(values).__name__}")
    sentences = list(values)
    for index, value in enumerate(sentences):
        if not isinstance(value, str):
            raise ArgumentError(f"{name}[{index}] is {value!r}, not a string")
    return list(map(clean, sentences))
