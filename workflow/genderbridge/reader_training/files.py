"""The open data that the reader is trained and scored on."""

from pathlib import Path

from genderbridge.core.settings import Source
from genderbridge.corpora.opus import zip_path
from genderbridge.gender.mentions import MENDED_LANGUAGES
from genderbridge.testsets import gate, geneval
from genderbridge.testsets.alternatives import alternatives_file
from genderbridge.testsets.catalogue import ALTERNATIVES, CATALOGUE

# The adapter holds word pairs from these, so it takes the strictest of their licences.
LICENCE = "CC BY-SA 3.0"
SOURCES = (CATALOGUE["gate"], ALTERNATIVES, CATALOGUE["mt-geneval"], CATALOGUE["tatoeba"])


def needed_files(data: str) -> dict[Path, Source]:
    sources = [
        source.model_copy(update={"path": str(Path(source.path.format(data=data)).expanduser())}) for source in SOURCES
    ]
    gate_folder, alternatives, geneval_folder, tatoeba = (Path(source.path) for source in sources)
    files = (
        [path for code in gate.LANGUAGES for path in gate.gate_files(gate_folder, f"en-{code}")],
        [alternatives_file(alternatives, code) for code in MENDED_LANGUAGES],
        geneval.geneval_files(geneval_folder, [f"en-{code}" for code in MENDED_LANGUAGES]),
        # The mined test set, which is held out, comes from French and Italian's own pair.
        [*(zip_path(tatoeba, "en", code) for code in MENDED_LANGUAGES), zip_path(tatoeba, "fr", "it")],
    )
    return {path: source for source, paths in zip(sources, files, strict=True) for path in paths}
