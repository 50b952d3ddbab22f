from pathlib import Path

from genderbridge.corpus.download import download


def run(url: str, path: Path) -> None:
    download(url, path)
