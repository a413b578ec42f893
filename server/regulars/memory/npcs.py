"""How one NPC remembers and speaks."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from regulars.memory.audience import Discretion

HELP_TEXT = (
    "That sounds really hard, and you deserve help with it. Please tell an adult you trust today, like a relative, "
    "teacher or school counselor. Roblox's Help pages list free helplines, and you can report anyone from the Roblox "
    "menu. If you are in danger now, call your emergency number."
)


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
    name: str | None = Field(default=None, max_length=128)
    persona: str = Field(default="", max_length=8000)
    template: str | None = Field(
        default=None, min_length=1, max_length=128, description="The NPC whose settings and lore it follows."
    )
    owner: str | None = Field(
        default=None,
        pattern=r"^(0|-?[1-9][0-9]{0,19})$",
        coerce_numbers_to_str=True,
        description="The UserId of a player. Erasing them deletes this NPC.",
    )
    discretion: Discretion = "witnessed"
    memory_span: Literal["lasting", "records", "session"] = "lasting"
    personal_data: Literal["mask", "keep"] = Field(default="mask", description="A player's address, age and such.")
    help_text: str = Field(
        default=HELP_TEXT, min_length=1, max_length=1000, pattern=r"\S", description="Shown to a player in distress."
    )
    grace_s: float = Field(default=10, ge=0, le=86_400)
    greet_cooldown_s: float = Field(default=30, ge=0, le=31_536_000, description="For players; twice this for NPCs.")
    compact_every: int = Field(default=5, ge=0, le=100_000, description="Turns. 0 is off.")
    reflect_every: int = Field(default=10, ge=0, le=100_000, description="Turns. 0 is off.")
    archive_after_days: float = Field(default=30, ge=0, le=36_500)
    prune_after_days: float = Field(default=0, ge=0, le=36_500, description="Delete what is older. 0 is off.")
    standing_half_life_days: float = Field(default=0, ge=0, le=36_500, description="Lets standing fade. 0 is off.")
    circles: list[Annotated[str, Field(min_length=1, max_length=128)]] = Field(
        default=[], max_length=32, description="Groups of NPCs that share news, lore and rumours."
    )
    rumour_delay_s: float = Field(default=600, ge=0, le=31_536_000, description="Before its circles hear a rumour.")
    replies_per_minute: int = Field(default=10, ge=0, le=100_000, description="For each player. 0 is no limit.")
    trace: bool = Field(default=False, description="Keep the summarizer's model calls, chat included, with each run.")
    voice: Literal["letta", "model"] | None = None
    model: str | None = Field(default=None, min_length=1, max_length=256, description="For the voice `model`.")
    letta: LettaLink | None = None
