"""Translating lines as they come, in bounded memory."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread

from genderbridge.systems.system import System, Unfinished, first_line

# A part is what has arrived, up to a size that doubles: the first outputs come soon, and later batches are full.
_FIRST_PART, _LARGEST_PART = 1024, 8192
_WAIT_SECONDS = 0.05
_LINES_REMEMBERED = 200_000


def translate_parts(
    system: System, parts: Iterable[list[str]], source: str, target: str
) -> Iterator[tuple[list[str], list[str]]]:
    """Each part of one text, with its translations. A failure comes after all that was finished."""
    done = remembered = 0
    for part in parts:
        earlier = first_line.set(done + 1)
        try:
            outputs = system.translate_lines(part, source, target)
        except Unfinished as error:
            yield part[: len(error.finished)], error.finished
            raise
        finally:
            first_line.reset(earlier)
        yield part, outputs
        done, remembered = done + len(part), remembered + len(part)
        if remembered >= _LINES_REMEMBERED:
            system.forget()
            remembered = 0


def as_they_come(lines: Iterable[str]) -> Iterator[list[str]]:
    """The lines in parts, none of which waits long for a line that has not arrived."""
    arrived: Queue[str | Exception | None] = Queue(_LARGEST_PART)

    def read() -> None:
        try:
            for line in lines:
                arrived.put(line)
        except Exception as error:  # raised again below, in its turn
            arrived.put(error)
        else:
            arrived.put(None)

    Thread(target=read, daemon=True).start()
    size = _FIRST_PART
    while True:
        part, entry = [], arrived.get()
        deadline = time.monotonic() + _WAIT_SECONDS
        with suppress(Empty):
            while isinstance(entry, str):
                part.append(entry)
                if len(part) == size:
                    size = min(2 * size, _LARGEST_PART)
                    break
                entry = arrived.get(timeout=max(0, deadline - time.monotonic()))
        if part:
            yield part
        if isinstance(entry, Exception):
            raise entry
        if entry is None:
            return
