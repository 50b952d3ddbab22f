"""Decoding with beam 4. The weights are random, so every contender is held to 32 tokens a sentence."""

import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from queue import SimpleQueue
from types import SimpleNamespace
from typing import Any

import torch

from benchmarks import peers
from benchmarks.race import OURS, Lap, against_fastest, best_options, race, rate
from benchmarks.workload import PAD, Workload
from genderbridge.core.device import DTYPES, tune_process
from genderbridge.nmt.model.folder import CODEC, save_model
from genderbridge.search.lattice import Ids
from genderbridge.search.translator import Translator
from genderbridge.search.workers import mapped

BEAM, LENGTH = 4, 32
ENGINES = {"CTranslate2": "float32", "CTranslate2 int8": "int8"}
COARSE = f"{OURS}, in its fastest precision"  # int8 is no default either

Search = Callable[[list[Ids]], int]  # translates one batch, and counts the tokens of its best outputs


def compare(case: str, work: Workload, sentences: int, rounds: int) -> Iterator[dict[str, object]]:
    sources, on_gpu = work.sources(sentences), work.device.type == "cuda"
    rivals = {"transformers generate": generate} | ({} if on_gpu else {"eole": eole})
    contenders = {name: partial(at_its_best, build, work, sources) for name, build in rivals.items()}
    if not on_gpu:
        contenders |= {name: partial(ctranslate2, kind, work, sources) for name, kind in ENGINES.items()}
        contenders[COARSE] = partial(ours, work, sources, work.precisions[0])
    rates = race(contenders | {OURS: partial(ours, work, sources)}, rounds)
    yield against_fastest(case, "sentences/s", rates, *rivals)
    if not on_gpu:
        yield against_fastest(f"{case}_ct2", "sentences/s", rates, "CTranslate2")
        unit = f"sentences/s (ours in {work.precisions[0]})"
        yield against_fastest(f"{case}_int8", unit, rates, "CTranslate2 int8", ours=COARSE)


class FixedLength(Translator):
    def limit(self, source: Ids) -> int:
        return LENGTH


def ours(work: Workload, sources: list[Ids], precision: str = "auto") -> Lap:
    tune_process()
    network = work.card.build()
    network.initialise()
    save_model(work.folder, work.card, network.state_dict(), work.folder / CODEC)
    translator = FixedLength(work.folder, BEAM, precision)
    print(f"  {OURS} decodes in {translator.precision} when set to {precision}", file=sys.stderr)

    def lap() -> float:
        translator.forget()
        return sum(map(len, translator.search(sources, "it"))) / LENGTH

    lap()  # the peers have had their trials
    return lap


def at_its_best(build: Callable[[Workload, str], Search], work: Workload, sources: list[Ids]) -> Lap:
    @cache
    def idle_copies(precision: str, workers: int) -> SimpleQueue[Search]:
        """Each worker needs its own, since a peer keeps its cache in its layers."""
        copies: SimpleQueue[Search] = SimpleQueue()
        for _ in range(workers):
            (search := build(work, precision))(sources[:4])
            copies.put(search)
        return copies

    def lap(chosen: list[Ids], precision: str, size: int, workers: int) -> float:
        copies = idle_copies(precision, workers)

        def search(batch: list[Ids]) -> int:
            tokens = (own := copies.get())(batch)
            copies.put(own)
            return tokens

        batches = [chosen[start : start + size] for start in range(0, len(chosen), size)]
        return sum(mapped(search, batches, workers)) / LENGTH

    def trial(precision: str, size: int, workers: int) -> float:
        idle_copies(precision, workers)
        return rate(partial(lap, middle(sources, max(size * workers, len(sources) // 4)), precision, size, workers))

    workers = [1] if work.device.type == "cuda" else worker_counts()
    options = best_options(build.__name__, trial, precision=work.precisions, workers=workers, size=batch_sizes(sources))
    return partial(lap, sources, **options)


def middle(sources: list[Any], count: int) -> list[Any]:
    return sources[max(0, len(sources) - count) // 2 :][:count]


def batch_sizes(sources: list[Ids]) -> list[int]:
    return [size for size in (2**power for power in range(4, 13)) if len(sources) / 16 <= size <= len(sources)]


def worker_counts() -> list[int]:
    """One for each core, or one on all the cores."""
    return sorted({torch.get_num_threads(), 1}, reverse=True)


def generate(work: Workload, precision: str) -> Search:
    model = peers.marian(work)[0].to(work.device, DTYPES[precision]).eval()

    @torch.inference_mode()
    def search(batch: list[Ids]) -> int:
        padded = work.padded(batch)
        lengths = {"min_new_tokens": LENGTH, "max_new_tokens": LENGTH}
        return model.generate(padded, attention_mask=padded != PAD, num_beams=BEAM, **lengths)[:, 1:].numel()

    return search


def eole(work: Workload, precision: str) -> Search:
    from eole.config.run import PredictConfig
    from eole.predict import GNMTGlobalScorer, Translator

    model, vocabularies, model_config = peers.eole_parts(work)
    # Checking these settings would need a saved model.
    lengths = {"min_length": LENGTH, "max_length": LENGTH, "max_length_ratio": 0}
    config = PredictConfig.model_construct(beam_size=BEAM, self_attn_backend="pytorch", **lengths)
    translator = Translator(
        model.to(DTYPES[precision]).eval(), vocabularies, config, model_config, -1, GNMTGlobalScorer.from_config(config)
    )
    translator._log = lambda message: None

    def search(batch: list[Ids]) -> int:
        padded = work.padded(batch)
        results = translator.predict_batch({"src": padded, "srclen": (padded != PAD).sum(1)}, False)
        return sum(len(outputs[0]) for outputs in results["predictions"])

    return search


def ctranslate2(kind: str, work: Workload, sources: list[Ids]) -> Lap:
    from ctranslate2 import Translator
    from ctranslate2.converters.transformers import MarianMTLoader

    # Marian's converter takes the last word for padding, and drops it.
    words = {str(index): index for index in range(work.vocabulary - 1)} | {"<pad>": work.vocabulary - 1}
    tokeniser = SimpleNamespace(get_vocab=words.copy, eos_token="0", unk_token="1")
    spec, folder = MarianMTLoader()(peers.marian(work)[0], tokeniser), work.folder / kind
    spec.validate()
    spec.optimize(kind)
    folder.mkdir(exist_ok=True)
    spec.save(str(folder))

    @cache
    def translator(workers: int) -> Translator:
        threads = {"inter_threads": workers, "intra_threads": torch.get_num_threads() // workers}
        return Translator(str(folder), compute_type=kind, **threads)

    def lap(chosen: list[Ids], size: int, workers: int) -> float:
        options = {"min_decoding_length": LENGTH, "max_decoding_length": LENGTH, "max_batch_size": size}
        results = translator(workers).translate_batch(
            [list(map(str, ids)) for ids in chosen], beam_size=BEAM, **options
        )
        return sum(len(result.hypotheses[0]) for result in results) / LENGTH

    def trial(size: int, workers: int) -> float:
        lap(sources[:4], 2, workers)
        return rate(partial(lap, middle(sources, max(size * workers, len(sources) // 2)), size, workers))

    return partial(
        lap, sources, **best_options(f"CTranslate2 {kind}", trial, workers=worker_counts(), size=batch_sizes(sources))
    )
