"""Keeps idle sessions out of memory, in temporary files that have no name and that nobody else can read."""

import io
import os
import tempfile
import weakref
from typing import IO, NamedTuple

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

_FILE_BYTES = 32 << 20
# Each key is used once.
_NONCE = bytes(12)


class _File:
    """It is closed, and so deleted, when the last thing in it is let go."""

    def __init__(self) -> None:
        self.stream: IO[bytes] = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, self.stream.close)


class Spooled(NamedTuple):
    """Only this has the key, so letting it go erases what was written."""

    file: _File
    offset: int
    size: int
    key: bytes

    def read(self) -> bytes:
        """Raises `OSError` or `InvalidTag`."""
        self.file.stream.seek(self.offset)
        return AESGCM(self.key).decrypt(_NONCE, self.file.stream.read(self.size), None)


class Spool:
    def __init__(self) -> None:
        self._file: _File | None = None

    def write(self, data: bytes) -> Spooled:
        """Raises `OSError` if there is no temporary folder, or no room in it."""
        if self._file is None or self._file.stream.seek(0, io.SEEK_END) > _FILE_BYTES:
            self._file = _File()
        stream, key = self._file.stream, os.urandom(32)
        offset, sealed = stream.tell(), AESGCM(key).encrypt(_NONCE, data, None)
        if stream.write(sealed) != len(sealed):
            raise OSError("the disk is full")
        return Spooled(self._file, offset, len(sealed), key)
