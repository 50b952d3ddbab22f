from collections import defaultdict
from pathlib import Path

import numpy as np

from genderbridge.core.items import GENDERS
from genderbridge.core.settings import Bootstrap
from genderbridge.core.tables import write_table
from genderbridge.evaluation.bootstrap import Draws, Key, resampling_weights, summarise_by_seed
from genderbridge.evaluation.columns import COLUMNS
from genderbridge.evaluation.metrics import percent


def run(hits: list[Path], cells: list[dict[str, str]], bootstrap: Bootstrap, result: Path) -> None:
    draws: dict[tuple[str, str, str], dict[str, Draws]] = defaultdict(dict)
    for cell, path in zip(cells, hits, strict=True):
        arrays = dict(np.load(path))
        weights = resampling_weights(arrays.pop("groups").tolist(), bootstrap)
        for level in ("sentence", "token"):
            keys, values = [], []
            for metric in ("accuracy", "control_accuracy"):
                by_gender = np.tensordot(arrays[f"{level}/{metric}"], weights, (0, 1))
                for referent, (right, examples) in zip(("all", *GENDERS), (by_gender.sum(0), *by_gender), strict=True):
                    keys.append(Key(referent=referent, metric=metric, n=int(examples[0])))
                    values.append(percent(right, examples))
            draws[cell["bridge"], cell["model"], level][cell["seed"]] = Draws(keys, np.stack(values))
    rows = (
        row | {"bridge": bridge, "model": model, "level": level}
        for (bridge, model, level), seeds in draws.items()
        for row in summarise_by_seed(seeds)
    )
    write_table(result, COLUMNS["probes"], rows)
