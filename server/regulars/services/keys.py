"""Finds the game that a key belongs to, and sets up the keys of the game `default`."""

import secrets
import time
from dataclasses import dataclass
from pathlib import Path

from pydantic import SecretStr

from regulars.errors import Problem
from regulars.postgres import keys as store
from regulars.postgres.database import Database
from regulars.postgres.keys import Grant, Role
from regulars.private_files import make_private_folder, write_private
from regulars.settings import Settings

DEFAULT_GAME = "default"
TRUSTED_FOR_S = 2.0  # How long a revoked key can go on working.
_CHECKED_EARLY_S = 0.5  # One request renews a busy key this early, so that they do not all look it up when it expires.


@dataclass(slots=True)
class _Trusted:
    grant: Grant
    until: float
    is_being_checked: bool = False


class Keyring:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._seen: dict[str, _Trusted] = {}

    async def grant_of(self, key: str) -> Grant | None:
        if (seen := self._seen.get(key)) and (now := time.monotonic()) < seen.until:
            if seen.is_being_checked or now < seen.until - _CHECKED_EARLY_S:
                return seen.grant
            seen.is_being_checked = True
        grant = await self._database.call(store.find_grant, store.key_digest(key))
        if grant:
            self._seen[key] = _Trusted(grant, time.monotonic() + TRUSTED_FOR_S)
        else:
            self._seen.pop(key, None)
        return grant


def new_key(role: Role) -> str:
    return f"regulars_{role}_{secrets.token_hex(20)}"


def keys_file(settings: Settings) -> Path:
    return settings.data_dir.expanduser().absolute() / "keys.txt"


async def require_game(database: Database, game: str) -> None:
    if not await database.call(store.game_exists, game):
        raise Problem("unknown_game", f"There is no game {game!r}. `regulars games` lists them.", 404)


async def set_up_default_keys(database: Database, settings: Settings) -> None:
    """Take the keys that the settings give, and make those that the game still lacks."""
    if settings.game_key and settings.game_key == settings.admin_key:
        raise Problem("bad_setting", "REGULARS_GAME_KEY and REGULARS_ADMIN_KEY should differ.")
    given: dict[Role, SecretStr | None] = {"game": settings.game_key, "admin": settings.admin_key}
    made: dict[Role, str] = {}
    async with database.transaction() as connection:
        await store.lock_game(connection, DEFAULT_GAME)
        for role, key in given.items():
            if key:
                await store.drop_replaced(connection, Grant(DEFAULT_GAME, role), key.get_secret_value())
        for role, key in given.items():
            grant = Grant(DEFAULT_GAME, role)
            if key:
                await store.add_key(connection, grant, key.get_secret_value(), "environment")
                if await store.find_grant(connection, store.key_digest(key.get_secret_value())) != grant:
                    message = f"REGULARS_{role.upper()}_KEY is revoked, or has another role or game. Set a new one."
                    raise Problem("bad_setting", message)
            elif not await store.has_key(connection, grant):
                made[role] = new_key(role)
                await store.add_key(connection, grant, made[role], "first start")
        if made:  # Before the commit: a key that is stored but written nowhere would lock its owner out.
            _write_down(keys_file(settings), made)


def _write_down(path: Path, made: dict[Role, str]) -> None:
    try:
        make_private_folder(path.parent)
        earlier = path.read_text("utf-8", errors="replace") if path.exists() else ""
        # The folder may have served another database, whose keys are written nowhere else.
        kept = [row if row.startswith("#") else f"# earlier: {row}" for row in earlier.splitlines()]
        rows = [f"REGULARS_{role.upper()}_KEY={key}" for role, key in made.items()]
        write_private(path, "\n".join([*rows, *kept, ""]))
    except OSError as error:
        message = f"Cannot write {path} ({error.strerror}). Choose another --data-dir, or set both keys yourself."
        raise Problem("data_folder", message) from error
