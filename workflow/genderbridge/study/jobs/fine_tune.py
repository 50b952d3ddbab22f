"""G and G_t from a trimmed pretrained model."""

from collections.abc import Iterator
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.files import checksum
from genderbridge.core.pairs import read_pairs
from genderbridge.core.settings import FineTune
from genderbridge.nmt.model.folder import WEIGHTS
from genderbridge.nmt.model.pretrained import save_trimmed
from genderbridge.nmt.text.dataset import Sentences
from genderbridge.nmt.training.fine_tuning import FineTuning
from genderbridge.nmt.training.loop import Trainer
from genderbridge.search.pretrained import PretrainedTranslator
from genderbridge.study.trainings import claim_stamp


def run(
    system: str,
    seed: int,
    recipe: FineTune,
    versions: dict[str, str],
    trimmed: Path,
    text: Path,
    runs: Path,
    folder: Path,
) -> None:
    translator = PretrainedTranslator(trimmed)

    def sentences(split: str) -> Iterator[tuple[list[int], int]]:
        for source, target, gender in read_pairs(text / f"{split}.tsv"):
            sides = (
                translator.ids(source, "", gender if system == "tagged" else None),
                translator.ids(target, ""),
            )
            if max(map(len, sides)) <= recipe.max_length:
                yield from zip(sides, (0, 1), strict=True)

    train, valid = Sentences.of(sentences("train")), Sentences.of(sentences("valid"))
    if not (len(train) and len(valid)):
        raise UserError(f"fudge.pretrained.training.max_length: no pair has {recipe.max_length} pieces or fewer")
    basis = [seed, recipe.model_dump(), checksum(trimmed / WEIGHTS), train.checksum(), valid.checksum()]
    stamp = claim_stamp(runs, "fine_tune", versions, basis)
    trainer = Trainer(FineTuning(translator.model, train, valid, recipe), recipe, runs, stamp, seed)
    translator.model.load_state_dict(trainer.run(label=system))
    save_trimmed(folder, translator.model.cpu(), translator.tokenizer)
