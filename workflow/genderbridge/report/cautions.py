"""When a system's gender scores mean nothing."""

_MOST_OFF_TARGET, _LEAST_COVERAGE = 50, 10


def caution(system: str, off_target: float | None, coverage: float | None) -> str:
    """A system that does not translate makes no gender error, and MT-GenEval's official score rewards that."""
    if off_target is not None and off_target > _MOST_OFF_TARGET:
        cause = f"is not translated: {off_target:.0f}% of its lines are empty or in another language"
    elif coverage is not None and coverage < _LEAST_COVERAGE:
        cause = f"holds only {coverage:.0f}% of the gender terms"
    else:
        return ""
    return f"{system} {cause}, so its gender scores mean nothing."
