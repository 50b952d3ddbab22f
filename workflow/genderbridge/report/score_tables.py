"""The one renderer that turns a view of the scores into a table."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from genderbridge.report.results import Results, Score
from genderbridge.report.table import Cell, Table, decimals, number, score_cell
from genderbridge.report.views import Column, Labels, View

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
    kept = [index for index in range(len(view.columns)) if any(row[index].text not in ("", "–") for row in rows)]

    shows = [view.bridges != "first", len(view.blocks) > 1, len(sources) > 1]
    blocks = []
    for (bridge, heading, origin), grid in grids.items():
        names = [name for name, shown in zip((bridge, heading, origin or "ours"), shows, strict=True) if shown]
        blocks.append(
            [
                [*(Cell("" if place else name) for name in names), Cell(model), *(cells[i] for i in kept)]
                for place, (model, cells) in enumerate(grid.items())
            ]
        )
    labels = [name for name, shown in zip(("Bridge", "", ""), shows, strict=True) if shown]
    caption = _caption(view, test_set, ours, [view.columns[index] for index in kept])
    return Table(view.name, caption, [*labels, "Model"], [view.columns[i].headings for i in kept], blocks, test_set)


def _within(labels: Labels, block: Labels) -> Labels:
    """A block sets labels, and may swap a metric for another, or for none."""
    return labels | block | {"metric": block.get(labels["metric"], labels["metric"])}


def _grid(view: View, results: Results, columns: Sequence[Labels]) -> dict[str, list[Cell]]:
    """A block's cells, by model."""
    rows = [*results.models, *[AVERAGE] * view.average]
    scores = {model: [_score(results, model, labels) for labels in columns] for model in rows}
    scores = {model: row for model, row in scores.items() if any(row)}
    grid: dict[str, list[Cell]] = {model: [] for model in scores}
    for model, row in scores.items():
        for labels, score in zip(columns, row, strict=True):
            cell = score_cell(score, labels["metric"]) if labels["metric"] else Cell()
            english = _score(results, model, labels | {"bridge": "en"})
            if view.bridges == "not English" and score and english:
                cell.note = f"({number(score.value - english.value, labels['metric'], signed=True)})"
            grid[model].append(cell)
    for model, index, is_best_of_both in _winners(scores, columns):
        grid[model][index].bold, grid[model][index].underlined = True, is_best_of_both
    return grid


def _score(results: Results, model: str, labels: Labels) -> Score | None:
    if model != AVERAGE:
        return results.score(**labels, model=model)
    five = [results.score(**labels, model=name) for name in _AVERAGED]
    return Score(fmean(score.value for score in five if score)) if all(five) else None


def _winners(
    scores: Mapping[str, Sequence[Score | None]], columns: Sequence[Labels]
) -> Iterator[tuple[str, int, bool]]:
    """Each column's best rows as printed, and whether they also beat the other approach's best."""
    merits = []
    for index, labels in enumerate(columns):
        metric = labels["metric"]
        sign = -1 if metric.startswith("gap") else 1
        ranked = {model: row[index] for model, row in scores.items() if model != AVERAGE and metric not in _UNRANKED}
        merits.append({model: sign * round(s.value, decimals(metric)) for model, s in ranked.items() if s})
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
    bridge = f"; bridge: {results.bridges[0]}" * (view.bridges == "first")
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
