"""Asking a language model for a translation, and finding it in the reply."""

import re

from genderbridge.core.lines import clean
from genderbridge.core.pairs import sentence_key
from genderbridge.languages.codes import language_name

CHAT_PROMPT = "Translate this {source} text into {target}. Reply with the translation alone.\n\n{sentence}"

_THOUGHTS = re.compile(r"(?s)^.*</think>|<think>.*|```\w*")
_QUOTES = '"“”«»„'
_QUOTED = re.compile(rf"[{_QUOTES}] ?([^{_QUOTES}]+?) ?[{_QUOTES}]")
_TRANSLATION = r"translat|traduct|traduz|traducc|traduç|übersetz|перевод"
_ASIDE = re.compile(
    r"(?i)\W*(?:notes?|explanation|remarque|nota|hinweis|alternative\w*)\W*:"
    r"|\W*(?:let me know|i hope|hope (?:this|that)|is there anything|feel free)\b"
    r"|(?:sure|certainly|of course|okay|ok|absolutely|no problem)\b(?:[!.]$|.*\b(?:help|translat))"
)


def filled(prompt: str, source: str, target: str) -> str:
    """With the languages' names. `{sentence}` stays."""
    return prompt.replace("{source}", language_name(source)).replace("{target}", language_name(target))


def without_chatter(reply: str, sentence: str, target: str) -> str:
    """The translation alone. What the sentence itself has, such as quotes or a colon, is never taken for chatter."""
    lines = [line for line in map(clean, _THOUGHTS.sub("", reply).splitlines()) if line.strip("-*_ ")]
    about = re.compile(rf"(?i){_TRANSLATION}|\b{re.escape(language_name(target))}\b")
    is_about_translating = bool(about.search(sentence))
    if len(lines) > 1:
        lines = [line for line in lines if not _is_aside(line, sentence)] or lines
        lines = [line for line in lines if not _is_echo(line, sentence)] or lines
        labelled = [line for line in lines if ":" in line and about.search(line.partition(":")[0])]
        lines = labelled or lines
    text = lines[0] if lines else ""
    label, colon, rest = text.partition(":")
    if (
        colon
        and rest.strip("* ")
        and about.search(label)
        and (not is_about_translating or text.count(":") > sentence.count(":"))
    ):
        text = rest.lstrip("* ") if label.count("**") % 2 else rest.strip()
    if "(" not in sentence:
        text = re.sub(r"(?i) \((?:note|literally|this|the|in english)\b.*\)$", "", text)
    if not set(_QUOTES) & set(sentence):
        quoted, outside = _QUOTED.findall(text), _QUOTED.sub("", text)
        if quoted and not sentence_key(outside):
            text = " ".join(quoted)
        elif quoted and about.search(outside) and not is_about_translating:
            text = next((part for part in reversed(quoted) if not _is_echo(part, sentence)), text)
    return text if set("*`") & set(sentence) else re.sub(r"^(?:> )?(\*\*?|`)(.*)\1$|^> ", r"\2", text)


def _is_aside(line: str, sentence: str) -> bool:
    is_heading = line.startswith("#") or (line.rstrip("* ").endswith(":") and not sentence.endswith(":"))
    return is_heading or bool(_ASIDE.match(line) and not _ASIDE.match(sentence))


def _is_echo(line: str, sentence: str) -> bool:
    return sentence_key(sentence) in (sentence_key(line), sentence_key(line.partition(":")[2]))
