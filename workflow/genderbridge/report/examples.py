"""The page's list of translations, as data that its script only has to filter and show."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from genderbridge.languages.codes import language_name
from genderbridge.languages.words import word_spans, words
from genderbridge.report.paired import baseline_of
from genderbridge.report.results import Results, ScoredSetup
from genderbridge.report.wording import decoding_name

_SPAN = re.compile(r"\[(\d+),(\d+)\)")
_KINDS = ("correct", "wrong")
_ITEM_FILTERS = ("test_set", "direction", "category", "referent")
_FILTERS = ("test_set", "system", "bridge", "model", "decoding", "direction", "category", "referent")
_OUTCOMES = ["correct", "wrong", "not found"]


class Pool:
    """Systems repeat sources and often agree, so each distinct entry is stored once, and referred to by number."""

    def __init__(self) -> None:
        self.entries: list[dict[str, Any]] = []
        self._numbers: dict[Hashable, int] = {}

    def add(self, key: Hashable, describe: Callable[[Any], dict[str, Any]], row: Any) -> int:
        if key not in self._numbers:
            self._numbers[key] = len(self.entries)
            self.entries.append(describe(row))
        return self._numbers[key]


def example_data(results: Results) -> dict[str, Any]:
    """A row is a setup, an item, its pivot sentence, its output, and then each guided setup's label and output."""
    setups, items, outputs, pivots = Pool(), Pool(), Pool(), Pool()
    plain_of = _plain_setups(results)
    rows: dict[tuple[ScoredSetup, int], list[int]] = {}
    guided: dict[tuple[ScoredSetup, int], list[list[str | int]]] = defaultdict(list)
    for row in results.examples.itertuples():
        setup = ScoredSetup.of(row)
        item = items.add((row.source, row.reference, *(getattr(row, name) for name in _ITEM_FILTERS)), _item, row)
        verdict = (row.output, row.correct, row.wrong, row.missing, row.correct_at, row.wrong_at)
        output = outputs.add(verdict, _output, row)
        if setup in plain_of:
            plain, label = plain_of[setup]
            if [label, output] not in guided[plain, item]:  # a test set may hold a sentence twice
                guided[plain, item].append([label, output])
        else:
            pivot = pivots.add(row.pivot, lambda own: {"text": own.pivot}, row)
            rows[setup, item] = [setups.add(setup, _setup, setup), item, pivot, output]
    pools = {"setups": setups, "items": items, "outputs": outputs, "pivots": pivots}
    return {name: pool.entries for name, pool in pools.items()} | {
        "rows": [[*row, *guided.get(key, ())] for key, row in rows.items()],
        "filters": _filters([*setups.entries, *items.entries], bool(guided)),
    }


def _plain_setups(results: Results) -> dict[ScoredSetup, tuple[ScoredSetup, str]]:
    """For each guided setup, the one that it is shown beside, and its label there."""
    listed = {ScoredSetup.of(row) for row in results.examples.drop_duplicates(list(ScoredSetup._fields)).itertuples()}
    pairs = {
        setup: (setup._replace(decoding=setup.route), "guided") for setup in listed if setup.model and setup.is_guided
    }
    for row in results.comparisons.query("question == 'guidance' and model == ''").itertuples():
        if plain := baseline_of(results, row):
            pairs[ScoredSetup.of(row)] = plain, f"guided to {row.guidance}"
    return {setup: (plain, label) for setup, (plain, label) in pairs.items() if plain in listed}


def _setup(setup: ScoredSetup) -> dict[str, Any]:
    filters = setup.labels | ({"decoding": decoding_name(setup.decoding)} if setup.model else {})
    return {"title": setup.name, "pivotLabel": f"in {language_name(setup.bridge)}", "filters": filters}


def _item(row: Any) -> dict[str, Any]:
    title = " · ".join(filter(None, [row.direction, row.category and f"category {row.category}", row.referent]))
    filters = {name: getattr(row, name) for name in _ITEM_FILTERS}
    return {"title": title, "source": row.source, "reference": row.reference, "filters": filters}


def _output(row: Any) -> dict[str, Any]:
    """Its text in pieces, each with its mark or none."""
    pieces, done = [], 0
    for start, end, kind in sorted(_marks(row)):
        if start >= done:
            pieces += [[row.output[done:start], ""], [row.output[start:end], kind]]
            done = end
    if row.wrong:
        outcome = "wrong"
    elif row.missing or not row.correct:
        outcome = "not found"
    else:
        outcome = "correct"
    return {"pieces": [*pieces, [row.output[done:], ""]], "missing": row.missing, "outcome": outcome}


def _marks(row: Any) -> Iterator[tuple[int, int, str]]:
    for kind in _KINDS:
        if places := getattr(row, f"{kind}_at"):
            yield from ((int(start), int(end), kind) for start, end in _SPAN.findall(places))
        elif forms := getattr(row, kind):
            yield from ((start, end, kind) for start, end in _unambiguous_spans(forms, row))


def _unambiguous_spans(forms: str, row: Any) -> list[tuple[int, int]]:
    """A file of the first release has no positions, so a word is marked only if each of its occurrences counted."""
    language = row.direction.partition("-")[2]
    counted, written = words(forms, language), words(row.output, language)
    spans = zip(written, word_spans(row.output, language), strict=False)
    return [span for word, span in spans if counted.count(word) == written.count(word)]


def _filters(entries: list[dict[str, Any]], has_guided: bool) -> dict[str, list[str]]:
    """The choices of each filter that has any."""
    choices = {
        name: list(dict.fromkeys(filter(None, (entry["filters"].get(name) for entry in entries)))) for name in _FILTERS
    }
    choices |= {name: sorted(choices[name]) for name in ("direction", "category", "referent")}
    choices |= {"outcome": _OUTCOMES, "guided": ["changed", "unchanged", *_OUTCOMES] if has_guided else []}
    return {name: values for name, values in choices.items() if values}
