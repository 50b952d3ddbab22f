"""Opening a translator of either kind."""

from pathlib import Path

from genderbridge.decoding.searcher import Searcher
from genderbridge.decoding.translator import Translator
from genderbridge.model.folder import CARD


def load_searcher(folder: Path, beam: int = 4) -> Searcher:
    if (folder / CARD).exists():
        return Translator(folder, beam)
    from genderbridge.decoding.pretrained import PretrainedTranslator  # transformers is an optional extra

    return PretrainedTranslator(folder, beam)
