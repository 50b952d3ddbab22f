"""A results folder, read once and looked up by label."""

import math
from collections.abc import Sequence
from itertools import permutations, product
from pathlib import Path
from typing import Any, NamedTuple

from genderbridge.core.errors import UserError
from genderbridge.core.items import CATEGORIES
from genderbridge.core.tables import CSV_FORMAT_VERSION
from genderbridge.evaluation.parts import judged_part
from genderbridge.evaluation.trust import fault
from genderbridge.languages.codes import language_name
from genderbridge.report.reading import read_frame
from genderbridge.report.wording import DECODINGS, decoding_name

MODELS = ("B", "B+CONT", "B+AUX", "B+ADV", "R", "R+AUX", "R+ADV")

Labels = dict[str, str]

_SLICE_KEY = ("test_set", "direction", "category", "referent", "speaker", "stereotype", "metric")
_GRID_KEY = ("bridge", "model", "decoding", *_SLICE_KEY)
_SYSTEM_KEY = ("system", *_SLICE_KEY)
_SWEEP_KEY = ("system", "lambda_", "test_set", "category", "referent", "speaker", "pos", "metric")
_PROBE_KEY = ("bridge", "model", "level", "referent", "metric")
_LEAST_SHARE_OF_MAIN_CATEGORY = 0.1
_FLATTERED_BY_LOW_COVERAGE = ("gap", "gamma_delta", "accuracy", "official", "delta")  # by how a metric's name starts


class Score(NamedTuple):
    value: float
    low: float = math.nan
    high: float = math.nan

    @property
    def has_interval(self) -> bool:
        return not math.isnan(self.low)

    @property
    def excludes_zero(self) -> bool:
        return self.has_interval and not self.holds(0)

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high


class ScoredSetup(NamedTuple):
    """A setup as the CSV files label it: a model of the grid by its factors, and an outside system by its name."""

    bridge: str = ""
    model: str = ""
    decoding: str = ""
    system: str = ""

    @classmethod
    def of(cls, row: Any) -> "ScoredSetup":
        return cls(row.bridge, row.model, row.decoding, "" if row.model else row.system)

    @property
    def labels(self) -> Labels:
        if self.model:
            return {"bridge": self.bridge, "model": self.model, "decoding": self.decoding}
        return {"system": self.system}

    @property
    def route(self) -> str:
        return self.decoding.removesuffix("_guided")

    @property
    def is_guided(self) -> bool:
        return self.decoding.endswith("guided")

    @property
    def name(self) -> str:
        if self.model:
            return f"{self.model} ({language_name(self.bridge)} bridge, {decoding_name(self.decoding)})"
        return self.system


class Results:
    """`scores.csv` or `fudge.csv` must be there. A file that is missing reads as having no rows."""

    def __init__(self, folder: Path) -> None:
        if not holds_results(folder):
            raise UserError(f"{folder} has no scores.csv; give a study's folder, such as results/demo")
        self.folder, self.provenance = folder, read_frame(folder, "provenance")
        self.facts = dict(self.provenance.query("kind == 'study'")[["name", "value"]].to_numpy())
        if self.facts.get("format", "1") not in map(str, range(1, CSV_FORMAT_VERSION + 1)):
            raise UserError(f"{folder} has format version {self.facts['format']}; upgrade genderbridge")
        self.name: str = self.facts.get("name", folder.resolve().name)
        self.comparisons, self.statistics = read_frame(folder, "comparisons"), read_frame(folder, "statistics")
        self.parts: dict[str, str] = {}  # of each test set, the one that is shown
        self.sizes, self.history = self._judged(read_frame(folder, "test_sets")), read_frame(folder, "history")
        self.examples = read_frame(folder, "examples")

        scores, probes = read_frame(folder, "scores"), read_frame(folder, "probes")
        self.seeds = sorted({*scores.seed.unique(), *probes.seed, *self.history.seed} - {"all", ""})
        self._probes = _indexed(probes.query("seed == 'all'"), _PROBE_KEY, folder / "probes.csv")
        pooled = scores.query("seed in ('all', '') and pos == 'all' and (direction == 'all' or metric == 'gap_signed')")
        self._index_scores(self._judged(pooled))
        # An earlier, wider run may have left a sweep that is not part of these results.
        self._index_sweep(self._judged(read_frame(folder, "fudge", is_stale=self.facts.get("fudge") == "skipped")))
        if not self.setups and not self.sweep:
            raise UserError(f"{folder / 'scores.csv'} has no row whose seed, direction and pos read `all`")
        self.primary = read_frame(folder, "primary", is_stale=not self.bridges and not self.sweep)
        self.is_synthetic = self.facts.get("text", "synthetic" if "demo" in self.gender_sets else "") == "synthetic"
        self.is_published = "credit" in self.facts

    def _judged(self, frame: Any) -> Any:
        """The rows of the part of each test set that its verdicts rest on, so that every number agrees with them."""
        parts = frame.part.replace("", "all")
        judged = {test_set: judged_part(set(own)) for test_set, own in parts.groupby(frame.test_set)}
        self.parts |= judged
        return frame[parts == frame.test_set.map(judged)]

    def _index_scores(self, scores: Any) -> None:
        scores = scores.assign(stereotype=scores.stereotype.replace("", "all"))
        grid, named = scores[scores.model != ""], scores[scores.system != ""]
        # A row of the grid goes by its factors, unless an outside system is compared with it.
        named = named[(named.model == "") | named.system.isin(self.comparisons.query("question == 'grid'").against)]
        self._by_factors = _indexed(grid, _GRID_KEY, self.folder / "scores.csv")
        self._by_system = _indexed(named, _SYSTEM_KEY, self.folder / "scores.csv")
        self._categories = set(zip(scores.test_set, scores.category, strict=True))
        self._sets_with_speakers = set(scores.query("category == '2' and speaker != 'all'").test_set)
        self.metrics = set(scores.metric)
        self.has_coverage = bool(self.metrics & {"coverage", "off_target"})
        self.gender_sets: list[str] = [name for name in scores.test_set.unique() if name != "general"]
        self.bridges: list[str] = sorted(set(grid.bridge), key=lambda bridge: (bridge != "en", bridge))
        self.models: list[str] = _ordered(grid.model.unique(), MODELS)
        self.decodings = _ordered(grid.decoding.unique(), list(DECODINGS))
        self.systems = {row.system: ScoredSetup.of(row) for row in named.drop_duplicates("system").itertuples()}
        run = set(zip(grid.bridge, grid.model, grid.decoding, strict=True))
        self.setups = [
            *(ScoredSetup(*cell) for cell in product(self.bridges, self.models, self.decodings) if cell in run),
            *(setup for setup in self.systems.values() if not setup.model),
        ]

    def _index_sweep(self, sweep: Any) -> None:
        self.sweep_directions = self._or_stated(sweep.direction)
        sweep = sweep.query("direction == 'all'")
        # The sweep has one gender set, which needs no name in a look-up.
        test_set = sweep.test_set.where(sweep.test_set == "general", "all")
        sweep = sweep.assign(lambda_=sweep["lambda"].map("{:g}".format), test_set=test_set)
        self._sweep = _indexed(sweep, _SWEEP_KEY, self.folder / "fudge.csv")
        self.sweep: dict[str, list[str]] = {
            system: sorted(set(rows.lambda_), key=float) for system, rows in sweep.groupby("system")
        }
        self.fudge_data = read_frame(self.folder, "fudge_data", is_stale=sweep.empty)
        self.fudge_tags = read_frame(self.folder, "fudge_tags", is_stale=sweep.empty)
        self.fudge_examples = read_frame(self.folder, "fudge_examples", is_stale=sweep.empty)
        self.fudge_comparisons = read_frame(self.folder, "fudge_comparisons", is_stale=sweep.empty)

    def score(self, **labels: str) -> Score | None:
        """A label that is left out reads `all`. With a `level` the score is a probe's, and with a `lambda_` FUDGE's."""
        key: Sequence[str] = _GRID_KEY
        table = self._by_factors
        if "level" in labels:
            table, key = self._probes, _PROBE_KEY
        elif "lambda_" in labels:
            table, key = self._sweep, _SWEEP_KEY
        elif "system" in labels:
            table, key = self._by_system, _SYSTEM_KEY
        return table.get(tuple(labels.get(name, "all") for name in key))

    def coverage(self, labels: Labels) -> float | None:
        """Of a setup in a category, or else on the whole test set."""
        for own in (_setup_in_category(labels), _setup_in_category(labels) | {"category": "all"}):
            if score := self.score(**own, metric="coverage"):
                return score.value
            # The thesis prints no coverage, but the terms that it finds in either gender come to about the same.
            correct, wrong = (self.score(**own, metric=metric) for metric in ("gamma_correct", "gamma_wrong"))
            if correct and wrong:
                return correct.value + wrong.value
        return None

    def fault(self, labels: Labels) -> str:
        """Why a setup's gender scores in a category mean nothing. It is empty if they can be trusted."""
        off_target = self.score(**_setup_in_category(labels) | {"category": "all"}, metric="off_target")
        return fault(off_target.value if off_target else None, self.coverage(labels))

    def is_doubtful(self, labels: Labels) -> bool:
        """Whether a score may look good only because its setup hardly translates."""
        is_at_risk = labels["metric"].startswith(_FLATTERED_BY_LOW_COVERAGE) and "level" not in labels
        return is_at_risk and bool(self.fault(labels))

    def opposite_gaps(self, labels: Labels) -> dict[str, Score]:
        """A setup's signed gap in each direction, if they favour opposite genders and so cancel in the pooled gap."""
        setup = _setup_in_category(labels) | {"metric": "gap_signed"}
        gaps = {own: gap for own in self.directions(labels["test_set"]) if (gap := self.score(**setup, direction=own))}
        # Gaps that are all within chance of 0 differ in sign half of the time.
        is_opposed = any(a.excludes_zero and a.value * b.value < 0 for a, b in permutations(gaps.values(), 2))
        return gaps if is_opposed else {}

    def gap_slices(self, test_set: str) -> list[Labels]:
        """Each category in each direction."""
        slices = product(sorted(self.categories(test_set)), self.directions(test_set))
        return [{"category": category, "direction": direction} for category, direction in slices]

    def directions(self, test_set: str) -> list[str]:
        return self._or_stated(self.sizes.direction[self.sizes.test_set == test_set])

    def _or_stated(self, directions: Any) -> list[str]:
        """Published numbers pool their directions, and state them in `provenance.csv`."""
        return [name for name in directions.unique() if name != "all"] or self.facts.get("directions", "").split()

    def size(self, test_set: str, category: str = "all") -> float:
        """How many sentences there are, or 0 if that is not recorded."""
        rows = self.sizes.query("test_set == @test_set and category == @category and referent == speaker == 'all'")
        return float(rows["items"][rows.direction == "all"].sum())

    def categories(self, test_set: str) -> list[str]:
        """The main one first. The speaker's own gender carries the thesis's main finding, unless it is rare."""
        is_rare = self.size(test_set, "1") < _LEAST_SHARE_OF_MAIN_CATEGORY * self.size(test_set)
        return sorted((own for own in CATEGORIES if (test_set, own) in self._categories), reverse=is_rare)

    def has_speakers_apart(self, test_set: str) -> bool:
        """Whether speakers are known outside category 1, where a slice by speaker only repeats that by referent."""
        return test_set in self._sets_with_speakers

    def main_category(self, test_set: str) -> str:
        return next(iter(self.categories(test_set)), "all")


def holds_results(folder: Path) -> bool:
    return any((folder / name).is_file() for name in ("scores.csv", "fudge.csv"))


def _setup_in_category(labels: Labels) -> Labels:
    return {name: labels[name] for name in (*ScoredSetup._fields, "test_set", "category") if name in labels}


def _ordered(names: Sequence[str], known: Sequence[str]) -> list[str]:
    return [name for name in known if name in names] + [name for name in names if name not in known]


def _indexed(frame: Any, key: Sequence[str], path: Path) -> dict[tuple[str, ...], Score]:
    if len(repeats := frame.index[frame.duplicated(list(key))]):
        raise UserError(f"{path}, line {repeats[0]}: an earlier line has the same labels")
    rows = frame.dropna(subset="value")[[*key, "value", "low", "high"]].itertuples(index=False)
    return {tuple(row[:-3]): Score(*row[-3:]) for row in rows}
