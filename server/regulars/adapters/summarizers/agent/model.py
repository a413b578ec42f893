"""One call to the model, metered and traced, with every fault turned into a `SummarizerError`."""

from collections.abc import Sequence
from dataclasses import dataclass

from regulars.adapters.models import faults
from regulars.adapters.models.client import Completion, Json, ModelClient, Request, Tool
from regulars.adapters.models.faults import ModelError
from regulars.memory.notes.summarizing import Meter, SummarizerError
from regulars.memory.voice.actions import is_storable

MOST_TOKENS = 4096


@dataclass(frozen=True, slots=True)
class MeteredModel:
    client: ModelClient
    name: str

    async def ask(self, system: str, history: Sequence[Json], meter: Meter, tools: Sequence[Tool] = ()) -> Completion:
        """Call the model once. The compactor retries a failure, since it can wait without holding a lease."""
        call: Json = {}
        if meter.trace is not None:
            call["sent"] = None if history[-1]["role"] == "assistant" else history[-1]
            meter.trace.append(call)
        meter.calls += 1
        try:
            answer = await self.client.complete(Request(self.name, system, history, MOST_TOKENS, tools))
            meter.input_tokens += answer.usage.input
            meter.output_tokens += answer.usage.output
            meter.cached_tokens += answer.usage.cached
            if not is_storable([answer.raw, [each.arguments for each in answer.calls]]):
                raise self.client.error(faults.NOT_A_MODEL)
            call["received"] = answer.raw
            if answer.fault:
                raise self.client.error(answer.fault)
        except ModelError as error:
            if error.provider_said and is_storable(error.provider_said):
                call["error"] = error.provider_said[:2000]
            raise SummarizerError(str(error), outage=error.fault.outage, wait_s=error.wait_s) from None
        return answer
