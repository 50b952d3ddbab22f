from pathlib import Path

from tabulate import tabulate

from genderbridge.core.device import pick_device
from genderbridge.core.files import write_lines
from genderbridge.core.settings import ReaderTraining
from genderbridge.core.tables import write_table
from genderbridge.gender.reader import GenderReader
from genderbridge.reader_training.assessment import COLUMNS, assess, miners_rules
from genderbridge.reader_training.baseline import EndingRules
from genderbridge.reader_training.splits import learnt_and_scored


def run(reader_training: ReaderTraining, data: str, adapter: Path, scores: Path, summary: Path) -> None:
    folder = Path(data).expanduser()
    learnt, scored = learnt_and_scored(folder, reader_training.scored_on)
    readers = GenderReader(adapter, str(pick_device())), EndingRules(learnt)
    rows = list(assess(dict(zip(("reader", "ending rules"), readers, strict=True)), scored, miners_rules(folder)))
    write_table(scores, COLUMNS, rows)
    pooled = [[row[column] for column in COLUMNS] for row in rows if row["language"] == "all"]
    write_lines(summary, [tabulate(sorted(pooled), COLUMNS), "", f"Each language's scores are in {scores}."])
