"""Copies the text that the GPU cases read, fetching what is missing: `python -m benchmarks.kit DATA KIT_DATA`."""

import shutil
import sys
from pathlib import Path

from genderbridge.testsets.catalogue import load_test_set


def main(data: Path, kit: Path) -> None:
    for path in load_test_set("mt-geneval", "fr-it", data).files:
        (copy := kit / path.relative_to(data)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
