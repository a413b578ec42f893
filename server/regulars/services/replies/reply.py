"""Answers a line, or greets a newcomer, once: however often and from wherever it is asked."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from regulars.memory.audience import Hearing
from regulars.memory.context.situation import Ask
from regulars.memory.events import Event, Who
from regulars.memory.journal import Line
from regulars.memory.participants import NPC_PREFIX, as_participant, is_player, nameless
from regulars.memory.voice.conversations import Turn
from regulars.memory.voice.exposure import Exposure
from regulars.memory.voice.interfaces import Declined, OnText, Said, Skip, Skipped
from regulars.memory.voice.speech import LONGEST_QUESTION, asking, fingerprint, greeting, name_of, spoken
from regulars.postgres.database import Connection, Database
from regulars.postgres.groups import GroupView, view_group
from regulars.postgres.journal import find_line
from regulars.postgres.replies import replies as store
from regulars.postgres.replies.replies import AnswerKey, Outdated
from regulars.services.ingest.ingest import apply_within
from regulars.services.jobs import Check
from regulars.services.recall.recall import Recall
from regulars.services.replies.speakers import Speaker, Speakers

# All the NPCs on a server together get this many answers from one NPC, so that their talk dies out.
NPC_ANSWERS, NPC_WINDOW_S = 3, 300.0
TRIES = 3
POLL_S = 0.1
STORING_S = 5.0

log = logging.getLogger(__name__)


class Cue(NamedTuple):
    """The id of a line that is in the journal, or of a greeting for `newcomer`."""

    id: str
    newcomer: str | None = None


@dataclass(frozen=True, slots=True)
class Reply:
    text: str | None = None
    skipped: Skip | None = None
    private: bool = False
    detail: str | None = None

    @classmethod
    def of(cls, answer: Line) -> "Reply":
        return cls(answer.text, private=answer.hearing.private_to is not None)


class _Scene(NamedTuple):
    group: GroupView
    asker: str
    line: Line | None


@dataclass(frozen=True, slots=True)
class Replies:
    database: Database
    recall: Recall
    speakers: Speakers
    timeout_s: float
    daily_budget: int

    def deadline(self) -> float:
        return asyncio.get_running_loop().time() + self.timeout_s

    async def answer(
        self, game: str, npc: str, server: str, cue: Cue, deadline: float, on_text: OnText = lambda _: None
    ) -> Reply:
        key = AnswerKey(game, npc, server, f"{'greeting' if cue.newcomer else 'reply'}-{fingerprint(cue.id)}")
        try:
            async with asyncio.timeout_at(deadline):
                return await self._once(key, cue, on_text)
        except TimeoutError:
            skipped = Skipped("timeout", f"The voice did not answer in {self.timeout_s:g} s.")
        except Skipped as error:
            skipped = error
        if skipped.reason in ("timeout", "unavailable", "misconfigured", "no_answer"):
            log.warning("%r gave no reply: %s", npc, skipped)
        return Reply(skipped=skipped.reason, detail=str(skipped))

    async def sweep(self) -> bool:
        async with self.database.connection() as connection:
            await store.sweep(connection)
        return False

    async def checks(self, game: str) -> list[Check]:
        async with self.database.connection() as connection:
            spent, voiced = await store.spent(connection, game), await store.voiced(connection, game)
        checks = []
        for npc, settings in voiced:
            try:
                self.speakers.choose(settings, (settings.letta and settings.letta.server_id) or "")
            except Skipped as skipped:
                checks.append(Check(f"Voice of {npc}", False, "It cannot speak.", str(skipped)))
        if self.daily_budget and spent >= self.daily_budget:
            fix = "Raise REGULARS_REPLIES_PER_DAY, or wait for midnight UTC."
            checks.append(Check("Replies", False, f"The game has had its {self.daily_budget} replies for today.", fix))
        return checks or [Check("Replies", True, f"NPCs with a voice: {len(voiced)}. Replies today: {spent}.")]

    async def _once(self, key: AnswerKey, cue: Cue, on_text: OnText) -> Reply:
        while True:
            async with self.database.connection() as connection:
                if lease := await store.claim(connection, key, self.timeout_s + STORING_S):
                    break
            await asyncio.sleep(POLL_S)
        try:
            async with self.database.connection() as connection:
                answer = await find_line(connection, *key)
            return Reply.of(answer or await self._afresh(key, cue, on_text))
        finally:
            async with self.database.connection() as connection:
                await store.release(connection, key, lease)

    async def _afresh(self, key: AnswerKey, cue: Cue, on_text: OnText) -> Line:
        counted = False
        for _ in range(TRIES):
            scene = await self._read_scene(key, cue)
            speaker = self.speakers.choose(scene.group.settings, key.server)
            turn = await self._turn(scene)
            with suppress(Outdated):
                await self._count(scene, against_asker=not counted)
                counted = True
                return await self._keep(key, cue, scene, turn, await self._ask(speaker, turn, on_text))
        raise Skipped("unavailable", "The NPC's memory kept changing while it answered.")

    async def _read_scene(self, key: AnswerKey, cue: Cue) -> _Scene:
        # The group first: its epoch must be no newer than anything else that is read.
        async with self.database.connection() as connection:
            group = await view_group(connection, key.game, key.npc, key.server)
            line = None if cue.newcomer else await find_line(connection, key.game, key.npc, key.server, cue.id)
        asker = line.speaker if line else cue.newcomer
        if asker is None:
            raise Skipped("erased", "No line has this id. It was erased, or the id belongs to another event.")
        if asker == as_participant(key.npc):
            raise Skipped("own_line", "An NPC does not answer itself.")
        return _Scene(group, asker, line)

    async def _count(self, scene: _Scene, against_asker: bool) -> None:
        group = scene.group
        async with self.database.transaction() as connection:
            await store.require_epoch(connection, group.game, group.npc, group.epoch)
            if against_asker:
                await _count_against(connection, group, scene.asker)
            if not await store.spend(connection, group.game, self.daily_budget):
                raise Skipped("over_budget", f"The game has had its {self.daily_budget} replies for today.")

    async def _ask(self, speaker: Speaker, turn: Turn, on_text: OnText) -> Said:
        try:
            return await speaker(turn, on_text)
        except Declined:  # An outage must not use up the day.
            async with self.database.connection() as connection:
                await store.refund(connection, turn.game)
            raise

    async def _keep(self, key: AnswerKey, cue: Cue, scene: _Scene, turn: Turn, said: Said) -> Line:
        with suppress(Outdated):
            return await self._record(key, scene, turn, said.text)
        # Under session memory any player's quit is an erasure. One that took nothing from this turn need not cost it.
        scene = await self._read_scene(key, cue)
        again = await self._turn(scene)
        if said.saw_more or not set(turn.message.split("\n")) <= set(again.message.split("\n")):
            raise Outdated
        return await self._record(key, scene, replace(again, exposure=again.exposure | turn.exposure), said.text)

    async def _record(self, key: AnswerKey, scene: _Scene, turn: Turn, text: str) -> Line:
        group, asker, line = scene
        if not (text := spoken(text, name_of(key.npc, group.settings))):
            raise Skipped("no_answer", "The voice said nothing.")
        answer = Event("chat", max(group.now, line.at if line else 0), key.event_id, key.npc, text=text, to=asker)
        answer.people = (Who(as_participant(key.npc)),)
        answer.audience = line.hearing.audience if line else turn.listeners.present
        answer.private_to = min(turn.exposure.private_to, default=None)
        return await self.database.atomically(lambda connection: _append(connection, key, answer, turn.epoch))

    async def _turn(self, scene: _Scene) -> Turn:
        group, asker, line = scene
        ask = Ask(query=line.text[:LONGEST_QUESTION] if line else None, speaker=asker)
        context = await self.recall.brief(group.game, group.npc, group.server, ask)
        if not {asker, (line and line.hearing.private_to) or asker} <= context.listeners.present:
            raise Skipped("speaker_left", "They are not in the NPC's group.")
        who = context.participants.get(asker) or nameless(asker)
        message = asking(context.text, who, line) if line else greeting(context.text, who)
        heard = line.hearing if line else Hearing(context.listeners.present)
        exposure = Exposure.of_context(group.server, context) | Exposure.of(group.server, [heard], ())
        return Turn(group.game, group.npc, group.server, group.epoch, context.listeners, exposure, message)


async def _count_against(connection: Connection, group: GroupView, asker: str) -> None:
    game, npc, most = group.game, group.npc, group.settings.replies_per_minute
    if not is_player(asker):
        if not await store.count(connection, game, npc, NPC_PREFIX + group.server, NPC_ANSWERS, NPC_WINDOW_S):
            raise Skipped("npc_loop", "The NPC has answered other NPCs enough for now.")
    elif most and not await store.count(connection, game, npc, asker, most, 60):
        raise Skipped("rate_limited", f"This player has had {most} replies in a minute.")


async def _append(connection: Connection, key: AnswerKey, answer: Event, epoch: int) -> Line:
    await apply_within(connection, key.game, key.server, [answer])
    await store.require_epoch(connection, key.game, key.npc, epoch)
    if (stored := await find_line(connection, *key)) is None:
        raise Skipped("erased", "This was answered before, and the answer was erased.")
    return stored
