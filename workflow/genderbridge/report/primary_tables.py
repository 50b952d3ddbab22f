"""The tables of the primary tests: their verdicts, what stands behind them, and each seed alone."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from genderbridge.evaluation.questions import GAP_SIGNED
from genderbridge.evaluation.trust import ALPHA, NO_DIFFERENCE
from genderbridge.report.overview_tables import INTERVALS_NOTE
from genderbridge.report.primary import PrimaryTest, difference_of, primary_tests
from genderbridge.report.results import Results, Score
from genderbridge.report.table import Cell, Table, score_cell
from genderbridge.report.wording import p_value, sentences

_TITLES = {
    "bias": "Signed gap, {bridge}",
    "speaker": "Gap by speaker, {bridge}",
    "decoding": "ZS − PV, {bridge}",
    "bridge": "{language} − English",
    "variants": "Variants − controls",
    "guidance": "Guided − plain",
    "fudge_gain": "FUDGE: fem. accuracy",
    "fudge_cost": "FUDGE: general BLEU",
    "tags": "Tag: fem. accuracy",
}
_LABEL_HEADINGS = ["Test", "Cat."]
_BY_GENDER = {"γ": "gamma_correct", "Accuracy": "accuracy", "Contrastive accuracy": "contrastive_accuracy"}
_GENDERS = {"Feminine": "feminine", "Masculine": "masculine"}
_SEED_MARK = "*"


def primary_tables(results: Results) -> Iterator[Table]:
    if not (tests := primary_tests(results)):
        return
    yield _verdicts(tests)
    if compared := [test for test in tests if test.is_tested and not math.isnan(test.row.before)]:
        yield from (table for table in [_secondary(compared).without_empty_columns()] if table.headings)
    if repeated := [test for test in tests if test.is_tested and test.by_seed()]:
        yield _seeds(repeated)


def _labels(test: PrimaryTest) -> list[Cell]:
    title = _TITLES[test.row.question].format(bridge=test.row.bridge, language=test.language)
    return [Cell(title), Cell(test.row.category)]


def _difference(row: Any) -> Cell:
    if row is None or math.isnan(row.difference):
        return Cell("–")
    return score_cell(difference_of(row), row.metric, signed=True).with_interval()


def _verdict(row: Any) -> str:
    return "not detectable" if row.verdict == NO_DIFFERENCE else str(row.verdict)


def _verdicts(tests: Sequence[PrimaryTest]) -> Table:
    rows = []
    for test in tests:
        row, difference = test.row, _difference(test.row)
        difference.bold = row.p_adjusted < ALPHA
        p = Cell(p_value(row.p_adjusted), score=Score(row.p_adjusted)) if test.is_tested else Cell("–")
        rows.append(
            [*_labels(test), difference, p, Cell(_verdict(row), flag=_SEED_MARK if test.depends_on_seed else "")]
        )
    caption = sentences(
        f"The primary tests, on the test set {tests[0].row.test_set}. Each is pooled over models and seeds, and "
        "compares sizes of the gap unless it names another score.",
        "A smaller gap is fairer only if feminine γ rises too.",
        "ZS: zero-shot; PV: pivot. Category 1 is the speaker's gender, and 2 other people's.",
        INTERVALS_NOTE,
        f"Only p is corrected, by Holm's method over this table, and bold marks p < {ALPHA}.",
        f"{_SEED_MARK}: the verdict depends on the seed." if any(test.depends_on_seed for test in tests) else "",
    )
    return Table(
        "primary", caption, _LABEL_HEADINGS, [("Difference",), ("p",), ("Verdict",)], [rows], tests[0].row.test_set
    )


def _secondary(tests: Sequence[PrimaryTest]) -> Table:
    columns: dict[tuple[str, ...], dict[str, str]] = {
        (name, heading): {"metric": metric, "referent": gender}
        for name, metric in _BY_GENDER.items()
        for heading, gender in _GENDERS.items()
    }
    directions = dict.fromkeys(direction for test in tests for direction in test.directions)
    columns |= {("Signed gap", direction): {"metric": GAP_SIGNED, "direction": direction} for direction in directions}
    columns |= {("Translation", "Coverage"): {"metric": "coverage"}, ("Translation", "BLEU"): {"metric": "bleu"}}
    rows = [[*_labels(test), *(_difference(test.beside(**labels)) for labels in columns.values())] for test in tests]
    caption = (
        "What else changes in the comparisons of the primary tests. Each cell is a difference between the same setups, "
        "in the same category. In brackets: 95% intervals, which are not corrected for the number of tests."
    )
    return Table("primary_secondary", caption, _LABEL_HEADINGS, list(columns), [rows])


def _seeds(tests: Sequence[PrimaryTest]) -> Table:
    seeds = list(tests[0].by_seed())
    rows = [
        [*_labels(test), *(cell for row in test.by_seed().values() for cell in (_difference(row), Cell(_verdict(row))))]
        for test in tests
    ]
    headings: list[tuple[str, ...]] = [(f"Seed {seed}", part) for seed in seeds for part in ("Difference", "Verdict")]
    caption = f"The primary tests on each seed alone. {INTERVALS_NOTE} They cover the choice of sentences only."
    return Table("primary_seeds", caption, _LABEL_HEADINGS, headings, [rows])
