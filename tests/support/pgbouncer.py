"""A real PgBouncer in transaction mode, on a loopback port of its own."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from regulars.postgres.binaries import hand_over, unprivileged_user
from tests.ops.steps import listens
from tests.support.client import eventually
from tests.support.processes import free_port
from tests.support.relay import on_port

# Few sessions, used in turn, so that whatever leans on a session's state is soon found out.
SETTINGS = """
[databases]
* = host={host} port={target}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users.txt
pool_mode = transaction
default_pool_size = 6
server_round_robin = 1
server_login_retry = 1
max_client_conn = 200
"""


def program():
    found = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if not found:
        must = os.environ.get("CI") == "true"
        (pytest.fail if must else pytest.skip)("PgBouncer is not installed. On Debian: apt-get install pgbouncer")
    return found


@contextmanager
def pgbouncer(database_url):
    """Gives the URL that leads through it."""
    command, target, port, user = program(), urlsplit(database_url), free_port(), unprivileged_user()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "users.txt").write_text(f'"{unquote(target.username)}" "{unquote(target.password or "")}"\n')
        (folder / "bouncer.ini").write_text(
            SETTINGS.format(host=target.hostname, target=target.port or 5432, port=port)
        )
        for path in (folder, *folder.iterdir()):
            hand_over(path)
        not_root = {"user": user[0], "group": user[1]} if user else {}
        with subprocess.Popen([command, "--quiet", "bouncer.ini"], cwd=folder, **not_root) as process:
            try:
                eventually(lambda: process.poll() is not None or listens(port))
                assert process.poll() is None, "PgBouncer did not start."
                yield on_port(database_url, port)
            finally:
                process.kill()
