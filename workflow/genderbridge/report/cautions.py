"""How the report says that a system's gender scores mean nothing."""

from genderbridge.evaluation.trust import LEAST_COVERAGE

DAGGER = "†"
TOO_LITTLE = f"under {LEAST_COVERAGE}% of the gender terms are found, or most lines are not translated"
DAGGER_NOTE = f"{DAGGER}: not to be trusted, since {TOO_LITTLE}."


def caution(system: str, cause: str) -> str:
    return f"{system} {cause}, so its gender scores mean nothing."
