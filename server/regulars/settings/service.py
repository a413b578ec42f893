"""Settings of the service and its database."""

from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr

from regulars.settings.base import Variables

SHORTEST_KEY = 16


def _usable_key(key: SecretStr) -> SecretStr:
    text = key.get_secret_value()
    if len(text) < SHORTEST_KEY or not (text.isascii() and text.isprintable()) or " " in text:
        raise ValueError(f"should be {SHORTEST_KEY} or more letters, digits or signs, with no spaces")
    return key


def _postgres_url(url: SecretStr) -> SecretStr:
    if not url.get_secret_value().startswith(("postgresql://", "postgres://")):
        raise ValueError("should look like postgresql://user:password@host:5432/database")
    return url


_ANY_CASE = BeforeValidator(lambda word: str(word).lower())
Key = Annotated[SecretStr, AfterValidator(_usable_key)]


class ServiceSettings(Variables):
    data_dir: Path = Field(default_factory=lambda: user_data_path("regulars", appauthor=False))
    database_url: Annotated[SecretStr, AfterValidator(_postgres_url)] | None = None
    database_connections: int = Field(default=12, ge=4, le=500)
    game_key: Key | None = None
    admin_key: Key | None = None
    webhook_secret: SecretStr | None = None
    server_ttl_s: float = Field(default=90, gt=0, le=31_536_000)
    client_timeout_s: float = Field(default=20, gt=0, le=3600)
    log_level: Annotated[Literal["debug", "info", "warning", "error"], _ANY_CASE] = "info"
    log_format: Annotated[Literal["auto", "text", "json"], _ANY_CASE] = "auto"
