"""`earguard serve`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from earguard.cli.output import fail, say

if TYPE_CHECKING:
    from earguard.upstream import Upstream


def serve(
    upstream: Annotated[
        str | None,
        typer.Option(metavar="BASE_URL", help="An OpenAI-compatible server. Default: the embedded model."),
    ] = None,
    model: Annotated[str | None, typer.Option(help="The model to ask. Default: each request's own.")] = None,
    policy: Annotated[Path | None, typer.Option(help="A policy file. Default: no tools allowed.")] = None,
    host: Annotated[str, typer.Option(help="Off loopback, EARGUARD_API_KEY must be set.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 8700,
    data_dir: Annotated[Path, typer.Option(help="Where the audit is kept.")] = Path("earguard-data"),
    observe: Annotated[
        bool, typer.Option("--observe", help="Protect nothing; record what the guard would have done.")
    ] = False,
) -> None:
    """Run the OpenAI-compatible gateway.

    Clients must send EARGUARD_API_KEY, if it is set. EARGUARD_UPSTREAM_KEY goes to the upstream.
    """
    from earguard.core.policy import Policy
    from earguard.gateway.process import run_until_stopped
    from earguard.gateway.server import Settings, StartupError
    from earguard.policy_file import PolicyError, load_policy

    if upstream is None and (observe or model):
        fail(f"{'--observe' if observe else '--model'} needs --upstream.")
    try:
        settings = Settings(host, port, data_dir, _key("EARGUARD_API_KEY"), observe)
        rules = load_policy(policy) if policy else Policy()
        source = _embedded_model() if upstream is None else _remote_model(upstream, model)
        run_until_stopped(rules, source, settings, lambda url: say(f"Serving {url} (policy {rules.version})"))
    except (PolicyError, StartupError) as error:
        fail(str(error))


def _key(variable: str) -> str | None:
    # A key read from a file often ends in a newline.
    return os.environ.get(variable, "").strip() or None


def _remote_model(base_url: str, model: str | None) -> "Upstream":
    from earguard.upstream.openai import OpenAIUpstream

    try:
        return OpenAIUpstream(base_url, model, _key("EARGUARD_UPSTREAM_KEY"))
    except ValueError as error:
        fail(f"Can't start: {error}.")


def _embedded_model() -> "Upstream":
    from earguard.upstream import UpstreamError
    from earguard.upstream.embedded import EmbeddedModel

    embedded = EmbeddedModel()
    try:
        embedded.load()
    except UpstreamError as error:
        fail(str(error))
    return embedded
