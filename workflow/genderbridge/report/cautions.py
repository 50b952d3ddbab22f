"""When a system's gender scores mean nothing."""

MOST_OFF_TARGET, LEAST_COVERAGE = 50, 20
DAGGER = "†"
TOO_LITTLE = f"under {LEAST_COVERAGE}% of the gender terms are found, or most lines are not translated"
DAGGER_NOTE = f"{DAGGER}: not to be trusted, since {TOO_LITTLE}."


def fault(off_target: float | None, coverage: float | None) -> str:
    """A system that does not translate makes no gender error, and MT-GenEval's official score rewards that."""
    if off_target is not None and off_target > MOST_OFF_TARGET:
        return f"is not translated: {off_target:.0f}% of its lines are empty or in another language"
    if coverage is not None and coverage < LEAST_COVERAGE:
        return f"holds only {int(coverage)}% of the gender terms"
    return ""


def caution(system: str, cause: str) -> str:
    return f"{system} {cause}, so its gender scores mean nothing."
