"""How large a study is, in updates and on disk."""

import math
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np

from genderbridge.core.errors import UserError
from genderbridge.core.settings import Architecture, Study
from genderbridge.corpora.sizes import Amount, approximate_amount
from genderbridge.nmt.demo.synthetic import training_lines
from genderbridge.study.trainings import planned_trainings, trained_variants

_SUBWORDS_PER_WORD = 1.4
_DEMO_WORDS_PER_PAIR = 9
# In copies of the weights: the model and the stored mean, and twice the state with Adam's two moments.
_COPIES, _BYTES_PER_WEIGHT = 8, 4
_BYTES_PER_TOKEN = 16  # the filtered, split and encoded text
_MT5_SMALL_WEIGHTS = 70_000_000  # once trimmed
_SHARES_UP_TO_WIDTH = 256
# Saying what is wrong with a file is left to the job that reads it.
_UNREADABLE = (OSError, EOFError, UserError, ValueError, zipfile.BadZipFile, zlib.error)


def is_small(study: Study) -> bool:
    """Whether several of its translators fit on one GPU, which one alone would leave mostly idle."""
    return not study.fudge.pretrained and study.model.width <= _SHARES_UP_TO_WIDTH


def described_size(study: Study) -> str:
    """Estimated from the corpus's files, before anything has run."""
    count = len(planned_trainings(study))
    trainings = f"{count} trainings" if count > 1 else "1 training"
    if pretrained := study.fudge.pretrained:
        amount = _amount(study, *study.fudge.directions[0].split("-"))
        pairs = 2 * pretrained.training.epochs * (amount.pairs if amount else 0)
        work = f"up to about {_round(pairs / pretrained.training.batch_sentences)} updates of the two translators"
        disk = 2.0 * _COPIES * _BYTES_PER_WEIGHT * _MT5_SMALL_WEIGHTS
        return f"Size: {trainings}, {work}, and about {_bytes(disk)} on disk with mT5-small."
    tokens = {bridge: _estimated_tokens(study, bridge) for bridge in study.bridges}
    models = len(study.bridges) * len(trained_variants(study)) * len(study.seeds)
    weights = models * weight_count(study.model, study.subwords.merges)
    disk = _COPIES * _BYTES_PER_WEIGHT * weights + _BYTES_PER_TOKEN * sum(tokens.values())
    is_known = all(tokens.values())
    updates = _updates(study, tokens if is_known else dict.fromkeys(tokens, 1e6 * _SUBWORDS_PER_WORD))
    work = f"up to about {_round(sum(updates.values()))} updates of the grid's models"
    work += "" if is_known else " for each million words that a bridge's text turns out to have"
    return f"Size: {trainings}, {work}, and about {_bytes(disk)} on disk."


def counted_updates(study: Study, results: Path) -> dict[str, int]:
    """For each model whose text is prepared, by its folder in the store: its updates, if it does not stop early."""
    paths = {bridge: results / "work" / "encoded" / bridge / "train" / "lengths.npy" for bridge in study.bridges}
    tokens = {}
    for bridge, path in paths.items():
        with suppress(*_UNREADABLE):
            tokens[bridge] = float(np.load(path, mmap_mode="r").sum(dtype=np.int64))
    return _updates(study, tokens)


def _updates(study: Study, tokens: dict[str, float]) -> dict[str, int]:
    return {
        f"models/{bridge}/{variant}/{seed}": math.ceil(count / study.training.update_tokens) * _epochs(study, variant)
        for bridge, count in tokens.items()
        for variant in trained_variants(study)
        for seed in study.seeds
    }


def weight_count(shape: Architecture, vocabulary: int) -> int:
    """Those of the matrices, which are nearly all."""
    attention, feed_forward = 4 * shape.width**2, 2 * shape.width * shape.feed_forward
    layers = shape.encoder_layers * (attention + feed_forward) + shape.decoder_layers * (2 * attention + feed_forward)
    return layers + shape.width * (vocabulary + 2 * shape.width)


def _epochs(study: Study, variant: str) -> int:
    return (study.continuation.of(variant) or study.training).epochs


def _estimated_tokens(study: Study, bridge: str) -> float:
    """The target tokens of an epoch, or 0 while the corpus is not there."""
    tokens = 0.0
    for language in set(study.languages) - {bridge}:
        if not (amount := _amount(study, bridge, language)):
            return 0
        kept = min(1, study.splits.max_pairs.get(language, amount.pairs) / amount.pairs)
        tokens += kept * (_SUBWORDS_PER_WORD * amount.words + 2 * amount.pairs)  # each side ends in EOS
    return tokens


def _amount(study: Study, first: str, second: str) -> Amount | None:
    assert study.corpus
    if Path(study.corpus.path).is_relative_to(study.demo_folder):
        return Amount(pairs := training_lines(study.grammar), pairs * _DEMO_WORDS_PER_PAIR)
    try:
        amount = approximate_amount(study.corpus, first, second)
    except _UNREADABLE:
        return None
    return amount if amount.pairs else None


def _round(number: float) -> str:
    return f"{float(f'{number:.2g}'):,.0f}"


def _bytes(count: float) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{_round(max(1, count / 1e6))} MB"
