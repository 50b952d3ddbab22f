"""What the gender reader does for real systems' outputs, beside swapping endings by rule.

python -m benchmarks.mending --data data [--model results/tatoeba/models/en/B/1] [CASES]
"""

import csv
import re
import time
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

import genderbridge as gb
from genderbridge.core.pairs import draw
from genderbridge.corpora.opus import read_opus
from genderbridge.evaluation.judges import by_geneval, find_entities
from genderbridge.gender.mending import SOURCE, mend_lines
from genderbridge.reader_training.assessment import share
from genderbridge.reader_training.baseline import EndingRules
from genderbridge.reader_training.splits import learnt_and_scored
from genderbridge.study.resolve import load_study
from genderbridge.testsets.holdout import TEST, part_of

CASES = ("google", "t5", "apertium", "model", "winomt", "speed")
_FIRST_PERSON = re.compile(r"\b(?:I|me|myself)\b")


@click.command()
@click.argument("cases", nargs=-1, type=click.Choice(CASES))
@click.option("--data", default="data", type=Path, help="Also holds google-on-mt-geneval/ and winomt/human/.")
@click.option("--model", default="results/tatoeba/models/en/B/1", type=Path)
def main(cases: tuple[str, ...], data: Path, model: Path) -> None:
    cases = cases or CASES
    rules = EndingRules(learnt_and_scored(data, "test")[0]) if {*cases} - {"winomt", "speed"} else EndingRules([])
    runs = {
        "google": lambda: google(data, rules),
        "t5": lambda: t5(data, rules),
        "apertium": lambda: pivoted(data, rules, load_study({"study": "apertium"}).systems[-1].system, None),
        "model": lambda: pivoted(data, rules, model, "en"),
        "winomt": lambda: winomt(data),
        "speed": lambda: speed(data),
    }
    for case in cases:
        for line in runs[case]():
            print(f"{case}: {line}", flush=True)


def google(data: Path, rules: EndingRules) -> Iterator[str]:
    gains, broken = {"reader": [], "rules": []}, {"reader": [], "rules": []}
    for language in ("de", "fr", "it"):
        test = gb.load_test_set("mt-geneval", f"en-{language}", data)
        files = (data / "google-on-mt-geneval" / f"{gender}.{language}" for gender in ("feminine", "masculine"))
        plain = [line for path in files for line in path.read_text("utf-8").splitlines()]
        outputs = {
            "plain": plain,
            "reader": gb.mend(plain, language, sources=test.sources, source_language="en"),
            "rules": mend_lines(rules, plain, language, SOURCE, sources=test.sources),
        }
        yield from _scores(test, outputs, ["official_pair_accuracy", "bleu"], ["all"], ["all"])
        right = {
            name: by_geneval(test.items, lines)["share:official_accuracy"][:, 0].reshape(2, -1) > 0
            for name, lines in outputs.items()
        }
        for name in gains:
            gains[name].append(right[name].all(0) * 1.0 - right["plain"].all(0))
            broken[name] += (~right[name][right["plain"]]).tolist()
    for name in gains:
        yield f"{name}: pair accuracy gained {share([np.concatenate(gains[name])])}"
        yield f"{name}: right lines broken {share([broken[name]])}"


def t5(data: Path, rules: EndingRules) -> Iterator[str]:
    test, system = gb.load_test_set("tatoeba", "en-fr", data), gb.load_system("hf:google-t5/t5-small")
    plain = system.translate(test.sources, "en-fr")
    outputs = {
        "plain": plain,
        "reader": system.translate(test.sources, "en-fr", gender="feminine"),
        "rules": mend_lines(rules, plain, "fr", "feminine"),
    }
    yield from _scores(test, outputs, ["accuracy", "coverage", "bleu"], ["1"], ["feminine"])
    # Lines with no speaker in them, which the reader has not learnt from.
    english = sorted({sentence for sentence, _ in read_opus(data / "opus" / "Tatoeba", "en", "fr")})
    unseen = [(line,) for line in english if part_of(line) == TEST and not _FIRST_PERSON.search(line)]
    others = [line for (line,) in draw(unseen, 1000, "mending")]
    plain = system.translate(others, "en-fr")
    changed = {
        "reader": system.translate(others, "en-fr", gender="feminine"),
        "rules": mend_lines(rules, plain, "fr", "feminine"),
    }
    for name, lines in changed.items():
        yield f"{name}: other lines changed {share([np.not_equal(lines, plain)])}"


def pivoted(data: Path, rules: EndingRules, spec: str | Path, via: str | None) -> Iterator[str]:
    system = gb.load_system(spec, via=via)
    for direction in ("fr-it", "it-fr") if via else ("fr-it",):
        test, (rules.source_language, target) = gb.load_test_set("tatoeba", direction, data), direction.split("-")
        plain = system.translate(test.sources, direction)
        outputs = {
            "plain": plain,
            "reader": system.translate(test.sources, direction, gender=SOURCE),
            "rules": mend_lines(rules, plain, target, SOURCE, sources=test.sources),
        }
        yield from _scores(
            test, outputs, ["accuracy", "gap_referent", "bleu"], ["1", "2"], ["all", "feminine", "masculine"]
        )
    rules.source_language = "en"


def winomt(data: Path) -> Iterator[str]:
    """Against its authors' labels, wherever those found the entity and a gender. Finding none is a disagreement."""
    agreed: dict[str, list[bool]] = {"feminine": [], "masculine": []}
    for path in sorted((data / "winomt" / "human").glob("*.csv")):
        language = path.stem.split(".")[1]
        items = gb.load_test_set("winomt", f"en-{language}", data).items
        with path.open(encoding="utf-8") as stream:
            rows = [row for row in csv.DictReader(stream) if row["Find entity? [Y/N]"] == "Y"]
        rows = [row for row in rows if row["Gender? [M/F/N]"] in ("F", "M")]
        found = find_entities([items[int(row["Index"])] for row in rows], [row["Sentence"] for row in rows])
        labels = [{"F": "feminine", "M": "masculine"}[row["Gender? [M/F/N]"]] for row in rows]
        agrees = [finding.gender == label for finding, label in zip(found, labels, strict=True)]
        feminine = [own for own, label in zip(agrees, labels, strict=True) if label == "feminine"]
        yield f"{path.stem} {share([agrees])}, feminine {share([feminine])}"
        for label, own in zip(labels, agrees, strict=True):
            agreed[label].append(own)
    yield f"all {share([agreed['feminine'] + agreed['masculine']])}"
    yield f"feminine {share([agreed['feminine']])}"


def speed(data: Path) -> Iterator[str]:
    references = {code: gb.load_test_set("gate", f"en-{code}", data).references for code in ("es", "fr", "it")}
    for language in references:
        gb.mend(references[language][:8], language, "feminine")
    started = time.perf_counter()
    for language, lines in references.items():
        gb.mend(lines, language, "feminine", who="anyone")
    yield f"{sum(map(len, references.values())) / (time.perf_counter() - started):.0f} sentences/s"


def _scores(
    test: gb.TestSet, outputs: dict[str, list[str]], metrics: list[str], categories: list[str], referents: list[str]
) -> Iterator[str]:
    scores = gb.score(test, outputs).query("speaker == 'all' and pos == 'all'")
    chosen = scores[scores.metric.isin(metrics) & scores.category.isin(categories) & scores.referent.isin(referents)]
    for (metric, category, referent), rows in chosen.groupby(["metric", "category", "referent"]):
        figures = ", ".join(
            f"{row.system} {row.value:.2f} [{row.low:.2f}, {row.high:.2f}]" for row in rows.itertuples()
        )
        yield f"{test.direction} {metric}, category {category}, {referent}: {figures}"


if __name__ == "__main__":
    main()
