import codecs

from tests.privacy.support import OF_QUILL, QUILL, SECRET, notice, notify, signed, traces, visit
from tests.support.client import eventually


def waiting(service):
    return [tuple(row) for row in service.sql("select game, participant from regulars.erasure_notices")]


def test_a_notice_is_stored_at_once_and_carried_out_by_whichever_worker_comes(start_service):
    service = start_service(webhook_secret=SECRET)
    visit(service)
    assert [notify(service).json()["erasing"] for _ in range(2)] == [True, True]
    assert waiting(service) == [("default", str(QUILL[0]))]
    service.stop()
    restarted = start_service(service.database_url, worker=True)
    eventually(lambda: not traces(restarted, *OF_QUILL))


def test_only_a_fresh_notice_with_the_games_signature_counts(start_service):
    service = start_service(webhook_secret=SECRET)
    service.ok("POST", "/v1/admin/games", {"id": "other"})
    refusals = [
        (notify(service, secret="another secret"), "wrong_signature"),
        (notify(service, notice(2002), headers=signed(notice())), "wrong_signature"),
        (notify(service, game="other"), "wrong_signature"),
        (notify(service, game="other", secret=""), "wrong_signature"),
        (notify(service, game="absent"), "wrong_signature"),
        (notify(service, headers={"roblox-signature": b"t=1,v1=\xe9"}), "wrong_signature"),
        (notify(service, headers={}), "missing_signature"),
        (notify(service, headers={"roblox-signature": "t=1700000000"}), "missing_signature"),
        (notify(service, age_s=660), "stale_signature"),
        (notify(service, age_s=-660), "stale_signature"),
    ]
    for answer, code in refusals:
        assert (answer.status_code, answer.json()["error"]["code"]) == (401, code)
    assert waiting(service) == []


def test_a_sample_notification_erases_nothing(start_service):
    service = start_service(webhook_secret=SECRET)
    assert notify(service, notice(kind="SampleNotification")).json()["erasing"] is False
    assert waiting(service) == []


def test_with_place_ids_a_notice_must_name_one(start_service):
    service = start_service(webhook_secret=SECRET)
    service.ok("PATCH", "/v1/admin/game", {"place_ids": ["1818", 1819]})
    for places in ([7], [], None):
        assert notify(service, notice(places=places)).json()["erasing"] is False
    assert waiting(service) == []
    assert notify(service, codecs.BOM_UTF8 + notice(str(QUILL[0]), [7, 1819.0])).json()["erasing"]
    assert waiting(service) == [("default", str(QUILL[0]))]


def test_a_signed_notice_that_cannot_be_read_is_refused_with_its_fault(start_service):
    service = start_service(webhook_secret=SECRET)
    for body, named in ((notice("Mira"), "UserId"), (b"{}", "EventType"), (b"{", "JSON"), (notice("npc:x"), "UserId")):
        refused = notify(service, body)
        assert refused.status_code == 400 and named in refused.json()["error"]["message"]


def test_a_made_secret_works_until_it_is_replaced_or_revoked(service):
    first, second = (service.ok("POST", "/v1/admin/webhook-secret")["secret"] for _ in range(2))
    assert [notify(service, secret=each).status_code for each in (first, second)] == [401, 200]
    assert second not in service.send("GET", "/v1/admin/games").text
    assert service.ok("DELETE", "/v1/admin/webhook-secret")["has_webhook_secret"] is False
    assert notify(service, secret=second).status_code == 401
