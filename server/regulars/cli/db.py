"""`regulars db`."""

from regulars.cli.commands import Cli, Commands
from regulars.cli.common import AsJson, DataDir, DryRun, Yes, confirm, counted, print_json, say, warn
from regulars.errors import Problem
from regulars.postgres.embedded import Embedded
from regulars.services.admin import cluster
from regulars.settings import load_settings

app = Commands()
db = Commands(help="Print the database's URL, or spread it over a Citus cluster.", no_args_is_help=True)
app.add_typer(db, name="db")


@db.command()
def url(data_dir: DataDir = None) -> None:
    """Print the running database's URL, password and all.

    Example: psql "$(regulars db url)"
    """
    settings = load_settings(data_dir)
    embedded = Embedded(settings.data_dir)
    if settings.database_url:
        print(settings.database_url.get_secret_value())
    elif embedded.postmaster():
        print(embedded.url())
    else:
        raise Problem("not_running", f"No database is running in {embedded.folder}. Start it with `regulars serve`.")


@db.command()
def distribute(yes: Yes = False, dry_run: DryRun = False, as_json: AsJson = False, data_dir: DataDir = None) -> None:
    """Shard the tables by game over a Citus cluster's workers. The database may be empty or hold data.

    Example: regulars db distribute --yes
    """
    if not load_settings(data_dir).database_url:
        raise Problem("no_citus", "The embedded database has no Citus. Set REGULARS_DATABASE_URL to a coordinator.")
    cli = Cli(data_dir=data_dir)
    plan = cli.run(lambda runtime: cluster.plan_distribution(runtime.database))
    tell, workers = warn if as_json else say, counted(plan.workers, "worker")
    if not plan.tables:
        tell(f"The tables are already sharded. The cluster has {workers}.")
    else:
        tell(
            f"This moves {counted(len(plan.tables), 'table')} ({plan.bytes / 1e6:,.0f} MB) to {workers}, "
            f"in up to about {plan.seconds + 30:,.0f} seconds. Games cannot write meanwhile. "
            "Ctrl-C stops it and changes nothing."
        )
    if plan.tables and not dry_run:
        confirm("Shard the tables?", yes)
        cli.run(lambda runtime: cluster.distribute(runtime.database))
        tell("The tables are sharded by game. `regulars doctor` checks the cluster.")
    if as_json:
        print_json(plan)
