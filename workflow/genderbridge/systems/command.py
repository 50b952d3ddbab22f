"""A program that reads lines on standard input, and prints a translation for each."""

import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from genderbridge.core.errors import UserError
from genderbridge.core.files import checksum
from genderbridge.core.lines import MAX_LINE_LENGTH, clean, decode_lines
from genderbridge.systems.answers import Answer
from genderbridge.systems.system import Answering, Options

TIMEOUT = 300

_FIRST_BATCH = 64
# An argument with such an ending is part of the system. Others may be logs, which change with each run.
_PARTS = {
    ".py",
    ".sh",
    ".pl",
    ".js",
    ".rb",
    ".r",
    ".jar",
    ".yaml",
    ".yml",
    ".toml",
    ".bin",
    ".pt",
    ".npz",
    ".gguf",
    ".safetensors",
}


class _Failure(UserError):
    """`printed` lines had come out before the program fell silent, if that is how it failed."""

    def __init__(self, message: str, printed: int | None = None) -> None:
        super().__init__(message)
        self.printed = printed


class Command(Answering):
    """A run counts only if it ends well with one line for each sentence. Else nothing shows which is which."""

    def __init__(self, name: str, command: str, options: Options) -> None:
        super().__init__(name, options)
        self.command = command
        self._closing_blanks = 0
        command_words(command)

    def settings(self, source: str, target: str) -> dict[str, str]:
        words = command_words(self.command, source, target)
        if not (program := shutil.which(words[0])):
            raise UserError(f"{self.name}: there is no program {words[0]!r}")
        parts = [Path(program), *command_files(self.command, source, target)]
        return {
            "command": shlex.join(words),
            "revision": ", ".join(f"{p.name} {checksum(p)[:16]}" for p in dict.fromkeys(parts)),
        }

    def ask(self, sentences: Sequence[str], source: str, target: str) -> Iterator[tuple[str, Answer]]:
        """Batches double, so that a slow start is paid few times. One that fails is halved, down to the cause."""
        words, timeout = command_words(self.command, source, target), self.options.timeout or TIMEOUT
        done, size, seconds_each, has_failed = 0, _FIRST_BATCH, 0.0, False
        while batch := sentences[done : done + size]:
            started = time.monotonic()
            try:
                # Many programs print nothing before their end, so a larger batch gets more time.
                lines = self._one_each(_run(words, batch, timeout + 2 * seconds_each * len(batch)), len(batch))
            except _Failure as failure:
                if has_failed and (len(batch) == 1 or failure.printed == 0):
                    raise
                likely_to_pass = failure.printed or len(batch) // 2
                size, has_failed = max(1, min(likely_to_pass, len(batch) - 1)), True
                continue
            yield from zip(batch, map(Answer, lines), strict=True)
            if len(batch) >= _FIRST_BATCH:
                seconds_each = (time.monotonic() - started) / len(batch)
            done, size, has_failed = done + len(batch), 2 * len(batch), False

    def _one_each(self, lines: list[str], count: int) -> list[str]:
        """Some programs end on an empty line. Only a run on one sentence tells that from a shift."""
        extra = lines[count:]
        if count == 1 and lines and not any(map(clean, extra)):
            self._closing_blanks = len(extra)
        if len(lines) != count + self._closing_blanks or any(map(clean, extra)):
            raise _Failure(f"it printed {len(lines)} lines for {count}; it must print one for each, and no other")
        return lines[:count]


def command_words(command: str, source: str = "", target: str = "") -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise UserError(f"cmd:{command}: {str(error).lower()}") from None
    if not words:
        raise UserError("cmd: needs a command after it")
    # With their quotes left on, the words show which operators stand bare. That reading cannot follow a backslash.
    with_quotes = [] if "\\" in command else shlex.split(command, posix=False)
    if operators := {"|", "&&", "||", "<", ">"}.intersection(with_quotes):
        raise UserError(f"cmd:{command}: no shell runs it, so {min(operators)} has no meaning; use `sh -c '...'`")
    return [os.path.expanduser(word.replace("{source}", source).replace("{target}", target)) for word in words]  # noqa: PTH111


def command_files(command: str, source: str, target: str) -> list[Path]:
    """The scripts, settings and weights that it names."""
    program, *arguments = command_words(command, source, target)
    named = [
        word for word in (argument.rpartition("=")[2] for argument in arguments) if Path(word).suffix.lower() in _PARTS
    ]
    # Unlike `Path.is_file`, this takes a word too long to be a file's name.
    return [Path(word) for word in [*([program] if os.sep in program else []), *named] if os.path.isfile(word)]  # noqa: PTH113


def _run(words: Sequence[str], sentences: Sequence[str], patience: float) -> list[str]:
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed, tempfile.TemporaryFile() as complaints:
        given.write("".join(f"{sentence}\n" for sentence in sentences).encode())
        given.seek(0)
        process = subprocess.Popen(words, stdin=given, stdout=printed, stderr=complaints, process_group=0)
        try:
            _wait(process, printed, patience, 4 * MAX_LINE_LENGTH * len(sentences))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)  # its own children too
            process.wait()
        if status := process.returncode:
            complaints.seek(max(0, _size(complaints) - 300))
            end = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
            raise _Failure(f"it {end}: {clean(complaints.read().decode(errors='replace'))}".removesuffix(": "))
        printed.seek(0)
        try:
            return list(decode_lines(printed, "its output"))
        except UserError as error:
            raise _Failure(str(error)) from None


def _wait(process: subprocess.Popen[bytes], printed: IO[bytes], patience: float, most_bytes: int) -> None:
    size, last_heard = 0, time.monotonic()
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(min(0.2, patience))
            return
        if _size(printed) > size:
            size, last_heard = _size(printed), time.monotonic()
        if size > most_bytes:
            raise _Failure("it goes on printing far more than it was given")
        if time.monotonic() - last_heard > patience:
            lines = os.pread(printed.fileno(), size, 0).count(b"\n")
            raise _Failure(f"it timed out, silent for {patience:.0f} s; if it is only slow, raise the timeout", lines)


def _size(stream: IO[bytes]) -> int:
    return os.fstat(stream.fileno()).st_size
