"""Turns every model's probe hits into `probes.csv`."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from genderbridge.core.items import GENDERS
from genderbridge.core.settings import Bootstrap
from genderbridge.core.tables import write_table
from genderbridge.evaluation.bootstrap import Draws, Key, resampling_weights, summarise_by_seed
from genderbridge.evaluation.columns import COLUMNS
from genderbridge.evaluation.metrics import Floats, percent

# Each is one probe's accuracy minus another's, on the same resamples.
_LEADS = {
    "delta_untrained": ("accuracy", "untrained_accuracy"),
    "delta_embedding": ("accuracy", "embedding_accuracy"),
    "delta_cross_language": ("cross_language_accuracy", "cross_language_embedding_accuracy"),
}


def run(hits: list[Path], cells: list[dict[str, str]], bootstrap: Bootstrap, result: Path) -> None:
    draws: dict[tuple[str, str, str], dict[str, Draws]] = defaultdict(dict)
    for cell, path in zip(cells, hits, strict=True):
        arrays = dict(np.load(path))
        resamples = resampling_weights(arrays.pop("groups").tolist(), bootstrap)
        for level in ("sentence", "token"):
            tallies = {
                name.removeprefix(f"{level}/"): tally for name, tally in arrays.items() if name.startswith(f"{level}/")
            }
            draws[cell["bridge"], cell["model"], level][cell["seed"]] = _accuracies(tallies, resamples)
    rows = (
        row | {"bridge": bridge, "model": model, "level": level}
        for (bridge, model, level), seeds in draws.items()
        for row in summarise_by_seed(seeds)
    )
    write_table(result, COLUMNS["probes"], rows)


def _accuracies(tallies: Mapping[str, Floats], resamples: Floats) -> Draws:
    """From each probe's [reference, gender, (hits, examples)]."""
    values, sizes = {}, {}
    for metric, tally in tallies.items():
        by_gender = np.tensordot(tally, resamples, (0, 1))
        for referent, (right, examples) in zip(("all", *GENDERS), (by_gender.sum(0), *by_gender), strict=True):
            values[metric, referent], sizes[metric, referent] = percent(right, examples), int(examples[0])
    for lead, (probe, baseline) in _LEADS.items():
        if probe not in tallies:
            continue
        for referent in ("all", *GENDERS):
            values[lead, referent] = values[probe, referent] - values[baseline, referent]
            sizes[lead, referent] = sizes[probe, referent]
    keys = [Key(referent=referent, metric=metric, n=n) for (metric, referent), n in sizes.items()]
    return Draws(keys, np.stack(list(values.values())))
