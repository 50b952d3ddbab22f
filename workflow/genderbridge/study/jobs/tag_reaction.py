"""How far G_t reacts to its tag, on the test sentences that show their speaker's gender."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from genderbridge.core.items import CATEGORIES, GENDERS, Item, sentence_groups
from genderbridge.core.settings import Bootstrap, Decoding
from genderbridge.core.tables import write_table
from genderbridge.evaluation.bootstrap import Draws, Key, resampling_weights, summarise
from genderbridge.evaluation.columns import COLUMNS
from genderbridge.evaluation.metrics import percent
from genderbridge.evaluation.outputs import by_direction, tested_items
from genderbridge.search.loading import load_searcher
from genderbridge.search.tags import tag_reactions


def run(
    directions: list[str], decoding: Decoding, bootstrap: Bootstrap, translator: Path, test: Path, result: Path
) -> None:
    items = [
        item
        for item in tested_items(test, directions)
        if item.category == CATEGORIES[0] and item.speaker_gender and item.wrong_reference
    ]
    searcher = load_searcher(translator, decoding.beam, decoding.precision)
    answers: dict[str, list[bool]] = defaultdict(list)
    for own in by_direction(items).values():
        for metric, values in tag_reactions(searcher, own).items():
            answers[metric] += values
    rows = summarise([_shares(items, answers, bootstrap)]) if items else []
    write_table(result, COLUMNS["fudge_tags"], (row | {"test_set": test.stem} for row in rows))


def _shares(items: Sequence[Item], answers: Mapping[str, Sequence[bool]], bootstrap: Bootstrap) -> Draws:
    """`delta_tag` is the share of items in which the tag decides between the reference and its twin."""
    counts = {metric: np.array(values, dtype=float) for metric, values in answers.items()}
    counts["delta_tag"] = counts["contrastive_right_tag"] - counts["contrastive_wrong_tag"]
    resamples, keys, values = resampling_weights(sentence_groups(items), bootstrap), [], []
    for referent in ("all", *GENDERS):
        rows = [row for row, item in enumerate(items) if referent in ("all", item.speaker_gender)]
        if not rows:
            continue
        for metric, own in counts.items():
            keys.append(Key(referent=referent, metric=metric, n=len(rows)))
            values.append(percent(resamples[:, rows] @ own[rows], resamples[:, rows].sum(1)))
    return Draws(keys, np.stack(values))
