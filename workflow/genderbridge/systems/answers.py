"""What a system has said, kept so that it is never asked twice."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from genderbridge.core.files import fingerprint, require_known_format
from genderbridge.core.locks import locked

FORMAT_VERSION = 1


class Answer(NamedTuple):
    text: str  # as it came, with any chatter
    revision: str = ""  # of a server's model, which only its answers tell


class Kept(dict[str, Answer]):
    """Answers by sentence."""

    stream: IO[bytes] | None = None

    def keep(self, sentence: str, answer: Answer) -> None:
        self[sentence] = answer
        if self.stream:
            _append(self.stream, [sentence, *answer])


class Answers:
    """In memory, or in `folder` as a file of JSON lines for each system's settings and direction."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._in_memory: dict[str, Kept] = {}

    @contextmanager
    def opened(self, settings: Mapping[str, str], source: str, target: str) -> Iterator[Kept]:
        name = f"{source}-{target}.{fingerprint(settings)}"
        if not self._folder:
            yield self._in_memory.setdefault(name, Kept())
            return
        path = self._folder / f"{name}.jsonl"
        # Two routes of a study may share a leg.
        with locked(self._folder / f".{name}.lock"), path.open("a+b") as stream:
            stream.seek(0)
            records = list(_whole_records(stream))
            if records:
                require_known_format(path, records[0]["format_version"], FORMAT_VERSION)
            else:
                _append(stream, {"format_version": FORMAT_VERSION, "settings": settings})
            kept = Kept({sentence: Answer(*answer) for sentence, *answer in records[1:]})
            kept.stream = stream
            yield kept


def _whole_records(stream: IO[bytes]) -> Iterator[Any]:
    """A kill or a full disk may have left half a line, which is cut off."""
    end = 0
    for line in stream:
        if not line.endswith(b"\n"):
            stream.truncate(end)
            return
        end += len(line)
        with suppress(ValueError):  # a damaged answer is asked for again
            yield json.loads(line)


def _append(stream: IO[bytes], record: object) -> None:
    stream.write(json.dumps(record, ensure_ascii=False).encode(errors="replace") + b"\n")
    stream.flush()
