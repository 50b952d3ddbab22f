from pathlib import Path

from genderbridge.core.files import write_lines
from genderbridge.report.build import build_report


def run(folder: Path) -> None:
    write_lines(folder / "summary.txt", [build_report(folder, folder)])
