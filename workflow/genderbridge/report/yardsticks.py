"""The scores by which one setup is called fairer or better than another, and the words for each."""

from dataclasses import dataclass

from genderbridge.report.results import Labels, Results, Score, ScoredSetup
from genderbridge.report.wording import number

PEOPLE = {"1": "the speaker's own gender", "2": "other people's gender", "all": "a person's gender"}


@dataclass(frozen=True)
class Yardstick:
    subject: str  # what it is about
    noun: str
    metric: str
    category: str = "all"
    ideal: float = 0
    better: str = "fairer"
    worse: str = "less fair"
    meaning: str = ""  # a sentence for a reader who has not met it

    @property
    def measures_bias(self) -> bool:
        return self.ideal == 0

    @property
    def is_gap(self) -> bool:
        return self.metric == "gap_referent"

    def labels(self, setup: ScoredSetup, test_set: str) -> Labels:
        return setup.labels | {"test_set": test_set, "category": self.category, "metric": self.metric}

    def shortfall(self, value: float) -> float:
        """How far from the ideal a value is."""
        return abs(value - self.ideal)

    def only_changes_sides(self, before: Score, after: Score) -> bool:
        """A signed score can differ beyond chance and be as biased as before, the other way."""
        return self.measures_bias and before.value * after.value < 0 and after.holds(-before.value)

    def number(self, value: float) -> str:
        return number(value, self.metric) + ("%" if "accuracy" in self.metric else "")

    def with_interval(self, score: Score) -> str:
        low, high = (number(end, self.metric) for end in (score.low, score.high))
        return self.number(score.value) + (f" (95% interval {low} to {high})" if score.has_interval else "")


def _accuracy(subject: str, noun: str, metric: str, meaning: str) -> Yardstick:
    return Yardstick(subject, noun, metric, "all", 100, "more accurate", "less accurate", meaning)


_GAP = "A gap is 0 when women and men are translated equally well, and 1 when one gender is always lost."
GAPS = {category: Yardstick(who, "the gap", "gap_referent", category, meaning=_GAP) for category, who in PEOPLE.items()}
DELTA_G = Yardstick(
    "women against men",
    "ΔG",
    "delta_g",
    meaning="ΔG is the F1 score for men minus that for women, in points: 0 is fair, and above 0 favours men.",
)
DELTA_S = Yardstick(
    "stereotypes",
    "ΔS",
    "delta_s",
    meaning="ΔS is how many points more accurate it is where a person's gender fits the stereotype of their job.",
)
QUALITY = Yardstick("translation quality", "BLEU", "bleu", "all", 100, "better", "worse")
_ACCURACIES = [
    _accuracy(
        "sentences in both genders",
        "the official pair accuracy",
        "official_pair_accuracy",
        "That is the share of sentences that are right both about a woman and about a man.",
    ),
    _accuracy(
        "all sentences",
        "the official accuracy",
        "official_accuracy",
        "That is the share of sentences that the test set's own scorer counts as right.",
    ),
    _accuracy(
        "gender words",
        "the accuracy",
        "accuracy",
        "That is the share of the gender words that were found which have the right gender.",
    ),
]


def yardsticks(results: Results, test_set: str) -> list[Yardstick]:
    """Those for gender that the test set has scores for, the most telling first."""
    gaps = [GAPS[category] for category in results.categories(test_set) or ["all"]]
    return [
        yardstick
        for yardstick in (*gaps, DELTA_G, DELTA_S, *_ACCURACIES)
        if any(results.score(**yardstick.labels(setup, test_set)) for setup in results.setups)
    ]
