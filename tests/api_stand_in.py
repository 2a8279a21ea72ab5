"""A server that speaks OpenAI's or Anthropic's protocol on the loopback interface, whose replies a test decides."""

import base64
import contextlib
import functools
import io
import json
import os
import re
import uuid
from http.server import BaseHTTPRequestHandler

from helpers import question_rows, serving
from PIL import Image


def completion(text, finish_reason="stop", tokens=1):
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", "content": text}}
    usage = {"prompt_tokens": 9, "completion_tokens": tokens, "total_tokens": 9 + tokens}
    return 200, {
        "id": "c",
        "object": "chat.completion",
        "created": 0,
        "model": "m",
        "choices": [choice],
        "usage": usage,
    }


def error(status, message):
    return status, {"error": {"message": message}}


def tool_call(*boxes):
    status, body = completion(None, "tool_calls")
    calls = [{"name": "zoom", "arguments": json.dumps(box)} for box in boxes]
    body["choices"][0]["message"]["tool_calls"] = [
        {"id": f"call_{uuid.uuid4().hex}", "type": "function", "function": call} for call in calls
    ]
    return status, body


def as_anthropic(response):
    """The same response in Anthropic's form."""
    status, body = response
    if status != 200:
        return response
    (choice,) = body["choices"]
    calls = [
        {"type": "tool_use", "id": call["id"], "name": "zoom", "input": json.loads(call["function"]["arguments"])}
        for call in choice["message"].get("tool_calls", ())
    ]
    message = {"id": "m", "type": "message", "role": "assistant", "model": "m"}
    ending = {"stop": "end_turn", "length": "max_tokens", "tool_calls": "tool_use", "content_filter": "refusal"}
    return status, message | {
        "content": calls or [{"type": "text", "text": choice["message"]["content"] or ""}],
        "stop_reason": ending[choice["finish_reason"]],
        "usage": {"input_tokens": 9, "output_tokens": body["usage"]["completion_tokens"]},
    }


def as_events(message):
    """One of Anthropic's messages as a stream."""
    events = [{"type": "message_start", "message": message | {"content": [], "stop_reason": None}}]
    for index, block in enumerate(message["content"]):
        events += [
            {"type": "content_block_start", "index": index, "content_block": block},
            {"type": "content_block_stop", "index": index},
        ]
    ending = {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": message["usage"]}
    events += [ending, {"type": "message_stop"}]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def _question(request):
    return next(message["content"] for message in request["messages"] if message["role"] == "user")


def text_of(request):
    return _question(request)[-1]["text"]


def pngs_in(value):
    """Every picture in some messages, in either protocol."""
    return [base64.b64decode(data) for data in re.findall(r'(?:base64,|"data": ")([\w+/=]+)', json.dumps(value))]


def pngs_of(request):
    return pngs_in(_question(request))


def budget_of(request):
    return request.get("max_tokens") or request.get("max_completion_tokens")


def pixels(png):
    return Image.open(io.BytesIO(png)).convert("RGB").tobytes()


def row_finder(folder):
    """A function that gives the row which a request asks."""
    return _row_finder(os.path.abspath(folder))


@functools.cache
def _row_finder(folder):
    rows = {(row["prompt"], row["image"]["bytes"]): row for row in question_rows(folder)}

    def find(request):
        prompt, (png,) = text_of(request), pngs_of(request)
        alike = (row for (text, stored), row in rows.items() if text == prompt and pixels(stored) == pixels(png))
        return rows.get((prompt, png)) or next(alike)  # a stock backend encodes the picture again

    return find


@contextlib.contextmanager
def api(respond):
    """The base URL of a server that answers each request with the status and body that ``respond`` gives."""

    class Api(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, body = respond(request | {"authorization": self.headers["Authorization"]})
            self.send_response(status)
            is_stream = status == 200 and request.get("stream")
            self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write((as_events(body) if is_stream else json.dumps(body)).encode())

    with serving(Api) as address:
        yield f"{address}/v1"
