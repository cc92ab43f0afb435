"""Tells a policy file that is finished from one that is still being written."""

import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from watchdog.events import (
    FileClosedEvent,
    FileModifiedEvent,
    FileMovedEvent,
    FileSystemEvent,
    FileSystemEventHandler,
)
from watchdog.observers.api import BaseObserver

_HAS_CLOSE_EVENTS = sys.platform == "linux"


class Sight(NamedTuple):
    # None if the file can't be read.
    contents: bytes | None
    is_finished: bool


class PolicyWatch(FileSystemEventHandler):
    """Contents are finished if they are what a writer's close, a rename or a swapped link left behind.

    Enter it before the policy is first loaded, so that no change falls in between.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._observer = _new_observer()
        # Each watched folder's inode: a watch stays with a folder that is moved away.
        self._folders: dict[Path, int] = {}
        # Events arrive in the observer's thread.
        self._lock = threading.Lock()
        self._target: Path | None = None
        self._finished: bytes | None = None
        self._unclosed: set[Path] = set()

    def look(self) -> Sight:
        """Blocks. Call it regularly: it is what follows a link, anywhere in the path, to a new target."""
        target = Path(os.path.realpath(self.path))
        self._watch({target.parent, Path(os.path.realpath(self.path.parent))})
        with self._lock:
            contents = _contents(target)
            if target != self._target:
                self._target, self._finished = target, contents
            return Sight(contents, contents == self._finished and target not in self._unclosed)

    def on_any_event(self, event: FileSystemEvent) -> None:
        source = Path(os.fsdecode(event.src_path))
        with self._lock:
            if event.event_type == FileModifiedEvent.event_type:
                if _HAS_CLOSE_EVENTS:
                    self._unclosed.add(source)
            elif isinstance(event, FileClosedEvent | FileMovedEvent):
                file = Path(os.fsdecode(event.dest_path or event.src_path))
                self._unclosed -= {source, file}
                # After a rename to somewhere unwatched, whatever has the old name is a new file.
                if file == self._target and (event.dest_path or isinstance(event, FileClosedEvent)):
                    self._finished = _contents(file)

    def _watch(self, folders: set[Path]) -> None:
        inodes = {}
        for folder in folders:
            with suppress(OSError):
                inodes[folder] = folder.stat().st_ino
        if inodes == self._folders and all(emitter.is_alive() for emitter in self._observer.emitters):
            return
        self._observer.unschedule_all()
        self._folders = {}
        for folder, inode in inodes.items():
            # Without a watch nothing counts as finished, which the reloader reports.
            with suppress(OSError):
                wanted: list[type[FileSystemEvent]] = [FileModifiedEvent, FileClosedEvent, FileMovedEvent]
                self._observer.schedule(self, str(folder), event_filter=wanted)
                self._folders[folder] = inode

    def __enter__(self) -> Self:
        self._observer.start()
        self.look()
        return self

    def __exit__(self, *_: object) -> None:
        self._observer.stop()
        self._observer.join()


def _new_observer() -> BaseObserver:
    if _HAS_CLOSE_EVENTS:
        from watchdog.observers.inotify import InotifyObserver

        # Or a rename from another folder looks like a new, empty file.
        return InotifyObserver(generate_full_events=True)
    from watchdog.observers import Observer

    return Observer()


def _contents(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except OSError:
        return None
