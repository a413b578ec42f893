"""Chooses the model API that the settings ask for. Only its SDK is ever imported."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pydantic import SecretStr

from regulars.errors import Problem
from regulars.settings import ANTHROPIC_URL, OPENAI_URL, Settings

if TYPE_CHECKING:
    from regulars.adapters.models.client import ModelClient

NAME_A_MODEL = "With REGULARS_MODEL_API=openai, set REGULARS_MODEL to one of your provider's models."


def default_model(settings: Settings) -> str | None:
    """Return the model to use, or None if an OpenAI-style server would get the default, which is a Claude model."""
    return settings.model if settings.model_api == "anthropic" or "model" in settings.model_fields_set else None


def client_factory(settings: Settings, timeout_s: float) -> "Callable[[], ModelClient]":
    """Return a function that builds the model's client, or raise a `Problem` that names the missing setting."""
    if settings.model_api == "openai":
        url = _openai_url(settings.openai_base_url)
        return partial(_chat_completions, _key("OPENAI", settings.openai_api_key, url == OPENAI_URL), url, timeout_s)
    url = settings.anthropic_base_url
    return partial(_messages, _key("ANTHROPIC", settings.anthropic_api_key, url == ANTHROPIC_URL), url, timeout_s)


def _key(prefix: str, key: SecretStr | None, needed: bool) -> str:
    if key is None and needed:
        other = "openai" if prefix == "ANTHROPIC" else "anthropic"
        fix = f"A model needs {prefix}_API_KEY, or {prefix}_BASE_URL for a server of your own."
        raise Problem("bad_setting", f"{fix} For the other API, set REGULARS_MODEL_API={other}.")
    text = key.get_secret_value() if key else "none"  # Ollama and llama.cpp want no key, but the SDKs do.
    if not (text.isascii() and text.isprintable()):
        raise Problem("bad_setting", f"{prefix}_API_KEY should be the key alone, with no curly quotes or line breaks.")
    return text


def _openai_url(given: str) -> str:
    url = given.rstrip("/").removesuffix("/chat/completions")  # The SDK adds it.
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url if parts.path else f"{url}/v1"
    except ValueError:
        pass
    raise Problem("bad_setting", "OPENAI_BASE_URL should look like http://127.0.0.1:11434/v1")


def _messages(key: str, url: str, timeout_s: float) -> "ModelClient":
    from regulars.adapters.models.messages import MessagesClient

    return MessagesClient(key, url, timeout_s)


def _chat_completions(key: str, url: str, timeout_s: float) -> "ModelClient":
    from regulars.adapters.models.chat_completions import ChatCompletionsClient

    return ChatCompletionsClient(key, url, timeout_s)
