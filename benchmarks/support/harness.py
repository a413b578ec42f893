"""What the benchmarks run on: a real database, runtime or service, in a temporary folder and on loopback."""

import argparse
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import httpx
import psutil
from prometheus_client.parser import text_string_to_metric_families

from regulars.bootstrap import open_runtime
from regulars.postgres.embedded import Embedded
from regulars.services.runtime import Runtime
from regulars.settings import Settings

GAME = "default"
GAME_KEY = "dummy-game-key-for-benchmarks"
ADMIN_KEY = "dummy-admin-key-for-benchmarks"
START_S = 120

_NOT_INHERITED = ("REGULARS", "ANTHROPIC", "OPENAI", "LETTA", "PG")
_ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Service:
    url: str
    port: int
    pid: int
    database_url: str
    http: httpx.Client  # Carries the admin key, which opens every route.

    def ok(self, method: str, path: str, json: Any = None, **params: str | int) -> Any:
        response = self.http.request(method, path, json=json, params=params or None)
        if not response.is_success:
            raise RuntimeError(f"{method} {path} gave {response.status_code}: {response.text}")
        return response.json()

    def figures(self) -> defaultdict[str, float]:
        """From /metrics, each summed over its labels."""
        sums: defaultdict[str, float] = defaultdict(float)
        for family in text_string_to_metric_families(self.http.get("/metrics").raise_for_status().text):
            for sample in family.samples:
                sums[sample.name.removeprefix("regulars_")] += sample.value
        return sums


@contextmanager
def temporary_database() -> Iterator[str]:
    """The URL of an empty embedded PostgreSQL, set up as a user's is: fsync is on."""
    with tempfile.TemporaryDirectory(prefix="regulars-benchmark-") as folder:
        embedded = Embedded(Path(folder))
        try:
            yield embedded.acquire()
        finally:
            embedded.release()


@asynccontextmanager
async def temporary_runtime(**settings: Any) -> AsyncIterator[Runtime]:
    """The service's parts in this process, with no HTTP and no worker. `settings` are fields of `Settings`."""
    with temporary_database() as url:
        async with open_runtime(Settings.model_validate({"database_url": url} | settings)) as runtime:
            yield runtime


@contextmanager
def temporary_service(*flags: str, **variables: str) -> Iterator[Service]:
    """`regulars serve` on a database of its own."""
    with temporary_database() as url, service_on(url, *flags, **variables) as service:
        yield service


@contextmanager
def service_on(database_url: str, *flags: str, **variables: str) -> Iterator[Service]:
    port = free_port()
    url, headers = f"http://127.0.0.1:{port}", {"Authorization": f"Bearer {ADMIN_KEY}"}
    with (
        regulars_on(database_url, "serve", "--port", str(port), *flags, **variables) as process,
        httpx.Client(base_url=url, headers=headers, timeout=600, trust_env=False) as http,
    ):
        wait_until_ready(process, port)
        yield Service(url, port, process.pid, database_url, http)


@contextmanager
def regulars_on(database_url: str, *arguments: str, **variables: str) -> Iterator["subprocess.Popen[bytes]"]:
    fixed = {
        "REGULARS_DATABASE_URL": database_url,
        "REGULARS_GAME_KEY": GAME_KEY,
        "REGULARS_ADMIN_KEY": ADMIN_KEY,
        "REGULARS_SERVER_TTL_S": "3600",
        "REGULARS_LOG_LEVEL": "warning",
    }
    with python_process("-m", "regulars", *arguments, **fixed | variables) as process:
        yield process


@contextmanager
def rivals_on(database_url: str) -> Iterator[tuple[int, int]]:
    """Run the bare servers of `rivals`, and yield their port and process id."""
    port = free_port()
    arguments = ("-m", "uvicorn", "benchmarks.support.rivals:app", "--port", str(port), "--log-level", "error")
    with python_process(*arguments, RIVALS_DATABASE_URL=database_url) as process:
        wait_until_ready(process, port)
        yield port, process.pid


@contextmanager
def python_process(*arguments: str, **variables: str) -> Iterator["subprocess.Popen[bytes]"]:
    """Runs in an empty folder, so that it meets no `.env` file, and without the caller's keys and endpoints."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_INHERITED)}
    with tempfile.TemporaryDirectory(prefix="regulars-benchmark-") as folder:
        own = {"REGULARS_DATA_DIR": folder, "PYTHONPATH": str(_ROOT), "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
        command, env = [sys.executable, *arguments], inherited | own | variables
        with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.DEVNULL) as process:
            try:
                yield process
            finally:
                process.send_signal(signal.SIGTERM)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(30)
                process.kill()


def wait_until_ready(process: "subprocess.Popen[bytes]", port: int) -> None:
    deadline = time.monotonic() + START_S
    with httpx.Client(trust_env=False) as http:
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                if http.get(f"http://127.0.0.1:{port}/readyz").is_success:
                    return
            time.sleep(0.1)
    raise RuntimeError("The service did not start.")


def wait_until_idle(service: Service) -> None:
    """Wait until the service's worker has caught up, which shows in the CPU that it uses."""
    process = psutil.Process(service.pid)
    while process.cpu_percent(interval=2) > 10:
        pass


def release_parser(description: str | None) -> argparse.ArgumentParser:
    """Make a parser whose argument `release` becomes the PYTHONPATH that runs an earlier release."""

    def source(checkout: str) -> str:
        if not (Path(checkout) / "server" / "regulars").is_dir():
            raise argparse.ArgumentTypeError(f"{checkout} is not a checkout of Regulars: it has no server/regulars")
        return str(Path(checkout).resolve() / "server")

    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("release", type=source, help="a checkout of the release to compare with")
    return parser


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def spread(tops: Sequence[float], bottoms: Sequence[float], form: str) -> str:
    """The median of the rounds' ratios, with the lowest and the highest."""
    ratios = [top / bottom for top, bottom in zip(tops, bottoms, strict=True)]
    return f"{median(ratios):{form}} (rounds from {min(ratios):{form}} to {max(ratios):{form}})"
