"""The figures of the grid and of the FUDGE experiment."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count, cycle
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, NullLocator

from genderbridge.core.items import GENDERS
from genderbridge.languages.codes import language_name
from genderbridge.report.drawing import (
    BLUE,
    FADED,
    FADED_NOTE,
    ORANGE,
    SKY,
    VERMILION,
    Plot,
    dot_rows,
    draw_dots,
    finish,
    marks,
    new_figure,
    whiskers,
)
from genderbridge.report.fudge_findings import swept_words
from genderbridge.report.results import Labels, Results, Score
from genderbridge.report.systems import systems_plot
from genderbridge.report.wording import SIGNED_GAP, decoding_name, sentences

_MODEL_MARKERS = "o^vsDPX<>*ph"
_PERCENT, _LIMITS = (0, 100), {"gap": (0, 1), "gap_signed": (-1, 1)}
_DASHES = {"": "-", "AUX": "--", "ADV": ":", "CONT": "-."}


def plots(results: Results, most_columns: int = 3) -> Iterator[Plot]:
    """Those that the results have numbers for, with at most so many panels side by side."""
    return (plot for plot in _attempts(results, most_columns) if plot and plot.figure.legends)


def _attempts(results: Results, most_columns: int) -> Iterator[Plot | None]:
    grid = Grid(results, most_columns)
    for place, test_set in enumerate(results.gender_sets):
        drawn = [systems_plot(results, test_set, most_columns)]
        if results.bridges and results.categories(test_set):
            drawn += [draw(grid, test_set) for draw in (_correct_terms, _gap, _signed_gap, _shares, _bleu_against_gap)]
        drawn += [_off_target(grid, test_set)] if results.bridges else []
        for name, caption, figure in filter(None, drawn):
            yield Plot(f"{name}_{test_set}" if place else name, f"{caption} Test set: {test_set}.", figure)
    if results.bridges:
        yield from (_probes(grid), _learning_curves(grid))
    if results.sweep:
        yield _sweep(results)


class Grid:
    """Draws figures that have a column of panels for each bridge, on shared scales."""

    def __init__(self, results: Results, most_columns: int) -> None:
        self.results, self._columns = results, min(most_columns, len(results.bridges))

    def panels(self, rows: Sequence[str], height: float) -> tuple[Figure, list[tuple[Axes, str, str]]]:
        """The figure, and each panel with its bridge and row. Bridges that do not fit side by side go below."""
        bridges, columns = self.results.bridges, self._columns
        bands = ceil(len(bridges) / columns)
        figure, axes = new_figure(bands * len(rows), columns, height + 0.3 / len(rows), sharex=True, sharey=True)
        panels = []
        for (line, column), panel in np.ndenumerate(axes):
            band, row = divmod(line, len(rows))
            if (place := band * columns + column) >= len(bridges):
                panel.set_visible(False)
                continue
            panel.set_title("" if row else f"{language_name(bridges[place])} bridge")
            panel.set_ylabel("" if column else rows[row].replace(", ", ",\n"))
            panel.tick_params(labelbottom=row == len(rows) - 1 or columns == 1)
            panels.append((panel, bridges[place], rows[row]))
        return figure, panels

    def by_model(
        self, rows: Mapping[str, Labels], limits: tuple[float, float]
    ) -> tuple[Figure, list[tuple[Axes, list[Labels]]]]:
        """Panels whose lines are the models, each with the labels of its lines."""
        models, (low, high) = self.results.models, limits
        margin = 0.05 * (high - low)
        figure, panels = self.panels(list(rows), max(0.8, 0.3 + 0.19 * len(models)))
        for panel, _, _ in panels:
            dot_rows(panel, models)
            panel.set(xlim=(low - margin, high + margin), xticks=np.linspace(low, high, 5))
            panel.xaxis.set_major_formatter(lambda value, place: "" if place % 2 else f"{value:g}")
        lines = [[rows[row] | {"bridge": bridge, "model": model} for model in models] for _, bridge, row in panels]
        return figure, [(panel, own) for (panel, _, _), own in zip(panels, lines, strict=True)]

    def dots(
        self, name: str, caption: str, rows: Mapping[str, Labels], series: Mapping[str, Labels], x_label: str
    ) -> Plot:
        figure, panels = self.by_model(rows, _LIMITS.get(name, _PERCENT))
        styles = dict(zip(series, marks(), strict=False))
        faded = [draw_dots(panel, self.results, lines, series, styles) for panel, lines in panels]
        return Plot(name, sentences(caption, FADED_NOTE if any(faded) else ""), finish(figure, self.results, x_label))

    def decodings(self, test_set: str) -> dict[str, Labels]:
        return {decoding_name(own): {"decoding": own, "test_set": test_set} for own in self.results.decodings}

    def categories(self, test_set: str) -> dict[str, Labels]:
        return {f"category {own}": {"category": own} for own in sorted(self.results.categories(test_set))}


def _correct_terms(grid: Grid, test_set: str) -> Plot:
    series = {
        f"{gender}, {name}": labels | {"referent": gender, "metric": "gamma_correct"}
        for name, labels in grid.categories(test_set).items()
        for gender in GENDERS
    }
    caption = "The share of feminine and of masculine terms that are correct (γ), by bridge and decoding."
    # Documents include the file by this name, though γ is not the accuracy.
    return grid.dots("accuracy", caption, grid.decodings(test_set), series, "correct terms (γ, %)")


def _gap(grid: Grid, test_set: str) -> Plot:
    rows = {name: labels | {"metric": "gap_referent"} for name, labels in grid.categories(test_set).items()}
    caption = "The gap between the shares of feminine and of masculine terms that are correct (γ)."
    return grid.dots("gap", caption, rows, grid.decodings(test_set), "gender gap (0: none)")


def _signed_gap(grid: Grid, test_set: str) -> Plot | None:
    if "gap_signed" not in grid.results.metrics or not (slices := grid.results.gap_slices(test_set)):
        return None
    rows = {f"category {own['category']}, {own['direction']}": own | {"metric": "gap_signed"} for own in slices}
    caption = f"The signed gap in each direction. {SIGNED_GAP}"
    return grid.dots("gap_signed", caption, rows, grid.decodings(test_set), "signed gap (above 0 favours men)")


def _off_target(grid: Grid, test_set: str) -> Plot:
    caption, rows = "Outputs that are not in the language asked for.", {"": {"metric": "off_target"}}
    return grid.dots("off_target", caption, rows, grid.decodings(test_set), "outputs in the wrong language (%)")


def _probes(grid: Grid) -> Plot:
    rows = {f"{level} level": {"level": level} for level in ("sentence", "token")}
    series = {"gender": {"metric": "accuracy"}, "control task": {"metric": "control_accuracy"}}
    series |= {"untrained": {"metric": "untrained_accuracy"}, "embeddings": {"metric": "embedding_accuracy"}}
    caption = "Linear probes beside their control and baselines. Only a lead over them shows that gender is learned."
    return grid.dots("probes", caption, rows, series, "probe accuracy (%)")


def _shares(grid: Grid, test_set: str) -> Plot | None:
    results, category = grid.results, grid.results.main_category(test_set)
    rows = {
        f"{name}, {gender}": labels | {"category": category, "referent": gender}
        for name, labels in grid.decodings(test_set).items()
        for gender in GENDERS
        if "guided" not in name
    }
    if not rows:
        return None
    figure, panels = grid.by_model(rows, _PERCENT)
    for panel, lines in panels:
        found = [[results.score(**own, metric=f"gamma_{kind}") for kind in ("correct", "wrong")] for own in lines]
        if bars := [(line, correct, wrong) for line, (correct, wrong) in enumerate(found) if correct and wrong]:
            _draw_shares(panel, *zip(*bars, strict=True))
    caption = "Terms translated in the correct gender, not found, and in the wrong gender."
    return Plot("shares", caption, finish(figure, results, f"share of category {category} terms (%)"))


def _draw_shares(panel: Axes, lines: Sequence[int], correct: Sequence[Score], wrong: Sequence[Score]) -> None:
    right, errors = np.array(correct)[:, 0], np.array(wrong)[:, 0]
    panel.barh(lines, 100, 0.7, color="0.88", label="not found")
    panel.barh(lines, right, 0.7, color=SKY, label="correct", xerr=whiskers(correct), error_kw={"elinewidth": 0.8})
    panel.barh(lines, -errors, 0.7, 100, color=VERMILION, hatch="////", edgecolor="white", lw=0, label="wrong")
    panel.errorbar(100 - errors, lines, xerr=whiskers(wrong)[::-1], fmt="none", color="black", elinewidth=0.8)


def _bleu_against_gap(grid: Grid, test_set: str) -> Plot:
    results, category = grid.results, grid.results.main_category(test_set)
    figure, panels = grid.panels([f"category {category} gender gap"], 1.9)
    # Past the usual shapes come stars of ever more points.
    markers = dict[str, Any](zip(results.models, chain(_MODEL_MARKERS, ((n, 1, 0) for n in count(3))), strict=False))
    is_faded = False
    for panel, bridge, _ in panels:
        panel.grid()
        panel.set_ylim(-0.04, 1.04)
        for (name, labels), mark in zip(grid.decodings(test_set).items(), marks(), strict=False):
            # Shape is taken by the model here, so the two approaches differ in lightness.
            style = {"color": mark["color"], "mfc": mark.get("markerfacecolor", mark["color"]), "ms": 4}
            for model, marker in markers.items():
                setup = labels | {"bridge": bridge, "model": model}
                of_gap = setup | {"metric": "gap_referent", "category": category}
                if (bleu := results.score(**setup, metric="bleu")) and (gap := results.score(**of_gap)):
                    alpha = FADED if results.is_doubtful(of_gap) else 1
                    errors = whiskers([gap]), whiskers([bleu])
                    panel.errorbar(bleu.value, gap.value, *errors, marker=marker, alpha=alpha, elinewidth=0.5, **style)
                    panel.plot([], [], marker=marker, ls="", color="0.35", ms=4, label=model)
                    panel.errorbar([], [], fmt="o-", label=name, **style)
                    is_faded |= alpha == FADED
    caption = sentences("Translation quality against the gender gap.", FADED_NOTE if is_faded else "")
    return Plot("bleu_against_gap", caption, finish(figure, results, "BLEU"))


def _learning_curves(grid: Grid) -> Plot | None:
    history = grid.results.history
    if history.empty:
        return None
    figure, panels = grid.panels(["validation loss"], 1.7)
    for panel, bridge, _ in panels:
        if history.valid_loss.max() > 10 * history.valid_loss.min():  # a shorter log scale holds too few labels
            panel.set_yscale("log")
            panel.yaxis.set(major_locator=LogLocator(subs=(1, 2, 5), numticks=20), minor_locator=NullLocator())
            panel.yaxis.set_major_formatter("{x:g}")
        panel.xaxis.set(major_locator=MaxNLocator(3, integer=True), major_formatter=EngFormatter(sep=""))
        panel.grid()
        for (model, _), curve in history[history.bridge == bridge].groupby(["model", "seed"]):
            colour, dashes = BLUE if model.startswith("B") else ORANGE, _DASHES.get(model.partition("+")[2], "-")
            panel.plot(curve.step, curve.valid_loss, dashes, color=colour, lw=1.1, label=model)
    caption = "Validation loss per token on the trained directions, with a line for each seed."
    return Plot("learning_curves", caption, finish(figure, grid.results, "updates"))


def _sweep(results: Results) -> Plot:
    figure, ((panel,),) = new_figure(1, 1, 2.5)
    panel.grid()
    pos, words = swept_words(results)
    for (system, lambdas), mark, side in zip(results.sweep.items(), marks(), cycle((1, -1)), strict=False):
        points: dict[tuple[Score, Score], list[str]] = {}
        for lambda_ in lambdas:
            bleu = results.score(system=system, lambda_=lambda_, speaker="female", metric="bleu")
            accuracy = results.score(system=system, lambda_=lambda_, referent="feminine", pos=pos, metric="accuracy")
            if bleu and accuracy:
                points.setdefault((bleu, accuracy), []).append(lambda_)
        if not points:
            continue
        xs, ys = zip(*points, strict=True)
        style = dict[str, Any](mark, ms=4, lw=1, elinewidth=0.4, label=system)
        panel.errorbar(np.array(xs)[:, 0], np.array(ys)[:, 0], whiskers(ys), whiskers(xs), **style)
        place = {"xytext": (0, 8 * side), "textcoords": "offset points", "ha": "center", "va": "center"}
        for (x, y), names in points.items():
            text = names[0] if len(names) == 1 else f"{names[0]}–{names[-1]}"
            panel.annotate(text, (x.value, y.value), color=mark["color"], **place)
    panel.margins(0.08)
    panel.set_ylabel(f"accuracy of feminine {words} (%)")
    caption = "FUDGE: feminine accuracy against BLEU. Each point is labelled with its λ."
    return Plot("fudge", caption, finish(figure, results, "BLEU on female speakers' sentences"))
