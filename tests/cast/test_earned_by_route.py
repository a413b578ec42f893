"""Earned lore that an admin writes over HTTP, with no cast file."""

import pytest

from tests.support.client import MIRA, OTTO, event

CELLAR = "/v1/admin/npcs/goldie/lore/cellar"
SECRET = {"text": "The cellar hides a tunnel.", "when": {"standing": "friendly"}}


def test_it_is_told_only_to_those_who_earned_it_and_outlasts_a_cast_file(service):
    service.ok("PUT", CELLAR, SECRET)
    service.ok("PUT", "/v1/admin/cast", {"text": "[npcs.goldie]\nlore = ['The roof leaks.']"})
    service.post("a", event("action", MIRA, text="helped", standing=20))
    service.post("b", event("enter", OTTO))
    assert ["tunnel" in service.context(server)["text"] for server in "ab"] == [True, False]
    assert 'standing = "friendly"' in service.ok("GET", "/v1/admin/cast")["text"]


@pytest.mark.parametrize(
    ("path", "body", "words"),
    [
        (CELLAR, {"when": {}}, "should have standing, quest or values"),
        (CELLAR, {"when": {"standng": "friendly"}}, "standng"),
        (CELLAR, {"text": " "}, "should have some words"),
        (CELLAR, {"text": "The gate shuts at dusk."}, "may tell anyone already"),
        (CELLAR, {"text": "The roof leaks."}, "may tell anyone already"),
        ("/v1/admin/npcs/goldie/lore/(cast file)", {}, "Change the file"),
    ],
)
def test_a_mistake_is_named_and_the_earlier_lore_stays(service, path, body, words):
    service.ok("PUT", CELLAR, SECRET)
    service.ok("POST", "/v1/admin/teach", {"text": "The gate shuts at dusk."})
    service.ok("POST", "/v1/admin/npcs/goldie/teach", {"text": "The roof leaks."})
    before = service.ok("GET", "/v1/admin/npcs/goldie/lore")
    refusal = service.send("PUT", path, SECRET | body)
    assert refusal.status_code == 400 and words in refusal.json()["error"]["message"]
    assert service.ok("GET", "/v1/admin/npcs/goldie/lore") == before
