"""`hf:google-t5/t5-small` against its own `generate`, on MT-GenEval's English."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

import genderbridge as gb
from benchmarks.decoding import middle
from benchmarks.race import OURS, Lap, against_fastest, best_options, race, rate
from genderbridge.core.device import tune_process
from genderbridge.core.files import write_lines
from genderbridge.core.hub import model_folder
from genderbridge.core.lines import read_lines

MODEL, PEER = "google-t5/t5-small", "transformers generate"
SENTENCES, BEAM = 200, 4


def compare(data: Path, scratch: Path, rounds: int) -> Iterator[dict[str, object]]:
    sources = gb.load_test_set("mt-geneval", "en-fr", data=data).sources
    sentences = sorted(sources[:: len(sources) // SENTENCES][:SENTENCES], key=len)
    paths = [scratch / "ours.txt", scratch / "theirs.txt"]
    rates = race({OURS: partial(ours, sentences, paths[0]), PEER: partial(generate, sentences, paths[1])}, rounds)
    yield against_fastest("translate_hf", "sentences/s", rates, PEER)
    equal = sum(first == second for first, second in zip(*map(read_lines, paths), strict=True))
    yield against_fastest("translate_hf_equal", "outputs", {OURS: equal, PEER: len(sentences)}, PEER)


def ours(sentences: list[str], path: Path) -> Lap:
    tune_process()
    system = gb.load_system(f"hf:{MODEL}", beam=BEAM)
    system.translate(sentences[:4], "en-fr")

    def lap() -> float:
        system.forget()
        write_lines(path, system.translate(sentences, "en-fr"))
        return len(sentences)

    return lap


def generate(sentences: list[str], path: Path) -> Lap:
    folder = model_folder(MODEL)
    model, tokenizer = AutoModelForSeq2SeqLM.from_pretrained(folder).eval(), AutoTokenizer.from_pretrained(folder)

    @torch.inference_mode()
    def translations(chosen: list[str], size: int) -> Iterator[str]:
        for start in range(0, len(chosen), size):
            texts = [f"translate English to French: {text}" for text in chosen[start : start + size]]
            batch = tokenizer(texts, padding=True, return_tensors="pt")
            outputs = model.generate(**batch, num_beams=BEAM, max_length=3 * batch.input_ids.shape[1] + 33)
            yield from tokenizer.batch_decode(outputs, skip_special_tokens=True)

    def lap(chosen: list[str], size: int) -> float:
        write_lines(path, translations(chosen, size))
        return len(chosen)

    def trial(size: int) -> float:
        return rate(partial(lap, middle(sentences, max(32, size)), size))

    lap(sentences[:4], 4)
    return partial(lap, sentences, **best_options("generate", trial, size=[8, 16, 32, 64]))
