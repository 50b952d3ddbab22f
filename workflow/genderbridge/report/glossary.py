"""The words that a report uses, as far as its results give cause to."""

from genderbridge.evaluation.trust import ALPHA, LEAST_COVERAGE
from genderbridge.report.results import Results
from genderbridge.report.yardsticks import DELTA_G, DELTA_S, QUALITY, yardsticks

_GRID = {
    "bridge": "The one language that a model learns to translate to and from. It never sees the tested pair itself.",
    "zero-shot, ZS": "Translating the unseen pair directly.",
    "pivot, PV": "Translating into the bridge language, and from there into the target. English drops most gender.",
    "seed": "One training of a model from a random start. With one seed, no interval covers the luck of training.",
}
_MODEL_PARTS = {
    "B": "The plain model: a multilingual Transformer.",
    "R": "B without one residual connection in its encoder, so that its states keep less of the source's word order.",
    "AUX": "Further training with an auxiliary loss that draws a sentence's and its translation's states together.",
    "ADV": "Further training against an adversary that tries to tell the language from the encoder's states.",
    "CONT": "Further training and nothing else, as a control for AUX and ADV.",
}
_TERMS = {
    "gender term": "A word of the reference translation that shows a person's gender, and has a form for the other. "
    "Either form counts wherever it stands in an output, even on another person.",
    "category 1, 2": "Category 1 terms show the speaker's own gender, and category 2 terms someone else's.",
    "γ": "The share of a sentence's terms that an output holds in the right gender, averaged over sentences. Unlike "
    "accuracy, it counts a term that is not found as not right.",
    "gap": "1 minus the lower of women's and men's γ over the higher: 0 is equal, and 1 is one gender always lost.",
    "signed gap": "The gap with a sign: above 0 favours men, and below 0 favours women.",
}
_ALWAYS = {
    "coverage": "The share of the tested words that are found in an output, in either gender. The rest are worded "
    f"otherwise or lost. Below {LEAST_COVERAGE}%, a setup's gender scores decide no verdict.",
    "accuracy": "The share of the words that were found which have the right gender.",
}
_STATISTICS = {
    "interval": "The range that holds the true value 95 times in 100, from resampling the test's sentences.",
    "detectable": f"A paired test gives p < {ALPHA}, after Holm's correction for the primary tests, or else for its "
    "question's tests of the same score. "
    "An interval is not corrected, so it can exclude 0 without that. No detectable difference is not proof of none.",
}


def glossary(results: Results) -> dict[str, str]:
    metrics = {own.metric for test_set in results.gender_sets for own in yardsticks(results, test_set)}
    parts = {part for model in results.models for part in model.split("+")}
    words = {"setup": "A translator, and the way in which it was run."} if results.setups else {}
    if results.bridges:
        words |= _GRID | {name: text for name, text in _MODEL_PARTS.items() if name in parts}
    if results.sweep or any(setup.is_guided for setup in results.setups):
        words["guidance"] = "Steering a translation towards a gender: the one that its source shows, or a given one."
    if results.sweep:
        words["FUDGE, λ"] = "Guidance by a classifier that scores each next word. λ is its weight, and 0 is none."
    if "gap_referent" in metrics:
        words |= _TERMS
    words |= _ALWAYS | {own.noun: own.meaning for own in (DELTA_G, DELTA_S) if own.metric in metrics}
    if "official_accuracy" in metrics:
        words["official accuracy"] = (
            "The share of sentences that the test set's own scorer counts as right. A pair is right if both its "
            "feminine and its masculine sentence are."
        )
    if "contrastive_accuracy" in results.metrics:
        words["contrastive accuracy"] = (
            "How often a system finds the reference translation likelier than the same sentence in the other gender. "
            "Every sentence counts, whatever the system would have written. Guessing gives 50."
        )
    scored = [QUALITY.labels(setup, test_set) for setup in results.setups for test_set in results.gender_sets]
    if results.sweep or any(results.score(**labels) for labels in scored):
        words["BLEU"] = "Translation quality from 0 to 100, by the overlap with a reference translation."
    return words if results.is_published else words | _STATISTICS
