"""Keeping a noun and its determiners together. The network judges word by word, and may give them to two people."""

import re

from genderbridge.gender.forms import plain
from genderbridge.gender.mentions import SOMEONE_ELSE, Candidate

# By language: definite articles and possessives, indefinite articles, articles fused with a preposition, prepositions.
_WORDS = {
    "de": (
        "d(?:e[mnrs]|ie)|[mds]ein(?:e[mnrs]?)?",
        "k?ein(?:e[mnrs]?)?",
        "am|beim|vom|zu[mr]|(?:an|bei|in|von|zu) de[mr]",
        "an|auf|für|gegen|mit|nach|ohne|über",
    ),
    "es": ("el|la", "una?", "al|del|(?:a|de) (?:el|la)", "con|contra|en|para|por|sin|sobre"),
    "fr": ("l[ae']|[mts](?:a|on)", "une?", "au|du|(?:à|de) l[ae']", "à|avec|chez|contre|de|par|pour|sans|sur"),
    "it": ("il|l[ao']|(?:mi|[ts]u|[nv]ostr)[ao]", "un[ao']?", "(?:a|da|de|ne|su)l(?:l[ao'])?", "con|contro|per|senza"),
    "pt": ("[ao]|meu|minha|[ts](?:eu|ua)", "uma?", "ao|à|[dn][ao]|pel[ao]", "com|contra|para|sem|sobre"),
}
_DETERMINER = {language: re.compile("|".join(words[:3])) for language, words in _WORDS.items()}
_AFTER_PREPOSITION = {
    language: re.compile(rf"\b(?:{fused}|(?:{prepositions}) (?:{definite}))$")
    for language, (definite, _, fused, prepositions) in _WORDS.items()
}
_LOOK_BACK = 20  # characters: enough for a preposition


def in_phrases(line: str, language: str, candidates: list[Candidate]) -> list[Candidate]:
    """Determiners are about their noun's person, and `for the baker` is about neither speaker nor addressee."""
    if language not in _WORDS:
        return candidates
    phrases: list[list[Candidate]] = []
    for candidate in candidates:
        if phrases and _determines(phrases[-1][-1], candidate, line, language):
            phrases[-1].append(candidate)
        else:
            phrases.append([candidate])
    joined = []
    for phrase in phrases:
        noun, (start, end) = phrase[-1], phrase[0].span
        is_third_person = _AFTER_PREPOSITION[language].search(plain(line[max(0, start - _LOOK_BACK) : end]))
        persons = SOMEONE_ELSE if is_third_person else noun.persons
        joined += [
            word._replace(persons=persons, is_agreement=noun.is_agreement, source_genders=noun.source_genders)
            for word in phrase
        ]
    return joined


def _determines(first: Candidate, second: Candidate, line: str, language: str) -> bool:
    are_neighbours = not line[first.span[1] : second.span[0]].strip()
    agree = first.gender == second.gender and second.shows_gender > 0.5
    return are_neighbours and agree and is_determiner(line[slice(*first.span)], language)


def is_determiner(word: str, language: str) -> bool:
    return language in _DETERMINER and bool(_DETERMINER[language].fullmatch(plain(word)))
