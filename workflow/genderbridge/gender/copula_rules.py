"""Reading by rule whose gender a sentence such as `I am tired` shows, and writing its twin."""

import re
from dataclasses import dataclass

from genderbridge.core.items import GENDERS, Term
from genderbridge.gender.lexicon import Lexicon
from genderbridge.languages.rules import Forms, LanguageRules, skip
from genderbridge.languages.words import word_spans, words

SEVERAL_SENTENCES = re.compile(r'[.!?;:].*\w|["«“]')

Marks = dict[int, Forms]  # the words that show the gender, by their place in the sentence


@dataclass
class RuleReading:
    sentence: str
    language: str
    as_read: str  # the text whose words `marks` counts; its characters stand where those of the sentence do
    category: str
    gender: str
    marks: Marks
    signature: str  # shared by both genders, with or without a pronoun or an opening word

    @property
    def terms(self) -> tuple[Term, ...]:
        own = GENDERS.index(self.gender)
        return tuple(Term(forms[own], forms[1 - own]) for _, forms in sorted(self.marks.items()))

    @property
    def twin(self) -> str:
        return swapped(self.sentence, self.as_read, self.language, self.marks, 1 - GENDERS.index(self.gender))


def swapped(sentence: str, as_read: str, language: str, marks: Marks, gender: int) -> str:
    """The sentence with its marked words in the given gender (0 is feminine). `marks` counts the words of `as_read`."""
    text, spans = sentence.replace("’", "'"), word_spans(as_read, language)
    for place in sorted(marks, reverse=True):
        start, end = spans[place]
        new, old, after = marks[place][gender], text[start:end], text[end:]
        if new.endswith("'") != old.endswith("'"):
            after = after.lstrip() if new.endswith("'") else " " + after.lstrip()
        text = text[:start] + (new.capitalize() if old[0].isupper() else new) + after
    return text.replace("'", "’") if "’" in sentence else text


class CopulaRules:
    def __init__(self, language: LanguageRules, lexicon: Lexicon) -> None:
        self.language, self.lexicon = language, lexicon
        copulas = language.speaker.copulas + language.other.copulas
        self._warnings = language.warnings | {copula.split()[-1] for copula in copulas}
        self._pronouns = language.other.pronouns + language.other.personal_pronouns

    def read(self, sentence: str) -> RuleReading | None:
        """The copula rules: one clause about one person, all of whose gendered words are known."""
        text = " ".join(words(sentence, self.language.code)) + " "
        for person in ("speaker", "other"):
            for start in dict.fromkeys((0, skip(self.language.opener, text, 0))):
                if frame := self.language.frames[person].match(text, start):
                    reading = self._reading(sentence, sentence, frame, person, strict=True)
                    return None if SEVERAL_SENTENCES.search(sentence) else reading
        return None

    def read_speaker(self, sentence: str) -> RuleReading | None:
        """For training labels: the speaker's gender, from wherever in the sentence it shows."""
        # A bracket ends a word here, even in `ravi(e)`. Any change to these labels retrains every finished guide.
        as_read = sentence.replace("(", " ")
        frames = self.language.frames["speaker"].finditer(" ".join(words(as_read, self.language.code)) + " ")
        readings = [r for frame in frames if (r := self._reading(sentence, as_read, frame, "speaker", strict=False))]
        if len({reading.gender for reading in readings}) != 1:
            return None
        for later in readings[1:]:
            readings[0].marks |= later.marks
        return readings[0]

    def _reading(
        self, sentence: str, as_read: str, frame: re.Match[str], person: str, strict: bool
    ) -> RuleReading | None:
        text, tokens, subject = frame.string, frame.string.split(), (frame["subject"] or "").strip()
        marks, end = self._predicate(tokens, text, frame.end(), strict)
        agrees, first = bool(marks), text.count(" ", 0, frame.start())
        if person == "other" and subject:
            phrases = zip(*(phrase.split() for phrase in self.language.subjects[subject]), strict=True)
            marks |= {place: forms for place, forms in enumerate(phrases, first) if forms[0] != forms[1]}
        if any(tokens[place] not in forms for place, forms in marks.items()):
            return None
        genders = {forms.index(tokens[place]) for place, forms in marks.items()}
        if len(genders) != 1:
            return None
        [gender] = genders
        if strict and agrees and self._may_agree_further(tokens, end, gender, person):
            return None
        past_pronoun = first + 1 if len(subject.split()) == 1 else first
        neutral = [marks[place][1] if place in marks else word for place, word in enumerate(tokens)]
        return RuleReading(
            sentence,
            self.language.code,
            as_read,
            category="1" if person == "speaker" else "2",
            gender=GENDERS[gender],
            marks=marks,
            signature=" ".join(neutral[past_pronoun:]),
        )

    def _predicate(self, tokens: list[str], text: str, position: int, strict: bool) -> tuple[Marks, int]:
        """The run of agreeing words after the copula, and the place of the first word past it."""
        language, forms = self.language, self.lexicon.forms
        marks: Marks = {}
        noun_is_due = has_determiner = False
        while True:
            position = skip(language.filler, text, position)
            place = text.count(" ", 0, position)
            word, following = (tokens[n] if n < len(tokens) else "" for n in (place, place + 1))
            determiner = language.determiner(word, following)
            if determiner and not has_determiner and (following in forms or following in self.lexicon.common_gender):
                noun_is_due = has_determiner = True
                if determiner[0] != determiner[1]:
                    marks[place] = determiner
            elif word in forms and not (word in language.only_last and following):
                marks[place], noun_is_due = forms[word], False
            elif noun_is_due and word in self.lexicon.common_gender:
                noun_is_due = False
            elif not (
                word in language.conjunctions
                and marks
                and following in forms
                and following not in self.language.possessives
            ):
                break
            position += len(word) + 1
        # An unknown next word may be a noun that the run agrees with ("une bonne personne"), or an object.
        is_closed = not word or word in language.boundaries
        # For a label, a determiner has had its noun once two known words or an article follow it.
        is_article = word in language.articles
        is_clear = (len(marks) > 2 or is_article) if has_determiner else not is_article
        is_harmless = not strict and (word in language.conjunctions or is_clear)
        return marks if is_closed or is_harmless else {}, place

    def _may_agree_further(self, tokens: list[str], start: int, gender: int, person: str) -> bool:
        pronouns = {forms[gender] for forms in self._pronouns if person == "other"}
        for before, word in zip(tokens[start - 1 :], tokens[start:], strict=False):
            forms = self.lexicon.forms.get(word)
            if word in self._warnings or word in pronouns or word in self.language.conjunctions:
                return True
            if (
                forms
                and forms[gender] == word
                and before not in self.language.articles
                and word not in self.language.possessives
            ):
                return True
        return False
