"""Replies and Letta, as the rest of the service sees them."""

from dataclasses import dataclass

from regulars.postgres.replies.replies import sweep
from regulars.services.jobs import Check, Job
from regulars.services.letta.links import LettaLinks
from regulars.services.letta.sync import LettaSync
from regulars.services.letta.talk import LettaTalk
from regulars.services.replies.checks import check_voices
from regulars.services.replies.prompts import Prompts
from regulars.services.replies.reply import Replies

PASSES_AT_ONCE = 4


@dataclass(frozen=True, slots=True)
class Voices:
    replies: Replies
    prompts: Prompts
    links: LettaLinks
    sync: LettaSync | None
    talk: LettaTalk | None

    async def load(self) -> None:
        """Load the voice's SDK now, in a process that is going to speak."""
        if model := self.replies.speakers.model:
            await model.load()

    def jobs(self) -> list[Job]:
        jobs = [Job("Clearing reply limits", lambda: self.replies.database.call(sweep), idle_s=60)]
        if self.sync and self.talk:
            jobs += [
                Job("Watching Letta links", self.sync.notice, idle_s=0.5),
                Job("Syncing with Letta", self.sync.step, idle_s=0.5, copies=PASSES_AT_ONCE),
                Job("Discarding Letta conversations", self.talk.discard_one),
            ]
        return jobs

    async def checks(self, game: str) -> list[Check]:
        return [*await self.links.checks(game), *await check_voices(self.replies, game)]
