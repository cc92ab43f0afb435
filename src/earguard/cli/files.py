"""The files that commands read and write."""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from earguard.cli.output import fail

if TYPE_CHECKING:
    from earguard.core.policy import Policy


def policy_from(file: Path | None) -> "Policy":
    """The policy in `file`, or else the default one. Exits if it can't be used."""
    from earguard.core.policy import Policy

    if file is None:
        return Policy()
    from earguard.policy_file import PolicyError, load_policy

    try:
        return load_policy(file)
    except PolicyError as error:
        fail(str(error))


@contextmanager
def replacing(file: Path) -> Iterator[TextIO]:
    """Write `file` as UTF-8. What it held stays there unless the writing succeeds."""
    if file.exists() and not file.is_file():
        with file.open("w", encoding="utf-8", newline="") as device:
            yield device
        return
    file = file.resolve()
    try:
        folder = tempfile.TemporaryDirectory(prefix=".earguard-", dir=file.parent)
    except OSError as error:
        fail(f"{file} can't be written: {error.strerror}")
    with folder:
        draft = Path(folder.name, file.name)
        with draft.open("w", encoding="utf-8", newline="") as target:
            yield target
        if file.exists():
            draft.chmod(stat.S_IMODE(file.stat().st_mode))
        draft.replace(file)


def is_same_file(one: os.stat_result | None, other: os.stat_result | None) -> bool:
    return bool(one and other and stat.S_ISREG(one.st_mode) and os.path.samestat(one, other))
