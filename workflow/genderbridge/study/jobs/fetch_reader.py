"""Downloading the gender reader's encoder where Snakemake runs, since a cluster's nodes may have no internet."""

from pathlib import Path

from genderbridge.core.files import write_json
from genderbridge.gender.network import AdapterCard, encoder_folder
from genderbridge.gender.reader import SHIPPED


def run(encoder: str | None, result: Path) -> None:
    name = encoder or AdapterCard.read(SHIPPED).encoder
    write_json(result, {name: encoder_folder(name).name})
