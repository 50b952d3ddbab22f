import logging
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.items import write_items
from genderbridge.core.settings import GenderSet
from genderbridge.testsets.checks import is_scored, remarks
from genderbridge.testsets.geneval import read_geneval
from genderbridge.testsets.lengths import without_long
from genderbridge.testsets.mustshe import read_directions, read_release

_READERS = {"must-she": read_release, "mt-geneval": read_geneval, "tsv": read_directions}


def run(source: GenderSet, directions: list[str], result: Path) -> None:
    items = _READERS[source.format](Path(source.path), directions)
    for remark in remarks(items):
        logging.getLogger(__name__).warning(remark)
    items = list(filter(is_scored, items))
    items = without_long(items, source.max_words) if source.max_words else items
    if empty := set(directions) - {item.direction for item in items}:
        raise UserError(f"the test set {source.name} in {source.path} has no usable item for {min(empty)}")
    write_items(result, items)
