"""Schemathesis against every documented route. The variables FUZZ_EXAMPLES and FUZZ_SEED take it further."""

import os
from contextlib import closing

import pytest
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from regulars.http.app import OPERATIONS
from tests.support.client import ADMIN_KEY, MIRA, OTTO, chat, event
from tests.support.letta_api import KEY, LettaStandIn
from tests.support.service import Service

schemathesis = pytest.importorskip("schemathesis")
checks = pytest.importorskip("schemathesis.specs.openapi.checks")
# Loaded before any service's thread runs: Python 3.11 can fail if two threads parse source at once.
pytest.importorskip("schemathesis.specs.openapi.schemas")
pytestmark = pytest.mark.slow

EXAMPLES, SEED = int(os.environ.get("FUZZ_EXAMPLES", 12)), int(os.environ.get("FUZZ_SEED", 0))
# Made-up ids meet only 404s, so some of the requests name things that exist.
EXISTING = {"npc_id": "goldie", "id": str(MIRA[0]), "run": "1", "note": "1", "game": "default", "server_id": "s"}


@pytest.fixture(scope="module")
def target(databases, tmp_path_factory):
    url = databases.create()
    with LettaStandIn() as letta:
        options = {"letta_url": letta.url, "letta_api_key": KEY, "webhook_secret": "dummy-webhook-secret"}
        with closing(Service(url, tmp_path_factory.mktemp("fuzz"), **options)) as service:
            service.post(
                "s", event("enter", OTTO), chat(MIRA, "My dog is called Biscuit."), chat(OTTO, "I like boats.")
            )
            service.compact()
            document = service.ok("GET", "/openapi.json")
            for methods in document["paths"].values():
                for operation in methods.values():
                    del operation["security"]  # Or many cases would drop the key, and get no further than a 401.
            yield service, schemathesis.openapi.from_dict(document)
    databases.drop(url)


# What deletes comes last, so that the rest has something to work on.
@pytest.mark.parametrize(
    "route",
    sorted((each for each in OPERATIONS if each.documented), key=lambda each: each.method == "DELETE"),
    ids=lambda each: f"{each.method} {each.path}",
)
def test_no_request_gives_a_500_or_an_answer_that_the_document_does_not_describe(target, route):
    service, schema = target
    operation = schema[route.path][route.method]
    has_input = route.form or "{" in route.path
    modes = list(schemathesis.GenerationMode) if route.form else [schemathesis.GenerationMode.POSITIVE]

    @seed(SEED)
    @settings(
        max_examples=EXAMPLES if has_input else 1,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in modes]), st.booleans())
    def fuzz(case, aim):
        for part in (case.path_parameters, case.query, case.body):
            if aim and isinstance(part, dict):
                part.update({name: EXISTING[name] for name in part.keys() & EXISTING.keys()})
        case.headers = {}
        response = case.call(service.url, headers={"Authorization": f"Bearer {ADMIN_KEY}"})
        assert response.status_code < 500, response.text
        assert route.access == "open" or response.status_code != 401, "The fuzzing has lost its key."
        case.validate_response(response, checks=[checks.content_type_conformance, checks.response_schema_conformance])

    fuzz()
