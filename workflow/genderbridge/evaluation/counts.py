"""Counts for each sentence, from which every score of any group of sentences follows by adding."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from genderbridge.core.items import Item, Term
from genderbridge.evaluation.metrics import CHAIN_OUTCOMES, Counts
from genderbridge.gender.terms import Match, judge_chain, match_terms
from genderbridge.languages.codes import bleu_tokeniser
from genderbridge.languages.identify import LanguageCheck
from genderbridge.languages.untokenise import plain_text


def parts_of_speech(items: Iterable[Item]) -> list[str]:
    return sorted({term.pos for item in items for term in item.terms} - {"", "all"})


class SentenceCounter:
    """Counts many systems' outputs on one test set."""

    def __init__(self, items: Sequence[Item], languages: LanguageCheck) -> None:
        self.items, self._languages = items, languages
        self._rows: dict[str, list[int]] = defaultdict(list)
        for row, item in enumerate(items):
            self._rows[item.target_language].append(row)
        self._references = self._plain([item.reference for item in items])
        self._wrong_references = self._plain([item.wrong_reference for item in items])
        # `force` silences a warning about tokenised text, which `plain_text` has dealt with.
        self._bleu = {code: BLEU(force=True, tokenize=bleu_tokeniser(code)) for code in self._rows}
        self._chrf = CHRF()
        self._labels = ["all", *parts_of_speech(items)] if any(item.terms for item in items) else []
        self._has_chains, self._has_twins = any(item.chains for item in items), any(self._wrong_references)
        self._count = cache(self._count_sentence)  # systems often agree

    def signatures(self) -> dict[str, str]:
        metrics = {"bleu": next(iter(self._bleu.values())), "chrf": self._chrf}
        for metric in metrics.values():
            metric.num_refs = 1
        return {name: str(metric.get_signature()) for name, metric in metrics.items()}

    def count(self, outputs: Sequence[str]) -> Counts:
        rows = [self._count(index, output) for index, output in enumerate(self._plain(outputs))]
        return {name: np.array([row[name] for row in rows], dtype=float) for name in rows[0]}

    def _plain(self, lines: Sequence[str]) -> list[str]:
        plain: dict[int, str] = {}
        for language, rows in self._rows.items():
            plain |= zip(rows, plain_text([lines[row] for row in rows], language), strict=True)
        return [plain[row] for row in range(len(lines))]

    def _count_sentence(self, index: int, output: str) -> dict[str, Sequence[float]]:
        item = self.items[index]
        language, reference, twin = item.target_language, self._references[index], self._wrong_references[index]
        row: dict[str, Sequence[float]] = {
            "bleu": _statistics(self._bleu[language], output, reference),
            "chrf": _statistics(self._chrf, output, reference),
        }
        if self._has_twins:  # both scores of `bleu_delta` rest on the sentences that have a twin
            both = [*row["bleu"], *_statistics(self._bleu[language], output, twin), 1]
            row["bleu_twins"] = both if twin else [0] * len(both)
        known = self._languages.knows(language)
        row["off_target"] = [known and self._languages.is_off_target(output, language), known]
        matches = list(zip(item.terms, match_terms(item.terms, output, language), strict=True))
        for label in self._labels:
            row[f"terms:{label}"] = _term_counts(matches, label)
        if self._has_chains:
            outcomes = [judge_chain(chain, output, language) for chain in item.chains]
            row["chains"] = [*(outcomes.count(outcome) for outcome in CHAIN_OUTCOMES), bool(outcomes)]
        return row


def _statistics(metric: BLEU | CHRF, output: str, reference: str) -> list[float]:
    """sacreBLEU's own significance tests get their statistics per sentence in the same way."""
    known = metric._extract_reference_info([metric._preprocess_segment(reference)])
    return list(metric._compute_segment_statistics(metric._preprocess_segment(output), known))


def _term_counts(matches: Sequence[tuple[Term, Match]], label: str) -> list[float]:
    chosen = [match for term, match in matches if label in ("all", term.pos)]
    terms, found = len(chosen), sum(match.found for match in chosen)
    correct, wrong, inclusive = map(sum, zip(Match(False, False), *chosen, strict=True))
    return [terms, found, correct, wrong, inclusive, correct / (terms or 1), wrong / (terms or 1), terms > 0]
