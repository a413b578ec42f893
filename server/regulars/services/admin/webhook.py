"""Roblox's signed notifications."""

import base64
import hmac
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import Field, PlainValidator, ValidationError

from regulars.errors import Problem
from regulars.postgres import games
from regulars.postgres.privacy import erasure_log
from regulars.postgres.privacy.erasure_log import Notice
from regulars.services.admin.games import place_id, webhook_secrets
from regulars.services.privacy.erasure import require_player
from regulars.services.runtime import Runtime
from regulars.wire.body import decode
from regulars.wire.faults import describe
from regulars.wire.fields import Form, List, ParticipantId

ERASURE = "RightToErasureRequest"
OLDEST_S = 600
_Form = TypeVar("_Form", bound=Form)


class _Notification(Form):
    event_type: str = Field(alias="EventType")


class _Payload(Form):
    user_id: ParticipantId = Field(alias="UserId")
    game_ids: List[Annotated[str, PlainValidator(place_id)]] | None = Field(default=None, alias="GameIds")


class _ErasureRequest(Form):
    payload: _Payload = Field(alias="EventPayload")


@dataclass(frozen=True, slots=True)
class Acknowledgement:
    erasing: bool
    reason: str


async def receive(runtime: Runtime, game: str, signature: str, body: bytes) -> Acknowledgement:
    """Take a request from Roblox's webhook.

    A request to erase is committed when this returns, and the worker carries it out.
    """
    found = await runtime.database.call(games.games, game)
    # An unknown game is refused like a wrong signature, so that nobody can list the games by asking.
    _verify(signature, body, webhook_secrets(runtime.settings, found[0]) if found else [])
    notification = decode(body)
    if _read(_Notification, notification).event_type != ERASURE:
        return Acknowledgement(False, "The signature is right. This kind of notification erases nothing.")
    request = _read(_ErasureRequest, notification).payload
    require_player(request.user_id)
    if found[0].place_ids and set(found[0].place_ids).isdisjoint(request.game_ids or ()):
        return Acknowledgement(False, "GameIds has none of this game's place_ids.")
    await runtime.database.call(erasure_log.add_notice, Notice(game, request.user_id, "webhook"), 0)
    return Acknowledgement(True, "The request is stored, and the worker will erase the player.")


def _verify(header: str, body: bytes, secrets: Iterable[str]) -> None:
    parts = {name.strip(): value.strip() for name, _, value in (part.partition("=") for part in header.split(","))}
    stamp, given = parts.get("t", ""), parts.get("v1", "").encode()
    if not (stamp.isascii() and stamp.isdecimal() and len(stamp) < 20 and given):
        message = "roblox-signature should be t=SECONDS,v1=BASE64. Give the webhook a secret in the Creator Hub."
        raise Problem("missing_signature", message, 401)
    signed = stamp.encode() + b"." + body
    expected = (base64.b64encode(hmac.digest(secret.encode(), signed, "sha256")) for secret in secrets)
    if not any(hmac.compare_digest(each, given) for each in expected):
        message = "roblox-signature does not match. Check the game in the URL, and that both sides have one secret."
        raise Problem("wrong_signature", message, 401)
    if abs(time.time() - int(stamp)) > OLDEST_S:
        message = "The time in roblox-signature is more than ten minutes from ours. Check this machine's clock."
        raise Problem("stale_signature", message, 401)


def _read(form: type[_Form], notification: Any) -> _Form:
    try:
        return form.model_validate(notification)
    except ValidationError as error:
        raise Problem("bad_request", describe(error)) from None
