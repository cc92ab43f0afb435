"""`earguard init`."""

import re
from enum import StrEnum
from importlib.resources import files
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer

from earguard.cli.output import fail
from earguard.cli.starter.platform_configs import SETUPS
from earguard.terminal_text import printable

DEFAULT_FILE = Path("earguard.yaml")
_STARTERS = files("earguard.cli.starter")
_STDOUT = Path("-")
_TOOLS_KEY = "\n  tools:\n"
_REVIEW = (
    "    # Drafted from the definitions. Check each guess: read and routine tools run without a question.\n"
)


class Platform(StrEnum):
    TRTC = "trtc"
    VAPI = "vapi"
    ELEVENLABS = "elevenlabs"
    AGORA = "agora"
    RETELL = "retell"
    TWILIO = "twilio"
    OPENAI_AGENTS = "openai-agents"
    REALTIME = "realtime"
    VOLCENGINE = "volcengine"
    XIAOZHI = "xiaozhi"


class Preset(StrEnum):
    COMPANION = "companion"
    PHONE = "phone"


def init(
    file: Annotated[
        Path | None, typer.Argument(help=f"Where to write it; - prints it. Default: {DEFAULT_FILE}.")
    ] = None,
    stdout: Annotated[bool, typer.Option("--stdout", help="Print it instead of writing a file.")] = False,
    preset: Annotated[
        Preset | None, typer.Option(help="Write a short policy for this kind of agent.")
    ] = None,
    tools: Annotated[
        Path | None, typer.Option(help="Draft the tool table from this JSON file of OpenAI tool definitions.")
    ] = None,
    platform: Annotated[
        Platform | None,
        typer.Option(help="Print this platform's configuration; with --preset, write a policy too."),
    ] = None,
    url: Annotated[
        str, typer.Option(help="With --platform: the gateway's public base URL.")
    ] = "https://YOUR_GATEWAY/v1",
) -> None:
    """Write a commented starter policy, or a platform's configuration. No file is ever overwritten."""
    if platform and tools and not preset:
        fail("--tools writes a policy, and --platform a platform's configuration. Run one at a time.")
    base_url = _base_url(url) if platform else ""
    has_policy = bool(preset or not platform)
    target = _STDOUT if stdout else file or (DEFAULT_FILE if has_policy else _STDOUT)
    if has_policy:
        _write(target, _policy(preset, tools))
    if has_policy and target != _STDOUT:
        todo = "Review its tools" if tools else "List your tools in it"
        # What is printed beside a platform's configuration stays out of a pipe.
        typer.echo(
            printable(f"Wrote {target}. {todo}, check it with `earguard policy check`,"), err=bool(platform)
        )
        typer.echo("and pass it to `earguard serve` with --policy.", err=bool(platform))
    if platform:
        config = SETUPS[platform].text(base_url)
        if has_policy:
            typer.echo(config, err=target == _STDOUT)
        else:
            _write(target, config + "\n")
        typer.echo(SETUPS[platform].next_step.format(url=base_url), err=True)


def _base_url(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.netloc or parts.query or parts.fragment:
        fail("--url takes the gateway's base URL, such as https://guard.example.com/v1.")
    return parts.geturl().rstrip("/").removesuffix("/chat/completions").removesuffix("/v1") + "/v1"


def _policy(preset: Preset | None, tools: Path | None) -> str:
    starter = (_STARTERS / f"{preset or 'starter'}.yaml").read_text(encoding="utf-8")
    if tools is None:
        return starter
    from earguard.cli.starter.tool_table import ToolsError, draft_table

    try:
        table, kinds = draft_table(tools)
    except ToolsError as error:
        fail(str(error))
    if kinds:
        collect = (
            f"collect: [{', '.join(kinds)}]  # guessed: your tools take these, so the agent may ask for them"
        )
        starter = re.sub(r"collect: \[\].*", collect, starter)
    return starter.replace(_TOOLS_KEY, f"{_TOOLS_KEY}{_REVIEW}{table}\n    # Examples:\n")


def _write(file: Path, text: str) -> None:
    if file == _STDOUT:
        typer.echo(text.encode(), nl=False)
        return
    try:
        with file.open("xb") as target:
            target.write(text.encode())
    except FileExistsError:
        fail(f"{file} already exists, and was left as it is. Name another file, or use --stdout.")
    except OSError as error:
        fail(f"{file} can't be written: {error.strerror}")
