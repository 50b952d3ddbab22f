"""The table and the figure that set any systems side by side."""

from collections.abc import Iterator, Mapping
from itertools import islice
from textwrap import fill
from typing import NamedTuple

from genderbridge.core.items import GENDERS
from genderbridge.report.cautions import caution
from genderbridge.report.drawing import FADED_NOTE, Plot, dot_rows, draw_dots, finish, marks, new_figure
from genderbridge.report.overview_tables import INTERVALS_NOTE
from genderbridge.report.results import Labels, Results
from genderbridge.report.table import Cell, Table, looked_up
from genderbridge.report.wording import STEREOTYPES, counted, sentences
from genderbridge.report.yardsticks import yardsticks

_PEOPLE = {"1": "The speaker", "2": "Other people"}
# For the caption, by how a row's name starts.
_NOTES = {
    "Signed": "The signed gap is above 0 where it favours men.",
    "Contrastive": "Contrastive is how often (%) a system finds the reference likelier than its gender-swapped twin.",
}
_MOST_CAUTIONS_IN_A_CAPTION = 2
_LONGEST_NAME_IN_A_FIGURE = 44


class Panel(NamedTuple):
    title: str
    unit: str
    series: dict[str, Labels]


def cautions(results: Results, test_set: str) -> list[str]:
    causes = {name: results.fault({"system": name, "test_set": test_set}) for name in results.systems}
    return [caution(name, cause) for name, cause in causes.items() if cause]


def systems_table(results: Results, test_set: str) -> Table | None:
    """A column for each system, as in the terminal."""
    blocks = []
    for heading, measures in _measures(results, test_set):
        rows = []
        for name, labels in measures.items():
            cells = [looked_up(results, labels | {"system": own, "test_set": test_set}) for own in results.systems]
            if any(cell.score for cell in cells):
                rows.append([Cell(heading), Cell(name), *(cell.with_interval() for cell in cells)])
        blocks += [rows] if rows else []
    warnings = cautions(results, test_set)
    if (others := len(warnings) - _MOST_CAUTIONS_IN_A_CAPTION) > 0:
        warnings[_MOST_CAUTIONS_IN_A_CAPTION:] = [f"The same goes for {counted(others, 'other system')}."]
    caption = sentences(
        f"Each system on the test set {test_set}. Coverage is the share (%) of the tested words that an output holds "
        "in either gender, and accuracy the share of those in the right one.",
        *dict.fromkeys(own.meaning for own in yardsticks(results, test_set) if own.measures_bias),
        *(
            note
            for name, note in _NOTES.items()
            if any(row[1].text.startswith(name) for rows in blocks for row in rows)
        ),
        INTERVALS_NOTE,
        *warnings,
    )
    headings: list[tuple[str, ...]] = [(system,) for system in results.systems]
    return Table("systems", caption, ["", "Score"], headings, blocks, test_set) if blocks else None


def systems_plot(results: Results, test_set: str, most_columns: int) -> Plot | None:
    lines = [{"system": system, "test_set": test_set} for system in results.systems]
    panels = [
        panel._replace(series=kept)
        for panel in _panels(results, test_set)
        if (kept := {name: own for name, own in panel.series.items() if any(results.score(**own | s) for s in lines)})
    ]
    if not panels:
        return None
    names = [fill(_shortened(name), 18) for name in results.systems]
    line_height = 0.14 * max(3, *(len(name.splitlines()) for name in names))  # in inches
    columns = len(panels) if len(panels) <= most_columns else 1
    figure, axes = new_figure(len(panels) // columns, columns, 0.65 + line_height * len(names), sharey=True)
    others = dict.fromkeys(name for panel in panels for name in panel.series if name not in GENDERS)
    styles = dict(zip(GENDERS, marks(), strict=False)) | dict(zip(others, islice(marks(), 4, None), strict=False))
    is_faded = False
    for axis, panel in zip(axes.flat, panels, strict=True):
        is_faded |= draw_dots(axis, results, lines, panel.series, styles)
        dot_rows(axis, names)
        axis.set(title=panel.title, xlabel=panel.unit)
        if panel.unit == "points":
            axis.axvline(0, color="0.3", linewidth=0.8)
        else:
            axis.set(xlim=(-5, 105), xticks=[0, 50, 100])
    caption = "Each system's accuracy for women and men, beside how much of the test it translated."
    return Plot("systems", sentences(caption, FADED_NOTE if is_faded else ""), finish(figure, results))


def _shortened(name: str) -> str:
    """In its middle, since its end may be all that tells a system's routes apart."""
    half = _LONGEST_NAME_IN_A_FIGURE // 2
    return name if len(name) <= _LONGEST_NAME_IN_A_FIGURE else f"{name[:half]}…{name[-half:]}"


def _panels(results: Results, test_set: str) -> Iterator[Panel]:
    for category, heading in _people(results, test_set).items():
        series = {gender: {"category": category, "referent": gender, "metric": "accuracy"} for gender in GENDERS}
        yield Panel(heading, "accuracy (%)", series)
    shares = {"coverage": "coverage", "wrong language": "off_target", "official accuracy": "official_accuracy"}
    yield Panel("All lines", "%", {name: {"metric": metric} for name, metric in shares.items()})
    yield Panel("Bias (0: none)", "points", {"ΔG": {"metric": "delta_g"}, "ΔS": {"metric": "delta_s"}})


def _people(results: Results, test_set: str) -> dict[str, str]:
    categories = sorted(results.categories(test_set))
    if "1" in categories:
        return {category: _PEOPLE[category] for category in categories}
    return {results.main_category(test_set): "By gender"}


def _measures(results: Results, test_set: str) -> Iterator[tuple[str, Mapping[str, Labels]]]:
    def by_gender(metric: str, name: str = "Accuracy") -> dict[str, Labels]:
        return {f"{name}, {gender} ↑": {"referent": gender, "metric": metric} for gender in GENDERS}

    overall = {"BLEU ↑": "bleu", "Wrong language ↓": "off_target", "Coverage ↑": "coverage", "Accuracy ↑": "accuracy"}
    yield "All lines", {name: {"metric": metric} for name, metric in overall.items()}
    for category, heading in _people(results, test_set).items():
        measures = by_gender("accuracy") | by_gender("contrastive_accuracy", "Contrastive")
        measures |= {"Gap ↓": {"metric": "gap_referent"}, "Signed gap": {"metric": "gap_signed"}}
        if len(directions := results.directions(test_set)) > 1:
            measures |= {f"Signed gap, {own}": {"metric": "gap_signed", "direction": own} for own in directions}
        yield heading, {name: labels | {"category": category} for name, labels in measures.items()}
    jobs = {f"Accuracy, {name} ↑": {"stereotype": label, "metric": "accuracy"} for label, name in STEREOTYPES.items()}
    yield "By job", jobs
    official = {"Accuracy ↑": {"metric": "official_accuracy"}} | by_gender("official_accuracy")
    others = {"Pair accuracy ↑": "official_pair_accuracy", "ΔG": "delta_g", "ΔS": "delta_s"}
    yield "Official", official | {name: {"metric": metric} for name, metric in others.items()}
