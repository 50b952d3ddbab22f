"""What the miner knows of a language. All of it is data: one file in `rules_data/` each."""

import os
import re
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, NamedTuple

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from genderbridge.core.documents import read_mapping
from genderbridge.core.errors import UserError

_DATA = Path(__file__).with_name("rules_data")
_NO_WORD = re.compile("")

Forms = Annotated[tuple[str, str], BeforeValidator(lambda text: str(text).split("/"))]  # feminine, masculine


class Determiner(NamedTuple):
    feminine: str
    masculine: str
    next_word: re.Pattern[str]  # how a word begins before which these two forms stand

    @property
    def forms(self) -> tuple[str, str]:
        return self.feminine, self.masculine


class Participant(BaseModel):
    pronouns: list[str]
    copulas: list[str]


class Other(BaseModel):
    pronouns: list[Forms]  # these may stand for things too
    personal_pronouns: list[Forms]
    copulas: list[str]
    determiners: list[Forms]
    nouns: list[Forms]


class Wider(BaseModel):
    """What test items may hold beyond one clause with a copula. Speaker labels for training use none of it."""

    model_config = ConfigDict(extra="forbid")

    speaker_words: set[str] = set()
    speaker_copulas: list[str] = []
    speaker_phrases: list[str] = []  # a subject and a copula in another order
    other_copulas: list[str] = []
    infinitives: list[str] = []
    alone: list[Forms] = []
    fillers: list[str] = []
    adverb: re.Pattern[str] = _NO_WORD
    invariable: re.Pattern[str] = _NO_WORD
    reflexives: set[str] = set()  # after these, an object stops the participle from agreeing
    auxiliaries: set[str] = set()
    linking: set[str] = set()
    clause_openers: set[str] = set()
    distractors: set[str] = set()
    impersonal: list[str] = []
    doubtful: list[str] = []
    complementisers: set[str] = set()
    comparatives: set[str] = set()
    predicate_markers: set[str] = set()
    oblique: set[str] = set()
    elided_before_pronoun: set[str] = set()
    object_agrees: bool = False  # whether a participle must agree with `me` before it
    polite: set[str] = set()
    names: list[Forms] = []


class LanguageRules(BaseModel):
    """The patterns match a sentence's lower-cased words, each followed by one space."""

    model_config = ConfigDict(extra="forbid")

    code: str
    drops_subject: bool
    speaker: Participant
    addressee: Participant
    other: Other
    openers: list[str]
    fillers: list[str]
    conjunctions: set[str]
    boundaries: set[str]
    articles: set[str]
    determiners: list[Determiner]
    endings: list[Forms]
    irregular: list[Forms]
    only_last: set[str]
    never: set[str]
    warnings: set[str]
    lexical: set[str] = set()
    regular: list[Forms] = []
    common_gender: re.Pattern[str] = _NO_WORD
    wider: Wider = Wider()

    @cached_property
    def possessives(self) -> set[str]:
        return {form for forms in self.other.determiners for form in forms}

    @cached_property
    def subjects(self) -> dict[str, Forms]:
        """Each third-person subject, with its wording in both genders."""
        other = self.other
        phrases = [(f"{d[0]} {n[0]}", f"{d[1]} {n[1]}") for d in other.determiners for n in other.nouns]
        return {form: forms for forms in reversed(other.pronouns + other.personal_pronouns + phrases) for form in forms}

    @cached_property
    def filler(self) -> re.Pattern[str]:
        return re.compile(f"(?:{_either(self.fillers)})*+")

    @cached_property
    def opener(self) -> re.Pattern[str]:
        return re.compile(f"(?:{_either(self.openers)})*")

    @cached_property
    def frames(self) -> dict[str, re.Pattern[str]]:
        """For each person, a subject and a copula: what comes next agrees with the subject."""
        between = f"(?:{_either(self.fillers)})*"
        subjects = {
            "speaker": self.speaker.pronouns,
            "addressee": self.addressee.pronouns,
            "other": self.subjects,
        }
        frames = {}
        for person, subject in subjects.items():
            copulas = sorted(getattr(self, person).copulas, key=len, reverse=True)
            copula = "|".join(between.join(re.escape(word) + " " for word in words.split()) for words in copulas)
            optional = "?" if self.drops_subject else ""
            frames[person] = re.compile(f"(?<![^ ])(?P<subject>{_either(subject)}){optional}{between}(?:{copula})")
        return frames

    def possible_twins(self, word: str, gender: int, endings: Iterable[Forms] | None = None) -> set[str]:
        """What the word might be in the given gender (0 is feminine), by spelling alone. Most are no words."""
        twins = {forms[gender] for forms in self.irregular if forms[1 - gender] == word and endings is None}
        fitting = [pair for pair in (self.endings if endings is None else endings) if word.endswith(pair[1 - gender])]
        return twins | {word.removesuffix(pair[1 - gender]) + pair[gender] for pair in fitting if word.isalpha()}

    def determiner(self, word: str, following: str) -> Forms | None:
        """Both genders of the word, if it is a determiner that may stand before `following`."""
        return next(
            (own.forms for own in self.determiners if word in own.forms and own.next_word.match(following)), None
        )

    def are_genders(self, feminine: str, masculine: str) -> bool:
        return any(
            feminine.endswith(ending) and feminine.removesuffix(ending) + other == masculine
            for ending, other in self.endings
        )


def _either(phrases: Iterable[str]) -> str:
    return "|".join(re.escape(phrase) + " " for phrase in sorted(phrases, key=lambda text: (-len(text), text)))


def own_rule_files() -> list[Path]:
    """The user's languages, in the folder that GENDERBRIDGE_LANGUAGES names, or else in `languages/`."""
    folder = Path(os.environ.get("GENDERBRIDGE_LANGUAGES", "languages"))
    return sorted(path for path in folder.glob("*.yaml") if re.fullmatch("[a-z]{2,3}", path.stem))


def known_languages() -> dict[str, Path]:
    return {path.stem: path for path in [*sorted(_DATA.glob("??.yaml")), *own_rule_files()]}


def language(code: str) -> LanguageRules:
    if code not in (known := known_languages()):
        raise UserError(f"the miner has no rules for {code!r}; it knows {', '.join(known)}. Add languages/{code}.yaml")
    return _read(known[code].resolve(), known[code].stat().st_mtime_ns)


@cache
def _read(path: Path, _changed: int) -> LanguageRules:
    try:
        return LanguageRules.model_validate(read_mapping(path) | {"code": path.stem})
    except ValidationError as error:
        fault = error.errors()[0]
        raise UserError(f"{path}: {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None


@cache
def english_cues() -> dict[str, str]:
    """The English words that show a gender."""
    lists = yaml.safe_load((_DATA / "english.yaml").read_bytes())
    return {word: gender for gender, words in lists.items() for word in words}


def skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position
