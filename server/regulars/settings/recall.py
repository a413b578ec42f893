"""Settings of recall."""

from pydantic import Field

from regulars.settings.base import Variables


class RecallSettings(Variables):
    embedding_model: str | None = Field(default=None, description="A Hugging Face model or a folder. Unset is off.")
