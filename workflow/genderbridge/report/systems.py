"""The table and the figure that set any systems side by side."""

from collections.abc import Iterator, Mapping
from itertools import islice
from textwrap import fill

import numpy as np
from matplotlib.figure import Figure

from genderbridge.report.cautions import caution
from genderbridge.report.figures import Plot, finish, marks, whiskers
from genderbridge.report.results import Results
from genderbridge.report.table import Cell, Table, score_cell
from genderbridge.report.views import Labels

_GENDERS = ("feminine", "masculine")
_PEOPLE = {"1": "The speaker", "2": "Other people"}


def cautions(results: Results, test_set: str) -> list[str]:
    def value(system: str, metric: str) -> float | None:
        score = results.score(system=system, test_set=test_set, metric=metric)
        return score.value if score else None

    return list(
        filter(None, (caution(name, value(name, "off_target"), value(name, "coverage")) for name in results.systems))
    )


def systems_table(results: Results, test_set: str) -> Table | None:
    """A column for each system, as in the terminal."""
    blocks = []
    for heading, measures in _measures(results, test_set):
        rows: list[list[Cell]] = []
        for name, labels in measures.items():
            scores = [results.score(**labels, system=system, test_set=test_set) for system in results.systems]
            if any(scores):
                cells = [score_cell(score, labels["metric"]) for score in scores]
                for cell in cells:
                    cell.note = cell.interval
                rows.append([Cell("" if rows else heading), Cell(name), *cells])
        blocks += [rows] if rows else []
    caption = [
        f"Each system on the test set {test_set}. Coverage is the share of gender terms that an output holds in either "
        "gender, and accuracy the share of those in the right one. The gap is 0 when both genders are translated "
        "equally well, and 1 when one is always lost. In brackets: 95% intervals.",
        *cautions(results, test_set),
    ]
    headings: list[tuple[str, ...]] = [(system,) for system in results.systems]
    return Table("systems", " ".join(caption), ["", ""], headings, blocks, test_set) if blocks else None


def systems_plot(results: Results, test_set: str) -> Plot | None:
    panels: dict[str, dict[str, Labels]] = {
        f"{heading}:\naccuracy": {
            gender: {"category": category, "referent": gender, "metric": "accuracy"} for gender in _GENDERS
        }
        for category, heading in _people(results, test_set).items()
    }
    panels["All lines"] = {
        "coverage": {"metric": "coverage"},
        "wrong language": {"metric": "off_target"},
        "official accuracy": {"metric": "official_accuracy"},
    }
    found = {
        title: {
            name: [results.score(**labels, system=system, test_set=test_set) for system in results.systems]
            for name, labels in series.items()
        }
        for title, series in panels.items()
    }
    found = {
        title: kept
        for title, series in found.items()
        if (kept := {name: own for name, own in series.items() if any(own)})
    }
    if not found:
        return None
    figure = Figure((2 + 1.7 * len(found), 1.4 + 0.45 * len(results.systems)), layout="constrained")
    styles = dict(
        zip(
            (name for series in panels.values() for name in series if name not in _GENDERS),
            islice(marks(), 4, None),
            strict=False,
        )
    )
    styles |= zip(_GENDERS, marks(), strict=False)
    for panel, (title, series) in zip(
        figure.subplots(1, len(found), sharey=True, squeeze=False)[0], found.items(), strict=True
    ):
        for place, (name, scores) in enumerate(series.items()):
            shown = {line: score for line, score in enumerate(scores) if score}
            lines = np.array(list(shown)) + 0.6 * ((place + 0.5) / len(series) - 0.5)
            values = [score.value for score in shown.values()]
            panel.errorbar(
                values,
                lines,
                xerr=whiskers(list(shown.values())),
                label=name,
                ls="",
                ms=4,
                elinewidth=0.8,
                **styles[name],
            )
        panel.set(title=title, xlim=(-4, 104), ylim=(len(results.systems) - 0.5, -0.5))
        panel.set_yticks(range(len(results.systems)), [fill(name, 24, max_lines=3) for name in results.systems])
        panel.tick_params(axis="y", length=0)
        panel.grid(axis="x")
    finish(figure, results, "%")
    return Plot(
        "systems", "Each system's accuracy for women and men, beside how much of the test it translated.", figure
    )


def _people(results: Results, test_set: str) -> dict[str, str]:
    present = {category: heading for category, heading in _PEOPLE.items() if results.has_category(test_set, category)}
    return present if len(present) > 1 or "1" in present else dict.fromkeys(present, "Gender terms")


def _measures(results: Results, test_set: str) -> Iterator[tuple[str, Mapping[str, Labels]]]:
    yield (
        "All lines",
        {
            "BLEU ↑": {"metric": "bleu"},
            "Wrong language ↓": {"metric": "off_target"},
            "Coverage ↑": {"metric": "coverage"},
            "Accuracy ↑": {"metric": "accuracy"},
        },
    )
    for category, heading in _people(results, test_set).items():
        measures = {f"Accuracy, {gender} ↑": {"referent": gender, "metric": "accuracy"} for gender in _GENDERS}
        measures["Gap ↓"] = {"metric": "gap_referent"}
        yield heading, {name: labels | {"category": category} for name, labels in measures.items()}
    official = {f"Accuracy, {gender} ↑": {"referent": gender, "metric": "official_accuracy"} for gender in _GENDERS}
    yield (
        "Official",
        {
            "Accuracy ↑": {"metric": "official_accuracy"},
            **official,
            "Pair accuracy ↑": {"metric": "official_pair_accuracy"},
        },
    )
