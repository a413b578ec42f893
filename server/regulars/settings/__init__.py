"""Settings come from the environment, then from a `.env` file in the working folder."""

import os
from pathlib import Path

from pydantic import ValidationError

from regulars.errors import Problem
from regulars.files.env import read_env_file
from regulars.settings.recall import RecallSettings
from regulars.settings.service import ServiceSettings
from regulars.settings.summarizer import SummarizerSettings
from regulars.settings.voices import VoiceSettings
from regulars.wire.faults import describe


class Settings(ServiceSettings, SummarizerSettings, VoiceSettings, RecallSettings):
    """Building one directly reads nothing from the environment."""


def load_settings(data_dir: Path | None = None) -> Settings:
    names = {str(field.validation_alias) for field in Settings.model_fields.values()}
    found = read_env_file(Path(".env")) | dict(os.environ)
    given = {name: value.strip() for name, value in found.items() if name in names and value.strip()}
    if data_dir is not None:
        given["REGULARS_DATA_DIR"] = str(data_dir)
    try:
        return Settings.model_validate(given)
    except ValidationError as error:
        raise Problem("bad_setting", describe(error)) from None
