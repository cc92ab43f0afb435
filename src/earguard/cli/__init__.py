"""The `earguard` command. Each command imports what it needs when it runs, so that start-up stays quick."""

from typing import Annotated

import typer

from earguard.cli.commands.audit import audit_app
from earguard.cli.commands.demo import demo
from earguard.cli.commands.explain import explain
from earguard.cli.commands.feedback import feedback_app
from earguard.cli.commands.init import init
from earguard.cli.commands.mask import mask
from earguard.cli.commands.policy import check, phrases
from earguard.cli.commands.redteam import redteam
from earguard.cli.commands.replay import replay
from earguard.cli.commands.serve import serve

# Rich's tracebacks can show local variables, which hold callers' words.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(demo)
app.command()(serve)
app.command()(init)
app.command()(mask)
app.command()(explain)
app.command()(redteam)
app.command()(replay)
app.add_typer(audit_app, name="audit")
app.add_typer(feedback_app, name="feedback")

policy_app = typer.Typer(no_args_is_help=True, help="Work with policy files.")
policy_app.command()(check)
policy_app.command()(phrases)
app.add_typer(policy_app, name="policy")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"earguard {version('earguard')}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A firewall for real-time voice agents, in English, Mandarin and Spanish."""
