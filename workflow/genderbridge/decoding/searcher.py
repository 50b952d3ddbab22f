"""What translators of either kind share: batching by length, steering, and never searching twice."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence

import torch
from tqdm import tqdm

from genderbridge.decoding.beam import Stepper, beam_search
from genderbridge.decoding.guidance import Guided, Steering
from genderbridge.errors import UserError
from genderbridge.model.device import mixed_precision, pick_device
from genderbridge.model.packing import Packed
from genderbridge.settings import MAX_SUBWORDS

# Source tokens per batch, with padding. Large batches keep the matrix units busy as sentences finish.
_BATCH_TOKENS = {"cpu": 3000, "cuda": 40_000}

Ids = tuple[int, ...]


class Searcher(ABC):
    def __init__(self, beam: int) -> None:
        self.device, self.beam = pick_device(), beam
        self.batch_tokens = _BATCH_TOKENS[self.device.type]
        # Test sets repeat sentences, and one first pivot leg serves every target language.
        self._known: dict[tuple[Ids, str, Steering | None], Ids] = {}

    @property
    @abstractmethod
    def embedding(self) -> torch.Tensor: ...

    @abstractmethod
    def ids(self, sentence: str, language: str, tag: str | None = None) -> Sequence[int]:
        """Ending in EOS. `tag` is a speaker's gender, for a model that was trained with tags."""

    @abstractmethod
    def text(self, ids: Ids, language: str) -> str: ...

    @abstractmethod
    def stepper(self, source: Packed, target: str) -> Stepper: ...

    def encode(self, sentences: Sequence[str], language: str, tags: Sequence[str | None] = ()) -> list[Ids]:
        tags = tags or [None] * len(sentences)
        encoded = [tuple(self.ids(sentence, language, tag)) for sentence, tag in zip(sentences, tags, strict=True)]
        for number, ids in enumerate(encoded, 1):
            if len(ids) > MAX_SUBWORDS:
                raise UserError(f"line {number}: over the limit of {MAX_SUBWORDS} subwords; split it into sentences")
        return encoded

    @torch.inference_mode()
    def search(self, sources: Sequence[Ids], target: str, steerings: Sequence[Steering | None] = ()) -> list[Ids]:
        """A source that is only EOS gives only EOS."""
        steerings = [s if s and s.weight else None for s in steerings or [None] * len(sources)]
        keys = [(ids, target, steering) for ids, steering in zip(sources, steerings, strict=True)]
        new = defaultdict(list)
        for key in dict.fromkeys(keys):
            if len(key[0]) > 1 and key not in self._known:
                new[key[2]].append(key[0])
        with tqdm(total=sum(map(len, new.values())), desc=f"into {target}", leave=False, disable=None, delay=2) as bar:
            for steering, waiting in new.items():
                for batch in self.batches(waiting):
                    for ids, output in zip(batch, self._search_batch(batch, target, steering), strict=True):
                        self._known[ids, target, steering] = tuple(output)
                    bar.update(len(batch))
        return [self._known.get(key, key[0]) for key in keys]

    def batches(self, sentences: Sequence[Ids]) -> Iterator[list[Ids]]:
        batch: list[Ids] = []
        for ids in sorted(sentences, key=len):
            if batch and (len(batch) + 1) * len(ids) > self.batch_tokens:
                yield batch
                batch = []
            batch.append(ids)
        if batch:
            yield batch

    def _search_batch(self, batch: Sequence[Ids], target: str, steering: Steering | None) -> list[list[int]]:
        limits = [min(2 * len(ids) + 10, MAX_SUBWORDS) for ids in batch]
        with mixed_precision(self.device):
            stepper = self.stepper(Packed.of(batch, self.device), target)
            return beam_search(
                stepper, limits, self.beam, Guided(steering, len(batch), stepper.eos) if steering else None
            )
