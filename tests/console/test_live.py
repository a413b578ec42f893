"""The pages follow the game, and say so when they do not."""

from playwright.sync_api import expect

from tests.console.browser import button, open_at, visit
from tests.support.client import MIRA, OTTO, ZOE, chat, event


def pass_time(page):
    page.clock.fast_forward(60_000)


def test_new_lines_appear_without_moving_the_reader_and_an_outage_is_shown(page, service):
    page.clock.install()
    service.post("a", *(chat(MIRA, f"line {n}", n) for n in range(40)))
    open_at(page, service, npc="goldie")
    transcript = page.get_by_role("list", name="Transcript")
    transcript.press("Home")
    page.wait_for_function("() => document.querySelector('.history').style.getPropertyValue('--first-seen') === '0'")
    service.stop()
    pass_time(page)
    expect(page.locator(".outage")).to_contain_text("not answering")
    service.start()
    service.post("a", chat(OTTO, "fresh news", 50))
    pass_time(page)
    expect(transcript).to_contain_text("fresh news")
    expect(page.locator(".outage")).to_be_hidden()
    expect(transcript).to_be_focused()
    expect(page.get_by_text("line 0", exact=True)).to_be_in_viewport()


def test_an_empty_timeline_the_roster_and_the_runs_fill_by_themselves_and_a_pause_is_shown(page, service):
    service.configure(name="Goldie")
    open_at(page, service, npc="goldie")
    expect(page.get_by_text("Nobody has come near yet")).to_be_visible()
    service.post("a", chat(MIRA, "I love fishing"))
    expect(page.locator(".line")).to_contain_text("I love fishing")

    page.locator(".line .said").select_text()
    expect(page.locator(".paused")).to_be_visible()
    service.post("a", chat(OTTO, "me too", 1))
    expect(page.locator(".group")).to_contain_text("Mira and otto_77")
    assert page.evaluate("getSelection().toString()") == "I love fishing"
    button(page, "Resume").click()
    expect(page.locator(".line")).to_have_count(2)
    expect(page.locator(".paused")).to_be_hidden()

    visit(page, npc="goldie", view="runs")
    service.compact()
    expect(page.get_by_role("table")).to_contain_text("Done")


def test_an_answer_is_never_shown_under_another_audience(page, service):
    service.post("a", chat(MIRA, "the key is under the mat", private_to=MIRA[0]))
    service.post("b", event("enter", OTTO))
    open_at(page, service, npc="goldie", view="ask", server="a")
    answer, audience = page.locator(".answer"), page.get_by_label("Who is there")
    expect(page.locator(".context")).to_contain_text("under the mat")

    service.stop()
    audience.select_option("b")
    expect(page.locator(".fault")).to_contain_text("not answering")
    expect(answer).to_be_empty()
    service.start()

    page.get_by_label("Characters").fill("5")
    audience.select_option("a")
    expect(page.locator(".fault")).to_contain_text("“Characters” should be")
    expect(answer).to_be_empty()

    service.post("a", event("leave", MIRA, 1), event("enter", ZOE, 2))
    page.get_by_label("Characters").fill("4000")
    button(page, "Ask").click()
    expect(answer).to_contain_text("With Zoë there")
    expect(audience.locator(":checked")).to_have_text("Zoë (a)")

    service.post("a", event("leave", ZOE, 3))
    page.reload()
    expect(audience.locator(":checked")).to_have_text("Nobody now (a)")
