"""The vitals plugin for Hermes. It tells `vitals bridge` when to look at a session."""

from typing import Any

from . import host, tools
from .command import VERBS, Command
from .hooks import Hooks
from .state import Sessions


def register(ctx: Any) -> None:
    """Register, and nothing else: Hermes also calls this merely to validate."""
    sessions = Sessions()
    hooks = Hooks(sessions)
    ctx.register_hook("pre_gateway_dispatch", host.note_gateway_message)
    ctx.register_hook("pre_llm_call", hooks.turn_started)
    ctx.register_hook("transform_tool_result", hooks.tool_ended)
    ctx.register_hook("api_request_error", hooks.request_failed)
    ctx.register_hook("on_session_end", hooks.turn_ended)
    ctx.register_hook("on_session_finalize", hooks.finalize)

    ctx.register_command(
        "vitals",
        Command(ctx, sessions).handle,
        description="Show this session's health score",
        args_hint=f"[{'|'.join(VERBS)}]",
    )
    for schema, handler in tools.ALL:
        ctx.register_tool(
            name=schema["name"], toolset="vitals", schema=schema, handler=handler
        )
