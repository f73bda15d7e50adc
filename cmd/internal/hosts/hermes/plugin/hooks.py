"""The hooks. Hermes runs them inline, so none of them waits for the binary."""

import contextlib
import functools
import threading
import time
from typing import Any

from . import activity, bridge, host
from .state import Session, Sessions

SWEEP_DELAY_SECONDS = 600.0
ADVICE_KEEPS_SECONDS = 600.0
REVIEW_PROMPT = "Review the conversation above and"


class Hooks:
    def __init__(self, sessions: Sessions) -> None:
        self._sessions = sessions
        self._sweeper = Sweeper()
        # Each reply says whether agent.nudge is granted. While it isn't, a tool
        # call starts no process.
        self._nudging = True

    def turn_started(
        self,
        session_id: str | None = None,
        turn_id: str = "",
        user_message: Any = "",
        **_: Any,
    ) -> dict[str, str] | None:
        if not session_id:
            return None
        session = self._sessions.get(session_id)
        if str(user_message).startswith(REVIEW_PROMPT):
            session.review_turn = turn_id
            return None
        session.home, session.finalized = host.active_home(), False
        self._sweeper.expect(session.home)
        advice = _take_advice(session)
        return {"context": advice} if advice else None

    def tool_ended(
        self,
        session_id: str | None = None,
        turn_id: str = "",
        result: Any = None,
        **_: Any,
    ) -> str | None:
        """Pass on what an earlier check found, or else start the next check."""
        if not session_id or not self._nudging or not isinstance(result, str):
            return None
        session = self._sessions.get(session_id)
        if turn_id == session.review_turn:
            return None
        if advice := _take_advice(session):
            return f"{result}\n\n{advice}"
        if session.checking.acquire(blocking=False):

            def checked(reply: bridge.Reply) -> None:
                self._hear(session, reply)
                session.checking.release()

            bridge.wake("advise", host.active_home(), session_id, checked)
        return None

    def request_failed(self, **_: Any) -> None:
        """A turn that a provider's error ends fires no other hook."""
        self._sweeper.expect(host.active_home())

    def turn_ended(
        self,
        session_id: str | None = None,
        turn_id: str = "",
        interrupted: bool = False,
        **_: Any,
    ) -> None:
        if not session_id:
            activity.note("a turn ended without a session; nothing was done")
            return
        session = self._sessions.get(session_id)
        if interrupted and not turn_id and not session.home:
            return  # the TUI says so of each tab that it closes, used or not
        if turn_id != session.review_turn:
            session.home = session.home or host.active_home()
            hear = functools.partial(self._hear, session)
            bridge.wake("turn", session.home, session_id, hear)

    def finalize(self, session_id: str | None = None, **_: Any) -> None:
        session = self._sessions.get(session_id) if session_id else None
        if not session or not session.home:
            activity.note(f"nothing to finalize: session {session_id} had no turn here")
        elif self._sessions.finalize(session):
            bridge.wake("finalize", session.home, session.id)

    def _hear(self, session: Session, reply: bridge.Reply) -> None:
        if advice := reply.get("advice"):
            session.advice = [(advice, time.monotonic() + ADVICE_KEEPS_SECONDS)]
        self._nudging = bool(reply.get("nudging"))


def _take_advice(session: Session) -> str:
    with contextlib.suppress(IndexError):  # of tools that run at once, one gets it
        advice, stale_at = session.advice.pop()
        if time.monotonic() < stale_at:
            return advice
    return ""


class Sweeper:
    """Has the sessions scored whose end no hook reported. It rests when Hermes does."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._is_due: dict[str, bool] = {}  # by home

    def expect(self, home: str) -> None:
        """Sweep soon. The first time, also sweep up after earlier processes."""
        with self._lock:
            is_first, is_due = home not in self._is_due, self._is_due.get(home)
            self._is_due[home] = True
        if is_first:
            bridge.wake("sweep", home)
        if not is_due:
            timer = threading.Timer(SWEEP_DELAY_SECONDS, self._sweep, [home])
            timer.daemon = True
            timer.start()

    def _sweep(self, home: str) -> None:
        with self._lock:
            self._is_due[home] = False
        bridge.wake("sweep", home)
