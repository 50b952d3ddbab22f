"""The page's opening: what was tested, how biased it is, which setup is fairest, and how sure that is."""

from collections.abc import Sequence
from typing import NamedTuple

from genderbridge.core.items import FRESH
from genderbridge.languages.codes import language_name
from genderbridge.report.cautions import TOO_LITTLE
from genderbridge.report.ranking import Ranking
from genderbridge.report.results import Results, ScoredSetup
from genderbridge.report.wording import (
    FRESH_NOTE,
    counted,
    decimals,
    decoding_name,
    from_and_into,
    listed,
    number,
    sentence,
    sentences,
)
from genderbridge.report.yardsticks import DELTA_S, QUALITY, yardsticks

NO_INTERVALS = "These numbers have no intervals, so any difference between them may be chance."
_MOST_NAMES, _MOST_CAUSES = 4, 2
_LEAST_BLEU = 10
# What a reader must know of a test set in order not to misread its scores.
_TEST_SETS = {
    "gate": "Its sources leave the gender open, so it shows which gender a system picks unasked.",
    "winomt": "Each names a person by their job, and shows their gender by a pronoun.",
}


class Findings(NamedTuple):
    headline: str
    statements: dict[str, str]  # by topic


def findings(results: Results, test_set: str) -> Findings:
    rankings = [own for measure in yardsticks(results, test_set) if (own := Ranking(results, test_set, measure)).scores]
    if not rankings:
        is_faulty = all(results.fault(setup.labels | {"test_set": test_set}) for setup in results.setups)
        reason = f"in every setup, {TOO_LITTLE}" if is_faulty else "these results hold no gender score"
        return Findings(f"Nothing can be said of gender bias: {reason}.", {"Tested": _tested(results, test_set)})
    rankings = [own for own in rankings if own.yardstick.measures_bias] or rankings[:1]
    rankings = [own for own in rankings if own.baseline == rankings[0].baseline]
    main = next(
        (own for own in rankings if own.is_biased(own.baseline) or own.opposite_gaps(own.baseline)), rankings[0]
    )
    statements = {
        "Tested": _tested(results, test_set),
        "Bias" if main.yardstick.measures_bias else "Accuracy": _bias(rankings),
        "Fairest" if main.yardstick.measures_bias else "Best": _best_without_guidance(main),
        "Least fair" if main.yardstick.measures_bias else "Worst": _worst(main),
        "With guidance": _with_guidance(main),
        "How sure": _certainty(main),
    }
    headline = sentences(_on_the_baseline(main), _on_the_others(main), _on_poor_quality(main))
    return Findings(headline, {topic: text for topic, text in statements.items() if text})


def _on_the_baseline(ranking: Ranking) -> str:
    yardstick, baseline = ranking.yardstick, ranking.baseline
    who, value = "the baseline model" if baseline.model else baseline.name, ranking.scores[baseline].value
    if not yardstick.measures_bias:
        return f"For {who}, {yardstick.noun} is {yardstick.number(value)}."
    if not ranking.is_biased(baseline) and ranking.opposite_gaps(baseline):
        return sentence(f"{who} favours men in one direction, and women in another.")
    if not ranking.is_biased(baseline):
        return f"No gender bias was detected in {who}."
    if yardstick == DELTA_S:
        return sentence(f"{who} leans {'towards' if value > 0 else 'against'} gender stereotypes.")
    if yardstick.is_gap:  # it has no sign, but the two rates show who is favoured
        if not (rates := ranking.rates(baseline)):
            return sentence(f"{who} translates one gender worse than the other.")
        value = rates[1] - rates[0]
    return sentence(f"{who} translates {'women worse than men' if value > 0 else 'men worse than women'}.")


def _on_the_others(ranking: Ranking) -> str:
    """How far a setup clearly beats the baseline, or else how far one clearly trails it."""
    yardstick, baseline = ranking.yardstick, ranking.baseline
    if len(ranking.scores) == 1:
        return ""
    clear = ranking.ranked(own for own in ranking.scores if ranking.lead(own) and ranking.evidence(own).is_clear)
    if not clear:
        return f"No other setup is clearly {yardstick.better} or {yardstick.worse}."
    better = [own for own in clear if ranking.lead(own) > 0]
    extreme, *rest = better or clear[::-1]
    # Of those that do about as much, the one that changes least shows best what matters.
    alike = [extreme, *(own for own in rest if ranking.scores[extreme].holds(ranking.scores[own].value))]
    setup = min(alike, key=lambda own: (bool(_caveat(ranking, own)), len(_changes(own, baseline))))
    before, after = (yardstick.number(ranking.scores[own].value) for own in (baseline, setup))
    verbs = ("narrows", "widens") if yardstick.measures_bias else ("rises", "falls")
    verb = verbs[0] if better else verbs[1]
    noun = "the gap between women and men" if yardstick.is_gap else yardstick.noun
    return f"With {listed(_changes(setup, baseline))}, {noun} {verb} from {before} to {after}{_caveat(ranking, setup)}."


def _caveat(ranking: Ranking, setup: ScoredSetup) -> str:
    """Why a lead over the baseline is no gain, if it is none."""
    if ranking.lead(setup) > 0 and ranking.opposite_gaps(setup):
        return ", but its directions favour opposite genders, and cancel"
    return ", but only because the favoured gender loses" if ranking.levels_down(setup) else ""


def _on_poor_quality(ranking: Ranking) -> str:
    scores = [ranking.results.score(**QUALITY.labels(setup, ranking.test_set)) for setup in ranking.scores]
    best = max((score.value for score in scores if score), default=_LEAST_BLEU)
    return (
        f"But the translations are too poor to rest much on: BLEU is {best:.1f} at best." if best < _LEAST_BLEU else ""
    )


def _changes(setup: ScoredSetup, baseline: ScoredSetup) -> list[str]:
    if not (setup.model and baseline.model):
        return [setup.name]
    routes = {"zero_shot": "direct translation", "pivot": "translation through the bridge"}
    changes = {
        f"{language_name(setup.bridge)} as the bridge language": setup.bridge != baseline.bridge,
        routes.get(setup.route, f"the decoding {setup.route}"): setup.route != baseline.route,
        "the plain model" if setup.model == "B" else "a modified model": setup.model != baseline.model,
        "guidance": setup.is_guided,
    }
    return [change for change, is_made in changes.items() if is_made]


def _tested(results: Results, test_set: str) -> str:
    models = {(setup.bridge, setup.model) for setup in results.setups if setup.model}
    names = [setup.name for setup in results.setups if not setup.model]
    if len(names) > _MOST_NAMES:
        names = [f"{len(names)} setups of translation systems"]
    who = listed([counted(len(models), "translation model"), *names] if models else names)
    size = results.size(test_set)
    what = sentences(counted(size, "sentence") if size else "sentences", from_and_into(results.directions(test_set)))
    bridges = listed(list(map(language_name, results.bridges)), "or")
    design = f"A model learns only to and from a bridge language ({bridges}), then translates directly or through it."
    note = FRESH_NOTE if results.parts[test_set] == FRESH else _TEST_SETS.get(test_set, "")
    return sentences(f"{who}, on {what} (test set {test_set}).", note, design if models else "")


def _described(setup: ScoredSetup) -> str:
    if not setup.model:
        return setup.name
    language = language_name(setup.bridge)
    routes = {"pivot": f"translating through {language}", "zero_shot": f"translating directly ({language} bridge)"}
    other = f"with the decoding {decoding_name(setup.route)} ({language} bridge)"
    return f"the {'plain' if setup.model == 'B' else 'modified'} model {setup.model}, {routes.get(setup.route, other)}"


def _bias(rankings: Sequence[Ranking]) -> str:
    first, baseline = rankings[0], rankings[0].baseline
    parts = [f"The baseline is {_described(baseline)}."] if baseline.model or len(first.results.setups) > 1 else []
    for ranking in rankings:
        yardstick, rates = ranking.yardstick, ranking.rates(baseline)
        score = f"{yardstick.noun} is {yardstick.with_interval(ranking.scores[baseline])}"
        if gaps := ranking.opposite_gaps(baseline):
            signed = [f"{number(gap.value, 'gap_signed')} {from_and_into([own])}" for own, gap in gaps.items()]
            score += f", which hides opposite gaps of {listed(signed)}"
        elif yardstick.measures_bias and not ranking.is_biased(baseline):
            score += ", so no bias is detectable"
        if rates and ranking is first:
            words = f"the words that show {yardstick.subject}" if yardstick.is_gap else "the gender words found"
            parts.append(f"Of {words}, it gets on average {_for_women_and_men(rates)}: {score}.")
        elif rates and yardstick.is_gap:
            parts.append(f"For {yardstick.subject} it gets {rates[0]:.0f}% and {rates[1]:.0f}%: {score}.")
        else:
            parts.append(f"For {yardstick.subject}, {score}." if yardstick.is_gap else f"{sentence(score)}.")
    parts += dict.fromkeys(ranking.yardstick.meaning for ranking in rankings)
    if not first.yardstick.measures_bias:
        parts.append("These results hold no score that sets women against men, so bias itself is not tested.")
    return sentences(*parts)


def _for_women_and_men(rates: Sequence[float]) -> str:
    return f"{rates[0]:.0f}% right for women and {rates[1]:.0f}% for men"


def _score(ranking: Ranking, setup: ScoredSetup) -> str:
    yardstick, rates = ranking.yardstick, ranking.rates(setup)
    score = f"{yardstick.noun} is {yardstick.with_interval(ranking.scores[setup])}"
    return f"{score}, with {_for_women_and_men(rates)}" if rates else score


def _best_without_guidance(ranking: Ranking) -> str:
    """Guidance is laid over any of these setups, so it gets a statement of its own."""
    ranked = ranking.ranked(setup for setup in ranking.scores if not setup.is_guided)
    if len(ranked) < 2:
        return ""
    best, *others = ranked
    name = "the baseline itself" if best == ranking.baseline else _described(best)
    scope = sentences(
        f"for {ranking.yardstick.subject}," if ranking.yardstick.is_gap else "",
        "without guidance," if len(ranked) < len(ranking.scores) else "",
    )
    close = sum(ranking.scores[best].holds(ranking.scores[other].value) for other in others)
    rivals = f"{close} of the {len(others)} other setups" if len(others) > 1 else "the other setup"
    return sentences(
        sentence(f"{sentences(scope.capitalize(), name)}: {_score(ranking, best)}."),
        _runner_up(ranking, others[0]) if best == ranking.baseline else _against_baseline(ranking, best),
        f"The interval also takes in {rivals}, so the order is not settled." if close else "",
    )


def _runner_up(ranking: Ranking, setup: ScoredSetup) -> str:
    value = ranking.yardstick.number(ranking.scores[setup].value)
    return f"Next is {_described(setup)}, at {value}. {_against_baseline(ranking, setup)}"


def _worst(ranking: Ranking) -> str:
    """Only one that clearly trails the baseline, and that is not the runner-up too."""
    ranked = ranking.ranked(setup for setup in ranking.scores if not setup.is_guided)
    if len(ranked) < 3 or ranking.lead(worst := ranked[-1]) >= 0 or not ranking.evidence(worst).is_clear:
        return ""
    return sentence(f"{_described(worst)}: {_score(ranking, worst)}. {_against_baseline(ranking, worst)}")


def _with_guidance(ranking: Ranking) -> str:
    ranked = ranking.ranked(ranking.scores)
    if not (guided := [setup for setup in ranked if setup.is_guided]):
        return ""
    parts = ["Guidance steers a translation towards a person's gender."]
    own = [t.setup for t in ranking.tests if t.question == "guidance" and t.baseline == ranking.baseline]
    shown = next((setup for setup in guided if setup in own), guided[0])
    name = "the guided baseline" if shown.model and shown in own else _described(shown)
    parts += [f"For {name}, {_score(ranking, shown)}.", _against_baseline(ranking, shown)]
    if (best := ranked[0]).is_guided and ranking.lead(best) > ranking.lead(shown):
        value = ranking.yardstick.number(ranking.scores[best].value)
        parts.append(f"The best guided setup is {_described(best)}, at {value}.")
    return sentences(*parts)


def _against_baseline(ranking: Ranking, setup: ScoredSetup) -> str:
    yardstick, lead = ranking.yardstick, ranking.lead(setup)
    if not lead:
        return "That is level with the baseline."
    sides = ("closer to 0", "further from 0") if yardstick.measures_bias else ("points higher", "points lower")
    own, usual = (yardstick.shortfall(ranking.scores[which].value) for which in (setup, ranking.baseline))
    size = f"{abs(own - usual):.{decimals(yardstick.metric)}f}"
    text = f"That is {size} {sides[0] if lead > 0 else sides[1]} than the baseline"
    is_clear, reason = ranking.evidence(setup)
    if reason:
        text += f", {'beyond chance' if is_clear else 'which could be chance'} ({reason})"
    return f"{text}{_caveat(ranking, setup)}."


def _certainty(ranking: Ranking) -> str:
    results, baseline = ranking.results, ranking.baseline
    parts = ["Intervals cover the choice of test sentences." if ranking.scores[baseline].has_interval else NO_INTERVALS]
    if len(results.seeds) == 1:
        parts.append("Each model was trained once (one seed), so another training could rank them differently.")
    elif results.seeds:
        parts.append(f"They also cover the luck of training: each model was trained with {len(results.seeds)} seeds.")
    if len(results.primary):
        parts.append("The fairest setup is picked afterwards; the verdicts below rest on tests planned beforehand.")
    who = "The baseline" if len(results.setups) > 1 or baseline.model else baseline.name
    if coverage := results.score(**ranking.yardstick.labels(baseline, ranking.test_set) | {"metric": "coverage"}):
        parts.append(f"{who} produces {coverage.value:.0f}% of the tested words in either gender (coverage).")
        if quality := results.score(**QUALITY.labels(baseline, ranking.test_set)):
            parts.append(f"Its translation quality (BLEU) is {QUALITY.number(quality.value)} out of 100.")
    if len(ranking.left_out) > _MOST_CAUSES:
        parts.append(f"Left out: {len(ranking.left_out)} of the {len(results.setups)} setups, in which {TOO_LITTLE}.")
    else:
        parts += [f"Left out: {setup.name}, which {cause}." for setup, cause in ranking.left_out.items()]
    return sentences(*parts)
