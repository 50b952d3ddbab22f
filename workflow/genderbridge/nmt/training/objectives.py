"""The translation objective, and the two additions that make the encoder forget the source language."""

import math

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from genderbridge.core.device import DTYPES, batch_memory, has_flash_attention, pick_precision
from genderbridge.core.settings import Training
from genderbridge.nmt.model.transformer import Transformer
from genderbridge.nmt.text.dataset import Integers, Sentences, translations_of
from genderbridge.nmt.training.batches import Batch, plan_epoch
from genderbridge.nmt.training.loop import Objective, Update
from genderbridge.nmt.training.loss import plain_loss, smoothed_loss

_BF16_FROM_WIDTH = 128  # a narrower model spends too little time on products to gain
_CLASSIFIER_WIDTH = 128
_CLASSIFIER_RATE = 0.01


class Translation(Objective):
    """Label-smoothed cross-entropy on both directions of every pair."""

    both_ways = False

    def __init__(self, network: Transformer, train: Sentences, valid: Sentences, settings: Training) -> None:
        self.network, self.train, self.valid, self.settings = network, train, valid, settings
        self.device = network.embedding.device
        self.precision = pick_precision(settings.precision, self.device, network.width >= _BF16_FROM_WIDTH)
        self.modules = nn.ModuleDict({"model": network})
        self.optimisers = {"model": torch.optim.Adam(network.parameters(), betas=(0.9, 0.98), eps=1e-9, fused=True)}
        if settings.compile:
            for layer in (*network.encoder, *network.decoder):
                layer.compile(dynamic=True)  # no two packed batches have one shape, which also rules out CUDA graphs

    def sources(self, corpus: Sentences) -> Integers:
        """The rows of the corpus that an epoch draws its source sentences from."""
        return np.arange(0, len(corpus), 2 if self.both_ways else 1)

    def plan(self, random: np.random.Generator) -> list[Update]:
        per_update = math.ceil(self.settings.update_tokens / self.settings.batch_tokens)
        tokens = self.settings.update_tokens // per_update
        batches = plan_epoch(self.train, self.sources(self.train), tokens, self.both_ways, random)
        return [batches[start : start + per_update] for start in range(0, len(batches), per_update)]

    def backward(self, update: Update) -> tuple[Tensor, int]:
        batches = [self._batch(self.train, sources) for sources in self._at_once(update)]
        tokens = sum(batch.target.count for batch in batches)
        total = torch.zeros((), device=self.device)
        for batch in batches:
            encoded, states = self._states(batch)
            targets = batch.target.tokens[: batch.target.count]
            loss = smoothed_loss(states, self.network.embedding, targets, self.settings.label_smoothing)
            ((loss + self.penalty(encoded, batch)) / tokens).backward()
            total += loss.detach()
        return total, tokens

    def _at_once(self, update: Update) -> Update:
        """An update as one batch, where that adds no padding and the card has room. Its gradient is the same."""
        attention = self.network.decoder_layers()[0].attention
        if not attention.needs_no_padding(has_flash_attention(self.device), DTYPES[self.precision]):
            return update
        rows = np.concatenate(update)
        tokens = int(np.maximum(self.train.lengths[rows], self.train.lengths[translations_of(rows)]).sum())
        if tokens * self.network.training_bytes_per_token > batch_memory(self.device):
            return update
        firsts = np.concatenate([own[: len(own) // 2] for own in update])
        return [np.concatenate([firsts, translations_of(firsts)]) if self.both_ways else rows]

    def _batch(self, corpus: Sentences, sources: Integers) -> Batch:
        return Batch.of(corpus, sources, self.device, in_bins=self.device.type == "cpu" and self.precision == "bf16")

    def _states(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The encoder's and the decoder's."""
        encoded = self.network.encode(batch.source, DTYPES[self.precision])
        return encoded, self.network.decode(batch.target, batch.target_languages, encoded, batch.source)

    def penalty(self, encoded: Tensor, batch: Batch) -> Tensor | float:
        """Added to the batch's summed loss, before that is divided by the target tokens."""
        return 0.0

    def validate(self) -> float:
        total, tokens, random = 0.0, 0, np.random.default_rng(0)
        sources = self.sources(self.valid)
        for rows in plan_epoch(self.valid, sources, self.settings.batch_tokens, self.both_ways, random):
            batch = self._batch(self.valid, rows)
            states, real = self._states(batch)[1], slice(batch.target.count)
            total += plain_loss(states[real], self.network.embedding, batch.target.tokens[real]).item()
            tokens += batch.target.count
        return total / tokens

    def learning_rate(self, step: int, done: float) -> float:
        warmup, cooldown = self.settings.warmup, self.settings.cooldown
        peak = self.settings.learning_rate or 2 * (self.network.width * warmup) ** -0.5
        cooling = min(1, (1 - done) / cooldown) if cooldown else 1
        return peak * min(step / warmup, (warmup / step) ** 0.5) * cooling


class FromEnglish(Translation):
    """FUDGE's G and G_t: only from the first side of each pair."""

    def sources(self, corpus: Sentences) -> Integers:
        return np.arange(0, len(corpus), 2)


class Auxiliary(Translation):
    """AUX: pulls the mean encodings of a sentence and of its translation together."""

    both_ways = True

    def __init__(
        self, network: Transformer, train: Sentences, valid: Sentences, settings: Training, loss_weight: float
    ) -> None:
        super().__init__(network, train, valid, settings)
        self.loss_weight = loss_weight

    def penalty(self, encoded: Tensor, batch: Batch) -> Tensor:
        first, second = batch.source.mean(encoded.float()).chunk(2)
        # The weight is per target token of one direction, and the batch holds two.
        return 2 * self.loss_weight * (first - second).square().sum()


class Adversarial(Translation):
    """ADV: a classifier learns to tell the bridge's tokens from the rest, and the encoder to foil it."""

    def __init__(
        self,
        network: Transformer,
        train: Sentences,
        valid: Sentences,
        settings: Training,
        loss_weight: float,
        bridge: int,
    ) -> None:
        super().__init__(network, train, valid, settings)
        self.loss_weight, self.bridge = loss_weight, bridge
        self.classifier = self.modules["classifier"] = nn.Sequential(
            nn.Linear(network.width, _CLASSIFIER_WIDTH), nn.ReLU(), nn.Linear(_CLASSIFIER_WIDTH, 2)
        ).to(self.device)
        self.optimisers["classifier"] = torch.optim.Adam(self.classifier.parameters(), _CLASSIFIER_RATE, fused=True)

    def penalty(self, encoded: Tensor, batch: Batch) -> Tensor:
        """Each of the two terms reaches only its own side's weights."""
        real = slice(batch.source.count)
        encoded = encoded[real].float()
        is_bridge = (batch.source_languages == self.bridge).long()[batch.source.rows[real]]
        learning = F.cross_entropy(self.classifier(encoded.detach()), is_bridge, reduction="sum")
        frozen = {name: weight.detach() for name, weight in self.classifier.named_parameters()}
        logits = torch.func.functional_call(self.classifier, frozen, encoded)
        # With two classes, -log(1 - p(true class)) is the cross-entropy of the other one.
        return learning + self.loss_weight * F.cross_entropy(logits, 1 - is_bridge, reduction="sum")
