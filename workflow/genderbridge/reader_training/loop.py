"""Training the reader's adapter. It resumes after the last whole epoch."""

import logging
import time
from pathlib import Path
from random import Random

import torch

from genderbridge.core.device import fast_precision
from genderbridge.core.files import atomic
from genderbridge.gender.inputs import LineBatch, SubwordTokeniser, batches_by_length
from genderbridge.gender.network import Edits, Network
from genderbridge.reader_training.lessons import Syllabus
from genderbridge.reader_training.targets import Targets, loss

_SUBWORDS_PER_UPDATE = 2048
_WARMUP = 0.05  # of the training


class Epochs:
    def __init__(self, syllabus: Syllabus, subwords: SubwordTokeniser, edits: Edits, seed: int) -> None:
        self._syllabus, self._subwords, self._edits, self._seed = syllabus, subwords, edits, seed

    def batches(self, epoch: int) -> list[tuple[LineBatch, Targets]]:
        random = Random(f"{self._seed} {epoch}")
        lessons = self._syllabus.epoch(random)
        lines = self._subwords.encode([lesson.line for lesson in lessons])
        batches = [
            (LineBatch.of([lines[n] for n in numbers]), Targets.of([lessons[n] for n in numbers], self._edits))
            for numbers in batches_by_length(lines, _SUBWORDS_PER_UPDATE)
        ]
        return random.sample(batches, len(batches))


def train(network: Network, lessons: Epochs, epochs: int, learning_rate: float, state: Path) -> None:
    """`state` is a file that holds the progress of this very training, or does not exist."""
    device = network.classes.weight.device
    precision = fast_precision(device)
    network.encoder.cast_frozen_weights(precision)
    optimiser = torch.optim.AdamW(network.parameters(), learning_rate, betas=(0.9, 0.98), fused=True)
    done = 0
    if state.exists():
        stored = torch.load(state, device, weights_only=True)
        network.load_state_dict(stored["network"])
        optimiser.load_state_dict(stored["optimiser"])
        done = stored["epochs"]
    for epoch in range(done, epochs):
        started, batches, total = time.monotonic(), lessons.batches(epoch), torch.zeros((), device=device)
        for number, (batch, targets) in enumerate(batches):
            progress = (epoch + (number + 1) / len(batches)) / epochs
            optimiser.param_groups[0]["lr"] = learning_rate * min(progress / _WARMUP, (1 - progress) / (1 - _WARMUP))
            with torch.autocast(device.type, torch.bfloat16, precision == torch.bfloat16):
                answers = network(batch)
            value = loss(answers, targets) / _SUBWORDS_PER_UPDATE
            value.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimiser.step()
            optimiser.zero_grad()
            total += value.detach()
        with atomic(state) as target:
            torch.save(
                {"network": network.state_dict(), "optimiser": optimiser.state_dict(), "epochs": epoch + 1}, target
            )
        seconds = time.monotonic() - started
        logging.getLogger(__name__).info(
            f"epoch {epoch + 1} of {epochs}: loss {total / len(batches):.4f}, {len(batches)} updates in {seconds:.0f} s"
        )
