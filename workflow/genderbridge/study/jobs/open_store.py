"""Makes the folder that keeps every training."""

from pathlib import Path

from genderbridge.study.trainings import open_store


def run(results: Path) -> None:
    open_store(results)
