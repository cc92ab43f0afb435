"""`earguard serve`."""

from pathlib import Path
from typing import Annotated

import typer

from earguard.cli.output import fail, say
from earguard.cli.upstreams import UpstreamOption, chosen_upstream, key_from


def serve(
    upstream: UpstreamOption = None,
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

    Clients must send EARGUARD_API_KEY, if it is set. EARGUARD_UPSTREAM_KEY goes to the upstream, and
    EARGUARD_JUDGE_KEY to the judge. EARGUARD_TOOL_SECRET signs requests to the policy's tool URLs.
    EARGUARD_TRTC_CALLBACK_KEY checks Tencent RTC's callbacks.
    """
    from earguard.core.policy import Policy
    from earguard.gateway.process import run_until_stopped
    from earguard.gateway.server import Settings, StartupError
    from earguard.policy_file import PolicyError, load_policy

    if upstream is None and observe:
        fail("--observe needs --upstream.")
    try:
        settings = Settings(
            host,
            port,
            data_dir,
            api_key=key_from("EARGUARD_API_KEY"),
            observe=observe,
            trtc_callback_key=key_from("EARGUARD_TRTC_CALLBACK_KEY"),
            tool_secret=key_from("EARGUARD_TOOL_SECRET"),
            judge_key=key_from("EARGUARD_JUDGE_KEY"),
        )
        rules = load_policy(policy) if policy else Policy()
        source = chosen_upstream(upstream, model)
        run_until_stopped(rules, source, settings, lambda url: say(f"Serving {url} (policy {rules.version})"))
    except (PolicyError, StartupError) as error:
        fail(str(error))
