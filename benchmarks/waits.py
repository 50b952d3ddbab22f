"""What users wait for, as whole commands: `python -m benchmarks.waits DATA STUDY_RESULTS`."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from genderbridge.core.files import write_lines
from genderbridge.core.paths import WORKFLOW_ROOT
from genderbridge.corpora.opus import read_opus
from genderbridge.study.inputs import Inputs
from genderbridge.study.resolve import load_study
from genderbridge.testsets.geneval import read_geneval
from genderbridge.testsets.mustshe import write_test_file

ROUNDS = 3
T5 = "hf:google-t5/t5-small"
SCORING = """
import genderbridge as gb
test = gb.load_test_set({test!r}, {direction!r}, data={data!r})
gb.score(test, gb.load_system("cmd:cat").translate(test.sources, {direction!r}))
"""


def seconds(folder: Path, arguments: Sequence[object], lines: Sequence[str] = ()) -> float:
    def once() -> float:
        shutil.rmtree(folder / "audit", ignore_errors=True)
        started = time.perf_counter()
        program = [] if arguments[0] == "-c" else ["-m", "genderbridge"]
        command, text = [sys.executable, *program, *map(str, arguments)], "\n".join(lines)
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
    mend = ["mend", "--lang", "fr", "--gender", "feminine"]
    write_test_file(scratch / "small.tsv", items[:20])
    sets = ["--test", "mt-geneval", "--test", "mt-geneval-context", "--test", "gate", "--data", data]
    audit = ["audit", "--to", "it", "--out", "audit"]
    scoring = partial(SCORING.format, data=str(data))
    commands = {
        "--help": (["--help"], []),
        "score, 1,000 long sentences": (["score", "test.tsv", "output.it", "--lang", "it"], []),
        "dry run of thesis, 3 seeds": (["run", "--dry-run", "--config", "study=thesis", "seeds=[1,2,3]"], []),
        "translate, 1 sentence": (translate, short[:1]),
        "translate, 1,000 short sentences": (translate, short),
        "translate, 1,000 long sentences": (translate, [item.source for item in items]),
        "translate with t5-small, 1 sentence": (["translate", T5, "--from", "en", "--to", "fr"], ["I am tired."]),
        "audit of `cat`, 20 sentences": ([*audit, "cmd:cat", "--test", "small.tsv", "--from", "fr"], []),
        "audit of `cat`, three named sets": ([*audit, "cmd:cat", *sets], []),
        "Python, scoring 20 sentences": (["-c", scoring(test="small.tsv", direction="fr-it")], []),
        "Python, scoring GATE": (["-c", scoring(test="gate", direction="en-it")], []),
        "read, 1 sentence": (["read", "--lang", "fr"], short[:1]),
        "mend, 1 sentence": (mend, short[:1]),
        "mend, 1,000 short sentences": (mend, short),
        "status": (["status", results], []),
        "report, the thesis": (["report", WORKFLOW_ROOT / "results/reference/thesis", "--out", "report"], []),
    }
    for name, (arguments, lines) in commands.items():
        print(f"{name}: {seconds(scratch, arguments, lines):.2f} s", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(*(Path(name).resolve() for name in (*sys.argv[1:], temporary)))
