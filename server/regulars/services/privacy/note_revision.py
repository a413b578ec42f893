"""Applies the rules of memory/privacy/notes.py to stored notes, and to the notes that inherit from them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from regulars.memory.notes.note import Note
from regulars.memory.privacy import notes as rules
from regulars.memory.privacy.entries import Eraser, StoredEntry
from regulars.memory.privacy.notes import Origin, Verdict
from regulars.postgres.notes import compaction, rollback
from regulars.postgres.notes.changes import Change
from regulars.postgres.privacy import journal
from regulars.postgres.privacy import notes as store
from regulars.services.privacy.receipts import Changes


@dataclass(frozen=True, slots=True)
class NoteRevision:
    """One transaction's work on one NPC's notes."""

    change: Change
    eraser: Eraser
    changes: Changes

    async def forget(self, notes: Sequence[Note], model_runs: Collection[int]) -> None:
        """Delete, keep or remake each note.

        `model_runs` had the player's lines in view. Call this before those are deleted.
        """
        kept: dict[int, Note] = {}
        doomed: dict[int, Note] = {}
        remade: list[Note] = []
        lines: dict[int, StoredEntry] = {}
        while notes:
            lines |= await self._lines({ref for note in notes for ref in note.sources} - lines.keys())
            for note in notes:
                origin = Origin(
                    _cited(note, lines), note.run in model_runs, not doomed.keys().isdisjoint(note.inherits)
                )
                verdict = rules.verdict(self.eraser, note, origin)
                (kept if verdict is Verdict.KEEP else doomed)[note.id] = note
                remade += [note] * (verdict is Verdict.REMAKE)
            heirs = await rollback.heirs_of(self.change, [note.id for note in notes if note.id in doomed])
            notes = [each for each in heirs if each.id not in doomed]
        await self._keep([note for id, note in kept.items() if id not in doomed], lines)
        # Do not revive a superseded fact: the line that corrected it may be gone, and then it would stand for good.
        await rollback.delete_notes(self.change, doomed.values(), reviving=("repeated",))
        self.changes.notes_removed |= doomed.keys()
        on_others = (note for note in doomed.values() if note.subject not in (None, self.eraser.player))
        self.changes.lines_lost |= {ref for note in on_others for ref in note.sources if ref not in lines}
        await self._remake(remade, lines, model_runs)

    async def mask(self, notes: Sequence[Note], spared: Callable[[Note], Collection[str]]) -> list[Note]:
        """Take the player's names out of the notes and their heirs, and return all of those as they now are."""
        mentions, seen = self.eraser.mentions, dict[int, Note]()
        while notes and mentions:
            seen |= {note.id: rules.masked(mentions, note, spared(note)) for note in notes}
            changed = [seen[note.id] for note in notes if seen[note.id] != note]
            await store.rewrite(*self.change.where, changed)
            self.changes.notes_edited.update(note.id for note in changed)
            # A note that an earlier step masked is unchanged here, but a summary of it may still have the name.
            heirs = await rollback.heirs_of(self.change, [note.id for note in notes])
            notes = [each for each in heirs if each.id not in seen]
        return list(seen.values())

    async def meet(self, participants: Iterable[str]) -> None:
        """Look up who among these shares a name with the player."""
        self.eraser.add_namesakes((await compaction.names(*self.change.where, set(participants))).items())

    async def _lines(self, refs: Collection[int]) -> dict[int, StoredEntry]:
        return await journal.entries_by_ref(*self.change.where, refs)

    async def _keep(self, notes: Sequence[Note], lines: Mapping[int, StoredEntry]) -> None:
        eraser, mentions = self.eraser, self.eraser.mentions
        if naming := [note for note in notes if mentions and mentions.are_in(note.text)]:
            heard = (id for note in naming for each in note.hearings for id in each.audience)
            await self.meet([*heard, *(note.subject for note in naming if note.subject)])
        changed = [
            (note, after) for note in notes if (after := rules.without_them(eraser, note, _cited(note, lines))) != note
        ]
        await store.rewrite(*self.change.where, [after for _, after in changed], off_shelf_of=eraser.player)
        self.changes.notes_edited.update(note.id for note, after in changed if after.text != note.text)

    async def _remake(self, notes: Sequence[Note], lines: dict[int, StoredEntry], model_runs: Collection[int]) -> None:
        """Have the chat behind these notes compacted again.

        Actions are not, as their notes stay and would count deeds twice.
        """
        runs = {note.run for note in notes if note.run is not None and note.run in model_runs}
        refs = {ref for note in notes for ref in note.sources} | await store.chat_of_runs(*self.change.where, runs)
        lines = lines | await self._lines(refs - lines.keys())
        again = [
            line
            for ref in refs
            if (line := lines.get(ref)) and line.type == "chat" and line.run and not self.eraser.removes(line)
        ]
        await journal.shorten_runs(*self.change.where, (line.run for line in again))
        await rollback.make_pending(self.change, [line.ref for line in again], due=True)
        self.changes.runs_redone |= runs
        self.changes.lines_pending.update(line.ref for line in again)


def _cited(note: Note, lines: Mapping[int, StoredEntry]) -> list[StoredEntry]:
    return [lines[ref] for ref in note.sources if ref in lines]
