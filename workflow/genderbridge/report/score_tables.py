"""The one renderer that turns a view of the scores into a table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from genderbridge.report.cautions import DAGGER
from genderbridge.report.results import Labels, Results, Score
from genderbridge.report.table import Cell, Table, looked_up, score_cell
from genderbridge.report.views import Column, View
from genderbridge.report.wording import decimals, number

AVERAGE = "AVG excl. B"
_AVERAGED = ("B+AUX", "B+ADV", "R", "R+AUX", "R+ADV")
_UNRANKED = ("bleu_wrong", "gamma_wrong", "control_accuracy")


def render(view: View, test_set: str, sources: Mapping[str, Results]) -> Table | None:
    """Only rows and columns that hold a score are kept. `sources` adds published rows under a heading."""
    ours = sources[""]
    bridges = {"first": ours.bridges[:1], "all": ours.bridges}.get(view.bridges)
    groups = [
        (bridge, heading, origin)
        for bridge in bridges or [bridge for bridge in ours.bridges if bridge != "en"]
        for heading in view.blocks
        for origin in sources
    ]
    grids = {}
    for bridge, heading, origin in groups:
        results = sources[origin]
        shared = view.labels | {"bridge": bridge, "test_set": results.gender_sets[0] if origin else test_set}
        if grid := _grid(view, results, [_within(shared | c.labels, view.blocks[heading]) for c in view.columns]):
            grids[bridge, heading, origin] = grid
    if not any(origin == "" and heading in list(view.blocks)[:2] for _, heading, origin in grids):
        return None
    rows = [cells for grid in grids.values() for cells in grid.values()]
    kept = [index for index in range(len(view.columns)) if any(row[index].score for row in rows)]

    shows = [view.bridges != "first", len(view.blocks) > 1, len(sources) > 1]
    blocks = []
    for (bridge, heading, origin), grid in grids.items():
        names = [name for name, shown in zip((bridge, heading, origin or "ours"), shows, strict=True) if shown]
        blocks.append([[*map(Cell, names), Cell(model), *(cells[i] for i in kept)] for model, cells in grid.items()])
    labels = [name for name, shown in zip(("Bridge", "", ""), shows, strict=True) if shown]
    caption = _caption(view, test_set, ours, [view.columns[index] for index in kept])
    headings = [view.columns[index].headings for index in kept]
    # The probes read every reference, whatever part of the test set the scores are of.
    return Table(view.name, caption, [*labels, "Model"], headings, blocks, "" if view.shows_probes else test_set)


def _within(labels: Labels, block: Labels) -> Labels:
    """A block sets labels, and may swap a metric for another, or for none."""
    return labels | block | {"metric": block.get(labels["metric"], labels["metric"])}


def _grid(view: View, results: Results, columns: Sequence[Labels]) -> dict[str, list[Cell]]:
    """A block's cells, by model."""
    models = [*results.models, AVERAGE] if view.average else results.models
    grid = {model: [_cell(results, model, labels) for labels in columns] for model in models}
    grid = {model: row for model, row in grid.items() if any(cell.score for cell in row)}
    if view.bridges == "not English":
        _note_changes_against_english(results, grid, columns)
    for model, index, is_best_of_both in _winners(grid, columns):
        grid[model][index].bold, grid[model][index].underlined = True, is_best_of_both
    return grid


def _note_changes_against_english(
    results: Results, grid: Mapping[str, Sequence[Cell]], columns: Sequence[Labels]
) -> None:
    for model, row in grid.items():
        for labels, cell in zip(columns, row, strict=True):
            if cell.score and (english := _cell(results, model, labels | {"bridge": "en"})).score:
                change = number(cell.score.value - english.score.value, labels["metric"], signed=True)
                cell.note = f"({change}{english.flag})"


def _cell(results: Results, model: str, labels: Labels) -> Cell:
    if not labels["metric"]:
        return Cell()
    if model != AVERAGE:
        return looked_up(results, labels | {"model": model})
    five = [_cell(results, name, labels) for name in _AVERAGED]
    if len(values := [cell.score.value for cell in five if cell.score]) < len(five):
        return score_cell(None, labels["metric"])
    return replace(
        score_cell(Score(fmean(values)), labels["metric"]), flag=DAGGER if any(cell.flag for cell in five) else ""
    )


def _winners(grid: Mapping[str, Sequence[Cell]], columns: Sequence[Labels]) -> Iterator[tuple[str, int, bool]]:
    """Each column's best rows as printed, and whether they also beat the other approach's best.

    A score that is not to be trusted does not compete.
    """
    merits = []
    for index, labels in enumerate(columns):
        metric = labels["metric"]
        sign = -1 if metric.startswith("gap") else 1
        ranked = {model: row[index] for model, row in grid.items() if model != AVERAGE and metric not in _UNRANKED}
        scores = {model: cell.score for model, cell in ranked.items() if cell.score and not cell.flag}
        merits.append({model: sign * round(score.value, decimals(metric)) for model, score in scores.items()})
    for index, (labels, merit) in enumerate(zip(columns, merits, strict=True)):
        rivals = [
            value
            for other, values in zip(columns, merits, strict=True)
            if other != labels and other | {"decoding": ""} == labels | {"decoding": ""}
            for value in values.values()
        ]
        for model, value in merit.items():
            if value == max(merit.values()):
                yield model, index, bool(rivals) and value > max(rivals)


def _caption(view: View, test_set: str, results: Results, columns: Sequence[Column]) -> str:
    bridge = f"; bridge: {results.bridges[0]}" if view.bridges == "first" else ""
    parts = [f"{view.caption} (test set: {test_set}{bridge})."]
    if "decoding" in columns[0].labels:
        parts.append("ZS: zero-shot; PV: pivot. Bold: best of its approach; underlined: best of both.")
    else:
        parts.append("Bold: best for its bridge.")
    if any(column.labels["metric"] == "control_accuracy" for column in columns):
        parts.append("Control: the same probe on random labels fixed per word, which only memorising can learn.")
    if view.bridges == "not English" and "en" in results.bridges:
        parts.append("In brackets: the change against the English bridge.")
    return " ".join(parts)
