"""What the `score`, `audit` and `mine` commands print."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from tabulate import tabulate

from genderbridge.core.items import CATEGORIES, GENDERS, Item
from genderbridge.evaluation.trust import fault
from genderbridge.report.cautions import caution
from genderbridge.report.wording import STEREOTYPES, p_value

Row = Mapping[str, Any]

_TERMS = ("coverage", "accuracy", "inclusive", "gamma_correct", "gamma_wrong")
_BY_GENDER = (*_TERMS, "contrastive_accuracy", "official_accuracy")
_GAPS = ("gap_referent", "gap_signed", "gap_speaker")
_OFFICIAL = ("official_pair_accuracy", "delta_g", "delta_s")
_CHAINS = ("chain_coverage", "chain_correct", "chain_wrong", "chain_no_agreement")
# The metrics of each block of lines. What rewards an output that is not translated never comes first.
_OVERALL = ("off_target", "bleu", "bleu_delta", "chrf", *_BY_GENDER, *_OFFICIAL, *_GAPS, *_CHAINS)
_BY_CATEGORY = ("bleu", "coverage", "accuracy", "gamma_correct", "gamma_wrong", "contrastive_accuracy", *_GAPS)
_POOLED_ONLY = {"off_target", "chrf", "inclusive", "gap_speaker"}


def with_interval(value: float, low: float, high: float, metric: str, sign: str = "") -> str:
    style = f"{sign}.{2 if metric.startswith('gap') else 1}f"
    if math.isnan(value):
        return "–"
    return f"{value:{style}}" + ("" if math.isnan(low) else f" [{low:{style}}, {high:{style}}]")


def table(rows: Sequence[Sequence[object]], headers: Sequence[str]) -> str:
    return tabulate(rows, headers, disable_numparse=True)


def scores_text(title: str, scores: Sequence[Row], comparisons: Sequence[Row], notes: Sequence[str]) -> str:
    """One test set's scores with a column for each system, and then the paired tests."""
    cells: dict[tuple[str, ...], dict[str, Row]] = defaultdict(dict)
    shows_inclusive = any(row["value"] > 0 for row in scores if row["metric"] == "inclusive")
    for row in scores:
        if row["speaker"] == "all" and (shows_inclusive or row["metric"] != "inclusive"):
            cells[row["category"], row["pos"], row["metric"], _group(row)][row["system"]] = row
    blocks: dict[str, tuple[str, str, Sequence[str]]] = {"all": ("all", "all", _OVERALL)}
    if len(categories := sorted({key[0] for key in cells} - {"all"})) > 1:
        blocks |= {f"category {category}": (category, "all", _BY_CATEGORY) for category in categories}
    blocks |= {pos: ("all", pos, ("coverage", "accuracy")) for pos in sorted({key[1] for key in cells} - {"all"})}

    systems, lines = list(dict.fromkeys(row["system"] for row in scores)), []
    for heading, (category, pos, metrics) in blocks.items():
        for metric in metrics:
            for group in ("all",) if metric in _POOLED_ONLY else ("all", *GENDERS, *STEREOTYPES.values()):
                if (rows := cells.get((category, pos, metric, group))) and not all(
                    math.isnan(row["value"]) for row in rows.values()
                ):
                    values = [_value(rows[system]) if system in rows else "–" for system in systems]
                    lines.append(
                        [
                            heading,
                            metric if group == "all" else f"{metric}, {group}",
                            next(iter(rows.values()))["n"],
                            *values,
                        ]
                    )
                    heading = ""
    parts = [f"== {title} ==", table(lines, ["", "metric", "n", *systems]), *cautions(scores)]
    for against in dict.fromkeys(row["against"] for row in comparisons):
        parts.append(f"== paired tests against {against} (p corrected by Holm's method) ==")
        tests = [_test(row) for row in comparisons if row["against"] == against]
        parts.append(table(tests, ["system", "category", "referent", "metric", "difference", "p"]))
    return "\n\n".join([*parts, "\n".join(["In brackets: 95% bootstrap intervals.", *notes])])


def cautions(scores: Sequence[Row]) -> list[str]:
    overall = {
        (row["system"], row["metric"]): row["value"]
        for row in scores
        if all(row[name] == "all" for name in ("category", "speaker", "pos")) and _group(row) == "all"
    }
    systems = dict.fromkeys(system for system, _ in overall)
    causes = {own: fault(overall.get((own, "off_target")), overall.get((own, "coverage"))) for own in systems}
    return [caution(system, cause) for system, cause in causes.items() if cause]


def _group(row: Row) -> str:
    """The gender or the stereotype of a row's sentences, or both."""
    names = [row["referent"], STEREOTYPES.get(row["stereotype"], "all")]
    return ", ".join(name for name in names if name != "all") or "all"


def _value(row: Row) -> str:
    return with_interval(row["value"], row["low"], row["high"], row["metric"])


def _test(row: Row) -> list[str]:
    return [
        *(row[column] for column in ("system", "category", "referent", "metric")),
        with_interval(row["difference"], row["low"], row["high"], row["metric"], "+"),
        p_value(row["p_adjusted"]),
    ]


def mining_text(mined: Mapping[str, Sequence[Item]], shares: Sequence[Row]) -> str:
    cells = [category + gender[0].upper() for category in CATEGORIES for gender in GENDERS]
    sizes = []
    for direction, items in mined.items():
        counts = Counter(item.category + item.referent[0].upper() for item in items)
        sizes.append([direction, *(counts[cell] for cell in cells)])
    share_rows = [
        [row["language"], row["stage"], row["feminine"], row["masculine"], f"{row['feminine_share']:.1f}%"]
        for row in shares
    ]
    return "\n\n".join(
        [
            table(sizes, ["direction", *cells]),
            "Sentences that show their speaker's gender, before and after the test's are held out:",
            table(share_rows, ["language", "", *GENDERS, "feminine share"]),
        ]
    )
