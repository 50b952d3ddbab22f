"""G and G_t from our own Transformer: B through English, trained on from English, plain or with tags."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from genderbridge.core.files import fingerprint
from genderbridge.core.pairs import pair_name, read_pairs
from genderbridge.core.settings import Subwords, Training
from genderbridge.gender.labels import load_reader
from genderbridge.nmt.model.folder import CODEC, save_model
from genderbridge.nmt.text.dataset import Integers, Sentences
from genderbridge.nmt.training.loop import Trainer
from genderbridge.nmt.training.objectives import Translation
from genderbridge.nmt.training.state import read_progress
from genderbridge.systems.trained import Translator


class FromEnglish(Translation):
    def sources(self, corpus: Sentences) -> Integers:
        return np.arange(0, len(corpus), 2)


def run(
    system: str,
    seed: int,
    directions: list[str],
    training: Training,
    subwords: Subwords,
    code: str,
    weights: Path,
    parent: Path,
    text: Path,
    labels: Path,
    state: Path,
    folder: Path,
) -> None:
    translator = Translator(weights.parent)

    def sentences(split: str) -> Iterator[tuple[list[int], int]]:
        for _, target in (direction.split("-") for direction in directions):
            reader, name = load_reader(labels, target), pair_name("en", target)
            for pair in read_pairs(text / f"{split}.{name}.tsv"):
                english, translation = pair if name.startswith("en-") else pair[::-1]
                reading = reader.read_speaker(translation) if system == "tagged" else None
                sides = (
                    translator.ids(english, "en", reading.gender if reading else None),
                    translator.ids(translation, target),
                )
                if max(map(len, sides)) <= subwords.max_length + 1:
                    yield from zip(sides, map(translator.card.languages.index, ("en", target)), strict=True)

    train, valid = Sentences.of(sentences("train")), Sentences.of(sentences("valid"))
    stamp = fingerprint([code, training.model_dump(), read_progress(parent).stamp, train.checksum(), valid.checksum()])
    trainer = Trainer(FromEnglish(translator.network, train, valid, training), training, state / system, stamp, seed)
    save_model(folder, translator.card, trainer.run(parent, system))
    shutil.copyfile(weights.parent / CODEC, folder / CODEC)
