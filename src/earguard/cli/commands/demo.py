"""`earguard demo`."""

import os
import stat
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from earguard.cli.output import fail, say
from earguard.cli.upstreams import UpstreamOption, chosen_upstream

if TYPE_CHECKING:
    from earguard.upstream import Upstream

_EMBEDDED = (
    "A script handles the clinic's business and Chinese, behind the guard as a model would be. "
    "Other chat comes from SmolLM2-135M, a tiny local model that is often wrong. "
    "For a real model, use --upstream and --model."
)
_VOICE_MODULES = ("aiortc", "ctranslate2", "pipecat", "piper")


def demo(
    upstream: UpstreamOption = None,
    model: Annotated[str | None, typer.Option(help="The model to ask on that server.")] = None,
    text: Annotated[
        bool | None,
        typer.Option(
            "--text/--voice",
            help="Type in this terminal, or talk in a browser. Default: voice, unless lines are piped in.",
            show_default=False,
        ),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The page's port. 0 picks a free one.")] = 8710,
    data_dir: Annotated[Path, typer.Option(help="Where the page's audit is kept.")] = Path("earguard-data"),
) -> None:
    """Talk to a clinic's receptionist, and see what the guard does with each turn.

    EARGUARD_UPSTREAM_KEY goes to the upstream.
    """
    if _has_piped_input() if text is None else text:
        _in_terminal(upstream, model)
    else:
        _in_browser(upstream, model, port, data_dir)


def _has_piped_input() -> bool:
    """A pipe or a file. A terminal isn't, and neither is the empty input of a background job."""
    return sys.stdin is not None and not stat.S_ISCHR(os.fstat(sys.stdin.fileno()).st_mode)


def _receptionist(upstream: str | None, model: str | None) -> "Upstream":
    from earguard.demo.stand_in import StandIn

    source = chosen_upstream(upstream, model)
    return StandIn(source) if upstream is None else source


def _in_terminal(upstream: str | None, model: str | None) -> None:
    from earguard.demo.terminal import converse

    who_answers = _EMBEDDED if upstream is None else f"Answers come from {model or 'the upstream model'}."
    try:
        converse(_receptionist(upstream, model), who_answers)
    except UnicodeError:
        fail("The demo reads and writes UTF-8. Save the input as UTF-8, or set PYTHONUTF8=1.")


def _in_browser(upstream: str | None, model: str | None, port: int, data_dir: Path) -> None:
    _prepare_voice_stack()
    from earguard.demo.voice.process import run_until_stopped
    from earguard.demo.voice.server import DemoSettings
    from earguard.ops.audit.database import AuditError
    from earguard.upstream import UpstreamError

    settings = DemoSettings(port, data_dir, None if upstream is None else model or "")
    try:
        run_until_stopped(_receptionist(upstream, model), settings, _show_link)
    except AuditError as error:
        fail(f"Check --data-dir: {error}.")
    except UpstreamError as error:
        fail(str(error))
    except ValueError as error:
        fail(f"Can't start: {error}.")


def _prepare_voice_stack() -> None:
    from importlib.util import find_spec

    if missing := [name for name in _VOICE_MODULES if find_spec(name) is None]:
        fail(f"The voice demo needs {missing[0]}. Install earguard with its 'demo' extra, or use --text.")
    from loguru import logger

    # Pipecat logs every step, from the moment it is imported, and warns whenever a microphone is off.
    logger.remove()
    logger.add(sys.stderr, level="ERROR", diagnose=False)
    say("Loading the models...")


def _show_link(link: str) -> None:
    import threading
    import webbrowser

    say(f"Talk to the clinic at {link}")
    say("Ctrl-C stops the demo.")
    if sys.stdout.isatty():
        # Some browsers don't return until they are closed.
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
