"""Runs Letta's real App Server, with an empty home, no telemetry, and a stand-in model for every address it knows."""

import os
import socket
import subprocess
import time
from contextlib import suppress

import httpx
import psutil

MODEL = "lmstudio/mock"
TOKEN = "dummy-token-for-the-app-server"
SWITCHES = {
    "DO_NOT_TRACK": "1",
    "LETTA_CODE_TELEM": "0",
    "DISABLE_AUTOUPDATER": "1",
    "LETTA_SKIP_KEYCHAIN_CHECK": "1",
    "LETTA_DISABLE_CRON_SCHEDULER": "1",
}


class RealAppServer:
    def __init__(self, command, home, model_url):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.address = f"127.0.0.1:{probe.getsockname()[1]}"
        self.url, self.home = f"ws://{self.address}/ws", home
        token_file = home / "token"
        token_file.write_text(TOKEN)
        self.command = [command, "--backend", "local", "server", "--listen", f"ws://{self.address}"]
        self.command += ["--ws-auth", "capability-token", "--ws-token-file", token_file]
        self.env = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ} | SWITCHES
        self.env |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(home))
        self.env |= {"LETTA_BASE_URL": model_url, "LMSTUDIO_BASE_URL": f"{model_url}/v1"}
        self.env |= dict.fromkeys(("OLLAMA_BASE_URL", "LLAMA_CPP_BASE_URL"), f"{model_url}/none")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.process = subprocess.Popen(self.command, env=self.env, cwd=self.home, stdout=subprocess.DEVNULL)
        deadline = time.monotonic() + 90
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.HTTPError):
                httpx.get(f"http://{self.address}/readyz", trust_env=False).raise_for_status()
                return
            time.sleep(0.1)
        self.kill()
        raise RuntimeError("The App Server did not start")

    def kill(self):
        with suppress(psutil.NoSuchProcess):
            for child in psutil.Process(self.process.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    child.kill()
        self.process.kill()
        self.process.wait()
