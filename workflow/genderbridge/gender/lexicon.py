"""Learning from twins which word pairs mark a person's gender."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import permutations

from genderbridge.languages.rules import Forms, LanguageRules, skip
from genderbridge.languages.words import words

_STEM_LETTERS = 2
_MAX_LOOKALIKES = 200


@dataclass
class Lexicon:
    forms: dict[str, Forms]  # under each of the two forms
    common_gender: set[str]  # nouns for people whose gender only the determiner shows


def learn_lexicon(sentences: Iterable[str], language: LanguageRules) -> Lexicon:
    """Twins are predicates of one person that differ in gender endings alone.

    Only what follows a copula is compared, so verb forms cannot pass for genders; and a word that is the
    same in both twins is never a cue.
    """
    articles = {form for own in language.determiners if own.feminine != own.masculine for form in own.forms}
    lookalikes: dict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
    for predicate in _predicates(sentences, language):
        lookalikes[tuple("" if word in articles else word[:_STEM_LETTERS] for word in predicate)].add(predicate)

    votes: Counter[Forms] = Counter()
    common_gender = set()
    article_pairs = {own.forms for own in language.determiners}
    for group in lookalikes.values():
        for feminine, masculine in permutations(sorted(group)[:_MAX_LOOKALIKES], 2):
            pairs = list(zip(feminine, masculine, strict=True))
            has_article = pairs[0] in article_pairs and feminine[0] != masculine[0]
            after_article = pairs[1:] if has_article else pairs
            differing = [pair for pair in after_article if pair[0] != pair[1]]
            if not all(language.are_genders(*pair) for pair in differing):
                continue
            # Agreement starts at the copula and runs on; a later difference is about someone else.
            if differing and after_article[: len(differing)] == differing:
                votes.update(differing)
            elif has_article and not differing and len(pairs) == 2:
                common_gender.add(feminine[1])

    forms: dict[str, Forms] = {}
    for pair in [*language.irregular, *sorted(votes, key=lambda pair: (-votes[pair], pair))]:
        if not language.never.intersection(pair):
            for gender, form in enumerate(pair):
                if forms.setdefault(form, pair)[gender] != form:
                    break
    return Lexicon(forms, common_gender - forms.keys() - language.never)


def _predicates(sentences: Iterable[str], language: LanguageRules) -> Iterator[tuple[str, ...]]:
    """What follows a copula, without its leading adverbs, up to the first preposition or the like."""
    for sentence in sentences:
        text = " ".join(words(sentence, language.code)) + " "
        for person, frame in language.frames.items():
            if not (found := frame.search(text)):
                continue
            predicate = text[skip(language.filler, text, found.end()) :].split()
            # "È un porto" and "È una porta" are things.
            if not predicate or (person == "other" and not found["subject"] and predicate[0] in language.articles):
                continue
            ends = (place for place, word in enumerate(predicate) if word in language.boundaries)
            if head := predicate[: next(ends, len(predicate))]:
                yield tuple(head)
