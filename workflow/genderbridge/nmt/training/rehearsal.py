"""A few steps of each kind of training on a tiny fixed task.

Their losses show what the code computes, whatever it looks like. `python -m` with this module's name prints them.
"""

import json
import logging
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from unittest.mock import patch

import torch

from genderbridge.core import settings
from genderbridge.core.items import GENDERS
from genderbridge.core.variants import parent_of
from genderbridge.gender.speakers import NEUTRAL, Spoken
from genderbridge.nmt.model.folder import ModelCard
from genderbridge.nmt.text.dataset import Sentences
from genderbridge.nmt.text.symbols import EOS
from genderbridge.nmt.training.alignment import aligned_embedding
from genderbridge.nmt.training.discrimination import Discrimination, LabelledSentences, new_discriminator
from genderbridge.nmt.training.fine_tuning import FineTuning
from genderbridge.nmt.training.loop import Objective, Trainer
from genderbridge.nmt.training.objectives import FromEnglish
from genderbridge.nmt.training.progress import STATE
from genderbridge.nmt.training.variants import objective_of

_VOCABULARY, _SEED = 24, 1
_CPU = torch.device("cpu")
_ARCHITECTURE = settings.Architecture(
    encoder_layers=3, decoder_layers=2, width=16, feed_forward=24, heads=2, dropout=0.1, word_dropout=0.1
)
_TRAINING = settings.Training(
    epochs=2,
    patience=2,
    checkpoints_per_epoch=2,
    average_best=2,
    update_tokens=60,
    batch_tokens=30,
    learning_rate=0.01,
    warmup=2,
    cooldown=0.5,
    label_smoothing=0.1,
    precision="fp32",
)


def rehearse(recipe: str) -> list[float]:
    """`recipe` is a variant's name, `aligned start`, `from English`, `discriminator` or `fine-tuning`."""
    train, valid = _corpus(16, 0), _corpus(4, 1)
    with tempfile.TemporaryDirectory() as scratch, _quietly():
        folder = Path(scratch)
        if recipe == "aligned start":
            return _aligned_start(_corpus(60, 2))
        if recipe == "discriminator":
            return _discriminators(folder)
        if recipe == "fine-tuning":
            return _fine_tuning(train, valid, folder)
        base = "B" if recipe == "from English" else parent_of(recipe)
        card = ModelCard(
            languages=["en", "fr", "it"], bridge="en", variant=base, architecture=_ARCHITECTURE, vocabulary=_VOCABULARY
        )
        objective = objective_of(card, _TRAINING, None, train, valid, _SEED, _CPU)
        losses = _losses(objective, _TRAINING, folder / "parent")
        if recipe == base:
            return losses
        if recipe == "from English":
            objective = FromEnglish(objective.network, train, valid, _TRAINING)
        else:
            card, addition = card.model_copy(update={"variant": recipe}), settings.Addition(epochs=2, weight=0.5)
            objective = objective_of(card, _TRAINING, addition, train, valid, _SEED, _CPU)
        return _losses(objective, _TRAINING, folder / "child", next(folder.glob(f"parent/*/{STATE}")))


def _losses(objective: Objective, schedule: settings.Schedule, folder: Path, parent: Path | None = None) -> list[float]:
    """Those of each checkpoint, and that of the final model."""
    trainer = Trainer(objective, schedule, folder, "rehearsal", _SEED)
    objective.modules["model"].load_state_dict(trainer.run(parent))
    with torch.no_grad():
        final = objective.validate()
    return [*(row[name] for row in trainer.progress.history for name in ("train_loss", "valid_loss")), final]


def _corpus(pairs: int, seed: int) -> Sentences:
    random, sentences = Random(seed), []
    for number in range(pairs):
        words = [4 + int(10 * random.random()) for _ in range(2 + number % 4)]
        translated = words[1:] if number % 3 == 0 else words
        sentences += [([*words, EOS], 0), ([*(word + 10 for word in translated), EOS], 1 + number % 2)]
    return Sentences.of(sentences)


def _aligned_start(corpus: Sentences) -> list[float]:
    """How alike some subwords start out. A fixed projection stands in for the SVD, whose signs differ by library."""

    def projected(matrix: torch.Tensor, rank: int) -> tuple[torch.Tensor, torch.Tensor, None]:
        return (
            matrix @ (torch.arange(matrix.shape[1] * rank) ** 2 % 7 - 3.0).view(-1, rank),
            1 + torch.arange(rank),
            None,
        )

    torch.manual_seed(_SEED)
    with patch.object(torch, "svd_lowrank", projected):
        embedding = aligned_embedding(corpus, 0, _VOCABULARY, _ARCHITECTURE.width)
    return [float(embedding[word] @ embedding[word + shift]) for word in (4, 7, 9) for shift in (1, 10)]


def _discriminators(folder: Path) -> list[float]:
    spoken = [Spoken("it", (*GENDERS, NEUTRAL)[number % 3], str(7**number), "") for number in range(12)]
    examples = LabelledSentences(spoken, lambda text, _: list(map(int, text)))
    # Dropout between layers draws from a generator that differs between builds of torch.
    shallow = settings.DiscriminatorTraining(
        epochs=2, layers=1, width=8, dropout=0.2, batch_sentences=4, learning_rate=0.02
    )
    deep = shallow.model_copy(update={"layers": 2, "dropout": 0})
    cases: list[tuple[torch.Tensor | int, settings.DiscriminatorTraining]] = [
        (10, shallow),
        (torch.arange(60.0).view(10, 6).sin(), deep),
    ]
    losses = []
    for embedding, recipe in cases:
        objective = Discrimination(new_discriminator(embedding, recipe, _SEED), examples, examples, recipe)
        losses += _losses(objective, recipe, folder / str(recipe.layers))
    return losses


def _fine_tuning(train: Sentences, valid: Sentences, folder: Path) -> list[float]:
    from transformers import MT5Config, MT5ForConditionalGeneration  # an optional extra

    shape = {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2, "dropout_rate": 0}
    model = MT5ForConditionalGeneration(MT5Config.from_dict(shape | {"vocab_size": _VOCABULARY}))
    for weight in model.parameters():  # how transformers starts them is no part of our recipe
        weight.data = (torch.arange(weight.numel()) ** 2 % 101 / 200 - 0.25).view_as(weight) + (weight.dim() == 1)
    recipe = settings.FineTune(epochs=2, batch_sentences=6, learning_rate=0.01)
    return _losses(FineTuning(model, train, valid, recipe), recipe, folder)


@contextmanager
def _quietly() -> Iterator[None]:
    """On one thread, and without a word in the log of the real training."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    logging.disable(logging.INFO)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
        torch.set_num_threads(threads)


if __name__ == "__main__":
    print(json.dumps({recipe: rehearse(recipe) for recipe in sys.argv[1:]}))
