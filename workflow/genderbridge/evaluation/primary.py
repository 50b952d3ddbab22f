"""A study's primary tests and their verdicts, as docs/analysis-plan.md fixes them: the rows of `primary.csv`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from genderbridge.core.items import CATEGORIES, GENDERS, Item
from genderbridge.core.settings import Bootstrap
from genderbridge.evaluation.columns import Row
from genderbridge.evaluation.comparisons import holm_adjusted
from genderbridge.evaluation.metrics import Counts
from genderbridge.evaluation.parts import PartScorer, judged_part, part_names
from genderbridge.evaluation.pooling import BySeed, SeedScores, Slice, pooled_test
from genderbridge.evaluation.questions import GAP_SIGNED, GAP_SIZE, SPEAKER_GAP, Question, planned_questions
from genderbridge.evaluation.setups import Setup
from genderbridge.evaluation.trust import ALPHA, NO_DIFFERENCE, NOT_TESTED, fault, gap_verdict

_BY_GENDER = ("gamma_correct", "accuracy", "contrastive_accuracy")


@dataclass
class Evidence:
    """Some setups' scores on the part of a test set that verdicts rest on."""

    test_set: str
    part: str
    scores: dict[Setup, BySeed]

    @classmethod
    def of(
        cls,
        test_set: str,
        items: Sequence[Item],
        counts: Iterable[tuple[Setup, Mapping[str, Counts]]],
        bootstrap: Bootstrap,
    ) -> "Evidence":
        part = judged_part(part_names(items))
        scorer = PartScorer(items, part, bootstrap)
        scores: dict[Setup, BySeed] = {
            setup: {seed: SeedScores(scorer.draws(own)) for seed, own in seeds.items()} for setup, seeds in counts
        }
        return cls(test_set, part, scores)


def primary_tests(
    on_gender_set: Sequence[Evidence], on_general_set: Evidence | None = None, reacts_to_tag: bool = False
) -> list[Row]:
    """Return the tests pooled over seeds and then, if there are several, the same for each seed alone.

    The grid and the FUDGE experiment translate other directions, so each comes with its own evidence.
    Tags get a verdict only if the tagged translator `reacts_to_tag`.
    """
    asked = [
        (question, on_general_set if question.is_on_general_set else evidence)
        for evidence in on_gender_set
        for question in planned_questions(list(evidence.scores))
    ]
    seeds = list(dict.fromkeys(seed for own in on_gender_set for by_seed in own.scores.values() for seed in by_seed))
    seeds = [seed for seed in seeds if seed]  # FUDGE's translators have none
    pooled = _family(asked, "all")
    alone = [row for seed in seeds if len(seeds) > 1 for row in _family(asked, seed) if row["seed"] == seed]
    for row in pooled:
        if (row["question"], row["role"]) == ("tags", "primary") and not reacts_to_tag:
            row["verdict"] = NOT_TESTED
        verdicts = {own["verdict"] for own in alone if own["role"] == "primary" and _topic(own) == _topic(row)}
        if row["role"] == "primary" and verdicts:
            row["depends_on_seed"] = "no" if verdicts == {row["verdict"]} else "yes"
    return [*pooled, *alone]


def _topic(row: Row) -> tuple[str, ...]:
    return row["question"], row["bridge"], row["category"]


def _family(asked: Sequence[tuple[Question, Evidence | None]], seed: str) -> list[Row]:
    rows = [row for question, evidence in asked if evidence for row in _tests(question, evidence, seed)]
    tested = [row for row in rows if row["role"] == "primary" and "p" in row]
    feminine = {_topic(row): row for row in rows if (row["metric"], row["referent"]) == ("gamma_correct", "feminine")}
    for row, adjusted in zip(tested, holm_adjusted(tested), strict=True):
        row["p_adjusted"] = adjusted["p_adjusted"]
        row["verdict"] = _verdict(row, feminine.get(_topic(row)))
    return rows


def _verdict(test: Row, feminine: Row | None) -> str:
    if not test["p_adjusted"] < ALPHA:
        return NO_DIFFERENCE
    if test["metric"] == GAP_SIZE:
        return gap_verdict(test["difference"], feminine["difference"] if feminine and feminine["p"] < ALPHA else 0)
    if test["metric"] in (GAP_SIGNED, SPEAKER_GAP):
        return "favours men" if test["difference"] > 0 else "favours women"
    return "higher" if test["difference"] > 0 else "lower"


def _tests(question: Question, evidence: Evidence, seed: str) -> Iterator[Row]:
    """A question's primary tests, each followed by its secondary ones, and then those of the other categories."""
    pairs = [(evidence.scores[own], baseline and evidence.scores[baseline]) for own, baseline in question.pairs]
    by_seed = pairs[0][0]
    seed = seed if seed in by_seed else "all"
    seeds = list(by_seed) if seed == "all" else [seed]
    labels = {"question": question.name, "bridge": question.bridge, "seed": seed}
    labels |= {"test_set": evidence.test_set, "part": evidence.part}
    others = ("all", *CATEGORIES) if question.metric in (GAP_SIZE, GAP_SIGNED) else ()
    for category in dict.fromkeys([*question.categories, *others]):
        main = Slice(question.metric, category, question.referent)
        trusted = [pair for pair in pairs if main.metric == "bleu" or all(_is_trusted(own, category) for own in pair)]
        shared = labels | {"left_out": len(pairs) - len(trusted), "role": "secondary"}
        test = pooled_test(trusted, seeds, main, main)
        if category in question.categories:
            yield shared | main._asdict() | (test or {"verdict": NOT_TESTED}) | {"role": "primary"}
        elif test:
            yield shared | main._asdict() | test
        if test:
            yield from (shared | row for row in _secondary_tests(trusted, seeds, main))


def _secondary_tests(pairs: Sequence[tuple[BySeed, BySeed | None]], seeds: Sequence[str], main: Slice) -> Iterator[Row]:
    setup, baseline = pairs[0]
    directions, category = setup[seeds[0]].directions, main.category
    signed = main if main.metric == SPEAKER_GAP else Slice(GAP_SIGNED, category)
    slices = [signed._replace(direction=direction) for direction in ("all", *directions)]
    if baseline:
        slices += [Slice(metric, category, gender) for metric in _BY_GENDER for gender in GENDERS]
        slices += [Slice("coverage", category), Slice("bleu", category)]
    for own in slices:
        if own != main and (test := pooled_test(pairs, seeds, own, own)):
            yield own._asdict() | test
    if main.metric == GAP_SIGNED:  # with no baseline, men's scores are set against women's
        for metric in _BY_GENDER:
            women, men = (Slice(metric, category, gender) for gender in GENDERS)
            if test := pooled_test([(own, own) for own, _ in pairs], seeds, men, women):
                yield Slice(metric, category)._asdict() | test


def _is_trusted(by_seed: BySeed | None, category: str) -> bool:
    def mean(wanted: Slice) -> float | None:
        readings = [own.readings(wanted) for own in (by_seed or {}).values()]
        values = [own[0, 0] for own in readings if own is not None]
        return fmean(values) if values else None

    return not fault(mean(Slice("off_target")), mean(Slice("coverage", category)))
