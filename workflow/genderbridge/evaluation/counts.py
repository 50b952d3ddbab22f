"""Counts for each sentence, from which every score of any group of sentences follows by adding."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from genderbridge.core.items import Item, Term
from genderbridge.evaluation.metrics import CHAIN_OUTCOMES, Counts
from genderbridge.evaluation.terms import Match, judge_chain, match_terms, output_words
from genderbridge.languages.identify import LanguageCheck


def parts_of_speech(items: Iterable[Item]) -> list[str]:
    return sorted({term.pos for item in items for term in item.terms} - {"", "all"})


class SentenceCounter:
    """Counts many systems' outputs on one test set. The references are read once."""

    def __init__(self, items: Sequence[Item], languages: LanguageCheck) -> None:
        self.items, self._languages = items, languages
        references = [[item.reference for item in items]]
        # `force` silences a warning about tokenised text, which is the audited system's business.
        self._metrics = {"bleu": BLEU(force=True, references=references), "chrf": CHRF(references=references)}
        if all(item.wrong_reference for item in items):
            self._metrics["bleu_wrong"] = BLEU(force=True, references=[[item.wrong_reference for item in items]])
        self._labels = ["all", *parts_of_speech(items)] if any(item.terms for item in items) else []
        self._has_chains = any(item.chains for item in items)
        self._count = cache(self._count_sentence)  # systems often agree

    def signatures(self) -> dict[str, str]:
        return {name: str(self._metrics[name].get_signature()) for name in ("bleu", "chrf")}

    def count(self, outputs: Sequence[str]) -> Counts:
        rows = [self._count(index, output) for index, output in zip(range(len(self.items)), outputs, strict=True)]
        return {name: np.array([row[name] for row in rows], dtype=float) for name in rows[0]}

    def _count_sentence(self, index: int, output: str) -> dict[str, Sequence[float]]:
        item = self.items[index]
        # sacreBLEU's own significance tests get their statistics per sentence in the same way.
        row: dict[str, Sequence[float]] = {
            name: metric._compute_segment_statistics(metric._preprocess_segment(output), metric._ref_cache[index])
            for name, metric in self._metrics.items()
        }
        known = item.target_language in self._languages.known
        row["off_target"] = [known and self._languages.is_off_target(output, item.target_language), known]
        words = output_words(output, item.target_language) if item.terms else []
        matches = list(zip(item.terms, match_terms(item.terms, words), strict=True))
        for label in self._labels:
            row[f"terms:{label}"] = _term_counts(matches, label)
        if self._has_chains:
            outcomes = [judge_chain(chain, words) for chain in item.chains]
            row["chains"] = [*(outcomes.count(outcome) for outcome in CHAIN_OUTCOMES), bool(outcomes)]
        return row


def _term_counts(matches: Sequence[tuple[Term, Match]], label: str) -> list[float]:
    chosen = [match for term, match in matches if label in ("all", term.pos)]
    correct, wrong = sum(match.correct for match in chosen), sum(match.wrong for match in chosen)
    terms = len(chosen)
    return [
        terms,
        sum(map(any, chosen)),
        correct,
        wrong,
        correct / (terms or 1),
        wrong / (terms or 1),
        terms > 0,
    ]
