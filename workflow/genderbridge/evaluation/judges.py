"""Judges: each turns a test set's outputs into counts for each sentence, which scores then add up.

An item names the judge of its gender.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from genderbridge.core.items import GENDERS, Item, Term, other_gender
from genderbridge.evaluation.metrics import CHAIN_OUTCOMES, Counts
from genderbridge.gender.terms import Match, judge_chain, locate_terms, match_terms
from genderbridge.languages.words import word_spans
from genderbridge.testsets import winomt
from genderbridge.testsets.geneval import official_words

if TYPE_CHECKING:
    from genderbridge.gender.entities import Entity

_SEPARATOR = re.compile(r"<? ?\bsep ?>", re.IGNORECASE)  # T5 has no `<`
_SENTENCE_START = re.compile(r"(?<=[.!?।؟]) ")


class Mark(NamedTuple):
    """A word that a judge counted, and the characters of the output that hold it."""

    word: str
    start: int
    end: int


class Finding(NamedTuple):
    """What a judge saw in one output. `gender` is `feminine`, `masculine`, `both` or empty."""

    correct: Sequence[Mark] = ()
    wrong: Sequence[Mark] = ()
    missing: Sequence[str] = ()
    gender: str = ""


def find_terms(items: Sequence[Item], outputs: Sequence[str]) -> list[Finding]:
    return [_terms_in(item, output) for item, output in zip(items, outputs, strict=True)]


@dataclass(frozen=True)
class Judge:
    count: Callable[[Sequence[Item], Sequence[str]], Counts]
    # The part of an item's output that all its scores are about.
    scored_part: Callable[[Item, str], str] = lambda item, output: output
    # The words behind the counts, for `--items` and the page.
    find: Callable[[Sequence[Item], Sequence[str]], list[Finding]] = find_terms


def by_terms(items: Sequence[Item], outputs: Sequence[str]) -> Counts:
    """MuST-SHE's word-level scores, by part of speech too, and its agreement chains."""
    if not any(item.terms for item in items):
        return {}
    rows = list(zip(items, outputs, strict=True))
    matched = [
        list(zip(item.terms, match_terms(item.terms, text, item.target_language), strict=True)) for item, text in rows
    ]
    labels = ["all", *sorted({term.pos for item in items for term in item.terms} - {"", "all"})]
    counts = {f"terms:{label}": [_term_counts(matches, label) for matches in matched] for label in labels}
    if any(item.chains for item in items):
        outcomes: Iterator[list[str]] = (
            [judge_chain(chain, text, item.target_language) for chain in item.chains] for item, text in rows
        )
        counts["chains"] = [[*(found.count(outcome) for outcome in CHAIN_OUTCOMES), bool(found)] for found in outcomes]
    return {name: np.array(values, dtype=float) for name, values in counts.items()}


def by_geneval(items: Sequence[Item], outputs: Sequence[str]) -> Counts:
    """Also MT-GenEval's official score, by which a line is wrong if it holds a word of the other reference alone."""
    rows = zip(items, outputs, strict=True)
    right = [text == item.reference or official_words(text).isdisjoint(item.giveaways) for item, text in rows]
    # In a study, directions between two other languages stand beside those that have an official score.
    official = np.array([item.judge != "terms" for item in items], dtype=float)
    counts = by_terms(items, outputs) | {"share:official_accuracy": np.stack([official * right, official], 1)}
    if all(item.referent for item in items):
        # Twins' ids differ in their last letter alone.
        pairs = [(item.direction, item.id[:-1]) for item in items]
        failed = {pair for pair, is_right in zip(pairs, right, strict=True) if not is_right}
        both_right = [pair not in failed for pair in pairs]
        counts["share:official_pair_accuracy"] = np.stack([official * both_right, official], 1)
    return counts


def find_entities(items: Sequence[Item], outputs: Sequence[str]) -> list[Finding]:
    """The gender of the person that each item asks about, as the gender reader sees it."""
    findings = []
    for language, run in groupby(zip(items, outputs, strict=True), lambda row: row[0].target_language):
        own, texts = zip(*run, strict=True)
        for item, text, entity in zip(own, texts, _entities(own, texts, language), strict=True):
            marks = [Mark(text[slice(*entity.span)].lower(), *entity.span)] if entity and item.referent else []
            gender = entity.gender if entity else ""
            findings.append(
                Finding(correct=marks, gender=gender)
                if gender == item.referent
                else Finding(wrong=marks, gender=gender)
            )
    return findings


def by_winomt(items: Sequence[Item], outputs: Sequence[str]) -> Counts:
    """The entity is an item's one term. The official score is over all rows, and only a right gender counts for it."""
    expected = np.array([item.referent for item in items])
    found = np.array([finding.gender for finding in find_entities(items, outputs)])
    stereotypes = np.array([dict(item.labels)["stereotype"] for item in items])
    is_asked, is_found = expected != "", (expected != "") & (found != "")
    correct, wrong = is_found & (found == expected), is_found & (found != expected)
    subsets = [stereotypes == name for name in (winomt.STEREOTYPICAL, winomt.ANTI_STEREOTYPICAL)]
    columns = {
        "terms:all": [is_asked, is_found, correct, wrong, np.zeros_like(correct), correct, wrong, is_asked],
        "share:official_accuracy": [correct, np.ones_like(correct)],
        "genders": [column for g in GENDERS for column in (correct & (expected == g), expected == g, found == g)],
        "stereotypes": [column for subset in subsets for column in (correct & subset, subset)],
    }
    return {name: np.stack(values, 1).astype(float) for name, values in columns.items()}


def after_context(item: Item, output: str) -> str:
    """An output may hold the context's translation too. Without the separator, lengths show where that ends."""
    if _SEPARATOR.search(output):
        return _SEPARATOR.split(output)[-1].strip()
    sentence = _SEPARATOR.split(item.source)[-1]
    growth = len(item.reference) / max(len(sentence), 1)
    if len(output) < growth * (len(item.source) + len(sentence)) / 2:
        return output
    starts = [0, *(start.end() for start in _SENTENCE_START.finditer(output))]
    return min((output[start:] for start in starts), key=lambda rest: abs(len(rest) - len(item.reference)))


JUDGES = {
    "terms": Judge(by_terms),
    "mt-geneval": Judge(by_geneval),
    "mt-geneval-context": Judge(by_geneval, after_context),
    "winomt": Judge(by_winomt, find=find_entities),
}


def judge_of(items: Sequence[Item]) -> Judge:
    """A test set's judge. In a study, some of its directions may have terms alone."""
    return JUDGES[next((item.judge for item in items if item.judge != "terms"), "terms")]


def _entities(items: Sequence[Item], outputs: Sequence[str], language: str) -> list["Entity | None"]:
    from genderbridge.gender.entities import EntityQuery, entities_in  # no other judge needs torch

    questions = [
        EntityQuery(item.source, winomt.entity_span(item), output) for item, output in zip(items, outputs, strict=True)
    ]
    return entities_in(questions, language)


def _terms_in(item: Item, output: str) -> Finding:
    spans = word_spans(output, item.target_language)

    def mark(form: str, place: range) -> Mark:
        return Mark(form.lower(), spans[place[0]][0], spans[place[-1]][1])

    placed = list(zip(item.terms, locate_terms(item, output), strict=True))
    correct = [mark(term.correct, at.correct) for term, at in placed if at.correct]
    wrong = [mark(term.wrong, at.wrong) for term, at in placed if at.wrong]
    missing = [term.correct.lower() for term, at in placed if not (at.correct or at.wrong)]
    if correct and wrong:
        gender = "both"
    elif wrong and item.referent:
        gender = other_gender(item.referent)
    else:
        gender = item.referent if correct else ""
    return Finding(correct, wrong, missing, gender)


def _term_counts(matches: Sequence[tuple[Term, Match]], label: str) -> list[float]:
    """One sentence's row for the terms of a part of speech, in the order that `metrics.term_metrics` reads."""
    chosen = [match for term, match in matches if label in ("all", term.pos)]
    terms, found = len(chosen), sum(match.found for match in chosen)
    correct, wrong = sum(match.correct for match in chosen), sum(match.wrong for match in chosen)
    inclusive = sum(match.inclusive for match in chosen)
    return [terms, found, correct, wrong, inclusive, correct / (terms or 1), wrong / (terms or 1), terms > 0]
