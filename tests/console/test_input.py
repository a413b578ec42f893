"""What an admin types is saved whole or refused in plain words, and is never dropped."""

from playwright.sync_api import expect

from regulars.memory.npcs import LettaLink, NpcSettings
from tests.console.browser import button, open_at
from tests.support.client import MIRA, OTTO, chat

NOTES = "/v1/admin/npcs/goldie/notes"


def paste(page, label, text):
    """Unlike `fill`, this goes through the browser's own editing, which would obey a `maxlength`."""
    page.get_by_label(label).first.select_text()
    page.keyboard.insert_text(text)


def test_settings_are_all_there_are_refused_by_their_labels_and_outlast_a_stray_click(page, service):
    service.configure(name="Goldie")
    open_at(page, service, npc="goldie", view="settings")
    names = page.locator(".settings [name]").evaluate_all("inputs => inputs.map(input => input.name)")
    assert set(names) == NpcSettings.model_fields.keys() - {"letta"} | {f"letta.{n}" for n in LettaLink.model_fields}
    persona, fault = page.locator("[name=persona]"), page.locator(".settings .fault")

    paste(page, "Persona", "x" * 8005)
    expect(page.locator(".counter")).to_contain_text("5 too many")
    button(page, "Save").click()
    expect(fault).to_contain_text("“Persona” should have at most 8000 characters")
    expect(persona).to_be_focused()
    persona.fill("Mends nets.")
    page.locator("[name=name]").fill("   ")
    button(page, "Save").click()
    expect(fault).to_contain_text("“Name” should have more than spaces")
    page.locator("[name=name]").fill("Goldie")

    page.get_by_role("link", name="Players").click()
    button(page, "Keep editing").click()
    expect(page).to_have_url(f"{service.url}/console#npc=goldie&view=settings")
    page.get_by_label("Agent to adopt").fill("agent-1")
    button(page, "Save").click()
    expect(page.locator(".masthead")).to_contain_text("Mends nets.")
    assert service.ok("GET", "/v1/admin/npcs/goldie")["letta"]["agent_id"] == "agent-1"

    persona.fill("Sells eels.")
    page.get_by_role("link", name="Players").click()
    button(page, "Leave").click()
    expect(page.get_by_text("No players yet")).to_be_visible()
    assert service.ok("GET", "/v1/admin/npcs/goldie")["persona"] == "Mends nets."


def test_long_notes_are_kept_or_refused_the_player_stays_and_errors_are_in_front(page, service):
    service.post("a", chat(MIRA, "hello"))
    open_at(page, service, npc="goldie", view="notes")
    lore = " ".join(f"Ship {number} sank off the point." for number in range(150))
    button(page, "Add a note").click()
    paste(page, "Text", lore)
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_contain_text("not saved yet")
    button(page, "Add").click()
    expect(page.get_by_text("Added as")).to_be_visible()
    assert " ".join(note["text"] for note in reversed(service.ok("GET", NOTES)["notes"])) == lore

    page.get_by_role("link", name="Players").click()
    button(page, "Add a note").and_(page.locator(".split *")).click()
    service.post("a", chat(OTTO, "hi", 60))
    paste(page, "Text", "y" * 2001)
    button(page, "Add").click()
    expect(page.locator("dialog .fault")).to_contain_text("“Text” should have at most 2000 characters")
    paste(page, "Text", "is afraid of gulls")
    button(page, "Add").click()
    expect(page.locator(".person")).to_have_count(2)
    expect(page.get_by_role("heading", name="Mira")).to_be_visible()

    button(page, "afraid of gulls", exact=False).click()
    expect(page.locator(".statement")).to_be_visible()
    service.ok("DELETE", f"{NOTES}/{service.ok('GET', NOTES)['notes'][0]['id']}")
    button(page, "Pin").click()
    expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text("is retired")
