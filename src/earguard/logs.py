"""Masking personal data in an application's own logs, for `logging` and loguru."""

import logging
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import wraps
from importlib.util import find_spec
from typing import Any

from earguard.core.pii import mask_for_log
from earguard.core.policy import Policy
from earguard.core.text.packs.language import DEFAULT_LANGUAGES

__all__ = ["MaskedError", "MaskingFilter", "mask_logs"]

# Stands for what couldn't be read, and so couldn't be checked.
_WITHHELD = "[withheld]"
_DEEPEST = 12
_BUILT_IN_FIELDS = frozenset(vars(logging.makeLogRecord({}))) | {"asctime", "message"}


class MaskedError(Exception):
    """Stands in for a logged exception, whose frames hold raw values. Its note is the masked traceback."""


class MaskingFilter(logging.Filter):
    """Masks each record in place, and drops none. On a handler, it also sees the records of child loggers."""

    def __init__(self, policy: Policy | None = None) -> None:
        super().__init__()
        self._custom = policy.kinds if policy else {}
        self._languages = policy.languages if policy else DEFAULT_LANGUAGES

    def filter(self, record: logging.LogRecord) -> bool:
        self._mask_message(record)
        fields = vars(record)
        fields.update({name: self._value(fields[name], name) for name in fields.keys() - _BUILT_IN_FIELDS})
        error = record.exc_info[1] if isinstance(record.exc_info, tuple) else None
        if error is not None and not isinstance(error, MaskedError):
            stand_in = self._stand_in(*record.exc_info or ())
            record.exc_info, record.exc_text = (MaskedError, stand_in, None), stand_in.__notes__[0]
        for name in ("exc_text", "stack_info", "message"):
            if fields.get(name):
                fields[name] = self._value(fields[name])
        return True

    def patch(self, record: Any) -> None:
        """Mask one of loguru's records. `logger.patch` and `logger.configure(patcher=...)` accept this."""
        record["message"] = self._value(record["message"])
        record["extra"] = self._value(record["extra"])
        if (caught := record["exception"]) and not isinstance(caught.value, MaskedError | None):
            record["exception"] = type(caught)(MaskedError, self._stand_in(*caught), None)

    def _mask_message(self, record: logging.LogRecord) -> None:
        if isinstance(record.msg, dict) and not record.args:
            # Structured loggers expect their dictionary back.
            record.msg = self._value(record.msg)
            return
        masked = self._text(lambda: _message_of(record))
        if record.args:
            # Some formatters read the arguments, so they stay wherever they give the same message.
            record.msg, record.args = self._text(lambda: str(record.msg)), self._value(record.args)
            with suppress(Exception):
                if record.getMessage() == masked:
                    return
        record.msg, record.args = masked, ()

    def _stand_in(self, *exc_info: Any) -> MaskedError:
        stand_in = MaskedError(self._text(lambda: traceback.format_exception_only(exc_info[1])[0].rstrip()))
        stand_in.add_note(self._text(lambda: "".join(traceback.format_exception(*exc_info)).rstrip()))
        return stand_in

    def _text(self, read: Callable[[], str]) -> str:
        try:
            return mask_for_log(read(), custom=self._custom, languages=self._languages)
        except Exception:
            return _WITHHELD

    def _value(self, value: Any, key: str = "", within: tuple[int, ...] = ()) -> Any:
        """A masked copy of `value`, or `value` itself if it shows nothing personal. `key` is its name."""
        if value is None or isinstance(value, bool):
            return value
        if id(value) in within or len(within) > _DEEPEST:
            return _WITHHELD
        try:
            if isinstance(value, Mapping | list | tuple | set | frozenset):
                return self._collection(value, key, (*within, id(value)))
            return self._single(value, key)
        except Exception:
            return _WITHHELD

    def _collection(self, value: Any, key: str, within: tuple[int, ...]) -> Any:
        if isinstance(value, Mapping):
            return {self._value(name): self._value(item, str(name), within) for name, item in value.items()}
        if fields := getattr(value, "_fields", None):
            pairs = zip(fields, value, strict=True)
            return value._make(self._value(item, name, within) for name, item in pairs)
        plain: Any = next(kind for kind in (list, tuple, set, frozenset) if isinstance(value, kind))
        return plain(self._value(item, key, within) for item in value)

    def _single(self, value: object, key: str) -> object:
        if isinstance(value, float) and not value.is_integer():
            return value
        text = value.decode(errors="replace") if isinstance(value, bytes | bytearray) else str(value)
        masked = mask_for_log(text, asked=key, custom=self._custom, languages=self._languages)
        if masked != text:
            return masked
        shows_more = not isinstance(value, str | int | bytes | bytearray) and repr(value) != text
        return text if shows_more and self._text(value.__repr__) != repr(value) else value


def _message_of(record: logging.LogRecord) -> str:
    try:
        return record.getMessage()
    except (TypeError, ValueError, KeyError):
        # Left alone, `logging` would print the arguments that don't fit to stderr, raw.
        return f"{record.msg} {record.args!r}"


_installed: MaskingFilter | None = None


def mask_logs(policy: Policy | None = None) -> None:
    """Mask every record of `logging`, and of loguru if it is installed, from now on.

    A policy adds its kinds and languages. Calling again changes nothing, except to add another policy's.
    """
    global _installed
    if _installed is None:
        _installed = MaskingFilter()
        _before(logging.Logger, "callHandlers", _installed.filter)
        if find_spec("loguru"):
            from loguru._handler import Handler

            # Not loguru's one public patcher: `configure` replaces it, and `patch` runs after it.
            _before(Handler, "emit", _installed.patch)
    if policy:
        _installed._custom = {**_installed._custom, **policy.kinds}
        _installed._languages = tuple(dict.fromkeys(_installed._languages + policy.languages))


def _before(owner: type, method: str, mask: Callable[[Any], object]) -> None:
    """Have `mask` see the record first, each time that `method` is given one."""
    original = getattr(owner, method)

    @wraps(original)
    def masking(self: object, record: object, *rest: object, **named: object) -> object:
        mask(record)
        return original(self, record, *rest, **named)

    setattr(owner, method, masking)
