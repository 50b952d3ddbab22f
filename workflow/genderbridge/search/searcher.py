"""What translators of either kind share: batching by length, steering, and never searching twice."""

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import torch
from tqdm import tqdm

from genderbridge.core.device import DTYPES, batch_memory, device_name, pick_device
from genderbridge.core.errors import UserError
from genderbridge.core.settings import MAX_SUBWORDS
from genderbridge.nmt.model.packing import Packed
from genderbridge.nmt.model.products import through_onednn
from genderbridge.search.beam import Stepper, beam_search
from genderbridge.search.guidance import GuidedScorer, Steering
from genderbridge.search.lattice import Ids, Lattice, WithinLattice
from genderbridge.search.workers import mapped, worker_count

# Source tokens per batch, with padding, times the beam. Large batches keep the matrix units busy as sentences finish.
_BATCH_TOKENS = {"cpu": 16_000, "cuda": 400_000}
_FEWEST_ROWS_PER_WORKER = 32


class Request(NamedTuple):
    """All that one search's result depends on."""

    source: Ids
    target: str
    steering: Steering | None
    lattice: Lattice


class Searcher(ABC):
    """A translator from ids to ids. A subclass supplies the network and its vocabulary."""

    precision: str
    patience = 1  # see `beam_search`

    def __init__(self, beam: int) -> None:
        self.device, self.beam = pick_device(), beam
        self.batch_tokens = _BATCH_TOKENS[self.device.type] // beam
        self.batch_bytes = batch_memory(self.device)
        # Test sets repeat sentences, and one first pivot leg serves every target language.
        self._known: dict[Request, Ids] = {}

    @property
    @abstractmethod
    def embedding(self) -> torch.Tensor: ...

    @property
    @abstractmethod
    def cache_width(self) -> int:
        """How many keys' and values' numbers all its layers keep for one token."""

    @property
    @abstractmethod
    def fixed(self) -> object:
        """Its weights, made ready for decoding at the first search. They do not follow later training."""

    @abstractmethod
    def ids(self, sentence: str, language: str, tag: str | None = None) -> Sequence[int]:
        """Ending in EOS. `tag` is a speaker's gender, for a model that was trained with tags."""

    @abstractmethod
    def text(self, ids: Ids, language: str) -> str:
        """The plain sentence that the ids spell."""

    @abstractmethod
    def stepper(self, source: Packed, target: str) -> Stepper:
        """The network, ready to write the first token of a batch's translations into `target`."""

    @property
    def hardware(self) -> str:
        return f"{self.precision} on {device_name(self.device)}"

    def limit(self, source: Ids) -> int:
        """The most tokens that its translation may have."""
        return min(2 * len(source) + 10, MAX_SUBWORDS)

    def forget(self) -> None:
        """Drops the remembered results, so that the next searches run again."""
        self._known.clear()

    def encode(self, sentences: Sequence[str], language: str, tags: Sequence[str | None] = ()) -> list[Ids]:
        """The `ids` of each sentence. One that is too long to translate is refused."""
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
        steerings = [own if own and own.lambda_ else None for own in steerings or [None] * len(sources)]
        fields = zip(sources, steerings, lattices or [()] * len(sources), strict=True)
        requests = [Request(ids, target, steering, lattice) for ids, steering, lattice in fields]
        new = defaultdict(list)
        for request in dict.fromkeys(requests):
            if len(request.source) > 1 and request not in self._known:
                new[request.steering].append(request)
        total = sum(map(len, new.values()))
        workers = worker_count(self.device, most=total * self.beam // _FEWEST_ROWS_PER_WORKER)
        batches = [
            [waiting[row] for row in rows]
            for waiting in new.values()
            for rows in self.batches([request.source for request in waiting], workers)
        ]
        if batches:
            _ = self.fixed  # made here, or each worker would make its own
            with through_onednn(), tqdm(total=total, desc=f"into {target}", leave=False, disable=None, delay=2) as bar:
                for batch, outputs in zip(batches, mapped(self._search_batch, batches, workers), strict=True):
                    self._known |= zip(batch, map(tuple, outputs), strict=True)
                    bar.update(len(batch))
        return [self._known.get(request, request.source) for request in requests]

    def batches(self, sentences: Sequence[Ids], workers: int = 1) -> list[list[int]]:
        """The sentences' places, in batches of similar lengths that fit the memory and give each worker as much."""
        batches = list(self._cut(sentences, math.inf))
        if workers == 1:
            return batches
        count = workers * math.ceil(len(batches) / workers)
        batches = list(self._cut(sentences, sum(map(self.limit, sentences)) / max(1, count)))
        return sorted(batches, key=lambda rows: -sum(self.limit(sentences[row]) for row in rows))

    def _cut(self, sentences: Sequence[Ids], most_steps: float) -> Iterator[list[int]]:
        batch, steps = list[int](), 0
        for row in sorted(range(len(sentences)), key=lambda row: len(sentences[row])):
            room = min(self.batch_tokens / len(sentences[row]), self.batch_bytes / self._bytes(sentences[row]))
            if batch and (len(batch) + 1 > room or steps >= most_steps):
                yield batch
                batch, steps = [], 0
            batch.append(row)
            steps += self.limit(sentences[row])
        if batch:
            yield batch

    def _bytes(self, source: Ids) -> float:
        """At worst, for searching one sentence: a cache with room to spare, and two copies of each beam's scores."""
        slots = 1.5 * self.beam * self.limit(source) + len(source)
        return slots * self.cache_width * DTYPES[self.precision].itemsize + self.beam * self._vocabulary * 8

    @cached_property
    def _vocabulary(self) -> int:
        return len(self.embedding)

    @torch.inference_mode()
    def _search_batch(self, batch: Sequence[Request]) -> list[list[int]]:
        sources, (_, target, steering, lattice) = [request.source for request in batch], batch[0]
        limits = [max(self.limit(r.source), sum(max(map(len, forms)) for forms in r.lattice)) for r in batch]
        stepper = self.stepper(Packed.of(sources, self.device), target)
        if lattice:
            stepper = WithinLattice(stepper, [request.lattice for request in batch])
        scorer = GuidedScorer(steering, len(batch), stepper.eos) if steering else None
        return beam_search(stepper, limits, self.beam, scorer, self.patience)
