"""The research questions, answered from the primary tests, or else from the paired tests of single setups."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from genderbridge.evaluation.trust import NOT_TESTED
from genderbridge.languages.codes import language_name
from genderbridge.report.paired import PairedTest, paired_tests, untested_differences
from genderbridge.report.paired_tables import tests_table
from genderbridge.report.primary import primary_tests, primary_verdict
from genderbridge.report.results import Results
from genderbridge.report.table import Table
from genderbridge.report.verdicts import Verdict, judge
from genderbridge.report.yardsticks import GAPS, QUALITY, yardsticks


class Sides(NamedTuple):
    """What a group of tests compares, as each side reads after a number. Each group gets verdicts of its own."""

    before: str
    after: str
    heading: str = ""


class ResearchQuestion(NamedTuple):
    name: str  # in comparisons.csv
    text: str
    compared: str  # for its table's caption
    sides: Callable[[PairedTest], Sides]
    is_always_asked: bool = False


def _bridges(test: PairedTest) -> Sides:
    language = language_name(test.setup.bridge)
    return Sides("with English", f"with {language}", language)


def _systems(test: PairedTest) -> Sides:
    baseline = test.baseline.name if test.baseline else "the first system"
    return Sides(f"for {baseline}", f"for {test.setup.name}", test.setup.name)


_ABOUT_THE_GRID = [
    ResearchQuestion(
        "decoding",
        "Is translating directly (zero-shot) fairer than going through the bridge (pivot)?",
        "Zero-shot minus pivot",
        lambda _: Sides("by pivot", "zero-shot"),
        is_always_asked=True,
    ),
    ResearchQuestion(
        "bridge", "Is another bridge language fairer than English?", "Each bridge minus English", _bridges, True
    ),
    ResearchQuestion(
        "model",
        "Are the modified models fairer than the plain model?",
        "Each modified model minus B",
        lambda _: Sides("for B", "for the modified models"),
        is_always_asked=True,
    ),
    ResearchQuestion(
        "control",
        "Do AUX and ADV do more than further training alone (B+CONT)?",
        "B+AUX and B+ADV minus B+CONT",
        lambda _: Sides("for B+CONT", "with AUX or ADV"),
    ),
    ResearchQuestion(
        "guidance",
        "Does guidance make the models fairer?",
        "Guided minus plain decoding",
        lambda _: Sides("without guidance", "with it"),
    ),
]
_ABOUT_SYSTEMS = [
    ResearchQuestion(
        "system",
        "How do the systems compare with the first?",
        "Each system minus the first",
        _systems,
    ),
    ResearchQuestion(
        "route",
        "What does going through another language do?",
        "Each system through another language minus its direct route",
        lambda test: Sides("directly", "through the other language", test.setup.name),
    ),
    ResearchQuestion(
        "guidance",
        "Does guidance make a system fairer?",
        "Each system with guidance minus itself without",
        lambda test: Sides("without guidance", "with it", test.setup.name),
    ),
    ResearchQuestion(
        "grid",
        "How do the outside systems compare with the study's baseline?",
        "Each outside system minus the study's baseline",
        _systems,
    ),
]

# These have a primary test alone, by its name in primary.csv.
_ONLY_PRIMARY = {
    "bias": "Do the models translate men better than women?",
    "speaker": "Does it matter whether a woman or a man is speaking?",
}
_PRIMARY_NAMES = {"model": "variants"}
_NOT_PRIMARY = "No primary test answers this. What follows counts the tests of single setups, and is exploratory."


@dataclass
class AnsweredQuestion:
    question: str
    verdicts: dict[str, list[Verdict]]  # under the heading of each group of tests
    table: Table | None = None
    note: str = ""


def answers(results: Results, test_set: str) -> Iterator[AnsweredQuestion]:
    tests = paired_tests(results, test_set)
    for name, text in _ONLY_PRIMARY.items():
        if verdicts := _primary_verdicts(results, test_set, name):
            yield AnsweredQuestion(text, {"": [verdict for group in verdicts.values() for verdict in group]})
    for question in _ABOUT_THE_GRID if results.bridges else ():
        if own := [test for test in tests if test.question == question.name and test.setup.model]:
            answer = _answer(results, test_set, question, own, f"tests_{question.name}")
            if verdicts := _primary_verdicts(results, test_set, _PRIMARY_NAMES.get(question.name, question.name)):
                yield replace(answer, verdicts=verdicts)
            else:
                yield replace(answer, note=_NOT_PRIMARY if len(results.primary) else "")
        elif question.is_always_asked:
            yield _answer_without_tests(results, test_set, question)
    for question in _ABOUT_SYSTEMS:
        if own := [test for test in tests if test.question == question.name and not test.setup.model]:
            name = "steering" if question.name == "guidance" else question.name  # the grid's table has that name
            yield _answer(results, test_set, question, own, f"tests_{name}")


def fudge_answer(results: Results) -> AnsweredQuestion | None:
    verdicts = list(map(primary_verdict, primary_tests(results, "fudge_gain", "fudge_cost", "tags")))
    return (
        AnsweredQuestion("What do guidance and tags do to the standard translator?", {"": verdicts})
        if verdicts
        else None
    )


def _primary_verdicts(results: Results, test_set: str, question: str) -> dict[str, list[Verdict]]:
    verdicts: dict[str, list[Verdict]] = {}
    for test in primary_tests(results, question):
        if test.row.test_set == test_set:
            heading = f"With {test.language} as the bridge" if question == "decoding" else test.language
            verdicts.setdefault(heading, []).append(primary_verdict(test))
    return verdicts


def _answer(
    results: Results, test_set: str, question: ResearchQuestion, tests: Sequence[PairedTest], name: str
) -> AnsweredQuestion:
    table = tests_table(name, question.compared, tests)
    return AnsweredQuestion(question.text, _verdicts(results, test_set, question, tests), table)


def _answer_without_tests(results: Results, test_set: str, question: ResearchQuestion) -> AnsweredQuestion:
    differences = [
        difference
        for yardstick in (*yardsticks(results, test_set), QUALITY)
        for difference in untested_differences(results, question.name, test_set, yardstick)
    ]
    nothing = {"": [Verdict("", NOT_TESTED, "These results hold only one side of this comparison.")]}
    return AnsweredQuestion(question.text, _verdicts(results, test_set, question, differences) or nothing)


def _verdicts(
    results: Results, test_set: str, question: ResearchQuestion, tests: Sequence[PairedTest]
) -> dict[str, list[Verdict]]:
    groups: dict[Sides, list[PairedTest]] = {}
    for test in tests:
        groups.setdefault(question.sides(test), []).append(test)
    measures, verdicts = [*yardsticks(results, test_set), QUALITY], {}
    for sides, group in groups.items():
        verdicts[sides.heading] = [
            judge(results, yardstick, group, sides.before, sides.after)
            for yardstick in measures
            if yardstick.measures_bias or any(test.is_by(yardstick) for test in group)
        ]
        # Guidance is made for the speaker, so silence here would read as its having no effect.
        if question.name == "guidance" and "1" not in results.categories(test_set):
            absent = Verdict(GAPS["1"].subject, NOT_TESTED, "This test set has no such sentences.")
            verdicts[sides.heading].insert(0, absent)
    return verdicts
