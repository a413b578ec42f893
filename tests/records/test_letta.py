from tests.replies.steps import link, sync
from tests.support.client import MIRA, event
from tests.support.letta_app_server import MODEL

RECORD = f"/v1/admin/npcs/goldie/records/{MIRA[0]}"


def test_lettas_blocks_follow_records_and_news(with_api, letta_api):
    def blocks():
        sync(service)
        return str(letta_api.blocks)

    service = with_api()
    quest = {"id": "pelts", "title": "Five wolf pelts", "state": "open"}
    service.post("a", event("action", MIRA, text="bought a sword", add={"debt": 120}, quest=quest, standing=20))
    link(service, model=MODEL)
    assert all(words in blocks() for words in ("debt: 120", "Five wolf pelts", "friendly"))
    service.ok("PATCH", RECORD, {"set": {"debt": 7}})
    assert "debt: 7" in blocks()
    service.post("a", event("action", MIRA, text="paid", add={"debt": -4}) | {"at": None})
    assert "debt: 3" in blocks()
    service.ok("POST", "/v1/admin/news", {"text": "The fair opens"})
    assert "The fair opens" in blocks()
    service.ok("DELETE", RECORD)
    assert "debt" not in blocks()
