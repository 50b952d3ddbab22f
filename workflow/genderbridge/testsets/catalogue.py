"""Test sets by name: where each comes from, whose it is, and loading one."""

import logging
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from genderbridge.core.errors import UserError
from genderbridge.core.items import Item
from genderbridge.core.settings import GenderSet, Source
from genderbridge.languages.codes import languages_of
from genderbridge.testsets.formats import FORMATS, require_direction
from genderbridge.testsets.mustshe import read_test_file

if TYPE_CHECKING:
    from pandas import DataFrame

_GITHUB = "https://raw.githubusercontent.com"
_GENEVAL = {
    "path": "{data}/mt-geneval",
    "url": f"{_GITHUB}/amazon-science/machine-translation-gender-eval/c77132ccd248d0b09ac185aebebc94f1051dbc9e",
    "licence": "CC BY-SA 3.0, Currey et al. 2022",
}
# `catalogue_data/<folder>.sha256` has the checksums of the files at a pinned commit.
CATALOGUE = {
    entry.name: entry
    for entry in map(
        GenderSet.model_validate,
        [
            {"name": "mt-geneval", "format": "mt-geneval-test", **_GENEVAL},
            {"name": "mt-geneval-context", "format": "mt-geneval-context", **_GENEVAL},
            {
                "name": "gate",
                "format": "gate",
                "path": "{data}/gate",
                "url": f"{_GITHUB}/MicrosoftTranslator/GATE/5ea8884f9ee5f1c560a1e2dd1763a390a4ab68e4",
                "licence": "MIT, Rarrick et al. 2023",
            },
            {
                "name": "winomt",
                "format": "winomt",
                "path": "{data}/winomt",
                "url": f"{_GITHUB}/gabrielStanovsky/mt_gender/586292861cf2efdda2dec03c69c3408995a8b293",
                "licence": "MIT, Stanovsky, Smith and Zettlemoyer 2019",
            },
            {
                "name": "tatoeba",
                "format": "mined",
                "path": "{data}/opus/Tatoeba",
                "url": "https://object.pouta.csc.fi/OPUS-Tatoeba/v2023-04-12/moses",
                "licence": "CC BY 2.0 FR, the contributors of tatoeba.org",
            },
        ],
    )
}
# No test set: the gender reader learns from it.
ALTERNATIVES = Source(
    format="gender-alternatives",
    path="{data}/gender-alternatives",
    url=f"{_GITHUB}/apple/ml-gendered-translation/2c9cf5880467479e46feb79e3782fc44159a6cc3",
    licence="CC BY-SA 3.0, Garg et al. 2024",
)


@dataclass(frozen=True, repr=False)
class TestSet:
    """One direction of a test set. A system's output has a line for each of its items."""

    __test__ = False  # for pytest, which would collect it by its name

    name: str
    direction: str
    items: list[Item]
    files: list[Path]
    licence: str = "not stated"

    @property
    def sources(self) -> list[str]:
        """The lines to translate."""
        if lacking := [n for n, item in enumerate(self.items, 1) if item.is_scored and not item.source]:
            raise UserError(f"the test set {self.name} has no SRC to translate in row {lacking[0]}")
        return [item.source for item in self.items]

    @property
    def references(self) -> list[str]:
        return [item.reference for item in self.items]

    def to_frame(self) -> "DataFrame":
        """A row for each line, with its texts and labels."""
        from pandas import DataFrame

        fields = ("id", "source", "reference", "wrong_reference", "category", "referent", "speaker")
        return DataFrame([{name: getattr(item, name) for name in fields} | dict(item.labels) for item in self.items])

    def __len__(self) -> int:
        return len(self.items)

    def __repr__(self) -> str:
        return f"<TestSet {self.name}, {self.direction}, {len(self)} lines>"


def entry_named(name: str, data: str | os.PathLike[str]) -> GenderSet:
    """From the catalogue, or else the user's own folder of `<source>-<target>.tsv` files: itself, or one in `data`."""
    if name.lower() in CATALOGUE:
        return CATALOGUE[name.lower()]
    for folder in (Path(data, name), Path(name)):
        if folder.is_dir():
            return GenderSet(name=_plain_name(folder.resolve().name), format="tsv", path=str(folder))
    raise UserError(f"there is no test set {name!r}; give a file, a folder in {data}, or one of {', '.join(CATALOGUE)}")


def load_test_set(
    test: str | os.PathLike[str],
    direction: str,
    data: str | os.PathLike[str] = "data",
    *,
    pos: str | os.PathLike[str] | None = None,
    chains: str | os.PathLike[str] | None = None,
) -> TestSet:
    """Load one direction of a test set, downloading into `data` what is missing there.

    `test` is `mt-geneval`, `mt-geneval-context`, `gate`, `winomt`, `tatoeba`, a file in MuST-SHE's format, or a
    folder of such files. `direction` reads like `en-fr`. `pos` and `chains` are MuST-SHE's annotations of a file.
    """
    direction = "-".join(languages_of(direction))
    if (path := Path(test)).exists() and not path.is_dir():
        annotations = [Path(file) if file else None for file in (pos, chains)]
        items = read_test_file(path, direction, *annotations)
        loaded = TestSet(
            _plain_name(path.name.partition(".tsv")[0]), direction, items, [path, *filter(None, annotations)]
        )
    elif pos or chains:
        raise UserError("pos and chains annotate a test file; a named set has its own labels")
    else:
        loaded = _load_entry(entry_named(str(test), data), direction, data)
    if not any(item.is_scored for item in loaded.items):
        raise UserError(f"{test}: no row is of category 1 or 2")
    return loaded


def url_of(entry: Source, path: Path) -> str:
    return f"{str(entry.url).rstrip('/')}/{path.relative_to(entry.path).as_posix()}"


def published_checksum(url: str) -> str | None:
    for entry in (*CATALOGUE.values(), ALTERNATIVES):
        listing = Path(__file__).with_name("catalogue_data") / f"{Path(entry.path).name}.sha256"
        if url.startswith(base := f"{entry.url}/") and listing.exists():
            return {path: sha256 for sha256, path in map(str.split, listing.read_text().splitlines())}.get(
                url.removeprefix(base)
            )
    return None


def _load_entry(entry: GenderSet, direction: str, data: str | os.PathLike[str]) -> TestSet:
    require_direction(entry.name, entry.format, direction)
    folder = Path(entry.path.replace("{data}", str(data))).expanduser()
    files = FORMATS[entry.format].files(folder, [direction])
    for path in (path for path in files if not path.exists()):
        if not entry.url:
            raise UserError(f"the test set {entry.name} has no {path}")
        from genderbridge.core.download import download  # slow to import

        url = url_of(entry.model_copy(update={"path": str(folder)}), path)
        logging.getLogger(__name__).info(f"downloading {url}")
        download(url, path, published_checksum(url))
    return TestSet(entry.name, direction, FORMATS[entry.format].read(folder, [direction]), files, entry.licence)


def _plain_name(text: str) -> str:
    """`general` is the name of a study's set without genders."""
    return re.sub(r"^(?=general$|\W|$)|[^\w.-]", "_", text)
