"""The one idea of a word, for making terms, matching them, mining and measuring lengths.

A word is a run of letters, digits and their marks, which a hyphen joins. In French, Italian, Catalan and Irish, an
elided word keeps its apostrophe, as in Moses. An inclusive form such as `Lehrer:in` is one word. In a script without
spaces each character is a word, so a term there is a sequence of words.
"""

import re
from functools import cache

import regex

from genderbridge.languages.codes import standard_code

INCLUSIVE = "·"  # follows the stem of an inclusive form, however that was written

# How many characters of each script without spaces make one English word, roughly.
_UNSPACED = {r"\p{Han}": 1.5, r"\p{Hiragana}\p{Katakana}": 3.0, r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}": 5.0}
_ANY_UNSPACED = "".join(_UNSPACED)
_UNSPACED_RUNS = {regex.compile(f"[{script}]"): size for script, size in _UNSPACED.items()}
_MAY_BE_UNSPACED = re.compile("[\u0e00-\u19ff\u2e80-\U0003ffff]")
_LETTERS = rf"[[\p{{L}}\p{{N}}\p{{M}}\u200c\u200d]--[{_ANY_UNSPACED}]]++"
_WORD = rf"[[{_ANY_UNSPACED}]&&\p{{L}}]\p{{M}}*|{_LETTERS}(?:-{_LETTERS}|{INCLUSIVE}++(?:{_LETTERS})?)*"

# The words that lose their last vowel. A tokeniser may have put their apostrophe anywhere.
ELIDED = {
    "fr": "[cdjlmnst]|qu|jusqu|lorsqu|puisqu|quelqu|aujourd",
    "it": "[cdlmnstv]|un|(?:a|da|de|ne|su|que|be)ll|quest|nessun|buon|dev|dov|com|cos|anch",
    "ca": "[dlmnst]",
    "ga": "[bdm]",
}
_ENDINGS = {
    "de": "in|innen|e|r|n|m|s|er|en|em",
    "es": "a|o|as|os|ora|oras",
    "fr": "e|s|es|x|[lnstvf]es?|t?rices?|e?uses?|i?ères?|[ae]lles?|iennes?|ives?|esses?",
    "it": "[aoei]|ess[ae]|t?ric[ei]",
    "pt": "a|o|as|os|ã|ora|oras",
    "ru": "а|ла|ая|ой|на|ась|лась|ка|ца",
}
# What stands for the ending itself, as in `stanc*`, `amig@s` and `LehrerIn`.
_PLACEHOLDERS = {
    "de": r"(?<=\p{Ll}{2})I(?=n(?:nen)?\b)",
    "es": r"(?<=\pL)@(?=s?(?!\w))|(?<=\pL[^\Waeiouáéíóú])x(?=s?\b)",
    "it": r"(?<=\pL)[əǝɜ@](?!\w)|(?<=[^\Waeoàèéìòù])\*(?![\w*])(?<!(?<!\w)\*[^*]*\*)",
}
_PLACEHOLDERS["pt"] = _PLACEHOLDERS["es"]
_QUOTATION = regex.compile(r"(?<=(?<!\w)'\w(?:[^']|\b'\b)*\w)'(?!\w)")
_VOWEL_MARKS = re.compile("[\u05b0-\u05bc\u0640\u064b-\u0652\u0670]")  # Hebrew and Arabic mostly go without them


def words(sentence: str, language: str) -> list[str]:
    """The words of a cleaned sentence, in lower case."""
    spelling = _spelling(language)
    return spelling.word.findall(spelling.marked(sentence).lower().replace("ё", "е"))


def word_spans(sentence: str, language: str) -> list[tuple[int, int]]:
    """Where each of `words` starts and ends in the sentence."""
    spelling = _spelling(language)
    return [word.span() for word in spelling.word.finditer(spelling.marked(sentence))]


def unvowelled(word: str) -> str:
    """The word without Hebrew or Arabic vowel marks."""
    return word if word.isascii() else _VOWEL_MARKS.sub("", word)


def length_in_words(sentence: str) -> float:
    """A cleaned sentence's length, in a unit that is about the same for every script."""
    if sentence.isascii() or not _MAY_BE_UNSPACED.search(sentence):
        return sentence.count(" ") + 1
    length = 0.0
    for script, size in _UNSPACED_RUNS.items():
        sentence, characters = script.subn(" ", sentence)
        length += characters / size
    return max(1, length + sum(any(map(str.isalnum, piece)) for piece in sentence.split()))


class _Spelling:
    def __init__(self, language: str) -> None:
        self.word = regex.compile(f"(?:{_WORD})'?" if language in ELIDED else _WORD, regex.V1)
        self._inclusive = regex.compile(_inclusive_marks(language))
        self._stray_apostrophe = None
        if elided := ELIDED.get(language):
            opens_no_quotation = r"(?![^']*\w'(?!\w))"
            self._stray_apostrophe = regex.compile(rf"(?i) '(?<=\b(?:{elided}) ')(?= ?\pL){opens_no_quotation}")

    def marked(self, sentence: str) -> str:
        """The sentence with one spelling of apostrophes and of inclusive forms. Each character keeps its place."""
        text = sentence.replace("’", "'").replace("‘", "'")
        if self._stray_apostrophe and (" '" in text or text.startswith("'") or "«'" in text or "('" in text):
            text = _QUOTATION.sub(" ", self._stray_apostrophe.sub("' ", text))
        return self._inclusive.sub(lambda mark: INCLUSIVE * len(mark[0]), text)


@cache
def _spelling(language: str) -> _Spelling:
    return _Spelling(standard_code(language))


def _inclusive_marks(language: str) -> str:
    ending = _ENDINGS.get(language, r"\p{Ll}{1,3}")
    marks = [
        rf"[•‧⋅∙*_](?=(?:{ending})\b)",
        rf" ?\( ?-?(?=(?:{ending}) ?\))",
    ]
    if language in _ENDINGS:
        marks += [
            rf"[:/]-?(?=(?:{ending})\b(?!'|/))",
            # As a tokeniser leaves them. In `sagte : in Rom`, the colon is just a colon.
            rf" [·•*_] (?=(?:{ending})\b(?!'))| / (?=(?:{ending})\b(?!'))| : (?=innen\b|in\b(?! \w))",
        ]
    if language == "fr":
        marks.append(rf"\.(?=(?:{ending})\b(?!'))|-(?=(?:e|es|ne|t?rices?|euses?|ères?)\b)")
    return "|".join([rf"(?<=\pL\pL)(?:{'|'.join(marks)})", *filter(None, [_PLACEHOLDERS.get(language)])])
