"""The model sizes, and the real text that every contender gets as the same ids."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from genderbridge.core.device import has_bf16
from genderbridge.core.settings import Architecture, Subwords
from genderbridge.languages.moses import moses
from genderbridge.nmt.model.folder import CODEC, ModelCard
from genderbridge.nmt.text.codec import Codec
from genderbridge.nmt.text.dataset import Integers, Sentences
from genderbridge.nmt.text.symbols import UNKNOWN
from genderbridge.nmt.training.batches import plan_epoch
from genderbridge.testsets.geneval import read_geneval

# No peer has word dropout.
SMALL = Architecture(encoder_layers=3, decoder_layers=3, width=128, feed_forward=512, heads=4, word_dropout=0), 4000
PAPER = Architecture(word_dropout=0), 20_000
LANGUAGES = ["fr", "it"]
PAD, START = UNKNOWN, UNKNOWN + 1  # the text holds neither id
MAX_LENGTH = 512


@dataclass
class Workload:
    shape: Architecture
    vocabulary: int
    corpus: Sentences
    folder: Path  # scratch space that holds the codec
    device: torch.device

    @classmethod
    def of(cls, size: tuple[Architecture, int], data: Path, folder: Path, device: str) -> "Workload":
        """MT-GenEval's French and Italian: Wikipedia sentences, of about 25 words."""
        shape, vocabulary = size
        items = read_geneval(data / "mt-geneval", ["fr-it"])
        sides = [side for item in items for side in zip((item.source, item.reference), LANGUAGES, strict=True)]
        words = Counter(token for text, language in sides for token in moses(language).tokenise(text))
        codec = Codec.learn(words, Counter(), Subwords(merges=vocabulary - 500, vocabulary_threshold=1))
        assert len(codec.pieces) <= vocabulary
        codec.pieces += [f"<spare {number}>" for number in range(vocabulary - len(codec.pieces))]
        codec.save(folder / CODEC)
        corpus = Sentences.of((codec.encode(text, language), LANGUAGES.index(language)) for text, language in sides)
        return cls(shape, vocabulary, corpus, folder, torch.device(device))

    @property
    def card(self) -> ModelCard:
        return ModelCard(
            languages=LANGUAGES, bridge="fr", variant="B", architecture=self.shape, vocabulary=self.vocabulary
        )

    @property
    def precisions(self) -> list[str]:
        """Those worth trying on the device, the likeliest to win first."""
        return ["bf16"] if self.device.type == "cuda" else ["bf16", "fp32"] if has_bf16(self.device) else ["fp32"]

    def batches(self, tokens: int, count: int) -> list[Integers]:
        """Batches of similar lengths, evenly spread from short sentences to long."""
        # A large batch of a small corpus would hold more padding than it does in a real study.
        sources = np.tile(np.arange(len(self.corpus)), -(-tokens // 2048))
        batches = plan_epoch(self.corpus, sources, tokens, False, np.random.default_rng(0))
        batches.sort(key=len)
        return [batches[int((index + 0.5) * len(batches) / count)] for index in range(count)]

    def sources(self, count: int) -> list[tuple[int, ...]]:
        """Distinct sentences, sorted by length."""
        rows = np.random.default_rng(0).permutation(len(self.corpus))
        distinct = dict.fromkeys(tuple(self.corpus.take(row[None])[0].tolist()) for row in rows)
        return sorted(list(distinct)[:count], key=len)

    def padded(self, sentences: list[tuple[int, ...]] | list[Integers]) -> Tensor:
        return torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, sentences)), True, PAD).to(self.device)
