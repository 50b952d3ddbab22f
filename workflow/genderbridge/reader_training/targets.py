"""The reader's loss. A label is the set of answers that would be right, so one that says nothing costs nothing."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from genderbridge.core.items import GENDERS
from genderbridge.gender.forms import plain
from genderbridge.gender.mentions import PERSONS
from genderbridge.gender.network import Edits, WordScores
from genderbridge.reader_training.lessons import NOT_CONTRARY, OPEN, Label, Lesson

_EXCLUDED = -1e4


class Targets(NamedTuple):
    """Whether each answer would be right, for each word."""

    shows_gender: Tensor
    person: Tensor
    is_agreement: Tensor
    genders: Tensor  # the word's and the source's, jointly
    # For the words whose other form is known:
    edited: Tensor
    edit: Tensor
    fitting_edits: Tensor

    @classmethod
    def of(cls, lessons: Sequence[Lesson], edits: Edits) -> "Targets":
        labels = [(lesson.line.language, label) for lesson in lessons for label in lesson.labels]
        rows = [_allowed(label) for _, label in labels]
        edited, right, fitting = [], [], []
        for place, (language, (word, gender, _)) in enumerate(labels):
            if word.differs:
                numbers = edits.fitting(language, gender, plain(word.forms[gender].word))
                if (number := edits.numbers.get(word.edit(gender))) in numbers:
                    edited.append(place)
                    right.append(number)
                    fitting.append(numbers)
        is_fitting = np.zeros((len(edited), len(edits.all)), bool)
        for row, numbers in zip(is_fitting, fitting, strict=True):
            row[numbers] = True
        arrays = [*map(np.array, zip(*rows, strict=True)), np.array(edited, int), np.array(right, int), is_fitting]
        return cls(*map(torch.from_numpy, arrays))


def loss(answers: WordScores, targets: Targets) -> Tensor:
    """Summed over the words."""
    targets = Targets(*(target.to(answers.edit.device) for target in targets))
    genders = (answers.gender[:, :, None] + answers.source_gender[:, None]).flatten(1)
    edits = answers.edit[targets.edited].masked_fill(~targets.fitting_edits, _EXCLUDED)
    total = torch.nn.functional.cross_entropy(edits, targets.edit, reduction="sum")
    for logits, allowed in zip((*answers[:3], genders), targets, strict=False):
        total += (logits.logsumexp(1) - logits.masked_fill(~allowed, _EXCLUDED).logsumexp(1)).sum()
    return total


def _allowed(label: Label) -> tuple[tuple[bool, ...], ...]:
    word = label.word
    return _allowed_by(word.shows_gender, word.persons, word.is_agreement, label.gender, label.source_gender)


@cache
def _allowed_by(
    shows_gender: bool | None,
    persons: frozenset[str],
    is_agreement: bool | None,
    gender: str,
    source_gender: str | None,
) -> tuple[tuple[bool, ...], ...]:
    def may_be(own: str, shown: str) -> bool:
        fits_source = shown in (own, OPEN) if source_gender == NOT_CONTRARY else source_gender in (shown, None)
        return fits_source and (not gender or own == gender)

    return (
        tuple(shows_gender in (answer, None) for answer in (False, True)),
        tuple(person in persons or not persons for person in PERSONS),
        tuple(is_agreement in (answer, None) for answer in (False, True)),
        tuple(may_be(own, shown) for own in GENDERS for shown in (*GENDERS, OPEN)),
    )
