"""Fetching open data."""

import re
import sys
import zipfile
from pathlib import Path

import pooch
from requests import HTTPError, RequestException
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from genderbridge.core.errors import UserError
from genderbridge.core.files import atomic
from genderbridge.core.locks import locked

ATTEMPTS = 4

_WEB_PAGE = re.compile(rb"(?is)\W*?(?:<\?xml.*?>\s*|<!--.*?-->\s*)*<(?:!doctype html|html|head|body|script|meta)\b")


def download(url: str, path: Path, sha256: str | None = None, first_wait: float = 1) -> None:
    """`path` appears only once it is whole and right. Of several who want it at once, one fetches it."""
    retrying = Retrying(
        retry=retry_if_exception(_may_pass),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_exponential(first_wait),
        reraise=True,
    )
    fetch = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), chunk_size=1 << 16, timeout=60)
    with locked(path.with_name(f".{path.name}.lock")):
        if path.exists():
            return
        with atomic(path) as target:
            try:
                retrying(fetch, url, target, None)
            except RequestException as error:
                raise UserError(f"could not fetch {url} ({error}); you can put the file at {path} yourself") from None
            if fault := _fault(target, path.suffix, sha256):
                raise UserError(f"{url} {fault}; you can put the file at {path} yourself")


def _fault(fetched: Path, suffix: str, sha256: str | None) -> str:
    """A proxy's login page would otherwise stay on disk under the corpus's name."""
    with fetched.open("rb") as stream:
        if _WEB_PAGE.match(stream.read(2000)):
            return "sent a web page in place of the file"
    if suffix == ".zip" and not zipfile.is_zipfile(fetched):
        return "did not send a zip file"
    return "sent a file with the wrong checksum" if sha256 and pooch.file_hash(str(fetched)) != sha256 else ""


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, HTTPError) and error.response is not None:
        return error.response.status_code >= 500 or error.response.status_code in (408, 429)
    return isinstance(error, RequestException)
