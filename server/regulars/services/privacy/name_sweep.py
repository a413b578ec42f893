"""The last part of an erasure: a distinctive name, and the UserId, go from the scenes that the player missed."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial

from regulars.memory.notes.note import Note
from regulars.memory.participants import NPC_PREFIX
from regulars.memory.privacy import records as record_rules
from regulars.memory.privacy.entries import Eraser, StoredEntry
from regulars.memory.privacy.mentions import Mentions, name_key
from regulars.memory.privacy.notes import left_to_an_admin
from regulars.memory.privacy.ordinary_words import is_function_word
from regulars.memory.privacy.purge import SPANS_A_STEP, Span, in_steps
from regulars.postgres.admin.npc_jobs import replace_name
from regulars.postgres.database import Connection
from regulars.postgres.notes.changes import Change
from regulars.postgres.notes.shelves import notes_by_id
from regulars.postgres.privacy import journal, name_search
from regulars.postgres.privacy import notes as note_store
from regulars.postgres.privacy.purges import Forgetting
from regulars.postgres.records import news, records
from regulars.services.privacy.letta_erasure import forget_in_letta
from regulars.services.privacy.note_revision import NoteRevision
from regulars.services.privacy.purging import (
    NOTES_A_STEP,
    Transact,
    change_groups,
    mask_notes_of,
    mask_status,
    portions,
)
from regulars.services.privacy.receipts import Changes, StillNamed


@dataclass(slots=True)
class NameSweep:
    game: str
    mentions: Mentions
    changes: Changes
    _shared: set[str] = field(default_factory=set)  # The keys of names that someone else has too.
    _met: set[str] = field(default_factory=set)  # The NPCs that knew the player.
    _edited: set[str] = field(default_factory=set)  # The NPCs in whose memory the name was masked.

    async def run(self, transact: Transact) -> None:
        self._met = set(self.changes.npcs)
        await transact(self._read_npcs)
        await transact(self._mask_news)
        sought = {*self.mentions.keys - self._unclear, *filter(None, [self.mentions.id_in_text])}
        # Where the NPC knew them, an admin or the game may plainly mean them by a name that is also a word.
        plain = {key for key in self.mentions.ordinary - self._shared if not is_function_word(key)}
        if not (sought or plain):
            return
        notes = await transact(lambda connection: name_search.notes_naming(connection, self.game, sought, plain))
        for npc, ids in notes.items():
            for some in portions(ids, NOTES_A_STEP):
                await transact(partial(self._mask_notes, npc, some))
        owners = await transact(
            lambda connection: name_search.records_naming(connection, self.game, self.mentions, sought | plain)
        )
        for some_owners in portions(owners, NOTES_A_STEP):
            await transact(partial(self._mask_records, some_owners))
        if sought:
            await self._mask_npc_names(transact, sought)
            await self._mask_journals(transact, sought)
            await self._mask_descriptions(transact, sought)
        for npc in sorted(self._edited):
            await transact(partial(self._drop_copies, npc))

    @property
    def _unclear(self) -> set[str]:
        return self._shared | self.mentions.ordinary

    def _spared_in_vouched(self, npc: str) -> set[str]:
        return self._shared if npc in self._met else self._unclear

    def _eraser(self, npc: str) -> Eraser:
        return Eraser(npc, self.mentions.player, self.mentions)

    async def _read_npcs(self, connection: Connection) -> None:
        """Find who else has one of the names, and report the developer's own texts that have one."""
        mentions = self.mentions
        npcs = await name_search.npc_texts(connection, self.game, [*mentions.keys, mentions.player])
        if mentions.names:
            self._shared = await name_search.shared_names(connection, self.game, mentions.player, mentions.names)
        self._shared |= mentions.keys & {name_key(name) for each in npcs for name in (each.npc, each.name) if name}
        self.changes.has_namesake = bool(self._shared - mentions.ordinary)
        for npc, name, persona in npcs:
            if self._still_in_key(npc) or self._still_names(name or ""):
                self.changes.still_named.add(StillNamed(npc, "npc", ""))
            if self._still_names(persona):
                self.changes.still_named.add(StillNamed(npc, "persona", ""))
        for npc, title, text in await name_search.game_lore(connection, self.game):
            if self._still_names(text) or self._still_in_key(title):
                self.changes.still_named.add(StillNamed(npc, "lore", title))

    async def _mask_news(self, connection: Connection) -> None:
        player = self.mentions.player
        self.changes.news_removed = await news.delete_news_about(connection, self.game, player)
        texts = await name_search.news_on_others(connection, self.game, player)
        masked = {key: self.mentions.out_of_text(text, self._unclear) for key, text in texts.items()}
        changed = [key for key in texts if masked[key] != texts[key]]
        for key in changed:
            await name_search.rewrite_news(connection, self.game, *key, masked[key])
        await news.refresh_blocks(connection, self.game, {npc for npc, _ in changed})
        self.changes.news_edited = len(changed)

    async def _mask_records(self, owners: Sequence[tuple[str, str]], connection: Connection) -> None:
        others = [owner for owner in owners if owner[1] != self.mentions.player]
        before = await records.lock_records(connection, self.game, dict.fromkeys(others, ()))
        after = {
            owner: record_rules.masked(self.mentions, record, self._spared_in_vouched(owner[0]))
            for owner, record in before.items()
        }
        changed = {owner: record for owner, record in after.items() if record != before[owner] or not record}
        await records.save_records(connection, self.game, changed)
        edited = [owner for owner, record in changed.items() if record]
        self.changes.records_edited.update(edited)
        self._edited.update(npc for npc, _ in edited)
        for (npc, owner), record in after.items():
            if any(map(self._still_in_key, record.current_keys())):
                self.changes.still_named.add(StillNamed(npc, "record", owner))

    async def _mask_notes(self, npc: str, ids: Sequence[int], connection: Connection) -> None:
        def spared(note: Note) -> Collection[str]:
            return self._spared_in_vouched(npc) if note.run is None else self._unclear

        revision = NoteRevision(await Change.begin(connection, self.game, npc), self._eraser(npc), self.changes)
        found = await notes_by_id(connection, self.game, npc, ids)
        notes = await revision.mask([note for note in found if note.subject != self.mentions.player], spared)
        for note in notes:
            if note.id in self.changes.notes_edited:
                self._edited.add(npc)
        named = [
            note for note in notes if self._still_names(note.text) or self._still_in_key(note.details.get("title", ""))
        ]
        await note_store.rewrite(connection, self.game, npc, [left_to_an_admin(note) for note in named])
        for note in named:
            if note.ended is None:
                self.changes.still_named.add(StillNamed(npc, "lore" if note.kind == "lore" else "note", str(note.id)))
        # A milestone's line can outlive its group, and with that its place in the search index.
        refs = {ref for note in notes if note.kind == "milestone" for ref in note.sources}
        await self._mask_entries(
            revision, list((await journal.entries_by_ref(connection, self.game, npc, refs)).values())
        )

    async def _mask_npc_names(self, transact: Transact, sought: Collection[str]) -> None:
        """Mask names such as "Kevlar99's Wolf". They are listed too, because the game may send them again."""
        holders = defaultdict[str, set[str]](set)
        for npc, participant, name in await transact(
            lambda connection: name_search.npc_names(connection, self.game, self.mentions, sought)
        ):
            bearer = participant.removeprefix(NPC_PREFIX)
            if self._still_names(name) or self._still_in_key(bearer):
                self.changes.still_named.add(StillNamed(bearer, "npc", ""))
                holders[name] |= {npc, bearer}
        for name, npcs in holders.items():
            if (masked := self.mentions.out_of_text(name, self._unclear)) != name:
                await transact(partial(replace_name, game=self.game, npcs=sorted(npcs), old=name, new=masked))
                self._edited |= npcs

    async def _mask_journals(self, transact: Transact, sought: Collection[str]) -> None:
        found = await transact(lambda connection: name_search.spans_naming(connection, self.game, sought))
        for npc, spans in sorted(found.items()):
            for step in in_steps(spans):
                await transact(partial(self._mask_spans, npc, step, name_search.like(sought)))

    async def _mask_descriptions(self, transact: Transact, sought: Collection[str]) -> None:
        statuses = await transact(lambda connection: name_search.statuses_naming(connection, self.game, sought))
        for npc, servers in statuses.items():
            for some in portions(servers, SPANS_A_STEP):
                await transact(partial(self._mask_statuses, npc, some))
        for each in await transact(
            lambda connection: name_search.appearances_naming(connection, self.game, self.mentions, sought)
        ):
            if (masked := self.mentions.out_of_text(each.text, self._unclear)) != each.text:
                await transact(partial(name_search.rewrite_appearance, game=self.game, old=each, text=masked))
                self._edited.add(each.npc)

    async def _drop_copies(self, npc: str, connection: Connection) -> None:
        """Drop the traces and Letta's copies, which hold what a model was shown, with the name in it."""
        await note_store.drop_traces(connection, self.game, [npc])
        letta = await forget_in_letta(connection, self.game, [Forgetting(npc, self.mentions.player, "erasure")])
        self.changes.letta.setdefault(npc, letta[npc])

    async def _mask_spans(self, npc: str, spans: Sequence[Span], like: Sequence[str], connection: Connection) -> None:
        player, eraser = self.mentions.player, self._eraser(npc)
        entries = await journal.entries_in(connection, self.game, npc, spans, player, like)
        # Read again under the lock, and only the few that have the name.
        if refs := [each.ref for each in entries if eraser.masked(each, self._unclear) != each or self._in_text(each)]:
            revision = NoteRevision(await Change.begin(connection, self.game, npc), eraser, self.changes)
            fresh = await journal.entries_by_ref(connection, self.game, npc, refs)
            await self._mask_entries(revision, list(fresh.values()))

    async def _mask_entries(self, revision: NoteRevision, entries: Sequence[StoredEntry]) -> None:
        eraser, connection = revision.eraser, revision.change.connection
        masked = [(each, eraser.masked(each, self._unclear)) for each in entries if not eraser.removes(each)]
        edited = [after for each, after in masked if after != each]
        await mask_notes_of(revision, edited, self._unclear)
        await journal.change_entries(connection, self.game, eraser.npc, [], edited)
        self.changes.entries_edited.update(each.ref for each in edited)
        if edited:
            self._edited.add(eraser.npc)
        left = (after for _, after in masked if self._in_text(after))
        self.changes.still_named.update(StillNamed(eraser.npc, "entry", str(each.ref)) for each in left)

    async def _mask_statuses(self, npc: str, servers: Sequence[str], connection: Connection) -> None:
        edit = partial(mask_status, self._eraser(npc), spared=self._unclear)
        await change_groups(connection, self.game, npc, self.mentions.player, servers, edit)

    def _in_text(self, entry: StoredEntry) -> bool:
        return self.mentions.could_be_in(entry.body.get("text", ""), self._unclear)

    def _still_in_key(self, key: str) -> bool:
        return self.mentions.are_in_key(key, self._unclear)

    def _still_names(self, text: str) -> bool:
        return self.mentions.could_be_in(text, self._unclear)
