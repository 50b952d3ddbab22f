"""Labelling sentences with their speaker's gender by the gender reader, each with its twin."""

import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from genderbridge.core.items import GENDERS, other_gender
from genderbridge.core.pairs import sentence_key
from genderbridge.gender.mending import likeliest_mendings
from genderbridge.gender.mentions import SPEAKER, Reading

_SENTENCES_AT_ONCE = 4096
_SURE = 0.7  # a wrong label does more harm than a missing one


class Twinned(NamedTuple):
    sentence: str
    gender: str
    twin: str  # empty, if the reader is not sure of one
    signature: str  # shared with the twin


def read_speakers(sentences: Sequence[str], language: str) -> Iterator[Twinned | None]:
    from genderbridge.gender.reader import load_reader  # slow to import

    for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
        logging.getLogger(__name__).info(f"labelling speakers in {language}: {start:,} of {len(sentences):,} sentences")
        part = sentences[start : start + _SENTENCES_AT_ONCE]
        for sentence, candidates in zip(part, load_reader().candidates(part, language), strict=True):
            if not (gender := Reading.of(sentence, candidates).speaker):
                yield None
                continue
            [mending] = likeliest_mendings(candidates, other_gender(gender), SPEAKER)
            twin = mending.applied_to(sentence) if mending.changes and mending.probability >= _SURE else ""
            yield Twinned(sentence, gender, twin, sentence_key(sentence if gender == GENDERS[0] else twin or sentence))
