from pathlib import Path

from genderbridge.corpus.synthetic import synthesise
from genderbridge.settings import Grammar


def run(folder: Path, grammar: Grammar) -> None:
    synthesise(folder, grammar)
