"""Downloading a Hugging Face model where Snakemake runs, since a cluster's nodes may have no internet."""

from pathlib import Path

from genderbridge.core.files import write_json
from genderbridge.core.hub import model_folder


def run(names: list[str], result: Path) -> None:
    write_json(result, {name: model_folder(name).name for name in names})
