"""A moderator's tools: hiding a line, and muting a player."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from regulars.errors import Problem
from regulars.memory.company.deeds import doers_of
from regulars.memory.participants import is_player
from regulars.memory.privacy.entries import StoredEntry
from regulars.memory.privacy.purge import Span, in_steps
from regulars.memory.records.standing import with_reason_text
from regulars.memory.screening.answers import ANSWERED_WITHIN, Answers
from regulars.memory.screening.marks import Body, with_reason, without_reasons
from regulars.postgres import moderation as store
from regulars.postgres.database import Connection, Database
from regulars.postgres.letta import conversations, links
from regulars.postgres.notes.changes import Change
from regulars.postgres.notes.history import lines_by_ref
from regulars.postgres.npcs import raise_epoch
from regulars.postgres.privacy import journal
from regulars.postgres.records import records
from regulars.services.screening.revision import revise
from regulars.services.screening.screening import Screening

Edit = Callable[[StoredEntry], Body]


@dataclass(frozen=True, slots=True)
class Muted:
    id: str
    muted: bool
    lines: int  # Those of their earlier lines that this withheld, or gave back.


@dataclass(frozen=True, slots=True)
class Mute:
    id: str
    since: float


@dataclass(frozen=True, slots=True)
class MuteList:
    mutes: list[Mute]


async def hide(database: Database, game: str, npc: str, ref: int, hidden: bool) -> None:
    """Hide a line, or show it again. Showing also frees a line said while muted, or in answer to a withheld one."""
    if hidden:
        await edit_line(database, game, npc, ref, lambda body: with_reason(body, "hidden"))
    else:
        await edit_line(database, game, npc, ref, lambda body: without_reasons(body, "hidden", "muted", "answer"))


async def mute(database: Database, screening: Screening, game: str, player: str, muted: bool) -> Muted:
    """Withhold all of a player's chat, or give back what they said before they were muted."""
    if not is_player(player):
        raise Problem("bad_request", "Only a player can be muted. To silence an NPC, hide its lines.")

    def edit(line: StoredEntry) -> Body:
        if (line.participant, line.type) != (player, "chat"):
            return line.body
        return with_reason(line.body, "speaker_muted") if muted else without_reasons(line.body, "speaker_muted")

    async with database.connection() as connection:
        if not muted:  # What they said while muted must be marked as such before the mute goes.
            for npc, spans in (await store.stays_of(connection, game, player)).items():
                for server, last_turn in {span.server: span.last_turn for span in sorted(spans)}.items():
                    await screening.catch_up(connection, game, npc, server, last_turn)
        await store.set_muted(connection, game, player, muted)
        stays = await store.stays_of(connection, game, player)
    changed = [
        await database.atomically(partial(_edit_lines, game, npc, step, edit))
        for npc, spans in stays.items()
        for step in in_steps(spans)
    ]
    return Muted(player, muted, sum(changed))


async def list_mutes(database: Database, game: str) -> MuteList:
    return MuteList([Mute(*each) for each in (await database.call(store.mutes, game)).items()])


async def edit_line(database: Database, game: str, npc: str, ref: int, edit: Callable[[Body], Body]) -> None:
    line = (await database.call(journal.entries_by_ref, game, npc, [ref])).get(ref)
    if line is None or not line.is_line:
        raise Problem("unknown_line", f"The journal of {npc} has no chat or action with the ref {ref}.", 404)
    spans = [Span(line.server, line.turn, line.turn)]
    await database.atomically(
        partial(_edit_lines, game, npc, spans, lambda each: edit(each.body) if each.ref == ref else each.body)
    )


async def _edit_lines(game: str, npc: str, spans: Sequence[Span], edit: Edit, connection: Connection) -> int:
    """Change the marks of the lines in the spans, and of the NPC's answers to them. Return how many `edit` changed."""
    with_answers = [span._replace(last_turn=span.last_turn + ANSWERED_WITHIN) for span in spans]
    read = partial(journal.entries_in, connection, game, npc, with_answers, player="")
    if changes_memory := any(("withheld" in line.body) != ("withheld" in edit(line)) for line in await read()):
        await raise_epoch(connection, game, npc)  # So that no reply which has read them is recorded.
    change = await Change.begin(connection, game, npc)
    lines = sorted((each for each in await read() if each.is_line), key=lambda line: (line.server, line.turn))
    edited = [replace(line, body=edit(line)) for line in lines]
    was, now = _answers(lines), _answers(edited)
    await _revise_reasons(change, [after for line, after in zip(lines, edited, strict=True) if line != after])
    await revise(change, [(line, _as_answer(after, was, now)) for line, after in zip(lines, edited, strict=True)])
    if changes_memory:
        await links.forget(connection, game, [npc], "", everywhere=True)
        await conversations.close(connection, game, [npc])
    return sum(line != after for line, after in zip(lines, edited, strict=True))


async def _revise_reasons(change: Change, edited: Sequence[StoredEntry]) -> None:
    """Blank or restore an action's text where its doers' records quote it as a reason for their standing."""
    connection, game, npc = change.where
    for entry in (each for each in edited if "standing" in each.body):
        (line,) = await lines_by_ref(connection, game, npc, [entry.ref], as_posted=True)
        text = "" if "withheld" in entry.body else line.text
        found = await records.lock_records(connection, game, {(npc, doer): () for doer in doers_of([line])})
        for record in found.values():
            record.deeds = with_reason_text(record.deeds, line.at, entry.body["standing"], text)
        await records.save_records(connection, game, found)


def _as_answer(line: StoredEntry, were_answers: set[int], are_answers: set[int]) -> StoredEntry:
    if (line.ref in were_answers) == (line.ref in are_answers):
        return line
    mark = with_reason if line.ref in are_answers else without_reasons
    return replace(line, body=mark(line.body, "answer"))


def _answers(lines: Sequence[StoredEntry]) -> set[int]:
    """Return the refs of the NPCs' answers to withheld lines."""
    refs: set[int] = set()
    for _, own in groupby(lines, lambda line: line.server):
        answers, chat = Answers(), (line for line in own if line.type == "chat")
        refs.update(line.ref for line in chat if answers.is_to_withheld(line.turn, line.participant or "", line.body))
    return refs
