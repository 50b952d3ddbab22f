"""Fetches one input file."""

from pathlib import Path

from genderbridge.core.download import download
from genderbridge.testsets.catalogue import published_checksum


def run(url: str, path: Path) -> None:
    download(url, path, published_checksum(url))
