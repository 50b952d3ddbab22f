"""Writing into a user's folder without replacing or removing a file that we did not write."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.files import atomic, checksum, write_lines


@contextmanager
def publishing(folder: Path, kind: str) -> Iterator[Path]:
    """An empty folder whose files then move into `folder`, all of them or none.

    They take the place of what the same `kind` of command wrote there before, which a manifest lists.
    """
    manifest = folder / f".{kind}-files"
    with tempfile.TemporaryDirectory() as scratch:
        yield (staged := Path(scratch))
        new = {p.relative_to(staged).as_posix(): checksum(p) for p in sorted(staged.rglob("*")) if p.is_file()}
        ours = _unchanged(folder, manifest)
        for name, content in new.items():
            if name not in ours and (folder / name).exists() and checksum(folder / name) != content:
                raise UserError(f"{folder / name} is not as genderbridge wrote it; move it, or choose another --out")
        # Both are listed while files are replaced, so that an interruption disowns none.
        _write_manifest(manifest, [*ours.items(), *new.items()])
        for name in new:
            with atomic(folder / name) as target:
                shutil.copyfile(staged / name, target)
        for name in ours.keys() - new.keys():  # these would pass for current
            (folder / name).unlink()
        _write_manifest(manifest, list(new.items()))


def require_replaceable(path: Path, header: Sequence[str]) -> None:
    """For a single CSV file, which is ours if it starts with our header."""
    start = ",".join(header).encode() + b"\n"
    if path.is_file():
        with path.open("rb") as stream:
            if stream.read(len(start)).replace(b"\t", b",") not in (start, b""):
                raise UserError(f"{path} exists, and this command did not write it; give another name")


def _unchanged(folder: Path, manifest: Path) -> dict[str, str]:
    """The files that the manifest lists and that nobody has edited since, with their checksums."""
    entries = [line.partition("\t") for line in manifest.read_text("utf-8").splitlines()] if manifest.exists() else []
    if entries and not entries[0][2]:  # format 1 has no checksums, and leaves out the page
        entries.append(("report.html", "", ""))
    found = {}
    for name, _, listed in entries:
        path = folder / name
        is_inside = path.is_file() and path.resolve().is_relative_to(folder.resolve())
        if is_inside and listed in ("", content := checksum(path)):
            found[name] = content
    return found


def _write_manifest(manifest: Path, entries: Sequence[tuple[str, str]]) -> None:
    write_lines(manifest, map("\t".join, entries))
