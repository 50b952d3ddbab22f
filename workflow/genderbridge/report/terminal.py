"""What the `score` and `mine` commands print."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from tabulate import tabulate

from genderbridge.core.items import CATEGORIES, GENDERS, Item

if TYPE_CHECKING:
    from genderbridge.evaluation.audit import Audit

Row = Mapping[str, Any]

_SECTIONS = (
    ("category", ("coverage", "accuracy", "inclusive", "gamma_correct", "gamma_wrong")),
    ("category", ("bleu", "bleu_delta", "chrf", "off_target")),
    ("category", ("gap_referent", "gap_speaker")),
    ("category", ("chain_coverage", "chain_correct", "chain_wrong", "chain_no_agreement")),
    ("pos", ("coverage", "accuracy")),
)


def with_interval(value: float, low: float, high: float, metric: str, sign: str = "") -> str:
    style = f"{sign}.{2 if metric.startswith('gap') else 1}f"
    if math.isnan(value):
        return "–"
    return f"{value:{style}}" + ("" if math.isnan(low) else f" [{low:{style}}, {high:{style}}]")


def table(rows: Sequence[Sequence[object]], headers: Sequence[str]) -> str:
    return tabulate(rows, headers, disable_numparse=True)


def audit_text(audit: "Audit") -> str:
    parts = []
    for system, rows in audit.scores.items():
        parts.append(f"== {system} ==")
        parts += filter(None, (_section(rows, group, metrics) for group, metrics in _SECTIONS))
    if audit.comparisons:
        parts.append(f"== paired tests against {audit.comparisons[0]['against']} (p corrected by Holm's method) ==")
        tests = [
            [
                *(row[column] for column in ("system", "category", "referent", "metric")),
                with_interval(row["difference"], row["low"], row["high"], row["metric"], "+"),
                f"{row['p_adjusted']:.3f}" if row["p_adjusted"] >= 0.001 else "<0.001",
            ]
            for row in audit.comparisons
        ]
        parts.append(table(tests, ["system", "category", "referent", "metric", "difference", "p"]))
    notes = [f"{name}: {signature}" for name, signature in audit.signatures.items()]
    return "\n\n".join([*parts, "\n".join([*audit.remarks, "In brackets: 95% bootstrap intervals.", *notes])])


def _section(rows: Sequence[Row], group: str, metrics: Sequence[str]) -> str:
    """Rows by category or by part of speech, and by referent."""
    lines: dict[tuple[str, str], dict[str, str]] = {}
    if not any(row["metric"] == "inclusive" and row["value"] for row in rows):
        metrics = [metric for metric in metrics if metric != "inclusive"]
    for row in rows:
        in_group = row["pos"] == "all" if group == "category" else row["pos"] != "all" and row["category"] == "all"
        if in_group and row["speaker"] == "all" and row["metric"] in metrics:
            line = lines.setdefault((row[group], row["referent"]), {"n": str(row["n"])})
            line[row["metric"]] = with_interval(row["value"], row["low"], row["high"], row["metric"])
    columns = [column for column in ("n", *metrics) if any(column in line for line in lines.values())]
    body = [[*labels, *(line.get(column, "") for column in columns)] for labels, line in lines.items()]
    return table(body, [group, "referent", *columns]) if body else ""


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
