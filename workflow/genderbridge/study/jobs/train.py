"""Trains one model of the grid, and writes its model folder and its learning curve."""

import shutil
from pathlib import Path

from genderbridge.core.device import pick_device
from genderbridge.core.files import read_json
from genderbridge.core.settings import Addition, Architecture, Training
from genderbridge.core.tables import write_table
from genderbridge.nmt.model.folder import CODEC, ModelCard, save_model
from genderbridge.nmt.text.dataset import Sentences
from genderbridge.nmt.training.loop import Trainer
from genderbridge.nmt.training.progress import read_progress
from genderbridge.nmt.training.variants import objective_of
from genderbridge.study.trainings import claim_stamp


def run(
    bridge: str,
    model: str,
    seed: int,
    languages: list[str],
    architecture: Architecture,
    training: Training,
    addition: Addition | None,
    versions: dict[str, str],
    runs: Path,
    data: Path,
    weights: Path,
    history: Path,
    last: Path,
    parent: Path | None = None,
) -> None:
    vocabulary = read_json(data / "counts.json")["vocabulary"]
    card = ModelCard(
        languages=languages, bridge=bridge, variant=model, architecture=architecture, vocabulary=vocabulary
    )
    train, valid = Sentences.load(data / "train"), Sentences.load(data / "valid")
    if addition:
        training = training.model_copy(update={"epochs": addition.epochs})
    settings = [card.model_dump(), training.stamped(), *([addition.model_dump()] if addition else [])]
    basis = [seed, settings, [train.checksum(), valid.checksum()], parent and read_progress(parent).stamp]
    objective = objective_of(card, training, addition, train, valid, seed, pick_device())
    trainer = Trainer(objective, training, runs, claim_stamp(runs, "train", versions, basis), seed)
    trained = trainer.run(parent, f"{bridge}/{model}/{seed}")
    save_model(weights.parent, card, trained, data / CODEC, trainer.progress.hardware)
    shutil.copyfile(trainer.checkpoints.state, last)
    write_table(history, ("step", "epoch", "train_loss", "valid_loss"), trainer.progress.history)
