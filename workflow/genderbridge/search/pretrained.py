"""A trimmed T5 or mT5 behind the same beam search."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from genderbridge.core.lines import clean
from genderbridge.nmt.model.packing import Packed
from genderbridge.nmt.model.pretrained import TAGS, load_trimmed, piece_ids
from genderbridge.search.lattice import Ids
from genderbridge.search.searcher import Searcher


class PretrainedStepper:
    def __init__(self, model: Any, source: Packed) -> None:
        self.model, self.eos, self.device = model, model.config.eos_token_id, model.device
        self._is_real = source.is_real
        self._encoded = model.get_encoder()(source.padded_tokens(), self._is_real).last_hidden_state
        self._tokens = torch.full((source.sentences,), model.config.decoder_start_token_id, device=self.device)
        self._cache: Any = None

    def log_probs(self) -> Tensor:
        output = self.model(
            encoder_outputs=(self._encoded,),
            attention_mask=self._is_real,
            decoder_input_ids=self._tokens[:, None],
            cache=self._cache,
            use_cache=True,
        )
        self._cache = output.cache
        return output.logits[:, -1].log_softmax(-1, dtype=torch.float32)

    def advance(self, rows: Tensor, tokens: Tensor, sentences: Tensor | None) -> None:
        self._tokens = tokens
        self._cache.self_attention_cache.reorder_cache(rows)
        if len(rows) != len(self._encoded) or sentences is not None:  # else each row keeps its sentence
            self._cache.cross_attention_cache.reorder_cache(rows)
            self._encoded, self._is_real = self._encoded[rows], self._is_real[rows]


class PretrainedTranslator(Searcher):
    """It translates in the one direction that it was fine-tuned on."""

    def __init__(self, folder: Path, beam: int = 4) -> None:
        super().__init__(beam)
        self.model, self.tokenizer = load_trimmed(folder)
        self.model.to(self.device)
        self.batch_tokens //= 4  # each beam has a copy of its source's keys and values here

    @property
    def embedding(self) -> Tensor:
        return self.model.get_input_embeddings().weight

    def ids(self, sentence: str, language: str, tag: str | None = None) -> list[int]:
        return piece_ids(self.model, self.tokenizer, f"{TAGS[tag]} {sentence}" if tag else sentence)

    def text(self, ids: Ids, language: str) -> str:
        return clean(self.tokenizer.decode(list(ids)))

    def stepper(self, source: Packed, target: str) -> PretrainedStepper:
        return PretrainedStepper(self.model, source)
