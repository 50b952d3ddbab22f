"""The demo's grammar: sentences in five languages whose genders are known by construction."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import yaml

from genderbridge.corpus.items import GENDERS, Term

_RULES = yaml.safe_load((Path(__file__).with_name("grammar_data") / "grammar.yaml").read_bytes())
_SLOT = re.compile(r"\{(\w+)\}")

LANGUAGES: list[str] = _RULES["languages"]
PREDICATES: list[str] = list(_RULES["predicates"])
GENDERED_PREDICATES: list[str] = _RULES["gendered_predicates"]

Versions = list[str]  # one wording for each language


@dataclass(frozen=True)
class Clause:
    subject: Versions
    gender: str
    predicate: str
    fillers: dict[str, Versions]

    @property
    def about_speaker(self) -> bool:
        return self.subject == _RULES["speaker"]

    def swapped(self) -> "Clause":
        return replace(self, gender=GENDERS[1 - GENDERS.index(self.gender)])

    def text(self, language: str) -> str:
        column = LANGUAGES.index(language)
        predicate = _SLOT.sub(lambda slot: self.fillers[slot[1]][column], self._pattern(column))
        text = " ".join(self._forms(word)[0] for word in f"{self.subject[column]} {predicate}".split())
        return re.sub(r"^je (?=a)", "j'", text)

    def terms(self, language: str) -> tuple[Term, ...]:
        """The predicate's words that agree with the subject."""
        column = LANGUAGES.index(language)
        fillers = [(slot, self.fillers[slot][column]) for slot in _SLOT.findall(self._pattern(column))]
        labels = _RULES["parts_of_speech"]
        return tuple(Term(*self._forms(word), labels[slot]) for slot, word in fillers if "/" in word)

    def _pattern(self, column: int) -> str:
        return _RULES["predicates"][self.predicate]["first" if self.about_speaker else "third"][column]

    def _forms(self, word: str) -> tuple[str, str]:
        """The word in this clause's gender and in the other."""
        feminine, masculine = word.split("/") if "/" in word else (word, word)
        return (feminine, masculine) if self.gender == "feminine" else (masculine, feminine)


def random_clause(
    random: Random, about_speaker: bool, gender: str, predicate: str, with_setting: bool
) -> Clause:
    fillers = {slot: random.choice(options) for slot, options in _RULES["slots"].items()}
    setting = [
        random.choice(_RULES[kind]) for kind in ("times", "places") if with_setting and random.random() < 0.8
    ]
    fillers["setting"] = [" ".join(part[column] for part in setting) for column in range(len(LANGUAGES))]
    subject = _RULES["speaker"] if about_speaker else random.choice(_RULES["others"])
    return Clause(subject, gender, predicate, fillers)


def sentence(clauses: list[Clause], language: str) -> str:
    conjunction = _RULES["conjunction"][LANGUAGES.index(language)]
    text = f" {conjunction} ".join(clause.text(language) for clause in clauses)
    return text[0].upper() + text[1:] + "."
