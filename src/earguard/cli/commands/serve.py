"""`earguard serve`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from earguard.cli.audit_options import DATA_DIR, DatabaseOption, DataDirOption
from earguard.cli.output import fail, say
from earguard.cli.upstreams import UpstreamOption, chosen_upstream, key_from


def serve(
    upstream: UpstreamOption = None,
    model: Annotated[
        str | None,
        typer.Option(envvar="EARGUARD_MODEL", help="The model to ask. Default: each request's own."),
    ] = None,
    policy: Annotated[Path | None, typer.Option(help="A policy file. Default: no tools allowed.")] = None,
    host: Annotated[str, typer.Option(help="Off loopback, EARGUARD_API_KEY must be set.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 8700,
    data_dir: DataDirOption = DATA_DIR,
    database: DatabaseOption = None,
    redis: Annotated[
        str | None,
        typer.Option(metavar="URL", envvar="EARGUARD_REDIS_URL", help="Share live sessions through Redis."),
    ] = None,
    console_host: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", envvar="EARGUARD_CONSOLE_HOST", help="A host name that the console is reached by."
        ),
    ] = None,
    client_timeout: Annotated[
        int, typer.Option(min=1, metavar="SECONDS", help="How long a client may idle, or take over a body.")
    ] = 100,
    audit_wait: Annotated[
        int, typer.Option(min=0, metavar="SECONDS", help="How long stopping waits for a failing database.")
    ] = 20,
    observe: Annotated[
        bool, typer.Option("--observe", help="Protect nothing; record what the guard would have done.")
    ] = False,
) -> None:
    """Run the OpenAI-compatible gateway.

    Clients must send EARGUARD_API_KEY, if it is set. EARGUARD_UPSTREAM_KEY goes to the upstream, and
    EARGUARD_JUDGE_KEY to the judge. EARGUARD_TOOL_SECRET signs requests to the policy's tool URLs.
    EARGUARD_TRTC_CALLBACK_KEY checks Tencent RTC's callbacks. EARGUARD_WEBHOOK_SECRET signs feedback.
    EARGUARD_CONSOLE_TOKEN replaces the console's random token. EARGUARD_SESSION_KEY encrypts Redis's data.
    EARGUARD_TWILIO_AUTH_TOKEN checks Twilio's signature.
    """
    from earguard.core.policy import Policy
    from earguard.gateway.process import run_until_stopped
    from earguard.gateway.process.policy_watch import PolicyWatch
    from earguard.gateway.server import Gateway, Settings, StartupError
    from earguard.policy_file import PolicyError, load_policy

    def announce(gateway: Gateway) -> None:
        link = gateway.operations.console_link(gateway.url)
        if settings.console_token:  # It outlasts this process, and output is often logged.
            link = f"{link.partition('#')[0]} (sign in with EARGUARD_CONSOLE_TOKEN)"
        say(f"Serving {gateway.url} (policy {rules.version})\nConsole {link}")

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
            twilio_auth_token=key_from("EARGUARD_TWILIO_AUTH_TOKEN"),
            tool_secret=key_from("EARGUARD_TOOL_SECRET"),
            judge_key=key_from("EARGUARD_JUDGE_KEY"),
            webhook_secret=key_from("EARGUARD_WEBHOOK_SECRET"),
            console_token=key_from("EARGUARD_CONSOLE_TOKEN"),
            console_hosts=tuple(console_host or ()),
            database=database,
            redis=redis,
            session_key=key_from("EARGUARD_SESSION_KEY"),
            client_timeout_s=client_timeout,
            audit_wait_s=audit_wait,
        )
        with PolicyWatch(policy) if policy else nullcontext() as policy_file:
            rules = load_policy(policy) if policy else Policy()
            source = chosen_upstream(upstream, model)
            lost = run_until_stopped(rules, source, settings, announce, policy_file)
    except (PolicyError, StartupError) as error:
        fail(str(error))
    if lost:
        fail(f"Stopped with audit records lost: {lost}. The database was still failing after --audit-wait.")
