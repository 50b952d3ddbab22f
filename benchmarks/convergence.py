"""Whether speed costs quality: validation loss per update, beside a padded model on torch's own layers."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import torch
from tests import reference_model
from torch import Tensor
from torch.nn import functional as F

from benchmarks.workload import Workload
from genderbridge.core.device import tune_process
from genderbridge.core.settings import Training
from genderbridge.nmt.text.dataset import Sentences, translations_of
from genderbridge.nmt.training.loop import Trainer, Update
from genderbridge.nmt.training.objectives import Translation

COLUMNS = ("path", "seed", "step", "valid_loss")
SETTINGS = Training(epochs=1, checkpoints_per_epoch=4, update_tokens=512, learning_rate=0.002, warmup=50)
TRAINING_SENTENCES, VALIDATION_SENTENCES = 1600, 200


class Plain(Translation):
    """It learns in fp32."""

    def backward(self, update: Update) -> tuple[Tensor, int]:
        (rows,) = update
        sources, targets = (
            [self.train.take(row[None])[0].tolist() for row in side] for side in (rows, translations_of(rows))
        )
        languages, rate = self.train.languages[translations_of(rows)].tolist(), self.network.dropout.rate
        logits = reference_model.logits(self.network, sources, targets, languages, dropout=rate).flatten(0, 1)
        loss = F.cross_entropy(logits, reference_model.padded(targets).flatten(), label_smoothing=0.1)
        loss.backward()
        return loss.detach() * sum(map(len, targets)), sum(map(len, targets))


def compare(work: Workload, seeds: int) -> Iterator[dict[str, object]]:
    """Each seed gives both paths the same first weights and batches; their dropout masks differ."""
    tune_process()
    parts = np.arange(TRAINING_SENTENCES), np.arange(len(work.corpus) - VALIDATION_SENTENCES, len(work.corpus))
    train, valid = (Sentences(*work.corpus.take(rows), work.corpus.languages[rows]) for rows in parts)
    for seed, (path, kind) in product(range(1, seeds + 1), {"fast": Translation, "plain": Plain}.items()):
        torch.manual_seed(seed)
        network = work.card.build()
        network.initialise()
        trainer = Trainer(kind(network, train, valid, SETTINGS), SETTINGS, work.folder / f"{path}{seed}", "", seed)
        trainer.run()
        yield from (row | {"path": path, "seed": seed} for row in trainer.progress.history)
