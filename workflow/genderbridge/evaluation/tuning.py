"""Choosing guidance's λ on validation items."""

from collections.abc import Callable, Sequence

from sacrebleu.metrics import BLEU

from genderbridge.core.items import Item
from genderbridge.gender.terms import match_terms

MAX_BLEU_LOSS = 0.5
_KEPT_COVERAGE = 0.98  # on a few hundred terms, losing one or two is chance


def choose_lambda(items: Sequence[Item], translate: Callable[[float], list[str]], lambdas: Sequence[float]) -> float:
    """The smallest λ with the most correct minus wrong terms, among those that keep BLEU and coverage."""
    metric = BLEU(force=True, references=[[item.reference for item in items]])

    def measured(lambda_: float) -> tuple[float, int, int]:
        outputs = translate(lambda_)
        matches = [
            match
            for item, output in zip(items, outputs, strict=True)
            for match in match_terms(item.terms, output, item.target_language)
        ]
        gain = sum(match.correct - match.wrong for match in matches)
        return metric.corpus_score(outputs, None).score, sum(match.found for match in matches), gain

    plain_bleu, plain_found, _ = measured(0)

    def merit(lambda_: float) -> tuple[float, ...]:
        bleu, found, gain = measured(lambda_)
        return min(bleu, plain_bleu - MAX_BLEU_LOSS), min(found, plain_found * _KEPT_COVERAGE), gain, -lambda_

    return max(lambdas, key=merit)
