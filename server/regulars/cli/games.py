"""Commands for games, keys and webhook secrets."""

from typing import Annotated

import typer

from regulars.cli.commands import Cli, Commands
from regulars.cli.common import AsJson, DataDir, DryRun, Yes, checked, confirm, id_argument
from regulars.cli.listing import fields, table, when
from regulars.cli.npc_jobs import game_commands
from regulars.errors import Problem
from regulars.postgres.keys import Role
from regulars.services.admin import games as service
from regulars.wire.fields import label

app = Commands()
games = app.group("games", "List, create and delete games, and set their place ids.")
games.add_typer(game_commands)
keys = app.group("keys", "List, create and revoke a game's keys.")
webhook = app.group("webhook", "The secret of Roblox's right-to-erasure webhook.")

PlaceIds = Annotated[
    list[str] | None,
    typer.Option(
        "--place-id", metavar="ID", parser=checked(service.place_id), help="A start place. Repeat it for more."
    ),
]
_SHOWN_ONCE = "Copy this now: it is not shown again."


@games.command("list", epilog="Example: regulars games --json")
def list_games(as_json: AsJson = False, data_dir: DataDir = None) -> None:
    """List the games."""
    cli = Cli(as_json, data_dir=data_dir)
    found = cli.run(service.list_games)
    cli.show(found, _games_table(found.games))


@games.command("create", epilog="Example: regulars games create harbour-town --place-id 1818")
def create_game(
    game: Annotated[str, typer.Argument(metavar="GAME", help="Letters, digits, - and _.")],
    place_ids: PlaceIds = None,
    as_json: AsJson = False,
    data_dir: DataDir = None,
) -> None:
    """Create a game, with a game key and an admin key."""
    cli = Cli(as_json, data_dir=data_dir)
    made = cli.run(service.create_game, game, place_ids or ())
    both = fields({"Game key": made.game_key, "Admin key": made.admin_key})
    cli.show(made, f"Created the game {made.id}. {_SHOWN_ONCE}", both)


@games.command("set", epilog="Example: regulars games set --game harbour-town --place-id 1818 --place-id 1819")
def set_game(
    cli: Cli,
    place_ids: PlaceIds = None,
    any_place: Annotated[bool, typer.Option("--any-place", help="Clear the place ids.")] = False,
) -> None:
    """Replace a game's place ids. An erasure notice that names none of them erases nothing."""
    if bool(place_ids) == any_place:
        raise typer.BadParameter("give either --place-id or --any-place")
    changed = cli.run(service.set_place_ids, cli.game, place_ids or ())
    cli.show(changed, _games_table([changed]))


@keys.command("list", epilog="Example: regulars keys --game harbour-town")
def list_keys(cli: Cli) -> None:
    """List a game's keys by id. The keys themselves are not stored."""
    found = cli.run(service.list_keys, cli.game)
    rows = [(key.id, key.role, key.label, key.origin, when(key.created), when(key.revoked)) for key in found.keys]
    header = "Id", "Role", "Label", "Origin", "Created (UTC)", "Revoked"
    cli.show(found, table(header, rows, "No keys yet. `regulars keys create` makes one."))


@keys.command("create", epilog='Example: regulars keys create --role admin --label "nightly backup"')
def create_key(
    cli: Cli,
    role: Annotated[Role, typer.Option(help="A game key is for game servers. An admin key can erase.")] = "game",
    name: Annotated[str | None, typer.Option("--label", parser=checked(label), help="What it is for.")] = None,
) -> None:
    """Make a key. The game's other keys go on working."""
    made = cli.run(service.create_key, cli.game, role, name or "")
    cli.show(made, f"Made the {made.role} key {made.id} of {cli.game}. {_SHOWN_ONCE}\n{made.key}")


@keys.command("revoke", epilog="Example: regulars keys revoke 3fa85f64 --yes")
def revoke_key(
    cli: Cli,
    key_id: Annotated[str, id_argument("ID", "From `regulars keys`.")],
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Revoke a key. It stops working within two seconds."""
    if not (dry_run or yes):
        key = cli.run(service.revoke_key, cli.game, key_id, dry_run=True)
        confirm(f"Revoke the {key.role} key {key.id} of {cli.game}? Whatever uses it will be refused.", yes)
    key = cli.run(service.revoke_key, cli.game, key_id, dry_run)
    cli.show(key, f"{'Would revoke' if dry_run else 'Revoked'} the {key.role} key {key.id}.")


@webhook.command("show", epilog="Example: regulars webhook --game harbour-town")
def show_webhook(cli: Cli) -> None:
    """Show the webhook's path, and whether it has a secret."""
    found = cli.run(service.read_game, cli.game)
    secret = "set" if found.has_webhook_secret else "none, so every notice is refused"
    cli.show(found, fields({"Path": found.webhook_path, "Secret": secret, "Places": _places(found)}))


@webhook.command("create", epilog="Example: regulars webhook create --game harbour-town")
def create_secret(cli: Cli, dry_run: DryRun = False, yes: Yes = False) -> None:
    """Make the secret to give Roblox. It replaces the one made before."""
    found = cli.run(service.read_game, cli.game)
    if dry_run:
        verb = "replace the" if found.has_webhook_secret else "make a"
        return cli.show(found, f"Would {verb} webhook secret for {cli.game}.")
    if found.has_webhook_secret:
        confirm(f"{cli.game} has a webhook secret. Make a new one? Roblox must then be given it.", yes)
    made = cli.run(service.create_webhook_secret, cli.game)
    advice = f"In Roblox's Creator Hub, add a webhook for right-to-erasure requests. {_SHOWN_ONCE}"
    return cli.show(made, advice, fields({"URL": f"https://YOUR-HOST{made.webhook_path}", "Secret": made.secret}))


@webhook.command("revoke", epilog="Example: regulars webhook revoke --yes")
def revoke_secret(cli: Cli, dry_run: DryRun = False, yes: Yes = False) -> None:
    """Revoke the webhook's secret."""
    if not dry_run:
        confirm(f"Revoke the webhook secret of {cli.game}? Roblox's erasure notices will be refused.", yes)
    found = cli.run(service.revoke_webhook_secret, cli.game, dry_run)
    if found.has_webhook_secret and not dry_run:
        message = (
            "No stored secret is left, but REGULARS_WEBHOOK_SECRET still works. Unset it, and restart the service."
        )
        raise Problem("secret_in_environment", message)
    cli.show(found, f"{'Would revoke' if dry_run else 'Revoked'} the webhook secret of {cli.game}.")


def _games_table(found: list[service.Game]) -> str:
    rows = [
        (each.id, each.npcs, _places(each), "yes" if each.has_webhook_secret else "no", when(each.created))
        for each in found
    ]
    return table(("Game", "NPCs", "Places", "Webhook secret", "Created (UTC)"), rows, "No games.")


def _places(game: service.Game) -> str:
    return ", ".join(game.place_ids) or "any"
