"""A stand-in for the Letta API. Requests must fit the SDK's parameter types, and answers its response types."""

import re
import threading
from collections import deque
from itertools import count
from typing import get_type_hints

from letta_client import types
from letta_client.types.conversations import MessageCreateParams

from tests.support.loopback import Loopback, Response, event_stream

KEY = "dummy-key-for-the-letta-api"
PAGE = 2  # Small, so that every list of blocks has pages.


class Refused(Exception):
    """Takes a status."""


class LettaStandIn(Loopback):
    """As in Letta, a conversation keeps the blocks as they were until it is recompiled.

    `prompts` has what the agent's model would have seen at each message: blocks, history and all.
    """

    def __init__(self):
        super().__init__()
        self.agents, self.blocks, self.conversations = {}, {}, {}
        self.requests, self.writes, self.prompts = [], [], []
        self.says, self.stop_reason, self.down = "Fair winds.", "end_turn", False
        self.faults, self.ids, self.lock = deque(), count(1), threading.RLock()

    def add_agent(self, tools=(), **blocks):
        agent = self.create_agent({"name": "Their agent", "system": "Their own prompt.", "tools": list(tools)})["id"]
        for label, value in blocks.items():
            self.attach({}, agent, self.create_block({"label": label, "value": value})["id"])
        return agent

    def values(self, agent):
        with self.lock:
            return {self.blocks[each]["label"]: self.blocks[each]["value"] for each in self.agents[agent]["attached"]}

    def before(self, handler, fault):
        """Runs `fault` before the next request for this handler. A `Response` from it is sent instead."""
        self.faults.append((handler, fault))

    def respond(self, request):
        if self.down:
            return Response({}, 503)
        if request.headers.get("authorization") != f"Bearer {KEY}":
            return Response({}, 401)
        for method, pattern, name, params in ROUTES:
            if request.method == method and (match := re.fullmatch(f"/v1/{pattern}/?", request.path)):
                self.requests.append(name)
                fields = request.query | (request.body or {})
                if params and not fields.keys() <= get_type_hints(params).keys():
                    return Response({"detail": "Unknown field."}, 422)
                return self.fault(name) or self.handle(name, fields, match.groups())
        return Response({}, 404)

    def fault(self, name):
        if not (self.faults and self.faults[0][0] == name):
            return None
        outcome = self.faults.popleft()[1]()
        return outcome if isinstance(outcome, Response) else None

    def handle(self, name, fields, ids):
        try:
            with self.lock:
                answer = getattr(self, name)(fields, *ids)
        except KeyError:
            return Response({"detail": "Not found."}, 404)
        except Refused as refused:
            return Response({"detail": "Refused."}, refused.args[0])
        return answer if isinstance(answer, Response) else Response(answer)

    def create_agent(self, fields):
        agent = f"agent-{next(self.ids)}"
        base_tools = ["memory"] if fields.get("include_base_tools", "tools" not in fields) else []
        self.agents[agent] = {"tools": base_tools, "attached": [], "compiled": ""} | fields
        return self.retrieve_agent({}, agent)

    def retrieve_agent(self, _, agent):
        held = self.agents[agent]
        state = {"id": agent, "name": held["name"], "system": held["system"], "agent_type": "letta_v1_agent"}
        state |= {"blocks": [], "memory": {"blocks": []}, "sources": [], "tags": held.get("tags", [])}
        state |= {"tools": [{"id": f"tool-{name}", "name": name} for name in held["tools"]]}
        state |= {"llm_config": {"context_window": 32_000, "model": "mock", "model_endpoint_type": "openai"}}
        types.AgentState.model_validate(state)
        return state

    def list_agents(self, _):
        return [self.retrieve_agent({}, agent) for agent in self.agents]

    def update_agent(self, fields, agent):
        self.agents[agent] |= fields
        return self.retrieve_agent({}, agent)

    def recompile_agent(self, _, agent):
        self.agents[agent]["compiled"] = self.compiled(agent)
        return self.agents[agent]["compiled"]

    def compiled(self, agent):
        return "\n".join([self.agents[agent]["system"], *self.values(agent).values()])

    def list_blocks(self, fields, agent):
        attached = self.agents[agent]["attached"]
        start = attached.index(fields["after"]) + 1 if "after" in fields else 0
        return [self.blocks[each] for each in attached[start : start + PAGE]]

    def create_block(self, fields):
        block = {"id": f"block-{next(self.ids)}", "limit": 5000, "read_only": False} | fields
        types.BlockResponse.model_validate(block)
        self.blocks[block["id"]] = block
        return block

    def update_block(self, fields, block):
        changed = self.blocks[block] | fields
        if len(changed["value"]) > changed["limit"]:
            raise Refused(400)
        self.blocks[block] = changed
        self.writes.append((changed["label"], changed["value"]))
        return changed

    def delete_block(self, _, block):
        del self.blocks[block]
        for agent in self.agents:
            self.detach({}, agent, block)
        return {}

    def attach(self, _, agent, block):
        if self.blocks[block]["label"] in self.values(agent):
            raise Refused(409)
        self.agents[agent]["attached"].append(block)
        return self.retrieve_agent({}, agent)

    def detach(self, _, agent, block):
        self.agents[agent]["attached"] = [each for each in self.agents[agent]["attached"] if each != block]
        return self.retrieve_agent({}, agent)

    def create_conversation(self, fields):
        made = {"id": f"conv-{next(self.ids)}"} | fields
        types.Conversation.model_validate(made)
        self.conversations[made["id"]] = made | {"compiled": self.compiled(made["agent_id"]), "messages": []}
        return made

    def list_conversations(self, fields):
        return [each for each in self.conversations.values() if each["agent_id"] == fields["agent_id"]]

    def delete_conversation(self, _, conversation):
        del self.conversations[conversation]
        return {}

    def recompile_conversation(self, _, conversation):
        held = self.conversations[conversation]
        held["compiled"] = self.compiled(held["agent_id"])
        return held["compiled"]

    def send_message(self, fields, conversation):
        held = self.conversations[conversation]
        self.retrieve_agent({}, held["agent_id"])
        held["messages"] += fields["messages"]
        self.prompts.append(
            "\n".join(
                [fields.get("override_system", held["compiled"]), *(each["content"] for each in held["messages"])]
            )
        )
        held["messages"].append({"role": "assistant", "content": self.says})
        stamp = {"id": f"message-{next(self.ids)}", "date": "2026-01-01T00:00:00Z"}
        chunks = [stamp | {"message_type": "reasoning_message", "reasoning": "Thinking it over."}]
        for piece in re.findall(r"\s*\S+", self.says):
            chunks.append(stamp | {"message_type": "assistant_message", "content": piece})
            types.agents.AssistantMessage.model_validate(chunks[-1])
        if self.stop_reason:
            chunks.append({"message_type": "stop_reason", "stop_reason": self.stop_reason})
        return event_stream((None, chunk) for chunk in [*chunks, "[DONE]"])


ID = "([^/]+)"
ROUTES = [
    ("GET", "agents", "list_agents", types.AgentListParams),
    ("POST", "agents", "create_agent", types.AgentCreateParams),
    ("GET", f"agents/{ID}", "retrieve_agent", None),
    ("PATCH", f"agents/{ID}", "update_agent", types.AgentUpdateParams),
    ("POST", f"agents/{ID}/recompile", "recompile_agent", None),
    ("GET", f"agents/{ID}/core-memory/blocks", "list_blocks", types.agents.BlockListParams),
    ("PATCH", f"agents/{ID}/core-memory/blocks/attach/{ID}", "attach", None),
    ("PATCH", f"agents/{ID}/core-memory/blocks/detach/{ID}", "detach", None),
    ("POST", "blocks", "create_block", types.BlockCreateParams),
    ("PATCH", f"blocks/{ID}", "update_block", types.BlockUpdateParams),
    ("DELETE", f"blocks/{ID}", "delete_block", None),
    ("POST", "conversations", "create_conversation", types.ConversationCreateParams),
    ("GET", "conversations", "list_conversations", types.ConversationListParams),
    ("DELETE", f"conversations/{ID}", "delete_conversation", None),
    ("POST", f"conversations/{ID}/recompile", "recompile_conversation", None),
    ("POST", f"conversations/{ID}/messages", "send_message", MessageCreateParams),
]
