"""Commands for games, keys and webhook secrets."""

from enum import StrEnum
from typing import Annotated

import typer

from regulars.cli.common import AsJson, DataDir, DryRun, Game, Yes, checked, confirm, print_json, run, say
from regulars.cli.listing import command_group, print_fields, print_table, when
from regulars.cli.npc_jobs import game_commands
from regulars.errors import Problem
from regulars.services.admin import games as service
from regulars.services.keys import DEFAULT_GAME
from regulars.wire.fields import label

app = typer.Typer()
games = command_group(app, "games", "List, create and delete games, and set their place ids.")
games.add_typer(game_commands)
keys = command_group(app, "keys", "List, create and revoke a game's keys.")
webhook = command_group(app, "webhook", "The secret of Roblox's right-to-erasure webhook.")

PlaceIds = Annotated[
    list[str] | None,
    typer.Option(
        "--place-id", metavar="ID", parser=checked(service.place_id), help="A start place. Repeat it for more."
    ),
]
_SHOWN_ONCE = "Copy this now: it is not shown again."


class Role(StrEnum):
    GAME = "game"
    ADMIN = "admin"


@games.command("list", epilog="Example: regulars games --json")
def list_games(as_json: AsJson = False, data_dir: DataDir = None) -> None:
    """List the games."""
    found = run(data_dir, service.list_games)
    print_json(found) if as_json else _print_games(found.games)


@games.command("create", epilog="Example: regulars games create harbour-town --place-id 1818")
def create_game(
    game: Annotated[str, typer.Argument(metavar="GAME", help="Letters, digits, - and _.")],
    place_ids: PlaceIds = None,
    as_json: AsJson = False,
    data_dir: DataDir = None,
) -> None:
    """Create a game, with a game key and an admin key."""
    made = run(data_dir, lambda runtime: service.create_game(runtime, game, place_ids or ()))
    if as_json:
        return print_json(made)
    say(f"Created the game {made.id}. {_SHOWN_ONCE}")
    return print_fields({"Game key": made.game_key, "Admin key": made.admin_key})


@games.command("set", epilog="Example: regulars games set --game harbour-town --place-id 1818 --place-id 1819")
def set_game(
    place_ids: PlaceIds = None,
    any_place: Annotated[bool, typer.Option("--any-place", help="Clear the place ids.")] = False,
    as_json: AsJson = False,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
) -> None:
    """Replace a game's place ids. An erasure notice that names none of them erases nothing."""
    if bool(place_ids) == any_place:
        raise typer.BadParameter("give either --place-id or --any-place")
    changed = run(data_dir, lambda runtime: service.set_place_ids(runtime, game, place_ids or ()), game)
    print_json(changed) if as_json else _print_games([changed])


@keys.command("list", epilog="Example: regulars keys --game harbour-town")
def list_keys(as_json: AsJson = False, game: Game = DEFAULT_GAME, data_dir: DataDir = None) -> None:
    """List a game's keys by id. The keys themselves are not stored."""
    found = run(data_dir, lambda runtime: service.list_keys(runtime, game), game)
    if as_json:
        return print_json(found)
    rows = [(key.id, key.role, key.label, key.origin, when(key.created), when(key.revoked)) for key in found.keys]
    header = "Id", "Role", "Label", "Origin", "Created (UTC)", "Revoked"
    return print_table(header, rows, "No keys yet. `regulars keys create` makes one.")


@keys.command("create", epilog='Example: regulars keys create --role admin --label "nightly backup"')
def create_key(
    role: Annotated[Role, typer.Option(help="A game key is for game servers. An admin key can erase.")] = Role.GAME,
    name: Annotated[str | None, typer.Option("--label", parser=checked(label), help="What it is for.")] = None,
    as_json: AsJson = False,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
) -> None:
    """Make a key. The game's other keys go on working."""
    made = run(data_dir, lambda runtime: service.create_key(runtime, game, role.value, name or ""), game)
    print_json(made) if as_json else say(f"Made the {made.role} key {made.id} of {game}. {_SHOWN_ONCE}\n{made.key}")


@keys.command("revoke", epilog="Example: regulars keys revoke 3fa85f64 --yes")
def revoke_key(
    key_id: Annotated[str, typer.Argument(metavar="ID", parser=checked(label), help="From `regulars keys`.")],
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: AsJson = False,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
) -> None:
    """Revoke a key. It stops working within two seconds."""
    if not (dry_run or yes):
        key = run(data_dir, lambda runtime: service.revoke_key(runtime, game, key_id, dry_run=True), game)
        confirm(f"Revoke the {key.role} key {key.id} of {game}? Whatever uses it will be refused.", yes)
    key = run(data_dir, lambda runtime: service.revoke_key(runtime, game, key_id, dry_run), game)
    print_json(key) if as_json else say(f"{'Would revoke' if dry_run else 'Revoked'} the {key.role} key {key.id}.")


@webhook.command("show", epilog="Example: regulars webhook --game harbour-town")
def show_webhook(as_json: AsJson = False, game: Game = DEFAULT_GAME, data_dir: DataDir = None) -> None:
    """Show the webhook's path, and whether it has a secret."""
    found = run(data_dir, lambda runtime: service.read_game(runtime, game), game)
    if as_json:
        return print_json(found)
    secret = "set" if found.has_webhook_secret else "none, so every notice is refused"
    return print_fields({"Path": found.webhook_path, "Secret": secret, "Places": _places(found)})


@webhook.command("create", epilog="Example: regulars webhook create --game harbour-town")
def create_secret(
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: AsJson = False,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
) -> None:
    """Make the secret to give Roblox. It replaces the one made before."""
    found = run(data_dir, lambda runtime: service.read_game(runtime, game), game)
    if dry_run:
        verb = "replace the" if found.has_webhook_secret else "make a"
        return print_json(found) if as_json else say(f"Would {verb} webhook secret for {game}.")
    if found.has_webhook_secret:
        confirm(f"{game} has a webhook secret. Make a new one? Roblox must then be given it.", yes)
    made = run(data_dir, lambda runtime: service.create_webhook_secret(runtime, game), game)
    if as_json:
        return print_json(made)
    say(f"In Roblox's Creator Hub, add a webhook for right-to-erasure requests. {_SHOWN_ONCE}")
    return print_fields({"URL": f"https://YOUR-HOST{made.webhook_path}", "Secret": made.secret})


@webhook.command("revoke", epilog="Example: regulars webhook revoke --yes")
def revoke_secret(
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: AsJson = False,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
) -> None:
    """Revoke the webhook's secret."""
    if not dry_run:
        confirm(f"Revoke the webhook secret of {game}? Roblox's erasure notices will be refused.", yes)
    found = run(data_dir, lambda runtime: service.revoke_webhook_secret(runtime, game, dry_run), game)
    if found.has_webhook_secret and not dry_run:
        message = (
            "No stored secret is left, but REGULARS_WEBHOOK_SECRET still works. Unset it, and restart the service."
        )
        raise Problem("secret_in_environment", message)
    print_json(found) if as_json else say(f"{'Would revoke' if dry_run else 'Revoked'} the webhook secret of {game}.")


def _print_games(found: list[service.Game]) -> None:
    rows = [
        (each.id, each.npcs, _places(each), "yes" if each.has_webhook_secret else "no", when(each.created))
        for each in found
    ]
    print_table(("Game", "NPCs", "Places", "Webhook secret", "Created (UTC)"), rows, "No games.")


def _places(game: service.Game) -> str:
    return ", ".join(game.place_ids) or "any"
