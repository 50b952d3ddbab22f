"""What users wait for, as whole commands: `python -m benchmarks.waits DATA STUDY_RESULTS`."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from genderbridge.core.files import write_lines
from genderbridge.core.paths import WORKFLOW_ROOT
from genderbridge.corpora.opus import read_opus
from genderbridge.study.inputs import Inputs
from genderbridge.study.resolve import load_study
from genderbridge.testsets.geneval import read_geneval
from genderbridge.testsets.mustshe import write_test_file

ROUNDS = 3


def seconds(folder: Path, arguments: Sequence[object], lines: Sequence[str] = ()) -> float:
    def once() -> float:
        started = time.perf_counter()
        command, text = [sys.executable, "-m", "genderbridge", *map(str, arguments)], "\n".join(lines)
        subprocess.run(command, cwd=folder, input=text, encoding="utf-8", capture_output=True, check=True)
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(ROUNDS))


def main(data: Path, results: Path, scratch: Path) -> None:
    items = read_geneval(data / "mt-geneval", ["fr-it"])[:1000]
    write_test_file(scratch / "test.tsv", items)
    write_lines(scratch / "output.it", (item.wrong_reference for item in items))
    # A dry run only asks whether the inputs are there.
    for path in Inputs(load_study({"study": "thesis", "data": str(scratch / "data")})).all_files():
        write_lines(path, [])
    short = [french for french, _ in read_opus(data / "opus" / "Tatoeba", "fr", "it")][::40][:1000]
    translate = ["translate", results / "models/en/B/1", "--from", "fr", "--to", "it"]
    commands = {
        "--help": (["--help"], []),
        "score, 1,000 long sentences": (["score", "test.tsv", "output.it", "--lang", "it"], []),
        "dry run of thesis, 3 seeds": (["run", "--dry-run", "--config", "study=thesis", "seeds=[1,2,3]"], []),
        "translate, 1 sentence": (translate, short[:1]),
        "translate, 1,000 short sentences": (translate, short),
        "translate, 1,000 long sentences": (translate, [item.source for item in items]),
        "report, the thesis": (["report", WORKFLOW_ROOT / "results/reference/thesis", "--out", "report"], []),
    }
    for name, (arguments, lines) in commands.items():
        print(f"{name}: {seconds(scratch, arguments, lines):.2f} s", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(*(Path(name).resolve() for name in (*sys.argv[1:], temporary)))
