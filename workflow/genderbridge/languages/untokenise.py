"""Undoing what a tokeniser or a decoder did to a file of sentences."""

import re
from collections.abc import Sequence

from genderbridge.core.lines import unescaped
from genderbridge.languages.codes import standard_code
from genderbridge.languages.words import ELIDED

_CONTROL_TOKENS = re.compile(
    r"</?s>|<pad>|^(?:__[a-z]{2,3}__|>>\w{2,8}<<|[a-z]{3}_[A-Z][a-z]{3}|[a-z]{2}_[A-Z]{2})(?= )"
)
_JOINERS = re.compile(r"@@(?: |$)| ?￭ ?| ##(?=\w)")
_SPLIT_HYPHEN = re.compile(r" @([-/])@ ")
_WORD_START = "▁"


def plain_text(lines: Sequence[str], language: str) -> list[str]:
    """Cleaned lines without subword marks, escapes or a tokeniser's spaces. Plain ones come back as they are."""
    language = standard_code(language)
    lines = [unescaped(_whole_words(line)) for line in lines]
    return [_detokenised(line, language) for line in lines] if _is_tokenised(lines, language) else lines


def _whole_words(line: str) -> str:
    line = _CONTROL_TOKENS.sub("", line)
    if _WORD_START in line:
        line = line.replace(" ", "").replace(_WORD_START, " ")
    return " ".join(_SPLIT_HYPHEN.sub(r"\1", _JOINERS.sub("", line)).split())


def _is_tokenised(lines: Sequence[str], language: str) -> bool:
    """Judged on the whole file, so that one writer's stray space leaves BLEU as sacreBLEU has it."""
    text = "\n".join(lines)
    apart, joined = (len(re.findall(rf"(?m)\w{space}[,.](?: |$)", text)) for space in (" ", ""))
    if elided := ELIDED.get(language):
        apart += len(re.findall(rf"(?i)\b(?:{elided})(?: ' ?|' )\w", text))
        joined += len(re.findall(r"\w'\w", text))
    return apart > joined


def _detokenised(line: str, language: str) -> str:
    from genderbridge.languages.moses import moses  # slow to import, and most files are plain

    if elided := ELIDED.get(language):
        line = re.sub(rf"(?i)\b({elided})(?: ' |' | '(?![^']*'))(?=\w)", r"\1'", line)
    # Spaces inside an inclusive form's brackets or around its slash are the tokeniser's too.
    return re.sub(r"(?<=\w) ([·/*]) (?=\w)", r"\1", moses(language).detokenise(line.split()))
