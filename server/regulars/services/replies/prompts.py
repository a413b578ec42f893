"""A reply in two steps, for a game that calls a model itself, such as Roblox's TextGenerator.

It costs the service's owner nothing, so it does not count against the day. The other rules are those of any reply.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from regulars.memory.voice.actions import Action, written_schema
from regulars.memory.voice.conversations import PendingAnswer
from regulars.memory.voice.interfaces import Said, Skipped
from regulars.memory.voice.speech import instructions, most_tokens, name_of, read_answer, with_actions
from regulars.postgres.database import Database
from regulars.postgres.replies import history
from regulars.postgres.replies.replies import AnswerKey, Outdated, require_epoch
from regulars.services.npcs import read_settings
from regulars.services.recall.recall import Recall
from regulars.services.replies.answers import Concerned, Reply, earlier_reply, record
from regulars.services.replies.limits import count_for_asker
from regulars.services.replies.turns import Cue, build_turn, read_question

_ERASED = Reply(skipped="erased", detail="Part of the NPC's memory was erased meanwhile. Ask for a new prompt.")
_UNANSWERED = Reply(skipped="no_answer", detail="The game has not sent what its model said.")


class GamePrompt(NamedTuple):
    system: str
    message: str
    schema: str | None
    max_tokens: int
    pending: PendingAnswer


@dataclass(frozen=True, slots=True)
class Prompts:
    database: Database
    recall: Recall

    async def prompt(self, game: str, npc: str, server: str, cue: Cue) -> GamePrompt | Reply:
        """Build a prompt for the game's own model, or return a `Reply` for a cue that was already answered or is
        skipped.
        """
        trail = cue.new_record(game, npc, server)
        if earlier := await earlier_reply(self.database, trail.key):
            return earlier
        trail.voice = "game"
        made = await self._make(trail, cue)
        so_far = made if isinstance(made, Reply) else _UNANSWERED
        async with self.database.connection() as connection:
            await history.withdraw_no_voice(connection, trail)
            id = await history.add(connection, trail, so_far.outcome, so_far.detail)
        return made if isinstance(made, Reply) else made._replace(pending=replace(made.pending, record=id))

    async def _make(self, trail: history.ReplyRecord, cue: Cue) -> GamePrompt | Reply:
        game, npc, *_ = key = trail.key
        try:
            question = await read_question(self.database, self.recall.screening.lines, key, cue)
            turn = await build_turn(self.recall, question)
            async with self.database.transaction() as connection:
                await require_epoch(connection, game, npc, turn.server, turn.epoch)
                await count_for_asker(connection, question.group, question.asker)
        except Concerned as concerned:
            return concerned.help
        except Skipped as skipped:
            return Reply.of_skip(skipped)
        except Outdated:
            return _ERASED
        trail.lines, trail.notes = turn.lines, turn.notes
        system, message = instructions(npc, question.group.settings), with_actions(turn.message, cue.actions)
        schema = written_schema(cue.actions) if cue.actions else None
        return GamePrompt(system, message, schema, most_tokens(cue.actions), question.pending(turn))

    async def answer(self, game: str, pending: PendingAnswer, text: str, offered: Sequence[Action]) -> Reply:
        key = AnswerKey(game, pending.npc, pending.server, pending.id)
        if earlier := await earlier_reply(self.database, key):
            return earlier
        reply = await self._store(game, pending, text, offered)
        await self.database.call(history.complete, key, pending.record, reply.outcome, reply.detail)
        return reply

    async def _store(self, game: str, pending: PendingAnswer, text: str, offered: Sequence[Action]) -> Reply:
        name = name_of(pending.npc, await self.database.call(read_settings, game, pending.npc))
        try:
            return await record(self.database, game, pending, name, read_answer(Said(text), offered), offered)
        except Skipped as skipped:
            return Reply.of_skip(skipped)
        except Outdated:
            return _ERASED
