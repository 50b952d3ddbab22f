"""The one path from counts to scores and paired tests, for a study, for `score` and for `audit`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from genderbridge.core.items import Item
from genderbridge.core.settings import Bootstrap
from genderbridge.evaluation.bootstrap import Draws, summarise_by_seed
from genderbridge.evaluation.columns import Row
from genderbridge.evaluation.comparisons import answer_questions, tested_scores
from genderbridge.evaluation.metrics import Counts
from genderbridge.evaluation.parts import PartScorer, judged_part, part_names
from genderbridge.evaluation.setups import Setup


class Evaluation:
    """Scores one test set. A large grid's scores are too many to hold, so they stream, and the tests follow."""

    def __init__(self, test_set: str, items: Sequence[Item], bootstrap: Bootstrap) -> None:
        self._test_set = test_set
        self._scorers = {part: PartScorer(items, part, bootstrap) for part in part_names(items)}
        self._judged = judged_part(self._scorers)
        self._tested: dict[Setup, list[Draws]] = {}

    def scores(self, counts: Iterable[tuple[Setup, Mapping[str, Counts]]]) -> Iterator[Row]:
        """Take each setup with its counts by seed, and yield the rows of `scores.csv`."""
        for setup, seeds in counts:
            for part, scorer in self._scorers.items():
                draws = {seed: scorer.draws(values) for seed, values in seeds.items()}
                if part == self._judged:
                    self._tested[setup] = [tested_scores(values) for values in draws.values()]
                labels = setup.columns() | {"test_set": self._test_set, "part": part}
                yield from (row | labels for row in summarise_by_seed(draws))

    def comparisons(self) -> list[Row]:
        """Return the rows of `comparisons.csv`, for the setups that have been scored."""
        return [row | {"test_set": self._test_set, "part": self._judged} for row in answer_questions(self._tested)]
