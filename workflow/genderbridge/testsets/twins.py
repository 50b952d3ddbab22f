"""Sentences in both genders, for the miner: by rule, or as Tatoeba's contributors wrote them."""

from dataclasses import dataclass

from genderbridge.core.items import Term
from genderbridge.gender.copula_rules import SEVERAL_SENTENCES, CopulaRules, Marks, swapped
from genderbridge.gender.terms import telling_terms
from genderbridge.languages.rules import LanguageRules
from genderbridge.testsets.agreement import OTHER, SPEAKER, Agreement, AgreementFinder
from genderbridge.testsets.links import Links
from genderbridge.testsets.vocabulary import Vocabulary


@dataclass(frozen=True)
class Twins:
    """A sentence of the corpus, in the feminine and the masculine."""

    language: str
    texts: tuple[str, str]
    agreement: Agreement
    signature: str
    is_attested: bool  # whether the corpus has the other gender too

    @property
    def written(self) -> str:
        return self.texts[self.agreement.gender]

    def terms(self, gender: int) -> tuple[Term, ...]:
        """The agreeing words alone: the subject is no term."""
        terms = [Term(forms[gender], forms[1 - gender]) for _, forms in sorted(self.agreement.agreeing.items())]
        return telling_terms(terms, self.texts[gender], self.texts[1 - gender], self.language)


class TwinFinder:
    def __init__(self, links: Links, language: LanguageRules) -> None:
        self.links, self.code, self.language = links, language.code, language
        self.vocabulary = Vocabulary(links.sentences[language.code], language)
        self.copula_rules = CopulaRules(self.language, self.vocabulary.lexicon)
        self._agreements = AgreementFinder(self.vocabulary)
        self._found: dict[tuple[str, str], Twins | None] = {}

    def twins(self, sentence: str, person: str) -> Twins | None:
        """None unless the sentence shows this person's gender, and the gender reader has learnt from neither twin."""
        if (sentence, person) not in self._found:
            is_unseen = self.links.is_unseen(self.code, sentence)
            self._found[sentence, person] = self._twins(sentence, person) if is_unseen else None
        return self._found[sentence, person]

    def is_within_copula_rules(self, sentence: str) -> bool:
        return bool(self.copula_rules.read(sentence) or self.copula_rules.read_speaker(sentence))

    def _twins(self, sentence: str, person: str) -> Twins | None:
        agreement = self._agreements.find(sentence, person)
        if person == SPEAKER:
            agreement = agreement or self._attested_for_speaker(sentence)
        if not agreement or not self._is_a_matter_of_agreement(agreement, person):
            return None
        twin = swapped(sentence, sentence, self.code, agreement.agreeing | agreement.subject, 1 - agreement.gender)
        attested = self._as_written(sentence, agreement)
        if attested and not any(self.links.is_unseen(self.code, other) for other in attested):
            return None
        texts = (twin, sentence) if agreement.gender else (sentence, twin)
        return Twins(self.code, texts, agreement, self.vocabulary.signature(sentence), bool(attested))

    def _is_a_matter_of_agreement(self, agreement: Agreement, person: str) -> bool:
        """`I am a woman` keeps its gender in English, so it is no test of the speaker's."""
        words = {word for forms in agreement.agreeing.values() for word in forms}
        return person == OTHER or words.isdisjoint(self.language.lexical)

    def _as_written(self, sentence: str, agreement: Agreement) -> list[str]:
        """The corpus's sentences that have the words of this one's twin."""
        tokens = list(self.vocabulary.tokens[sentence])
        for place, forms in (agreement.agreeing | agreement.subject).items():
            tokens[place] = forms[1 - agreement.gender]
        return [other for other in self.vocabulary.near_repeats(sentence) if self.vocabulary.tokens[other] == tokens]

    def _attested_for_speaker(self, sentence: str) -> Agreement | None:
        """Two translations of one sentence differ only in gender, and nobody but the speaker can be meant."""
        tokens, wider = self.vocabulary.tokens[sentence], self.language.wider
        shows_speaker = self.language.drops_subject or not wider.speaker_words.isdisjoint(tokens)
        parts = {part for word in tokens for part in word.split("-")}
        if not shows_speaker or not wider.distractors or SEVERAL_SENTENCES.search(sentence):
            return None
        if not parts.isdisjoint(wider.distractors - self.language.articles):
            return None
        for other in self.links.other_translations(self.code, sentence):
            for gender, pair in enumerate([(sentence, other), (other, sentence)]):
                marks = self._differences(*(self.vocabulary.tokens[text] for text in pair))
                if marks and self._may_be_speakers(tokens, marks):
                    return Agreement(gender, marks, {})
        return None

    def _differences(self, feminine: list[str], masculine: list[str]) -> Marks:
        """The words that differ, if all of them are the two genders of one word."""
        if len(feminine) != len(masculine):
            return {}
        marks = {n: pair for n, pair in enumerate(zip(feminine, masculine, strict=True)) if pair[0] != pair[1]}
        forms, never = self.vocabulary.forms, self.language.never
        are_genders = (
            forms.get(pair[0]) == pair or (self.language.are_genders(*pair) and never.isdisjoint(pair))
            for pair in marks.values()
        )
        return marks if all(are_genders) else {}

    def _may_be_speakers(self, tokens: list[str], marks: Marks) -> bool:
        """A word in or after a noun phrase, or after a preposition, may be about someone else."""
        language, wider = self.language, self.language.wider
        starters = (
            language.articles | language.possessives | {word for own in language.determiners for word in own.forms}
        )
        if not starters.isdisjoint(tokens[: max(marks) + 1]):
            return False
        if min(marks) and tokens[min(marks) - 1] in language.boundaries - wider.predicate_markers:
            return False
        # In Italian, "mi ha invitato" is said by women too.
        return wider.object_agrees or wider.auxiliaries.isdisjoint(tokens[max(0, min(marks) - 2) : min(marks)])
