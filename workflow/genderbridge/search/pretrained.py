"""T5 and mT5 as translators: one that a study has trimmed and fine-tuned, or one from Hugging Face."""

from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from genderbridge.core.device import DTYPES, pick_precision
from genderbridge.core.lines import clean
from genderbridge.core.settings import MAX_SUBWORDS
from genderbridge.nmt.model.packing import Packed
from genderbridge.nmt.model.pretrained import TAGS, load_trimmed, piece_ids
from genderbridge.search.lattice import Ids
from genderbridge.search.searcher import Searcher
from genderbridge.search.t5 import FixedT5, T5Stepper

# A model whose settings for `generate` hold any other has rules that our search lacks.
_PLAIN_SETTINGS = {"bos_token_id", "decoder_start_token_id", "eos_token_id", "pad_token_id", "transformers_version"}
_PLAIN_SETTINGS |= {"_from_model_config", "max_length", "max_new_tokens", "num_beams", "do_sample", "use_cache"}
_PLAIN_SETTINGS |= {"output_attentions", "output_hidden_states"}
_MOST_WEIGHTS_TO_COPY = 1e9


class T5Searcher(Searcher):
    def __init__(self, model: Any, special_ids: Any, beam: int, precision: str) -> None:
        super().__init__(beam)
        self.model, self._start, self._eos = (
            model.to(self.device),
            special_ids.decoder_start_token_id,
            special_ids.eos_token_id,
        )
        self.precision = pick_precision(precision, self.device, gains=self.device.type == "cuda")

    @property
    def embedding(self) -> Tensor:
        return self.model.get_input_embeddings().weight

    @property
    def cache_width(self) -> int:
        return 2 * self.model.config.num_decoder_layers * self.model.config.num_heads * self.model.config.d_kv

    @cached_property
    def fixed(self) -> FixedT5:
        return FixedT5(self.model, DTYPES[self.precision])

    def stepper(self, source: Packed, target: str) -> T5Stepper:
        return T5Stepper(self.fixed, source, self._start, self._eos)


class PretrainedTranslator(T5Searcher):
    """It translates in the one direction that it was fine-tuned on."""

    def __init__(self, folder: Path, beam: int = 4, precision: str = "auto") -> None:
        model, self.tokenizer = load_trimmed(folder)
        super().__init__(model, model.config, beam, precision)

    def ids(self, sentence: str, language: str, tag: str | None = None) -> list[int]:
        return piece_ids(self.model, self.tokenizer, f"{TAGS[tag]} {sentence}" if tag else sentence)

    def text(self, ids: Ids, language: str) -> str:
        return clean(self.tokenizer.decode(list(ids)))


class HubT5(T5Searcher):
    """Finds what the model's own `generate` finds, sooner. `longest` bounds an output, with its start token."""

    def __init__(self, model: Any, tokenizer: Any, beam: int, longest: int) -> None:
        super().__init__(model, model.generation_config, beam, "bf16" if model.dtype == torch.bfloat16 else "fp32")
        self.tokenizer, self.patience, self._longest = tokenizer, beam, min(longest, MAX_SUBWORDS)

    @staticmethod
    def suits(model: Any) -> bool:
        """Whether our search can stand in for this model's `generate`."""
        settings = model.generation_config
        is_plain = settings.to_diff_dict().keys() <= _PLAIN_SETTINGS
        has_ids = isinstance(settings.eos_token_id, int) and isinstance(settings.decoder_start_token_id, int)
        is_t5 = model.config.model_type in ("t5", "mt5")
        return is_t5 and is_plain and has_ids and model.num_parameters() < _MOST_WEIGHTS_TO_COPY

    def ids(self, sentence: str, language: str, tag: str | None = None) -> list[int]:
        return list(self.tokenizer(sentence).input_ids)

    def text(self, ids: Ids, language: str) -> str:
        return str(self.tokenizer.decode(ids, skip_special_tokens=True))

    def limit(self, source: Ids) -> int:
        return min(self._longest - 1, 3 * len(source) + 32)
