"""The base of each group of settings: a field `some_name` is the variable REGULARS_SOME_NAME."""

from pydantic import BaseModel, ConfigDict


class Variables(BaseModel):
    model_config = ConfigDict(
        alias_generator=lambda name: f"REGULARS_{name.upper()}", validate_by_name=True, frozen=True, extra="forbid"
    )
