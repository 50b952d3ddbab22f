"""Which sentences of the open sets the gender reader may learn from. A draw on the English text decides."""

from genderbridge.core.pairs import lottery_number, sentence_key

TRAINING, DEVELOPMENT, TEST = "training", "development", "test"

_TWENTIETHS = [TEST] * 4 + [DEVELOPMENT] * 3 + [TRAINING] * 13


def part_of(english: str) -> str:
    return _TWENTIETHS[int.from_bytes(lottery_number(sentence_key(english)), "big") % len(_TWENTIETHS)]
