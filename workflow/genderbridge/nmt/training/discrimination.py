"""The discriminator's objective: every prefix carries its sentence's label."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from genderbridge.core.device import to_device
from genderbridge.core.settings import DiscriminatorTraining
from genderbridge.gender.speakers import NEUTRAL, Spoken
from genderbridge.nmt.model.discriminator import Discriminator
from genderbridge.nmt.model.packing import Packed
from genderbridge.nmt.text.dataset import Integers, Sentences
from genderbridge.nmt.training.batches import sentence_batches
from genderbridge.nmt.training.loop import Objective, Update

_FEMININE_SHARE = {"feminine": 1.0, "masculine": 0.0, NEUTRAL: 0.5}


class LabelledSentences:
    """Sentences as ids, each with the probability of a female speaker that it should be given."""

    def __init__(self, spoken: Sequence[Spoken], encode: Callable[[str, str], Sequence[int]]) -> None:
        self.sentences = Sentences.of((encode(sentence.text, sentence.language), 0) for sentence in spoken)
        self.labels = np.array([_FEMININE_SHARE[sentence.gender] for sentence in spoken], dtype=np.float32)


class Discrimination(Objective):
    def __init__(
        self, network: Discriminator, train: LabelledSentences, valid: LabelledSentences, recipe: DiscriminatorTraining
    ) -> None:
        self.network, self.train, self.valid, self.recipe = network, train, valid, recipe
        self.modules = nn.ModuleDict({"model": network})
        self.optimisers = {"model": torch.optim.Adam(network.parameters(), fused=True)}

    def plan(self, random: np.random.Generator) -> list[Update]:
        return [[rows] for rows in sentence_batches(self.train.sentences.lengths, self.recipe.batch_sentences, random)]

    def backward(self, update: Update) -> tuple[Tensor, int]:
        loss, tokens = self._loss(self.train, update[0])
        (loss / tokens).backward()
        return loss.detach(), tokens

    def validate(self) -> float:
        lengths = self.valid.sentences.lengths
        batches = sentence_batches(lengths, self.recipe.batch_sentences, np.random.default_rng(0))
        return sum(self._loss(self.valid, rows)[0].item() for rows in batches) / int(lengths.sum())

    def learning_rate(self, step: int, done: float) -> float:
        return self.recipe.learning_rate

    def _loss(self, examples: LabelledSentences, rows: Integers) -> tuple[Tensor, int]:
        device = self.network.output.weight.device
        batch = Packed(*examples.sentences.take(rows), device)
        logits = batch.unpad(self.network(batch.padded_tokens())).squeeze(1)
        labels = to_device(examples.labels[rows], device)[batch.rows]
        return F.binary_cross_entropy_with_logits(logits, labels, reduction="sum"), len(logits)


def new_discriminator(embedding: Tensor | int, recipe: DiscriminatorTraining, seed: int) -> Discriminator:
    """`embedding` is a translator's, which stays frozen as in the paper; or a vocabulary's size, to learn one."""
    torch.manual_seed(seed)
    frozen = not isinstance(embedding, int)
    if isinstance(embedding, int):
        embedding = torch.randn(embedding, recipe.width)
    # Translators' embeddings differ a hundredfold in scale, and a learned one does best from small.
    embedding = embedding / embedding.std() * (1 if frozen else 0.1)
    return Discriminator(embedding, recipe.layers, recipe.width, recipe.dropout, frozen)
