"""Settings come from the environment, then from a `.env` file in the working folder."""

import io
import os
from pathlib import Path

from dotenv.parser import parse_stream
from pydantic import ValidationError

from regulars.errors import Problem
from regulars.files.text import read_text
from regulars.settings.recall import RecallSettings
from regulars.settings.service import ServiceSettings
from regulars.settings.summarizer import SummarizerSettings
from regulars.settings.voices import VoiceSettings
from regulars.wire.faults import describe


class Settings(ServiceSettings, SummarizerSettings, VoiceSettings, RecallSettings):
    """Building one directly reads nothing from the environment."""


def load_settings(data_dir: Path | None = None) -> Settings:
    names = {str(field.validation_alias) for field in Settings.model_fields.values()}
    found = _read_env_file(Path(".env")) | dict(os.environ)
    given = {name: value.strip() for name, value in found.items() if name in names and value.strip()}
    if data_dir is not None:
        given["REGULARS_DATA_DIR"] = str(data_dir)
    try:
        return Settings.model_validate(given)
    except ValidationError as error:
        raise Problem("bad_setting", describe(error)) from None


def _read_env_file(path: Path) -> dict[str, str]:
    if not path.is_file():  # Some people name their virtual environment `.env`.
        return {}
    found = {}
    for binding in parse_stream(io.StringIO(read_text(path))):
        if binding.error or (binding.key and binding.value is None):
            raise Problem("bad_setting", f"Line {binding.original.line} of {path} should look like NAME=value.")
        if binding.key and binding.value is not None:
            found[binding.key] = binding.value
    return found
