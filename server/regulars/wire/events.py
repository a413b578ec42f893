"""Events as they are posted. Each is validated by itself, so that a bad one does not fail the batch."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import count
from typing import Annotated, Any, Literal

import orjson
from pydantic import (
    AfterValidator,
    Field,
    SkipValidation,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
)
from typing_extensions import TypedDict

from regulars.errors import Problem
from regulars.memory.company.deeds import MOST_DOERS
from regulars.memory.events import WHOLE_SERVER, Event, Outcome, Who
from regulars.memory.labels import flatten, without_markup
from regulars.memory.participants import is_player
from regulars.memory.personal_data import mask
from regulars.memory.text import fold
from regulars.wire.faults import describe
from regulars.wire.fields import (
    Form,
    Label,
    LeftOut,
    List,
    LongList,
    Moment,
    Name,
    Object,
    OptionalLabel,
    ParticipantId,
    Text,
    utc_offset,
)
from regulars.wire.records import NewsFields, RecordFields
from regulars.wire.status import StatusFields
from regulars.wire.unknown_fields import (
    asks_for_privacy,
    is_a_rule,
    is_dry_run,
    is_misplaced_privacy,
    names_a_hearer,
    says_no,
    unknown_fields,
)

MOST_EVENTS = 1000
MOST_MEMBERS = 1000
MOST_DATA_BYTES = 8192


def _small(data: dict[str, Any]) -> dict[str, Any]:
    if len(orjson.dumps(data)) > MOST_DATA_BYTES:
        raise ValueError("should be at most 8 KiB as JSON")
    return data


@lru_cache(maxsize=4096)
def _is_personal(npc_name: str) -> bool:
    """Check a name as a prompt would show it. A player may have chosen it, and no reader masks names."""
    return mask(shown := without_markup(npc_name), "game") != shown


class WhoForm(Form):
    id: ParticipantId = Field(description="A player's UserId, or `npc:<npc_id>`.")
    name: Name | None = None
    appearance: Text | None = None
    party: Name | None = Field(
        default=None, description='Any id of their party, whose members are companions. "": none.'
    )

    def as_who(self) -> Who:
        # A party's id may hold its leader's UserId, which must not outlast their erasure.
        party = self.party and blake2b(self.party.encode(), digest_size=6).hexdigest()
        name = self.name if self.name and (is_player(self.id) or not _is_personal(self.name)) else None
        return Who(self.id, name, self.appearance, party)


class _EventForm(Form):
    id: OptionalLabel = Field(default=None, description="Makes resending harmless.")
    at: Moment | None = Field(
        default=None, description="The game's time. Absent, or over five minutes ahead: the time of receipt."
    )

    def _time(self, now: float) -> float:
        return now if self.at is None else self.at


class MoveForm(_EventForm):
    type: Literal["enter", "leave"]
    npc_id: Label
    who: WhoForm
    text: Text | None = None

    def as_event(self, now: float) -> Event:
        return Event(self.type, self._time(now), self.id, self.npc_id, (self.who.as_who(),), self.text or "")


class RosterForm(_EventForm):
    type: Literal["roster"]
    npc_id: Label
    members: Annotated[List[WhoForm], Field(max_length=MOST_MEMBERS)]

    def as_event(self, now: float) -> Event:
        return Event(self.type, self._time(now), self.id, self.npc_id, tuple(who.as_who() for who in self.members))


class LineForm(_EventForm):
    type: Literal["chat", "action"]
    npc_id: Label
    who: WhoForm
    text: Text
    to: ParticipantId | None = None
    private_to: ParticipantId | None = Field(default=None, description="Used only while this player is alone.")
    left_out: LeftOut | None = Field(default=None, description="Players who may not chat with the speaker.")
    milestone: bool | None = None
    ends_scene: bool | None = None
    data: Annotated[Object[dict[str, Any]], AfterValidator(_small)] | None = None

    @field_validator("private_to")
    @classmethod
    def _a_secret_belongs_to_a_player(cls, private_to: str | None, info: ValidationInfo) -> str | None:
        if private_to and not is_player(private_to) and (who := info.data.get("who")):
            if not is_player(who.id):
                raise ValueError("should be a player's UserId")
            return str(who.id)  # A whisper to the NPC is the whisperer's secret.
        return private_to

    def as_event(self, now: float) -> Event:
        event = Event(self.type, self._time(now), self.id, self.npc_id, (self.who.as_who(),), self.text)
        event.to, event.private_to, event.data = self.to, self.private_to, self.data
        event.milestone, event.ends_scene = bool(self.milestone), bool(self.ends_scene)
        if self.left_out:
            event.left_out = frozenset(self.left_out) - {self.who.id}
        return event


class ActionForm(RecordFields, LineForm):
    """An action may also change the record of each of its doers."""

    type: Literal["action"]
    others: Annotated[List[WhoForm], Field(max_length=MOST_DOERS)] | None = Field(
        default=None, alias="with", description="Those who did it with `who`."
    )
    rumour: bool | None = Field(default=None, description="Anyone may be told of it, and it travels from NPC to NPC.")

    def as_event(self, now: float) -> Event:
        event = super().as_event(now)
        event.change = self.as_change() or None
        if self.others:
            others = {who.id: who.as_who() for who in self.others if who.id != self.who.id}
            event.people += tuple(others.values())
            event.left_out = event.left_out.difference(others)
        event.rumour = bool(self.rumour) and event.private_to is None
        return event


class NewsForm(NewsFields, _EventForm):
    type: Literal["news"]

    def as_event(self, now: float) -> Event:
        news = self.as_news(self._time(now))
        return Event(self.type, news.at, self.id, news.npc, news=news)


class StatusForm(_EventForm):
    type: Literal["status"]
    npc_id: Label
    status: Object[StatusFields]

    def as_event(self, now: float) -> Event:
        status, warning = self.status.changes()
        return Event(self.type, self._time(now), self.id, self.npc_id, status=status, warning=warning)


class NpcForm(_EventForm):
    """Says who an NPC is. A field that is absent or empty stays as it was."""

    type: Literal["npc"]
    npc_id: Label
    name: Name | None = Field(default=None, description="Filter it first if a player chose it.")
    template: OptionalLabel = Field(default=None, description="The NPC whose settings and lore it follows.")
    owner: ParticipantId | None = Field(default=None, description="A player's UserId. Erasing them deletes the NPC.")

    @field_validator("owner", mode="wrap")
    @classmethod
    def _only_a_player(cls, value: Any, read: ValidatorFunctionWrapHandler) -> str | None:
        owner: str | None = read(None if value == "" else value)
        if owner and not is_player(owner):
            raise ValueError("should be a player's UserId")
        return None if owner == "0" else owner  # Studio gives a new number attribute this value.

    def as_event(self, now: float) -> Event:
        event = Event(self.type, self._time(now), self.id, self.npc_id, (Who(self.owner),) if self.owner else ())
        name = " ".join(flatten(self.name or "").split())
        if _is_personal(name):
            name, event.warning = "", "name was ignored: it looks like personal data, such as a phone number."
        given = {"name": fold(name).strip() and name, "template": self.template, "owner": self.owner}
        event.given = {field: value for field, value in given.items() if value}
        return event


class ForgetForm(_EventForm):
    """A player's "forget me": what they said goes, and the notes on them."""

    type: Literal["forget"]
    who: WhoForm
    npc_id: Label | None = Field(default=None, description="Absent: all of the game's NPCs.")
    records: bool | None = Field(default=None, description="True also clears their values, quests and standing.")

    @field_validator("who")
    @classmethod
    def _only_a_player(cls, who: WhoForm) -> WhoForm:
        if not is_player(who.id):
            raise ValueError("should be a player, with a UserId as its id")
        return who

    def as_event(self, now: float) -> Event:
        npc, people = self.npc_id or WHOLE_SERVER, (self.who.as_who(),)
        return Event(self.type, self._time(now), self.id, npc, people, records=bool(self.records))


class QuitForm(_EventForm):
    type: Literal["quit"]
    who: WhoForm

    def as_event(self, now: float) -> Event:
        return Event(self.type, self._time(now), self.id, people=(self.who.as_who(),))


class ShutdownForm(_EventForm):
    type: Literal["shutdown"]

    def as_event(self, now: float) -> Event:
        return Event(self.type, self._time(now), self.id)


AnyForm = (
    MoveForm
    | RosterForm
    | LineForm
    | ActionForm
    | NewsForm
    | StatusForm
    | NpcForm
    | ForgetForm
    | QuitForm
    | ShutdownForm
)
# The OpenAPI document describes each event, but `read_events` validates them.
Events = LongList[Annotated[AnyForm, SkipValidation]]

_FORMS: dict[str, type[AnyForm]] = {
    "enter": MoveForm,
    "leave": MoveForm,
    "roster": RosterForm,
    "chat": LineForm,
    "action": ActionForm,
    "news": NewsForm,
    "status": StatusForm,
    "npc": NpcForm,
    "forget": ForgetForm,
    "quit": QuitForm,
    "shutdown": ShutdownForm,
}
_VALIDATORS = {kind: form.__pydantic_validator__.validate_python for kind, form in _FORMS.items()}
# Without those that hold a form of their own, whose fields must be checked too.
_FIELDS = {kind: frozenset(form.model_fields) - {"others", "quest"} for kind, form in _FORMS.items()}
_WHO_FIELDS = frozenset(WhoForm.model_fields)
_RECORD_FIELDS = frozenset(RecordFields.model_fields)


class Rejection(TypedDict):
    index: int
    error: dict[str, str]


def read_event(raw: Any, now: float) -> Event:
    if not isinstance(raw, dict):
        raise Problem("bad_event", "An event should be an object.")
    kind = raw.get("type")
    if not isinstance(kind, str) or (kind := kind.strip().lower()) not in _FORMS:
        raise Problem("bad_event", f"type should be one of {', '.join(_FORMS)}.")
    raw["type"] = kind
    try:
        form = _VALIDATORS[kind](raw)
    except ValidationError as error:
        raise Problem("bad_event", describe(error).removeprefix("The body: ")) from None
    event: Event = form.as_event(now)
    _check_unknown_fields(raw, form, event)
    event.utc_offset = utc_offset(raw.get("at"))
    event.limit_time(now)
    if kind != "action" and (misplaced := [*filter(raw.get, raw.keys() & _RECORD_FIELDS)]):
        event.warning = f"{min(misplaced)} was ignored: only an action can change a record."
    if raw.get("rumour") is True and not event.rumour:
        event.warning = "rumour was ignored: only an action that is not private can be a rumour."
    if kind != "action" and raw.get("with"):
        event.warning = "with was ignored: only an action can have several doers."
    if "rumor" in raw:
        event.warning = "rumor was ignored: the field is spelt rumour."
    return event


def _check_unknown_fields(raw: dict[str, Any], form: AnyForm, event: Event) -> None:
    """Refuse the event if ignoring one of its fields could tell a secret or delete too much."""
    who = raw.get("who")
    is_all_known = raw.keys() <= _FIELDS[event.type] and type(who) is dict and who.keys() <= _WHO_FIELDS
    if is_all_known and not (event.data or event.status or event.change):
        return  # Nearly every event ends here, for a fraction of the cost of what follows.
    # A departure with no words tells nothing, and refusing it would leave the player among the listeners.
    may_leak = event.private_to is None and not event.is_departure and (event.type != "leave" or event.text)
    for own, fields in (
        ("data", event.data),
        ("status", event.status and raw["status"]),
        ("set", event.change and event.change.set),
    ):
        for name, value in fields.items() if fields and may_leak else ():
            if is_misplaced_privacy(name, value):
                raise _not_private(f"{own}.{name[:64]}")
    for path, name, value in () if is_all_known else unknown_fields(raw, form):
        if event.type == "forget" and (path == name or "npc" in name.lower()):
            raise Problem("bad_event", f"{path} is not a known field. A forget takes who, npc_id and records.")
        if event.type == "npc" and path == name:  # A misspelt owner would keep the pet past an erasure.
            raise Problem("bad_event", f"{path} is not a known field. An npc takes npc_id, name, template and owner.")
        if event.type == "news" and not (event.npc or raw.get("circle")) and names_a_hearer(name):
            raise Problem("bad_event", f"{path} is not a known field. News for only some NPCs takes npc_id or circle.")
        if is_dry_run(name) and not says_no(value):
            raise Problem("bad_event", f"{path} is not possible for an event.")
        if event.rumour and names_a_hearer(name):
            raise Problem("bad_event", f"{path} is not a known field. A rumour may be told to anyone, by any NPC.")
        if may_leak and not path.startswith("status.") and (asks_for_privacy(name, value) or is_a_rule(name, value)):
            raise _not_private(path)


def _not_private(path: str) -> Problem:
    advice = "A chat or an action takes private_to, with a player's UserId, and left_out."
    return Problem("bad_event", f"{path} cannot make this event private. {advice}")


def check_batch(unknown: Mapping[str, Any], raws: Sequence[Any]) -> None:
    """Refuse a field that stands beside the events, but was meant to limit what they do."""
    kinds = (str(raw.get("type")).strip().lower() for raw in raws if isinstance(raw, dict))
    for name, value in unknown.items():
        if asks_for_privacy(name, value):
            raise Problem("bad_request", f"{name[:64]} cannot make a batch private. Give each line private_to.")
        if is_dry_run(name) and not says_no(value):
            raise Problem("bad_request", f"{name[:64]} is not possible for a batch.")
        if "npc" in name.lower() and "forget" in kinds:
            raise Problem("bad_request", f"{name[:64]} is not a field of a batch. Put npc_id in the forget event.")


def read_events(raws: Sequence[Any], now: float) -> tuple[list[Event], list[Rejection]]:
    if len(raws) > MOST_EVENTS:
        raise Problem("too_many_events", f"events has more than {MOST_EVENTS} items. Split the batch.", 413)
    events: list[Event] = []
    rejected: list[Rejection] = []
    for index, raw in enumerate(raws):
        try:
            events.append(read_event(raw, now))
        except Problem as problem:
            rejected.append({"index": index, "error": problem.as_json()})
    return events, rejected


def all_rejected(events: Sequence[Event], rejected: list[Rejection], outcome: Outcome) -> list[Rejection]:
    """Add the events that were well formed but refused to those that `read_events` rejected."""
    if not outcome.refused:
        return rejected
    malformed = {each["index"] for each in rejected}
    places = (index for index in count() if index not in malformed)
    index_of = {id(event): index for event, index in zip(events, places, strict=False)}
    refused = [Rejection(index=index_of[id(event)], error=problem.as_json()) for event, problem in outcome.refused]
    return sorted(rejected + refused, key=lambda each: each["index"])
