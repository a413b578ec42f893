"""The commands that run until they are stopped."""

import asyncio
import logging
import signal
import socket
from contextlib import AbstractContextManager
from typing import Annotated

import typer
from pydantic import SecretStr

from regulars.bootstrap import open_runtime, worker_jobs
from regulars.bootstrap.background import in_background
from regulars.bootstrap.encoder import search_encoder, shared_encoder
from regulars.cli.common import DataDir, run_loop, say, warn
from regulars.cli.demo import play_demo
from regulars.logs import logging_to_stderr, report_stray_error
from regulars.memory.personal_data import compile_rules
from regulars.postgres.embedded import Embedded
from regulars.services.keys import keys_file
from regulars.settings import Settings, load_settings, misspelt_names

SECOND_PRESS_S = 1.0  # A launcher such as uv forwards Ctrl-C, so one press can arrive twice.

log = logging.getLogger(__name__)

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, envvar="PORT", help="The port to listen on.")] = 8080,
    data_dir: DataDir = None,
    no_worker: Annotated[bool, typer.Option("--no-worker", help="Leave background work to `regulars worker`.")] = False,
    demo: Annotated[bool, typer.Option("--demo", help="First play a short story, in a game of its own.")] = False,
) -> None:
    """Run the service, its database and its worker. Ctrl-C stops them.

    Example: regulars serve --port 8080
    """
    from regulars.bootstrap.service import listen, serving  # Imported here, so that other commands start sooner.

    settings = load_settings(data_dir)
    for typo, meant in misspelt_names().items():
        warn(f"{typo} is not a setting, and is ignored. Did you mean {meant}?")

    async def main(listener: socket.socket) -> None:
        stop = _stop_on_signals()
        async with open_runtime(settings, stop) as runtime, serving(runtime, listener, not no_worker):
            if demo:
                await play_demo(runtime)
            say(_welcome(settings, host, listener.getsockname()[1]))
            await stop.wait()

    with listen(host, port) as listener, _logging(settings):
        _prepare_screening(settings)
        run_loop(main(listener))


@app.command()
def worker(data_dir: DataDir = None) -> None:
    """Run compaction, expiry, archival and Letta sync as a process of their own.

    Example: regulars worker
    """
    settings = load_settings(data_dir)

    async def main() -> None:
        stop = _stop_on_signals()
        async with open_runtime(settings, stop) as runtime, in_background(runtime, "worker", worker_jobs(runtime)):
            say("The worker is running. Ctrl-C stops it.")
            await stop.wait()

    with _logging(settings):
        _prepare_screening(settings)
        run_loop(main())


def _prepare_screening(settings: Settings) -> None:
    """Load now what the first line would wait for. If the encoder cannot be had, the start stops with its message."""
    shared_encoder(settings.encoder_dir).load()
    search_encoder(settings.encoder_dir, settings.embedding_model).load()
    compile_rules()


def _logging(settings: Settings) -> AbstractContextManager[None]:
    secrets = [value.get_secret_value() for _, value in settings if isinstance(value, SecretStr)]
    return logging_to_stderr(settings.log_level, settings.log_format, secrets)


def _stop_on_signals() -> asyncio.Event:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    loop.set_exception_handler(report_stray_error)

    def begin_to_stop() -> None:
        if not stop.is_set():
            log.info("Stopping once the work under way is done. Another Ctrl-C stops at once.")
            loop.call_later(SECOND_PRESS_S, signal.signal, signal.SIGINT, signal.SIG_DFL)
            stop.set()

    for name in ("SIGINT", "SIGTERM", "SIGBREAK", "SIGHUP"):
        number = getattr(signal, name, None)
        # Leave SIGHUP ignored under nohup.
        if number and not (name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(begin_to_stop))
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
        "To connect a game, follow docs/howto/first-npc.md. Leave this window open: Ctrl-C stops the service."
    )
