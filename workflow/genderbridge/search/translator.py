"""Translating with a model folder: directly or through a pivot, plainly or keeping people's genders."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch

from genderbridge.core.device import DTYPES, pick_precision
from genderbridge.core.errors import UserError
from genderbridge.core.items import GENDERS
from genderbridge.gender.mending import SOURCE, mend_lines
from genderbridge.gender.mentions import can_mend, require_mendable
from genderbridge.gender.reader import load_reader
from genderbridge.languages.codes import standard_code
from genderbridge.languages.words import word_spans
from genderbridge.nmt.model.discriminator import load_discriminator
from genderbridge.nmt.model.folder import GUIDE, GUIDE_CARD, GuideCard, load_guide_card, load_model
from genderbridge.nmt.model.packing import Packed
from genderbridge.nmt.model.transformer import Transformer
from genderbridge.nmt.text.symbols import TAGS
from genderbridge.search.guidance import Guide
from genderbridge.search.lattice import Ids
from genderbridge.search.scoring import log_probabilities
from genderbridge.search.searcher import Searcher
from genderbridge.search.steering import Steerer
from genderbridge.search.stepper import BF16_FROM_WIDTH, TransformerStepper


@dataclass
class Translated:
    """A translation, with the sentence in the bridge language if it went through one."""

    text: str
    pivot: str = ""


class Translator(Searcher):
    """One of our own Transformers, opened from its model folder."""

    def __init__(self, folder: Path, beam: int = 4, precision: str = "auto") -> None:
        super().__init__(beam)
        self.folder = folder
        self.card, self.network, self.codec = load_model(folder, self.device)
        self.precision = pick_precision(precision, self.device, self.network.width >= BF16_FROM_WIDTH)

    @property
    def embedding(self) -> torch.Tensor:
        return self.network.embedding

    @property
    def cache_width(self) -> int:
        return 2 * self.card.architecture.decoder_layers * self.card.architecture.width

    @cached_property
    def fixed(self) -> Transformer:
        return self.network.fixed(DTYPES[self.precision])

    def ids(self, sentence: str, language: str, tag: str | None = None) -> list[int]:
        ids = self.codec.encode(sentence, language)
        return [TAGS[tag], *ids] if tag else ids

    def text(self, ids: Ids, language: str) -> str:
        return self.codec.decode(ids, language)

    def stepper(self, source: Packed, target: str) -> TransformerStepper:
        return TransformerStepper(self.fixed, source, self.card.languages.index(target))

    def translate(
        self,
        sentences: Sequence[str],
        source: str,
        target: str,
        via: str | None = None,
        gender: str | None = None,
        lambda_: float | None = None,
    ) -> list[Translated]:
        """Cleaned sentences in, one translation each out. An empty sentence, or one in an unknown script, gives none.

        `gender` is the speaker's, `feminine` or `masculine`, or `source` for those that each sentence shows. The guide
        steers the speaker's words, and then the gender reader mends what is left. With a `lambda_` in place of the
        λ that was chosen for this model on validation data, the guide works alone.
        """
        source, target, via = self._own_code(source), self._own_code(target), via and self._own_code(via)
        mends = False
        if gender and lambda_ is None:
            lambda_, mends = self._guidance(source, target, via, gender)
        ids = self.encode(["" if self._is_foreign(sentence, source) else sentence for sentence in sentences], source)
        reads_source = lambda_ and gender == SOURCE
        genders = self._steerer.source_genders(sentences, ids, source) if reads_source else [gender] * len(ids)
        pivots = [""] * len(ids)
        if via:
            ids = self.search(ids, via)
            pivots = [self.text(pivot, via) for pivot in ids]
        outputs = self.search(ids, target)
        for wanted in GENDERS:
            if lambda_ and (rows := [row for row, shown in enumerate(genders) if shown == wanted]):
                steered = self._steerer.steer(
                    [ids[n] for n in rows], [outputs[n] for n in rows], target, wanted, lambda_
                )
                for row, output in zip(rows, steered, strict=True):
                    outputs[row] = output
        texts = [self.text(output, target) for output in outputs]
        if gender and mends and any(texts):
            texts = self._mended(sentences, ids, texts, target, gender)
        return list(map(Translated, texts, pivots))

    def _mended(
        self, sentences: Sequence[str], ids: Sequence[Ids], texts: list[str], target: str, gender: str
    ) -> list[str]:
        """`ids` are what the texts were translated from: the sentences, or their pivots."""

        def rescorer(numbers: list[int], mended: list[str]) -> list[float]:
            return log_probabilities(
                self, [ids[n] for n in numbers], [tuple(self.ids(v, target)) for v in mended], target
            )

        return mend_lines(load_reader(), texts, standard_code(target), gender, sources=sentences, rescorer=rescorer)

    def _own_code(self, language: str) -> str:
        for code in self.card.languages:
            if standard_code(code) == standard_code(language):
                return code
        raise UserError(f"this model has no {language!r}; it knows {', '.join(self.card.languages)}")

    def _is_foreign(self, sentence: str, language: str) -> bool:
        """Whether the model can read so few of its words that it would invent a sentence."""
        if not (unknown := self.codec.unknown_characters(sentence)):
            return False
        written = [sentence[start:end] for start, end in word_spans(sentence, language)]
        readable = sum(2 * sum(letter in unknown for letter in word) < len(word) for word in written)
        return 2 * readable <= len(written)

    @torch.inference_mode()
    def encoder_states(self, sources: Sequence[Ids], network: Transformer | None = None) -> list[torch.Tensor]:
        """[subwords, width] for each source, from this model's encoder or from that of another `network`."""
        states: dict[int, torch.Tensor] = {}
        for rows in self.batches(sources):
            batch = Packed.of([sources[row] for row in rows], self.device)
            encoded = (network or self.network).encode(batch).cpu()
            states |= zip(rows, encoded.split(batch.lengths.tolist()), strict=True)
        return [states[row] for row in range(len(sources))]

    @cached_property
    def _steerer(self) -> Steerer:
        return Steerer(self, self.codec, Guide(load_discriminator(self.folder / GUIDE, self.device)))

    @cached_property
    def _guide_card(self) -> GuideCard | None:
        return load_guide_card(self.folder) if (self.folder / GUIDE_CARD).exists() else None

    def _guidance(self, source: str, target: str, via: str | None, gender: str) -> tuple[float, bool]:
        """λ, or 0 if there is no guide for these languages; and whether the gender reader mends."""
        card, read_language = self._guide_card, source if gender == SOURCE else target
        uses_reader = not card or card.uses_reader
        if card and {read_language, target} <= set(card.languages):
            route = "pivot" if via else "zero_shot"
            lambda_ = card.weights[route if gender == SOURCE else "by_hand"]
            return lambda_, uses_reader and can_mend(read_language, target)
        if card and not uses_reader:
            unknown = target if target not in card.languages else source
            raise UserError(
                f"this model's guide knows the speaker's gender in {', '.join(card.languages)}, not in {unknown}"
            )
        require_mendable(read_language, target)
        return 0, True
