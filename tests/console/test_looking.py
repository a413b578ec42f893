"""What the pages show, and getting around them."""

import re

from playwright.sync_api import expect

from tests.console.browser import button, open_at, sign_in, visit
from tests.console.story import ELSEWHERE, TONIGHT
from tests.support.client import MIRA, OTTO, ZOE, chat, event
from tests.support.databases import earlier

VIEWS = ("timeline", "players", "notes", "relationships", "talk", "replies", "ask", "runs", "activity", "settings")


def stays(page, who):
    """The first and last entry of each bar in their lane."""
    bars = page.locator(f'[data-lane="{who[0]}"] .stay')
    spans = bars.evaluate_all(
        "bars => bars.map(bar => ['--from', '--length'].map(p => +bar.style.getPropertyValue(p)))"
    )
    return [(first, first + length - 1) for first, length in spans]


def test_a_wrong_key_and_a_game_key_are_told_apart(page, inn):
    for key, advice in (("nonsense", "unknown or revoked"), (inn.game_key, "is a game key"), ("ключ", "not a key")):
        sign_in(page, inn, key)
        expect(page.get_by_role("alert")).to_contain_text(advice)
    assert page.evaluate("sessionStorage.length") == 0


def test_the_key_lasts_until_signing_out_and_stays_out_of_addresses(page, inn):
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    sign_in(page, inn, f' REGULARS_ADMIN_KEY="{inn.admin_key}" ', npc="goldie", view="runs")
    expect(page.get_by_role("table")).to_be_visible()
    page.reload()
    expect(page.get_by_role("table")).to_be_visible()
    assert inn.admin_key not in " ".join([*addresses, page.url, page.evaluate("JSON.stringify(localStorage)")])
    button(page, "Sign out").click()
    expect(page.get_by_text("Goldie")).to_have_count(0)
    page.reload()
    expect(page.get_by_label("Admin key")).to_be_focused()


def test_the_overview_counts_who_is_near_and_checks_health(page, inn):
    open_at(page, inn)
    expect(page.locator(".npc-cards a").first).to_contain_text("Goldie4 nearby in 2 groups")
    button(page, "Check health").click()
    expect(page.get_by_role("dialog")).to_contain_text("migrations")


def test_every_view_fits_a_desktop_and_a_phone_also_when_empty(page, inn):
    open_at(page, inn)
    for width, npc in ((1280, "goldie"), (375, "goldie"), (1280, "wick"), (375, "")):
        page.set_viewport_size({"width": width, "height": 800})
        for view in VIEWS if npc else ("concerns", "world", "overview"):
            visit(page, npc=npc, view=view)
            assert page.evaluate(
                "[document.body, document.querySelector('main')].every(e => e.scrollWidth <= e.clientWidth)"
            )
            assert not re.search(r"undefined|NaN|null|\[object", page.locator("main").inner_text()), view
    page.set_viewport_size({"width": 1000, "height": 800})
    visit(page, npc="wick")
    expect(page.get_by_role("link", name="Settings")).to_be_in_viewport(ratio=1)


def test_the_theme_follows_the_system_until_it_is_switched(page, inn):
    def is_dark():
        return page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 128")

    page.emulate_media(color_scheme="dark")
    open_at(page, inn)
    assert is_dark()
    button(page, "Switch between light and dark").click()
    page.reload()
    assert not is_dark()


def test_the_timeline_shows_presence_whispers_scenes_and_runs(page, inn):
    open_at(page, inn, npc="goldie", server=TONIGHT)
    assert (stays(page, OTTO), stays(page, (2004,))) == ([(0, 19)], [(3, 7)])
    expect(page.locator(".track .scene")).to_have_text(["The quay", "The Gilded Gull"])
    expect(page.locator(".line", has_text="a new sail")).to_contain_text("Private to otto_77")
    expect(page.locator(".line", has_text="She sank").locator(".hearers")).to_have_accessible_name(re.compile("Zoë"))
    expect(page.locator(".made", has_text="Seaspray")).not_to_contain_text("Private")
    expect(page.locator(".made", has_text="new sail")).to_contain_text("Private")
    expect(page.get_by_text("the first round")).to_be_in_viewport()
    page.locator(".track").first.click(position={"x": 2, "y": 5})
    expect(page.get_by_text("came near")).to_be_in_viewport()
    page.get_by_role("link", name=ELSEWHERE[:8]).click()
    expect(page.get_by_role("list", name="Transcript")).to_contain_text("I found the eels")


def test_a_page_that_begins_in_mid_visit_still_shows_who_was_there(page, service):
    service.post("a", event("enter", OTTO), event("enter", ZOE), *(chat(MIRA, f"line {n}", n) for n in range(150)))
    service.post("a", event("leave", OTTO, 200), *(chat(MIRA, f"line {n}", n) for n in range(201, 320)))
    open_at(page, service, npc="goldie")
    assert (stays(page, OTTO), stays(page, ZOE)) == ([(0, 0)], [(0, 119)])
    page.get_by_role("link", name="Earlier").click()
    expect(page.locator(".line").last).to_contain_text("line 149")
    page.get_by_role("link", name="Later").click()
    expect(page.locator(".line").last).to_contain_text("line 319")


def test_a_note_leads_to_its_history_and_to_its_line(page, service):
    for at, text in enumerate(("I love fishing. My boat is called Marigold", "I hate fishing")):
        service.post("a", chat(MIRA, text, 60 * at))
        service.compact()
    open_at(page, service, npc="goldie", view="players", player=MIRA[0])
    button(page, "I hate fishing", exact=False).click()
    drawer = page.get_by_role("dialog")
    expect(drawer.locator(".sources")).to_contain_text("I hate fishing")
    drawer.get_by_role("button", name="I love fishing").click()
    expect(drawer.locator(".statement")).to_contain_text("Superseded")
    drawer.get_by_role("link", name="I love fishing").click()
    expect(page.locator(".wanted")).to_contain_text("My boat is called Marigold")
    expect(drawer).to_have_count(0)


def test_asking_shows_the_real_context_and_why_a_whisper_is_withheld(page, inn):
    open_at(page, inn, npc="goldie", view="ask", server=TONIGHT)
    context = page.locator(".context")
    assert context.text_content().strip() == inn.context(TONIGHT, talk="session")["text"]
    page.get_by_label("rating").select_option("lasting")
    expect(context).to_have_text(inn.context(TONIGHT)["text"])
    page.get_by_label("Who is there").select_option(label="A made-up group")
    button(page, "otto_77").click()
    expect(context).to_contain_text("afraid of deep water")
    page.get_by_label("rating").select_option("session")
    expect(context).not_to_contain_text("deep water")
    page.get_by_label("rating").select_option("lasting")
    button(page, "Mira").click()
    expect(page.locator("details.discretion")).to_contain_text(re.compile("said in private.*afraid of deep water"))
    expect(context).not_to_contain_text("deep water")
    page.reload()
    expect(page.locator("[aria-pressed=true]")).to_have_text(["otto_77", "Mira"])


def test_a_chart_can_be_read_bar_by_bar(page, inn):
    inn.sql(f"update regulars.entries set {earlier('received', '5 seconds')}")
    open_at(page, inn, npc="goldie", view="activity", span="month")
    events = page.get_by_role("slider", name="Events")
    expect(events).to_have_attribute("aria-valuetext", f"{len(inn.journal())}, {len(inn.lines())} lines")
    events.press("Home")
    expect(events).to_have_attribute("aria-valuetext", re.compile(r"0, \d+ \w+ · 0 lines"))
    events.press("ArrowRight")
    expect(events).to_have_attribute("aria-valuenow", "1")
