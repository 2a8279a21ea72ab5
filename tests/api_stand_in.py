"""An OpenAI-compatible server on the loopback interface, whose replies a test decides."""

import base64
import contextlib
import io
import json
from http.server import BaseHTTPRequestHandler

from helpers import question_rows, serving
from PIL import Image


def completion(text, finish_reason="stop", tokens=1):
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", "content": text}}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 9, "completion_tokens": tokens, "total_tokens": 10}}


def text_of(request):
    return request["messages"][-1]["content"][-1]["text"]


def pngs_of(request):
    shown = request["messages"][-1]["content"][:-1]
    return [base64.b64decode(part["image_url"]["url"].split(",")[1]) for part in shown]


def budget_of(request):
    return request.get("max_tokens") or request.get("max_completion_tokens")


def pixels(png):
    return Image.open(io.BytesIO(png)).convert("RGB").tobytes()


def row_finder(folder):
    """A function that gives the row which a request asks."""
    by_prompt = {}
    for row in question_rows(folder):
        by_prompt.setdefault(row["prompt"], []).append(row)

    def find(request):
        sent = pixels(pngs_of(request)[0])
        return next(row for row in by_prompt[text_of(request)] if pixels(row["image"]["bytes"]) == sent)

    return find


@contextlib.contextmanager
def api(respond):
    """The base URL of a server that answers each request with the status and body that ``respond`` gives."""

    class Api(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, body = respond(request | {"authorization": self.headers["Authorization"]})
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    with serving(Api) as address:
        yield f"{address}/v1"
