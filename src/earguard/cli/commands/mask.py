"""`earguard mask`."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from enum import StrEnum
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any, TextIO

import typer

from earguard.cli.files import is_same_file, policy_from, replacing
from earguard.cli.output import fail

if TYPE_CHECKING:
    from earguard.core.policy import Policy

_STANDARD = Path("-")


class Format(StrEnum):
    TEXT = "text"
    SRT = "srt"
    VTT = "vtt"
    JSONL = "jsonl"


_BY_SUFFIX = {".srt": Format.SRT, ".vtt": Format.VTT, ".jsonl": Format.JSONL, ".ndjson": Format.JSONL}


def mask(
    files: Annotated[list[Path] | None, typer.Argument(help="Default, or -: standard input.")] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A file, or a folder for one masked copy of each input.")
    ] = _STANDARD,
    format: Annotated[Format | None, typer.Option(help="Default: by extension, or else by content.")] = None,
    policy: Annotated[Path | None, typer.Option(help="A policy file, for its kinds and languages.")] = None,
) -> None:
    """Mask personal data in plain text, SRT, VTT or JSON Lines, and keep the structure."""
    rules, sources = policy_from(policy), files or [_STANDARD]
    try:
        jobs = _jobs(sources, output)
        with _progress(sources, shown=output != _STANDARD or not sys.stdout.isatty()) as advance:
            for destination, inputs in jobs.items():
                with _standard_output() if destination == _STANDARD else replacing(destination) as target:
                    _mask_into(target, inputs, format, rules, advance)
    except BrokenPipeError:
        # The reader has all that it wants. Python would complain again while closing the stream.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        fail(f"{error.filename or output}: {error.strerror}")


def _jobs(sources: list[Path], output: Path) -> dict[Path, list[Path]]:
    """Each destination and its inputs, checked before anything is written."""
    jobs = {output: sources}
    if output != _STANDARD and output.is_dir():
        jobs = {output / source.name: [source] for source in sources}
        if _STANDARD in sources or len(jobs) < len(sources):
            fail(f"{output} is a folder, so each input must be a file with a name of its own.")
    inputs = [_status(sys.stdin) if source == _STANDARD else source.stat() for source in sources]
    for file in jobs:
        written = _status(sys.stdout) if file == _STANDARD else file.stat() if file.exists() else None
        if any(is_same_file(written, read) for read in inputs):
            fail("The output would overwrite an input. Name another file with -o.")
    return jobs


def _status(stream: IO[Any]) -> os.stat_result | None:
    try:
        return os.fstat(stream.fileno())
    except io.UnsupportedOperation:
        return None


def _mask_into(
    target: TextIO,
    sources: list[Path],
    format: Format | None,
    policy: "Policy",
    advance: Callable[[int], None],
) -> None:
    from earguard.transcripts import EncodingError, mask_stream

    last = "\n"
    for source in sources:
        target.write("" if last[-1] in "\r\n" else "\n")
        with nullcontext(sys.stdin.buffer) if source == _STANDARD else source.open("rb") as binary:
            text = io.TextIOWrapper(_Watched(binary, target.flush, advance), encoding="utf-8", newline="")
            try:
                for masked in mask_stream(
                    text,
                    format or _BY_SUFFIX.get(source.suffix.lower()),
                    policy.kinds,
                    languages=policy.languages,
                ):
                    target.write(masked)
                    last = masked or last
            except EncodingError:
                name = "The input" if source == _STANDARD else source
                fail(f"{name} isn't UTF-8 text. Convert it first, as with `iconv -t utf-8`.")


class _Watched(io.BufferedIOBase):
    """An input that flushes the output before it waits, so that a live pipe keeps flowing."""

    name = "input"

    def __init__(self, source: Any, flush: Callable[[], None], advance: Callable[[int], None]) -> None:
        self._source, self._flush, self._advance = source, flush, advance

    def readable(self) -> bool:
        return True

    def read1(self, size: int = -1) -> bytes:
        self._flush()
        data: bytes = self._source.read1(size)
        self._advance(len(data))
        return data


@contextmanager
def _standard_output() -> Iterator[TextIO]:
    target = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8", newline="")
    try:
        yield target
    finally:
        target.detach().flush()


@contextmanager
def _progress(sources: list[Path], *, shown: bool) -> Iterator[Callable[[int], None]]:
    if not (shown and sys.stderr.isatty()) or (_STANDARD in sources and sys.stdin.isatty()):
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import DownloadColumn, Progress

    found = [_status(sys.stdin) if source == _STANDARD else source.stat() for source in sources]
    sizes = [status.st_size for status in found if status and stat.S_ISREG(status.st_mode)]
    columns = (*Progress.get_default_columns(), DownloadColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task("Masking", total=sum(sizes) if len(sizes) == len(found) else None)
        yield lambda count: progress.advance(task, count)
