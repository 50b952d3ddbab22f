"""Preparing text for three bridges, against the libraries run line by line for each direction."""

import io
import os
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr
from functools import partial
from itertools import chain
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from sacremoses import MosesPunctNormalizer, MosesTokenizer, MosesTruecaser
from subword_nmt.apply_bpe import BPE
from subword_nmt.learn_bpe import learn_bpe

from benchmarks.race import OURS, Lap, against_fastest, race
from genderbridge.core.files import write_json, write_lines
from genderbridge.core.lines import read_lines
from genderbridge.core.pairs import draw, pair_name, read_pairs, write_pairs
from genderbridge.core.settings import Subwords
from genderbridge.corpora.opus import read_opus
from genderbridge.nmt.text.codec import JOINER, Codec
from genderbridge.nmt.text.dataset import Sentences
from genderbridge.study.jobs import encode

BRIDGES, LANGUAGES = ["en", "de", "es"], ["en", "de", "es", "fr", "it"]
PAIRS = 16_000
SUBWORDS = Subwords(merges=4000, vocabulary_threshold=10, max_length=1000)  # the peer drops no pair
PEER = "sacremoses and subword-nmt"


def compare(data: Path, scratch: Path, rounds: int) -> Iterator[dict[str, object]]:
    for bridge in BRIDGES:
        for name in _pairs_of(bridge):
            pairs = draw(read_opus(data / "opus" / "Tatoeba", *name.split("-")), PAIRS, "benchmark")
            write_pairs(scratch / bridge / f"train.{name}.tsv", pairs)
            write_pairs(scratch / bridge / f"valid.{name}.tsv", pairs[:1])
        write_json(scratch / bridge / "counts.json", {name: {"training": PAIRS} for name in _pairs_of(bridge)})
    rates = race({OURS: partial(every_bridge, ours, scratch), PEER: partial(every_bridge, theirs, scratch)}, rounds)
    for bridge in BRIDGES:
        assert _our_lines(scratch / bridge) == list(read_lines(scratch / bridge / "theirs.txt")), "the outputs differ"
    yield against_fastest("prepare", "pairs/s", rates, PEER)


def _pairs_of(bridge: str) -> list[str]:
    """In the order in which `encode` reads them, since that settles the truecaser's ties."""
    return sorted(pair_name(bridge, language) for language in LANGUAGES if language != bridge)


def every_bridge(prepare: Callable[[Path], None], scratch: Path) -> Lap:
    def lap() -> float:
        # New processes, so that no cache lasts from one round to the next.
        with ProcessPoolExecutor(min(len(BRIDGES), os.cpu_count() or 1), get_context("fork")) as pool:
            list(pool.map(prepare, [scratch / bridge for bridge in BRIDGES]))
        return PAIRS * len(BRIDGES) * (len(LANGUAGES) - 1)

    return lap


def ours(text: Path) -> None:
    encode.run(text, LANGUAGES, SUBWORDS, text / "encoded", threads=1)


def _our_lines(text: Path) -> list[str]:
    pieces, corpus = Codec.load(text / "encoded" / "codec.json").pieces, Sentences.load(text / "encoded" / "train")
    sentences = np.split(corpus.tokens, corpus.starts[1:])
    return [" ".join(pieces[index] for index in ids[:-1]).replace(JOINER, "@@") for ids in sentences]


def theirs(text: Path) -> None:
    def tokenised() -> Iterator[list[str]]:
        for name in _pairs_of(text.name):
            tools = [(MosesPunctNormalizer(code), MosesTokenizer(code)) for code in name.split("-")]
            for pair in read_pairs(text / f"train.{name}.tsv"):
                for (normaliser, tokeniser), side in zip(tools, pair, strict=True):
                    yield tokeniser.tokenize(normaliser.normalize(side), escape=False)

    # The recipe keeps a copy of the text for each direction. Learning from one gives our output.
    directions, truecaser, codes = [list(tokenised()), list(tokenised())], MosesTruecaser(), io.StringIO()
    truecaser.train(directions[0])
    cased = [[truecaser.truecase(" ".join(line), True, use_known=True) for line in lines] for lines in directions]
    with redirect_stderr(io.StringIO()):
        learn_bpe(cased[0], codes, SUBWORDS.merges)
    counts = Counter(chain.from_iterable(line.split() for line in map(BPE(codes).segment, cased[0])))
    bpe = BPE(codes, vocab={piece for piece, count in counts.items() if count >= SUBWORDS.vocabulary_threshold})
    for lines in cased:
        write_lines(text / "theirs.txt", map(bpe.segment, lines))
