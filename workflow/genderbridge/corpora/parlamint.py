"""ParlaMint's speeches, as sentences with their speaker."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.lines import clean, or_gzipped, raw_lines
from genderbridge.core.pairs import sentence_key
from genderbridge.core.settings import Speeches
from genderbridge.core.tables import read_table
from genderbridge.corpora.conllu import read_conllu
from genderbridge.gender.speakers import Spoken

MIN_WORDS, MAX_WORDS = 3, 200

_MAX_SPEECH_LENGTH = 2_000_000
_GENDERS = {"F": "feminine", "M": "masculine"}
_TRANSLATED = re.compile(r"ParlaMint-[A-Z-]+-en[_.]")  # a machine translation into English
_SENTENCE_BREAK = re.compile(r"(?<=[.!?]) (?=[^a-zà-ÿ0-9])")
_TRANSCRIBERS_NOTE = re.compile(r"\[\[[^\]]*\]\]")


def sittings(source: Speeches) -> dict[Path, Path]:
    """Each sitting's text or CoNLL-U file, with its metadata file. If there is none, the names that are wanted."""
    ending = ".txt" if source.filter == "none" else ".conllu"
    found = {}
    for path in sorted(Path(source.path).rglob(f"ParlaMint*{ending}*")):
        name = path.name.removesuffix(".gz")
        if name.endswith(ending) and path.is_file() and not _TRANSLATED.match(name):
            stem = name.removesuffix(ending)
            options = [or_gzipped(path.with_name(stem + suffix)) for suffix in ("-meta.tsv", "-meta-en.tsv")]
            found[path] = next((option for option in options if option.exists()), options[0])
    if not found:
        return {Path(source.path, f"ParlaMint-<sitting>{ending}"): Path(source.path, "ParlaMint-<sitting>-meta.tsv")}
    return found


def read_speakers(path: Path) -> dict[str, tuple[str, str]]:
    """Each utterance's speaker and gender, which is empty where it is unknown."""
    return {
        _plain_id(row["ID"]): (row["SPEAKER-NAME"], _GENDERS.get(row["SPEAKER-GENDER"].upper(), ""))
        for _, row in read_table(path, ("ID", "SPEAKER-NAME", "SPEAKER-GENDER"))
    }


def read_speeches(source: Speeches, language: str) -> list[Spoken]:
    """The sentences that pass the filter: each once, and none that both genders said."""
    said: dict[str, dict[str, Spoken]] = defaultdict(dict)
    for path, metadata in sittings(source).items():
        for speaker, gender, text in _sentences(path, metadata, source):
            if MIN_WORDS <= len(text.split()) <= MAX_WORDS:
                said[sentence_key(text)].setdefault(gender, Spoken(language, gender, text, speaker))
    return [sentence for by_gender in said.values() if len(by_gender) == 1 for sentence in by_gender.values()]


def _sentences(path: Path, metadata: Path, source: Speeches) -> Iterator[tuple[str, str, str]]:
    speakers = read_speakers(metadata)

    def speaker_of(utterance: str) -> tuple[str, str]:
        if _plain_id(utterance) not in speakers:
            raise UserError(f"{path}: the utterance {utterance[:80]!r} is not in {metadata.name}")
        return speakers[_plain_id(utterance)]

    if source.filter == "none":
        for line in raw_lines(path, _MAX_SPEECH_LENGTH):
            utterance, _, speech = map(clean, line.partition("\t"))
            if utterance and (speaker := speaker_of(utterance))[1]:
                yield from (
                    (*speaker, text) for text in _SENTENCE_BREAK.split(clean(_TRANSCRIBERS_NOTE.sub("", speech)))
                )
        return
    for sentence in read_conllu(path):
        name, gender = speaker_of(sentence.document)
        if not gender:
            continue
        if source.filter == "agreeing_participle":
            passes = sentence.has_participle_agreeing_with(gender)
        else:
            passes = sentence.has_adjective_or_participle()
        if passes:
            yield name, gender, sentence.text


def _plain_id(utterance: str) -> str:
    return utterance.replace(".ana.", ".")
