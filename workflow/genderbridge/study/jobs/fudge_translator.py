"""G and G_t from our own Transformer: B through English, trained on from English, plain or with tags."""

from collections.abc import Iterator
from pathlib import Path

from genderbridge.core.pairs import read_pairs
from genderbridge.core.settings import Subwords, Training
from genderbridge.nmt.model.folder import CODEC, save_model
from genderbridge.nmt.text.dataset import Sentences
from genderbridge.nmt.training.loop import Trainer
from genderbridge.nmt.training.objectives import FromEnglish
from genderbridge.nmt.training.progress import read_progress
from genderbridge.search.translator import Translator
from genderbridge.study.trainings import claim_stamp


def run(
    system: str,
    seed: int,
    directions: list[str],
    training: Training,
    subwords: Subwords,
    versions: dict[str, str],
    weights: Path,
    parent: Path,
    text: Path,
    runs: Path,
    folder: Path,
) -> None:
    translator = Translator(weights.parent, precision="fp32")

    def sentences(split: str) -> Iterator[tuple[list[int], int]]:
        for direction in directions:
            _, target = direction.split("-")
            for english, translation, gender in read_pairs(text / f"{split}.{direction}.tsv"):
                tag = gender if system == "tagged" else None
                sides = translator.ids(english, "en", tag), translator.ids(translation, target)
                if max(map(len, sides)) <= subwords.max_length + 1:
                    yield from zip(sides, map(translator.card.languages.index, ("en", target)), strict=True)

    train, valid = Sentences.of(sentences("train")), Sentences.of(sentences("valid"))
    basis = [training.stamped(), read_progress(parent).stamp, train.checksum(), valid.checksum()]
    stamp = claim_stamp(runs, "fudge_translator", versions, basis)
    trainer = Trainer(FromEnglish(translator.network, train, valid, training), training, runs, stamp, seed)
    trained = trainer.run(parent, system)
    save_model(folder, translator.card, trained, weights.parent / CODEC, trainer.progress.hardware)
