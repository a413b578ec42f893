"""Asks an NPC's voice to answer a line or greet a newcomer: once, however often and from whichever process."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass, replace

from regulars.errors import Problem
from regulars.memory.voice.conversations import Turn
from regulars.memory.voice.interfaces import Declined, OnText, Said, Skipped
from regulars.memory.voice.speech import name_of
from regulars.postgres.database import Database
from regulars.postgres.replies import history
from regulars.postgres.replies import replies as store
from regulars.postgres.replies.history import ReplyRecord
from regulars.postgres.replies.replies import Outdated
from regulars.services.recall.recall import Recall
from regulars.services.replies.answers import Concerned, Reply, earlier_reply, record
from regulars.services.replies.limits import count_for_asker, count_for_day
from regulars.services.replies.speakers import Speaker, Speakers
from regulars.services.replies.turns import Cue, ReplyInput, build_turn, read_question

TRIES = 3
POLL_S = 0.1
STORING_S = 5.0
_WORTH_A_WARNING = ("timeout", "unavailable", "misconfigured", "no_answer", "max_tokens")

log = logging.getLogger(__name__)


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
        trail = cue.new_record(game, npc, server)
        reply = await self._in_time(trail, cue, deadline, on_text)
        if not trail.is_repeat:
            with suppress(Problem):  # A child in distress gets the help text even if the database has just gone.
                await self.database.call(history.add, trail, reply.outcome, reply.detail)
        return reply

    async def _in_time(self, trail: ReplyRecord, cue: Cue, deadline: float, on_text: OnText) -> Reply:
        try:
            async with asyncio.timeout_at(deadline):
                return await self._under_lease(trail, cue, on_text)
        except Concerned as concerned:
            return concerned.help
        except TimeoutError:
            skipped = Skipped("timeout", f"The voice did not answer in {self.timeout_s:g} s.")
        except Skipped as error:
            skipped = error
        if skipped.reason in _WORTH_A_WARNING:
            log.warning("%r gave no reply: %s", trail.key.npc, skipped)
        return Reply.of_skip(skipped)

    async def _under_lease(self, trail: ReplyRecord, cue: Cue, on_text: OnText) -> Reply:
        """Answer under a lease.

        A second request for the same answer waits for the first, so that the voice is paid once.
        """
        key = trail.key
        while True:
            if lease := await self.database.call(store.claim, key, self.timeout_s + STORING_S):
                break
            await asyncio.sleep(POLL_S)
        try:
            earlier = await earlier_reply(self.database, key)
            trail.is_repeat = earlier is not None
            return earlier or await self._new_reply(trail, cue, on_text)
        finally:
            await self.database.call(store.release, key, lease)

    async def _new_reply(self, trail: ReplyRecord, cue: Cue, on_text: OnText) -> Reply:
        key, counted = trail.key, False
        for _ in range(TRIES):
            question = await read_question(self.database, self.recall.screening.lines, key, cue)
            settings = question.group.settings
            speaker = self.speakers.choose(settings, key.server)
            trail.voice, trail.model = settings.voice, self.speakers.model_name(settings)
            turn = await build_turn(self.recall, question)
            with suppress(Outdated):
                await self._count(question, for_asker=not counted)
                counted = True
                return await self._record_if_current(question, turn, await self._ask(speaker, turn, on_text, trail))
        raise Skipped("unavailable", "The NPC's memory kept changing while it answered.")

    async def _count(self, question: ReplyInput, for_asker: bool) -> None:
        group = question.group
        async with self.database.transaction() as connection:
            await store.require_epoch(connection, group.game, group.npc, group.server, group.epoch)
            if for_asker:
                await count_for_asker(connection, group, question.asker)
            await count_for_day(connection, group.game, self.daily_budget)

    async def _ask(self, speaker: Speaker, turn: Turn, on_text: OnText, trail: ReplyRecord) -> Said:
        trail.lines, trail.notes = turn.lines, turn.notes
        try:
            said = await speaker(turn, on_text)
        except Declined:  # Give the reply back to the daily budget, or an outage would use it up.
            await self.database.call(store.refund, turn.game)
            raise
        except Skipped as skipped:
            trail.usage = trail.usage.plus(skipped.usage)
            raise
        trail.usage = trail.usage.plus(said.usage)
        return said

    async def _record_if_current(self, question: ReplyInput, turn: Turn, said: Said) -> Reply:
        with suppress(Outdated):
            return await self._record(question, turn, said)
        # Someone was erased meanwhile. The answer still stands if all that the voice was told is still remembered.
        question = await read_question(self.database, self.recall.screening.lines, question.key, question.cue)
        again = await build_turn(self.recall, question)
        if said.saw_more or not again.covers(turn):
            raise Outdated
        listeners = replace(turn.listeners, present=turn.listeners.present & again.listeners.present)
        return await self._record(question, replace(again, listeners=listeners), said)

    async def _record(self, question: ReplyInput, turn: Turn, said: Said) -> Reply:
        name = name_of(turn.npc, question.group.settings)
        return await record(self.database, turn.game, question.pending(turn), name, said, turn.actions)
