"""Concerns, hidden lines, muted players, and what an NPC says."""

from playwright.sync_api import expect

from tests.console.browser import button, open_at, visit
from tests.support.client import MIRA, OTTO, chat


def test_a_concern_is_counted_traced_and_marked(page, service):
    service.post("a", chat(MIRA, "hello"), chat(MIRA, "i want to kill myself for real", 1))
    service.context("a")
    open_at(page, service)
    page.get_by_role("link", name="Concerns 1 new").click()
    page.get_by_role("link", name="Show in the timeline").click()
    expect(page.locator(".wanted")).to_contain_text("Concern")
    page.go_back()
    button(page, "Mark as seen").click()
    expect(page.get_by_text("No new concerns")).to_be_visible()
    expect(page.locator(".sidebar .count")).to_be_empty()
    page.get_by_role("link", name="Seen").click()
    button(page, "Not a concern").click()
    expect(page.get_by_text("No seen concerns")).to_be_visible()
    assert service.ok("GET", "/v1/admin/concerns")["concerns"][0]["state"] == "mistaken"


def test_a_line_is_hidden_and_a_player_is_muted_and_both_are_undone(page, service):
    service.post("a", chat(MIRA, "the soup is foul"), chat(OTTO, "buy cheap gems", 1))
    open_at(page, service, npc="goldie")
    soup, gems = (page.locator(".line", has_text=word) for word in ("soup", "gems"))
    soup.get_by_role("button", name="Moderate").click()
    page.get_by_role("button", name="Hide the line").click()
    expect(soup).to_contain_text("Hidden")
    gems.get_by_role("button", name="Moderate").click()
    page.get_by_role("button", name="Mute").click()
    page.get_by_role("dialog", name="Mute otto_77?").get_by_role("button", name="Mute").click()
    expect(gems).to_contain_text("Speaker is muted")
    assert not any(word in service.context("a")["text"] for word in ("soup", "gems"))

    soup.get_by_role("button", name="Moderate").click()
    page.get_by_role("button", name="Show it again").click()
    expect(soup).not_to_contain_text("Hidden")
    visit(page, view="concerns")
    expect(page.locator(".mutes")).to_contain_text("otto_77 UserId 2002")
    button(page, "Unmute").click()
    button(page, "Unmute").click()
    expect(page.locator(".mutes")).to_contain_text("Nobody")
    assert all(word in service.context("a")["text"] for word in ("soup", "gems"))


def test_a_reply_is_explained_a_failure_is_listed_and_both_are_counted(page, with_model, model):
    service = with_model()
    service.post("a", chat(MIRA, "I love fishing"))
    service.compact()
    model.calls = [("sell_bait", {"count": 2})]
    offer = {"actions": [{"name": "sell_bait", "description": "Sell bait.", "parameters": {"type": "object"}}]}
    service.ok("POST", "/v1/npcs/goldie/reply", {"server_id": "a", "line": chat(MIRA, "what do I love?", 5)} | offer)
    service.configure(voice=None)
    service.ok("POST", "/v1/npcs/goldie/reply", {"server_id": "a", "line": chat(OTTO, "and me?", 9)})
    open_at(page, service, npc="goldie")
    expect(page.locator(".line", has_text=model.says).locator(".badge")).to_have_text("Does: sell bait · count: 2")
    button(page, "Why?").click()
    drawer = page.get_by_role("dialog")
    expect(drawer).to_contain_text("Does: sell bait · count: 2")
    expect(drawer.locator(".statement")).to_contain_text(model.says)
    expect(drawer).to_contain_text("I love fishing")
    drawer.get_by_role("link", name="what do I love?").click()
    expect(page.locator(".wanted")).to_contain_text("what do I love?")

    visit(page, npc="goldie", view="timeline", by=MIRA[0])
    expect(page.locator(".line .said")).to_have_text([model.says, "what do I love?", "I love fishing"])
    assert model.says in [entry.get("text") for entry in service.journal(participant=MIRA[0])]
    assert model.says not in [entry.get("text") for entry in service.journal(participant=OTTO[0])]

    visit(page, npc="goldie", view="replies")
    expect(page.locator(".note")).to_have_count(2)
    page.get_by_role("link", name="Failed or skipped").click()
    expect(page.locator(".note")).to_have_count(1)
    expect(page.locator(".note")).to_contain_text("No voiceotto_77: and me?")
    page.get_by_role("link", name="Counts and cost").click()
    page.get_by_role("link", name="By week").click()
    expect(page.locator(".cost")).to_contain_text("Week of")
    expect(page.locator(".cost tr").last.locator("td")).to_contain_text(["1", "1"])


def test_what_an_npc_said_of_itself_is_approved_as_canon(page, service):
    service.post("a", chat(MIRA, "I love fishing", left_out=[OTTO[0]]))
    service.compact()
    for topic, text in (("pets", "keeps a crab"), ("birth", "was born at sea")):
        service.ok("POST", "/v1/admin/npcs/goldie/notes", {"kind": "self", "topic": topic, "text": text})
    # As a model's summarizer would have made it, of a line that only Mira heard.
    heard = "select run, hearings from regulars.notes where run is not null"
    service.sql(f"update regulars.notes set (run, hearings) = ({heard}) where kind = 'self'")
    open_at(page, service, npc="goldie", view="notes", kind="self")
    button(page, "Approve as canon").first.click()
    page.get_by_role("textbox", name="Text").fill("was born on a ferry")
    button(page, "Approve").click()
    expect(page.locator(".note", has_text="ferry")).to_contain_text("Canon")

    button(page, "Approve as canon").click()
    button(page, "Approve").click()
    expect(page.locator("dialog .fault")).to_contain_text("approve again")
    button(page, "Approve").click()
    expect(page.locator(".note", has_text="crab")).to_contain_text("Canon")
    expect(page.locator(".note")).to_have_count(2)
