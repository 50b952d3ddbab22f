"""A test set may keep the items on which nothing has been tuned apart. Verdicts then rest on those alone."""

from collections.abc import Collection, Sequence

from genderbridge.core.items import FRESH, Item
from genderbridge.core.settings import Bootstrap
from genderbridge.evaluation.bootstrap import Draws
from genderbridge.evaluation.metrics import Counts
from genderbridge.evaluation.scorer import Scorer


def part_names(items: Sequence[Item]) -> list[str]:
    return ["all", *sorted({item.part for item in items} - {""})]


def judged_part(names: Collection[str]) -> str:
    """Of a test set's parts, the one that paired tests and verdicts use."""
    return FRESH if FRESH in names else "all"


class PartScorer:
    """Takes the counts of a whole test set, and scores one part of it."""

    def __init__(self, items: Sequence[Item], part: str, settings: Bootstrap) -> None:
        self._rows = [row for row, item in enumerate(items) if part in ("all", item.part)]
        self._scorer = Scorer([items[row] for row in self._rows], settings)

    def draws(self, counts: Counts) -> Draws:
        return self._scorer.draws({name: values[self._rows] for name, values in counts.items()})
