"""The one path from counts to scores and paired tests, for a study, for `score` and for `audit`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from genderbridge.core.items import Item
from genderbridge.core.settings import Bootstrap
from genderbridge.evaluation.bootstrap import Draws, summarise_by_seed
from genderbridge.evaluation.columns import Row
from genderbridge.evaluation.comparisons import answer_questions, tested_scores
from genderbridge.evaluation.metrics import Counts
from genderbridge.evaluation.scorer import Scorer
from genderbridge.evaluation.setups import Setup


class Evaluation:
    """Of one test set. A large grid's scores are too many to hold, so they stream, and the tests follow."""

    def __init__(self, test_set: str, items: Sequence[Item], bootstrap: Bootstrap) -> None:
        self._label, self._scorer = {"test_set": test_set}, Scorer(items, bootstrap)
        self._tested: dict[Setup, list[Draws]] = {}

    def scores(self, counts: Iterable[tuple[Setup, Mapping[str, Counts]]]) -> Iterator[Row]:
        """From each setup's counts by seed."""
        for setup, seeds in counts:
            draws = {seed: self._scorer.draws(values) for seed, values in seeds.items()}
            self._tested[setup] = [tested_scores(values) for values in draws.values()]
            labels = setup.columns() | self._label
            yield from (row | labels for row in summarise_by_seed(draws))

    def comparisons(self) -> list[Row]:
        """Between the setups that have been scored."""
        return [row | self._label for row in answer_questions(self._tested)]
