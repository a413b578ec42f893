"""Settings of the summarizers, and of the model."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr

from regulars.settings.base import Variables

ANTHROPIC_URL = "https://api.anthropic.com"
SummarizerName = Literal["builtin", "claude"]


def _web_address(url: str) -> str:
    if not url.startswith(("http://", "https://")):
        raise ValueError("should look like http://127.0.0.1:11434")
    return url.rstrip("/").removesuffix("/v1")  # The SDK adds it.


class SummarizerSettings(Variables):
    summarizer: Annotated[SummarizerName, BeforeValidator(lambda name: str(name).lower())] = "builtin"
    model: str = Field(default="claude-haiku-5-5", min_length=1)
    anthropic_api_key: SecretStr | None = Field(default=None, alias="ANTHROPIC_API_KEY")
    anthropic_base_url: Annotated[str, AfterValidator(_web_address)] = Field(
        default=ANTHROPIC_URL, alias="ANTHROPIC_BASE_URL"
    )
    summarizer_daily_tokens: int = Field(default=2_000_000, ge=0, description="For each game. 0 is no limit.")
    summarizer_timeout_s: float = Field(default=60, gt=0, le=3600)
    summarizer_fallback_s: float = Field(default=300, ge=0, le=31_536_000)
