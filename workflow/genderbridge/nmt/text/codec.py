"""A model's whole text pipeline: Moses, truecasing, joint BPE and the vocabulary."""

import io
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path

from subword_nmt.apply_bpe import BPE, check_vocab_and_split

from genderbridge.core.errors import UserError
from genderbridge.core.files import read_json, write_json
from genderbridge.core.settings import Subwords
from genderbridge.languages.moses import moses
from genderbridge.nmt.text.merges import Symbols, learn_merges
from genderbridge.nmt.text.symbols import EOS, SPECIALS, UNKNOWN
from genderbridge.nmt.text.truecase import Truecaser, detruecase

# Marks a piece that does not end its word. Unlike `@@`, it cannot occur in cleaned text.
JOINER = "\u2060"


class Codec:
    """Turns sentences into subword ids, and ids back into sentences."""

    def __init__(self, forms: list[str], merges: list[str], frequent: list[str], pieces: list[str]) -> None:
        self._stored = {"forms": forms, "merges": merges, "frequent": frequent, "pieces": pieces}
        self.pieces = pieces
        self._truecase = Truecaser(forms)
        self._bpe = _segmenter(merges, frequent)
        self._ids = {piece: index for index, piece in enumerate(pieces)}
        self._characters = set("".join(pieces))
        self.word_ids = lru_cache(maxsize=1 << 20)(self._segment)

    @classmethod
    def learn(cls, inside: Counter[str], at_starts: Counter[str], settings: Subwords) -> "Codec":
        """From the training text's counts, as `count_by_place` makes them."""
        truecaser = Truecaser.learn(inside)
        cased = inside.copy()
        for word, count in at_starts.items():
            cased[truecaser.at_start(word)] += count
        merges, cuts = learn_merges(cased, settings.merges)
        counts = _piece_counts(cased, cuts) if merges else Counter()
        frequent = sorted(piece for piece, count in counts.items() if count >= settings.vocabulary_threshold)
        if not any(len(piece.removesuffix(JOINER)) > 1 for piece in frequent):
            raise UserError(
                f"subwords.vocabulary_threshold: no subword occurs {settings.vocabulary_threshold} times in "
                f"the training text ({cased.total():,} words); lower it, or use a larger corpus"
            )
        bpe = _segmenter(merges, frequent)
        for word, cut in cuts.items():  # a rare piece is cut further
            cuts[word] = tuple(check_vocab_and_split(cut, bpe.bpe_codes_reverse, bpe.vocab, JOINER))
        counts = _piece_counts(cased, cuts)
        # Any seen letter may end a new word or sit inside one.
        letters = {letter + end for letter in set("".join(cased)) for end in ("", JOINER)}
        pieces = sorted(counts.keys() | letters, key=lambda piece: (-counts[piece], piece))
        codec = cls(truecaser.forms, merges, frequent, [*SPECIALS, *pieces])
        codec._bpe.cache.update(cuts)
        return codec

    def __getstate__(self) -> tuple[dict[str, list[str]], dict[str, Symbols]]:
        """Another process gets the words that are already cut."""
        return self._stored, self._bpe.cache

    def __setstate__(self, state: tuple[dict[str, list[str]], dict[str, Symbols]]) -> None:
        Codec.__init__(self, **state[0])
        self._bpe.cache.update(state[1])

    @classmethod
    def load(cls, path: Path) -> "Codec":
        try:
            return cls(**read_json(path))
        except TypeError:
            raise UserError(f"{path} is damaged: it does not hold a vocabulary") from None

    def save(self, path: Path) -> None:
        write_json(path, self._stored)

    def has_seen(self, word: str) -> bool:
        """Whether the training text holds the word."""
        return word in self._truecase.known

    def unknown_characters(self, sentence: str) -> str:
        """Its letters, digits and symbols that no subword holds, in either case."""
        unknown = [own for own in dict.fromkeys(sentence) if {own, own.lower()}.isdisjoint(self._characters)]
        return "".join(
            own for own in unknown if unicodedata.category(own)[0] in "LN" or unicodedata.category(own) == "So"
        )

    def ids_by_token(self, tokens: Sequence[str]) -> Iterable[tuple[int, ...]]:
        """The subword ids of each Moses token, after truecasing."""
        return map(self.word_ids, self._truecase(tokens))

    def encode_tokens(self, tokens: Sequence[str]) -> list[int]:
        """The ids of a sentence that Moses has already tokenised, ending in EOS."""
        return [*chain.from_iterable(self.ids_by_token(tokens)), EOS]

    def encode(self, sentence: str, language: str) -> list[int]:
        """The ids of a cleaned sentence, ending in EOS."""
        return self.encode_tokens(moses(language).tokenise(sentence))

    def decode(self, ids: Iterable[int], language: str) -> str:
        """The plain sentence that the ids spell."""
        text = " ".join(self.pieces[index] for index in ids if index != EOS) + " "
        return moses(language).detokenise(detruecase(text.replace(JOINER + " ", "").split()))

    def words(self, ids: Iterable[int]) -> Iterator[tuple[str, tuple[int, ...]]]:
        """Each word that the ids spell, with its own ids. EOS is the last."""
        word: tuple[int, ...] = ()
        for index in ids:
            word += (index,)
            if not self.pieces[index].endswith(JOINER):
                yield "".join(self.pieces[piece] for piece in word).replace(JOINER, ""), word
                word = ()

    def _segment(self, word: str) -> tuple[int, ...]:
        return tuple(self._ids.get(piece, UNKNOWN) for piece in self._bpe.segment_tokens([word]))


def _segmenter(merges: Sequence[str], frequent: Sequence[str]) -> BPE:
    return BPE(io.StringIO("\n".join(["#version: 0.2", *merges])), separator=JOINER, vocab=set(frequent))


def _piece_counts(words: Counter[str], cuts: dict[str, Symbols]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for word, count in words.items():
        *inner, last = cuts[word]
        counts[last] += count
        for piece in inner:
            counts[piece + JOINER] += count
    return counts
