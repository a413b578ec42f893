"""The commands that run until they are stopped, and `db url`."""

import asyncio
import logging
import signal
import socket
from typing import Annotated

import typer

from regulars.bootstrap import open_runtime, worker_jobs
from regulars.bootstrap.service import listen, serving
from regulars.cli.common import DataDir, run_loop, say
from regulars.cli.demo import play_demo
from regulars.errors import Problem
from regulars.postgres.embedded import Embedded
from regulars.services.keys import keys_file
from regulars.settings import Settings, load_settings
from regulars.worker import working

app = typer.Typer()
db = typer.Typer(help="The database.", no_args_is_help=True)
app.add_typer(db, name="db")


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8080,
    data_dir: DataDir = None,
    no_worker: Annotated[bool, typer.Option("--no-worker", help="Leave background work to `regulars worker`.")] = False,
    demo: Annotated[bool, typer.Option("--demo", help="First play a short story, in a game of its own.")] = False,
) -> None:
    """Run the service, its database and its worker. Ctrl-C stops them.

    Example: regulars serve --port 8080
    """
    settings = load_settings(data_dir)

    async def main(listener: socket.socket) -> None:
        stop = _stop_on_signals(settings)
        async with open_runtime(settings) as runtime, serving(runtime, listener, not no_worker):
            if demo:
                await play_demo(runtime)
            say(_welcome(settings, host, listener.getsockname()[1]))
            await stop.wait()

    with listen(host, port) as listener:
        run_loop(main(listener))


@app.command()
def worker(data_dir: DataDir = None) -> None:
    """Run compaction, expiry, archival and Letta sync as a process of their own.

    Example: regulars worker
    """
    settings = load_settings(data_dir)

    async def main() -> None:
        stop = _stop_on_signals(settings)
        async with open_runtime(settings) as runtime, working(worker_jobs(runtime)):
            say("The worker is running. Ctrl-C stops it.")
            await stop.wait()

    run_loop(main())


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


def _stop_on_signals(settings: Settings) -> asyncio.Event:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("regulars").setLevel(settings.log_level.upper())
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for name in ("SIGINT", "SIGTERM", "SIGBREAK"):
        if number := getattr(signal, name, None):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    return stop


def _welcome(settings: Settings, host: str, port: int) -> str:
    address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    if settings.game_key and settings.admin_key:
        keys = "REGULARS_GAME_KEY and REGULARS_ADMIN_KEY, as you set them"
    elif keys_file(settings).exists():
        keys = str(keys_file(settings))
    else:
        keys = "made earlier; `regulars keys create` makes another"
    data = "the database at REGULARS_DATABASE_URL" if settings.database_url else Embedded(settings.data_dir).folder
    return (
        f"Regulars is running at {address}\n"
        f"  Keys:    {keys}\n"
        f"  Data:    {data}\n"
        f"  Console: {address}/console (asks for the admin key)\n"
        "Next: in another terminal, run `regulars bridge --out Regulars.rbxmx`, drag that file into\n"
        "Roblox Studio, and give it the game key. Ctrl-C stops the service."
    )
