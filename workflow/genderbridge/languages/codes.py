"""Language codes, in any of their usual spellings."""

import re
from functools import cache

from genderbridge.core.errors import ArgumentError


@cache
def standard_code(code: str) -> str:
    """`it` for `IT`, `ita`, `it-CH` or `ita_Latn`. What names no language is returned in lower case."""
    if len(code) <= 2:
        return code.lower()
    import langcodes  # slow to import, and seldom needed

    if not langcodes.tag_is_valid(code):
        return code.lower()
    return langcodes.Language.get(code).prefer_macrolanguage().language or code.lower()


def language_code(code: str, option: str) -> str:
    """The standard code for what a user gave as `option`."""
    if not re.fullmatch("[a-z]{2,3}", standard := standard_code(code)):
        raise ArgumentError(f"{option} takes a language code such as it or fr, not {code!r}")
    return standard


def bleu_tokeniser(language: str) -> str:
    """sacreBLEU's name for it. Its own choice for Japanese needs MeCab, so characters stand in."""
    code = standard_code(language)
    if code in ("zh", "yue"):
        return "zh"
    return "char" if code in ("ja", "th", "lo", "km", "my") else "13a"


def languages_of(direction: str) -> tuple[str, str]:
    """The standard codes of a direction such as `en-fr`."""
    if not isinstance(direction, str) or len(codes := direction.split("-")) != 2:
        raise ArgumentError(f"direction takes two language codes, such as 'en-fr', not {direction!r}")
    return language_code(codes[0], "direction"), language_code(codes[1], "direction")


def language_name(code: str) -> str:
    """In English, for a prompt."""
    from babel import Locale

    return str(Locale("en").languages.get(code, code))
