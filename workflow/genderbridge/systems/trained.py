"""A model folder that a study here has trained."""

import logging
from collections.abc import Iterator, Sequence
from copy import copy
from pathlib import Path

from genderbridge.core.code import code_fingerprint
from genderbridge.core.device import device_name
from genderbridge.core.files import checksum, fingerprint
from genderbridge.core.settings import MAX_SUBWORDS, Decoding
from genderbridge.nmt.model.folder import CODEC, GUIDE, GUIDE_CARD, WEIGHTS
from genderbridge.search.translator import Translator
from genderbridge.systems.answers import Answer
from genderbridge.systems.system import Answering, Options, System, first_line
from genderbridge.systems.trained_scoring import score_translations

_SENTENCES_AT_ONCE = 5000


class Trained(Answering):
    """As in the thesis, its pivot passes subwords on; and guidance reads the first leg's source."""

    via: str | None = None
    gender: str | None = None

    def __init__(self, name: str, folder: Path, options: Options) -> None:
        super().__init__(name, options)
        self.translator = Translator(folder, options.beam or Decoding().beam, options.precision)
        files = [folder / name for name in (WEIGHTS, CODEC, GUIDE, GUIDE_CARD)]
        self._revision = fingerprint([checksum(path) for path in files if path.exists()])

    def _routed(self, via: str | None, gender: str | None) -> System:
        routed = copy(self)
        routed.via, routed.gender = via or self.via, gender or self.gender
        return routed

    def settings(self, source: str, target: str) -> dict[str, str]:
        self.translator.translate([], source, target, self.via, self.gender)  # refuses what it cannot do
        settings = {"revision": self._revision, "code": code_fingerprint(__name__), "beam": str(self.translator.beam)}
        settings["precision"] = self.translator.precision
        return settings | {name: value for name, value in {"via": self.via, "gender": self.gender}.items() if value}

    def describe(self, source: str, target: str) -> dict[str, str]:
        return super().describe(source, target) | {"device": device_name(self.translator.device)}

    def objection(self, sentence: str, source: str) -> str:
        is_long = len(sentence) >= MAX_SUBWORDS // 2 and len(self.translator.ids(sentence, source)) > MAX_SUBWORDS
        return f"over the limit of {MAX_SUBWORDS} subwords; split it into sentences" if is_long else ""

    def ask(self, sentences: Sequence[str], source: str, target: str) -> Iterator[tuple[str, Answer]]:
        for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
            part = sentences[start : start + _SENTENCES_AT_ONCE]
            translations = self.translator.translate(part, source, target, self.via, self.gender)
            self.translator.forget()
            yield from zip(part, (Answer(translation.text) for translation in translations), strict=True)

    @property
    def can_score(self) -> bool:
        """Guidance changes the search, and gives no probabilities of its own."""
        return not self.gender

    def score(self, pairs: Sequence[tuple[str, str]], source: str, target: str) -> list[float]:
        sentences, outputs = zip(*pairs, strict=True)
        scores = score_translations(self.translator, self.via, sentences, outputs, source, target)
        self.translator.forget()
        return scores

    def translate_lines(self, lines: Sequence[str], source: str, target: str) -> list[str]:
        outputs = super().translate_lines(lines, source, target)
        for number, (line, output) in enumerate(zip(lines, outputs, strict=True), first_line.get()):
            if unknown := self.translator.codec.unknown_characters(line):
                outcome = "so the words with them may be lost" if output else "so it is not translated"
                logging.getLogger(__name__).warning(f"line {number}: the model has never seen {unknown!r}, {outcome}")
        return outputs
