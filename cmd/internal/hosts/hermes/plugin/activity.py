"""Logs the failures that the binary can't, in the binary's own activity log."""

import contextlib
import logging
import os
import time
from pathlib import Path

from . import settings

MAX_BYTES = 256 * 1024  # a full log becomes activity.log.1

_hermes_log = logging.getLogger(__name__)
_last_failure = ""


def note(message: str) -> None:
    """Tell Hermes' log of something that is no failure."""
    _hermes_log.info("%s", message)


def fail(message: str) -> None:
    global _last_failure
    stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    _last_failure = f"{stamp} {message}"
    note(message)  # a warning would land on the person's screen
    with contextlib.suppress(OSError, settings.VitalsError):
        _append(Path(settings.load().state_root), f"{stamp} hermes: {message}\n")


def last_failure() -> str:
    return _last_failure


def _append(root: Path, line: str) -> None:
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = root / "activity.log"
    if path.exists() and path.stat().st_size >= MAX_BYTES:
        path.replace(root / "activity.log.1")
    with open(path, "ab", opener=lambda p, flags: os.open(p, flags, 0o600)) as log:
        log.write(line.encode(errors="replace"))
