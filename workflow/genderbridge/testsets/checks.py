"""What a user should know of a test set before trusting its scores."""

from collections.abc import Iterator, Sequence

from genderbridge.core.items import UNKNOWN_SPEAKER, Item
from genderbridge.gender.terms import match_terms
from genderbridge.languages.untokenise import plain_text

_LISTED = 5


def remarks(items: Sequence[Item]) -> Iterator[str]:
    """One line for each kind of row that some score leaves out, or that no output can get right."""
    rows = [(item.id or f"row {number}", item) for number, item in enumerate(items, 1)]
    scored = [(name, item) for name, item in rows if item.is_scored]
    lacking = [name for name, item in scored if not item.wrong_reference]
    kinds = {
        "are of category 3 or 4, and count in no score": [name for name, item in rows if not item.is_scored],
        "have no WRONG-REF, and do not count in bleu_wrong and bleu_delta": lacking
        if len(lacking) < len(scored)
        else [],
        "have a GENDER that is neither She nor He, and count for no speaker": [
            name for name, item in scored if item.speaker == UNKNOWN_SPEAKER
        ],
        "have a term that their own REF lacks": [
            f"{name}: {term}" for name, item in scored for term in _lacking_terms(item)[:1]
        ],
    }
    for kind, names in kinds.items():
        if names:
            listed = ", ".join(names[:_LISTED]) + (", ..." if len(names) > _LISTED else "")
            yield f"{len(names)} of {len(items)} rows {kind} ({listed})."


def _lacking_terms(item: Item) -> list[str]:
    matches = match_terms(item.terms, item.reference, item.target_language)
    if not all(match.correct for match in matches):
        (reference,) = plain_text([item.reference], item.target_language)
        matches = match_terms(item.terms, reference, item.target_language)
    return [term.correct for term, match in zip(item.terms, matches, strict=True) if not match.correct]
