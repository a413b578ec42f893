"""What NPCs and players share: templates, circles, lore, company and rumours."""

import time

from playwright.sync_api import expect

from tests.company.support import gossip
from tests.console.browser import button, open_at, visit
from tests.support.client import DAY, MIRA, OTTO, T0, ZOE, event

CAST = """
[npcs.guard]
circles = ["watch"]

[[npcs.guard.lore]]
text = "The postern is never locked."
when = { standing = "friendly" }
"""


def test_an_npc_is_created_from_a_template_and_its_lore_is_traced(page, service):
    service.ok("PUT", "/v1/admin/cast", {"text": CAST})
    open_at(page, service)
    button(page, "Create an NPC").click()
    id = page.get_by_label("What your game calls it")
    id.fill("guard")
    button(page, "Create").click()
    expect(page.locator("dialog .fault")).to_contain_text("“Id” belongs to an NPC already")
    id.fill("Guard")
    button(page, "Create").click()
    expect(page.locator("dialog .fault")).to_contain_text("too like that of the NPC “guard”")
    id.fill("brom ")
    page.get_by_label("What players call it").fill("Brom")
    page.get_by_role("combobox", name="Template").select_option("guard")
    button(page, "Create").click()
    expect(page.locator(".masthead")).to_contain_text("Follows guard")

    visit(page, view="world")
    button(page, "Add lore").click()
    page.get_by_label("Title").fill("Orders")
    page.get_by_role("textbox", name="Text").fill("The gate shuts at dusk.")
    page.get_by_label("Who knows it").select_option("watch")
    button(page, "Add").click()
    expect(page.locator(".lore")).to_contain_text("Orders Circle watch")
    button(page, "1 follower").click()
    page.get_by_role("dialog").get_by_role("link", name="Brom").click()
    page.get_by_role("link", name="Notes").click()
    expect(page.locator("details", has_text="template guard")).to_contain_text("When standing is friendly or better")
    expect(page.locator("details", has_text="Circle watch")).to_contain_text("shuts at dusk")

    visit(page, view="world")
    page.get_by_text("Orders").click()
    button(page, "Remove this lore").click()
    button(page, "Remove").click()
    expect(page.locator(".lore")).to_contain_text("None")


def test_earned_lore_is_added_changed_and_removed(page, service):
    def is_told():
        return "tunnel" in service.context("a", query="cellar")["text"]

    service.post("a", event("action", MIRA, text="paid", add={"gold": 60}))
    open_at(page, service, npc="goldie", view="notes")
    button(page, "Add earned lore").click()
    page.get_by_label("Title").fill("Cellar")
    page.get_by_role("textbox", name="Text").fill("The cellar hides a tunnel.")
    button(page, "Save").click()
    expect(page.locator("dialog .fault")).to_contain_text("Choose a standing, a quest or a value")
    page.get_by_label("Value's name").fill("gold")
    page.get_by_label("Test").select_option("at_least")
    page.get_by_label("Value", exact=True).fill("1,000")
    button(page, "Save").click()
    page.get_by_text("Cellar", exact=True).click()
    expect(page.locator(".lore")).to_contain_text("When gold is at least 1000")
    assert not is_told()

    button(page, "Change").click()
    page.get_by_label("Value", exact=True).first.fill("50")
    button(page, "Save").click()
    expect(page.locator(".lore li")).to_have_text(["The cellar hides a tunnel.When gold is at least 50"])
    assert is_told()

    button(page, "Remove this lore").click()
    button(page, "Remove").click()
    expect(page.locator(".lore")).to_contain_text("None")
    assert not is_told()


def test_spawned_npcs_are_counted_but_kept_out_of_the_sidebar(page, service):
    service.configure("pet")
    service.post("a", event("npc", npc="pet-1", template="pet"), event("enter", MIRA, 1, "pet-1"))
    open_at(page, service)
    expect(page.locator(".card.stats")).to_contain_text("NPCs2Live groups1")
    expect(page.locator(".npcs a")).to_have_text(["pet"])


def test_companions_their_deed_its_rumour_and_the_strength_of_their_ties(page, service):
    for npc in ("goldie", "bram"):
        service.configure(npc, circles=["harbour"], rumour_delay_s=0)
    slain = {"text": "slew the troll", "rumour": True, "with": [{"id": OTTO[0], "name": OTTO[1]}]}
    for days_ago in (5, 4, 3, 2, 1):
        at, party = time.time() - T0 - days_ago * DAY, (MIRA, OTTO, ZOE)[: 3 if days_ago < 4 else 2]
        arrivals = [event("enter", at=at) | {"who": {"id": id, "name": name, "party": "p"}} for id, name in party]
        deeds = [event("action", MIRA, at + 5, **slain)] if days_ago == 1 else []
        service.post(days_ago, *arrivals, *deeds, *(event("leave", who, at + 60) for who in party))
    service.compact()
    gossip(service)
    open_at(page, service, npc="goldie", view="players", player=MIRA[0])
    expect(page.locator(".company")).to_contain_text("otto_775 visits together")
    expect(page.locator(".company")).to_contain_text("slew the troll with otto_77")
    button(page, "Its path").click()
    expect(page.locator(".hop .said")).to_have_text(["goldie saw it", "bram shares a circle with goldie"])

    visit(page, npc="goldie", view="relationships")
    ties = service.ok("GET", "/v1/admin/npcs/goldie/ties")["ties"]
    expect(page.locator(".edges .note").first).to_contain_text(f"Strength {int(100 * ties[0]['strength'] + 0.5)}%")
    widths = page.locator(".tie path").evaluate_all("all => all.map(p => parseFloat(getComputedStyle(p).strokeWidth))")
    assert len(widths) == 3 and widths[0] > widths[-1]
