"""The README and the manual: their examples run as they are written, and their links lead somewhere.

A command runs unless `SLOW` matches it. A block that follows "`name.ext`:" is saved as that file for the next ones.
"""

import os
import re
import shlex
import subprocess
import sys
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml
from snakemake.cli import get_argument_parser, parse_config

from genderbridge.cli import main
from genderbridge.study.resolve import load_study
from support import ROOT, cli, write, write_geneval

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?ms)(?:`(?P<file>[\w.]+)`:\n\n)?^```(?P<language>\w*)\n(?P<text>.*?)^```$")
OWN_COMMAND = re.compile(
    r'(echo "(?P<echoed>[^"]*)" \| )?genderbridge (?!run)(?P<arguments>[^<>|$*]*)( > (?P<file>\S+))?'
)
SLOW = {
    "installs or measures": r"^(make|pip|source|python -m benchmarks)\b",
    "trains": r"^snakemake (?!--dry-run)",
    "needs a pretrained model": r"hf:|genderbridge (read|mend)\b|gb\.(read|mend)|winomt",
    "needs a whole corpus or study": r"genderbridge mine\b|genderbridge report (tatoeba|results/)",
    "is a synopsis": r"\[--\w",
}


class Example(NamedTuple):
    language: str
    text: str

    @property
    def is_quick(self):
        return not any(re.search(pattern, self.text) for pattern in SLOW.values())


def examples(page):
    """Each shell command and each Python program. A Python block without an import is only a part of one."""
    for block in BLOCK.finditer(page.read_text("utf-8")):
        if block["language"] == "sh":
            lines = block["text"].replace("\\\n", " ").splitlines()
            yield from (Example("sh", own) for line in lines if (own := re.sub(r"(^| +)#.*", "", line)))
        elif block["language"] == "python" and not block["file"] and "import " in block["text"]:
            yield Example("python", block["text"])


def unseen_quick_examples():
    """By page, without those that an earlier page has shown."""
    first_page = {}
    for page in PAGES:
        for example in examples(page):
            if example.is_quick:
                first_page.setdefault(example, page)
    return {page: [example for example in first_page if first_page[example] == page] for page in first_page.values()}


def pages(chosen):
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.name)


@pytest.fixture
def checkout(page, tmp_path, monkeypatch):
    """A checkout with the page's own files, and small stand-ins for what a reader downloads, trains or brings."""
    for name in ("Snakefile", "envs", "profiles", "tests", "workflow"):
        (tmp_path / name).symlink_to(ROOT / name)
    for block in BLOCK.finditer(page.read_text("utf-8")):
        if block["file"] and not (tmp_path / block["file"]).exists():
            write(tmp_path / block["file"], *block["text"].splitlines())

    twins = {"en": ("She is tired.", "He is tired."), "it": ("Lei è stanca.", "Lui è stanco.")}
    write_geneval(tmp_path / "data/mt-geneval", {("it", "test"): [twins]})
    write(tmp_path / "mine.it", "Lui è stanco.", "Lui è stanco.")
    write(tmp_path / "vendor.it", *twins["it"])
    for name in ("en-nl.en", "en-nl.nl", "en-pt.en", "en-pt.pt"):
        write(tmp_path / "data/mine" / name, "a sentence")
    write(tmp_path / "data/tests/nl-pt.tsv", "SRC\tREF\tCATEGORY\tGENDERTERMS", "moe\tcansada\t1F\tcansada cansado")
    (tmp_path / "results/demo/models/en/B").mkdir(parents=True)
    (tmp_path / "results/demo/models/en/B/1").symlink_to(ROOT / "tests/data/format-1/model")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


def run_command(line):
    """Our own commands run in this process, which saves the seconds that each takes to import its libraries."""
    if own := OWN_COMMAND.fullmatch(line):
        done = cli(*shlex.split(own["arguments"]), stdin=own["echoed"])
        assert done.exit_code == 0 and done.stdout, f"{line}\n{done.stderr}"
        if own["file"]:
            write(Path(own["file"]), *done.stdout.splitlines())
    else:
        done = subprocess.run(["bash", "-o", "pipefail", "-c", line], input="", capture_output=True, text=True)
        assert done.returncode == 0, f"{line}\n{done.stderr[-2000:]}"


@pages(list(unseen_quick_examples()))
def test_the_quick_examples_run(page, checkout):
    for language, text in unseen_quick_examples()[page]:
        if language == "sh":
            run_command(text)
        else:
            exec(text, {})


@pages(PAGES)
def test_the_slow_commands_have_valid_options(page, checkout):
    targets = re.findall(r"(?m)^([\w-]+):", (ROOT / "Makefile").read_text())
    for example in examples(page):
        if example.language == "python":
            compile(example.text, page.name, "exec")
        elif not example.is_quick and not re.search(SLOW["is a synopsis"], example.text):
            words = shlex.split(example.text.rpartition(" | ")[2])
            program, *arguments = takewhile(lambda word: word not in ("<", ">"), words)
            if program == "make":
                assert arguments[0] in targets
            elif program == "snakemake":
                load_study(parse_config(get_argument_parser().parse_args(arguments).config))
            elif program == "genderbridge":
                known = {name for option in main.commands[arguments[0]].params for name in option.opts}
                assert {word for word in arguments if word.startswith("--")} <= known, example.text


def test_the_study_of_outside_systems_is_valid(tmp_path):
    [block] = [b for b in BLOCK.finditer((ROOT / "docs/systems.md").read_text("utf-8")) if b["language"] == "yaml"]
    assert load_study({"study": write(tmp_path / "outside.yaml", block["text"])}).systems


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def relative_links(page):
    """The file and the anchor of each."""
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


@pages(PAGES)
def test_links_and_anchors_resolve(page):
    broken = [
        f"{path.name}#{anchor}"
        for path, anchor in relative_links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert not broken


def test_the_readme_links_to_every_page():
    assert {page.resolve() for page in PAGES[1:]} <= {path for path, _ in relative_links(PAGES[0])}


def test_the_citation_names_this_version():
    version = yaml.safe_load((ROOT / "CITATION.cff").read_bytes())["version"]
    assert f'\nversion = "{version}"\n' in (ROOT / "pyproject.toml").read_text()
