"""Settings come from the environment, then from a `.env` file in the working folder."""

import os
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, SecretStr, ValidationError

from regulars.errors import Problem
from regulars.files.env import read_env_file
from regulars.wire.faults import describe

ANTHROPIC_URL = "https://api.anthropic.com"
OPENAI_URL = "https://api.openai.com/v1"
SHORTEST_KEY = 16
SummarizerName = Literal["builtin", "model"]

_PREFIX = "REGULARS_"
_ENV_FILE = Path(".env")
_YEAR_S = 31_536_000


def _usable_key(key: SecretStr) -> SecretStr:
    text = key.get_secret_value()
    if len(text) < SHORTEST_KEY or not (text.isascii() and text.isprintable()) or " " in text:
        raise ValueError(f"should be {SHORTEST_KEY} or more letters, digits or signs, with no spaces")
    return key


def _fits_a_header(key: SecretStr) -> SecretStr:
    if not (key.get_secret_value().isascii() and key.get_secret_value().isprintable()):
        raise ValueError("should be the key alone, with no curly quotes or line breaks")
    return key


def _postgres_url(url: SecretStr) -> SecretStr:
    if not url.get_secret_value().startswith(("postgresql://", "postgres://")):
        raise ValueError("should look like postgresql://user:password@host:5432/database")
    return url


def _anthropic_url(url: str) -> str:
    if not url.startswith(("http://", "https://")):
        raise ValueError("should look like http://127.0.0.1:11434")
    return url.rstrip("/").removesuffix("/v1")  # The SDK adds it.


def _letta_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https", "ws", "wss") or not parts.hostname or parts.port == 0:
        raise ValueError("should be https://api.letta.com for the Letta API, or ws://HOST:PORT/ws for an App Server")
    path = parts.path.rstrip("/")
    # The App Server prints its address with and without /ws, and the API's is often copied with /v1.
    path = path or "/ws" if parts.scheme.startswith("ws") else path.removesuffix("/v1")
    return parts._replace(path=path).geturl()


_ANY_CASE = BeforeValidator(lambda word: str(word).lower())
_Key = Annotated[SecretStr, AfterValidator(_usable_key)]


class Settings(BaseModel):
    """A field `some_name` is the variable REGULARS_SOME_NAME, unless it has an alias.

    Building one directly reads no variables, so that tests and benchmarks never meet the user's keys.
    """

    model_config = ConfigDict(
        alias_generator=lambda name: _PREFIX + name.upper(), validate_by_name=True, extra="forbid", frozen=True
    )

    # Each description is a row of docs/settings.md.

    # The service and its database
    data_dir: Path = Field(
        default_factory=lambda: user_data_path("regulars", appauthor=False), description="The data folder."
    )
    database_url: Annotated[SecretStr, AfterValidator(_postgres_url)] | None = Field(
        default=None, description="A hosted PostgreSQL, in place of the built-in one."
    )
    database_connections: int = Field(default=12, ge=4, le=500, description="For each process.")
    game_key: _Key | None = Field(default=None, description="Your own key for the game `default`.")
    admin_key: _Key | None = Field(default=None, description="Your own admin key for it.")
    webhook_secret: SecretStr | None = Field(default=None, description="Your own secret for its erasure notices.")
    server_ttl_s: float = Field(
        default=90, gt=0, le=_YEAR_S, description="Seconds until a silent server counts as closed. Keep it over 60."
    )
    client_timeout_s: float = Field(default=20, gt=0, le=3600, description="Seconds for a request to arrive.")
    log_level: Annotated[Literal["debug", "info", "warning", "error"], _ANY_CASE] = Field(
        default="info", description="Or `debug`, `warning`, `error`."
    )
    log_format: Annotated[Literal["auto", "text", "json"], _ANY_CASE] = Field(
        default="auto", description="Or `text`, `json`."
    )

    # The model
    model: str = Field(default="claude-haiku-5-5", min_length=1, description="For the voice and the summarizer.")
    model_api: Annotated[Literal["anthropic", "openai"], _ANY_CASE] = Field(
        default="anthropic", description="Or `openai`, for any server of the Chat Completions API."
    )
    anthropic_api_key: SecretStr | None = Field(
        default=None, alias="ANTHROPIC_API_KEY", description="The model's key. A key alone sends no chat anywhere."
    )
    anthropic_base_url: Annotated[str, AfterValidator(_anthropic_url)] = Field(
        default=ANTHROPIC_URL, alias="ANTHROPIC_BASE_URL", description="The model's server."
    )
    # Checked only when they are used, since they may be set for another program.
    openai_api_key: SecretStr | None = Field(default=None, alias="OPENAI_API_KEY", description="The key for `openai`.")
    openai_base_url: str = Field(default=OPENAI_URL, alias="OPENAI_BASE_URL", description="Its server.")

    # The summarizer
    summarizer: Annotated[SummarizerName, _ANY_CASE] = Field(
        default="builtin", description="Or `model`: what turns lines into notes."
    )
    summarizer_daily_tokens: int = Field(
        default=2_000_000, ge=0, description="For each game. A cached token counts a tenth. 0 is no limit."
    )
    summarizer_timeout_s: float = Field(default=60, gt=0, le=3600, description="Seconds for one batch of lines.")
    summarizer_fallback_s: float = Field(
        default=300, ge=0, le=_YEAR_S, description="Seconds of failure before the built-in one takes over."
    )

    # Voices
    letta_url: Annotated[str, AfterValidator(_letta_url)] | None = Field(default=None, description="Letta's address.")
    letta_api_key: Annotated[SecretStr, AfterValidator(_fits_a_header)] | None = Field(
        default=None, alias="LETTA_API_KEY", description="Its key."
    )
    # Roblox gives up on a request after 30 s.
    reply_timeout_s: float = Field(default=18, gt=0, le=25, description="Seconds for a voice to answer, at most 25.")
    replies_per_day: int = Field(default=2000, ge=0, le=1_000_000_000, description="For each game. 0 is no limit.")

    # Recall
    encoder_dir: Path | None = Field(
        default=None,
        description="With no internet, a folder with `tokenizer.json` and `onnx/model_quantized.onnx` of "
        "Xenova/all-MiniLM-L6-v2.",
    )
    embedding_model: str | None = Field(default=None, description="A Hugging Face model or a folder, to find lines by.")


_VARIABLES = [str(field.alias) for field in Settings.model_fields.values()]


def load_settings(data_dir: Path | None = None) -> Settings:
    given = read_env_file(_ENV_FILE) | dict(os.environ) | ({"REGULARS_DATA_DIR": str(data_dir)} if data_dir else {})
    try:
        return Settings.model_validate({name: value for name in _VARIABLES if (value := given.get(name, "").strip())})
    except ValidationError as error:
        raise Problem("bad_setting", describe(error)) from None


def misspelt_names() -> dict[str, str]:
    """Return each misspelt variable with the setting that it is close to.

    Other names may belong to the user's scripts.
    """
    endings = [name.removeprefix(_PREFIX) for name in _VARIABLES if name.startswith(_PREFIX)]
    return {
        name: _PREFIX + close
        for name in (*read_env_file(_ENV_FILE), *os.environ)
        if name.upper().startswith(_PREFIX) and name not in _VARIABLES
        for close in get_close_matches(name.upper().removeprefix(_PREFIX), endings, n=1, cutoff=0.85)
    }
