"""What the plugin remembers of each session."""

import threading
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Any

# A gateway's chats are never finalized by default.
MAX_SESSIONS = 2000


@dataclass
class Session:
    id: str
    home: str = ""  # empty until a turn is seen
    finalized: bool = False
    # Hermes' background review borrows the session's id for turns of its own.
    review_turn: str | None = None
    # The analysis that the person last saw, as the bridge described it.
    shown: Any = None
    # The notice of `deep` that the person has read, and not yet acted on.
    notice: str = ""
    # Advice that waits for delivery, each piece with the time it goes stale.
    advice: list[tuple[str, float]] = field(default_factory=list)
    checking: threading.Lock = field(default_factory=threading.Lock)


class Sessions:
    """The sessions by id. The one that has rested longest makes room."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_id: OrderedDict[str, Session] = OrderedDict()

    def get(self, session_id: str) -> Session:
        with self._lock:
            session = self._by_id.setdefault(session_id, Session(session_id))
            self._by_id.move_to_end(session_id)
            if len(self._by_id) > MAX_SESSIONS:
                self._by_id.popitem(last=False)
            return session

    def finalize(self, session: Session) -> bool:
        """Report whether this is the first time since the session's last turn."""
        with self._lock:
            was_open, session.finalized = not session.finalized, True
        session.shown, session.notice, session.advice = None, "", []
        return was_open
