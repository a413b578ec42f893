"""Mending a typo in an NPC's id, deleting an NPC, and the disk."""

from playwright.sync_api import expect

from tests.console.browser import button, open_at, visit
from tests.support.client import MIRA, OTTO, chat, event


def test_a_typo_is_pointed_out_and_merged_and_the_npc_is_renamed_and_deleted(page, service):
    def ids():
        return [npc["id"] for npc in service.ok("GET", "/v1/admin/npcs")["npcs"]]

    service.post("a", chat(MIRA, "hello", npc="marla"), chat(MIRA, "again", 1, "marla"))
    service.post("b", chat(OTTO, "hi", 2, "Marla"))
    for server, npc, debt in (("a", "marla", 40), ("b", "Marla", 5)):
        service.post(server, event("action", OTTO, 50 - debt, npc, text="paid", set={"debt": debt}))
    open_at(page, service)
    expect(page.locator(".disk")).to_contain_text("prune_after_days")
    button(page, "Merge “Marla” into “marla”").click()
    button(page, "Merge").click()
    expect(page.get_by_label("Into")).to_have_value("")
    page.get_by_label("Into").select_option("marla")
    expect(page.locator(".conflicts li")).to_contain_text(["debt = 40 becomes 5"])
    page.get_by_label("Keep the newest value").check()
    page.get_by_label("to confirm").fill("marla")
    button(page, "Merge").click()
    expect(page.get_by_role("dialog")).to_contain_text("Nothing was merged")
    page.get_by_label("to confirm").fill("Marla")
    button(page, "Merge").click()
    expect(page.locator(".group")).to_have_count(2)
    assert ids() == ["marla"]
    assert service.participant(OTTO, "marla")["records"]["values"] == {"debt": 5}

    visit(page, npc="marla", view="settings")
    button(page, "Change its id").click()
    page.get_by_label("New id").fill("x" * 129)
    button(page, "Change").click()
    expect(page.locator("dialog .fault")).to_contain_text("“New id” should have 1 to 128 characters")
    page.get_by_label("New id").fill("martha")
    button(page, "Change").click()
    expect(page.locator(".npcs")).to_contain_text("martha")
    assert len(service.lines("martha")) == 5

    button(page, "Delete").click()
    typed = page.get_by_label("to confirm")
    typed.fill("marla")
    typed.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Nothing was deleted")
    typed.fill("martha")
    typed.press("Enter")
    expect(page.get_by_text("No NPCs yet")).to_be_visible()
    assert ids() == []
