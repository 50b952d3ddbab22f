"""Finding a Hugging Face model's files."""

from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from genderbridge.core.errors import UserError

# No `.py`: a model's own code is never fetched, and never run.
_SMALL_FILES = ["*.json", "*.model", "*.spm", "*.txt", "*.jinja"]
_WEIGHT_FILES = ("*.safetensors", "pytorch_model*.bin")


class _LateBar(tqdm):  # type: ignore[type-arg]
    """Shows only if something is really being downloaded."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        options.pop("name", None)
        options.update(delay=3, leave=False)
        super().__init__(*arguments, **options)


def require_transformers(who: str) -> None:
    """Says that `who` needs the optional library, if it is not installed."""
    if not find_spec("transformers"):
        raise UserError(f'{who}: needs transformers; run `pip install ".[pretrained]"` in the checkout')


def model_folder(name: str, prefers_cache: bool = False, revision: str | None = None) -> Path:
    """The folder itself, or the named model's in Hugging Face's cache. With `prefers_cache`, that is not updated."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    cause = "it has no weights for PyTorch"
    for is_offline, pattern in product([True, False] if prefers_cache else [False], _WEIGHT_FILES):
        try:
            folder = _snapshot(name, revision, pattern, is_offline)
        except Exception as error:  # the library's errors have no common base
            cause = str(error).strip().splitlines()[0]
        else:
            if any(folder.glob(pattern)):
                return folder
    raise UserError(f"{name!r} is no folder, and could not be fetched from Hugging Face: {cause}")


def _snapshot(name: str, revision: str | None, pattern: str, is_offline: bool) -> Path:
    from huggingface_hub import snapshot_download

    wanted: dict[str, Any] = {"allow_patterns": [*_SMALL_FILES, pattern], "ignore_patterns": "*/*"}
    return Path(snapshot_download(name, revision=revision, **wanted, local_files_only=is_offline, tqdm_class=_LateBar))
