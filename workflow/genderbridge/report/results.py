"""A study's CSV files, read once and looked up by label."""

import io
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from genderbridge.core.errors import UserError
from genderbridge.core.lines import clean, raw_lines
from genderbridge.core.tables import CSV_FORMAT_VERSION, FORMULA, MISSING, column_name, read_header
from genderbridge.evaluation.columns import COLUMNS

MODELS = ("B", "B+CONT", "B+AUX", "B+ADV", "R", "R+AUX", "R+ADV")
DECODINGS = {
    "zero_shot": "zero-shot",
    "pivot": "pivot",
    "zero_shot_guided": "zero-shot, guided",
    "pivot_guided": "pivot, guided",
}
SYNTHETIC_NOTE = "The text is synthetic: these numbers show the method at work, not real translation."

_MAX_ROW_LENGTH = 200_000  # an example holds four sentences
_NUMBERS = {
    "value",
    "low",
    "high",
    "difference",
    "p_adjusted",
    "pairs",
    "items",
    "step",
    "valid_loss",
    "sentences",
    "lambda",
}
_KEYWORDS = {"bridge", "seed", "decoding", "direction", "category", "referent", "speaker", "pos", "metric", "level"}
_SWEEP_KEY = ("system", "weight", "category", "referent", "speaker", "pos", "metric")
_SCORE_KEY: tuple[str, ...] = ("bridge", "model", "decoding", "test_set", "category", "referent", "speaker", "metric")
_PROBE_KEY = ("bridge", "model", "level", "referent", "metric")
_SYSTEM_KEY = ("system", *_SCORE_KEY[3:])
# What the report does without, so that a table made by hand or by the first release will do.
_UNREAD = {
    "scores": {"n"},
    "probes": {"n"},
    "fudge": {"n", "test_set"},
    "comparisons": {"p", "n"},
    "fudge_comparisons": {"p", "n"},
    "history": {"epoch", "train_loss"},
    "examples": {"id"},
}
_OPTIONAL = {"scores": "system", "comparisons": "system", "examples": "system"}


class Score(NamedTuple):
    value: float
    low: float = math.nan
    high: float = math.nan


class Results:
    """`scores.csv` or `fudge.csv` must be there. A file that is missing reads as having no rows."""

    def __init__(self, folder: Path) -> None:
        if not any((folder / name).is_file() for name in ("scores.csv", "fudge.csv")):
            raise UserError(f"{folder} has no scores.csv; give a study's folder, such as results/demo")
        self.provenance = _read(folder, "provenance")
        self.facts = dict(self.provenance.query("kind == 'study'")[["name", "value"]].to_numpy())
        if self.facts.get("format", "1") not in [str(number + 1) for number in range(CSV_FORMAT_VERSION)]:
            raise UserError(f"{folder} has format version {self.facts['format']}; upgrade genderbridge")
        self.comparisons, self.statistics = _read(folder, "comparisons"), _read(folder, "statistics")
        self.sizes, self.history = _read(folder, "test_sets"), _read(folder, "history")
        self.examples = _read(folder, "examples")

        scores = _read(folder, "scores").query("seed in ('all', '') and direction == 'all' and pos == 'all'")
        # An earlier, wider run may have left a sweep that is not part of these results.
        sweep = _read(folder, "fudge", is_stale=self.facts.get("fudge") == "skipped").query("direction == 'all'")
        if scores.empty and sweep.empty:
            raise UserError(f"{folder / 'scores.csv'} has no row whose seed, direction and pos read `all`")
        sweep = sweep.assign(weight=sweep["lambda"].map("{:g}".format))
        self._sweep = _indexed(sweep, _SWEEP_KEY, folder / "fudge.csv")
        self.sweep: dict[str, list[str]] = {
            system: sorted(set(rows.weight), key=float) for system, rows in sweep.groupby("system")
        }
        self.fudge_data = _read(folder, "fudge_data", is_stale=sweep.empty)
        self.fudge_examples = _read(folder, "fudge_examples", is_stale=sweep.empty)
        self.fudge_comparisons = _read(folder, "fudge_comparisons", is_stale=sweep.empty)
        grid, named = scores[scores.model != ""], scores[scores.system != ""]
        self._scores = _indexed(grid, _SCORE_KEY, folder / "scores.csv")
        # A row of the grid goes by its factors, unless an outside system is compared with it.
        named = named[(named.model == "") | named.system.isin(self.comparisons.query("question == 'grid'").against)]
        self._by_system = _indexed(named, _SYSTEM_KEY, folder / "scores.csv")
        self.systems: list[str] = list(named.system.unique())
        self._probes = _indexed(_read(folder, "probes").query("seed == 'all'"), _PROBE_KEY, folder / "probes.csv")
        self.name: str = self.facts.get("name", folder.resolve().name)
        self.bridges: list[str] = sorted(set(grid.bridge), key=lambda bridge: (bridge != "en", bridge))
        self.models: list[str] = _ordered(grid.model.unique(), MODELS)
        self.decodings = _ordered(grid.decoding.unique(), list(DECODINGS))
        self.gender_sets: list[str] = [name for name in scores.test_set.unique() if name != "general"]
        self.is_synthetic = self.facts.get("text", "synthetic" if "demo" in self.gender_sets else "") == "synthetic"

    def score(self, **labels: str) -> Score | None:
        """A label that is left out reads `all`. With a `level` the score is a probe's, and with a `weight` FUDGE's."""
        table, key = self._scores, _SCORE_KEY
        if "level" in labels:
            table, key = self._probes, _PROBE_KEY
        elif "weight" in labels:
            table, key = self._sweep, _SWEEP_KEY
        elif "system" in labels:
            table, key = self._by_system, _SYSTEM_KEY
        return table.get(tuple(labels.get(name, "all") for name in key))

    def has_category(self, test_set: str, category: str) -> bool:
        return any(key[-5:-3] == (test_set, category) for key in (*self._scores, *self._by_system))

    def main_category(self, test_set: str) -> str:
        """The speaker's own gender carries the thesis's main finding, where a test set has it."""
        return "1" if self.has_category(test_set, "1") else "2"


def decoding_name(decoding: str) -> str:
    return DECODINGS.get(decoding, decoding)


def _ordered(names: Sequence[str], known: Sequence[str]) -> list[str]:
    return [name for name in known if name in names] + [name for name in names if name not in known]


def _read(folder: Path, name: str, is_stale: bool = False) -> Any:
    path, wanted = folder / f"{name}.csv", [column for column in COLUMNS[name] if column not in _UNREAD.get(name, ())]
    if is_stale or not path.exists():
        return pd.DataFrame(columns=wanted)
    lines = raw_lines(path, _MAX_ROW_LENGTH)
    header = read_header(lines, [column_name(column) for column in wanted if column != _OPTIONAL.get(name)], path)
    required = [column for column in wanted if column_name(column) in header.names]
    try:
        frame = pd.read_csv(
            io.StringIO("\n".join([header.separator.join(map(str, range(len(header.names)))), *lines])),
            sep=header.separator,
            dtype=str,
            keep_default_na=False,
            na_values=[MISSING, "NaN"],
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except ValueError as error:
        raise UserError(f"{path}: its rows do not fit its header ({str(error).strip()})") from None
    # R's `write.table` has no heading for its row names, which pandas takes as the index.
    frame = frame.iloc[:, [header.names.index(column_name(column)) for column in required]].fillna("")
    frame.columns, frame.index = required, range(header.line + 1, header.line + 1 + len(frame))
    frame = frame.loc[(frame != "").any(axis=1)]
    for column in required:
        if column in _NUMBERS and name != "provenance":
            # Semicolons separate cells where commas are decimal points.
            texts = frame[column].str.replace(",", ".") if header.separator == ";" else frame[column]
            numbers = pd.to_numeric(texts, errors="coerce")
            if len(faulty := frame[column][numbers.isna() & (frame[column] != "")]):
                raise UserError(f"{path}, line {faulty.index[0]}: {column} is {faulty.iloc[0]!r}, not a number")
            frame[column] = numbers
        else:
            frame[column] = frame[column].map({text: _label(column, clean(text)) for text in frame[column].unique()})
    return frame.reindex(columns=wanted, fill_value="")


def _label(column: str, text: str) -> str:
    if column == "decoding" and (spelt := re.sub(r"\W+", "_", text.lower())) in DECODINGS:
        return spelt
    if column in _KEYWORDS:
        return text.lower().removesuffix(".0")  # a data frame saves category 1 as 1.0
    # `write_csv` puts an apostrophe before a would-be formula.
    return text.removeprefix("'") if FORMULA.match(text) else text


def _indexed(frame: Any, key: Sequence[str], path: Path) -> dict[tuple[str, ...], Score]:
    if len(repeats := frame.index[frame.duplicated(list(key))]):
        raise UserError(f"{path}, line {repeats[0]}: an earlier line has the same labels")
    rows = frame.dropna(subset="value")[[*key, "value", "low", "high"]].itertuples(index=False)
    return {tuple(row[:-3]): Score(*row[-3:]) for row in rows}
