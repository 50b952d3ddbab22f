"""The objective for a pretrained translator: AdamW on a cosine schedule, one way only."""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from genderbridge.core.device import mixed_precision, pick_precision
from genderbridge.core.settings import FineTune
from genderbridge.nmt.text.dataset import Integers, Sentences
from genderbridge.nmt.training.batches import Batch, sentence_batches
from genderbridge.nmt.training.loop import Objective, Update

_IGNORED = -100


class FineTuning(Objective):
    def __init__(self, network: Any, train: Sentences, valid: Sentences, recipe: FineTune) -> None:
        self.network, self.train, self.valid, self.recipe = network, train, valid, recipe
        self.precision = pick_precision("auto", network.device, gains=network.device.type == "cuda")
        self.modules = nn.ModuleDict({"model": network})
        self.optimisers = {"model": torch.optim.AdamW(network.parameters(), weight_decay=0, fused=True)}

    def plan(self, random: np.random.Generator) -> list[Update]:
        return [[rows] for rows in self._batches(self.train, random)]

    def backward(self, update: Update) -> tuple[Tensor, int]:
        loss, tokens = self._mean_loss(self.train, update[0])
        loss.backward()
        return loss.detach() * tokens, tokens

    def validate(self) -> float:
        losses = [self._mean_loss(self.valid, rows) for rows in self._batches(self.valid, np.random.default_rng(0))]
        return sum(loss.item() * tokens for loss, tokens in losses) / sum(tokens for _, tokens in losses)

    def learning_rate(self, step: int, done: float) -> float:
        return self.recipe.learning_rate * (1 + math.cos(math.pi * done)) / 2

    def _batches(self, corpus: Sentences, random: np.random.Generator) -> list[Integers]:
        return [2 * pairs for pairs in sentence_batches(corpus.lengths[1::2], self.recipe.batch_sentences, random)]

    def _mean_loss(self, corpus: Sentences, sources: Integers) -> tuple[Tensor, int]:
        batch = Batch.of(corpus, sources, self.network.device)
        labels = batch.target.padded_tokens().masked_fill(~batch.target.is_real, _IGNORED)
        with mixed_precision(self.network.device, self.precision):  # bf16: mT5 overflows in fp16
            output = self.network(batch.source.padded_tokens(), batch.source.is_real, labels=labels, use_cache=False)
        return output.loss, len(batch.target.tokens)
