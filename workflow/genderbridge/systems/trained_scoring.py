"""How likely a model that was trained here finds given translations, directly or after its own pivot."""

from collections.abc import Sequence

from genderbridge.core.settings import MAX_SUBWORDS
from genderbridge.languages.codes import standard_code
from genderbridge.search.scoring import log_probabilities
from genderbridge.search.translator import Translator


def score_translations(
    translator: Translator, via: str | None, sentences: Sequence[str], outputs: Sequence[str], source: str, target: str
) -> list[float]:
    """Return each output's log-probability. With `via`, the second leg scores it after the first leg's best pivot."""
    own_codes = {standard_code(code): code for code in translator.card.languages}
    source, target = own_codes[standard_code(source)], own_codes[standard_code(target)]
    ids = translator.encode(sentences, source)
    if via:
        ids = translator.search(ids, own_codes[standard_code(via)])
    # The model has no position beyond its limit.
    output_ids = [tuple(translator.ids(output, target)[:MAX_SUBWORDS]) for output in outputs]
    return log_probabilities(translator, ids, output_ids, target)
