"""Finding every word that agrees with one person, so that a test sentence can be written in both genders."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from genderbridge.gender.copula_rules import SEVERAL_SENTENCES, Marks
from genderbridge.languages.words import word_spans
from genderbridge.testsets.vocabulary import Vocabulary

SPEAKER, OTHER = "speaker", "other"
PRONOUN, NOUN = "pronoun", "noun"

_MOST_WORDS = 20
_PAUSE = re.compile(r"[,()–—]| - ")


@dataclass(frozen=True)
class Agreement:
    """The words of a sentence that show one person's gender, by their places."""

    gender: int  # 0 is feminine
    agreeing: Marks
    subject: Marks
    subject_kind: str = PRONOUN  # or NOUN, or the name. A dropped subject counts as a pronoun


class _DoubtError(Exception):
    """The sentence may hold a word for this person that the rules cannot swap."""


class _Phrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        self._by_first_word: dict[str, list[list[str]]] = {}
        for phrase in sorted(map(str.split, phrases), key=len, reverse=True):
            self._by_first_word.setdefault(phrase[0], []).append(phrase)

    def starting_with(self, word: str) -> list[list[str]]:
        """The longest comes first."""
        return self._by_first_word.get(word, [])

    def at(self, tokens: list[str], place: int) -> list[str]:
        """The longest phrase that starts at this place, or no words."""
        candidates = self.starting_with(tokens[place]) if place < len(tokens) else []
        return next((phrase for phrase in candidates if tokens[place : place + len(phrase)] == phrase), [])


class AgreementFinder:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary, self.language = vocabulary, vocabulary.language
        language, wider = self.language, self.language.wider
        self.copulas = {
            SPEAKER: _Phrases(language.speaker.copulas + wider.speaker_copulas),
            OTHER: _Phrases(language.other.copulas + wider.other_copulas),
        }
        self.fillers = _Phrases(language.fillers + wider.fillers)
        self.speaker_phrases, self.infinitives = _Phrases(wider.speaker_phrases), _Phrases(wider.infinitives)
        self.impersonal, self.doubtful = _Phrases(wider.impersonal), _Phrases(wider.doubtful)
        self.alone = {phrase: forms for forms in wider.alone for phrase in forms}
        self.alone_phrases = _Phrases(self.alone)
        self.names = {name: forms for forms in wider.names for name in forms}
        self.subjects = language.subjects | self.names
        self.subject_phrases = _Phrases(self.subjects)

    def find(self, sentence: str, person: str) -> Agreement | None:
        """None unless the sentence shows this person's gender, and every word that may show it is known."""
        tokens = self.vocabulary.tokens[sentence]
        if len(tokens) > _MOST_WORDS or SEVERAL_SENTENCES.search(sentence):
            return None
        if any(self.doubtful.at(tokens, place) for place in range(len(tokens))):
            return None
        try:
            return _Search(self, sentence, person).run()
        except _DoubtError:
            return None


class _Search:
    """One pass over one sentence, for one person."""

    def __init__(self, finder: AgreementFinder, sentence: str, person: str) -> None:
        self.finder, self.sentence, self.person = finder, sentence, person
        self.language, self.wider, self.forms = finder.language, finder.language.wider, finder.vocabulary.forms
        self.tokens = finder.vocabulary.tokens[sentence]
        spans = word_spans(sentence, self.language.code)
        self.after_pause = {n for n in range(1, len(spans)) if _PAUSE.search(sentence, spans[n - 1][1], spans[n][0])}
        self.agreeing: Marks = {}
        self.subject: Marks = {}
        self.subject_kinds: list[str] = []
        self.copula_places: set[int] = set()

    def run(self) -> Agreement | None:
        first_verb = None
        for verb in self._verbs():
            first_verb = verb if first_verb is None else first_verb
            if predicate := self._after(self.finder.copulas[self.person], verb):
                self.copula_places.update(range(verb, predicate))
                self._read_predicate(predicate)
        for place in range(len(self.tokens)):
            if self.person == SPEAKER and (phrase := self.finder.speaker_phrases.at(self.tokens, place)):
                self.copula_places.update(range(place, place + len(phrase)))
                self._read_predicate(place + len(phrase))
            self._read_without_subject(place, first_verb)
        marks = self.agreeing | self.subject
        genders = {forms.index(self.tokens[place]) for place, forms in marks.items()}
        if len(genders) != 1:
            return None
        [gender] = genders
        self._check_the_rest(gender)
        return Agreement(gender, self.agreeing, self.subject, (self.subject_kinds or [PRONOUN])[0])

    def _word(self, place: int) -> str:
        return self.tokens[place] if 0 <= place < len(self.tokens) else ""

    def _starts_clause(self, place: int) -> bool:
        before = " ".join(self.tokens[:place]) + " "
        is_opened = self._word(place - 1) in self.wider.clause_openers or self.language.opener.fullmatch(before)
        return place == 0 or place in self.after_pause or bool(is_opened)

    def _verbs(self) -> Iterator[int]:
        """The places where a verb of this person may start: after their subject, or where it may be dropped."""
        for place, word in enumerate(self.tokens):
            if self.person == SPEAKER:
                if word in self.language.speaker.pronouns:
                    yield place + 1
                elif self.language.drops_subject and self._starts_clause(place):
                    yield place
            elif subject := self._read_subject(place):
                yield place + subject
            elif self.language.drops_subject and self._starts_clause(place) and self._may_drop_subject(place):
                yield place

    def _may_drop_subject(self, place: int) -> bool:
        """After a noun, as in `la casa che è bella`, the clause may be about that."""
        return self.language.articles.isdisjoint(self.tokens[:place])

    def _read_subject(self, place: int) -> int:
        """Marks a third-person subject at this place, and returns its number of words."""
        phrase = self.finder.subject_phrases.at(self.tokens, place)
        if not phrase or self.finder.impersonal.at(self.tokens, place) or not self._starts_clause(place):
            return 0
        wording = " ".join(phrase)
        kind = wording if wording in self.finder.names else NOUN if len(phrase) > 1 else PRONOUN
        is_one_of_two = self._word(place + len(phrase)) in self.language.conjunctions
        # "Si elle" becomes "s'il", and a second name or noun is someone else.
        may_elide = self._word(place - 1) in self.wider.elided_before_pronoun
        if is_one_of_two or may_elide or (self.subject_kinds and kind != PRONOUN):
            raise _DoubtError
        self.subject_kinds.append(kind)
        feminine, masculine = map(str.split, self.finder.subjects[wording])
        pairs = enumerate(zip(feminine, masculine, strict=True), place)
        self.subject |= {n: forms for n, forms in pairs if forms[0] != forms[1]}
        return len(phrase)

    def _filler_length(self, place: int) -> int:
        is_adverb = bool(self._word(place) and self.wider.adverb.fullmatch(self._word(place)))
        return len(self.finder.fillers.at(self.tokens, place)) or int(is_adverb)

    def _past_fillers(self, place: int) -> int:
        while length := self._filler_length(place):
            place += length
        return place

    def _after(self, verbs: _Phrases, start: int) -> int | None:
        """The place after one of these verbs. Fillers may stand before and between its words."""
        while start < len(self.tokens):
            for phrase in verbs.starting_with(self.tokens[start]):
                place = start + 1
                for word in phrase[1:]:
                    place = place if self._word(place) == word else self._past_fillers(place)
                    if self._word(place) != word:
                        break
                    place += 1
                else:
                    return place
            if not (length := self._filler_length(start)):
                break
            start += length
        return None

    def _read_without_subject(self, place: int, first_verb: int | None) -> None:
        """An infinitive's predicate and `alone` agree with the subject, if nobody and nothing else comes between."""
        alone = self.finder.alone_phrases.at(self.tokens, place)
        is_infinitive = self.finder.infinitives.at(self.tokens, place)
        if not (alone or is_infinitive) or first_verb is None or first_verb > place:
            return
        others = self.wider.distractors | self.language.articles | self.language.possessives | set(self.finder.names)
        if self.person == OTHER:
            others |= self.wider.speaker_words
        between = self.tokens[first_verb:place]
        if not (others | self.wider.clause_openers).isdisjoint(between):
            if is_infinitive:
                raise _DoubtError
        elif is_infinitive:
            self.copula_places.update(range(place, place + len(is_infinitive)))
            self._read_predicate(place + len(is_infinitive))
        elif self._is_closed(place + len(alone)):
            feminine, masculine = self.finder.alone[" ".join(alone)]
            self.agreeing[place + len(alone) - 1] = (feminine.split()[-1], masculine.split()[-1])

    def _starts_alone(self, place: int) -> bool:
        return bool(self.finder.alone_phrases.at(self.tokens, place))

    def _is_closed(self, place: int) -> bool:
        word = self._word(place)
        return not word or place in self.after_pause or word in self.language.boundaries

    def _read_predicate(self, start: int) -> None:
        """Marks the run of agreeing words after a copula."""
        vocabulary, place = self.finder.vocabulary, start
        has_determiner = noun_is_due = False
        last = ""
        while not (place in self.after_pause and place > start):
            word, following = self._word(place), self._word(place + 1)
            length = self._filler_length(place)
            is_boundary = word in self.language.boundaries and length < 2  # "del tutto" is a filler
            if is_boundary and (place > start or length):
                break
            if length:
                place += length
                continue
            may_be_predicate = not last or last in self.wider.linking or last not in self.forms
            if may_be_predicate and not has_determiner and (determiner := self.language.determiner(word, following)):
                has_determiner = noun_is_due = True
                if determiner[0] != determiner[1]:
                    self.agreeing[place] = determiner
            elif word in self.forms and (word not in self.language.only_last or self._ends_clause(place + 1)):
                if has_determiner and self.forms[word][0][0] != self.forms[word][1][0]:
                    raise _DoubtError  # "un uomo" and "una donna" differ in more than the determiner's gender
                self.agreeing[place], last = self.forms[word], self.forms[word][1]
                noun_is_due = noun_is_due and word in self.language.possessives
            elif word in vocabulary.lexicon.common_gender and noun_is_due:
                noun_is_due = False
            elif word in vocabulary.invariable:
                last = word
            elif not (word in self.language.conjunctions and last and self._is_known(following)):
                break
            place += 1
        if noun_is_due or not self._may_end_predicate(start, place, last, has_determiner):
            raise _DoubtError

    def _ends_clause(self, place: int) -> bool:
        return place == len(self.tokens) or place in self.after_pause

    def _is_known(self, word: str) -> bool:
        is_adjective = word in self.forms and word not in self.language.possessives
        return is_adjective or word in self.finder.vocabulary.invariable

    def _may_end_predicate(self, start: int, place: int, last: str, has_determiner: bool) -> bool:
        """An unknown next word may be a noun that the run agrees with, or another adjective."""
        word = self._word(place)
        if word in self.wider.predicate_markers and last in self.wider.linking and not self._starts_alone(place):
            return False
        is_comparison = not self.wider.comparatives.isdisjoint(self.tokens[start:place])
        if word in self.wider.complementisers and self.person == OTHER and not is_comparison:
            return self.subject_kinds[:1] not in ([], [PRONOUN])  # "il est vrai que" is about nobody
        if self._is_closed(place):
            return True
        if word in self.language.conjunctions:
            following = self._word(place + 1)
            return following in self.wider.auxiliaries | self.wider.speaker_words | self.wider.distractors
        if word in self.wider.clause_openers:
            return bool(last)
        is_reflexive = not self.wider.reflexives.isdisjoint(self.tokens[max(0, start - 3) : start])
        is_ranking = self._word(place + 1) in self.forms and self._is_closed(place + 2)  # "arrivée la dernière"
        starts_object = (word in self.language.articles and not is_ranking) or word.isdigit()
        return starts_object and bool(last) and not (has_determiner or is_reflexive or last in self.wider.linking)

    def _check_the_rest(self, gender: int) -> None:
        """Any other word of this gender must plainly be about something else."""
        language = self.language
        pronouns = {forms[gender] for forms in language.other.pronouns + language.other.personal_pronouns}
        pronouns |= self.wider.oblique
        for place, word in enumerate(self.tokens):
            if place in self.agreeing or place in self.subject:
                continue
            names_someone = word.rpartition("-")[2] in pronouns or word in self.finder.names  # also in "est-elle"
            if self.person == OTHER and names_someone and not self.finder.impersonal.at(self.tokens, place):
                raise _DoubtError
            is_verb = self.finder.infinitives.at(self.tokens, place) or place in self.copula_places
            if word in language.warnings and not is_verb:
                raise _DoubtError
            is_same_gender = word in self.forms and self.forms[word][gender] == word
            if is_same_gender and word not in language.possessives and not self._is_about_something_else(place):
                raise _DoubtError

    def _is_about_something_else(self, place: int) -> bool:
        """It is in a noun phrase, or is a participle after `have`."""
        before = place - 1
        while self._filler_length(before) and before > 0:
            before -= 1
        if self._word(before) in self.wider.auxiliaries:
            # After the person as an object, as in `m'a invitée`, the participle agrees.
            return self.person == OTHER or self._word(before - 1) not in self.wider.speaker_words
        starters = self.language.articles | self.language.possessives
        prepositions = self.language.boundaries - self.wider.predicate_markers - self.wider.complementisers
        is_after_preposition = self._word(place - 1) in prepositions
        return is_after_preposition or not starters.isdisjoint(self.tokens[max(0, place - 2) : place])
