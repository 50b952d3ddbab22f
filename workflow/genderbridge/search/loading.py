"""Opening a translator of either kind."""

from pathlib import Path

from genderbridge.nmt.model.folder import CARD
from genderbridge.search.searcher import Searcher
from genderbridge.search.translator import Translator


def load_searcher(folder: Path, beam: int = 4, precision: str = "auto") -> Searcher:
    """The translator in a model folder: our own Transformer, or a fine-tuned T5."""
    if (folder / CARD).exists():
        return Translator(folder, beam, precision)
    from genderbridge.search.pretrained import PretrainedTranslator  # transformers is an optional extra

    return PretrainedTranslator(folder, beam, precision)
