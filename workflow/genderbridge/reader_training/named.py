"""Words that name a gender, such as `he` and `sister`."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml

from genderbridge.core.items import GENDERS


class Named(NamedTuple):
    gender: str
    other_form: str
    is_pronoun: bool


@cache
def named_words(language: str) -> dict[str, Named]:
    lists = yaml.safe_load((Path(__file__).with_name("named_data") / "named.yaml").read_bytes())[language]
    named: dict[str, Named] = {}
    for kind, pairs in lists.items():
        for masculine, feminine in (pair.split("/") for pair in pairs.split()):
            for gender, word, other_form in zip(GENDERS, (feminine, masculine), (masculine, feminine), strict=True):
                named.setdefault(word, Named(gender, other_form, kind == "pronouns"))
    return named
