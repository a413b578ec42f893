"""Settings of Letta and the voices."""

from urllib.parse import urlsplit

from pydantic import Field, SecretStr, field_validator

from regulars.settings.base import Variables


class VoiceSettings(Variables):
    letta_url: str | None = None
    letta_api_key: SecretStr | None = Field(default=None, validation_alias="LETTA_API_KEY")
    reply_timeout_s: float = Field(default=18, gt=0, le=25)  # Roblox gives up on a request after 30.
    replies_per_day: int = Field(default=2000, ge=0, le=1_000_000_000)

    @field_validator("letta_url")
    @classmethod
    def _names_a_form(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https", "ws", "wss") or not parts.hostname or parts.port == 0:
            raise ValueError(
                "should be https://api.letta.com for the Letta API, or ws://HOST:PORT/ws for an App Server"
            )
        path = parts.path.rstrip("/")
        # The App Server prints its address with and without /ws, and the API's is often copied with /v1.
        path = path or "/ws" if parts.scheme.startswith("ws") else path.removesuffix("/v1")
        return parts._replace(path=path).geturl()

    @field_validator("letta_api_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        if key and not (key.get_secret_value().isascii() and key.get_secret_value().isprintable()):
            raise ValueError("should be the key alone, with no curly quotes or line breaks")
        return key
