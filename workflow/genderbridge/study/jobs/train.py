import shutil
from pathlib import Path

import torch

from genderbridge.core.files import fingerprint, read_json, write_table
from genderbridge.core.settings import Addition, Architecture, Training
from genderbridge.nmt.model.device import pick_device
from genderbridge.nmt.model.folder import CODEC, Card, save_model
from genderbridge.nmt.text.dataset import Sentences
from genderbridge.nmt.training.alignment import aligned_embedding
from genderbridge.nmt.training.loop import Trainer
from genderbridge.nmt.training.objectives import Adversarial, Similarity, Translation
from genderbridge.nmt.training.state import read_progress


def run(
    bridge: str,
    model: str,
    seed: int,
    languages: list[str],
    architecture: Architecture,
    training: Training,
    addition: Addition | None,
    code: str,
    data: Path,
    weights: Path,
    history: Path,
    last: Path,
    parent: Path | None = None,
) -> None:
    vocabulary = read_json(data / "counts.json")["vocabulary"]
    card = Card(languages=languages, bridge=bridge, variant=model, architecture=architecture, vocabulary=vocabulary)
    torch.manual_seed(seed)
    network = card.build()
    network.initialise()
    train, valid = Sentences.load(data / "train"), Sentences.load(data / "valid")
    if training.align_embeddings and not parent:
        network.embedding.data = aligned_embedding(train, languages.index(bridge), vocabulary, architecture.width)
    if addition:
        training = training.model_copy(update={"epochs": addition.epochs})
    common = network.to(pick_device()), train, valid, training
    objective: Translation
    if addition and model.endswith("AUX"):
        objective = Similarity(*common, addition.weight)
    elif addition and model.endswith("ADV"):
        objective = Adversarial(*common, addition.weight, languages.index(bridge))
    else:
        objective = Translation(*common)

    # The stamp covers contents, not dates: a rerun that changed nothing here finds its model finished.
    settings = [section.model_dump() for section in (card, training, addition) if section]
    contents = [train.checksum(), valid.checksum()]
    stamp = fingerprint([code, seed, settings, contents, parent and read_progress(parent).stamp])
    trainer = Trainer(objective, training, last.parent, stamp, seed)
    save_model(weights.parent, card, trainer.run(parent, f"{bridge}/{model}/{seed}"))
    shutil.copyfile(data / CODEC, weights.parent / CODEC)
    shutil.copyfile(trainer.checkpoints.state, last)
    write_table(history, ("step", "epoch", "train_loss", "valid_loss"), trainer.progress.history)
