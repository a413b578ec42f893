import pytest

from tests.bridge.game import Game
from tests.bridge.network import Network, acknowledge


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
