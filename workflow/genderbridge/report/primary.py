"""The primary tests of `primary.csv`, each with the rows that stand beside it, and its verdict in words."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from genderbridge.core.items import CATEGORIES, GENDERS
from genderbridge.evaluation.questions import GAP_SIGNED, GAP_SIZE, SPEAKER_GAP
from genderbridge.evaluation.trust import NO_DIFFERENCE, NOT_TESTED
from genderbridge.languages.codes import language_name
from genderbridge.report.cautions import TOO_LITTLE
from genderbridge.report.results import Results, Score
from genderbridge.report.verdicts import NO_GAIN, Verdict
from genderbridge.report.wording import counted, from_and_into, listed, number, p_clause, sentences
from genderbridge.report.yardsticks import PEOPLE

_NOUNS = {
    GAP_SIZE: "the gap",
    GAP_SIGNED: "the signed gap, which is above 0 if it favours men,",
    SPEAKER_GAP: "the signed gap in feminine words, which is above 0 if it favours male speakers,",
    "accuracy": "feminine accuracy",
    "bleu": "BLEU",
}
# How the baseline's and the setup's side read after a number.
_SIDES = {
    "decoding": ("by pivot", "zero-shot"),
    "bridge": ("with English", "with {bridge}"),
    "variants": ("for their controls", "for the modified models, zero-shot"),
    "guidance": ("without guidance", "with it"),
    "fudge_gain": ("without guidance", "at the largest λ"),
    "fudge_cost": ("without guidance", "at the largest λ"),
    "tags": ("without a tag", "with one"),
}
_SUBJECTS = {
    "speaker": "other people's gender",
    "fudge_gain": "feminine accuracy with guidance",
    "fudge_cost": "quality on ordinary sentences, with guidance",
    "tags": "feminine accuracy with a tag alone",
}


@dataclass
class PrimaryTest:
    row: Any
    related: Any  # every row of its question and bridge, for every seed

    @property
    def language(self) -> str:
        return "" if self.row.bridge == "all" else language_name(self.row.bridge)

    @property
    def is_tested(self) -> bool:
        return not math.isnan(self.row.difference)

    @property
    def depends_on_seed(self) -> bool:
        return bool(self.row.depends_on_seed == "yes")

    @property
    def directions(self) -> list[str]:
        return [direction for direction in self.related.direction.unique() if direction != "all"]

    def beside(self, metric: str, **labels: str) -> Any:
        """The row of another score of the same setups, or None. Labels default to this test's category, or to `all`."""
        wanted = {"seed": "all", "direction": "all", "category": self.row.category, "referent": "all"} | labels
        rows = self.related[self.related.metric == metric]
        for column, label in wanted.items():
            rows = rows[rows[column] == label]
        return next(rows.itertuples(), None)

    def by_seed(self) -> dict[str, Any]:
        """The same test on each seed alone."""
        rows = self.related[(self.related.role == "primary") & (self.related.category == self.row.category)]
        return {row.seed: row for row in rows.itertuples() if row.seed != "all"}


def primary_tests(results: Results, *questions: str) -> list[PrimaryTest]:
    """Those of these questions, or of all."""
    rows = results.primary
    chosen = rows[(rows.role == "primary") & (rows.seed == "all")]
    return [
        PrimaryTest(row, rows[(rows.question == row.question) & (rows.bridge == row.bridge)])
        for row in chosen.itertuples()
        if row.question in questions or not questions
    ]


def difference_of(row: Any) -> Score:
    return Score(row.difference, row.low, row.high)


def primary_verdict(test: PrimaryTest) -> Verdict:
    row = test.row
    subject = _SUBJECTS.get(row.question) or ("both categories" if row.category == "all" else PEOPLE[row.category])
    if not test.is_tested:
        return Verdict(subject, NOT_TESTED, _why_untested(row))
    text = f"{_values(test, row)} ({_interval(row)}; {p_clause(row.p_adjusted)})."
    if row.verdict == NOT_TESTED:
        return Verdict(subject, NOT_TESTED, "The tagged translator is not shown to react to its tag.", text)
    word = f"{row.verdict}, but that depends on the seed" if test.depends_on_seed else row.verdict
    return Verdict(subject, word, sentences(text, NO_GAIN.get(row.verdict, "")), sentences(*_details(test)))


def _why_untested(row: Any) -> str:
    if row.left_out:
        return f"In the setups that would be compared, {TOO_LITTLE}."
    if row.question == "speaker":
        return "This test set does not have both women and men speaking about other people."
    return "This test set has no such sentences."


def _values(test: PrimaryTest, row: Any) -> str:
    noun, after = _NOUNS[row.metric], number(row.after, row.metric)
    opening = f"On average {noun}" if row.pairs > 1 else noun[0].upper() + noun[1:]
    if row.question not in _SIDES:
        return f"{opening} is {after} with {test.language} as the bridge"
    first, second = (side.format(bridge=test.language) for side in _SIDES[row.question])
    difference = number(row.difference, row.metric, signed=True)
    return f"{opening} is {number(row.before, row.metric)} {first} and {after} {second}, a difference of {difference}"


def _interval(row: Any) -> str:
    return f"95% interval {number(row.low, row.metric)} to {number(row.high, row.metric)}"


def _details(test: PrimaryTest) -> Iterator[str]:
    row = test.row
    if difference_of(row).excludes_zero and row.verdict == NO_DIFFERENCE:
        yield "The interval excludes 0, but unlike p it is not corrected for the other primary tests."
    if test.depends_on_seed:
        yield f"Alone, {listed([f'seed {seed} gives “{own.verdict}”' for seed, own in test.by_seed().items()])}."
    elif test.by_seed():
        yield "Each seed alone gives the same verdict."
    women, men = (test.beside("gamma_correct", referent=gender) for gender in GENDERS)
    if women and men:
        changes = [f"{number(own.difference, own.metric, signed=True)} ({_interval(own)})" for own in (women, men)]
        yield f"The share of words that come out right (γ) changes by {changes[0]} for women and {changes[1]} for men."
    if len(test.directions) > 1:
        yield _by_direction(test)
    planned = set(test.related.category[test.related.role == "primary"])
    for category in CATEGORIES:
        if category not in planned and (own := test.beside(row.metric, category=category)):
            change = "the difference is" if row.question in _SIDES else "it is"
            value = number(own.difference, own.metric, signed=True)
            yield f"For {PEOPLE[category]} alone, {change} {value} ({_interval(own)})."
    if row.left_out:
        yield f"Left out: {counted(row.left_out, 'comparison')} in which {TOO_LITTLE}."


def _by_direction(test: PrimaryTest) -> str:
    metric, parts = SPEAKER_GAP if test.row.metric == SPEAKER_GAP else GAP_SIGNED, []
    for direction in test.directions:
        if own := test.beside(metric, direction=direction, referent=test.row.referent):
            values = [number(value, GAP_SIGNED) for value in (own.before, own.after) if not math.isnan(value)]
            parts.append(f"{' and then '.join(values)} {from_and_into([direction])}")
    return f"The signed gap is {', and '.join(parts)}." if parts else ""
