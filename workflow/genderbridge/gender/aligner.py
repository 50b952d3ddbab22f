"""Finding a source's words in its translation, by the untuned encoder's states (Jalili Sabet et al. 2020)."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

from genderbridge.core.device import fast_precision
from genderbridge.gender.encoder import Encoder
from genderbridge.gender.forms import Span, spans_of
from genderbridge.gender.inputs import Line, LineBatch, SubwordTokeniser, batches_by_length

_LAYERS = 8  # where the languages are most alike
_SUBWORDS_PER_BATCH = 1024
_SHARPNESS = 0.05
_DISTANCE_COST = 0.1  # of likeness, from one end of a sentence to the other


class Aligner:
    def __init__(self, encoder_folder: Path, subwords: SubwordTokeniser) -> None:
        self._subwords = subwords
        with torch.random.fork_rng([]):
            self._encoder = Encoder(encoder_folder, _LAYERS, rank=0).eval()
        self._encoder.merge_adapters()
        self._encoder.to(fast_precision(torch.device("cpu")))

    def counterparts(
        self, sources: Sequence[str], spans: Sequence[Span], outputs: Sequence[str], source: str, target: str
    ) -> Iterator[tuple[Span, float] | None]:
        """The word of each output that stands for the span of its source, and how sure that is."""
        sides = zip(spans, self._words(sources, source), self._words(outputs, target), strict=True)
        for (first, last), (source_spans, source_states), (output_spans, output_states) in sides:
            rows = [row for row, (start, end) in enumerate(source_spans) if start < last and first < end]
            if rows and output_spans:
                sureness, place = _links(source_states, output_states)[rows].sum(0).max(0)
                yield output_spans[place], float(sureness)
            else:
                yield None

    @torch.inference_mode()
    def _words(self, texts: Sequence[str], language: str) -> list[tuple[list[Span], Tensor]]:
        """Each text's words, with the mean state of each word's subwords."""
        lines = [Line(language, text, spans) for text in dict.fromkeys(texts) if (spans := spans_of(text, language))]
        encoded, found = self._subwords.encode(lines), {}
        for places in batches_by_length(encoded, _SUBWORDS_PER_BATCH):
            batch = LineBatch.of([encoded[place] for place in places])
            for place, states in zip(places, self._encoder(batch.ids).float(), strict=True):
                sums, (first, last) = states.cumsum(0), torch.from_numpy(encoded[place].subwords.T)
                means = (sums[last] - sums[first - 1]) / (last - first + 1).clamp(1)[:, None]
                found[lines[place].text] = lines[place].spans, means
        return [found.get(text, ([], torch.empty(0))) for text in texts]


def _links(source: Tensor, target: Tensor) -> Tensor:
    """Two words are linked as far as each prefers the other."""
    source, target = (F.normalize(states - states.mean(0)) for states in (source, target))
    distance = (torch.linspace(0, 1, len(source))[:, None] - torch.linspace(0, 1, len(target))).abs()
    likeness = (source @ target.T - _DISTANCE_COST * distance) / _SHARPNESS
    return likeness.softmax(0) * likeness.softmax(1)
