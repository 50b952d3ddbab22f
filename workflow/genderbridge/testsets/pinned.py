"""Where the public test sets lie, at fixed commits, and their files' checksums."""

from pathlib import Path

_GITHUB = "https://raw.githubusercontent.com"
URLS = {
    "mt-geneval": f"{_GITHUB}/amazon-science/machine-translation-gender-eval/c77132ccd248d0b09ac185aebebc94f1051dbc9e",
    "gate": f"{_GITHUB}/MicrosoftTranslator/GATE/5ea8884f9ee5f1c560a1e2dd1763a390a4ab68e4",
}


def published_checksum(url: str) -> str | None:
    for name, base in URLS.items():
        if url.startswith(f"{base}/"):
            lines = (Path(__file__).with_name("pinned_data") / f"{name}.sha256").read_text().splitlines()
            return {path: sha256 for sha256, path in map(str.split, lines)}.get(url.removeprefix(f"{base}/"))
    return None
