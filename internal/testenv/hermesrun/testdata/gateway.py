"""Runs Hermes' real gateway, with a test in the place of the chat service.

Each line of input is a message, and each line of output a reply or something
that the gateway sent on the side.
"""

import asyncio
import json
import os
import sys

out = os.fdopen(os.dup(1), "w", buffering=1)
os.dup2(2, 1)  # Hermes prints too

from gateway.config import GatewayConfig, Platform, PlatformConfig
from gateway.platforms.base import BasePlatformAdapter, MessageEvent, SendResult
from gateway.run import GatewayRunner
from gateway.session import SessionSource
from hermes_cli.plugins import discover_plugins


def emit(**fields):
    print(json.dumps(fields), file=out)


class Adapter(BasePlatformAdapter):
    async def connect(self, **_):
        return True

    async def disconnect(self):
        pass

    async def get_chat_info(self, chat_id):
        return {"name": chat_id, "type": "dm"}

    async def send(self, chat_id, content, reply_to=None, metadata=None):
        emit(chat=chat_id, text=content, aside=True)
        return SendResult(success=True, message_id="1")


async def answer(gateway, message):
    source = SessionSource(
        platform=Platform.TELEGRAM,
        chat_id=message["chat"],
        user_id=message["chat"],
        chat_type="dm",
        profile=message["profile"] or None,
    )
    try:
        text = await gateway._handle_message(
            MessageEvent(text=message["text"], source=source)
        )
    except Exception as error:  # noqa: BLE001 - the test sees it as the reply
        text = f"the gateway raised {error!r}"
    emit(chat=message["chat"], text=text or "")


async def main():
    discover_plugins()
    gateway = GatewayRunner(GatewayConfig(multiplex_profiles=len(sys.argv) > 1))
    adapter = Adapter(PlatformConfig(enabled=True), Platform.TELEGRAM)
    gateway.adapters[Platform.TELEGRAM] = adapter
    for profile in sys.argv[1:]:
        gateway._profile_adapters[profile] = {Platform.TELEGRAM: adapter}
    tasks = []
    while line := await asyncio.to_thread(sys.stdin.readline):
        tasks.append(asyncio.create_task(answer(gateway, json.loads(line))))
    os._exit(0)


asyncio.run(main())
