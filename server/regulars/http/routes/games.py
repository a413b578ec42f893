"""Admin routes for the game itself: its places, keys and webhook secret, and its health."""

from typing import Annotated

from pydantic import Field, PlainValidator, WithJsonSchema

from regulars.errors import Problem
from regulars.http.api import Call, DryRunForm, Routes
from regulars.postgres.games import KeyRecord
from regulars.postgres.keys import Role
from regulars.services.admin import doctor, games
from regulars.services.keys import DEFAULT_GAME
from regulars.wire.fields import Form, List, Name, label

routes = Routes()

PlaceId = Annotated[str, PlainValidator(games.place_id), WithJsonSchema({"type": ["string", "integer"]})]
PlaceIds = Annotated[List[PlaceId], Field(max_length=games.MOST_PLACES)]


class GameForm(Form):
    id: str = Field(pattern=games.GAME_ID)
    place_ids: PlaceIds = Field(default=[])


class PlacesForm(Form):
    place_ids: PlaceIds = Field(description="An erasure notice must name one of these. Empty: every notice counts.")


class KeyForm(Form):
    role: Role = "game"
    label: Name = ""


class DoctorQuery(Form):
    quick: bool = Field(default=False, description="Leave out the checks that call a model or Letta.")


@routes.add("GET", "/v1/admin/games", "admin")
async def list_games(call: Call) -> games.Games:
    """The admin key of the game `default` sees every game's entry. Any other sees its own."""
    return await games.list_games(call.runtime, None if call.game == DEFAULT_GAME else call.game)


@routes.add("POST", "/v1/admin/games", "admin")
async def create_game(call: Call, form: GameForm) -> games.NewGame:
    """Create a game, with the admin key of the game `default`. Its keys are shown only here."""
    if call.game != DEFAULT_GAME:
        raise Problem("forbidden", "Creating a game needs the admin key of the game `default`.", 403)
    return await games.create_game(call.runtime, form.id, form.place_ids)


@routes.add("GET", "/v1/admin/game", "admin")
async def get_game(call: Call) -> games.Game:
    """The game that the key belongs to."""
    return await games.read_game(call.runtime, call.game)


@routes.add("PATCH", "/v1/admin/game", "admin")
async def change_game(call: Call, form: PlacesForm) -> games.Game:
    """Set the game's start places."""
    return await games.set_place_ids(call.runtime, call.game, form.place_ids)


@routes.add("GET", "/v1/admin/keys", "admin")
async def list_keys(call: Call) -> games.Keys:
    """The game's keys, by id. The keys themselves are not stored."""
    return await games.list_keys(call.runtime, call.game)


@routes.add("POST", "/v1/admin/keys", "admin")
async def create_key(call: Call, form: KeyForm) -> games.NewKey:
    """Make a key. It is shown only here."""
    return await games.create_key(call.runtime, call.game, form.role, form.label)


@routes.add("DELETE", "/v1/admin/keys/{key_id}", "admin")
async def revoke_key(call: Call, form: DryRunForm) -> KeyRecord:
    """Revoke a key. It stops working within two seconds."""
    return await games.revoke_key(call.runtime, call.game, call.path("key_id", label), form.dry_run)


@routes.add("POST", "/v1/admin/webhook-secret", "admin")
async def create_webhook_secret(call: Call) -> games.NewSecret:
    """Make the secret for Roblox's webhook, in place of the one made before. It is shown only here."""
    return await games.create_webhook_secret(call.runtime, call.game)


@routes.add("DELETE", "/v1/admin/webhook-secret", "admin")
async def revoke_webhook_secret(call: Call, form: DryRunForm) -> games.Game:
    """Revoke the webhook's secret. One set by REGULARS_WEBHOOK_SECRET goes on working."""
    return await games.revoke_webhook_secret(call.runtime, call.game, form.dry_run)


@routes.add("GET", "/v1/admin/doctor", "admin")
async def diagnose(call: Call, form: DoctorQuery) -> doctor.Diagnosis:
    """Check the database, migrations, keys, worker, model and Letta. A check that fails names its fix."""
    return await doctor.diagnose(call.runtime, call.game, form.quick)
