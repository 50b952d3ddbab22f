"""What translators of either kind share: batching by length, steering, and never searching twice."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from tqdm import tqdm

from genderbridge.core.errors import UserError
from genderbridge.core.settings import MAX_SUBWORDS
from genderbridge.nmt.model.device import mixed_precision, pick_device
from genderbridge.nmt.model.packing import Packed
from genderbridge.search.beam import Stepper, beam_search
from genderbridge.search.guidance import Guided, Steering
from genderbridge.search.lattice import Ids, Lattice, WithinLattice

# Source tokens per batch, with padding. Large batches keep the matrix units busy as sentences finish.
_BATCH_TOKENS = {"cpu": 3000, "cuda": 40_000}


class Request(NamedTuple):
    source: Ids
    target: str
    steering: Steering | None
    lattice: Lattice


class Searcher(ABC):
    def __init__(self, beam: int) -> None:
        self.device, self.beam = pick_device(), beam
        self.batch_tokens = _BATCH_TOKENS[self.device.type]
        # Test sets repeat sentences, and one first pivot leg serves every target language.
        self._known: dict[Request, Ids] = {}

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

    def limit(self, source: Ids) -> int:
        """The most tokens that its translation may have."""
        return min(2 * len(source) + 10, MAX_SUBWORDS)

    def forget(self) -> None:
        self._known.clear()

    def encode(self, sentences: Sequence[str], language: str, tags: Sequence[str | None] = ()) -> list[Ids]:
        tags = tags or [None] * len(sentences)
        encoded = [tuple(self.ids(sentence, language, tag)) for sentence, tag in zip(sentences, tags, strict=True)]
        for number, ids in enumerate(encoded, 1):
            if len(ids) > MAX_SUBWORDS:
                raise UserError(f"line {number}: over the limit of {MAX_SUBWORDS} subwords; split it into sentences")
        return encoded

    @torch.inference_mode()
    def search(
        self,
        sources: Sequence[Ids],
        target: str,
        steerings: Sequence[Steering | None] = (),
        lattices: Sequence[Lattice] = (),
    ) -> list[Ids]:
        """A source that is only EOS gives only EOS. With `lattices`, each output stays within its own."""
        steerings = [s if s and s.weight else None for s in steerings or [None] * len(sources)]
        fields = zip(sources, steerings, lattices or [()] * len(sources), strict=True)
        requests = [Request(ids, target, steering, lattice) for ids, steering, lattice in fields]
        new = defaultdict(list)
        for request in dict.fromkeys(requests):
            if len(request.source) > 1 and request not in self._known:
                new[request.steering].append(request)
        with tqdm(total=sum(map(len, new.values())), desc=f"into {target}", leave=False, disable=None, delay=2) as bar:
            for waiting in new.values():
                for rows in self.batches([request.source for request in waiting]):
                    batch = [waiting[row] for row in rows]
                    self._known |= zip(batch, map(tuple, self._search_batch(batch)), strict=True)
                    bar.update(len(batch))
        return [self._known.get(request, request.source) for request in requests]

    def batches(self, sentences: Sequence[Ids]) -> Iterator[list[int]]:
        """The sentences' places, in batches of similar lengths."""
        batch: list[int] = []
        for row in sorted(range(len(sentences)), key=lambda row: len(sentences[row])):
            if batch and (len(batch) + 1) * len(sentences[row]) > self.batch_tokens:
                yield batch
                batch = []
            batch.append(row)
        if batch:
            yield batch

    def _search_batch(self, batch: Sequence[Request]) -> list[list[int]]:
        sources, (_, target, steering, lattice) = [request.source for request in batch], batch[0]
        limits = [max(self.limit(r.source), sum(max(map(len, forms)) for forms in r.lattice)) for r in batch]
        with mixed_precision(self.device):
            stepper = self.stepper(Packed.of(sources, self.device), target)
            if lattice:
                stepper = WithinLattice(stepper, [request.lattice for request in batch])
            scorer = Guided(steering, len(batch), stepper.eos) if steering else None
            return beam_search(stepper, limits, self.beam, scorer)
