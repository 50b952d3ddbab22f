from collections.abc import Iterator
from pathlib import Path

from genderbridge.core.tables import write_table
from genderbridge.evaluation.columns import COLUMNS, Row
from genderbridge.evaluation.details import examples
from genderbridge.evaluation.outputs import Written, tested_items


def run(written: list[Written], tests: list[Path], directions: list[str], result: Path) -> None:
    def rows(test: Path) -> Iterator[Row]:
        items = tested_items(test, directions)
        for own in written:
            sample = examples(items, own.read(test.stem, items), own.read(test.stem, items, bridged=True))
            yield from (row | own.setup.columns() | {"test_set": test.stem} for row in sample)

    write_table(result, COLUMNS["examples"], (row for test in tests for row in rows(test)))
