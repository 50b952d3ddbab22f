"""Choosing guidance's λ on validation items."""

from collections.abc import Callable, Sequence

from sacrebleu.metrics import BLEU

from genderbridge.corpus.items import Item
from genderbridge.evaluation.terms import match_terms, output_words

MAX_BLEU_LOSS = 0.5


def choose_weight(items: Sequence[Item], translate: Callable[[float], list[str]], weights: Sequence[float]) -> float:
    """The smallest λ with the most correct minus wrong terms, among those that keep BLEU."""
    bleu = BLEU(force=True, references=[[item.reference for item in items]])
    floor = bleu.corpus_score(translate(0), None).score - MAX_BLEU_LOSS

    def merit(weight: float) -> tuple[float, int, float]:
        outputs = translate(weight)
        matches = (
            match
            for item, output in zip(items, outputs, strict=True)
            for match in match_terms(item.terms, output_words(output, item.target_language))
        )
        return (
            min(bleu.corpus_score(outputs, None).score, floor),
            sum(m.correct - m.wrong for m in matches),
            -weight,
        )

    return max(weights, key=merit)
