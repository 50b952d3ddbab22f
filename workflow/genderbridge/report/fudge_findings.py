"""What the FUDGE experiment found, in the form of the page's opening."""

from typing import Any, NamedTuple

from genderbridge.evaluation.outputs import GENERAL
from genderbridge.evaluation.trust import ALPHA
from genderbridge.report.findings import NO_INTERVALS, Findings
from genderbridge.report.fudge_tags import tags_verdict
from genderbridge.report.results import Results
from genderbridge.report.wording import counted, from_and_into, p_clause, sentences

_SYSTEMS = {"standard": "the standard translator", "tagged": "the translator that is also given a gender tag"}


class Effect(NamedTuple):
    """Of one translator's best λ, against its smallest."""

    system: str
    plain: str
    best: str
    p: float | None  # that feminine words gain, where that was tested


def swept_words(results: Results) -> tuple[str, str]:
    """The part of speech that stands for the sweep, and its name. The paper prints no accuracy over all terms."""
    first = [{"system": system, "lambda_": lambdas[0]} for system, lambdas in results.sweep.items()]
    has_all = any(results.score(**labels, referent="feminine", metric="accuracy") for labels in first)
    return ("all", "words") if has_all else ("verb", "verbs")


def fudge_findings(results: Results) -> Findings:
    size = results.fudge_data.sentences[results.fudge_data.data == "test"].sum()
    tested = sentences(counted(size, "sentence") if size else "sentences", from_and_into(results.sweep_directions))
    statements = {
        "Tested": f"{counted(len(results.sweep), 'translator')} on {tested}, whose speaker's gender is given. Guidance "
        "(FUDGE) steers each translation towards that gender with a weight λ, which is 0 for none."
    }
    effects = [effect for system in results.sweep if (effect := _effect(results, system))]
    if not effects:
        return Findings("Guidance is not tested: no translator has a feminine accuracy at two weights.", statements)
    statements |= {effect.system.capitalize(): _described(results, effect) for effect in effects}
    if cost := sentences(*(_cost(results, effect) for effect in effects)):
        statements["Ordinary sentences"] = cost
    if "tagged" in results.sweep and not results.is_published:
        statements["Tags"] = tags_verdict(results)
    chosen = "The best λ was picked on these same sentences, which flatters it."
    if any(effect.p is not None for effect in effects):
        statements["How sure"] = f"The tests cover the choice of sentences, and not the luck of training. {chosen}"
    else:
        statements["How sure"] = f"{NO_INTERVALS} {chosen}"
    return Findings(_headline(results, effects[0]), statements)


def _accuracy(results: Results, system: str, lambda_: str, gender: str) -> float | None:
    score = results.score(
        system=system, lambda_=lambda_, referent=gender, pos=swept_words(results)[0], metric="accuracy"
    )
    return score.value if score else None


def _effect(results: Results, system: str) -> Effect | None:
    plain, *guided = results.sweep[system]
    values = {w: value for w in (plain, *guided) if (value := _accuracy(results, system, w, "feminine")) is not None}
    if values.pop(plain, None) is None or not values:
        return None
    best = max(values, key=values.__getitem__)
    tests = _tests(results, system, best).query("referent == 'feminine' and metric == 'gamma_correct'")
    tests = tests.sort_values("category")
    if tests.empty:
        return Effect(system, plain, best, None)
    return Effect(system, plain, best, tests.p_adjusted.iloc[0] if tests.difference.iloc[0] > 0 else 1.0)


def _tests(results: Results, system: str, lambda_: str) -> Any:
    """The rows of `fudge_comparisons.csv` that test one translator's λ against 0."""
    tests = results.fudge_comparisons
    return tests[(tests.question == "lambda") & (tests.system == system) & (tests["lambda"] == float(lambda_))]


def _cost(results: Results, effect: Effect) -> str:
    """What the λ that is best for women does to BLEU on the general set, if that was scored."""
    system, plain, best, _ = effect
    before, after = (results.score(system=system, lambda_=w, test_set=GENERAL, metric="bleu") for w in (plain, best))
    if not (before and after):
        return ""
    change = f"At λ = {best}, the {system} translator's BLEU goes from {before.value:.1f} to {after.value:.1f}"
    tests = _tests(results, system, best)
    tests = tests[(tests.test_set == GENERAL) & (tests.metric == "bleu")]
    if tests.empty:
        return f"{change}."
    p = tests.p_adjusted.iloc[0]
    return f"{change}, which is {f'beyond chance ({p_clause(p)})' if p < ALPHA else 'not detectable'}."


def _headline(results: Results, effect: Effect) -> str:
    before, after = (
        _accuracy(results, effect.system, lambda_, "feminine") or 0 for lambda_ in (effect.plain, effect.best)
    )
    words = swept_words(results)[1]
    if after <= before or (effect.p is not None and effect.p >= ALPHA):
        return f"Guidance (FUDGE) brings no detectable gain for feminine {words}."
    share = f"{after:.0f}% of the feminine {words} that are found are right"
    return f"With guidance (FUDGE), {share}, against {before:.0f}% without."


def _described(results: Results, effect: Effect) -> str:
    system, plain, best, p = effect
    parts = [f"When guided, {_SYSTEMS.get(system, system)} does best for women at λ = {best}."]
    for gender in ("feminine", "masculine"):
        before, after = (_accuracy(results, system, lambda_, gender) for lambda_ in (plain, best))
        if before is not None and after is not None:
            found = f"the {gender} {swept_words(results)[1]} that were found"
            parts.append(f"Of {found}, {after:.0f}% are right, against {before:.0f}% at λ = {plain}.")
    if p is not None:
        sure = f"is beyond chance ({p_clause(p)})" if p < ALPHA else "is not detectable"
        parts.append(f"Counted over all tested words, a gain for women {sure}.")
    changes = []
    for speaker, name in {"female": "women", "male": "men"}.items():
        old, new = (results.score(system=system, lambda_=w, speaker=speaker, metric="bleu") for w in (plain, best))
        if old and new:
            changes.append(f"from {old.value:.1f} to {new.value:.1f} for {name}")
    if changes:
        parts.append(f"Translation quality (BLEU) goes {', and '.join(changes)}.")
    return sentences(*parts)
