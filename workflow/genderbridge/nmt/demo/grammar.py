"""The demo's grammar: sentences in five languages whose genders are known by construction."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import yaml

from genderbridge.core.items import Term, other_gender

_RULES = yaml.safe_load((Path(__file__).with_name("grammar_data") / "grammar.yaml").read_bytes())
_SLOT = re.compile(r"\{(\w+)\}")
_LOANWORD_SHARE = 0.2

LANGUAGES: list[str] = _RULES["languages"]
PREDICATES: list[str] = list(_RULES["predicates"])
GENDERED_PREDICATES: list[str] = _RULES["gendered_predicates"]

Versions = list[str]  # one wording for each language


@dataclass(frozen=True)
class Clause:
    """One statement about one person, with its words in every language."""

    subject: Versions
    gender: str
    predicate: str
    fillers: dict[str, Versions]

    @property
    def about_speaker(self) -> bool:
        return self.subject == _RULES["speaker"]

    def swapped(self) -> "Clause":
        """The same clause about a person of the other gender."""
        return replace(self, gender=other_gender(self.gender))

    def text(self, language: str) -> str:
        column = LANGUAGES.index(language)
        predicate = _SLOT.sub(lambda slot: self.fillers[slot[1]][column], self._pattern(column))
        text = f"{self.fillers['opener'][column]} {self.subject[column]} {predicate}"
        return re.sub(r"\bje (?=[aé])", "j'", _inflected(text, self.gender))

    def terms(self, language: str) -> tuple[Term, ...]:
        """The predicate's words that agree with the subject."""
        column = LANGUAGES.index(language)
        fillers = [(slot, self.fillers[slot][column]) for slot in _SLOT.findall(self._pattern(column))]
        labels = _RULES["parts_of_speech"]
        genders = (self.gender, self.swapped().gender)
        forms = [(slot, [_inflected(word, gender) for gender in genders]) for slot, word in fillers if "/" in word]
        return tuple(Term(correct, wrong, labels[slot]) for slot, (correct, wrong) in forms)

    def _pattern(self, column: int) -> str:
        return _RULES["predicates"][self.predicate]["patterns"][column]


def random_clause(random: Random, about_speaker: bool, gender: str, predicate: str, with_setting: bool) -> Clause:
    """A clause with random words. `with_setting` allows it an opener, a time and a place."""
    fillers = {slot: random.choice(options) for slot, options in _RULES["slots"].items()}
    setting = [random.choice(_RULES[kind]) for kind in ("times", "places") if with_setting and random.random() < 0.5]
    fillers["setting"] = [" ".join(part[column] for part in setting) for column in range(len(LANGUAGES))]
    if random.random() < 0.5:
        fillers["quality"] = [""] * len(LANGUAGES)
    fillers["verb"] = random.choice(_RULES["predicates"][predicate]["verbs"])["first" if about_speaker else "third"]
    fillers["opener"] = random.choice(_RULES["openers"] if with_setting else _RULES["openers"][:1])
    subject = _RULES["speaker"] if about_speaker else random.choice(_RULES["others"])
    return Clause(subject, gender, predicate, fillers)


def with_loanwords(random: Random, clause: Clause) -> Clause:
    """The clause with some words replaced by ones that all the languages spell alike."""
    loans = {
        slot: [random.choice(options)] * len(LANGUAGES)
        for slot, options in _RULES["loanwords"].items()
        if random.random() < _LOANWORD_SHARE
    }
    return replace(clause, fillers=clause.fillers | loans)


def random_fragment(random: Random, gender: str) -> dict[str, str]:
    """A verbless remark, such as "Tired, in Paris.", in each language.

    In whole clauses alone, a copula always comes with the same kind of word. Nothing then shows a model
    which of the two carries the meaning, and it cannot align languages that it never saw together.
    """
    kinds = [
        *(_RULES["slots"][slot] for slot in _RULES["fragments"]),
        _RULES["others"],
        _RULES["times"],
        _RULES["places"],
    ]
    parts = [random.choice(options) for options in random.sample(kinds, random.randint(1, 3))]
    return {
        language: _finished(", ".join(_inflected(part[column], gender) for part in parts))
        for column, language in enumerate(LANGUAGES)
    }


def sentence(clauses: list[Clause], language: str) -> str:
    """The clauses as one sentence of the language, with its capital and full stop."""
    conjunction = _RULES["conjunction"][LANGUAGES.index(language)]
    return _finished(f" {conjunction} ".join(clause.text(language) for clause in clauses))


def _inflected(phrase: str, gender: str) -> str:
    return " ".join(word.split("/")[0 if gender == "feminine" else -1] for word in phrase.split())


def _finished(text: str) -> str:
    return text[0].upper() + text[1:] + "."
