"""Games, their keys and their webhook secrets. A key or secret is shown once, when it is made."""

import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from regulars.errors import Problem
from regulars.postgres import games as store
from regulars.postgres.games import KeyRecord, StoredGame
from regulars.postgres.keys import Grant, Role, add_key, lock_game
from regulars.services.keys import DEFAULT_GAME, new_key
from regulars.services.runtime import Runtime
from regulars.settings import Settings

GAME_ID = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$"  # It stands in the webhook's URL.
MOST_PLACES = 1000


@dataclass(frozen=True, slots=True)
class Game:
    id: str
    place_ids: list[str]
    has_webhook_secret: bool
    webhook_path: str
    npcs: int
    created: float


@dataclass(frozen=True, slots=True)
class Games:
    games: list[Game]


@dataclass(frozen=True, slots=True)
class NewGame:
    id: str
    game_key: str
    admin_key: str


@dataclass(frozen=True, slots=True)
class Keys:
    keys: list[KeyRecord]


@dataclass(frozen=True, slots=True)
class NewKey:
    id: str
    role: Role
    key: str


@dataclass(frozen=True, slots=True)
class NewSecret:
    secret: str
    webhook_path: str


def place_id(value: Any) -> str:
    found = re.fullmatch(r"\s*([0-9]{1,20})(?:\.0+)?\s*", str(value))
    if not found:
        raise ValueError("should be a place id: the number in the address of the game's page")
    return str(int(found[1]))


def webhook_secrets(settings: Settings, game: StoredGame) -> list[str]:
    given = settings.webhook_secret.get_secret_value() if settings.webhook_secret and game.id == DEFAULT_GAME else None
    return [secret for secret in (given, game.webhook_secret) if secret]


async def list_games(runtime: Runtime, only: str | None = None) -> Games:
    return Games([_view(runtime.settings, game) for game in await runtime.database.call(store.games, only)])


async def read_game(runtime: Runtime, game: str) -> Game:
    return (await list_games(runtime, game)).games[0]


async def create_game(runtime: Runtime, game: str, place_ids: Iterable[str] = ()) -> NewGame:
    if not re.fullmatch(GAME_ID, game):
        raise Problem("bad_request", "A game's id should be 1 to 64 letters, digits, - or _, such as harbour-town.")
    made = NewGame(game, new_key("game"), new_key("admin"))
    async with runtime.database.transaction() as connection:
        if not await store.add_game(connection, game, _distinct(place_ids)):
            raise Problem("game_exists", f"There is a game {game} already. Choose another id.", 409)
        await add_key(connection, Grant(game, "game"), made.game_key, "created")
        await add_key(connection, Grant(game, "admin"), made.admin_key, "created")
    return made


async def set_place_ids(runtime: Runtime, game: str, place_ids: Iterable[str]) -> Game:
    await runtime.database.call(store.set_place_ids, game, _distinct(place_ids))
    return await read_game(runtime, game)


async def list_keys(runtime: Runtime, game: str) -> Keys:
    return Keys(await runtime.database.call(store.keys, game))


async def create_key(runtime: Runtime, game: str, role: Role, label: str = "") -> NewKey:
    key = new_key(role)
    return NewKey(await runtime.database.call(add_key, Grant(game, role), key, "created", label), role, key)


async def revoke_key(runtime: Runtime, game: str, key_id: str, dry_run: bool = False) -> KeyRecord:
    async with runtime.database.transaction() as connection:
        await lock_game(connection, game)
        _check_revocable(await store.keys(connection, game), key_id)
        if not dry_run:
            await store.revoke(connection, game, key_id)
        return next(key for key in await store.keys(connection, game) if key.id == key_id)


async def create_webhook_secret(runtime: Runtime, game: str) -> NewSecret:
    """Make a new secret, which replaces the one before."""
    secret = secrets.token_hex(24)
    await runtime.database.call(store.set_webhook_secret, game, secret)
    return NewSecret(secret, _webhook_path(game))


async def revoke_webhook_secret(runtime: Runtime, game: str, dry_run: bool = False) -> Game:
    if not dry_run:
        await runtime.database.call(store.set_webhook_secret, game, None)
    return await read_game(runtime, game)


def _check_revocable(keys: list[KeyRecord], key_id: str) -> None:
    if all(key.id != key_id for key in keys):
        raise Problem("unknown_key", "This game has no key with that id. `regulars keys` lists the ids.", 404)
    if [key.id for key in keys if key.role == "admin" and key.revoked is None] == [key_id]:
        raise Problem("last_admin_key", "This is the game's last admin key. Create another one first.", 409)


def _view(settings: Settings, game: StoredGame) -> Game:
    has_secret = bool(webhook_secrets(settings, game))
    return Game(game.id, game.place_ids, has_secret, _webhook_path(game.id), game.npcs, game.created)


def _webhook_path(game: str) -> str:
    return f"/v1/webhooks/roblox/{game}"


def _distinct(place_ids: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(place_ids))
