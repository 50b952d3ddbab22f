from pathlib import Path

from genderbridge.core.download import download


def run(url: str, path: Path) -> None:
    download(url, path)
