"""What an admin does with an NPC's link to Letta."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from asyncpg import Record

from regulars.errors import Problem
from regulars.files.text import TextFile
from regulars.memory.npcs import LettaLink
from regulars.memory.voice.blocks import Mode, mode_of
from regulars.memory.voice.interfaces import Form, Gone, Skipped
from regulars.memory.voice.speech import instructions
from regulars.postgres.database import Database
from regulars.postgres.groups import parse_settings
from regulars.postgres.letta import links as store
from regulars.services.jobs import Check
from regulars.services.letta.blocks import contents_for
from regulars.services.letta.sync import LettaSync
from regulars.services.npcs import change_settings_within, read_settings
from regulars.services.recall.context import Contexts
from regulars.services.transfer.importing import Imported, ImportOptions, import_file

MEMBERS = "group_members"
WORRYING_LAG_S = 60.0
SET_THE_URL = "Set REGULARS_LETTA_URL to https://api.letta.com, or to your App Server's ws:// address."


@dataclass(slots=True)
class ConversationCounts:
    open: int
    to_discard: int
    kept_by_letta: int


@dataclass(slots=True)
class LinkStatus:
    npc_id: str
    linked: bool  # False while the blocks of an unlinked NPC are still to be removed.
    form: Form | None
    agent_id: str | None
    adopted: bool
    mode: Mode
    server_id: str | None  # Whose people the blocks hold.
    up_to_date: bool
    lag_s: float
    synced_at: float | None
    problem: str | None
    conversations: ConversationCounts
    warnings: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Unlinked:
    npc_id: str
    agent_id: str | None  # It stays in Letta.
    finished: bool  # False if Letta could not be reached. The worker then removes the blocks when it can.


@dataclass(slots=True)
class BlockPreview:
    mode: Mode
    instructions: str
    blocks: dict[str, str]


@dataclass(frozen=True, slots=True)
class LettaLinks:
    database: Database
    contexts: Contexts
    sync: LettaSync | None

    async def link(self, game: str, npc: str, wanted: LettaLink) -> LinkStatus:
        """Link an NPC to an agent. If the agent cannot be adopted, nothing changes."""
        sync = self._require_letta()
        if bool(wanted.agent_id) == bool(wanted.model):
            raise Problem("bad_request", "Give either an agent to adopt or the model of a new one.")
        if wanted.agent_id:
            await self._require_free(game, npc, wanted.agent_id)
        with _as_problem():
            found = await (sync.letta.inspect_agent(wanted.agent_id) if wanted.agent_id else sync.letta.inspect())
        await self._set(game, npc, wanted)
        with suppress(Skipped):  # The status reports the failure.
            await sync.sync_now(game, npc)
        status = await self.status(game, npc)
        status.warnings += found.warnings
        return status

    async def unlink(self, game: str, npc: str) -> Unlinked:
        before = await self.status(game, npc)
        await self._set(game, npc, None)
        if self.sync:
            with suppress(Skipped):
                await self.sync.sync_now(game, npc)
        return Unlinked(npc, before.agent_id, finished=not await self.statuses(game, npc))

    async def status(self, game: str, npc: str) -> LinkStatus:
        if not (found := await self.statuses(game, npc)):
            raise Problem("not_linked", f"The NPC {npc} is not linked to Letta. Run `regulars letta link`.", 404)
        return found[0]

    async def statuses(self, game: str, npc: str | None = None) -> list[LinkStatus]:
        """Report on links from the database alone, so that it works while Letta is down."""
        return [self._status(row) for row in await self.database.call(store.statuses, self._has_blocks, game, npc)]

    async def preview(self, game: str, npc: str) -> BlockPreview:
        """Return the blocks that would be sent now, whether or not the NPC is linked."""
        async with self.database.connection() as connection:
            settings = await read_settings(connection, game, npc)
            servers = (await store.look(connection, game, npc, self._has_blocks)).live_servers
        linked = await self.statuses(game, npc)
        mode = linked[0].mode if linked else self._mode(servers, settings.letta)
        contents = await contents_for(
            self.contexts, game, npc, servers, not (settings.letta and settings.letta.restricted)
        )
        blocks = {} if mode == "no_blocks" else contents.values
        adopted = bool(settings.letta and settings.letta.agent_id)
        return BlockPreview(mode, instructions(npc, settings, adopted), blocks)

    async def import_notes(self, game: str, npc: str, agent: str) -> Imported:
        """Import notes from the block in which home-made bridges keep their players. The block is left as it is."""
        if (remote := self._require_letta().blocks) is None:
            raise Problem("no_blocks", "An App Server's agents have no blocks. Use `regulars import` on a file.", 409)
        await self._require_free(game, npc, agent)
        with _as_problem():
            blocks = {block.label: block.value for block in await remote.read_blocks(agent)}
        if MEMBERS not in blocks:
            raise Problem("no_block", f"The agent {agent} has no {MEMBERS} block to import.", 404)
        file = TextFile.of(blocks[MEMBERS].encode(errors="replace"), f"the {MEMBERS} block")
        return await import_file(self.database, game, file, ImportOptions(npc=npc))

    async def checks(self, game: str) -> list[Check]:
        statuses = await self.statuses(game)
        if self.sync is None:
            if statuses:
                return [Check("Letta", False, f"{statuses[0].npc_id} is linked, but there is no Letta.", SET_THE_URL)]
            return [Check("Letta", True, "Not in use.")]
        try:
            found = await self.sync.letta.inspect()
        except Skipped as failure:
            return [Check("Letta", False, "It cannot be used.", str(failure))]
        reached = Check("Letta", True, " ".join([f"{found.name} answers.", *found.warnings]))
        return [reached, *[await _check_link(self.sync, status) for status in statuses]]

    @property
    def _has_blocks(self) -> bool:
        return self.sync is None or self.sync.blocks is not None

    def _require_letta(self) -> LettaSync:
        if self.sync is None:
            raise Problem("no_letta", SET_THE_URL, 409)
        return self.sync

    async def _require_free(self, game: str, npc: str, agent: str) -> None:
        if await self.database.call(store.holder_of, agent) not in (None, (game, npc)):
            raise Problem("agent_taken", f"The agent {agent} belongs to another NPC. Unlink that one first.", 409)

    async def _set(self, game: str, npc: str, wanted: LettaLink | None) -> None:
        """Set or clear the link. The NPC's voice follows it, unless that is `model`."""
        changes: dict[str, Any] = {"letta": wanted and wanted.model_dump(exclude_defaults=True)}
        async with self.database.transaction() as connection:
            if (await read_settings(connection, game, npc)).voice != "model":
                changes["voice"] = "letta" if wanted else None
            await change_settings_within(connection, game, npc, changes)

    def _mode(self, live_servers: list[str], link: LettaLink | None) -> Mode:
        return mode_of(live_servers, bool(link and link.server_id)) if self._has_blocks else "no_blocks"

    def _status(self, row: Record) -> LinkStatus:
        link, servers = parse_settings(row["settings"]).letta, row["servers"]
        return LinkStatus(
            npc_id=row["npc"],
            linked=link is not None,
            form=self.sync.letta.form if self.sync else None,
            agent_id=row["agent"] or (link.agent_id if link else None),
            adopted=bool(link and link.agent_id),
            mode="no_blocks" if row["needs_no_blocks"] else self._mode(servers, link),
            server_id=servers[0] if len(servers) == 1 else None,
            up_to_date=row["up_to_date"],
            lag_s=round(row["lag_s"], 1),
            synced_at=row["synced_at"],
            problem=row["problem"] if self.sync else SET_THE_URL,
            conversations=ConversationCounts(row["open"], row["to_discard"], row["kept"]),
        )


async def _check_link(sync: LettaSync, status: LinkStatus) -> Check:
    name = f"Letta link of {status.npc_id}"
    if status.problem:
        return Check(name, False, "Its last sync failed.", status.problem)
    if status.lag_s > WORRYING_LAG_S:
        return Check(name, False, f"It is {status.lag_s:.0f} s behind.", "Run `regulars serve` or `regulars worker`.")
    if status.agent_id is None:
        return Check(name, True, "Its agent will be made by the worker, or at the first reply.")
    try:
        found = await sync.letta.inspect_agent(status.agent_id)
    except Skipped as failure:
        return Check(name, False, "Its agent cannot be used.", str(failure))
    return Check(name, True, " ".join([f"Its agent is {found.name}.", *found.warnings]))


@contextmanager
def _as_problem() -> Iterator[None]:
    try:
        yield
    except Gone as gone:
        raise Problem("no_agent", f"{gone} Check its id, and that LETTA_API_KEY is of its project.", 404) from None
    except Skipped as failure:
        if failure.reason == "misconfigured":
            raise Problem("letta_misconfigured", str(failure), 409) from None
        raise Problem("letta_unavailable", str(failure), 503, retry_after=5) from None
