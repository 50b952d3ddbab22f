"""The rules for a verdict: which scores can be trusted, what is beyond chance, and what counts as fairer."""

ALPHA = 0.05
MOST_OFF_TARGET, LEAST_COVERAGE = 50, 20
# In points of `delta_tag`. A translator that ignores its tag in nine sentences of ten says little about tags.
_LEAST_REACTION = 10
NOT_TESTED, NO_DIFFERENCE = "not tested", "no detectable difference"


def fault(off_target: float | None, coverage: float | None) -> str:
    """A system that does not translate makes no gender error, and MT-GenEval's official score rewards that."""
    if off_target is not None and off_target > MOST_OFF_TARGET:
        return f"is not translated: {off_target:.0f}% of its lines are empty or in another language"
    if coverage is not None and coverage < LEAST_COVERAGE:
        return f"holds only {int(coverage)}% of the gender terms"
    return ""


def reacts_to_tag(changed_by_tag: float, lowest_delta_tag: float) -> bool:
    """Whether swapping the tag changes some outputs, and clearly decides between a reference and its twin."""
    return changed_by_tag > 0 and lowest_delta_tag > _LEAST_REACTION


def gap_verdict(gap_change: float, feminine_change: float) -> str:
    """For a gap that has changed beyond chance. `feminine_change` is that of feminine γ, or 0 if it may be chance.

    A gap also shrinks when men's translations get worse, which is no fairer to women.
    """
    if gap_change < 0:
        return "fairer" if feminine_change > 0 else "smaller gap"
    return "less fair" if feminine_change < 0 else "larger gap"
