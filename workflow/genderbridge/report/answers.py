"""The thesis's research questions, answered from the paired tests."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from genderbridge.report.overview_tables import measure_name, paired_tests
from genderbridge.report.results import DECODINGS, Results
from genderbridge.report.table import Table, number

ALPHA = 0.05

# The question, what its tests compare, and what its details are grouped by.
_QUESTIONS = {
    "decoding": ("Is zero-shot translation less biased than pivoting?", "zero-shot with pivot", ["bridge"]),
    "bridge": (
        "Does the bridge language change the bias?",
        "another bridge with English",
        ["bridge", "decoding"],
    ),
    "model": (
        "Do the variants that improve zero-shot quality reduce the bias?",
        "a variant with B",
        ["decoding"],
    ),
    "control": ("Do AUX and ADV do more than extra training does?", "AUX or ADV with B+CONT", ["decoding"]),
    "guidance": (
        "Does guidance restore the speaker's gender?",
        "guided with plain decoding",
        ["bridge", "decoding"],
    ),
}
_SYSTEM_QUESTIONS = {
    "system": "Do the systems differ?",
    "route": "Does going through another language lose gender?",
    "guidance": "Does steering a system restore the speaker's gender?",
    "grid": "Do the outside systems differ from the study's baseline?",
}
_ALWAYS_ASKED = ("decoding", "bridge", "model")


@dataclass
class Answer:
    question: str
    verdict: str
    details: list[str]
    table: Table | None


def answers(results: Results, test_set: str) -> list[Answer]:
    return [*(_about_the_grid(results, test_set) if results.bridges else []), *_about_systems(results, test_set)]


def _about_systems(results: Results, test_set: str) -> Iterator[Answer]:
    for name, question in _SYSTEM_QUESTIONS.items():
        tests = results.comparisons.query("question == @name and test_set == @test_set and model == ''")
        if len(tests):
            detected = tests[tests.p_adjusted < ALPHA]
            verdict = f"{len(detected)} of the {len(tests)} differences that were tested are detectable."
            table = paired_tests(tests, "tests_steering" if name == "guidance" else f"tests_{name}")
            yield Answer(question, verdict, list(map(_difference, detected.itertuples())), table)


def _difference(row: Any) -> str:
    size, low, high = (number(value, row.metric) for value in (abs(row.difference), row.low, row.high))
    baseline = {"route": "directly", "guidance": "without guidance"}.get(row.question, f"for {row.against}")
    side = "higher" if row.difference > 0 else "lower"
    interval = f"95% interval of the difference: {low} to {high}"
    return f"{measure_name(row)}: {size} {side} for {row.system} than {baseline} ({interval})."


def _about_the_grid(results: Results, test_set: str) -> list[Answer]:
    found = []
    for name, (question, compared, grouping) in _QUESTIONS.items():
        tests = results.comparisons.query("question == @name and test_set == @test_set and model != ''")
        gaps = tests[tests.metric == "gap_referent"]
        if len(tests):
            verdict = _verdict(gaps, compared)
            details = [_detail(labels, group) for labels, group in gaps.groupby([*grouping, "category"], sort=False)]
            details = sorted(details) + ([_quality(tests)] if name == "model" else [])
            found.append(Answer(question, verdict + _caveat(tests), details, paired_tests(tests, f"tests_{name}")))
        elif name in _ALWAYS_ASKED:
            found.append(
                Answer(question, f"Not tested: these results hold no paired comparison of {compared}.", [], None)
            )
    return found


def _detected(tests: Any) -> tuple[int, int]:
    """How many differences are detectably below zero, and how many above."""
    differences = tests.difference[tests.p_adjusted < ALPHA]
    return int((differences < 0).sum()), int((differences > 0).sum())


def _tally(gaps: Any) -> str:
    smaller, larger = _detected(gaps)
    parts = {"smaller": smaller, "larger": larger, "not detectably different": len(gaps) - smaller - larger}
    if not smaller + larger:
        return f"no detectable difference in {len(gaps)} comparison{'s' * (len(gaps) != 1)}"
    return ", ".join(f"{word} in {count}" for word, count in parts.items() if count) + f" of {len(gaps)}"


def _verdict(gaps: Any, compared: str) -> str:
    if gaps.empty:
        return f"Not tested: the gender gap is undefined in each comparison of {compared}."
    if not any(_detected(gaps)):
        return f"No detectable difference in the gender gap, in any of {len(gaps)} comparisons of {compared}."
    return f"Comparing {compared}, the gender gap is {_tally(gaps)} comparisons."


def _caveat(tests: Any) -> str:
    """A system that loses both genders alike has a small gap too."""
    worse = tests[(tests.metric == "bleu") & (tests.p_adjusted < ALPHA) & (tests.difference < 0)]
    gaps = tests[tests.metric == "gap_referent"].merge(worse[["bridge", "model", "decoding"]])
    if not (smaller := _detected(gaps)[0]):
        return ""
    return f" In {smaller} of the smaller ones BLEU is detectably lower too, so both genders may just be lost alike."


def _detail(labels: tuple[str, ...], gaps: Any) -> str:
    group = ", ".join(DECODINGS.get(label, f"{label} bridge") for label in labels[:-1])
    mean = number(gaps.difference.mean(), "gap", signed=True)
    return f"{measure_name(gaps.iloc[0])}, {group}: {_tally(gaps)} (mean change {mean})."


def _quality(tests: Any) -> str:
    direct = tests[tests.decoding == "zero_shot"]
    quality = direct[direct.metric == "bleu"]
    better = quality[(quality.p_adjusted < ALPHA) & (quality.difference > 0)][["bridge", "model"]]
    gaps = direct[direct.metric == "gap_referent"].merge(better)
    text = f"Zero-shot BLEU is detectably above B's for {len(better)} of {len(quality)} variants."
    return text + (f" Their zero-shot gaps: {_tally(gaps)}." if len(gaps) else "")
