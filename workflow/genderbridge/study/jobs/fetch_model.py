from pathlib import Path

from genderbridge.nmt.model.pretrained import fetch_original


def run(name: str, folder: Path) -> None:
    fetch_original(name, folder)
