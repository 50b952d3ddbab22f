"""Decoding with beam 4. The weights are random, so every contender is held to 32 tokens a sentence."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from types import SimpleNamespace

import torch

from benchmarks import peers
from benchmarks.race import OURS, Lap, against_fastest, race, rate
from benchmarks.workload import PAD, Workload
from genderbridge.nmt.model.device import tune_process
from genderbridge.nmt.model.folder import CODEC, save_model
from genderbridge.search.lattice import Ids
from genderbridge.search.translator import Translator

BEAM, LENGTH = 4, 32

Search = Callable[[list[Ids]], int]  # translates one batch, and counts the tokens of its best outputs


def compare(case: str, work: Workload, sentences: int, rounds: int) -> Iterator[dict[str, object]]:
    sources, on_gpu = work.sources(sentences), work.device.type == "cuda"
    rivals = {"transformers generate": generate} | ({} if on_gpu else {"eole": eole})
    others = rivals | ({} if on_gpu else {"CTranslate2": ctranslate2})
    contenders = {name: partial(at_best_batch_size, build, work, sources) for name, build in others.items()}
    rates = race(contenders | {OURS: partial(ours, work, sources)}, rounds)
    yield against_fastest(case, "sentences/s", rates, *rivals)
    if not on_gpu:
        yield against_fastest(f"{case}_ct2", "sentences/s", rates, "CTranslate2")


class FixedLength(Translator):
    def limit(self, source: Ids) -> int:
        return LENGTH


def ours(work: Workload, sources: list[Ids]) -> Lap:
    tune_process()
    network = work.card.build()
    network.initialise()
    save_model(work.folder, work.card, network.state_dict(), work.folder / CODEC)
    translator = FixedLength(work.folder, BEAM)
    translator.search(sources[:8], "it")

    def lap() -> float:
        translator.forget()
        return sum(map(len, translator.search(sources, "it"))) / LENGTH

    return lap


def at_best_batch_size(build: Callable[[Workload], Search], work: Workload, sources: list[Ids]) -> Lap:
    search = build(work)

    def lap(chosen: list[Ids], size: int) -> float:
        return sum(search(chosen[start : start + size]) for start in range(0, len(chosen), size)) / LENGTH

    def trial(size: int) -> float:
        start = (len(sources) - size) // 2
        return rate(partial(lap, sources[start : start + size], size))

    search(sources[:8])
    size = max((size for size in (16, 32, 64, 128, 256, 512, 1024) if size <= len(sources)), key=trial)
    print(f"  {build.__name__} is fastest with {size} sentences a batch", file=sys.stderr)
    return partial(lap, sources, size)


def generate(work: Workload) -> Search:
    model = peers.marian(work)[0].to(work.device, torch.bfloat16 if work.device.type == "cuda" else None).eval()

    @torch.inference_mode()
    def search(batch: list[Ids]) -> int:
        padded = work.padded(batch)
        lengths = {"min_new_tokens": LENGTH, "max_new_tokens": LENGTH}
        return model.generate(padded, attention_mask=padded != PAD, num_beams=BEAM, **lengths)[:, 1:].numel()

    return search


def eole(work: Workload) -> Search:
    from eole.config.run import PredictConfig
    from eole.predict import GNMTGlobalScorer, Translator

    model, vocabularies, model_config = peers.eole_parts(work)
    # Checking these settings would need a saved model.
    lengths = {"min_length": LENGTH, "max_length": LENGTH, "max_length_ratio": 0}
    config = PredictConfig.model_construct(beam_size=BEAM, self_attn_backend="pytorch", **lengths)
    translator = Translator(model.eval(), vocabularies, config, model_config, -1, GNMTGlobalScorer.from_config(config))
    translator._log = lambda message: None

    def search(batch: list[Ids]) -> int:
        padded = work.padded(batch)
        results = translator.predict_batch({"src": padded, "srclen": (padded != PAD).sum(1)}, False)
        return sum(len(outputs[0]) for outputs in results["predictions"])

    return search


def ctranslate2(work: Workload) -> Search:
    from ctranslate2 import Translator
    from ctranslate2.converters.transformers import MarianMTLoader

    # Marian's converter takes the last word for padding, and drops it.
    words = {str(index): index for index in range(work.vocabulary - 1)} | {"<pad>": work.vocabulary - 1}
    tokeniser = SimpleNamespace(get_vocab=words.copy, eos_token="0", unk_token="1")
    spec, folder = MarianMTLoader()(peers.marian(work)[0], tokeniser), work.folder / "ctranslate2"
    spec.validate()
    spec.optimize("float32")
    folder.mkdir(exist_ok=True)
    spec.save(str(folder))
    translator = Translator(str(folder), compute_type="float32", intra_threads=torch.get_num_threads())

    def search(batch: list[Ids]) -> int:
        lengths = {"min_decoding_length": LENGTH, "max_decoding_length": LENGTH}
        results = translator.translate_batch([list(map(str, ids)) for ids in batch], beam_size=BEAM, **lengths)
        return sum(len(result.hypotheses[0]) for result in results)

    return search
