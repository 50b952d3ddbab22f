"""A setup is one row of a results table: a system, and how it was run. Comparisons vary one of its factors."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

GUIDED = "source"


@dataclass(frozen=True)
class Setup:
    """A factor that does not apply is empty. Seeds are not factors, but repeats of one setup."""

    name: str = field(compare=False)
    translator: str = ""  # what is run, unless it is a model of the grid
    bridge: str = ""
    model: str = ""
    route: str = ""  # `zero_shot` or `pivot`
    gender: str = ""  # what guidance steers to
    lambda_: float | None = None  # FUDGE's λ

    @property
    def decoding(self) -> str:
        return "_".join(filter(None, [self.route, "guided" if self.gender else ""]))

    @property
    def is_outside(self) -> bool:
        return not self.model and self.lambda_ is None

    def columns(self) -> dict[str, Any]:
        labels = {"bridge": self.bridge, "model": self.model, "decoding": self.decoding, "guidance": self.gender}
        return labels | {"system": self.name, "lambda": self.lambda_}


class Contrast(NamedTuple):
    """Compares each setup that `where` admits with the one that differs from it only by `baseline`."""

    question: str
    against: str
    baseline: Mapping[str, Any]
    where: Mapping[str, Sequence[Any]] = {"gender": [""]}


CONTRASTS = (
    Contrast("decoding", "pivot", {"route": "pivot"}, {"gender": [""], "route": ["zero_shot"]}),
    Contrast("bridge", "en", {"bridge": "en"}),
    Contrast("model", "B", {"model": "B"}),
    Contrast("control", "B+CONT", {"model": "B+CONT"}, {"gender": [""], "model": ["B+AUX", "B+ADV"]}),
    Contrast("guidance", "zero_shot", {"gender": ""}, {"route": ["zero_shot"]}),
    Contrast("guidance", "pivot", {"gender": ""}, {"route": ["pivot"]}),
    Contrast("guidance", "unguided", {"gender": ""}, {"route": [""]}),
    Contrast("route", "direct", {"route": "", "bridge": ""}),
    Contrast("lambda", "0", {"lambda_": 0}),
    Contrast("tag", "standard", {"translator": "standard"}, {"translator": ["tagged"], "lambda_": [0]}),
)


def compared_pairs(setups: Sequence[Setup]) -> Iterator[tuple[str, str, Setup, Setup]]:
    """Each comparison's question, its baseline's label, the setup and the baseline."""
    known = {setup: setup for setup in setups}  # finds a setup with its name, which takes no part in equality
    for setup in setups:
        for question, against, factors, where in CONTRASTS:
            baseline = replace(setup, **factors)
            is_admitted = all(getattr(setup, factor) in values for factor, values in where.items())
            if is_admitted and baseline != setup and baseline in known:
                yield question, against, setup, known[baseline]
    outside = [setup for setup in setups if setup.is_outside]
    grid = [setup for setup in setups if setup.model and setup.route == "pivot"]
    for setup in outside:
        first = outside[0]
        if setup.translator != first.translator:
            baseline = known.get(replace(setup, translator=first.translator), first)
            yield "system", baseline.name, setup, baseline
        if grid:
            yield "grid", grid[0].name, setup, grid[0]


def run_name(label: str, via: str | None, gender: str | None) -> str:
    return " ".join(filter(None, [label, via and f"via {via}", gender and f"guided to {gender}"]))


def outside_setup(name: str, translator: str, via: str | None, gender: str | None) -> Setup:
    return Setup(name, translator, bridge=via or "", route="pivot" if via else "", gender=gender or "")


def grid_setups(bridge: str, model: str, is_guided: bool) -> list[Setup]:
    """A model's ways of decoding, the plain ones first."""
    genders = ("", GUIDED) if is_guided else ("",)
    setups = [Setup("", "", bridge, model, route, gender) for gender in genders for route in ("zero_shot", "pivot")]
    return [replace(setup, name=f"{bridge}/{model}/{setup.decoding}") for setup in setups]
