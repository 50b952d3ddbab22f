"""Writes the demo's corpus and test set."""

from pathlib import Path

from genderbridge.core.settings import Grammar
from genderbridge.nmt.demo.synthetic import synthesise


def run(folder: Path, grammar: Grammar) -> None:
    synthesise(folder, grammar)
