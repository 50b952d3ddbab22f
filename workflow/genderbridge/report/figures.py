"""The figures. Marker shape or hatching always repeats what colour says, so they read in grey."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count, cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genderbridge.report.results import Results, Score, decoding_name
from genderbridge.report.views import Labels

# Okabe and Ito's palette, which people with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "0.9",
    "legend.frameon": False,
    "hatch.linewidth": 0.5,
    "pdf.fonttype": 42,
    "text.parse_math": False,
}

_COLOURS = (BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY)
_MARKERS = "os^DvP"
_MODEL_MARKERS = "o^vsDPX<>*ph"


def marks() -> Iterator[dict[str, Any]]:
    """As many styles as there are series: two filled, the same two hollow, and then the next two."""
    for first in count(0, 2):
        for face in ({}, {"markerfacecolor": "white"}):
            for number in (first, first + 1):
                marker = _MARKERS[(number + number // len(_COLOURS)) % len(_MARKERS)]
                yield {"color": _COLOURS[number % len(_COLOURS)], "marker": marker, **face}


def _model_markers() -> Iterator[Any]:
    """Past the usual shapes come stars of ever more points."""
    return chain(_MODEL_MARKERS, ((points, 1, 0) for points in count(3)))


@dataclass
class Plot:
    name: str
    caption: str
    figure: Figure


def plots(results: Results, *others: Callable[[Results, str], Plot | None]) -> Iterator[Plot]:
    """Those that the results have numbers for. `others` draw further plots of one test set."""
    for place, test_set in enumerate(results.gender_sets):
        for draw in (*others, *((_accuracy, _gap, _shares, _bleu_against_gap, _off_target) if results.bridges else ())):
            if plot := draw(results, test_set):
                suffix = f"_{test_set}" * bool(place)
                yield Plot(plot.name + suffix, f"{plot.caption} Test set: {test_set}.", plot.figure)
    if results.bridges:
        yield from filter(None, (_probes(results), _learning_curves(results)))
    yield from filter(None, [_sweep(results)])


def panels(results: Results, rows: Sequence[str], height: float) -> tuple[Figure, Any]:
    """A column for each bridge, on shared scales."""
    columns = len(results.bridges)
    figure = Figure((max(4.6, 1 + 2.1 * columns), 0.9 + height * len(rows)), layout="constrained")
    axes = figure.subplots(len(rows), columns, sharex=True, sharey=True, squeeze=False)
    for panel, bridge in zip(axes[0], results.bridges, strict=True):
        panel.set_title(f"{bridge} bridge")
    for panel, name in zip(axes[:, 0], rows, strict=True):
        panel.set_ylabel(name.replace(", ", ",\n"))
    return figure, axes


def finish(figure: Figure, results: Results, x_label: str) -> Figure | None:
    entries: dict[str, Any] = {}
    for panel in figure.axes:
        handles, labels = panel.get_legend_handles_labels()
        entries |= zip(labels, handles, strict=True)
    if not entries:
        return None
    columns = min(len(entries), int(figure.get_figwidth() * 13 / (max(map(len, entries)) + 6)))
    figure.legend(entries.values(), entries, loc="outside upper center", ncols=columns)
    figure.supxlabel(x_label + " (synthetic text)" * results.is_synthetic, fontsize=8)
    return figure


def whiskers(scores: Sequence[Score]) -> Any:
    values, lows, highs = np.array(scores).T
    return np.nan_to_num([values - lows, highs - values]).clip(0)


def _by_model(
    results: Results,
    rows: Mapping[str, Labels],
    draw: Callable[[Axes, Labels], None],
    x_label: str,
    limit: float,
) -> Figure | None:
    """Panels whose lines are the models."""
    figure, axes = panels(results, list(rows), 0.35 + 0.24 * len(results.models))
    for row, labels in zip(axes, rows.values(), strict=True):
        for panel, bridge in zip(row, results.bridges, strict=True):
            draw(panel, labels | {"bridge": bridge})
            panel.grid(axis="x")
            panel.tick_params(axis="y", length=0)
    axes[0, 0].set_yticks(range(len(results.models)), results.models)
    axes[0, 0].set(xlim=(-0.04 * limit, 1.04 * limit), ylim=(len(results.models) - 0.5, -0.5))
    return finish(figure, results, x_label)


def _dots(results: Results, series: Mapping[str, Labels]) -> Callable[[Axes, Labels], None]:
    def draw(panel: Axes, shared: Labels) -> None:
        for line in range(1, len(results.models), 2):
            panel.axhspan(line - 0.5, line + 0.5, color="0.96", linewidth=0, zorder=0)
        for place, ((name, labels), mark) in enumerate(zip(series.items(), marks(), strict=False)):
            found = {line: results.score(**shared | labels, model=m) for line, m in enumerate(results.models)}
            if scores := {line: score for line, score in found.items() if score}:
                lines = np.array(list(scores)) + 0.8 * ((place + 0.5) / len(series) - 0.5)
                values, style = [score.value for score in scores.values()], dict[str, Any](mark)
                errors = whiskers(list(scores.values()))
                panel.errorbar(values, lines, xerr=errors, label=name, ls="", ms=3.5, elinewidth=0.8, **style)

    return draw


def _plot(name: str, caption: str, figure: Figure | None) -> Plot | None:
    return Plot(name, caption, figure) if figure else None


def _decodings(results: Results, test_set: str) -> dict[str, Labels]:
    return {decoding_name(decoding): {"decoding": decoding, "test_set": test_set} for decoding in results.decodings}


def _categories(results: Results, test_set: str) -> dict[str, Labels]:
    return {f"category {c}": {"category": c} for c in "12" if results.has_category(test_set, c)}


def _accuracy(results: Results, test_set: str) -> Plot | None:
    series = {
        f"{gender}, {name}": labels | {"referent": gender, "metric": "gamma_correct"}
        for name, labels in _categories(results, test_set).items()
        for gender in ("feminine", "masculine")
    }
    figure = _by_model(results, _decodings(results, test_set), _dots(results, series), "correct terms (γ, %)", 100)
    return _plot("accuracy", "Feminine against masculine accuracy, by bridge and decoding.", figure)


def _gap(results: Results, test_set: str) -> Plot | None:
    rows = {name: labels | {"metric": "gap_referent"} for name, labels in _categories(results, test_set).items()}
    if not rows:
        return None
    figure = _by_model(results, rows, _dots(results, _decodings(results, test_set)), "gender gap (0: none)", 1)
    return _plot("gap", "The gap between feminine and masculine accuracy across the grid.", figure)


def _off_target(results: Results, test_set: str) -> Plot | None:
    series = _dots(results, _decodings(results, test_set))
    figure = _by_model(results, {"": {"metric": "off_target"}}, series, "outputs in the wrong language (%)", 100)
    return _plot("off_target", "Outputs that are not in the language asked for.", figure)


def _probes(results: Results) -> Plot | None:
    rows = {f"{level} level": {"level": level} for level in ("sentence", "token")}
    series = _dots(results, {"gender": {"metric": "accuracy"}, "control task": {"metric": "control_accuracy"}})
    caption = "Linear probes beside their controls. Only a lead over the control shows that gender is encoded."
    return _plot("probes", caption, _by_model(results, rows, series, "probe accuracy (%)", 100))


def _shares(results: Results, test_set: str) -> Plot | None:
    category = results.main_category(test_set)

    def draw(panel: Axes, shared: Labels) -> None:
        found = [
            (
                line,
                *(results.score(**shared, model=model, metric=f"gamma_{kind}") for kind in ("correct", "wrong")),
            )
            for line, model in enumerate(results.models)
        ]
        if not (bars := [(line, correct, wrong) for line, correct, wrong in found if correct and wrong]):
            return
        lines, correct, wrong = zip(*bars, strict=True)
        right, errors = np.array(correct)[:, 0], np.array(wrong)[:, 0]
        thin = {"elinewidth": 0.8}
        panel.barh(lines, 100, 0.7, color="0.88", label="not found")
        panel.barh(lines, right, 0.7, color=SKY, label="correct", xerr=whiskers(correct), error_kw=thin)
        panel.barh(lines, -errors, 0.7, 100, color=VERMILION, hatch="////", edgecolor="white", lw=0, label="wrong")
        panel.errorbar(100 - errors, lines, xerr=whiskers(wrong)[::-1], fmt="none", color="black", elinewidth=0.8)

    rows = {
        f"{name}, {gender}": labels | {"category": category, "referent": gender}
        for name, labels in _decodings(results, test_set).items()
        for gender in ("feminine", "masculine")
        if "guided" not in name
    }
    figure = _by_model(results, rows, draw, f"share of category {category} terms (%)", 100) if rows else None
    return _plot("shares", "Terms translated in the correct gender, not found, and in the wrong gender.", figure)


def _bleu_against_gap(results: Results, test_set: str) -> Plot | None:
    category = results.main_category(test_set)
    figure, axes = panels(results, [f"category {category} gender gap"], 2.2)
    for panel, bridge in zip(axes[0], results.bridges, strict=True):
        panel.grid()
        for (name, labels), mark in zip(_decodings(results, test_set).items(), marks(), strict=False):
            # Shape is taken by the model here, so the two approaches differ in lightness.
            face = mark.get("markerfacecolor", mark["color"])
            for model, marker in zip(results.models, _model_markers(), strict=False):
                bleu = results.score(**labels, bridge=bridge, model=model, metric="bleu")
                gap = results.score(**labels, bridge=bridge, model=model, metric="gap_referent", category=category)
                if bleu and gap:
                    style = {"color": mark["color"], "mfc": face, "ms": 4.5, "elinewidth": 0.5}
                    panel.errorbar(bleu.value, gap.value, whiskers([gap]), whiskers([bleu]), marker=marker, **style)
                    panel.plot([], [], marker=marker, ls="", color="0.35", ms=4.5, label=model)
                    panel.errorbar([], [], fmt="o-", label=name, **style)
    axes[0, 0].set_ylim(-0.04, 1.04)
    return _plot("bleu_against_gap", "Translation quality against the gender gap.", finish(figure, results, "BLEU"))


def _learning_curves(results: Results) -> Plot | None:
    if results.history.empty:
        return None
    figure, axes = panels(results, ["validation loss"], 2.0)
    dashes = {"": "-", "AUX": "--", "ADV": ":", "CONT": "-."}
    for panel, bridge in zip(axes[0], results.bridges, strict=True):
        panel.set_yscale("log")
        panel.yaxis.set_major_formatter("{x:g}")
        panel.yaxis.set_minor_formatter(lambda value, _: f"{value:g}" if f"{value:e}"[0] in "235" else "")
        panel.grid(which="both")
        for (model, _), curve in results.history[results.history.bridge == bridge].groupby(["model", "seed"]):
            colour = BLUE if model.startswith("B") else ORANGE
            panel.plot(curve.step, curve.valid_loss, dashes.get(model[2:], "-"), color=colour, lw=1.1, label=model)
    caption = "Validation loss per token on the trained directions, with a line for each seed."
    return _plot("learning_curves", caption, finish(figure, results, "updates"))


def _sweep(results: Results) -> Plot | None:
    figure = Figure((4.6, 3.2), layout="constrained")
    panel = figure.subplots()
    panel.grid()
    # The published tables have no accuracy over all terms.
    first = [{"system": system, "weight": weights[0]} for system, weights in results.sweep.items()][:1]
    pos = "all" if any(results.score(**labels, referent="feminine", metric="accuracy") for labels in first) else "verb"
    for (system, weights), mark, side in zip(results.sweep.items(), marks(), cycle((1, -1)), strict=False):
        points: dict[tuple[Score, Score], list[str]] = {}
        for weight in weights:
            bleu = results.score(system=system, weight=weight, speaker="female", metric="bleu")
            accuracy = results.score(system=system, weight=weight, referent="feminine", pos=pos, metric="accuracy")
            if bleu and accuracy:
                points.setdefault((bleu, accuracy), []).append(weight)
        if not points:
            continue
        xs, ys = zip(*points, strict=True)
        style = dict[str, Any](mark, ms=4, lw=1, elinewidth=0.4, label=system)
        panel.errorbar(np.array(xs)[:, 0], np.array(ys)[:, 0], whiskers(ys), whiskers(xs), **style)
        for (x, y), names in points.items():
            place: dict[str, Any] = {
                "xytext": (-4 * side, 6 * side),
                "ha": "right" if side > 0 else "left",
                "va": "center",
            }
            text = names[0] if len(names) == 1 else f"{names[0]}–{names[-1]}"
            panel.annotate(text, (x.value, y.value), textcoords="offset points", color=mark["color"], **place)
    panel.set_ylabel(f"accuracy of feminine {'terms' if pos == 'all' else 'verbs'} (%)")
    caption = "FUDGE: feminine accuracy against BLEU. Each point is labelled with its λ."
    return _plot("fudge", caption, finish(figure, results, "BLEU on female speakers' sentences"))
