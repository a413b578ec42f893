"""What players and games write stays text."""

from urllib.parse import quote

import pytest
from playwright.sync_api import Error, expect

from tests.console.browser import button, open_at, visit
from tests.support.client import OTTO, chat, event

MARKUP = "<img src=x onerror=alert(1)><u>&amp;"
NPC, SERVER, PLAYER = f"a/b?c#d%20{MARKUP}", f"&view=runs{MARKUP}", (7, MARKUP)


def test_markup_is_shown_as_written_in_every_view(page, service):
    npc = quote(NPC, safe="")
    service.configure(npc, name=MARKUP, persona=MARKUP)
    service.post(
        SERVER,
        event("status", npc=NPC, status={"location": MARKUP, "current_action": MARKUP}),
        event("enter", npc=NPC, text=MARKUP) | {"who": {"id": 7, "name": MARKUP, "appearance": MARKUP}},
        chat(PLAYER, MARKUP, 1, NPC),
        event("action", PLAYER, 2, NPC, text=MARKUP, milestone=True, data={MARKUP: MARKUP}),
    )
    service.compact(npc)
    ends = {"source": "7", "relation": MARKUP, "target": MARKUP}
    service.ok("POST", f"/v1/admin/npcs/{npc}/notes", {"kind": "relationship", "text": MARKUP, "relationship": ends})

    def check(selector):
        expect(page.locator(selector).first).to_contain_text(MARKUP)
        expect(page.locator("u, img:not([src='console/mark.svg']), [onerror]")).to_have_count(0)

    open_at(page, service)
    check(".npc-cards")
    page.locator(".npc-cards a").click()
    page.locator(".group").click()
    for selector in ("h1", ".sidebar", ".group", ".lanes", ".happening", ".line .said", ".line .name", ".made"):
        check(selector)
    page.locator(".made").first.click()
    check(".statement")
    check(".sources")
    for view, selector in {
        "notes": ".note",
        "relationships": ".edges",
        "settings": "textarea",
        "players": "h2",
    }.items():
        visit(page, npc=NPC, view=view)
        check(selector)
    button(page, "Erase").click()
    check("dialog h2")
    visit(page, npc=NPC, view="ask", q=MARKUP)
    check("select")
    check(".context")
    expect(page.get_by_label("What they just said")).to_have_value(MARKUP)


def test_long_and_unruly_text_stays_in_its_row(page, service):
    unruly = [(1, "W" * 128), (2, "\u202eevil"), (3, "Z" + "\u0351" * 100), (4, "🐟")]
    service.post("S" * 128, *(chat(who, "W" * 8000 if who[0] == 1 else who[1], 1) for who in unruly))
    service.post("S" * 128, chat(OTTO, "one\nGoldie: two", 2))
    service.compact()
    open_at(page, service, npc="goldie")
    expect(page.locator(".line")).to_have_count(5)
    for view in ("timeline", "players", "notes", "ask"):
        visit(page, npc="goldie", view=view)
        too_wide = "parts => parts.filter(part => part.scrollWidth > part.clientWidth).map(part => part.className)"
        assert page.locator("main, .transcript, .picker, .card").evaluate_all(too_wide) == []


def test_the_policy_itself_refuses_markup_and_the_tests_would_notice(page, faults, service):
    open_at(page, service)
    with pytest.raises(Error, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<u>hello</u>'")
    page.evaluate("document.body.setAttribute('style', 'display: none')")
    expect(page.get_by_role("main")).to_be_visible()
    assert any("style-src" in fault for fault in faults)
    page.close()
    faults.clear()
