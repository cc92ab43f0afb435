"""`earguard mask`."""

import io
import os
import shutil
import stat
import sys
import tempfile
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
# Two files in one of these formats, end to end, are no longer a file in it.
_UNJOINABLE = (".json", ".csv", ".tsv")


class Format(StrEnum):
    TEXT = "text"
    SRT = "srt"
    VTT = "vtt"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    TSV = "tsv"


def mask(
    files: Annotated[list[Path] | None, typer.Argument(help="Default, or -: standard input.")] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A file, or a folder for one masked copy of each input.")
    ] = _STANDARD,
    format: Annotated[Format | None, typer.Option(help="Default: by extension, or else by content.")] = None,
    hide: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KINDS", help="Also mask these, with commas between: NAME, ADDRESS, BIRTH_DATE."
        ),
    ] = None,
    policy: Annotated[
        Path | None, typer.Option(help="A policy file, for its kinds, hide and languages.")
    ] = None,
) -> None:
    """Mask personal data in plain text, SRT, VTT, JSON, CSV or TSV, and keep the structure."""
    rules, sources = _hiding(policy_from(policy), hide or []), files or [_STANDARD]
    try:
        jobs = _jobs(sources, output)
        with _progress(sources, shown=output != _STANDARD or not sys.stdout.isatty()) as advance:
            for destination, inputs in jobs.items():
                with (
                    _standard_output(inputs) if destination == _STANDARD else replacing(destination) as target
                ):
                    _mask_into(target, inputs, format, rules, advance)
    except BrokenPipeError:
        # The reader has all that it wants. Python would complain again while closing the stream.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        fail(f"{error.filename or output}: {error.strerror}")


def _hiding(policy: "Policy", options: list[str]) -> "Policy":
    import msgspec

    from earguard.core.pii import Kind

    known = [kind.name for kind in Kind if not kind.record.is_hidden]
    named = [name.upper() for option in options for name in option.replace(",", " ").split()]
    if unknown := [name for name in named if name not in known]:
        fail(f"--hide takes {', '.join(known)}, and not {unknown[0]}.")
    return msgspec.structs.replace(policy, hide=(*policy.hide, *named)) if named else policy


def _jobs(sources: list[Path], output: Path) -> dict[Path, list[Path]]:
    """Each destination and its inputs, checked before anything is written."""
    jobs = {output: sources}
    if output != _STANDARD and output.is_dir():
        jobs = {output / source.name: [source] for source in sources}
        if _STANDARD in sources or len(jobs) < len(sources):
            fail(f"{output} is a folder, so each input must be a file with a name of its own.")
    elif output.suffix.lower() in _UNJOINABLE and len(sources) > 1:
        fail(f"{output} wouldn't parse with several files in it. Name a folder with -o.")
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
    from earguard.transcripts import FormatError, format_named_by, mask_stream

    last = "\n"
    for source in sources:
        target.write("" if last[-1] in "\r\n" else "\n")
        with nullcontext(sys.stdin.buffer) if source == _STANDARD else source.open("rb") as binary:
            text = io.TextIOWrapper(_Watched(binary, target.flush, advance), encoding="utf-8", newline="")
            try:
                for masked in mask_stream(
                    text,
                    format or format_named_by(source.suffix),
                    policy.kinds,
                    languages=policy.languages,
                    hide=policy.hide,
                ):
                    target.write(masked)
                    last = masked or last
            except FormatError as error:
                name = "The input" if source == _STANDARD else source
                fail(f"{name} {error}")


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
def _standard_output(sources: list[Path]) -> Iterator[TextIO]:
    """What comes from a pipe flows on. Files are written only once all is masked, as one may be refused."""
    is_live = None in map(_size, sources)
    with nullcontext(sys.stdout.buffer) if is_live else tempfile.TemporaryFile() as binary:
        target = io.TextIOWrapper(binary, encoding="utf-8", newline="")
        try:
            yield target
        finally:
            target.detach().flush()
        if not is_live:
            binary.seek(0)
            shutil.copyfileobj(binary, sys.stdout.buffer)
            sys.stdout.buffer.flush()


def _size(source: Path) -> int | None:
    """None for a pipe or a device."""
    status = _status(sys.stdin) if source == _STANDARD else source.stat()
    return status.st_size if status and stat.S_ISREG(status.st_mode) else None


@contextmanager
def _progress(sources: list[Path], *, shown: bool) -> Iterator[Callable[[int], None]]:
    if not (shown and sys.stderr.isatty()) or (_STANDARD in sources and sys.stdin.isatty()):
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import DownloadColumn, Progress

    sizes = [size for size in map(_size, sources) if size is not None]
    columns = (*Progress.get_default_columns(), DownloadColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task("Masking", total=sum(sizes) if len(sizes) == len(sources) else None)
        yield lambda count: progress.advance(task, count)
