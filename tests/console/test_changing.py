"""What an admin changes in the console reaches the NPC's memory."""

import json

from playwright.sync_api import expect

from tests.console.browser import button, open_at, sign_in
from tests.console.story import TONIGHT
from tests.support.client import MIRA, chat


def test_a_note_is_corrected_pinned_and_retired(page, own_inn):
    open_at(page, own_inn, npc="goldie", view="players", player=MIRA[0])
    button(page, "fishing", exact=False).click()
    statement = page.locator(".statement")
    statement.get_by_role("button", name="Correct").click()
    page.get_by_label("Text").fill("loves sailing")
    button(page, "Save").click()
    expect(statement).to_contain_text("loves sailing")
    expect(page.get_by_role("dialog").locator(".ended")).to_contain_text("fishing")
    assert "loves sailing" in own_inn.participant(MIRA)["notes"]
    button(page, "Pin").click()
    expect(statement).to_contain_text("Pinned")
    button(page, "Retire").click()
    button(page, "Retire").click()
    expect(statement).to_contain_text("Retired")
    assert "loves" not in own_inn.participant(MIRA)["notes"]
    page.keyboard.press("Escape")
    expect(page.locator(".note", has_text="fishing")).to_have_count(0)


def test_an_added_note_reaches_the_context(page, own_inn):
    open_at(page, own_inn, npc="goldie", view="notes")
    button(page, "Add a note").click()
    page.get_by_label("Text").fill("The mill burned down.")
    button(page, "Add").click()
    expect(page.locator(".note").first).to_contain_text("The mill burned down.")
    assert "The mill burned down." in own_inn.context(TONIGHT)["text"]
    page.get_by_label("Kind").select_option("lore")
    expect(page.locator(".note")).to_have_count(1)


def test_erasing_needs_the_id_typed_and_gives_a_receipt(page, own_inn):
    open_at(page, own_inn, npc="goldie", view="players", player=MIRA[0])
    button(page, "Erase").click()
    typed = page.get_by_label("to confirm")
    typed.fill("2002")
    typed.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Nothing was erased")
    assert own_inn.participant(MIRA)["name"] == "Mira"
    typed.fill("2001")
    typed.press("Enter")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the receipt").click()
    receipt = json.loads(download.value.path().read_text("utf-8"))
    assert (receipt["player_id"], receipt["dry_run"]) == ("2001", False)
    assert own_inn.send("GET", "/v1/npcs/goldie/participants/2001").status_code == 404
    page.keyboard.press("Escape")
    expect(page.get_by_text("Mira")).to_have_count(0)


def test_a_run_is_started_and_rolled_back(page, service):
    service.post("a", chat(MIRA, "I love fishing"))
    open_at(page, service, npc="goldie", view="runs")
    button(page, "Compact now").click()
    page.get_by_role("button", name="compaction").click()
    assert "fishing" in service.participant(MIRA)["notes"]
    page.get_by_role("button", name="Roll back").click()
    page.get_by_role("dialog", name="Roll back run").get_by_role("button", name="Roll back").click()
    expect(page.get_by_role("table")).to_contain_text("Rolled back")
    assert service.participant(MIRA)["notes"] == ""


def test_only_changed_settings_are_saved_and_a_refusal_keeps_the_form(page, service):
    service.configure(name="Goldie")
    open_at(page, service, npc="goldie", view="settings")
    page.get_by_label("Discretion").select_option("strict")
    page.get_by_label("Compact every").fill("2.5")
    button(page, "Save").click()
    expect(page.locator(".fault")).to_contain_text("“Compact every” should be a whole number")
    page.get_by_label("Compact every").fill("8")
    button(page, "Save").click()
    expect(page.get_by_text("Discretion: strict")).to_be_visible()
    stored = {"name": "Goldie", "discretion": "strict", "compact_every": 8}
    assert service.sql("select settings from regulars.npcs")[0][0] == stored


def test_session_memory_is_not_turned_on_without_a_yes(page, service):
    service.configure(name="Goldie")
    open_at(page, service, npc="goldie", view="settings")
    page.get_by_label("Memory").select_option("session")
    for answer, span in (("Cancel", "lasting"), ("Save", "session")):
        page.locator(".settings:not([aria-busy])").get_by_role("button", name="Save").click()
        button(page, answer).click()
        expect(page.get_by_role("dialog")).to_have_count(0)
        assert service.ok("GET", "/v1/admin/npcs/goldie")["memory_span"] == span


def test_a_key_that_stops_working_ends_the_session(page, start_service):
    first = start_service()
    sign_in(page, first)
    expect(page.get_by_text("No NPCs yet")).to_be_visible()
    first.stop()
    start_service(first.database_url, port=first.port, admin_key="another-dummy-admin-key")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("no longer works")
