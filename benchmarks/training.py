"""Training: real target tokens per second, on the same batches."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import torch

from benchmarks import peers
from benchmarks.race import OURS, Lap, against_fastest, best_options, race, rate
from benchmarks.workload import START, Workload
from genderbridge.core.device import DTYPES, mixed_precision, pick_device, tune_process
from genderbridge.core.settings import Training
from genderbridge.nmt.model.products import product
from genderbridge.nmt.text.dataset import Integers, translations_of
from genderbridge.nmt.training.loop import Trainer
from genderbridge.nmt.training.objectives import Translation

GPU_PEERS = {"transformers Marian": peers.marian, "nn.Transformer": peers.torch_transformer}
CPU_PEERS = GPU_PEERS | {"eole": peers.eole, "Sockeye": peers.sockeye}
LIMIT, COMPILED = "matrix limit", "genderbridge, compiled"


def compare(case: str, work: Workload, tokens: int, updates: int, rounds: int) -> Iterator[dict[str, object]]:
    on_gpu, batches = work.device.type == "cuda", work.batches(tokens, updates)
    rivals = GPU_PEERS if on_gpu else CPU_PEERS
    contenders = {name: partial(theirs, build, work, batches) for name, build in rivals.items()}
    contenders |= {OURS: partial(ours, work, batches, False), LIMIT: partial(matrix_limit, work, batches)}
    rates = race(contenders | ({COMPILED: partial(ours, work, batches, True)} if on_gpu else {}), rounds)
    yield against_fastest(case, "target tokens/s", rates, *rivals)
    yield against_fastest(f"{case}_limit", "target tokens/s", rates, LIMIT)
    if on_gpu:
        yield against_fastest(f"{case}_compiled", "target tokens/s", rates, *rivals, ours=COMPILED)


def ours(work: Workload, batches: list[Integers], compiled: bool) -> Lap:
    """The loop's own step, which also gathers each batch from the corpus."""
    network, settings = work.card.build(), Training(compile=compiled)
    network.initialise()
    tune_process()
    objective = Translation(network.to(pick_device()), work.corpus, work.corpus, settings)
    trainer = Trainer(objective, settings, work.folder, "", 1)
    return _warmed(work, batches, lambda index: trainer.step([batches[index]], 0))


def theirs(build: Callable[[Workload], peers.Peer], work: Workload, batches: list[Integers]) -> Lap:
    """A peer gets its batches ready-made, the fused Adam that we use, and its best precision and batch size."""
    network, loss = build(work)
    optimiser = torch.optim.Adam(network.to(work.device).train().parameters(), 1e-6, fused=True)

    def sentences(rows: Integers) -> list[Integers]:
        tokens, lengths = work.corpus.take(rows)
        return np.split(tokens, lengths.cumsum()[:-1])

    def stepping(precision: str, parts: int) -> Callable[[int], None]:
        """Each update is taken in `parts` batches."""
        updates = [
            [
                (
                    work.padded(sentences(rows)),
                    work.padded([np.append(START, ids) for ids in sentences(translations_of(rows))]),
                )
                for rows in np.array_split(whole, parts)
            ]
            for whole in batches
        ]

        def step(index: int) -> None:
            for sources, targets in updates[index]:
                with mixed_precision(work.device, precision):
                    value = loss(sources, targets)
                value.backward()
            optimiser.step()
            optimiser.zero_grad()

        return step

    def trial(**options: Any) -> float:
        step = stepping(**options)
        tries = 2 if options["precision"] == work.precisions[0] else 1  # the first meets new shapes, and cold memory
        return max(rate(lambda: step(len(batches) // 2) or 1) for _ in range(tries))

    return _warmed(
        work, batches, stepping(**best_options(build.__name__, trial, precision=work.precisions, parts=[1, 2]))
    )


def matrix_limit(work: Workload, batches: list[Integers]) -> Lap:
    """The tokens whose weights' products would take as long as these large ones, in the fastest precision."""
    tune_process()  # for its allocator settings, since each product makes a new tensor
    shape, on_gpu = work.shape, work.device.type == "cuda"
    rows = np.concatenate(batches)
    source, target = (int(work.corpus.lengths[side].sum()) for side in (rows, translations_of(rows)))
    layer = 4 * shape.width**2 + 2 * shape.width * shape.feed_forward
    cross = shape.decoder_layers * 2 * shape.width**2
    per_source = shape.encoder_layers * layer + cross
    per_target = shape.decoder_layers * layer + cross + shape.width * (work.vocabulary + 2 * shape.width)
    per_token = 3 * (per_source * source / target + per_target)  # the backward pass costs two forward ones
    size, repeats = 8192 if on_gpu else 2048, 10
    first, second = torch.randn(2, size, size).to(work.device, DTYPES[work.precisions[0]])

    def lap() -> float:
        for _ in range(repeats):
            product(first, second)
        return repeats * size**3 / per_token

    lap()
    return lap


def _warmed(work: Workload, batches: list[Integers], step: Callable[[int], None]) -> Lap:
    def lap() -> float:
        for index in range(len(batches)):
            step(index)
        return sum(int(work.corpus.lengths[translations_of(rows)].sum()) for rows in batches)

    lap()  # kernels are picked or compiled for each new shape
    return lap
