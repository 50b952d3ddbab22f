"""How the cost of preparing text and of training grows: `python -m benchmarks.scale DATA 400000 4000000`.

Each made-up pair joins two random Tatoeba pairs. Nine tenths are en-fr, since one large pair is the worst case.
"""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from random import Random

import psutil
import yaml

from genderbridge.core.files import write_lines
from genderbridge.corpora.opus import read_opus


def write_corpus(data: Path, folder: Path, size: int) -> None:
    for language, count in {"fr": size * 9 // 10, "it": size // 10}.items():
        pairs = list(read_opus(data / "opus" / "Tatoeba", "en", language))
        for side, code in enumerate(("en", language)):
            random = Random(0)
            lines = (f"{random.choice(pairs)[side]} {random.choice(pairs)[side]}" for _ in range(count))
            write_lines(folder / f"en-{language}.{code}", lines)
    study = {
        "languages": ["en", "fr", "it"],
        "bridges": ["en"],
        "corpus": {"format": "plain", "path": "."},
        "test_sets": [{"name": "geneval", "format": "mt-geneval", "path": str(data / "mt-geneval")}],
        # The model is small, so that the memory is the data's.
        "model": {"encoder_layers": 1, "decoder_layers": 1, "width": 32, "feed_forward": 64},
    }
    (folder / "scale.yaml").write_text(yaml.safe_dump(study))


def processor_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure(folder: Path, target: str, ends_at: str = "never") -> tuple[float, float]:
    """Processor seconds, and the peak memory in GB of the workflow and all its jobs together."""
    options = [f"results/scale/{target}", "--cores", "2", "--config", "study=scale.yaml"]
    command = [sys.executable, "-m", "genderbridge", "run", *options]
    started, peak = processor_seconds(), 0
    workflow = psutil.Popen(command, cwd=folder, stderr=subprocess.DEVNULL, start_new_session=True)
    try:
        while workflow.poll() is None and not any(folder.glob(f"results/scale/{ends_at}")):
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(job.memory_info().rss for job in [workflow, *workflow.children(recursive=True)]))
            time.sleep(0.1)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(workflow.pid, signal.SIGKILL)
    if workflow.returncode:
        sys.exit("the workflow failed")
    return processor_seconds() - started, peak / 1e9


if __name__ == "__main__":
    for size in map(int, sys.argv[2:]):
        with tempfile.TemporaryDirectory() as scratch:
            write_corpus(Path(sys.argv[1]).resolve(), Path(scratch), size)
            seconds, memory = measure(Path(scratch), "work/encoded/en")
            print(f"{size:,} pairs: prepared in {seconds:.0f} processor seconds and {memory:.2f} GB", flush=True)
            _, memory = measure(Path(scratch), "models/en/B/1/model.json", "trainings/**/state.safetensors")
            print(f"{size:,} pairs: trained up to the first saved state in {memory:.2f} GB", flush=True)
