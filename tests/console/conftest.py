import os
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.console import story
from tests.console.browser import find_browser, launch, new_page
from tests.support.service import Service

PATIENCE_MS = 20_000
# The browser logs each refused request by itself. The console shows those, and their tests look for that.
_REFUSALS = ("status of 40", "ERR_CONNECTION")
_REPORT_VIOLATIONS = "addEventListener('securitypolicyviolation', (event) => console.error(event.violatedDirective))"

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: Playwright keeps an event loop running in this thread."""
    if find_browser() is None:
        reason = "The console's tests need Chromium, Chrome or Edge, and none was found."
        (pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip)(reason)
    with launch() as launched:
        yield launched


@pytest.fixture
def faults():
    return []


@pytest.fixture
def page(browser, faults):
    """Fails its test on a script error, a violation of the policy, or a request to anywhere but loopback."""

    def note_message(message):
        if message.type in ("error", "warning") and not any(each in message.text for each in _REFUSALS):
            faults.append(message.text)

    def note_request(request):
        if not request.url.startswith("http://127.0.0.1:"):
            faults.append(request.url)

    with new_page(browser) as page:
        page.set_default_timeout(PATIENCE_MS)
        page.add_init_script(_REPORT_VIOLATIONS)
        page.on("console", note_message)
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.on("request", note_request)
        yield page
    assert faults == []


@pytest.fixture(scope="module")
def inn(databases, tmp_path_factory):
    """A service that has been told the story, for tests that change nothing."""
    url = databases.create()
    with closing(Service(url, tmp_path_factory.mktemp("inn"))) as service:
        story.tell(service)
        yield service
    databases.drop(url)


@pytest.fixture
def own_inn(service):
    story.tell(service)
    return service
