"""Finding things in a long history."""

from datetime import datetime

from playwright.sync_api import expect

from tests.console.browser import button, open_at, visit
from tests.support.client import MIRA, T0, ZOE, chat, event, roster

CROWD = [MIRA, ZOE, *((id, f"Player{id}") for id in range(1, 39))]


def test_lines_are_found_by_word_player_time_and_run(page, service):
    service.configure(name="Zoë's Aunt")
    service.post("old", chat(ZOE, "meet me at the Café"), event("leave", ZOE, 1))
    service.post("a", roster(*CROWD, at=600), *(chat(MIRA, f"line {n}", 600 + 60 * n) for n in range(10)))
    service.compact()
    service.post("a", *(chat(MIRA, f"line {n}", 600 + 60 * n) for n in range(10, 300)), chat(MIRA, "cafe?", 20_000))
    open_at(page, service, npc="goldie")
    lines, search = page.locator(".line"), page.get_by_label("Search all lines")

    page.get_by_label("Find an NPC").fill("zoe")
    expect(page.locator(".npcs a:visible")).to_have_count(1)
    page.get_by_label("Find an NPC").fill("zod")
    expect(page.locator(".npcs")).to_contain_text("No NPC matches “zod”")

    for opener, people in (("40 nearby", 40), ("+ 33 others", 40), ("Heard by", 39)):
        button(page, opener, exact=False).last.click()
        expect(page.locator("dialog .person")).to_have_count(people)
        button(page, "Close").click()

    search.fill("dragon")
    expect(page.get_by_text("No line matches")).to_be_visible()
    search.fill("CAFE")
    expect(page.locator("mark")).to_have_text(["cafe", "Café"])
    button(page, "Filter by player").click()
    page.get_by_label("Name or UserId").fill("zoe")
    expect(page.locator("dialog .person")).to_have_count(2)
    page.locator("dialog .person").first.click()
    expect(lines).to_have_count(1)
    lines.click()
    expect(page.locator(".wanted")).to_contain_text("meet me")
    page.go_back()
    expect(search).to_have_value("CAFE")

    page.get_by_label("Jump to").fill(f"{datetime.fromtimestamp(T0 + 600 + 60 * 50).astimezone():%Y-%m-%dT%H:%M}")
    button(page, "Go").click()
    expect(page.locator(".wanted .said")).to_have_text("line 50")
    expect(page.locator(".wanted")).to_be_in_viewport()
    expect(lines.last).to_contain_text("line 149")
    page.get_by_role("link", name="Later").click()
    expect(lines.first).to_contain_text("line 150")
    expect(lines.first).to_be_in_viewport()

    visit(page, npc="goldie", view="players", player=MIRA[0])
    page.get_by_label("Name or UserId").fill("nobody")
    expect(page.get_by_text("No player matches")).to_be_visible()
    page.get_by_role("link", name="Their lines").click()
    button(page, "Show more").click()
    expect(lines).to_have_count(100)

    (run,) = (each for each in service.ok("GET", "/v1/admin/runs")["runs"] if each["server_id"] == "a")
    visit(page, npc="goldie", view="runs")
    button(page, f"Run {run['id']} ", exact=False).click()
    page.get_by_role("link", name="Show its lines").click()
    expect(page.locator(".wanted .said")).to_have_text([f"line {n}" for n in range(10)])
