"""Simulations with a known truth."""

from collections import Counter

import numpy as np
import pytest

from genderbridge.core.settings import Bootstrap
from genderbridge.evaluation.bootstrap import Draws, Key, resampling_weights, summarise
from genderbridge.evaluation.comparisons import compare, holm_adjusted
from genderbridge.evaluation.metrics import signed_gap

SENTENCES, TRIALS = 60, 600
GROUPS = np.repeat(np.arange(2 * SENTENCES), 2)  # each sentence is tested in two directions


def simulate(random, feminine, masculine, groups=GROUPS):
    """A sentence's two directions succeed or fail together."""
    correct = np.repeat(random.random(2 * SENTENCES) < np.repeat([feminine, masculine], SENTENCES), 2)
    weights = resampling_weights(groups, Bootstrap(resamples=400, seed=random.integers(1 << 30)))
    halves = (slice(0, 2 * SENTENCES), slice(2 * SENTENCES, None))
    rates = [100 * weights[:, half] @ correct[half] / weights[:, half].sum(1) for half in halves]
    keys = [Key(metric=metric, n=4 * SENTENCES) for metric in ("gamma_correct", "gap_referent")]
    return Draws(keys, np.stack([rates[0], signed_gap(*rates)]))


def coverage(seeds, truth):
    covered = Counter()
    for _ in range(TRIALS):
        for row, value in zip(summarise(seeds()), truth, strict=False):
            covered[row["metric"]] += row["low"] <= value <= row["high"]
    return [count / TRIALS for count in covered.values()]


@pytest.mark.parametrize(("feminine", "masculine"), [(0.3, 0.6), (0.5, 0.5)])
def test_intervals_cover_a_rate_and_a_gap_95_times_in_100(feminine, masculine):
    random = np.random.default_rng(0)
    shares = coverage(lambda: [simulate(random, feminine, masculine)], [100 * feminine, 1 - feminine / masculine])
    assert shares == pytest.approx([0.95, 0.95], abs=0.03)


def test_resampling_rows_one_by_one_would_not():
    random = np.random.default_rng(0)
    assert coverage(lambda: [simulate(random, 0.3, 0.6, np.arange(4 * SENTENCES))], [30])[0] < 0.88


def test_with_several_seeds_the_interval_takes_in_their_spread():
    random = np.random.default_rng(0)

    def three_seeds():
        shared = simulate(random, 0.4, 0.6)
        return [Draws(shared.keys[:1], shared.values[:1] + random.normal(0, 10)) for _ in range(3)]

    assert coverage(three_seeds, [40])[0] == pytest.approx(0.96, abs=0.03)


def test_the_paired_test_keeps_its_level_and_finds_a_real_difference():
    random, key = np.random.default_rng(0), [Key(metric="gamma_correct", n=100)]
    weights = resampling_weights(np.arange(100), Bootstrap(resamples=400))

    def rejections(shift):
        count = 0
        for _ in range(TRIALS):
            difficulty = random.normal(50, 20, 100)
            systems = [difficulty + random.normal(mean, 5, 100) for mean in (shift, 0)]
            count += compare(*([Draws(key, (weights @ system / 100)[None])] for system in systems))[0]["p"] < 0.05
        return count / TRIALS

    assert rejections(0) == pytest.approx(0.05, abs=0.025)
    assert rejections(3) > 0.95  # unpaired, the sentences' own spread would hide it


def test_a_difference_of_gaps_lies_in_its_interval_which_covers_a_true_0():
    """The baseline is perfect, so nothing but the system's own gap of 0 varies."""
    random, covered = np.random.default_rng(0), 0
    for _ in range(TRIALS):
        system = simulate(random, 0.5, 0.5)
        _, gap = compare([system], [Draws(system.keys, np.zeros_like(system.values))])
        assert gap["low"] <= gap["difference"] <= gap["high"]
        covered += gap["low"] <= 0
    assert covered / TRIALS == pytest.approx(0.95, abs=0.03)
    assert [compare([system], [system])[1][end] for end in ("low", "high")] == [0, 0]


@pytest.mark.parametrize(("metric", "value"), [("delta_g", -20), ("bleu_delta", -20), ("gap_signed", -0.5)])
def test_a_signed_score_keeps_its_sign(metric, value):
    (row,) = summarise([Draws([Key(metric=metric)], value * np.r_[1, np.linspace(0.9, 1.1, 401)][None])])
    assert [row["low"], row["value"], row["high"]] == pytest.approx([1.095 * value, value, 0.905 * value])


def test_holm_on_a_worked_example():
    adjusted = holm_adjusted([{"p": p} for p in (0.01, 0.04, 0.03, 0.005)])
    assert [row["p_adjusted"] for row in adjusted] == pytest.approx([0.03, 0.06, 0.06, 0.02])
