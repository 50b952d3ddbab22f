"""Auditing systems without a study: from specs to outputs, and from outputs to scores and a results folder."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.files import write_lines
from genderbridge.core.ownership import publishing
from genderbridge.core.settings import Bootstrap
from genderbridge.core.tables import write_table
from genderbridge.evaluation import details
from genderbridge.evaluation.columns import COLUMNS, Row
from genderbridge.evaluation.contrastive import contrastive_counts, reference_margins
from genderbridge.evaluation.counts import SentenceCounter
from genderbridge.evaluation.evaluate import Evaluation
from genderbridge.evaluation.outputs import folder_name, output_path
from genderbridge.evaluation.provenance import provenance
from genderbridge.evaluation.setups import Setup, outside_setup, run_name
from genderbridge.languages.identify import LanguageCheck
from genderbridge.systems.files import OutputFile
from genderbridge.systems.specs import Loader, Spec
from genderbridge.systems.system import Options, System, Unfinished
from genderbridge.testsets.catalogue import TestSet

log = logging.getLogger(__name__)


@dataclass
class Outputs:
    """What each setup wrote for one test set, a line for each of its items."""

    test: TestSet
    lines: dict[Setup, list[str]] = field(default_factory=dict)
    descriptions: dict[str, dict[str, str]] = field(default_factory=dict)
    # For the setups that can score: each scored item's reference's lead over its twin.
    margins: dict[Setup, list[float]] = field(default_factory=dict)


class Scored:
    """The scores and paired tests of one test set."""

    def __init__(self, outputs: Outputs) -> None:
        self.outputs, self.test = outputs, outputs.test
        self._rows = [row for row, item in enumerate(self.test.items) if item.is_scored]
        self._items = [self.test.items[row] for row in self._rows]
        self._lines = {setup: [lines[row] for row in self._rows] for setup, lines in outputs.lines.items()}
        counter = SentenceCounter(self._items, LanguageCheck(self.test.direction.split("-")))
        evaluation = Evaluation(self.test.name, self._items, Bootstrap())
        counts = (
            (setup, {"": counter.count(lines) | contrastive_counts(outputs.margins.get(setup))})
            for setup, lines in self._lines.items()
        )
        self.scores = list(evaluation.scores(counts))
        self.comparisons, self.signatures = evaluation.comparisons(), counter.signatures()

    @property
    def pooled_scores(self) -> list[Row]:
        """Those of the whole test set. It has one direction, whose own rows only repeat these."""
        return [row for row in self.scores if row["direction"] == row["part"] == "all"]

    def verdicts(self) -> Iterator[Row]:
        for setup, lines in self._lines.items():
            for row, verdict in zip(self._rows, details.verdicts(self._items, lines), strict=True):
                yield verdict | {"system": setup.name, "line": row + 1}

    def examples(self) -> Iterator[Row]:
        for setup, lines in self._lines.items():
            yield from (
                row | setup.columns() | {"test_set": self.test.name} for row in details.examples(self._items, lines)
            )

    def sizes(self) -> Iterator[Row]:
        return details.sizes(self.test.name, self._items)


def translate_all(
    specs: Sequence[Spec], tests: Sequence[TestSet], options: Options, via: str | None = None, gender: str | None = None
) -> list[Outputs]:
    """With `via` or `gender`, each translator runs with and without it, so that the two can be compared."""
    if len({test.name for test in tests}) < len(tests):
        raise UserError("two test sets have the same name")
    loader, results = Loader(options), [Outputs(test) for test in tests]
    planned = [
        (outputs, *route)
        for spec in specs
        for outputs in results
        for route in _routes(spec, loader.load(spec.for_test_set(outputs.test.name)), via, gender)
    ]
    for outputs, setup, system, is_optional in planned:
        test = outputs.test
        source, target = test.direction.split("-")
        # A file of outputs needs no sources, and a test file may have none.
        sources = [item.source for item in test.items] if isinstance(system, OutputFile) else test.sources
        try:
            outputs.lines[setup] = system.translate_lines(sources, source, target)
            outputs.descriptions[setup.name] = system.describe(source, target)
            if margins := reference_margins([item for item in test.items if item.is_scored], system.log_probabilities):
                outputs.margins[setup] = margins
        except UserError as error:
            if not is_optional or (isinstance(error, Unfinished) and any(error.finished)):
                raise
            log.warning(f"{setup.name} is audited through {via} alone, since its direct route fails: {error}")
    return results


def _routes(spec: Spec, system: System, via: str | None, gender: str | None) -> Iterator[tuple[Setup, System, bool]]:
    """Each setup with its system, and whether the audit can go on without it. Files and chains take no pivot."""
    is_fixed = spec.has("file") or bool(spec.pivots)
    for steering in dict.fromkeys([None, gender]):
        for pivot in dict.fromkeys([None, None if is_fixed else via]):
            name = run_name(spec.label, pivot, steering)
            is_optional = bool(via and not pivot and not is_fixed)
            yield outside_setup(name, spec.label, pivot, steering), system.routed(pivot, steering), is_optional


def write_results(results: Sequence[Scored], out: Path) -> None:
    """A results folder like a study's, with its report."""
    from genderbridge.report.build import build_report  # slow to import, and `score` often needs none

    described = {
        name if len(results) == 1 or "file" not in own else f"{name} on {result.test.name}": own
        for result in results
        for name, own in result.outputs.descriptions.items()
    }
    inputs = [
        (f"{result.test.name}/{path.name}", path, result.test.licence)
        for result in results
        for path in result.test.files
    ]
    tables = {
        "scores": [row for result in results for row in result.scores],
        "comparisons": [row for result in results for row in result.comparisons],
        "test_sets": [row for result in results for row in result.sizes()],
        "examples": [row for result in results for row in result.examples()],
        "provenance": list(provenance({"name": out.resolve().name, "text": "real"}, described, inputs)),
    }
    with publishing(out, "results") as staged:
        for name, rows in tables.items():
            write_table(staged / f"{name}.csv", COLUMNS[name], rows)
        for result in results:
            for setup, lines in result.outputs.lines.items():
                folder = staged / "translations" / folder_name(setup.name)
                write_lines(output_path(folder, result.test.name, result.test.direction), lines)
    build_report(out, out)
