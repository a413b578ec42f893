from contextlib import closing
from functools import partial

import pytest

from tests.bridge.game import Game
from tests.bridge.network import Network, acknowledge
from tests.support.client import eventually


@pytest.fixture(autouse=True)
def stop_games():
    """pluau prints a line for each VM that it closes, so that must happen while pytest captures the output."""
    yield
    Game.stop_all()


@pytest.fixture
def network():
    """For tests of what is sent and when: it acknowledges each batch itself, and no request leaves the process."""
    network = Network(None, "https://regulars.example", "dummy-key")
    network.fate = acknowledge
    return network


@pytest.fixture
def game(network):
    return Game(network).start()


@pytest.fixture
def connect(service):
    """Makes a game server that talks to the real service."""
    return partial(Game.connected_to, service)


@pytest.fixture
def expire_silent_servers(service, start_service):
    """Runs a worker with a short TTL until `is_done()`, so that silent servers are taken for dead."""

    def expire(is_done):
        with closing(start_service(service.database_url, worker=True, server_ttl_s=1)):
            eventually(is_done)

    return expire
