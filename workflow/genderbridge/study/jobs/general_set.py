"""Draws the general test set from the corpus."""

from pathlib import Path

from genderbridge.core.items import write_items
from genderbridge.core.settings import Corpus, Filters, GeneralSet
from genderbridge.testsets.general import general_items


def run(corpus: Corpus | None, general: GeneralSet, filters: Filters, result: Path) -> None:
    write_items(result, general_items(corpus, general, filters) if corpus else [])
