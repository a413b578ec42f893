"""The real `regulars` command, in processes of its own."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress

import httpx

from tests.support import forked
from tests.support.client import ADMIN_KEY, GAME_KEY, Client, eventually

COMMAND = [sys.executable, "-m", "regulars"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def environment(folder, variables):
    return os.environ | {"REGULARS_DATA_DIR": str(folder / "data"), "PYTHONUTF8": "1"} | variables


def run_command(folder, *arguments, input=None, **variables):
    """Runs in `folder`, with the data folder inside it."""
    command, env = [*COMMAND, *map(str, arguments)], environment(folder, variables)
    if forked.CAN_FORK and not any(name.startswith(("PYTHON", "LC_", "LANG")) for name in variables):
        return forked.run(command[len(COMMAND) :], folder, env, input or "")
    return subprocess.run(
        command, cwd=folder, env=env, input=input or "", capture_output=True, encoding="utf-8", timeout=120
    )


class Process:
    """A command that runs until it is stopped. What it prints is in `output`."""

    def __init__(self, folder, *arguments, **variables):
        self.folder, self._arguments, self._variables = folder, arguments, variables
        self._log = folder / f"output-{id(self)}.txt"
        self.start()

    def start(self):
        command, env = [*COMMAND, *map(str, self._arguments)], environment(self.folder, self._variables)
        flags = subprocess.CREATE_NEW_PROCESS_GROUP if sys.platform == "win32" else 0
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                command, cwd=self.folder, env=env, stdout=log, stderr=log, creationflags=flags
            )

    @property
    def output(self):
        return self._log.read_text("utf-8", errors="replace")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def interrupt(self):
        """Ctrl-C. Gives the exit code."""
        self.process.send_signal(signal.CTRL_BREAK_EVENT if sys.platform == "win32" else signal.SIGINT)
        return self.process.wait(60)

    def close(self):
        with suppress(subprocess.TimeoutExpired):
            if self.process.poll() is None:
                self.interrupt()
        self.kill()


class ServeProcess(Process, Client):
    """`regulars serve`, on its own embedded database unless REGULARS_DATABASE_URL is given."""

    def __init__(self, folder, *flags, **variables):
        self.port = free_port()
        keys = {"REGULARS_GAME_KEY": GAME_KEY, "REGULARS_ADMIN_KEY": ADMIN_KEY, "REGULARS_SERVER_TTL_S": "3600"}
        Client.__init__(self, f"http://127.0.0.1:{self.port}")
        Process.__init__(self, folder, "serve", "--port", self.port, *flags, **keys | variables)

    def start(self):
        super().start()
        eventually(lambda: self.process.poll() is not None or self.is_ready(), 120)
        assert self.process.poll() is None, self.output

    def is_ready(self):
        with suppress(httpx.TransportError):
            return self.send("GET", "/readyz", timeout=5).is_success
        return False

    def close(self):
        self.http.close()
        super().close()
