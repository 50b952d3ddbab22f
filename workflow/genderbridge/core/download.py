"""Fetching open data."""

import sys
import zipfile
from pathlib import Path

import pooch
from requests import HTTPError, RequestException
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from genderbridge.core.errors import UserError
from genderbridge.core.files import atomic

ATTEMPTS = 4


def download(url: str, path: Path, first_wait: float = 1) -> None:
    """`path` appears only once it is whole."""
    retrying = Retrying(
        retry=retry_if_exception(_may_pass),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_exponential(first_wait),
        reraise=True,
    )
    fetch = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), chunk_size=1 << 16, timeout=60)
    with atomic(path) as target:
        try:
            retrying(fetch, url, target, None)
        except RequestException as error:
            raise UserError(f"could not fetch {url} ({error}); you can put the file at {path} yourself") from None
        # A proxy's login page would otherwise stay on disk under the corpus's name.
        if path.suffix == ".zip" and not zipfile.is_zipfile(target):
            raise UserError(f"{url} did not send a zip file; you can put the file at {path} yourself")


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, HTTPError) and error.response is not None:
        return error.response.status_code >= 500 or error.response.status_code in (408, 429)
    return isinstance(error, RequestException)
