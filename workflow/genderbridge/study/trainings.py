"""The store of trainings: `trainings/<what>/run-<stamp>/`. A stamp names all that a training's result depends on."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path

from genderbridge.core.files import fingerprint, read_json, require_known_format, write_json, write_lines
from genderbridge.core.settings import Study
from genderbridge.core.variants import parent_of
from genderbridge.nmt.training.progress import AVERAGE, STATE, Progress, read_progress

FORMAT_VERSION = 1
STORE, FORMAT_FILE = "trainings", "format.json"
_CURRENT = "current"

# The first release stamped each kind of training with a hash of its code, which took one of two values by Python's
# version. That code is version 1 of each recipe.
_FIRST_RELEASE = {
    "train": ("31526edb4461074f", "87457040e17570f7"),
    "discriminator": ("142ad032729ce1a6", "b2aa7293ee6cbd91"),
    "fudge_translator": ("af5a3b2d549ba506", "35ee0ad84601207a"),
    "fine_tune": ("0cd1ce4bac8c5cf3", "9eaa4951819b20eb"),
}
_FIRST_PLACES = {
    "training": "models",
    "guides": "guides",
    "fudge/training": "fudge",
    "fudge/discriminator": "fudge/discriminator",
}


def claim_stamp(folder: Path, kind: str, versions: Mapping[str, str], basis: Sequence[object]) -> str:
    """The stamp of the run in `folder` with these recipes, settings and data, which may be a new one."""
    stamps = [fingerprint([dict(versions), *basis])]
    if set(versions.values()) == {"1"}:
        stamps += [fingerprint([code, *basis]) for code in _FIRST_RELEASE[kind]]
    stamp = next((stamp for stamp in stamps if (folder / f"run-{stamp}").exists()), stamps[0])
    write_lines(folder / _CURRENT, [f"run-{stamp}"])
    return stamp


def open_store(results: Path) -> None:
    """Makes the store, and moves into it what the first release kept under `work/`."""
    store = results / STORE
    if (store / FORMAT_FILE).exists():
        require_known_format(store, read_json(store / FORMAT_FILE)["format_version"], FORMAT_VERSION)
    for old, new in _FIRST_PLACES.items():
        for run in sorted((results / "work" / old).rglob("run-*")):
            if not (target := store / new / run.relative_to(results / "work" / old)).exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(run, target)
    for model in results.glob("models/*/*/*"):
        # Its state is gone, so nothing shows what it was trained on. Training it anew must not cost the old one.
        if any(model.glob("*.safetensors")) and not any((kept := store / model.relative_to(results)).glob("run-*")):
            shutil.copytree(model, kept / "run-unknown")
    write_json(store / FORMAT_FILE, {"format_version": FORMAT_VERSION})


def planned_trainings(study: Study) -> list[str]:
    """The folders of the store that the study fills."""
    names = [
        f"models/{bridge}/{variant}/{seed}"
        for bridge, variant, seed in product(study.bridges, trained_variants(study), study.seeds)
    ]
    names += [f"guides/{bridge}/{seed}" for bridge, seed in product(study.bridges, study.seeds) if study.is_guided]
    return names + [f"fudge/{name}" for name in ("standard", "tagged", "discriminator") if study.runs_fudge]


def trained_variants(study: Study) -> list[str]:
    """A variant needs its parent, even if the study does not list that."""
    return list(dict.fromkeys(name for variant in study.models for name in (parent_of(variant), variant)))


def current_progress(results: Path) -> dict[str, Progress]:
    """By folder of the store, for each training that has saved a state."""
    store = results / STORE
    states = {mark.parent: mark.parent / mark.read_text().strip() / STATE for mark in sorted(store.rglob(_CURRENT))}
    return {f.relative_to(store).as_posix(): read_progress(state) for f, state in states.items() if state.exists()}


def displaced_runs(results: Path) -> Iterator[Path]:
    """Those that a finished run with other settings, data or code has taken the place of."""
    for marker in sorted((results / STORE).rglob(_CURRENT)):
        current = marker.with_name(marker.read_text().strip())
        if (current / AVERAGE).exists():
            yield from (run for run in sorted(marker.parent.glob("run-*")) if run != current)


def remove_run(run: Path) -> None:
    # Renamed first, so that no half-removed run is resumed.
    shutil.rmtree(run.rename(run.with_name(f".{run.name}.removed")))
