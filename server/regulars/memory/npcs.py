"""How one NPC remembers and speaks."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from regulars.memory.audience import Discretion

HELP_TEXT = (
    "That sounds really hard, and you deserve help with it. Please tell an adult you trust today, like a relative, "
    "teacher or school counselor. Roblox's Help pages list free helplines, and you can report anyone from the Roblox "
    "menu. If you are in danger now, call your emergency number."
)


def _not_a_switch(days: object) -> object:
    if isinstance(days, bool):  # It would count as 0 or 1, and nearly everything would be deleted.
        raise ValueError("should be a number of days")
    return days


MOST_DAYS = 36_500
Days = Annotated[float, Field(ge=0, le=MOST_DAYS), BeforeValidator(_not_a_switch)]


class _Strict(BaseModel):
    # A misspelt `discretion` must not pass in silence.
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class LettaLink(_Strict):
    agent_id: str | None = Field(default=None, min_length=1, max_length=128, description="An agent to adopt.")
    model: str | None = Field(default=None, min_length=1, max_length=256, description="The model of a new agent.")
    server_id: str | None = Field(default=None, min_length=1, max_length=128, description="The one server to follow.")
    announce: bool = Field(default=False, description="Send joins and leaves as messages. Each costs a model step.")
    restricted: bool = Field(default=False, description="For an 18+ game: blocks hold earlier play sessions' talk too.")


class NpcSettings(_Strict):
    # Each description is a row of docs/settings.md.
    name: str | None = Field(default=None, max_length=128, description="What it is called, if not by its id.")
    persona: str = Field(default="", max_length=8000, description="Who it is, in up to 8,000 characters.")
    template: str | None = Field(
        default=None, min_length=1, max_length=128, description="The NPC whose settings and lore it follows."
    )
    owner: str | None = Field(
        default=None,
        pattern=r"^(0|-?[1-9][0-9]{0,19})$",
        coerce_numbers_to_str=True,
        description="A UserId. Erasing that player deletes this NPC.",
    )
    discretion: Discretion = Field(default="witnessed", description="Or `strict` or `open`: what it may bring up.")
    memory_span: Literal["lasting", "records", "session"] = Field(
        default="lasting", description="Or `records` or `session`: what it keeps when a player quits."
    )
    personal_data: Literal["mask", "keep"] = Field(
        default="mask", description="Or `keep`, to leave addresses, ages and the like readable."
    )
    help_text: str = Field(
        default=HELP_TEXT,
        min_length=1,
        max_length=1000,
        pattern=r"\S",
        description="Shown to a player in distress. The default points to a trusted adult.",
    )
    grace_s: float = Field(default=10, ge=0, le=86_400, description="Seconds away that still count as the same visit.")
    greet_cooldown_s: float = Field(
        default=30, ge=0, le=31_536_000, description="Seconds before it greets a player again. Twice that for an NPC."
    )
    compact_every: int = Field(default=5, ge=0, le=100_000, description="Lines before it makes notes. 0 is off.")
    reflect_every: int = Field(default=10, ge=0, le=100_000, description="Lines before it tidies its notes. 0 is off.")
    archive_after_days: Days = Field(default=30, description="When old lines are archived.")
    prune_after_days: Days = Field(default=0, description="When they are deleted. 0 is never.")
    standing_half_life_days: Days = Field(default=0, description="When a deed counts half for standing. 0 is never.")
    circles: list[Annotated[str, Field(min_length=1, max_length=128)]] = Field(
        default=[], max_length=32, description='The circles that it belongs to, such as `["town"]`.'
    )
    rumour_delay_s: float = Field(
        default=600, ge=0, le=31_536_000, description="Seconds before its circles hear a rumour from it."
    )
    replies_per_minute: int = Field(default=10, ge=0, le=100_000, description="For each player. 0 is no limit.")
    trace: bool = Field(default=False, description="Keep the summarizer's model calls, chat included.")
    voice: Literal["letta", "model"] | None = Field(
        default=None, description="What writes its replies: `model` or `letta`."
    )
    model: str | None = Field(default=None, min_length=1, max_length=256, description="In place of `REGULARS_MODEL`.")
    letta: LettaLink | None = Field(default=None, description="Set by `regulars letta link`.")
