"""A Hugging Face translator or chat model, through its own `generate` or a faster search that finds the same."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import torch
import transformers

from genderbridge.core.device import device_name, pick_device
from genderbridge.core.errors import UserError
from genderbridge.core.files import checksum, fingerprint
from genderbridge.core.hub import model_folder
from genderbridge.core.settings import Decoding
from genderbridge.search.pretrained import HubT5
from genderbridge.systems.answers import Answer
from genderbridge.systems.directing import Directions, directions_for
from genderbridge.systems.huggingface_scoring import score_answers
from genderbridge.systems.prompts import without_chatter
from genderbridge.systems.system import Answering, Options

# Source tokens in a batch, with padding, times the beam.
_BATCH_TOKENS = {"cpu": 4000, "cuda": 40_000}
_USUAL_LENGTH = 512
_SENTENCES_AT_ONCE = 512


class HuggingFace(Answering):
    def __init__(self, name: str, model: str, options: Options) -> None:
        super().__init__(name, options)
        self.folder = model_folder(model, options.prefers_cache)
        self.config, self.tokenizer = self._load(transformers.AutoConfig), self._load(transformers.AutoTokenizer)
        self.is_chat = not self.config.is_encoder_decoder
        self.beam = options.beam or (1 if self.is_chat else Decoding().beam)
        self._longest = getattr(self.config, "max_position_embeddings", None) or _USUAL_LENGTH
        # Hugging Face's cache names a folder by its commit.
        files = sorted(path for path in self.folder.iterdir() if path.is_file())
        self._revision = (
            self.folder.name if self.folder.parent.name == "snapshots" else fingerprint(list(map(checksum, files)))
        )
        if self.is_chat:
            self.tokenizer.padding_side = "left"
            self.tokenizer.pad_token = self.tokenizer.pad_token or self.tokenizer.eos_token

    @cached_property
    def model(self) -> Any:
        """Not loaded until something is left to translate."""
        device = pick_device()
        kind = transformers.AutoModelForCausalLM if self.is_chat else transformers.AutoModelForSeq2SeqLM
        with torch.random.fork_rng([]):  # new layers draw from the caller's generator
            return self._load(kind, dtype="auto" if device.type == "cuda" else torch.float32).to(device).eval()

    @cached_property
    def _searcher(self) -> HubT5 | None:
        return HubT5(self.model, self.tokenizer, self.beam, self._longest) if HubT5.suits(self.model) else None

    def describe(self, source: str, target: str) -> dict[str, str]:
        device = pick_device()
        dtype = self.config.dtype if device.type == "cuda" else None
        hardware = {"device": device_name(device), "precision": str(dtype or torch.float32).removeprefix("torch.")}
        return super().describe(source, target) | hardware

    def settings(self, source: str, target: str) -> dict[str, str]:
        directions = self._directions(source, target)
        settings = {"revision": self._revision, "transformers": transformers.__version__, "beam": str(self.beam)}
        return settings | {"prompt": directions.prompt} | ({"codes": directions.codes} if directions.codes else {})

    def objection(self, sentence: str, source: str) -> str:
        is_long = 4 * len(sentence) > self._longest and len(self.tokenizer.tokenize(sentence)) + 16 > self._longest
        return f"over the model's limit of {self._longest} subwords; split it into sentences" if is_long else ""

    def translation_in(self, answer: str, sentence: str, target: str) -> str:
        return (
            without_chatter(answer, sentence, target)
            if self.is_chat
            else super().translation_in(answer, sentence, target)
        )

    def ask(self, sentences: Sequence[str], source: str, target: str) -> Iterator[tuple[str, Answer]]:
        directions = self._directions(source, target)
        encoded = {sentence: self._encode_source(sentence, directions) for sentence in sentences}
        # The longest go first, so that a batch too large for the memory fails at once.
        waiting = sorted(sentences, key=lambda sentence: len(encoded[sentence]))
        while waiting and self._searcher:
            batch, waiting = waiting[-_SENTENCES_AT_ONCE:], waiting[:-_SENTENCES_AT_ONCE]
            found = self._searcher.search([tuple(encoded[sentence]) for sentence in batch], target)
            self._searcher.forget()
            yield from zip(batch, [Answer(self._searcher.text(ids, target)) for ids in found], strict=True)
        budget = _BATCH_TOKENS[self.model.device.type] // self.beam
        while waiting:
            size = min(len(waiting), max(1, budget // len(encoded[waiting[-1]])))
            batch = [waiting.pop() for _ in range(size)]
            outputs = self._generate([encoded[sentence] for sentence in batch], directions)
            yield from zip(batch, map(Answer, outputs), strict=True)

    @property
    def can_score(self) -> bool:
        return True

    def score(self, pairs: Sequence[tuple[str, str]], source: str, target: str) -> list[float]:
        directions = self._directions(source, target)
        prompts = [self._encode_source(sentence, directions) for sentence, _ in pairs]
        if directions.target_code:
            self.tokenizer.tgt_lang = directions.target_code
        answers = [
            [*self.tokenizer(text_target=output, add_special_tokens=False).input_ids, self.tokenizer.eos_token_id]
            for _, output in pairs
        ]
        if self.is_chat:
            return score_answers(self.model, None, prompts, answers, self._longest)
        start = directions.forced.get("decoder_start_token_id", self.model.generation_config.decoder_start_token_id)
        opening = [token for token in (start, directions.forced.get("forced_bos_token_id")) if token is not None]
        return score_answers(self.model, prompts, [opening] * len(pairs), answers, self._longest)

    def _encode_source(self, sentence: str, directions: Directions) -> list[int]:
        if directions.source_code:
            self.tokenizer.src_lang = directions.source_code
        return self._encode(directions.prompt.replace("{sentence}", sentence))

    def _encode(self, text: str) -> list[int]:
        if not self.is_chat:
            return list(self.tokenizer(text).input_ids)
        message = [{"role": "user", "content": text}]
        return list(
            self.tokenizer.apply_chat_template(
                message, add_generation_prompt=True, enable_thinking=False, return_dict=True
            ).input_ids
        )

    def _generate(self, sources: list[list[int]], directions: Directions) -> list[str]:
        batch = self.tokenizer.pad({"input_ids": sources}, return_tensors="pt").to(self.model.device)
        length = batch.input_ids.shape[1]
        room = self._longest - (length if self.is_chat else 1)
        # A chat model's answer follows its prompt, which `max_length` counts; a translator starts from one token.
        start, new_tokens = (length, min(room, 2 * length)) if self.is_chat else (1, min(room, 3 * length + 32))
        options = {"num_beams": self.beam, "do_sample": False, "max_length": start + new_tokens, "max_new_tokens": None}
        with torch.inference_mode():
            outputs = self.model.generate(
                **batch, **options, pad_token_id=self.tokenizer.pad_token_id, **directions.forced
            )
        return list(self.tokenizer.batch_decode(outputs[:, start:], skip_special_tokens=True))

    def _directions(self, source: str, target: str) -> Directions:
        try:
            return directions_for(self.config, self.tokenizer, source, target, self.options.prompt)
        except UserError as error:
            raise UserError(f"{self.name}: {error}") from None

    def _load(self, kind: Any, **options: Any) -> Any:
        try:
            return kind.from_pretrained(self.folder, trust_remote_code=False, **options)
        except Exception as error:  # each of the library's loaders has errors of its own
            raise UserError(f"{self.name} could not be loaded: {str(error).strip().splitlines()[0]}") from None
