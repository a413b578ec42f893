"""Chat logs, as CSV or JSON Lines."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from regulars.errors import Problem
from regulars.files.channels import Channels
from regulars.files.json_records import is_json, json_records, keys_of
from regulars.files.lore import Lore, kind_of_lore, read_lore, unwrapped
from regulars.files.messengers import messenger_rows
from regulars.files.names import ID_COLUMNS, Names, looks_like_discords, read_id, read_name
from regulars.files.tables import OTHERS, Columns, find_header, plain, rows
from regulars.files.text import TextFile
from regulars.files.times import TimeReader
from regulars.memory.events import Who
from regulars.memory.groups.imported_logs import NO_ID, LogStep, StepType
from regulars.memory.participants import as_participant, is_player
from regulars.wire.fields import LONGEST_TEXT, label
from regulars.wire.unknown_fields import asks_for_privacy

SPELLINGS = {
    "text": "text message content msg message_text chat player_message user_message body line said prompt",
    "reply": "npc_reply npc_response reply response answer",
    "id": f"{ID_COLUMNS} speaker_id sender_id who_id from_id participant_id",
    "author_id": "author_id",  # As in exports from Discord.
    "name": "name speaker_name player_name sender_name author_name who_name display_name username from_name nick",
    "speaker": "speaker player user sender author who from participant",
    "role": "role",
    "at": "at timestamp datetime date_time time time_utc created_at sent_at created sent ts when unix_time epoch",
    "date": "date day",
    "to": "to_id recipient_id to recipient to_name recipient_name addressee target",
    "private_to": "private_to",
    "private": "private is_private whisper is_whisper",
    "channel": "channel channel_name text_channel",
    "conversation": "conversation_id conversation server_id job_id session_id session server thread_id room",
    "npc": "npc_id npc",
    "type": "type event kind",
}
_TYPES: dict[str, StepType] = {
    **dict.fromkeys(("", "chat", "message", "say", "text", "public", "whisper", "private"), "chat"),
    **dict.fromkeys(("action", "emote"), "action"),
    **dict.fromkeys(("enter", "join", "joined", "memberjoined"), "enter"),
    **dict.fromkeys(("leave", "left", "memberleft"), "leave"),
}
_NPC_ROLES = ("assistant", "npc", "bot", "agent", "ai", "model")
# A line that starts with a date and a time, or with a time in brackets or with seconds and then a speaker.
_LOG_LINE = re.compile(
    r"\W?(?:\d+[-/.]\d+[-/.]\d+[ T,]+\d+:\d\d|\d+:\d\d(?::\d\d|.{0,6}\]).{1,60}[:>] |\d{10,13}[,;\t])"
)
_YES, _NO = ("true", "yes", "y", "1", "x"), ("false", "no", "n", "0", "")


@dataclass(slots=True)
class ImportContext:
    """The options for reading a file, and what the user should be told about how it was read."""

    npc: str | None
    names: Names
    times: TimeReader
    channels: Channels = field(default_factory=Channels)
    discord_ids: set[str] = field(default_factory=set)  # Ids that were read as Discord's.
    # Ids that were read as UserIds, though they are long enough to be Discord's.
    long_ids: set[str] = field(default_factory=set)
    private_columns: dict[str, None] = field(default_factory=dict)  # Unknown ones that made a line private.
    notices: list[str] = field(default_factory=list)

    def wishes_privacy(self, unknown: Iterable[tuple[str, Any]]) -> bool:
        """Tell whether one of a line's unknown fields looks like a wish for privacy, and remember which."""
        # A list of who heard a line is no such wish: Regulars' own journal has one on every line.
        wishes = [
            name
            for name, value in unknown
            if not (name == "audience" and isinstance(value, list)) and asks_for_privacy(name, value)
        ]
        self.private_columns |= dict.fromkeys(name.strip()[:40] for name in wishes)
        return bool(wishes)

    def the_npc(self) -> str:
        if self.npc is None:
            raise Problem("no_npc", "Say whose memory this is, with --npc (over HTTP, npc_id).")
        return self.npc


def _columns() -> Columns:
    return Columns(
        SPELLINGS,
        lambda found: "text" in found and not found.isdisjoint(("id", "author_id", "name", "speaker")),
        "a speaker (user_id or name) and a text, and if it can a time",
    )


def read_for_teaching(file: TextFile, names: list[str]) -> Lore:
    """Read lore, and refuse a chat log or a cast file."""
    lore = read_lore(file, names)
    if lore.is_prose and looks_like_a_chat_log(file):
        message = f"{file.name} looks like a chat log, and lore may be told to anyone. Give it to `regulars import`."
        raise Problem("unreadable_file", message)
    if lore.is_prose and re.search(r"^\s*\[\[?(npcs|circles)\.", file.whole(), re.MULTILINE):
        message = f"{file.name} looks like a cast file, whose earned lore anyone would be told. Use `regulars apply`."
        raise Problem("unreadable_file", message)
    return lore


def looks_like_a_chat_log(file: TextFile) -> bool:
    """Judge by the header row, or else by whether most of the first lines start with a time."""
    if header := find_header(file, columns := _columns()):
        _, delimiter, cells = header
        # A Markdown table of names and texts may well be lore.
        return delimiter != "|" or not columns.match(cells).keys().isdisjoint(("at", "id", "private", "private_to"))
    lines = list(islice(filter(str.strip, file.lines()), 20))
    return 2 * sum(bool(_LOG_LINE.match(line)) for line in lines) > len(lines)


def read_chat_log(file: TextFile, reading: ImportContext) -> list[LogStep]:
    columns, file = _columns(), unwrapped(file)
    if (exported := messenger_rows(file)) is None:
        _check_kind(file, columns)
    reading.times.learn_order(_time_in(row) for _, row in (rows(file, columns) if exported is None else exported))
    exchanges, undated = [], []
    for line, row in rows(file, columns) if exported is None else exported:
        try:
            if step := _step(row, reading):
                exchanges.append([step, *_reply_to(step, row)])
                undated += [line] * (step.at is None)
        except ValueError as error:
            raise file.fault(line, f"{error}.") from None
    if undated and len(undated) < len(exchanges):
        raise file.fault(undated[0], "it has no time, though other lines do.")
    if undated:
        reading.notices.append("The file has no times, so it is dated now, or before its players' first visit.")
    if unused := [name for name in columns.ignored if name not in reading.private_columns]:
        reading.notices.append(f"Columns not used: {', '.join(unused)}.")
    if exchanges and (exchanges[0][0].at or 0) > (exchanges[-1][0].at or 0):
        exchanges.reverse()  # So that the lines of one minute keep their order.
    return [step for exchange in exchanges for step in exchange]


def read_text_field(value: Any) -> str:
    if type(value) not in (str, int, float) or len(text := str(value).strip()) > LONGEST_TEXT:
        raise ValueError(f"the text should be a string of up to {LONGEST_TEXT:,} characters")
    return text


def _check_kind(file: TextFile, columns: Columns) -> None:
    if not is_json(file) or any("text" in row or "type" in row for _, row in rows(file, columns)):
        return
    if (record := next(json_records(file), (1, None))[1]) is None:
        return
    if kind := kind_of_lore(record):
        raise Problem("bad_file", f"{file.name} is a {kind}, not a chat log. Give it to `regulars teach`.")
    kinds = "chat logs with a speaker and a text in each record, players' notes from Letta, and exports"
    raise Problem(
        "bad_file", f"{file.name} is JSON with {keys_of(record)}, a kind that import does not read. It reads {kinds}."
    )


def _time_in(row: dict[str, Any]) -> Any:
    time, day = row.get("at", ""), row.get("date", "")
    is_only_a_clock = isinstance(time, str) and ":" in time[:3]
    return f"{day} {time}" if day and is_only_a_clock else time or day


def _step(row: dict[str, Any], reading: ImportContext) -> LogStep | None:
    """Read one row. Return None for one that says nothing, or that holds a prompt."""
    kind, role = _word(row, "type"), _word(row, "role")
    if role in ("system", "tool") or kind == "system":
        return None
    if kind not in _TYPES:
        raise ValueError("its type should be chat, action, enter or leave. `regulars replay` plays other events")
    is_line = _TYPES[kind] in ("chat", "action")
    if is_line and "text" not in row:
        raise ValueError("it has no text")
    text = read_text_field(row.get("text", ""))
    if is_line and not text:
        return None
    npc = _npc(row, reading)
    who, to = _speaker(row, npc, reading), _party(row.get("to"), npc, reading.names)
    if to and to.id.startswith(NO_ID) and _word(row, "to") in ("all", "everyone"):
        to = None
    if role in _NPC_ROLES:  # In such a log, the id is that of the player in the conversation.
        to = to or (Who(who.id) if who and (row.get("id") or row.get("author_id")) and is_player(who.id) else None)
        who = Who(as_participant(npc))
    if who is None:
        raise ValueError("it has no speaker")
    time = _time_in(row)
    step = LogStep(_TYPES[kind], npc, who, None if time == "" else reading.times.read(time), text, to)
    step.private_to = _private_to(step, row, reading)
    step.conversation = str(row.get("conversation", ""))
    return step


def _reply_to(step: LogStep, row: dict[str, Any]) -> list[LogStep]:
    text = read_text_field(row.get("reply", ""))
    return [replace(step, type="chat", who=Who(as_participant(step.npc)), text=text, to=step.who)] if text else []


def _word(row: dict[str, Any], name: str) -> str:
    return plain(str(row.get(name, "")))


def _npc(row: dict[str, Any], reading: ImportContext) -> str:
    if row.get("npc", "") == "":
        return reading.the_npc()
    try:
        own = label(row["npc"])
    except ValueError as error:
        raise ValueError(f"the NPC's id {error}") from None
    if reading.npc is not None and own.casefold() != reading.npc.casefold():
        raise ValueError(f"it belongs to the NPC {own!r}. Name no NPC, and each line goes to its own")
    return reading.npc or own


def _speaker(row: dict[str, Any], npc: str, reading: ImportContext) -> Who | None:
    name, speaker = read_name(row.get("name", "")), _party(row.get("speaker"), npc, reading.names)
    for column in ("id", "author_id"):
        if row.get(column, "") != "":
            who = Who(read_id(row[column]), name or (speaker.name if speaker else None))
            return _from_discord(who, column == "author_id", npc, reading) if looks_like_discords(who.id) else who
    if speaker and speaker.name is None:
        return Who(speaker.id, name or None)
    return speaker or (reading.names.who(name, npc) if name else None)


def _from_discord(who: Who, is_certain: bool, npc: str, reading: ImportContext) -> Who:
    """Find a Discord user's UserId in the list of names, by their Discord id or else by their name."""
    listed = reading.names.listed(who.id) or (reading.names.listed(who.name) if who.name else None)
    if listed is None and not is_certain:
        reading.long_ids.add(who.id)
        return who
    found = listed or reading.names.who(who.name or who.id, npc)
    if found.id != who.id:
        reading.discord_ids.add(who.id)
    return who._replace(id=found.id)


def _party(value: Any, npc: str, names: Names) -> Who | None:
    """Read a field that can hold a name or an id."""
    if value is None or value == "":
        return None
    if type(value) not in (int, float):
        return names.who(read_name(value), npc, may_be_id=True)
    id = read_id(value)
    listed = names.listed(id) if looks_like_discords(id) else None
    return Who(listed.id if listed else id)


def _private_to(step: LogStep, row: dict[str, Any], reading: ImportContext) -> Who | None:
    flag = _word(row, "private")
    if flag not in (*_YES, *_NO):
        raise ValueError("private should be true or false")
    named = _party(row.get("private_to"), step.npc, reading.names)
    in_private_channel = reading.channels.is_private(str(row.get("channel", "")).strip())
    wished = step.type in ("chat", "action") and reading.wishes_privacy(row[OTHERS])
    if not (named or flag in _YES or in_private_channel or wished or _word(row, "type") in ("whisper", "private")):
        return None
    for who in (named, step.who, step.to):
        if who and is_player(who.id):
            return who
    raise ValueError("it is private, but does not say to which player. Add a column `to`")
