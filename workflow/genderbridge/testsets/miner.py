"""Choosing balanced test items, and keeping account of what they take out of training."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.items import CATEGORIES, FRESH, GENDERS, SPEAKERS, Item
from genderbridge.core.ownership import publishing
from genderbridge.core.pairs import lottery_number, sentence_key
from genderbridge.core.tables import write_table
from genderbridge.languages.rules import language
from genderbridge.testsets.candidates import ItemPair, between, from_english
from genderbridge.testsets.links import Links
from genderbridge.testsets.mustshe import PART, write_test_file
from genderbridge.testsets.twins import TwinFinder, Twins

SHARE_COLUMNS = ("language", "stage", "feminine", "masculine", "feminine_share")


class Miner:
    def __init__(self, folder: Path, languages: Sequence[str]) -> None:
        rules = [language(code) for code in languages]
        self.links = Links(folder, languages)
        self.finders = {own.code: TwinFinder(self.links, own) for own in rules}

    def mine(self, per_cell: int) -> dict[str, list[Item]]:
        """Items by direction. Every sentence is there in both genders, so the genders are balanced in each part."""
        leaving: set[str] = set()
        mined = {}
        for direction, candidates in self._candidates():
            items: list[Item] = []
            for category in CATEGORIES:
                chosen = _choose([own for own in candidates if own.category == category], per_cell, leaving)
                leaving.update(signature for candidate in chosen for signature in candidate.signatures)
                for gender, candidate in product(range(len(GENDERS)), chosen):
                    items.append(self._item(f"{direction}-{len(items) + 1:04}", direction, candidate, gender))
            mined[direction] = items
        return mined

    def write(self, folder: Path, per_cell: int) -> tuple[dict[str, list[Item]], list[dict[str, object]]]:
        """Write the test files, the remaining sentences' speaker labels, and the feminine shares."""
        mined = self.mine(per_cell)
        if not any(mined.values()):
            raise UserError("no test item was found: the text has no sentences in both genders that the rules cover")
        with publishing(folder, "mined") as staged:
            return mined, self._write(staged, mined)

    def _write(self, folder: Path, mined: dict[str, list[Item]]) -> list[dict[str, object]]:
        for direction, items in mined.items():
            write_test_file(folder / f"{direction}.tsv", items)
        held_out = {key for items in mined.values() for item in items for key in item.sentence_keys}
        shares: list[dict[str, object]] = []
        for code, finder in self.finders.items():
            before = list(filter(None, map(finder.copula_rules.read_speaker, sorted(self.links.sentences[code]))))
            after = [reading for reading in before if sentence_key(reading.sentence) not in held_out]
            labels = ({"SENTENCE": reading.sentence, "GENDER": reading.gender} for reading in after)
            write_table(folder / "speakers" / f"{code}.tsv", ("SENTENCE", "GENDER"), labels)
            for stage, readings in (("before", before), ("after", after)):
                counts = Counter(reading.gender for reading in readings)
                row = (
                    code,
                    stage,
                    *(counts[g] for g in GENDERS),
                    100 * counts["feminine"] / max(len(readings), 1),
                )
                shares.append(dict(zip(SHARE_COLUMNS, row, strict=True)))
        write_table(folder / "feminine_share.csv", SHARE_COLUMNS, shares)
        return shares

    def _candidates(self) -> Iterator[tuple[str, list[ItemPair]]]:
        for first, second in combinations(sorted(self.finders), 2):
            forth, back = between(self.links, self.finders[first], self.finders[second])
            yield f"{first}-{second}", forth
            yield f"{second}-{first}", back
        for code, finder in self.finders.items():
            yield f"en-{code}", list(from_english(self.links, finder))

    def _item(self, name: str, direction: str, candidate: ItemPair, gender: int) -> Item:
        source, target = candidate.source_texts[gender], candidate.target
        related = set(candidate.source_texts)
        for side in _twinned_sides(candidate):
            related.update(self.finders[side.language].vocabulary.near_repeats(side.written))
        return Item(
            id=name,
            direction=direction,
            source=source,
            reference=target.texts[gender],
            wrong_reference=target.texts[1 - gender],
            category=candidate.category,
            referent=GENDERS[gender],
            speaker=SPEAKERS[gender] if candidate.category == "1" else "",
            terms=target.terms(gender),
            related=tuple(sorted(related - {source, *target.texts})),
            labels=((PART, candidate.part),),
        )


def _twinned_sides(candidate: ItemPair) -> list[Twins]:
    return [side for side in (candidate.source, candidate.target) if isinstance(side, Twins)]


def _choose(candidates: Sequence[ItemPair], most: int, leaving: set[str]) -> list[ItemPair]:
    """Fresh candidates come first, and no two are near-repeats on either side.

    A chosen sentence leaves training, so those are preferred that are `leaving` already. After that, the
    more of a candidate that people wrote, the better.
    """

    def priority(candidate: ItemPair) -> tuple[object, ...]:
        source_is_new, target_is_new = (signature not in leaving for signature in candidate.signatures)
        made_by_rule = sum(not side.is_attested for side in _twinned_sides(candidate))
        draw = lottery_number(" ".join(sorted(candidate.signatures)))
        wording = lottery_number(candidate.source_texts[0] + candidate.target.texts[0])
        is_tuned, is_indirect = candidate.part != FRESH, not candidate.is_direct
        return is_tuned, target_is_new, source_is_new, made_by_rule, is_indirect, draw, wording

    chosen: list[ItemPair] = []
    used: set[str] = set()
    for candidate in sorted(candidates, key=priority):
        if len(chosen) < most and used.isdisjoint(candidate.signatures) and candidate.target.terms(0):
            used.update(candidate.signatures)
            chosen.append(candidate)
    return chosen
