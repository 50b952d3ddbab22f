"""What one language's twins say of its words, for labelling the words that no twin speaks for."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import zip_longest

from genderbridge.gender.forms import Edit, plain
from genderbridge.reader_training.passages import MASCULINE, Version, Word

_COMMON_EDIT = 8  # stems that take it
_OFTEN_ENOUGH = 6  # times that a word must have stayed the same, for us to trust that it always does


class EndingCounts:
    def __init__(self, versions: Iterable[Version], vocabulary: set[str]) -> None:
        self._vocabulary = vocabulary
        self._changed: dict[str, Counter[Edit]] = defaultdict(Counter)
        self._unchanged: Counter[str] = Counter()
        self._before_a_change: Counter[str] = Counter()
        for version in versions:
            for word, following in zip_longest(version.words, version.words[1:]):
                spellings = [plain(written.word) for written in word.forms.values()]
                if word.differs:
                    for gender, spelling in zip(word.forms, spellings, strict=True):
                        self._changed[spelling][word.edit(gender)] += 1
                elif word.shows_gender is False:
                    self._unchanged.update(spellings)
                if following and following.differs:
                    self._before_a_change.update(spellings)
        pairs = [(word.removesuffix(edit.old_ending), edit) for word, edits in self._changed.items() for edit in edits]
        self._common = [edit for edit, count in Counter(edit for _, edit in pairs).items() if count >= _COMMON_EDIT]
        self._stems = {stem for stem, _ in pairs}
        self._contexts = Counter((stem[-2:], edit) for stem, edit in pairs)
        self._may_show: dict[str, bool] = {}

    def may_show_gender(self, word: str) -> bool:
        if word not in self._may_show:
            edits = [edit for edit in self._common if word.endswith(edit.old_ending)]
            has_twin = not self._vocabulary.isdisjoint(edit.applied_to(word) for edit in edits)
            has_ending = any(self._contexts[word.removesuffix(e.old_ending)[-2:], e] >= _COMMON_EDIT for e in edits)
            is_unsettled = self._unchanged[word] < _OFTEN_ENOUGH and len(word) > 3
            self._may_show[word] = word in self._changed or (is_unsettled and (has_twin or has_ending))
        return self._may_show[word]

    def usual_edit(self, previous: str, word: str, share: float) -> Edit | None:
        """The edit of that share of the word's occurrences. An article has none, nor a word after one like `have`."""
        if len(word) < 3 or word not in self._changed or self._share_before_a_change(word) > 0.5:
            return None
        if previous and self._share_before_a_change(previous) < 0.1:
            return None
        [(edit, count)] = self._changed[word].most_common(1)
        return edit if count >= share * (self._occurrences(word) + 0.5) else None

    def is_gender_pair(self, word: Word, needs_known_stem: bool) -> bool:
        edit = word.edit(MASCULINE)
        stem = plain(word.forms[MASCULINE].word).removesuffix(edit.old_ending)
        return (stem[-2:], edit) in self._contexts and (stem in self._stems or not needs_known_stem)

    def _occurrences(self, word: str) -> int:
        return self._unchanged[word] + (self._changed[word].total() if word in self._changed else 0)

    def _share_before_a_change(self, word: str) -> float:
        return self._before_a_change[word] / max(1, self._occurrences(word))
