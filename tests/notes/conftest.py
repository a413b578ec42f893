from contextlib import closing

import pytest

from tests.support.scripted_model import Scripted


@pytest.fixture
def model(cleanup):
    return cleanup.enter_context(closing(Scripted()))


@pytest.fixture
def start_with_model(start_service, model):
    def start(**settings):
        return start_service(summarizer="claude", anthropic_base_url=model.url, anthropic_api_key="dummy", **settings)

    return start


@pytest.fixture
def with_model(start_with_model):
    """A service whose summarizer is the agent, with no worker."""
    return start_with_model()
