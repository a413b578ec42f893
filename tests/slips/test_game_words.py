"""What a game writes beside its lines reaches a model whole, and without personal data."""

import pytest

from tests.support.client import MIRA, chat, event

CALL = "call 555-867-5309"


def prompt(service, **fields):
    body = {"server_id": "a", "line": chat(MIRA, "hello there", 5), **fields}
    return service.ok("POST", "/v1/npcs/goldie/prompt", body)["prompt"]["message"]


def test_personal_data_reaches_no_prompt_by_a_key_a_number_a_pets_name_or_the_situation(service):
    values = {CALL: True, "phone": 5558675309, "gold": 2125551234}
    service.post(
        "a",
        event("action", MIRA, 0, text="wrote a sign", set=values),
        event("status", at=1, status={CALL: 1}),
        chat(("npc:pet", CALL), "Woof", 2),
    )
    told = prompt(service, situation=f"Her sign says: {CALL}")
    assert "5309" not in told and all(each in told for each in ("gold: 2125551234", "pet: Woof", "Her sign"))
    assert service.participant(MIRA)["records"]["values"] == values


@pytest.mark.parametrize(("name", "kept"), [("<b>Rex</b>", True), ("<(555) 867-5309>", False), ("kev@mail.com", False)])
def test_an_npcs_name_is_checked_as_a_prompt_would_show_it(service, name, kept):
    service.post("a", event("npc", name=name))
    assert service.ok("GET", "/v1/admin/npcs/goldie")["name"] == (name if kept else None)


def test_long_news_is_told_whole_where_it_fits_and_else_from_the_part_that_is_asked_for(service):
    news = "The fair is on. " + "There are stalls along the quay. " * 40 + "The regatta starts at noon."
    service.post("a", event("enter", MIRA), event("news", text=news))
    assert news in service.context("a")["text"]
    assert "[…] " in (short := service.context("a", query="when is the regatta?", max_chars=1000)["text"])
    assert "regatta starts at noon" in short
