"""What a corpus tells the miner of one language's words, and which of its sentences are near-repeats."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from genderbridge.gender.lexicon import learn_lexicon
from genderbridge.languages.rules import Forms, LanguageRules, skip
from genderbridge.languages.words import words


class Vocabulary:
    """`lexicon` is what twins attest. `forms` adds the pairs that spelling and the rest of the corpus vouch for."""

    def __init__(self, sentences: Iterable[str], language: LanguageRules) -> None:
        self.language = language
        self.tokens = {sentence: words(sentence, language.code) for sentence in sorted(sentences)}
        self.lexicon = learn_lexicon(self.tokens, language)
        predicates = set(self._first_predicate_words())
        self.forms = self._unattested_pairs(predicates) | self.lexicon.forms
        every_word = {word for tokens in self.tokens.values() for word in tokens}
        self.invariable = {
            word
            for word in predicates - self.forms.keys() - language.never - language.lexical
            if language.wider.invariable.fullmatch(word) and every_word.isdisjoint(self._possible_twins(word))
        }

        other, names = language.other, language.wider.names
        self._subjects = {word for forms in [*other.pronouns, *other.personal_pronouns, *names] for word in forms}
        self._subjects.update(language.speaker.pronouns)
        self._stand_ins = {word: forms[1] for word, forms in self.forms.items()}
        self._stand_ins |= {word: forms[1] for forms in other.nouns + other.determiners for word in forms}
        for feminine, masculine, _ in language.determiners:
            stand_in = self._stand_ins.get(feminine, self._stand_ins.get(masculine, masculine))
            self._stand_ins |= {feminine: stand_in, masculine: stand_in}
        self._stand_ins |= dict.fromkeys(self._subjects - set(language.speaker.pronouns), "someone")
        self._wordings: dict[str, list[str]] = defaultdict(list)
        for sentence in self.tokens:
            self._wordings[self.signature(sentence)].append(sentence)

    def signature(self, sentence: str) -> str:
        """What a sentence shares with its near-repeats: either gender, and any opening word, pronoun or name."""
        text = " ".join(self.tokens.get(sentence) or words(sentence, self.language.code)) + " "
        tokens = text[skip(self.language.opener, text, 0) :].split()
        if tokens and tokens[0] in self._subjects:
            tokens = tokens[1:]
        return " ".join(self._stand_ins.get(word, word) for word in tokens)

    def near_repeats(self, sentence: str) -> list[str]:
        """The corpus's sentences with this one's signature."""
        return self._wordings.get(self.signature(sentence), [])

    def _first_predicate_words(self) -> Iterator[str]:
        """The words that follow a person's copula. Without a subject, the third person may be a thing."""
        for tokens in self.tokens.values():
            text = " ".join(tokens) + " "
            for person, frame in self.language.frames.items():
                if (found := frame.match(text)) and (person != "other" or found["subject"]):
                    yield from text[skip(self.language.filler, text, found.end()) :].split()[:1]

    def _possible_twins(self, word: str) -> set[str]:
        return self.language.possible_twins(word, 0) | self.language.possible_twins(word, 1)

    def _unattested_pairs(self, predicates: set[str]) -> dict[str, Forms]:
        """A pair counts if both forms are said of people, or if one is and its ending is regular."""
        language, pairs = self.language, {}
        function_words = language.never | language.boundaries | language.articles
        for word in sorted(predicates - self.lexicon.forms.keys()):
            for gender in (0, 1):
                twins = language.possible_twins(word, gender) & predicates
                twins = twins or language.possible_twins(word, gender, language.regular)
                if len(twins) == 1 and function_words.isdisjoint({word, *twins}):
                    [twin] = twins
                    pairs[word] = pairs[twin] = (word, twin) if gender else (twin, word)
        return pairs
