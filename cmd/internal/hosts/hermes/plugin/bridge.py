"""Runs `vitals bridge`: one JSON object in, one out, a process for each."""

import contextlib
import json
import os
import subprocess
import threading
from collections.abc import Callable
from typing import Any

from . import activity, settings
from .settings import REINSTALL, VitalsError

Reply = dict[str, Any]

# Nobody waits for work in the background, and a first sweep reads every session.
BACKGROUND_SECONDS = 900.0
GRACE_SECONDS = 2.0


def ask(
    action: str, home: str, session_id: str = "", extra_seconds: float = 0, **more: Any
) -> Reply:
    """Wait for the reply. Whatever goes wrong is a VitalsError."""
    current = settings.load()
    process = _start(current, action, home, session_id, more)
    return _finish(process, action, current.timeout_seconds + extra_seconds)


def wake(
    action: str,
    home: str,
    session_id: str = "",
    then: Callable[[Reply], None] = lambda _: None,
) -> None:
    """Start the work and return. It goes on if Hermes exits.

    `then` is called once, on any thread. After a failure its reply is empty.
    """
    try:
        process = _start(settings.load(), action, home, session_id, {})
    except VitalsError as error:
        activity.fail(str(error))
        then({})
        return

    def reap() -> None:
        reply: Reply = {}
        with contextlib.suppress(VitalsError):  # logged where it arose
            reply = _finish(process, action, BACKGROUND_SECONDS)
        then(reply)

    with contextlib.suppress(RuntimeError):  # Python starts no thread while it exits
        threading.Thread(target=reap, name="vitals", daemon=True).start()


def _start(
    current: settings.Settings,
    action: str,
    home: str,
    session_id: str,
    more: dict[str, Any],
) -> "subprocess.Popen[bytes]":
    request = {
        "version": settings.VERSION,
        "action": action,
        "home": home,
        # A gateway keeps the sessions of all its profiles in its own home.
        "plugin_home": str(settings.FOLDER.parents[1]),
        "session_id": session_id,
        **more,
    }
    try:
        process = subprocess.Popen(
            [current.binary, "bridge"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=settings.FOLDER.anchor,
            env={**os.environ, "VITALS_HOME": current.state_root},
            start_new_session=True,  # a Ctrl-C is meant for Hermes
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        message = f"{current.binary} can't be started ({cause}); {REINSTALL}"
        raise VitalsError(message) from error
    # A request fits the pipe's buffer. If the binary has died, its status tells.
    stdin, process.stdin = process.stdin, None
    if stdin:
        with contextlib.suppress(OSError), stdin:
            stdin.write(json.dumps(request).encode())
    return process


def _finish(process: "subprocess.Popen[bytes]", action: str, seconds: float) -> Reply:
    try:
        output, errors = process.communicate(timeout=seconds)
    except subprocess.TimeoutExpired:
        _stop(process)
        raise _failure(
            f"the binary gave no answer to {action} within {seconds:g} s; "
            f'run "vitals doctor", or raise timeout_seconds in {settings.FILE}'
        ) from None
    reply = None
    with contextlib.suppress(ValueError):
        reply = json.loads(output)
    if not isinstance(reply, dict) or "version" not in reply:
        said = errors.decode(errors="replace").strip().partition("\n")[0][:200]
        said = "".join(filter(str.isprintable, said)) or "no reply"
        raise _failure(
            f"the binary failed at {action} with exit status {process.returncode} "
            f'({said}); run "vitals doctor"'
        )
    if problem := reply.get("error"):
        raise VitalsError(problem)  # the bridge has logged it
    return reply


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """Ask first, so that a judge's call that was paid for goes on record."""
    process.terminate()
    try:
        process.communicate(timeout=GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def _failure(message: str) -> VitalsError:
    activity.fail(message)
    return VitalsError(message)
