"""Compiling a report's tables, with TeX as the judge of what fits."""

import re
import subprocess
import tempfile
from pathlib import Path

import support

# The narrowest standard page (345 pt), a thesis in large type, and the measures of ACL's style (a 219 pt column).
LAYOUTS = {
    "article": r"\documentclass{article}",
    "thesis": r"\documentclass[12pt]{report}",
    "paper": r"\documentclass[11pt,a4paper,twocolumn]{article}"
    r"\setlength{\textwidth}{16cm}\setlength{\textheight}{24.7cm}\setlength{\columnsep}{0.6cm}",
}


def misfits(folder, source):
    """What TeX finds wider or taller than its space, when it compiles the source in that folder."""
    with tempfile.TemporaryDirectory() as scratch:
        document = support.write(Path(scratch, "test.tex"), source)
        options = ["-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", f"-output-directory={scratch}"]
        done = subprocess.run([support.program("pdflatex"), *options, document], cwd=folder, capture_output=True)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log[-2000:]
    return re.findall(r"Overfull.*|.*Float too large.*", log)


def assert_tables_fit(folder):
    tables = sorted(folder.glob("tables/*.tex"))
    assert tables
    for table in tables:  # neither a box that hides its width, nor type that is scaled or small
        text = table.read_text()
        assert not re.search(r"\\(make|resize|scale)box|\\hfuzz|\\hss", text)
        assert min(map(float, re.findall(r"\\fontsize\{([\d.]+)", text))) >= 8
    inputs = "\n".join(rf"\input{{tables/{table.name}}}\clearpage" for table in tables)
    for layout, preamble in LAYOUTS.items():
        source = rf"{preamble}\usepackage{{booktabs}}\begin{{document}}{inputs}\end{{document}}"
        assert not (found := misfits(folder, source)), (layout, found)
