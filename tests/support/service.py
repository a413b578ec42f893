"""The whole service on a loopback port, in a thread of the test's own process."""

import asyncio
import threading
from concurrent.futures import Future

from regulars.bootstrap import open_runtime
from regulars.bootstrap.service import listen, serving
from regulars.settings import Settings
from tests.support.client import ADMIN_KEY, GAME_KEY, Client
from tests.support.processes import run_command


class Service(Client):
    def __init__(self, database_url, folder, worker=False, port=0, **settings):
        self.database_url, self.folder, self._worker = database_url, folder, worker
        fixed = {"game_key": GAME_KEY, "admin_key": ADMIN_KEY, "server_ttl_s": 3600, "database_connections": 8}
        self.settings = Settings(database_url=database_url, data_dir=folder, **fixed | settings)
        self.port = port
        self.start()
        super().__init__(f"http://127.0.0.1:{self.port}")

    def start(self):
        """After `stop`, starts again on the same port."""
        listener, started = listen("127.0.0.1", self.port), Future()
        self.port = listener.getsockname()[1]
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(listener, started)), daemon=True)
        self._thread.start()
        started.result(60)

    def stop(self):
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._stop.set)
            self._thread.join()

    def close(self):
        self.http.close()
        self.stop()

    def begin(self, work):
        """Starts `async work(runtime)` inside the service, and gives its future."""

        async def call():
            return await work(self.runtime)

        return asyncio.run_coroutine_threadsafe(call(), self._loop)

    def call(self, work):
        return self.begin(work).result(120)

    def sql(self, statement, *arguments):
        async def fetch(runtime):
            async with runtime.database.connection() as connection:
                return await connection.fetch(statement, *arguments)

        return self.call(fetch)

    def cli(self, *arguments, input=None, **variables):
        """Runs the real command on this service's database."""
        variables = {"REGULARS_DATABASE_URL": self.database_url} | variables
        return run_command(self.folder, *arguments, input=input, **variables)

    async def _serve(self, listener, started):
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        try:
            with listener:
                async with open_runtime(self.settings) as self.runtime, serving(self.runtime, listener, self._worker):
                    started.set_result(None)
                    await self._stop.wait()
        except Exception as error:
            if started.done():
                raise
            started.set_exception(error)
