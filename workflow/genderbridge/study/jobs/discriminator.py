"""Trains a discriminator, for the grid's guidance or for the FUDGE experiment."""

from collections.abc import Callable, Sequence
from pathlib import Path

from genderbridge.core.device import pick_device
from genderbridge.core.files import checksum
from genderbridge.core.settings import DiscriminatorTraining
from genderbridge.gender.speakers import SPLITS, read_spoken
from genderbridge.nmt.model.discriminator import save_discriminator
from genderbridge.nmt.model.folder import CODEC, WEIGHTS
from genderbridge.nmt.text.codec import Codec
from genderbridge.nmt.training.discrimination import Discrimination, LabelledSentences, new_discriminator
from genderbridge.nmt.training.loop import Trainer
from genderbridge.search.loading import load_searcher
from genderbridge.study.trainings import claim_stamp


def run(
    recipe: DiscriminatorTraining,
    seed: int,
    purpose: str,
    versions: dict[str, str],
    runs: Path,
    labels: Path,
    result: Path,
    data: Path | None = None,
    translator: Path | None = None,
) -> None:
    """On a `translator`'s frozen embeddings, as in the paper; or on its own, for all the models of `data`."""
    encode: Callable[[str, str], Sequence[int]]
    if translator:
        searcher, vocabulary = load_searcher(translator), translator / WEIGHTS
        encode, network = searcher.ids, new_discriminator(searcher.embedding.detach().cpu(), recipe, seed)
    else:
        assert data
        codec, vocabulary = Codec.load(data / CODEC), data / CODEC
        encode, network = codec.encode, new_discriminator(len(codec.pieces), recipe, seed)
    train, valid = (LabelledSentences(read_spoken(labels / purpose, split), encode) for split in SPLITS)
    contents = [checksum(path) for path in (vocabulary, *sorted((labels / purpose).glob("*.tsv")))]
    stamp = claim_stamp(runs, "discriminator", versions, [seed, recipe.model_dump(), contents])
    trainer = Trainer(Discrimination(network.to(pick_device()), train, valid, recipe), recipe, runs, stamp, seed)
    save_discriminator(result, trainer.run(label="discriminator"))
