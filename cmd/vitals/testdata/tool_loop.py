"""A tool loop on the official OpenAI client, run against "vitals replay --serve"."""

import json
import sys
from typing import Any

import openai

RESULTS = {"Oslo": "3 degrees, sleet", "Rome": "18 degrees, sunny"}
TOOLS: Any = [{"type": "function", "function": {"name": "weather", "parameters": {}}}]


def ask(client: openai.OpenAI, messages: Any, streamed: bool) -> Any:
    request: Any = {"model": "any", "messages": messages, "tools": TOOLS}
    if not streamed:
        return client.chat.completions.create(**request).choices[0]
    usage: Any = {"include_usage": True}
    with client.chat.completions.stream(**request, stream_options=usage) as stream:
        return stream.get_final_completion().choices[0]


def loop(client: openai.OpenAI, prompt: str, streamed: bool) -> str:
    messages: list[Any] = [{"role": "user", "content": prompt}]
    while (choice := ask(client, messages, streamed)).finish_reason == "tool_calls":
        messages.append(choice.message)
        for call in choice.message.tool_calls:
            result = RESULTS[json.loads(call.function.arguments)["city"]]
            reply = {"role": "tool", "tool_call_id": call.id, "content": result}
            messages.append(reply)
    return str(choice.message.content)


def main() -> None:
    client = openai.OpenAI(base_url=sys.argv[1], api_key="none")
    print(*(model.id for model in client.models.list()))
    for streamed in (False, True):
        print(loop(client, "Which is warmer, Oslo or Rome?", streamed))
        try:
            loop(client, "Which is colder?", streamed)
        except openai.BadRequestError as error:
            print(error.code)


main()
