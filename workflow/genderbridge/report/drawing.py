"""What the figures share. Marker shape or hatching always repeats what colour says, so they read in grey.

A figure is drawn at the size at which it is printed, so its type is 8 points on paper too.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genderbridge.report.cautions import TOO_LITTLE
from genderbridge.report.results import Labels, Results, Score

# In inches: a column of a two-column paper, and the narrowest standard page.
NARROW, WIDE = 3.0, 4.75
# Okabe and Ito's palette, which people with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "0.9",
    "legend.frameon": False,
    "legend.columnspacing": 1,
    "legend.handletextpad": 0.4,
    "hatch.linewidth": 0.5,
    "pdf.fonttype": 42,
    "text.parse_math": False,
}
FADED = 0.22
FADED_NOTE = f"Faded: {TOO_LITTLE}."

_COLOURS = (BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY)
_MARKERS = "os^DvP"
_CHARACTERS_PER_INCH = 16
_TALLEST_ON_A_SCREEN = 8  # in inches; the label under a taller figure is out of sight


class Plot(NamedTuple):
    name: str
    caption: str
    figure: Figure


def marks() -> Iterator[dict[str, Any]]:
    """As many styles as there are series: two filled, the same two hollow, and then the next two."""
    for first in count(0, 2):
        for face in ({}, {"markerfacecolor": "white"}):
            for number in (first, first + 1):
                marker = _MARKERS[(number + number // len(_COLOURS)) % len(_MARKERS)]
                yield {"color": _COLOURS[number % len(_COLOURS)], "marker": marker, **face}


def new_figure(rows: int, columns: int, row_height: float, **shared: bool) -> tuple[Figure, Any]:
    figure = Figure((NARROW if columns == 1 else WIDE, 0.2 + row_height * rows), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **shared)  # type: ignore[call-overload]


def finish(figure: Figure, results: Results, x_label: str = "") -> Figure:
    """Adds the legend, and room for it. A figure in which nothing was drawn gets none."""
    entries: dict[str, Any] = {}
    for panel in figure.axes:
        handles, labels = panel.get_legend_handles_labels()
        entries |= zip(labels, handles, strict=True)
    if not entries:
        return figure
    fitting = int(figure.get_figwidth() * _CHARACTERS_PER_INCH / (max(map(len, entries)) + 6))
    rows = ceil(len(entries) / max(fitting, 1))
    title = x_label if figure.get_figheight() > _TALLEST_ON_A_SCREEN else None
    figure.legend(entries.values(), entries, loc="outside upper center", ncols=ceil(len(entries) / rows), title=title)
    if label := " ".join(filter(None, [x_label, "(synthetic text)" if results.is_synthetic else ""])):
        is_long = len(label) > figure.get_figwidth() * _CHARACTERS_PER_INCH
        figure.supxlabel(label.replace(" (synthetic", "\n(synthetic") if is_long else label, fontsize=8)
    figure.set_figheight(figure.get_figheight() + 0.16 * rows + (0.2 if label else 0))
    return figure


def whiskers(scores: Sequence[Score]) -> Any:
    values, lows, highs = np.array(scores).T
    return np.nan_to_num([values - lows, highs - values]).clip(0)


def dot_rows(panel: Axes, names: Sequence[str]) -> None:
    """Makes the panel a list, with a line for each name."""
    for line in range(1, len(names), 2):
        panel.axhspan(line - 0.5, line + 0.5, color="0.96", linewidth=0, zorder=0)
    panel.set_yticks(range(len(names)), names)
    panel.set_ylim(len(names) - 0.5, -0.5)
    panel.tick_params(axis="y", length=0)
    panel.grid(axis="x")


def draw_dots(
    panel: Axes,
    results: Results,
    lines: Sequence[Labels],
    series: Mapping[str, Labels],
    styles: Mapping[str, Mapping[str, Any]],
) -> bool:
    """A dot with whiskers for each line and series. Returns whether any is faded, as not to be trusted."""
    is_faded = False
    for place, (name, labels) in enumerate(series.items()):
        offset = 0.8 * ((place + 0.5) / len(series) - 0.5)
        scores = {line: score for line, own in enumerate(lines) if (score := results.score(**own | labels))}
        doubtful = [line for line in scores if results.is_doubtful(lines[line] | labels)]
        for shown, alpha in (([line for line in scores if line not in doubtful], 1), (doubtful, FADED)):
            if own := [scores[line] for line in shown]:
                style: dict[str, Any] = {"ls": "", "ms": 3.2, "elinewidth": 0.8, "alpha": alpha, **styles[name]}
                panel.errorbar(np.array(own)[:, 0], np.array(shown) + offset, xerr=whiskers(own), **style)
        if scores:
            panel.plot([], [], ls="", ms=4, label=name, **styles[name])
        is_faded |= bool(doubtful)
    return is_faded
