"""A stand-in language model, in Anthropic's form (for the model voice) and OpenAI's (for the App Server)."""

import json
import re
import threading

from tests.support.loopback import Loopback, Response, event_stream


class Model(Loopback):
    """Keeps what it was asked in `prompts`, and answers `says`. It holds its answers while `gate` is clear."""

    def __init__(self):
        super().__init__()
        self.gate = threading.Event()
        self.reset()

    def reset(self):
        self.prompts, self.says, self.stop_reason, self.status, self.calls_tool = (
            [],
            "Fair winds.",
            "end_turn",
            200,
            None,
        )
        self.gate.set()

    @property
    def last(self):
        """The latest prompt, as text to search."""
        return json.dumps(self.prompts[-1], ensure_ascii=False)

    def respond(self, request):
        if request.path == "/v1/models":
            return Response({"data": [{"id": "mock", "context_length": 128_000}]})
        answer = {"/v1/messages": self.as_anthropic, "/v1/chat/completions": self.as_openai}.get(request.path)
        if answer is None:
            return Response({}, 404)
        self.prompts.append(request.body)
        self.gate.wait(30)
        if self.status != 200:
            return Response({"type": "error", "error": {"type": "api_error", "message": "No."}}, self.status)
        return event_stream(answer(re.findall(r"\s*\S+", self.says)))

    def as_anthropic(self, pieces):
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": "m", "type": "message", "role": "assistant", "model": "mock", "content": [], "usage": usage}
        events = [
            {"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
            *({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": p}} for p in pieces),
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": self.stop_reason}, "usage": usage},
            {"type": "message_stop"},
        ]
        return [(event["type"], event) for event in events]

    def as_openai(self, pieces):
        deltas, finish = [{"content": piece} for piece in pieces], "stop"
        if self.calls_tool:
            call = {"index": 0, "id": f"call-{len(self.prompts)}", "type": "function", "function": self.calls_tool}
            deltas, finish = [{"tool_calls": [call]}], "tool_calls"
        choices = [
            *({"delta": {"role": "assistant"} | each} for each in deltas),
            {"delta": {}, "finish_reason": finish},
        ]
        chunks = [{"id": "c", "model": "mock", "choices": [{"index": 0} | choice]} for choice in choices]
        return [(None, chunk) for chunk in [*chunks, "[DONE]"]]
