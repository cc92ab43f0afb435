"""`earguard demo`."""

from typing import Annotated

import typer

from earguard.cli.output import fail
from earguard.cli.upstreams import UpstreamOption, chosen_upstream

_EMBEDDED = (
    "Answers come from SmolLM2-135M, a tiny local model that is often wrong. It can't call tools or speak "
    "Chinese, so a keyword script stands in for it there, behind the same guard. "
    "For a real model, use --upstream and --model."
)


def demo(
    upstream: UpstreamOption = None,
    model: Annotated[str | None, typer.Option(help="The model to ask on that server.")] = None,
) -> None:
    """Talk to a clinic's receptionist, and see what the guard does with each turn.

    EARGUARD_UPSTREAM_KEY goes to the upstream.
    """
    from earguard.demo.stand_in import StandIn
    from earguard.demo.terminal import converse

    source = chosen_upstream(upstream, model)
    try:
        if upstream is None:
            converse(StandIn(source), _EMBEDDED)
        else:
            converse(source, f"Answers come from {model or 'the upstream model'}.")
    except UnicodeError:
        fail("The demo reads and writes UTF-8. Save the input as UTF-8, or set PYTHONUTF8=1.")
