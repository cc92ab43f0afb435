"""The model that a command's --upstream and --model options name."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from earguard.cli.output import fail

if TYPE_CHECKING:
    from earguard.upstream import Upstream

UpstreamOption = Annotated[
    str | None,
    typer.Option(metavar="BASE_URL", help="An OpenAI-compatible server. Default: the embedded model."),
]


def key_from(variable: str) -> str | None:
    # A key read from a file often ends in a newline.
    return os.environ.get(variable, "").strip() or None


def chosen_upstream(base_url: str | None, model: str | None) -> "Upstream":
    """The server at `base_url`, or else the embedded model, loaded. Exits if it can't be used."""
    from earguard.upstream import UpstreamError
    from earguard.upstream.embedded import EmbeddedModel
    from earguard.upstream.openai import OpenAIUpstream

    if base_url is not None:
        try:
            return OpenAIUpstream(base_url, model, key_from("EARGUARD_UPSTREAM_KEY"))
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
