"""Translating sentences with a model folder, directly or through a pivot."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from tqdm import tqdm

from genderbridge.decoding.beam import beam_search
from genderbridge.decoding.stepper import TransformerStepper
from genderbridge.errors import UserError
from genderbridge.model.device import mixed_precision, pick_device
from genderbridge.model.folder import CODEC, load_model
from genderbridge.model.packing import Packed
from genderbridge.settings import MAX_SUBWORDS
from genderbridge.text.codec import Codec
from genderbridge.text.symbols import EOS

# Source tokens per batch, with padding. Large batches keep the matrix units busy as sentences finish.
_BATCH_TOKENS = {"cpu": 3000, "cuda": 40_000}

Ids = tuple[int, ...]


@dataclass
class Translation:
    text: str
    pivot: str = ""


class Translator:
    def __init__(self, folder: Path, beam: int = 4) -> None:
        self.device, self.beam = pick_device(), beam
        stored = load_model(folder, self.device)
        self.card, self.network = stored.card, stored.network
        self.codec = Codec.load(folder / CODEC)
        # Test sets repeat sentences, and one first pivot leg serves every target language.
        self._known: dict[tuple[Ids, str], Ids] = {}

    def require_languages(self, *languages: str | None) -> None:
        for language in languages:
            if language is not None and language not in self.card.languages:
                raise UserError(f"this model has no {language!r}; it knows {', '.join(self.card.languages)}")

    def translate(
        self, sentences: Sequence[str], source: str, target: str, via: str | None = None
    ) -> list[Translation]:
        """Cleaned sentences in, one translation each out. An empty sentence stays empty."""
        self.require_languages(source, target, via)
        ids = self.encode(sentences, source)
        pivots = [""] * len(ids)
        if via:
            ids = self.search(ids, via)
            pivots = [self.codec.decode(pivot, via) for pivot in ids]
        texts = (self.codec.decode(output, target) for output in self.search(ids, target))
        return list(map(Translation, texts, pivots))

    def encode(self, sentences: Sequence[str], language: str) -> list[Ids]:
        encoded = [tuple(self.codec.encode(sentence, language)) for sentence in sentences]
        for number, ids in enumerate(encoded, 1):
            if len(ids) > MAX_SUBWORDS:
                raise UserError(
                    f"line {number}: over the limit of {MAX_SUBWORDS} subwords; split it into sentences"
                )
        return encoded

    @torch.inference_mode()
    def encoder_states(self, sources: Sequence[Ids]) -> list[torch.Tensor]:
        states: dict[Ids, torch.Tensor] = {}
        for batch in length_batches(sources, self.device):
            with mixed_precision(self.device):
                encoded = self.network.encode(Packed.of(batch, self.device)).float().cpu()
            states |= zip(batch, encoded.split([len(ids) for ids in batch]), strict=True)
        return [states[ids] for ids in sources]

    @torch.inference_mode()
    def search(self, sources: Sequence[Ids], target: str) -> list[Ids]:
        self._known[(EOS,), target] = (EOS,)
        new = [ids for ids in dict.fromkeys(sources) if (ids, target) not in self._known]
        with tqdm(total=len(new), desc=f"into {target}", leave=False, disable=None, delay=2) as bar:
            for batch in length_batches(new, self.device):
                limits = [min(2 * len(ids) + 10, MAX_SUBWORDS) for ids in batch]
                with mixed_precision(self.device):
                    packed = Packed.of(batch, self.device)
                    stepper = TransformerStepper(self.network, packed, self.card.languages.index(target))
                    outputs = beam_search(stepper, limits, self.beam)
                self._known |= {(ids, target): tuple(out) for ids, out in zip(batch, outputs, strict=True)}
                bar.update(len(batch))
        return [self._known[ids, target] for ids in sources]


def length_batches(sentences: Sequence[Ids], device: torch.device) -> Iterator[list[Ids]]:
    batch: list[Ids] = []
    for ids in sorted(sentences, key=len):
        if batch and (len(batch) + 1) * len(ids) > _BATCH_TOKENS[device.type]:
            yield batch
            batch = []
        batch.append(ids)
    if batch:
        yield batch
