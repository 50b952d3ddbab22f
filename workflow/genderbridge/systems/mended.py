"""Any system, with people's genders mended in what it writes."""

from collections.abc import Sequence

from genderbridge.core.code import code_fingerprint
from genderbridge.gender.mending import SOURCE, mend_lines
from genderbridge.gender.mentions import require_mendable
from genderbridge.systems.system import System, Unfinished


class MendedSystem(System):
    """A system that can score an output chooses among the forms that the reader offers."""

    def __init__(self, system: System, gender: str) -> None:
        self._system, self._gender = system, gender

    def translate_lines(self, lines: Sequence[str], source: str, target: str) -> list[str]:
        require_mendable(source if self._gender == SOURCE else target, target)
        try:
            outputs = self._system.translate_lines(lines, source, target)
        except Unfinished as error:
            raise Unfinished(str(error), self._mended(lines, error.finished, source, target, rescores=False)) from None
        return self._mended(lines, outputs, source, target)

    def describe(self, source: str, target: str) -> dict[str, str]:
        return self._system.describe(source, target) | {
            "gender": self._gender,
            "reader": code_fingerprint("genderbridge.gender.reader"),
        }

    def forget(self) -> None:
        self._system.forget()

    def _routed(self, via: str | None, gender: str | None) -> System:
        return self._system.routed(via, gender or self._gender)

    def _mended(
        self, lines: Sequence[str], outputs: list[str], source: str, target: str, rescores: bool = True
    ) -> list[str]:
        if not any(outputs):
            return outputs
        from genderbridge.gender.reader import load_reader  # slow to import

        def rescorer(numbers: list[int], mended: list[str]) -> list[float] | None:
            return self._system.log_probabilities([lines[number] for number in numbers], mended, source, target)

        return mend_lines(
            load_reader(), outputs, target, self._gender, sources=lines, rescorer=rescorer if rescores else None
        )
