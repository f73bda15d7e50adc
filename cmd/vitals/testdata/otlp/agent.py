"""A small agent on the real openai client, traced by a real instrumentation package.

Usage: agent.py genai|openinference

It talks to a scripted model on loopback, exports its spans as the OTEL_*
variables say, and prints each conversation as a log of OpenAI messages.
"""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import openai
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor

OVERLOADED = "Go on, please."
USAGE = {
    "prompt_tokens": 100,
    "completion_tokens": 10,
    "total_tokens": 110,
    "prompt_tokens_details": {"cached_tokens": 0},
}

# Each request of a person, with the commands that the model runs and its answer.
REPLIES = {
    "Fix test_expired_coupon.": (["pytest -q"] * 5, "All tests pass."),
    "What is in the shop folder?": (["ls shop"], "It holds cart.py and coupons.py."),
    # Flattened, this is more than the 128 attributes that the SDK keeps of a span.
    "Read all the notes.": ([f"cat {n}.md" for n in range(22)], "They cover returns."),
    "Thanks!": ([], "You're welcome."),
}
CONVERSATIONS = {
    "troubled": ["What is in the shop folder?", "Fix test_expired_coupon."],
    "long": ["Read all the notes.", "Thanks!"],
    "cut-off": ["What is in the shop folder?", OVERLOADED],
}


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        messages = json.loads(body)["messages"]
        asked = max(i for i, m in enumerate(messages) if m["role"] == "user")
        if messages[asked]["content"] == OVERLOADED:
            return self.answer(529, {"error": {"message": "Overloaded"}})
        commands, text = REPLIES[messages[asked]["content"]]
        commands = commands[(len(messages) - asked) // 2 :]
        choice = {"index": 0, "finish_reason": "stop"}
        choice["message"] = {"role": "assistant", "content": text}
        if commands:
            arguments = json.dumps({"command": commands[0]})
            call = {"id": f"call_{len(messages)}", "type": "function"}
            call["function"] = {"name": "shell", "arguments": arguments}
            choice["message"] = {"role": "assistant", "tool_calls": [call]}
            choice["finish_reason"] = "tool_calls"
        reply = {"id": "r", "model": "heron-2", "choices": [choice], "usage": USAGE}
        return self.answer(200, reply)

    def answer(self, status, reply):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


def shell(command):
    if command.startswith("pytest"):
        raise RuntimeError("test_expired_coupon: 1 failed, 47 passed")
    return f"The output of {command}"


class GenAI:
    """The conversation's id is only on the turn's root span, which ends last."""

    def __init__(self, provider):
        from opentelemetry.instrumentation.genai.openai import OpenAIInstrumentor

        OpenAIInstrumentor().instrument(tracer_provider=provider)
        self.tracer = provider.get_tracer("agent")

    def turn(self, conversation):
        attributes = {
            "gen_ai.operation.name": "invoke_agent",
            "gen_ai.agent.name": "shop-agent",
            "gen_ai.conversation.id": conversation,
        }
        return self.tracer.start_as_current_span("invoke_agent", attributes=attributes)

    def run(self, call):
        attributes = {
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.tool.name": call.function.name,
            "gen_ai.tool.call.id": call.id,
        }
        with self.tracer.start_as_current_span("execute_tool", attributes=attributes):
            return shell(**json.loads(call.function.arguments))


class OpenInference:
    """The tool's span has no call id, and the agent is named by its service."""

    def __init__(self, provider):
        from openinference.instrumentation import OITracer, TraceConfig, using_session
        from openinference.instrumentation.openai import OpenAIInstrumentor

        OpenAIInstrumentor().instrument(tracer_provider=provider)
        self.shell = OITracer(provider.get_tracer("agent"), TraceConfig()).tool(shell)
        self.turn = using_session

    def run(self, call):
        return self.shell(**json.loads(call.function.arguments))


def converse(client, tracing, conversation):
    messages = [{"role": "system", "content": "You look after a web shop."}]
    log = list(messages)

    def add(message, **only_in_log):
        messages.append(message)
        log.append(message | only_in_log)

    def answer():
        while True:
            reply = client.chat.completions.create(model="heron", messages=messages)
            message = reply.choices[0].message
            add(message.model_dump(exclude_none=True), model=reply.model, usage=USAGE)
            if not message.tool_calls:
                return
            for call in message.tool_calls:
                result = {"role": "tool", "tool_call_id": call.id}
                try:
                    add(result | {"content": tracing.run(call)})
                except RuntimeError as error:
                    add(result | {"content": str(error)}, is_error=True)

    for request in CONVERSATIONS[conversation]:
        add({"role": "user", "content": request})
        with tracing.turn(conversation):
            try:
                answer()
            except openai.APIStatusError as error:
                log.append({"role": "assistant", "content": str(error)})
    return {"id": conversation, "agent": "shop-agent", "messages": log}


def main():
    provider = TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(provider)
    tracing = {"genai": GenAI, "openinference": OpenInference}[sys.argv[1]](provider)

    model = HTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{model.server_port}/v1"
    client = openai.OpenAI(base_url=url, api_key="none", max_retries=0)
    for conversation in CONVERSATIONS:
        print(json.dumps(converse(client, tracing, conversation)))
    provider.shutdown()


main()
