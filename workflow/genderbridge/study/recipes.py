"""Versions of the training recipes, told apart by what they compute and not by how their code reads."""

import json
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from math import isclose
from pathlib import Path

import yaml

from genderbridge.core.code import code_fingerprint
from genderbridge.core.errors import UserError
from genderbridge.core.files import fingerprint

REHEARSAL = "genderbridge.nmt.training.rehearsal"
_TOLERANCE = 2e-5  # processors differ by about a hundredth of this


@cache
def recorded_versions() -> dict[str, list[list[float]]]:
    """For each recipe in `recipes.yaml`, the losses of each of its versions."""
    return dict(yaml.safe_load(Path(__file__).with_name("recipes.yaml").read_bytes()))


def training_code() -> str:
    """While this stays the same, so do the versions."""
    return fingerprint([code_fingerprint(REHEARSAL), recorded_versions()])


def version_of(recipe: str, losses: Sequence[float]) -> str:
    """The number of the last recorded version with these losses. Losses that are not on record name themselves."""
    for number, recorded in reversed(list(enumerate(recorded_versions().get(recipe, []), 1))):
        if len(recorded) == len(losses) and all(
            isclose(a, b, abs_tol=_TOLERANCE) for a, b in zip(recorded, losses, strict=True)
        ):
            return str(number)
    return "edited-" + fingerprint([round(loss, 4) for loss in losses])


def rehearsed_versions(recipes: Sequence[str]) -> dict[str, str]:
    """From a process of its own, so that Snakemake's stays free of torch."""
    done = subprocess.run([sys.executable, "-m", REHEARSAL, *recipes], capture_output=True, text=True)
    if done.returncode:
        raise UserError(f"the training code fails on a tiny task:\n{done.stderr}")
    return {recipe: version_of(recipe, losses) for recipe, losses in json.loads(done.stdout).items()}
