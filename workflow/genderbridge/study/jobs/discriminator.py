from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from genderbridge.core import settings
from genderbridge.core.files import checksum, fingerprint
from genderbridge.gender.speakers import SPLITS, read_spoken
from genderbridge.nmt.model.device import pick_device
from genderbridge.nmt.model.discriminator import Discriminator, save_discriminator
from genderbridge.nmt.model.folder import CODEC, WEIGHTS
from genderbridge.nmt.text.codec import Codec
from genderbridge.nmt.training.discrimination import Discrimination, Examples
from genderbridge.nmt.training.loop import Trainer
from genderbridge.systems.loading import load_searcher


def run(
    recipe: settings.Discriminator,
    seed: int,
    purpose: str,
    code: str,
    labels: Path,
    result: Path,
    data: Path | None = None,
    translator: Path | None = None,
) -> None:
    """On a `translator`'s frozen embeddings, as in the paper; or on its own, for all the models of `data`."""
    encode: Callable[[str, str], Sequence[int]]
    if translator:
        searcher, basis = load_searcher(translator), translator / WEIGHTS
        encode, embedding = searcher.ids, searcher.embedding.detach().cpu()
        torch.manual_seed(seed)
    else:
        assert data
        codec, basis = Codec.load(data / CODEC), data / CODEC
        torch.manual_seed(seed)
        encode, embedding = codec.encode, torch.randn(len(codec.pieces), recipe.width)
    # Translators' embeddings differ a hundredfold in scale, and a learned one does best from small.
    embedding = embedding / embedding.std() * (1 if translator else 0.1)
    model = Discriminator(embedding, recipe.layers, recipe.width, recipe.dropout, frozen=bool(translator))
    train, valid = (Examples(read_spoken(labels / purpose, split), encode) for split in SPLITS)
    contents = [checksum(path) for path in (basis, *sorted((labels / purpose).glob("*.tsv")))]
    stamp = fingerprint([code, seed, recipe.model_dump(), contents])
    trainer = Trainer(Discrimination(model.to(pick_device()), train, valid, recipe), recipe, result.parent, stamp, seed)
    save_discriminator(result, trainer.run(label="discriminator"))
