from pathlib import Path

from genderbridge.corpus.general import general_items
from genderbridge.corpus.items import write_items
from genderbridge.settings import Corpus, Filters, GeneralSet


def run(corpus: Corpus, general: GeneralSet, filters: Filters, result: Path) -> None:
    write_items(result, general_items(corpus, general, filters))
