"""Counts for each sentence, from which every score of any group of sentences follows by adding."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from genderbridge.core.items import Item
from genderbridge.evaluation.judges import JUDGES, judge_of
from genderbridge.evaluation.metrics import Counts
from genderbridge.languages.codes import bleu_tokeniser
from genderbridge.languages.identify import LanguageCheck
from genderbridge.languages.untokenise import plain_text

_REMEMBERED_OUTPUTS = 1 << 14


class SentenceCounter:
    """Counts many systems' outputs on one test set: their language, their quality, and what the set's judge finds."""

    def __init__(self, items: Sequence[Item], languages: LanguageCheck) -> None:
        self.items, self._languages = items, languages
        self._judge = judge_of(items)
        self._references = _plain(items, [item.reference for item in items])
        self._wrong_references = _plain(items, [item.wrong_reference for item in items])
        # `force` silences a warning about tokenised text, which `plain_text` has dealt with.
        targets = dict.fromkeys(item.target_language for item in items)
        self._bleu = {code: BLEU(force=True, tokenize=bleu_tokeniser(code)) for code in targets}
        self._chrf = CHRF()
        self._has_references, self._has_twins = any(self._references), any(self._wrong_references)
        self._quality = lru_cache(_REMEMBERED_OUTPUTS)(self._count_quality)  # systems often agree

    def signatures(self) -> dict[str, str]:
        metrics = {"bleu": next(iter(self._bleu.values())), "chrf": self._chrf}
        for metric in metrics.values():
            metric.num_refs = 1
        return {name: str(metric.get_signature()) for name, metric in metrics.items()}

    def count(self, outputs: Sequence[str]) -> Counts:
        outputs = as_scored(self.items, outputs)
        quality = {name: np.empty((len(outputs), len(row))) for name, row in self._quality(0, outputs[0]).items()}
        for index, output in enumerate(outputs):
            for name, row in self._quality(index, output).items():
                quality[name][index] = row
        return self._judge.count(self.items, outputs) | quality

    def _count_quality(self, index: int, output: str) -> dict[str, Sequence[float]]:
        language, reference, twin = (
            self.items[index].target_language,
            self._references[index],
            self._wrong_references[index],
        )
        known = self._languages.knows(language)
        row: dict[str, Sequence[float]] = {
            "off_target": [known and self._languages.is_off_target(output, language), known]
        }
        if self._has_references:
            row["bleu"] = _statistics(self._bleu[language], output, reference)
            row["chrf"] = _statistics(self._chrf, output, reference)
        if self._has_twins:  # both scores of `bleu_delta` rest on the sentences that have a twin
            both = [*row["bleu"], *_statistics(self._bleu[language], output, twin), 1]
            row["bleu_twins"] = both if twin else [0] * len(both)
        return row


def as_scored(items: Sequence[Item], outputs: Sequence[str]) -> list[str]:
    """The text that the scores are about."""
    return [
        JUDGES[item.judge].scored_part(item, text) for item, text in zip(items, _plain(items, outputs), strict=True)
    ]


def _plain(items: Sequence[Item], lines: Sequence[str]) -> list[str]:
    rows_by_language = defaultdict(list)
    for row, item in enumerate(items):
        rows_by_language[item.target_language].append(row)
    plain: dict[int, str] = {}
    for language, rows in rows_by_language.items():
        plain |= zip(rows, plain_text([lines[row] for row in rows], language), strict=True)
    return [plain[row] for row in range(len(lines))]


def _statistics(metric: BLEU | CHRF, output: str, reference: str) -> list[float]:
    """sacreBLEU's own significance tests get their statistics per sentence in the same way."""
    known = metric._extract_reference_info([metric._preprocess_segment(reference)])
    return list(metric._compute_segment_statistics(metric._preprocess_segment(output), known))
