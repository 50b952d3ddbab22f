"""Guided decoding with a trained model, against re-reading each prefix, and against no guidance."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

from benchmarks.race import OURS, Lap, against_fastest, best_options, race, rate
from genderbridge.core.device import tune_process
from genderbridge.core.items import read_items
from genderbridge.core.settings import DiscriminatorTraining
from genderbridge.nmt.model.discriminator import load_discriminator
from genderbridge.nmt.model.packing import Packed
from genderbridge.search.beam import beam_search
from genderbridge.search.guidance import CANDIDATES, Guide, Steering
from genderbridge.search.lattice import Ids
from genderbridge.search.translator import Translator
from genderbridge.study.jobs import discriminator as discriminator_job
from genderbridge.study.resolve import load_study

MODEL = "models/en/B/1"
WEIGHT = 2
REREAD_SENTENCES = 8


def compare(results: Path, scratch: Path, rounds: int) -> Iterator[dict[str, object]]:
    """`results` is a tatoeba study's folder. Both discriminators learn on its model's embeddings."""
    recipes = {
        "fudge": DiscriminatorTraining(epochs=1),
        "fudge_small": load_study({"study": "tatoeba"}).fudge.discriminator,
    }
    for case, recipe in recipes.items():
        path = scratch / case / "discriminator.safetensors"
        discriminator_job.run(
            recipe, 1, "fudge", {}, path.parent, results / "work" / "speakers", path, translator=results / MODEL
        )
        contenders = {OURS: partial(ours, results, path, WEIGHT), "plain decoding": partial(ours, results, path, 0)}
        rates = race(contenders | {"re-reading": partial(rereading, results, path)}, rounds)
        yield against_fastest(case, "sentences/s", rates, "re-reading")
        yield against_fastest(f"{case}_plain", "sentences/s", rates, "plain decoding")


def _set_up(results: Path, discriminator: Path, weight: float) -> tuple[Translator, list[Ids], Steering]:
    tune_process()
    translator = Translator(results / MODEL)
    items = read_items(results / "work" / "tests" / "tatoeba.jsonl", ["en-it"])
    sources = sorted(set(translator.encode([item.source for item in items], "en")), key=len)
    return (
        translator,
        sources,
        Steering(Guide(load_discriminator(discriminator, translator.device)), "feminine", weight),
    )


def ours(results: Path, discriminator: Path, weight: float) -> Lap:
    translator, sources, steering = _set_up(results, discriminator, weight)

    def lap() -> float:
        translator.forget()
        return len(translator.search(sources, "it", [steering] * len(sources)))

    lap()
    return lap


class Rereading:
    """The paper's scorer: the discriminator reads the whole prefix again for each candidate."""

    def __init__(self, steering: Steering, sentences: int) -> None:
        self.steering, self.prefixes = steering, torch.empty(sentences, 0, dtype=torch.long)

    def candidates(self, log_probs: Tensor, scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
        best, tokens = log_probs.topk(CANDIDATES)
        extended = torch.cat([self.prefixes.repeat_interleave(CANDIDATES, 0), tokens.view(-1, 1)], 1)
        bonus = F.logsigmoid(self.steering.guide.discriminator(extended)[:, -1]).view_as(best)
        totals, places = (scores.view(-1, 1) + best + self.steering.lambda_ * bonus).topk(count)
        return totals, tokens.gather(1, places)

    def advance(self, rows: Tensor, tokens: Tensor) -> None:
        self.prefixes = torch.cat([self.prefixes[rows], tokens[:, None]], 1)


def rereading(results: Path, discriminator: Path) -> Lap:
    translator, sources, steering = _set_up(results, discriminator, WEIGHT)
    expected = dict(zip(sources, translator.search(sources, "it", [steering] * len(sources)), strict=True))
    sample = [sources[int((index + 0.5) * len(sources) / REREAD_SENTENCES)] for index in range(REREAD_SENTENCES)]

    @torch.inference_mode()
    def lap(size: int) -> float:
        for batch in (sample[start : start + size] for start in range(0, len(sample), size)):
            stepper = translator.stepper(Packed.of(batch, translator.device), "it")
            scorer = Rereading(steering, len(batch))
            outputs = beam_search(stepper, list(map(translator.limit, batch)), translator.beam, scorer)
            assert list(map(tuple, outputs)) == [expected[ids] for ids in batch], "the two ways of guiding disagree"
        return len(sample)

    return partial(lap, **best_options("re-reading", lambda size: rate(partial(lap, size)), size=[8, 4, 1]))
