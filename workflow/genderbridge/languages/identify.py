"""Telling whether an output is in the language that was asked for."""

from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from copy import copy
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from genderbridge.languages.codes import standard_code

# Among all 140 languages that it knows, a short sentence is often given to a close cousin.
USUAL_LANGUAGES = ("cs", "de", "en", "es", "fr", "it", "nl", "pt", "ro", "ru")


@cache
def start_loading() -> Future[LanguageIdentifier]:
    """Unpacking the model takes half a second, which another core can spend."""
    return ThreadPoolExecutor(1).submit(LanguageIdentifier.from_model_file, MODEL_FILE)


class LanguageCheck:
    """Identifies a sentence's language among these and the usual ones."""

    def __init__(self, languages: Iterable[str]) -> None:
        self._identifier = copy(start_loading().result())
        self._known = {*USUAL_LANGUAGES, *map(standard_code, languages)} & set(self._identifier.labels)
        self._identifier.set_languages(sorted(self._known))
        self._language = cache(lambda sentence: self._identifier.classify(sentence)[0])

    def knows(self, language: str) -> bool:
        return standard_code(language) in self._known

    def is_off_target(self, sentence: str, language: str) -> bool:
        """Whether the sentence is in another language, or has no letters."""
        return not any(map(str.isalpha, sentence)) or self._language(sentence) != standard_code(language)
