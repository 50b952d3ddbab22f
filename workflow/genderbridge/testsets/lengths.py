"""Leaving out the test sentences that are too long for a study's models."""

from collections.abc import Sequence

from genderbridge.core.items import Item, sentence_groups
from genderbridge.languages.words import length_in_words


def without_long(items: Sequence[Item], max_words: int) -> list[Item]:
    """A long sentence takes its twins and translations along, so that the genders stay balanced."""
    grouped = list(zip(items, sentence_groups(items), strict=True))
    long = {group for item, group in grouped if length_in_words(item.source) > max_words}
    return [item.unscored() if group in long else item for item, group in grouped]
