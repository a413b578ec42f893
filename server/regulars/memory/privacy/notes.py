"""What forgetting a player does to each note. One that cannot hold anything of theirs stays, with no gap."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from enum import Enum
from typing import Any, NamedTuple, cast

from regulars.memory.notes.details import Details
from regulars.memory.notes.note import Note, digest
from regulars.memory.notes.reflection import STORY_KINDS
from regulars.memory.participants import as_participant, is_player
from regulars.memory.privacy.entries import Eraser, StoredEntry
from regulars.memory.privacy.mentions import NOBODY, Mentions
from regulars.memory.text import terms

# Details that may be a participant's id: whose words the note holds, and of whom they speak.
_AUTHORS, _MENTIONED = ("speaker", "maker"), ("receiver", "from", "to")


class Verdict(Enum):
    KEEP = "keep"
    DELETE = "delete"
    REMAKE = "remake"  # Deleted, and its lines compacted again without the player's.


class Origin(NamedTuple):
    """What a note was made from."""

    lines: Sequence[StoredEntry]  # Those of its sources that have not been pruned.
    saw_them: bool = False  # A model wrote it with the player's lines in its window.
    lost_a_parent: bool = False  # It inherits from a note that is being deleted.


def verdict(eraser: Eraser, note: Note, origin: Origin) -> Verdict:
    player = eraser.player
    if note.subject == player or any(each.private_to == player for each in note.hearings):
        return Verdict.DELETE
    on_another = note.subject is not None and is_player(note.subject)
    if on_another and _is_vouched_for(note, player, origin.lines):
        return Verdict.KEEP
    if _was_done_for_others_too(eraser, note, origin.lines):
        return Verdict.KEEP
    if not on_another and player in map(note.details.get, _MENTIONED):
        return Verdict.DELETE
    if _holds_their_words(eraser, note, origin.lines):
        return Verdict.REMAKE if on_another else Verdict.DELETE
    if note.run is None or note.pinned or note.recorded:
        return Verdict.KEEP
    if any(eraser.removes(line) and line.participant != note.subject for line in origin.lines):
        return Verdict.DELETE
    if origin.lost_a_parent and note.kind == "summary":
        return Verdict.DELETE
    if not (origin.saw_them or origin.lost_a_parent):
        return Verdict.KEEP
    if len(origin.lines) == len(note.sources):
        return Verdict.REMAKE
    own_words = note.kind not in STORY_KINDS and (on_another or note.told_by is not None)
    names_them = eraser.mentions is not None and eraser.mentions.are_in(note.text)
    return Verdict.KEEP if own_words and not names_them else Verdict.DELETE


def without_them(eraser: Eraser, note: Note, lines: Sequence[StoredEntry]) -> Note:
    """Take the player out of the audience of a note that stays and, where the purge masks, out of its words."""
    player = eraser.player
    hearings = tuple(dict.fromkeys(each.without(player) for each in note.hearings))
    if player in note.details.get("with", ()):
        note = _without_a_doer(note, player)
    if (mentions := eraser.mentions) is None:
        return replace(note, hearings=hearings)
    said = [line.body["text"] for line in lines]
    # The original line may show that the name meant a pet or a place, though the note's wording does not.
    means_another = any(map(mentions.could_be_in, said)) and not any(map(mentions.are_in, said))
    present = {id for each in note.hearings for id in each.audience}
    others = [note.subject, note.told_by, note.details.get("speaker"), *(() if player in present else present)]
    note = masked(mentions, note, mentions.keys if means_another and note.run else eraser.names_of(others))
    roles = (key for key in (*_AUTHORS, *_MENTIONED) if note.details.get(key) == player)
    details = note.details | cast(Details, dict.fromkeys(roles, NOBODY))
    if player in details.get("names", ()):
        details["names"] = {id: name for id, name in details["names"].items() if id != player}
    if player in details.get("parties", ()):
        details["parties"] = [id for id in details["parties"] if id != player]
    return replace(note, hearings=hearings, details=details, told_by=None if note.told_by == player else note.told_by)


def masked(mentions: Mentions, note: Note, spared: Collection[str]) -> Note:
    """Take the player's names out of a note's words. Lore is the developer's own text, and is only reported."""
    unclear = {*spared, *mentions.ordinary}
    if mentions.are_in_key(note.matter, unclear):
        note = replace(note, matter=digest(note.matter))
    if note.kind == "lore":
        return note
    text, in_words = mentions.out_of_text(note.text, spared), mentions
    if text != note.text:  # Its matter and details may have the same name as search terms.
        in_words = Mentions(mentions.player, [*mentions.names, *(" ".join(terms(name)) for name in mentions.names)])
    unclear = {*spared, *in_words.ordinary}
    details = {
        key: each if key == "names" else _masked_strings(in_words, each, unclear) for key, each in note.details.items()
    }
    if "relation" in note.details:  # It may quote the player, so it is masked as the text is.
        details["relation"] = mentions.out_of_text(note.details["relation"], spared)
    matter = digest(note.matter) if in_words.could_be_in(note.matter, unclear) else note.matter
    return replace(note, text=text, matter=matter, details=cast(Details, details))


def left_to_an_admin(note: Note) -> Note:
    """Mark a note that may still name the player, so that its words go when an admin corrects or retires it.

    An earlier version of an admin's note loses them at once, since nobody can edit it.
    """
    if note.ended is None:
        return replace(note, details=note.details | {"names_erased": True})
    return blanked(note) if note.run is None else note


def blanked(note: Note) -> Note:
    details = note.details.copy()
    details.pop("names_erased", None)
    details.pop("title", None)
    return replace(note, text="[removed after an erasure]", details=details)


def _without_a_doer(deed: Note, player: str) -> Note:
    details = deed.details.copy()
    details["names"] = {id: name for id, name in details["names"].items() if id != player}
    if others := [id for id in details.pop("with") if id != player]:
        details["with"] = others
    return replace(deed, details=details)


def _is_vouched_for(note: Note, player: str, lines: Sequence[StoredEntry]) -> bool:
    """Tell whether it is an admin's or the game's word. So is a promise that one of the game's actions fulfilled."""
    if note.told_by == player:  # Hearsay from the erased player stays only if an admin has rewritten it.
        return note.run is None and note.ended is None
    fulfilled = note.state == "done" and any(each.type == "action" and each.participant != player for each in lines)
    return note.run is None or note.pinned or note.recorded or fulfilled


def _was_done_for_others_too(eraser: Eraser, note: Note, lines: Sequence[StoredEntry]) -> bool:
    """Tell whether a deed also counts what the NPC did for others.

    One note counts all actions that have the same text.
    """
    others = {*note.details.get("parties", ())} - {eraser.player}
    return note.times > 1 and bool(others or not all(map(eraser.is_theirs, lines)))


def _holds_their_words(eraser: Eraser, note: Note, lines: Sequence[StoredEntry]) -> bool:
    player, details = eraser.player, note.details
    if player in (note.told_by, *details.get("parties", ()), *map(details.get, _AUTHORS)):
        return True
    if any(map(eraser.is_theirs, lines)):
        return True
    if len(lines) == len(note.sources):
        return False
    # Some of its lines are pruned, so only the note itself can tell whose they were.
    heard_by = {id for each in note.hearings for id in each.audience} - {as_participant(eraser.npc)}
    has_an_author = note.told_by or "speaker" in details or (note.subject and is_player(note.subject))
    return heard_by == {player} or (not has_an_author and player in details.get("names", ()))


def _masked_strings(mentions: Mentions, value: Any, spared: Collection[str]) -> Any:
    match value:
        case str():
            return mentions.out_of_text(value, spared)
        case list():
            return [_masked_strings(mentions, each, spared) for each in value]
    return value
