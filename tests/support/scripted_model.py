"""A server that gives the answers that it is told to. They are written for Anthropic's API, and put into OpenAI's."""

import itertools
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.voice_model import FINISH_REASONS

_ids = itertools.count()


def use(name, **input):
    return {"type": "tool_use", "id": f"toolu_{next(_ids)}", "name": name, "input": input}


def fact(text, *lines, who="P1", topic="boat", **fields):
    return use("note_participant", text=text, lines=lines, who=who, topic=topic, **fields)


def says(text):
    return {"type": "text", "text": text}


def answer(*content, stop_reason="tool_use"):
    usage = {"input_tokens": 70, "output_tokens": 20, "cache_read_input_tokens": 100}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "usage": usage}
    return 200, json.dumps(message | {"content": content, "stop_reason": stop_reason}), {}


def finishing(*calls):
    return answer(*calls, use("finish"))


def refusing(status, **headers):
    return status, json.dumps({"type": "error", "error": {"type": "api_error", "message": "Marigold"}}), headers


def as_chat_completion(body):
    """Whatever is not a message passes unchanged."""
    if '"stop_reason"' not in body:
        return body
    written = json.loads(body)
    blocks, stop = written["content"], written["stop_reason"]
    calls = [
        {"id": each.get("id"), "function": {"name": each.get("name"), "arguments": json.dumps(each.get("input"))}}
        | each.get("extras", {})
        for each in blocks
        if each["type"] == "tool_use"
    ]
    text = "".join(each["text"] for each in blocks if each["type"] == "text")
    message = {"role": "assistant", "content": text or None, "tool_calls": calls or None}
    usage = {"prompt_tokens": 170, "completion_tokens": 20, "prompt_tokens_details": {"cached_tokens": 100}}
    return json.dumps(
        {"choices": [{"message": message, "finish_reason": FINISH_REASONS.get(stop, stop)}], "usage": usage}
    )


class Scripted(ThreadingHTTPServer):
    """Gives `script` in order, and its last answer from then on. An answer may be a function of the request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests = [finishing()], []
        self.may_answer = threading.Event()
        self.may_answer.set()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def briefing(self, request=-1):
        return json.loads(
            next(each for each in self.requests[request]["messages"] if each["role"] == "user")["content"]
        )

    def close(self):
        self.may_answer.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request, script = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server.script
        reply = script.pop(0) if len(script) > 1 else script[0]
        self.server.requests.append(request)
        self.server.may_answer.wait(60)
        status, body, headers = reply(request) if callable(reply) else reply
        if self.path.endswith("/chat/completions"):
            body = as_chat_completion(body)
        with suppress(OSError):  # The caller may have given up.
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
