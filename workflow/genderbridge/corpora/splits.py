"""A bridge's training and validation text. No validation or test sentence is in any training pair."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.pairs import Pair, draw, read_pairs, sentence_key, validation_pool
from genderbridge.corpora.filters import without


class Split:
    """`folders` hold the bridge's filtered pairs, and `tested` the keys of the tests' sentences."""

    def __init__(self, folders: Sequence[Path], tested: set[str], validation_pairs: int) -> None:
        self.validation: dict[Path, list[Pair]] = {}
        for folder in folders:
            pool = without(validation_pool(folder), {"test": tested}, Counter())
            self.validation[folder] = draw(pool, validation_pairs, "validation")
            if not self.validation[folder]:
                raise UserError(f"{folder.name}: no pair is left for validation; check `filters` and `general.size`")
        validated = {sentence_key(side) for pairs in self.validation.values() for pair in pairs for side in pair}
        self._held_out = {"in_test": tested, "in_validation": validated - {""}}

    def training(self, folder: Path, cap: int | None, counts: Counter[str]) -> Iterator[Pair]:
        """The folder's training pairs, at most `cap` of them. `counts` gains the number dropped for each reason."""
        return _capped(without(read_pairs(folder / "train.tsv"), self._held_out, counts), cap, counts)


def other_language(folder: Path, bridge: str) -> str:
    """The language that a pair's folder, such as `en-fr`, joins to the bridge."""
    (language,) = set(folder.name.split("-")) - {bridge}
    return language


def _capped(pairs: Iterable[Pair], cap: int | None, counts: Counter[str]) -> Iterator[Pair]:
    """Each pair counts as `over_cap` until it is drawn, and from then on as `training`."""

    def counted() -> Iterator[Pair]:
        for pair in pairs:
            counts["over_cap"] += 1
            yield pair

    for pair in draw(counted(), cap, "training") if cap else counted():
        counts["over_cap"] -= 1
        counts["training"] += 1
        yield pair
