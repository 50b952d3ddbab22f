"""From a bridge's text to its codec and ids, one file to a process."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.files import read_json, write_json
from genderbridge.core.pairs import Pair, read_pairs, write_pairs
from genderbridge.core.settings import Subwords
from genderbridge.languages.moses import moses
from genderbridge.nmt.text.codec import Codec
from genderbridge.nmt.text.dataset import Sentences
from genderbridge.nmt.text.truecase import count_by_place

_codec: Codec  # a worker's


def run(text: Path, languages: list[str], subwords: Subwords, folder: Path, threads: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    statistics = read_json(text / "counts.json")
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        codec = Codec.learn(*_tokenise_all(sorted(text.glob("*.tsv")), Path(scratch), threads), subwords)
        codec.save(folder / "codec.json")
        encode = partial(_encode, languages, subwords.max_length)
        with ProcessPoolExecutor(threads, initializer=_take_codec, initargs=(codec,)) as pool:
            for split in ("valid", "train"):
                parts = list(pool.map(encode, [Path(scratch, f"{split}.{pair}.tsv") for pair in statistics]))
                if not any(parts):
                    raise UserError(f"subwords.max_length: no pair has {subwords.max_length} subwords or fewer")
                Sentences.save_joined(parts, folder / split)
                for counts, part in zip(statistics.values(), parts, strict=True):
                    counts["validation" if split == "valid" else "kept"] = len(part) // 2
    for counts in statistics.values():
        counts["too_many_subwords"] = counts.pop("training") - counts["kept"]
    write_json(folder / "counts.json", {"vocabulary": len(codec.pieces), "pairs": statistics})


def _languages(path: Path) -> list[str]:
    return path.name.split(".")[1].split("-")


def _tokenise_all(files: list[Path], scratch: Path, threads: int) -> tuple[Counter[str], Counter[str]]:
    """Returns the training text's counts."""
    inside: Counter[str] = Counter()
    at_starts: Counter[str] = Counter()
    with ProcessPoolExecutor(threads) as pool:
        for path, counts in zip(files, pool.map(partial(_tokenise, scratch), files), strict=True):
            if path.name.startswith("train"):
                inside.update(counts[0])
                at_starts.update(counts[1])
    return inside, at_starts


def _tokenise(scratch: Path, path: Path) -> tuple[Counter[str], Counter[str]]:
    """Write the file tokenised, and count its tokens inside sentences and at their starts."""
    inside: Counter[str] = Counter()
    at_starts: Counter[str] = Counter()
    tokenisers = [moses(language).tokenise for language in _languages(path)]

    def tokenised(pair: Pair) -> Pair:
        sides = [tokenise(side) for tokenise, side in zip(tokenisers, pair, strict=True)]
        for tokens in sides:
            count_by_place(tokens, inside, at_starts)
        return tuple(map(" ".join, sides))

    write_pairs(scratch / path.name, map(tokenised, read_pairs(path)))
    return inside, at_starts


def _take_codec(codec: Codec) -> None:
    global _codec
    _codec = codec


def _encode(languages: list[str], max_length: int, path: Path) -> Sentences:
    codes = [languages.index(language) for language in _languages(path)]

    def sentences() -> Iterator[tuple[list[int], int]]:
        for pair in read_pairs(path):
            sides = [_codec.encode_tokens(side.split()) for side in pair]
            if max(map(len, sides)) <= max_length + 1:  # EOS is no subword
                yield from zip(sides, codes, strict=True)

    return Sentences.of(sentences())
