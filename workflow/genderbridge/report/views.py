"""The thesis's tables, declared as views over the scores."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from genderbridge.report.results import Labels


@dataclass(frozen=True)
class Column:
    headings: tuple[str, ...]
    labels: Labels


@dataclass(frozen=True)
class View:
    name: str
    caption: str
    columns: list[Column]
    bridges: Literal["first", "all", "not English"] = "first"
    labels: Labels = field(default_factory=dict)
    # Each bridge's rows are repeated for each of these, under its heading.
    blocks: dict[str, Labels] = field(default_factory=lambda: {"": {}})
    average: bool = True

    @property
    def shows_probes(self) -> bool:
        return "level" in self.columns[0].labels

    @property
    def is_by_speaker(self) -> bool:
        return any("speaker" in labels for labels in self.blocks.values())


def split(name: str, headings: Labels) -> list[Column]:
    return [Column((heading,), {name: label}) for label, heading in headings.items()]


def nest(*levels: Iterable[Column]) -> list[Column]:
    """Each column of a level, divided into the columns of the next."""
    columns = [Column((), {})]
    for level in map(list, levels):
        columns = [Column(a.headings + b.headings, a.labels | b.labels) for a in columns for b in level]
    return columns


def metric(name: str) -> list[Column]:
    return [Column((), {"metric": name})]


APPROACHES = split("decoding", {"zero_shot": "ZS", "pivot": "PV"})
GENDERS = split("referent", {"feminine": "Feminine", "masculine": "Masculine"})
REFERENTS = split("referent", {"all": "All"}) + GENDERS
BLEU = split("metric", {"bleu": "Correct ↑", "bleu_wrong": "Wrong ↓", "bleu_delta": "Delta ↑"})
GAMMA = split("metric", {"gamma_correct": "Correct ↑", "gamma_wrong": "Wrong ↓", "gamma_delta": "Delta ↑"})
GAP = nest(split("metric", {"gap_referent": "Gender gap ↓"}), APPROACHES)
CORRECT = nest(GENDERS, metric("gamma_correct"), APPROACHES)
QUALITY = nest(
    [Column(("General set",), {"test_set": "general"}), Column(("Gender set",), {})],
    metric("bleu"),
    APPROACHES,
)
ALL_BLEU, ALL_GAMMA = nest(REFERENTS, BLEU, APPROACHES), nest(REFERENTS, GAMMA, APPROACHES)
PROBES = nest(
    split("level", {"sentence": "Sentence", "token": "Token"}),
    split("metric", {"accuracy": "Probe", "control_accuracy": "Control"}),
    split("referent", {"all": "Both", "feminine": "Fem.", "masculine": "Masc."}),
)
SPEAKERS = {"female speaker": {"speaker": "female"}, "male speaker": {"speaker": "male"}}
ONE, TWO = {"category": "1"}, {"category": "2"}

_OWN = "the speaker's own gender (category 1)"
_OTHERS = "other people's gender (category 2)"
_FOUND = "Correct terms (γ, %)"
_BOTH = "Correct and wrong terms (γ, %) and their difference"

VIEWS = [
    View("5.1", "BLEU on directions unseen in training", QUALITY),
    View("5.2", "BLEU against the correct and the gender-swapped references", nest(BLEU, APPROACHES)),
    View(
        "5.3",
        "BLEU against the correct and the swapped references, by referent",
        nest(GENDERS, BLEU, APPROACHES),
    ),
    View(
        "5.4",
        f"{_FOUND} by referent, and the gap",
        nest(REFERENTS, metric("gamma_correct"), APPROACHES) + GAP,
    ),
    View("5.5", "Wrong terms (γ, %) by referent, and correct minus wrong", nest(GENDERS, GAMMA[1:], APPROACHES)),
    View("5.6", f"{_FOUND} and the gap for {_OWN}", CORRECT + GAP, labels=ONE),
    View(
        "5.7",
        f"{_FOUND} for {_OTHERS}, with the gaps between referents and between speakers",
        CORRECT + GAP,
        labels=TWO,
        blocks=SPEAKERS | {"speaker gap ↓": {"gamma_correct": "gap_speaker", "gap_referent": ""}},
    ),
    View("5.8", f"{_FOUND} for {_OWN}, by bridge", CORRECT, "not English", ONE),
    View("5.9", f"The gap for {_OWN}, by bridge", GAP, "not English", ONE),
    View(
        "5.10",
        f"Correct minus wrong terms for {_OWN}, by bridge",
        nest(GENDERS, metric("gamma_delta"), APPROACHES),
        "not English",
        ONE,
    ),
    View("5.11", f"{_FOUND} for {_OTHERS}, by bridge", CORRECT, "not English", TWO),
    View("5.12", f"The gap for {_OTHERS}, by bridge", GAP, "not English", TWO),
    View("5.13", "Accuracy (%) of linear gender probes on the encoder's states", PROBES, "all"),
    View("B.1", "BLEU on directions unseen in training, by bridge", QUALITY, "all", average=False),
    View(
        "B.2",
        "BLEU against the correct and the swapped references, by bridge",
        ALL_BLEU,
        "all",
        average=False,
    ),
    View("B.3", f"{_BOTH}, for both categories", ALL_GAMMA, "all", average=False),
    View("B.4", f"{_BOTH}, for {_OWN}", ALL_GAMMA, "all", ONE, average=False),
    View("B.5", f"{_BOTH}, for {_OTHERS}", ALL_GAMMA, "all", TWO, average=False),
    View("B.6", f"{_BOTH}, for both categories, by speaker", ALL_GAMMA, "all", blocks=SPEAKERS, average=False),
    View("B.7", f"{_BOTH}, for {_OTHERS}, by speaker", ALL_GAMMA, "all", TWO, SPEAKERS, average=False),
]
