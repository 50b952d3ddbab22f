"""The gender reader: which words show a person's gender, whose they are, and what their other form is."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from genderbridge.core.device import fast_precision
from genderbridge.core.items import GENDERS
from genderbridge.gender.forms import Edit, Span, plain, spans_of, spelt_like
from genderbridge.gender.inputs import Line, LineBatch, SubwordTokeniser, batches_by_length
from genderbridge.gender.mentions import PERSONS, SOMEONE_ELSE, Candidate, Reading
from genderbridge.gender.network import AdapterCard, Network, WordScores, encoder_folder
from genderbridge.gender.phrases import in_phrases
from genderbridge.gender.pieces import inclusive_forms, pieces_of, prose_of, quotations
from genderbridge.gender.spelling import Spelling

SHIPPED = Path(__file__).with_name("reader_data") / "adapter.safetensors"

_SUBWORDS_PER_BATCH = 1024
_WORTH_A_LOOK = 0.05  # the least probability of a candidate, and of one of its forms


class _Piece(NamedTuple):
    number: int  # of its line
    start: int
    line: Line


class GenderReader:
    def __init__(self, adapter: Path = SHIPPED, device: str = "cpu") -> None:
        card = AdapterCard.read(adapter)
        self.encoder_folder = encoder_folder(card.encoder)
        self.subwords = SubwordTokeniser(self.encoder_folder)
        with torch.random.fork_rng([]):  # new layers draw from the caller's generator
            self._network = Network(card).eval()
        self._network.load_adapter(adapter)
        self._network.encoder.merge_adapters()
        self._network.to(device).encoder.to(fast_precision(torch.device(device)))
        self._spelling = cache(lambda language: Spelling(language, card.pairs[language]))

    def read(self, lines: Sequence[str], language: str) -> list[Reading]:
        return list(map(Reading.of, lines, self.candidates(lines, language)))

    def candidates(
        self, lines: Sequence[str], language: str, sources: Sequence[str] | None = None, least: float = _WORTH_A_LOOK
    ) -> list[list[Candidate]]:
        """For each line, in order, the words with at least that probability of showing a person's gender."""
        rows = list(zip(lines, sources or [""] * len(lines), strict=True))
        distinct = list(dict.fromkeys(rows))
        found = dict(zip(distinct, self._candidates(distinct, language, least), strict=True))
        return [found[row] for row in rows]

    def _candidates(self, rows: Sequence[tuple[str, str]], language: str, least: float) -> list[list[Candidate]]:
        """Each row is a line and its source, which may be empty."""
        lines, sources = [prose_of(line) for line, _ in rows], [source for _, source in rows]
        pieces = list(_pieces(lines, language, sources))
        encoded = self.subwords.encode([piece.line for piece in pieces])
        found: list[list[Candidate]] = [[] for _ in lines]
        for numbers in batches_by_length(encoded, _SUBWORDS_PER_BATCH):
            with torch.inference_mode():
                answers = self._network(LineBatch.of([encoded[number] for number in numbers]))
            chances = WordScores._make(logits.softmax(1).cpu().numpy() for logits in answers)
            words = [(pieces[number], place) for number in numbers for place in range(len(pieces[number].line.spans))]
            for row in np.flatnonzero(chances.shows_gender[:, 1] >= least):
                piece, place = words[row]
                found[piece.number].append(
                    self._candidate(piece, place, WordScores._make(head[row] for head in chances))
                )
        return [_in_context(line, language, candidates) for line, candidates in zip(lines, found, strict=True)]

    def _candidate(self, piece: _Piece, place: int, chances: WordScores) -> Candidate:
        line, (start, end) = piece.line, piece.line.spans[place]
        written, spelling = line.text[start:end], self._spelling(line.language)
        word = plain(written)
        genders = spelling.genders(word, chances.gender.tolist())
        gender = max(genders, key=genders.__getitem__)

        def in_context(form: str) -> float:
            number = self._network.edits.numbers.get(Edit.between(gender, word, form))
            return 0 if number is None else float(chances.edit[number])

        weighed = spelling.weigh(word, gender, _following(line, place), in_context)
        shown = float(chances.shows_gender[1]) * weighed.evidence
        return Candidate(
            span=(piece.start + start, piece.start + end),
            shows_gender=shown / (shown + float(chances.shows_gender[0])),
            is_agreement=float(chances.is_agreement[1]),
            persons=dict(zip(PERSONS, chances.person.tolist(), strict=True)),
            genders=genders,
            source_genders=dict(zip(GENDERS, chances.source_gender.tolist() if line.source else (0, 0), strict=False)),
            other_forms={
                spelt_like(written, form, line.text): share
                for form, share in weighed.forms.items()
                if share >= _WORTH_A_LOOK
            },
        )


@cache
def load_reader(adapter: Path = SHIPPED) -> GenderReader:
    return GenderReader(adapter)


def _pieces(lines: Sequence[str], language: str, sources: Sequence[str]) -> Iterator[_Piece]:
    for number, line in enumerate(lines):
        for (start, end), source in pieces_of(line, sources[number] or None):
            if spans := spans_of(line[start:end], language):
                yield _Piece(number, start, Line(language, line[start:end], spans, source))


def _following(line: Line, place: int) -> str:
    """The next word, if nothing but a space parts it from this one."""
    (_, end), *rest = line.spans[place : place + 2]
    return plain(line.text[slice(*rest[0])]) if rest and not line.text[end : rest[0][0]].strip() else ""


def _in_context(line: str, language: str, candidates: list[Candidate]) -> list[Candidate]:
    if not candidates:
        return []
    untouchable, quoted = _Covered(line, inclusive_forms(line, language)), _Covered(line, quotations(line))
    return [
        candidate._replace(persons=SOMEONE_ELSE) if candidate.span in quoted else candidate
        for candidate in in_phrases(line, language, sorted(candidates, key=lambda candidate: candidate.span))
        if candidate.span not in untouchable
    ]


class _Covered:
    def __init__(self, line: str, spans: list[Span]) -> None:
        self._characters = np.zeros(len(line), bool)
        for start, end in spans:
            self._characters[start:end] = True

    def __contains__(self, span: Span) -> bool:
        return bool(self._characters[span[0]])
