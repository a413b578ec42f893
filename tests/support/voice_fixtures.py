import os
import shutil
from functools import partial

import pytest

from tests.support.letta_api import KEY, LettaStandIn
from tests.support.letta_app_server import TOKEN, RealAppServer
from tests.support.voice_model import Model, settings_for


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


@pytest.fixture
def with_model(start_service, model):
    """Starts a service whose Goldie speaks through the stand-in model."""

    def start(database_url=None, api="anthropic", **settings):
        service = start_service(database_url, **settings_for(api, model.url) | settings)
        service.configure(name="Goldie", persona="You mend nets.", voice="model")
        return service

    return start


@pytest.fixture
def with_api(start_service, letta_api):
    """Starts a service on the stand-in for the Letta API."""
    return partial(start_service, letta_url=letta_api.url, letta_api_key=KEY)


@pytest.fixture
def with_app_server(start_service, app_server, model):
    """Starts a service on the real App Server."""
    return partial(start_service, letta_url=app_server.url, letta_api_key=TOKEN)
