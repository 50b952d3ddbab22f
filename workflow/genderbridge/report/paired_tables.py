"""The tables of paired tests: each difference with its interval and its corrected p."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from genderbridge.evaluation.trust import ALPHA
from genderbridge.report.cautions import DAGGER
from genderbridge.report.paired import PairedTest
from genderbridge.report.results import Labels, Score
from genderbridge.report.table import Block, Cell, Table, score_cell
from genderbridge.report.wording import decoding_name, listed, p_value, sentences

_NEAR_MISS = "‡"
_MEASURES = {
    "gap_referent": "gap",
    "gap_signed": "signed gap",
    "gamma_correct": "γ",
    "accuracy": "accuracy",
    "contrastive_accuracy": "contrastive accuracy",
    "delta_g": "ΔG",
    "delta_s": "ΔS",
    "official_pair_accuracy": "official pair accuracy",
    "official_accuracy": "official accuracy",
    "bleu": "BLEU",
}

# A table with a column for each score has no room for these, unless it has no gap to show.
_ONLY_LISTED = ("gap_signed", "accuracy", "contrastive_accuracy")


class Entry(NamedTuple):
    names: dict[str, str]  # of its row, by heading
    labels: Labels  # of its score
    difference: Score
    p: float
    is_trusted: bool = True

    @property
    def is_near_miss(self) -> bool:
        return self.difference.excludes_zero and self.p >= ALPHA


def tests_table(name: str, compared: str, tests: Sequence[PairedTest]) -> Table:
    """One question's tests on one test set."""
    entries = [Entry(_names(test), test.labels, test.difference, test.p, not test.doubt) for test in tests]
    if tests[0].question in ("system", "grid"):
        compared += f" ({listed(list(dict.fromkeys(test.baseline.name for test in tests if test.baseline)), 'or')})"
    return _table(name, compared, entries) if tests[0].setup.model else _listing(name, compared, entries)


def sweep_tests_table(name: str, compared: str, rows: Any) -> Table | None:
    """`rows` are those of `fudge_comparisons.csv` for one question and one test set."""
    entries = [
        Entry(
            {"System": row["system"], "λ": f"{row['lambda']:g}"},
            row,
            Score(row["difference"], row["low"], row["high"]),
            row["p_adjusted"],
        )
        for row in rows.to_dict("records")
    ]
    return _table(name, compared, entries) if entries else None


def _names(test: PairedTest) -> dict[str, str]:
    setup = test.setup
    if setup.model:
        return {"Bridge": setup.bridge, "Model": setup.model, "Decoding": decoding_name(setup.route)}
    return {"System": setup.name}


def _measure(labels: Labels) -> str:
    category = "" if labels["category"] == "all" else f"category {labels['category']}"
    referent = "" if labels["referent"] == "all" else labels["referent"]
    name = sentences(category, referent, _MEASURES.get(labels["metric"], labels["metric"]))
    return name[0].upper() + name[1:]


def _in_order(entries: Sequence[Entry]) -> list[Entry]:
    order = {metric: place for place, metric in enumerate(_MEASURES)}
    return sorted(entries, key=lambda own: (order.get(own.labels["metric"], len(order)), own.labels["category"]))


def _listing(name: str, compared: str, entries: Sequence[Entry]) -> Table:
    """For a few setups: a row for each of their tests."""
    blocks: dict[tuple[str, ...], Block] = {tuple(entry.names.values()): [] for entry in entries}
    for entry in _in_order(entries):
        names = tuple(entry.names.values())
        blocks[names].append([*map(Cell, names), Cell(_measure(entry.labels)), *_cells(entry)])
    labels, test_set = [*entries[0].names, "Score"], entries[0].labels["test_set"]
    return Table(name, _caption(compared, entries), labels, [("Difference",), ("p",)], [*blocks.values()], test_set)


def _table(name: str, compared: str, entries: Sequence[Entry]) -> Table:
    """For many setups: a row for each, and columns for the main scores."""
    if any(entry.labels["metric"] == "gap_referent" for entry in entries):
        entries = [entry for entry in entries if entry.labels["metric"] not in _ONLY_LISTED]
    measures = list(dict.fromkeys(_measure(entry.labels) for entry in _in_order(entries)))
    rows: dict[tuple[str, ...], dict[str, list[Cell]]] = {}
    for entry in entries:
        rows.setdefault(tuple(entry.names.values()), {})[_measure(entry.labels)] = _cells(entry)
    blocks: dict[str, Block] = {}
    for names, cells in rows.items():
        row = [*map(Cell, names), *(cell for measure in measures for cell in cells.get(measure, [Cell("–"), Cell()]))]
        blocks.setdefault(names[0], []).append(row)
    headings: list[tuple[str, ...]] = [(measure, part) for measure in measures for part in ("Difference", "p")]
    caption, test_set = _caption(compared, entries), entries[0].labels["test_set"]
    return Table(name, caption, list(entries[0].names), headings, list(blocks.values()), test_set)


def _caption(compared: str, entries: Sequence[Entry]) -> str:
    caption = (
        f"{compared}, on the test set {entries[0].labels['test_set']}. In brackets: 95% intervals. p is corrected by "
        f"Holm's method within this question, and bold marks p < {ALPHA}."
    )
    if any(entry.is_near_miss for entry in entries):
        caption += f" {_NEAR_MISS}: the interval excludes 0, but it is not corrected, so this may still be chance."
    return caption


def _cells(entry: Entry) -> list[Cell]:
    difference = score_cell(entry.difference, entry.labels["metric"], signed=True).with_interval()
    difference.bold, difference.flag = entry.p < ALPHA and entry.is_trusted, "" if entry.is_trusted else DAGGER
    return [difference, Cell(p_value(entry.p), flag=_NEAR_MISS if entry.is_near_miss else "", score=Score(entry.p))]
