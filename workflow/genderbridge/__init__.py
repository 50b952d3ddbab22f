"""Measure, explain and reduce gender bias in multilingual machine translation.

>>> import genderbridge as gb
>>> test = gb.load_test_set("mt-geneval", "en-fr")
>>> outputs = gb.load_system("hf:google-t5/t5-small").translate(test.sources, "en-fr")
>>> mended = gb.mend(outputs, "fr", sources=test.sources, source_language="en")
>>> scores = gb.score(test, {"t5": outputs, "mended": mended})
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from genderbridge.api import audit, compare, load_system, score, score_items
    from genderbridge.core.errors import UserError
    from genderbridge.gender.streams import mend, mend_stream, read, read_stream
    from genderbridge.systems.system import System, Unfinished
    from genderbridge.testsets.catalogue import TestSet, load_test_set

__all__ = [
    "System",
    "TestSet",
    "Unfinished",
    "UserError",
    "audit",
    "compare",
    "load_system",
    "load_test_set",
    "mend",
    "mend_stream",
    "read",
    "read_stream",
    "score",
    "score_items",
]

# Each name's module is imported at its first use, so that the command line starts at once.
_MODULES = {
    "System": "systems.system",
    "Unfinished": "systems.system",
    "UserError": "core.errors",
    "TestSet": "testsets.catalogue",
    "load_test_set": "testsets.catalogue",
} | dict.fromkeys(("mend", "mend_stream", "read", "read_stream"), "gender.streams")


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
