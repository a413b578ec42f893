import os
import shutil

import pytest

from tests.letta.api import LettaStandIn
from tests.letta.app_server import RealAppServer
from tests.letta.model import Model


@pytest.fixture(scope="session")
def running_model():
    with Model() as model:
        yield model


@pytest.fixture
def model(running_model):
    yield running_model
    running_model.reset()


@pytest.fixture
def letta_api():
    with LettaStandIn() as stand_in:
        yield stand_in


@pytest.fixture(scope="session")
def app_server(running_model, tmp_path_factory):
    command = os.environ.get("LETTA_COMMAND") or shutil.which("letta")
    if not command:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("Letta's App Server is not installed. Run .ci/letta, and set LETTA_COMMAND to the path that it prints.")
    with RealAppServer(command, tmp_path_factory.mktemp("letta"), running_model.url) as server:
        yield server
