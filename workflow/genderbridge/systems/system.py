"""What every system is: sentences in, as many translations out."""

import json
import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import pairwise, takewhile
from pathlib import Path

from tqdm import tqdm

from genderbridge.core.arguments import sentences_in
from genderbridge.core.errors import ArgumentError, UserError
from genderbridge.core.items import GENDERS
from genderbridge.core.lines import clean
from genderbridge.languages.codes import language_code, languages_of
from genderbridge.systems.answers import Answer, Answers, Kept

_LOG_EVERY_SECONDS = 30
_SCORED_AT_ONCE = 512
# Messages count lines from this one, which is later when a stream is translated part by part.
first_line = ContextVar("first_line", default=1)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    """Each kind of system takes those that apply to it. None is its own default."""

    beam: int | None = None
    prompt: str | None = None
    timeout: float | None = None
    prefers_cache: bool = False  # whether a Hugging Face model that is cached is taken without asking for a newer one
    answers: Path | None = None  # the folder that keeps what the system has said
    precision: str = "auto"  # of a model folder

    def __post_init__(self) -> None:
        if self.beam is not None and not (isinstance(self.beam, int) and 1 <= self.beam <= 32):
            raise ArgumentError(f"beam takes a whole number from 1 to 32, not {self.beam!r}")
        if self.precision not in ("auto", "fp32", "bf16"):
            raise ArgumentError(f"precision takes 'auto', 'fp32' or 'bf16', not {self.precision!r}")
        if self.timeout is not None and not (isinstance(self.timeout, int | float) and self.timeout > 0):
            raise ArgumentError(f"timeout takes a number of seconds above 0, not {self.timeout!r}")
        if self.prompt is not None and "{sentence}" not in str(self.prompt):
            raise ArgumentError("prompt must hold {sentence}, and may hold {source} and {target}")


class Unfinished(UserError):
    """A system stopped midway. `finished` holds the translations of the lines before the first that it lacks."""

    def __init__(self, message: str, finished: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.finished = list(finished)


class System(ABC):
    """A translator of any kind."""

    def translate(
        self, sentences: Iterable[str], direction: str, *, via: str | None = None, gender: str | None = None
    ) -> list[str]:
        """Return one translation for each sentence, in order. An empty sentence stays empty.

        `direction` reads like `en-fr`, and `via` is a language to pivot through. `gender` makes the speaker
        `feminine` or `masculine`, or with `source` gives each person the gender that their sentence shows.
        If the system fails midway, this raises `Unfinished`, and the same call carries on where it stopped.
        """
        return self.routed(via, gender).translate_lines(sentences_in(sentences, "sentences"), *languages_of(direction))

    def routed(self, via: str | None = None, gender: str | None = None) -> "System":
        """This system, through a pivot or steered to a gender."""
        if gender not in (None, *GENDERS, "source"):
            raise ArgumentError(f"gender takes 'feminine', 'masculine' or 'source', not {gender!r}")
        return self._routed(via and language_code(via, "via"), gender) if via or gender else self

    def _routed(self, via: str | None, gender: str | None) -> "System":
        from genderbridge.systems.mended import MendedSystem  # which is a System itself

        route = self._through(via) if via else self
        return MendedSystem(route, gender) if gender else route

    def _through(self, via: str) -> "System":
        return Chain([self, self], [via])

    def log_probabilities(
        self, lines: Sequence[str], outputs: Sequence[str], source: str, target: str
    ) -> list[float] | None:
        """Return the log-probability of each output as its line's translation, or None if this system cannot tell."""
        return None

    @abstractmethod
    def translate_lines(self, lines: Sequence[str], source: str, target: str) -> list[str]:
        """As `translate`, from cleaned lines and standard codes."""

    @abstractmethod
    def describe(self, source: str, target: str) -> dict[str, str]:
        """Its revision, prompt and settings, for the record."""

    def forget(self) -> None:  # noqa: B027
        """Free the answers that it keeps in memory."""


class Chain(System):
    """Legs that pass text on, through one pivot language after another."""

    def __init__(self, legs: Sequence[System], pivots: Sequence[str]) -> None:
        self.legs, self.pivots = legs, pivots

    def translate_lines(self, lines: Sequence[str], source: str, target: str) -> list[str]:
        for number, (leg, languages) in enumerate(self._steps(source, target), 1):
            try:
                lines = leg.translate_lines(lines, *languages)
            except Unfinished as error:
                finished = error.finished if number == len(self.legs) else []
                raise Unfinished(f"from {languages[0]} into {languages[1]}: {error}", finished) from None
        return list(lines)

    def describe(self, source: str, target: str) -> dict[str, str]:
        described = ((languages, leg.describe(*languages)) for leg, languages in self._steps(source, target))
        return {f"{'-'.join(languages)} {key}": value for languages, own in described for key, value in own.items()}

    def forget(self) -> None:
        for leg in self.legs:
            leg.forget()

    def log_probabilities(
        self, lines: Sequence[str], outputs: Sequence[str], source: str, target: str
    ) -> list[float] | None:
        *earlier, (last, languages) = self._steps(source, target)
        if isinstance(last, Answering) and not last.can_score:
            return None
        for leg, own in earlier:
            if not isinstance(leg, Answering):  # only these can be asked for a few lines again, and at no cost
                return None
            lines = leg.translate_lines(lines, *own)
        return last.log_probabilities(lines, outputs, *languages)

    def _through(self, via: str) -> System:
        raise UserError("a system of several legs has its own pivots, and takes no `via`")

    def _steps(self, source: str, target: str) -> Iterator[tuple[System, tuple[str, str]]]:
        return zip(self.legs, pairwise([source, *self.pivots, target]), strict=True)


class Answering(System):
    """A system that is asked for each distinct sentence once, and whose answers are kept as they come."""

    @property
    def can_score(self) -> bool:
        return False

    def __init__(self, name: str, options: Options) -> None:
        self.name, self.options = name, options
        self._answers = Answers(options.answers)

    @abstractmethod
    def settings(self, source: str, target: str) -> dict[str, str]:
        """All that its answers depend on. It refuses a direction that it lacks."""

    @abstractmethod
    def ask(self, sentences: Sequence[str], source: str, target: str) -> Iterator[tuple[str, Answer]]:
        """Each sentence with its answer, in any order."""

    def score(self, pairs: Sequence[tuple[str, str]], source: str, target: str) -> list[float]:
        """The log-probability of each pair's output after its sentence. Only a system that `can_score` is asked."""
        raise NotImplementedError

    def log_probabilities(
        self, lines: Sequence[str], outputs: Sequence[str], source: str, target: str
    ) -> list[float] | None:
        """They are kept like translations, so that a rerun need not even load the model."""
        if not self.can_score:
            return None
        pairs = list(zip(lines, outputs, strict=True))
        with self._answers.opened(self.settings(source, target) | {"task": "scoring"}, source, target) as known:
            missing = [pair for pair in dict.fromkeys(pairs) if json.dumps(pair) not in known]
            starts = range(0, len(missing), _SCORED_AT_ONCE)
            for start in tqdm(starts, desc=f"{self.name}, scoring", leave=False, disable=None, delay=2):
                part = missing[start : start + _SCORED_AT_ONCE]
                for pair, score in zip(part, self.score(part, source, target), strict=True):
                    known.keep(json.dumps(pair), Answer(str(score)))
            return [float(known[json.dumps(pair)].text) for pair in pairs]

    def objection(self, sentence: str, source: str) -> str:
        """Why it cannot be given this sentence, if it cannot."""
        return ""

    def translation_in(self, answer: str, sentence: str, target: str) -> str:
        return clean(answer)

    def forget(self) -> None:
        self._answers = Answers(self.options.answers)

    def describe(self, source: str, target: str) -> dict[str, str]:
        settings = self.settings(source, target)
        with self._answers.opened(settings, source, target) as known:
            revisions = sorted({answer.revision for answer in known.values()} - {""})
        return settings | ({"revision": ", ".join(revisions)} if revisions else {})

    def translate_lines(self, lines: Sequence[str], source: str, target: str) -> list[str]:
        def translations() -> Iterator[str]:
            for line in takewhile(lambda line: not line or line in known, lines):
                yield self.translation_in(known[line].text, line, target) if line else ""

        with self._answers.opened(self.settings(source, target), source, target) as known:
            for number, line in enumerate(lines, first_line.get()):
                if line and line not in known and (objection := self.objection(line, source)):
                    raise UserError(f"line {number}: {objection}")
            try:
                self._ask_for(
                    [line for line in dict.fromkeys(lines) if line and line not in known], known, source, target
                )
            except UserError as error:
                finished = list(translations())
                number = first_line.get() + len(finished)
                raise Unfinished(f"{self.name} stopped at line {number}: {error}", finished) from None
        return list(translations())

    def _ask_for(self, sentences: Sequence[str], known: Kept, source: str, target: str) -> None:
        if not sentences:
            return
        title, logged = f"{self.name}, {source}-{target}", time.monotonic()
        with tqdm(total=len(sentences), desc=title, unit=" lines", leave=False, disable=None) as bar:
            for done, (sentence, answer) in enumerate(self.ask(sentences, source, target), 1):
                known.keep(sentence, answer)
                bar.update()
                if bar.disable and time.monotonic() - logged > _LOG_EVERY_SECONDS:
                    log.info(f"{title}: {done}/{len(sentences)} lines ({done / len(sentences):.0%})")
                    logged = time.monotonic()
