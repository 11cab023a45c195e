"""A model service on loopback that follows a script. Kenzan reaches it through the real langchain clients."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from calc_tools.assistant.agent.provider import Provider

HANG = object()  # in a stream: nothing more comes until the script is released


@dataclass
class Whole:
    """A reply in one piece."""

    status: int
    body: object
    headers: dict = field(default_factory=dict)


def error(status, message, code=None, **headers):
    return Whole(status, {"error": {"message": message, "code": code}}, headers)


def chunk(finish=None, **delta):
    return {"object": "chat.completion.chunk", "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def piece(name=None, arguments="", **fields):
    return chunk(role="assistant", tool_calls=[{"function": {"name": name, "arguments": arguments}, **fields}])


def says(text):
    """A letter at a time."""
    return [*(chunk(role="assistant", content=letter) for letter in text), chunk("stop")]


def calls(*made):
    pieces = [piece(name, json.dumps(given), index=at, id=f"call{at}") for at, (name, given) in enumerate(made)]
    return [*pieces, chunk("tool_calls")]


def call(tool, /, **arguments):
    return calls((tool, arguments))


def responds(text=None, call=None, status="completed"):
    """In the events of the Responses interface."""
    response = {"id": "resp", "object": "response", "created_at": 0, "model": "m", "status": status, "output": []}
    place = {"output_index": 0, "item_id": "item"}
    if call:
        item = {"type": "function_call", "id": "item", "call_id": "call0", "name": call[0], "arguments": ""}
        events = [
            {"type": "response.output_item.added", "output_index": 0, "item": item},
            {"type": "response.function_call_arguments.delta", "delta": json.dumps(call[1]), **place},
        ]
    else:
        events = [{"type": "response.output_text.delta", "content_index": 0, "delta": text, **place}]
    if status == "incomplete":
        response["incomplete_details"] = {"reason": "max_output_tokens"}
    return [*events, {"type": f"response.{status}", "response": response}]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_GET(self):
        self.server.seen.append(self)
        self.send(self.server.pages.get(self.path) or error(404, "not found"))

    def do_POST(self):
        self.text = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.body = json.loads(self.text)
        self.server.seen.append(self)
        self.server.posts.append(self)
        self.send(self.server.script.pop(0) if self.server.script else error(400, "the script has ended"))

    do_CONNECT = do_GET

    def send(self, reply):
        whole = isinstance(reply, Whole)
        self.send_response(reply.status if whole else 200)
        self.send_header("Content-Type", "application/json" if whole else "text/event-stream")
        for name, value in reply.headers.items() if whole else ():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        try:
            for event in [reply.body] if whole else reply:
                if event is HANG:
                    self.server.hanging.set()
                    self.server.released.wait(20)
                else:
                    self.wfile.write((json.dumps(event) if whole else f"data: {json.dumps(event)}\n\n").encode())
        except OSError:
            pass  # Kenzan has hung up


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.pages, self.seen, self.posts = [], {}, [], []
        self.hanging, self.released = threading.Event(), threading.Event()
        self.address = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def provider(self, **fields):
        return Provider(**{"address": self.address, "model": "m"} | fields)

    def told(self, at=-1):
        """The tools' results in a request."""
        return [json.loads(each["content"]) for each in self.posts[at].body["messages"] if each["role"] == "tool"]

    def __exit__(self, *args):
        self.released.set()
        self.shutdown()
        self.server_close()
