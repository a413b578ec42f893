from contextlib import closing

import pytest

from tests.ops.steps import Line

pytest.register_assert_rewrite("tests.ops.cluster")


@pytest.fixture
def dial(cleanup):
    """Opens a bare connection to a service."""
    return lambda service: cleanup.enter_context(closing(Line(service.port)))
