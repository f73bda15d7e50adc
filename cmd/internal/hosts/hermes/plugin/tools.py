"""The model's tools. None of them sends a transcript, rates, or grants consent."""

import json
from collections.abc import Callable
from typing import Any

from . import bridge, host, status
from .settings import VitalsError

Arguments = dict[str, Any]


def _answer(action: str, session_id: str = "", **more: Any) -> str:
    try:
        reply = bridge.ask(action, host.active_home(), session_id, **more)
    except VitalsError as error:
        return json.dumps({"error": str(error)})
    return json.dumps({"report": reply.get("text", "")}, ensure_ascii=False)


def check(_args: Arguments, session_id: str | None = None, **_: Any) -> str:
    if not session_id:
        return json.dumps({"error": "Hermes didn't say which session this is"})
    return _answer("check", session_id)


def problems(args: Arguments, **_: Any) -> str:
    return _answer("problems", project=str(args.get("project") or ""))


def health(_args: Arguments, **_: Any) -> str:
    report = status.describe(host.active_home())
    return json.dumps({"report": report}, ensure_ascii=False)


def git_hooks(args: Arguments, **_: Any) -> str:
    verb, repository = args.get("action") or "", args.get("repository") or ""
    return _answer("git", verb=str(verb), repository=str(repository))


def _schema(
    name: str, description: str, required: bool = False, **properties: Any
) -> dict[str, Any]:
    parameters: dict[str, Any] = {"type": "object", "properties": properties}
    if required:
        parameters["required"] = list(properties)
    return {"name": name, "description": description, "parameters": parameters}


ALL: list[tuple[dict[str, Any], Callable[..., str]]] = [
    (
        _schema(
            "vitals_check",
            "Score this session so far, from 0 to 100, with what went wrong and "
            "advice. Use it when you seem stuck, or are asked how it is going.",
        ),
        check,
    ),
    (
        _schema(
            "vitals_problems",
            "List the failures that recur across Hermes sessions, costliest first.",
            project={
                "type": "string",
                "description": "Only this project, by its name or its directory.",
            },
        ),
        problems,
    ),
    (
        _schema("vitals_status", "Report whether vitals itself is working."),
        health,
    ),
    (
        _schema(
            "vitals_git_hooks",
            "Show, install or remove the git hooks that warn before a commit or push "
            "of files from a session that went badly. Change them only when asked to.",
            required=True,
            action={"type": "string", "enum": ["status", "install", "uninstall"]},
            repository={
                "type": "string",
                "description": "The absolute path of the repository.",
            },
        ),
        git_hooks,
    ),
]
