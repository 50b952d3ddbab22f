from pathlib import Path
from typing import Any

import numpy as np

from genderbridge.evaluation.counts import SentenceCounter
from genderbridge.evaluation.language import LanguageCheck
from genderbridge.evaluation.outputs import decodings_in, read_outputs, tested_items


def run(
    translations: Path, tests: list[Path], languages: list[str], directions: list[str], result: Path
) -> None:
    check = LanguageCheck(languages)
    arrays: dict[str, Any] = {}
    for test in tests:
        if items := tested_items(test, directions):
            counter = SentenceCounter(items, check)
            for decoding in decodings_in(translations):
                counts = counter.count(read_outputs(translations, decoding, test.stem, items))
                arrays |= {f"{test.stem}/{decoding}/{name}": values for name, values in counts.items()}
    np.savez_compressed(result, **arrays)
