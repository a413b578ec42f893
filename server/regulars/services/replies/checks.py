"""For `regulars doctor`: can each NPC's voice speak? It is asked about a made-up line, so no chat is sent."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from regulars.memory.npcs import NpcSettings
from regulars.memory.voice.interfaces import Model, Skipped
from regulars.postgres.replies import replies as store
from regulars.services.jobs import Check
from regulars.services.letta.sync import LettaSync
from regulars.services.replies.reply import Replies

Trial = Callable[[str], Awaitable[Check]]

_DROPS_TOOLS = "For actions, use a model whose chat template has tools."


async def check_voices(replies: Replies, game: str) -> list[Check]:
    async with replies.database.connection() as connection:
        spent, voiced = await store.spent(connection, game), await store.voiced(connection, game)
    checks: list[Check] = []
    trials: dict[tuple[str | None, ...], tuple[str, Trial]] = {}  # One for each model or adopted agent.
    speakers = replies.speakers
    for npc, settings in voiced:
        link = settings.letta
        try:
            speakers.choose(settings, (link and link.server_id) or "")
        except Skipped as skipped:
            checks.append(Check(f"Voice of {npc}", False, "It cannot speak.", str(skipped)))
            continue
        if settings.voice == "letta" and link and speakers.sync:
            trials.setdefault((link.agent_id, link.model), (npc, partial(_letta, speakers.sync, game, npc, settings)))
        else:
            model, name = speakers.model_of(settings)
            trials.setdefault((name,), (npc, partial(_model, model, name)))
    if trials and speakers.model and any(settings.voice == "model" for _, settings in voiced):
        await speakers.model.load()  # Outside the time limit.
    checks += await asyncio.gather(*(_in_time(f"Voice of {npc}", each, replies) for npc, each in trials.values()))
    if replies.daily_budget and spent >= replies.daily_budget:
        finding = f"The game has had its {replies.daily_budget} replies for today."
        return [*checks, Check("Replies", False, finding, "Raise REGULARS_REPLIES_PER_DAY, or wait for midnight UTC.")]
    return [*checks, Check("Replies", True, f"NPCs with a voice: {len(voiced)}. Replies today: {spent}.")]


async def _in_time(name: str, trial: Trial, replies: Replies) -> Check:
    try:
        async with asyncio.timeout(replies.timeout_s):
            return await trial(name)
    except TimeoutError:
        fix = "Choose a faster model. If it was only loading, run this again."
        return Check(name, False, f"It did not answer a test line in {replies.timeout_s:g} s.", fix)
    except Skipped as skipped:
        return Check(name, False, "It did not answer a test line.", str(skipped))


async def _model(model: Model, model_name: str, name: str) -> Check:
    match await model.test(model_name):
        case "called":
            return Check(name, True, f"{model_name} answered a test line and chose the action on offer.")
        case "unused":
            finding = f"{model_name} answered a test line, but did not call the tool that it was asked to."
            return Check(name, True, f"{finding} For actions, choose a larger model.")
        case "dropped":
            return Check(name, False, f"{model_name} speaks, but its server drops tools, and so actions.", _DROPS_TOOLS)


async def _letta(sync: LettaSync, game: str, npc: str, settings: NpcSettings, name: str) -> Check:
    agent, _ = await sync.current_agent(game, npc, settings)
    if agent is None:
        return Check(name, True, "It has no agent to ask yet.")
    conversation = await sync.letta.open_conversation(agent, "A test by regulars doctor")
    try:
        system = "This is a test of your connection."  # In place of the blocks, which hold chat.
        said = await sync.letta.say(agent, conversation, "Say hello.", lambda _: None, system)
    finally:
        await sync.letta.discard_conversation(conversation)
    said.require_words()
    return Check(name, True, "Its Letta agent answered a test line.")
