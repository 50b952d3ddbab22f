from pathlib import Path
from typing import Any

import numpy as np

from genderbridge.core.errors import UserError
from genderbridge.core.items import read_items, sentence_groups
from genderbridge.core.settings import Probes
from genderbridge.languages.moses import moses
from genderbridge.nmt.probes import Encoded, probe_hits
from genderbridge.search.translator import Translator


def run(weights: Path, test: Path, probes: Probes, result: Path) -> None:
    translator, items = Translator(weights.parent), [item for item in read_items(test) if item.terms and item.referent]
    if not items:
        raise UserError(f"test_sets: probes need genders, and the first test set, {test.stem}, labels none")
    groups = sentence_groups(items)
    distinct = {
        (item.target_language, item.reference): (item, group) for item, group in zip(items, groups, strict=True)
    }
    references = []
    for language in probes.languages:
        chosen = [pair for (code, _), pair in distinct.items() if code == language]
        states = translator.encoder_states(translator.encode([item.reference for item, _ in chosen], language))
        for (item, group), rows in zip(chosen, states, strict=True):
            tokens = moses(language).tokenise(item.reference)
            pieces = zip(tokens, translator.codec.ids_by_token(tokens), strict=True)
            references.append(Encoded(item, group, [word for word, ids in pieces for _ in ids], rows[:-1].numpy()))
    arrays: dict[str, Any] = probe_hits(references, probes.folds)
    np.savez(
        result,
        groups=np.unique([reference.group for reference in references], return_inverse=True)[1],
        **arrays,
    )
