"""Build corpora for bench.py from real Claude Code logs.

Every copy of a log gets new ids for its session, rows, messages and calls, so
that no program can take two copies for one.
"""

import hashlib
import itertools
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

CORPUS_BYTES = 201_000_000
HUGE_BYTES = 500_000_000
MANY_SESSIONS = 100_000
SMALL_BYTES = 8_000

UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
ID = re.compile(
    rf"({UUID}|(?:(?<=msg_)|(?<=req_)|(?<=toolu_))\w{{20,}}"
    r'|(?:(?<=agent-)|(?<="agentId":"))[0-9a-f]{7,17}\b)'
)
SESSION_ID = re.compile(rf'"sessionId": ?"{UUID}"')


class Template:
    """A text that is split at its ids."""

    def __init__(self, text: str) -> None:
        self.parts = ID.split(text)

    def copy(self, number: int) -> str:
        parts = self.parts.copy()
        parts[1::2] = [new_id(old, number) for old in parts[1::2]]
        return "".join(parts)


def new_id(old: str, number: int) -> str:
    """Return an id of the same shape, which is the same throughout one copy."""
    digits = hashlib.shake_128(f"{number} {old}".encode()).hexdigest(len(old))
    if "-" in old:
        return f"{digits[:8]}-{digits[8:12]}-4{digits[13:16]}-8{digits[17:20]}-{digits[20:32]}"
    return digits[: len(old)]


def read(log: Path) -> str:
    return log.read_text(encoding="utf-8").rstrip("\n") + "\n"


def write(path: Path, text: str) -> int:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.write_bytes(text.encode())


def logs_in(projects: Path) -> list[Path]:
    return sorted(log for log in projects.rglob("*.jsonl") if log.stat().st_size)


def main_logs_in(projects: Path) -> list[Path]:
    return [log for log in logs_in(projects) if not log.name.startswith("agent-")]


def in_turn(items: list[T]) -> Iterator[tuple[int, T]]:
    """Yield the items for ever, each with the number of its round."""
    return ((number, item) for number in itertools.count() for item in items)


def copies(projects: Path, into: Path, size: int) -> None:
    """Copy all the logs, subagents' included, until there are size bytes."""
    logs = [
        (Template(str(log.relative_to(projects))), Template(read(log)))
        for log in logs_in(projects)
    ]
    for number, (name, text) in in_turn(logs):
        size -= write(into / name.copy(number), text.copy(number))
        if size <= 0:
            return


def huge(projects: Path, into: Path) -> None:
    """Join copies of the logs into one session."""
    session = "00000000-0000-4000-8000-000000000000"
    logs = [Template(read(log)) for log in main_logs_in(projects)]
    path = into / "huge" / f"{session}.jsonl"
    path.parent.mkdir(parents=True)
    with path.open("wb") as out:
        for number, log in in_turn(logs):
            text = SESSION_ID.sub(f'"sessionId":"{session}"', log.copy(number))
            out.write(text.encode())
            if out.tell() >= HUGE_BYTES:
                return


def opening(log: Path) -> str:
    """Return the log's first messages, or nothing if the agent isn't among them."""
    text, answered = "", False
    for line in read(log).split("\n")[:-1]:
        row = json.loads(line)
        if row.get("type") not in ("user", "assistant"):
            continue
        if len(text) + len(line) > SMALL_BYTES:
            break
        text += SESSION_ID.sub(f'"sessionId":"{log.stem}"', line) + "\n"
        answered = answered or row["type"] == "assistant"
    return text if answered else ""


def many(projects: Path, into: Path) -> None:
    """Make each session of the opening of a log."""
    openings = [(log.stem, opening(log)) for log in main_logs_in(projects)]
    logs = [(name, Template(text)) for name, text in openings if text]
    for number, (name, log) in itertools.islice(in_turn(logs), MANY_SESSIONS):
        folder = into / f"project-{number % 200}"
        write(folder / f"{new_id(name, number)}.jsonl", log.copy(number))


CORPORA: dict[str, Callable[[Path, Path], None]] = {
    "usual": lambda projects, into: copies(projects, into, CORPUS_BYTES),
    "tenfold": lambda projects, into: copies(projects, into, 10 * CORPUS_BYTES),
    "huge": huge,
    "many": many,
}


def build(name: str, projects: Path, into: Path) -> None:
    CORPORA[name](projects, into)
