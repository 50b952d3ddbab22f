"""The text that the miner reads: the mined languages' pairs with each other and with English."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from genderbridge.core.pairs import Pair, is_whole
from genderbridge.corpora.opus import read_opus, zip_path


def mining_files(folder: Path, languages: Sequence[str]) -> list[Path]:
    return [zip_path(folder, *pair) for pair in _pairs(languages)]


def _pairs(languages: Sequence[str]) -> list[tuple[str, str]]:
    return list(combinations([*sorted(languages), "en"], 2))


class Links:
    def __init__(self, folder: Path, languages: Sequence[str]) -> None:
        self.pairs: dict[tuple[str, str], list[Pair]] = {}
        self.english: dict[str, dict[str, list[str]]] = {code: defaultdict(list) for code in languages}
        self.sentences: dict[str, set[str]] = {code: set() for code in languages}
        for first, second in _pairs(languages):
            pairs = sorted(set(filter(is_whole, read_opus(folder, first, second))))
            self.sentences[first].update(pair[0] for pair in pairs)
            if second == "en":
                for sentence, english in pairs:
                    self.english[first][sentence].append(english)
            else:
                self.pairs[first, second] = pairs
                self.sentences[second].update(pair[1] for pair in pairs)
