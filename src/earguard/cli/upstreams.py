"""The model that a command's --upstream and --model options name."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from earguard.cli.output import fail

if TYPE_CHECKING:
    from earguard.upstream import Upstream

UpstreamOption = Annotated[
    str | None,
    typer.Option(
        metavar="BASE_URL",
        help="An OpenAI-compatible server, dify+URL, or coze+URL with the bot's id as --model. "
        "Default: the embedded model.",
    ),
]


def key_from(variable: str) -> str | None:
    # A key read from a file often ends in a newline.
    return os.environ.get(variable, "").strip() or None


def chosen_upstream(base_url: str | None, model: str | None) -> "Upstream":
    """The server at `base_url`, or else the embedded model, loaded. Exits if it can't be used."""
    from earguard.upstream import UpstreamError
    from earguard.upstream.embedded import EmbeddedModel

    if base_url is not None:
        try:
            return _remote(base_url, model)
        except ValueError as error:
            fail(f"Can't start: {error}.")
    if model:
        fail("--model needs --upstream.")
    embedded = EmbeddedModel()
    try:
        embedded.load()
    except UpstreamError as error:
        fail(str(error))
    return embedded


def _remote(base_url: str, model: str | None) -> "Upstream":
    from earguard.upstream.hosted.coze import CozeUpstream
    from earguard.upstream.hosted.dify import DifyUpstream
    from earguard.upstream.openai import OpenAIUpstream

    key, extra_body = key_from("EARGUARD_UPSTREAM_KEY"), _extra_body()
    quirks = os.environ.get("EARGUARD_UPSTREAM_QUIRKS", "").replace(",", " ").split()
    kind, _, url = base_url.partition("+")
    if kind not in ("dify", "coze"):
        return OpenAIUpstream(base_url, model, key, extra_body=extra_body, quirks=quirks)
    if extra_body or quirks:
        raise ValueError("EARGUARD_UPSTREAM_BODY and EARGUARD_UPSTREAM_QUIRKS don't apply to Dify or Coze")
    if not key:
        raise ValueError(f"{kind.title()} needs its API key in EARGUARD_UPSTREAM_KEY")
    if kind == "dify":
        if model:
            raise ValueError("Dify takes no --model, since the key chooses the app")
        return DifyUpstream(url, key)
    if not model:
        raise ValueError("Coze needs the bot's id as --model")
    return CozeUpstream(url, model, key)


def _extra_body() -> dict[str, object]:
    import msgspec

    try:
        return msgspec.json.decode(key_from("EARGUARD_UPSTREAM_BODY") or "{}", type=dict[str, object])
    except ValueError as error:
        raise ValueError(f"EARGUARD_UPSTREAM_BODY must be a JSON object ({error})") from None
