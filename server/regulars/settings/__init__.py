"""Settings come from the environment, then from a `.env` file in the working folder."""

import os
from difflib import get_close_matches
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


_PREFIX = "REGULARS_"
_NAMES = {str(field.validation_alias) for field in Settings.model_fields.values()}


def load_settings(data_dir: Path | None = None) -> Settings:
    given = {name: value.strip() for name, value in _variables().items() if name in _NAMES and value.strip()}
    if data_dir is not None:
        given["REGULARS_DATA_DIR"] = str(data_dir)
    try:
        return Settings.model_validate(given)
    except ValidationError as error:
        raise Problem("bad_setting", describe(error)) from None


def misspelt_names() -> dict[str, str]:
    """With what each is close to. A name like no setting's may belong to the user's own scripts."""
    endings = [name.removeprefix(_PREFIX) for name in _NAMES if name.startswith(_PREFIX)]
    return {
        name: _PREFIX + close
        for name in _variables()
        if name.upper().startswith(_PREFIX) and name not in _NAMES
        for close in get_close_matches(name.upper().removeprefix(_PREFIX), endings, n=1, cutoff=0.85)
    }


def _variables() -> dict[str, str]:
    return read_env_file(Path(".env")) | dict(os.environ)
