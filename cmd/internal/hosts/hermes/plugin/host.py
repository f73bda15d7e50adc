"""All that the plugin needs to know of Hermes' insides.

Hermes doesn't tell a slash command its session, so this uses private names.
Where one fails, the session is unknown. HERMES_SESSION_ID is no way out: it
names whichever agent the process built last.
"""

import contextlib
import inspect
from contextvars import ContextVar
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from .settings import VitalsError


@dataclass(frozen=True)
class _Message:
    gateway: Any
    store: Any
    source: Any


# The gateway handles each message in a task of its own.
_message: ContextVar[_Message | None] = ContextVar("vitals_message", default=None)


def note_gateway_message(
    event: Any = None, gateway: Any = None, session_store: Any = None, **_: Any
) -> None:
    _message.set(_Message(gateway, session_store, getattr(event, "source", None)))


def active_home() -> str:
    """Return the home of the profile that is being served just now."""
    return str(import_module("hermes_constants").get_hermes_home())


def _tui_session() -> Any:
    """Return the session of the request that the TUI's server is answering, or None.

    That server, which the desktop app has too, looks the session up and then
    waits for the command in the same function. So its frame is below this one.
    """
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "resolve_plugin_command_result":
        frame = frame.f_back
    caller = frame.f_back if frame else None
    if caller and caller.f_globals.get("__name__") == "tui_gateway.server":
        return caller.f_locals.get("session")
    return None


class Chat:
    """The place where a slash command was typed."""

    def __init__(self, ctx: Any) -> None:
        self._message = _message.get()
        self._cli = getattr(getattr(ctx, "_manager", None), "_cli_ref", None)
        self._tui = _tui_session()

    def session_id(self) -> str:
        """Return "" for a chat that has no session yet."""
        with contextlib.suppress(AttributeError, KeyError, TypeError):
            if m := self._message:
                # Telegram can drop a message's topic, which Hermes puts back.
                source = m.gateway._normalize_source_for_session_key(m.source)
                key = m.gateway._session_key_for_source(source)
                return str(m.store.peek_session_id(key) or "")
            if self._tui:
                return str(self._tui["session_key"] or "")
            if self._cli:
                return str(self._cli.session_id or "")
        raise VitalsError(
            "Hermes doesn't say here which session this is, so nothing was done. "
            'Ask the agent to call vitals_check, or run "vitals list" in a terminal.'
        )

    def home(self) -> str:
        """One gateway, or one TUI, can route its chats to several profiles."""
        m = self._message
        if m and self._is_multiplexed():
            return str(m.gateway._resolve_profile_home_for_source(m.source))
        return self._tui_profile() or active_home()

    def _tui_profile(self) -> str:
        home = isinstance(self._tui, dict) and self._tui.get("profile_home")
        return str(home or "")

    def _is_multiplexed(self) -> bool:
        config = self._message and getattr(self._message.gateway, "config", None)
        return bool(getattr(config, "multiplex_profiles", False))

    def credentials(self) -> dict[str, str]:
        """Return the endpoint that this chat's profile uses. Only with consent."""
        try:
            with contextlib.ExitStack() as stack:
                if self._is_multiplexed():
                    scope = import_module("gateway.run")._profile_runtime_scope
                    stack.enter_context(scope(Path(self.home())))
                elif profile := self._tui_profile():
                    homes = import_module("hermes_constants")
                    token = homes.set_hermes_home_override(profile)
                    stack.callback(homes.reset_hermes_home_override, token)
                providers = import_module("hermes_cli.runtime_provider")
                runtime = providers.resolve_runtime_provider()
                model = providers._get_model_config().get("default")
        except Exception as error:  # its text could quote a key
            raise VitalsError(
                f"Hermes couldn't give its endpoint ({type(error).__name__}); "
                "set judge.base_url and judge.model for vitals"
            ) from error
        url, key = str(runtime.get("base_url") or ""), runtime.get("api_key") or ""
        speaks_chat = runtime.get("api_mode") == "chat_completions"
        if not isinstance(key, str) or not (
            speaks_chat or urlsplit(url).hostname == "api.openai.com"
        ):
            raise VitalsError(
                "the judge needs chat completions and a plain key, which this "
                "profile doesn't use; set judge.base_url and judge.model for vitals"
            )
        return {"base_url": url, "api_key": key, "model": str(model or "")}

    async def say(self, text: str) -> bool:
        """Show text ahead of the command's answer, and report whether that worked."""
        try:
            if m := self._message:
                sent = await m.gateway._adapter_for_source(m.source).send(
                    m.source.chat_id,
                    self.present(text),
                    metadata=m.gateway._thread_metadata_for_source(m.source),
                )
                return bool(sent.success)
        except Exception:  # noqa: BLE001 - each platform has errors of its own
            return False
        if self._tui:  # what is printed there goes to a log
            return False
        print(text, flush=True)
        return True

    def present(self, text: str) -> str:
        """In a chat, a code block keeps tables aligned and a log's text inert."""
        if self._message is None:
            return text
        # The gateway attaches the file that follows "MEDIA:".
        text = text.replace("```", "'''").replace("MEDIA:", "MEDIA :")
        return f"```\n{text}\n```"
