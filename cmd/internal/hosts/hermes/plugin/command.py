"""/vitals and its verbs."""

import asyncio
from typing import Any

from . import activity, bridge, status
from .host import Chat
from .settings import VitalsError
from .state import Session, Sessions

VERBS = {
    "deep": "have a language model judge this session",
    "trends": "health by day",
    "models": "health by model",
    "useful": "the analysis that you last saw was useful",
    "not-useful": "it was not",
    "yes": "this session solved the problem",
    "no": "it did not",
    "status": "whether vitals itself is working",
    "stats": "totals, the commonest problems and ratings",
    "help": "this list",
}
HELP = "\n".join(
    f"/vitals {verb:<12}{about}"
    for verb, about in {"": "this session's score and findings", **VERBS}.items()
)


class Command:
    def __init__(self, ctx: Any, sessions: Sessions) -> None:
        self._ctx = ctx
        self._sessions = sessions

    async def handle(self, raw_args: str) -> str:
        """Never raise: the gateway would take /vitals for an unknown command."""
        chat = Chat(self._ctx)
        try:
            verb = " ".join(raw_args.lower().replace("_", "-").split())
            text = await self._answer(chat, verb)
        except VitalsError as error:
            text = f"vitals: {error}"
        except Exception as error:  # noqa: BLE001
            text = f"vitals: a fault in the plugin ({type(error).__name__})"
            activity.fail(text)
        return chat.present(text)

    async def _answer(self, chat: Chat, verb: str) -> str:
        if verb == "help":
            return HELP
        if verb and verb not in VERBS:
            return f"vitals: that is none of its commands.\n\n{HELP}"
        if verb == "status":
            return await asyncio.to_thread(status.describe, chat.home())
        if verb in ("trends", "models", "stats"):
            return _text(await _ask(verb, chat))

        if not (session_id := chat.session_id()):
            return "This chat has no session yet. Send a message first."
        session = self._sessions.get(session_id)
        if verb == "deep":
            return await _deep(chat, session)
        if verb:
            reply = await _ask("rate", chat, session, verb=verb, shown=session.shown)
        else:
            reply = await _ask("show", chat, session)
            session.shown = reply.get("shown")
        return _text(reply)


async def _deep(chat: Chat, session: Session) -> str:
    credentials = None
    reply = await _ask("notice", chat, session)
    if reply.get("wants_credentials"):
        credentials = await asyncio.to_thread(chat.credentials)
        reply = await _ask("notice", chat, session, credentials=credentials)

    if plan := reply.get("plan"):
        notice = _text(reply)
        if notice != session.notice and not await chat.say(notice):
            session.notice = notice
            return f"{notice}\nType /vitals deep again to send it."
        session.notice = ""
        reply = await _ask(
            "deep",
            chat,
            session,
            credentials=credentials,
            plan=plan,
            extra_seconds=plan["seconds"],
        )
    session.shown = reply.get("shown", session.shown)
    return _text(reply)


async def _ask(
    action: str, chat: Chat, session: Session | None = None, **more: Any
) -> bridge.Reply:
    """Wait on another thread, since this one may serve all of a gateway's chats."""
    session_id = session.id if session else ""
    return await asyncio.to_thread(bridge.ask, action, chat.home(), session_id, **more)


def _text(reply: bridge.Reply) -> str:
    return "\n\n".join(filter(None, [reply.get("text"), reply.get("warning")]))
