"""Models fetched from Hugging Face and converted once, then kept beside its cache."""

import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import huggingface_hub

from earguard.upstream import UpstreamError


class HubModel(NamedTuple):
    repository: str
    revision: str
    megabytes: int
    files: tuple[str, ...] = ("config.json", "tokenizer.json", "model.safetensors")


class DownloadError(UpstreamError):
    """The model isn't on this machine, and couldn't be fetched."""


def converted(model: HubModel, convert: Callable[[Path, Path], None]) -> Path:
    """The folder of the converted model. Only the first call needs the network."""
    try:
        home = huggingface_hub.cached_assets_path("earguard", model.repository, model.revision)
        folder = home / "ctranslate2"
        if not folder.is_dir():
            _build(downloaded(model), folder, convert)
    except OSError as error:
        advice = "HF_HOME chooses the folder"
        raise UpstreamError(f"{model.repository} can't be stored ({error}); {advice}") from error
    return folder


def downloaded(model: HubModel) -> Path:
    """The folder of the model's files, in the hub's cache. Only the first call needs the network."""
    repository, revision = model.repository, model.revision
    cached = (huggingface_hub.try_to_load_from_cache(repository, n, revision=revision) for n in model.files)
    if not all(isinstance(path, str) for path in cached):
        print(f"First use: fetching {repository} ({model.megabytes} MB).", file=sys.stderr)
    try:
        files = [huggingface_hub.hf_hub_download(repository, name, revision=revision) for name in model.files]
    except Exception as error:  # The hub, its HTTP client and its transfer library share no base class.
        raise DownloadError(
            f"{repository} couldn't be downloaded from Hugging Face ({type(error).__name__}). "
            "Check the network, the free disk space and HF_HUB_OFFLINE."
        ) from error
    return Path(files[0]).parent


def _build(source: Path, folder: Path, convert: Callable[[Path, Path], None]) -> None:
    """The folder appears whole or not at all, whatever stops this process or races with it."""
    with TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch) / folder.name
        draft.mkdir()
        convert(source, draft)
        try:
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():
                raise
