"""The reader keeps their place, and can tell things apart."""

from playwright.sync_api import expect

from tests.console.browser import button, open_at, visit
from tests.support.client import MIRA, OTTO, chat, event

NOTES = "/v1/admin/npcs/goldie/notes"


def test_a_busy_group_does_not_push_away_what_is_read_and_the_paging_buttons_stay_put(page, service):
    service.post("a", *(chat(MIRA, f"line {n}", n) for n in range(130)))
    open_at(page, service, npc="goldie")
    place = page.get_by_role("link", name="Earlier").bounding_box()
    page.get_by_role("list", name="Transcript").press("Home")
    page.wait_for_function("() => document.querySelector('.history').style.getPropertyValue('--first-seen') === '0'")
    service.post("a", *(chat(MIRA, f"line {n}", n) for n in range(130, 300)))
    expect(page.get_by_role("link", name="Later")).to_be_visible()
    expect(page.get_by_text("line 10", exact=True)).to_be_in_viewport()
    page.get_by_role("link", name="Earlier").click()
    expect(page.locator(".line").last).to_contain_text("line 9")
    assert page.get_by_text("Earlier", exact=True).bounding_box() == place
    page.get_by_role("link", name="Latest").click()
    expect(page.locator(".line").last).to_contain_text("line 299")


def test_a_long_list_keeps_its_length_and_place_and_is_searched(page, service):
    service.ok("POST", "/v1/admin/npcs/goldie/teach", {"text": "\n\n".join(f"Ship {n} sank." for n in range(130))})
    page.set_viewport_size({"width": 375, "height": 700})
    open_at(page, service, npc="goldie", view="notes")
    button(page, "Show more").click()
    button(page, "Ship 9 sank", exact=False).click()
    button(page, "Correct").click()
    page.get_by_role("textbox", name="Text").fill("Ship 9 reached the Café.")
    button(page, "Save").click()
    expect(page.locator(".statement")).to_contain_text("Café")
    button(page, "Close").click()
    row = page.locator("main .note", has_text="Café")
    expect(row).to_be_in_viewport()
    place = row.bounding_box()["y"]
    service.ok("POST", NOTES, {"kind": "lore", "text": "A new ship is built."})
    expect(page.locator(".note")).to_have_count(131)
    assert abs(row.bounding_box()["y"] - place) < 2

    visit(page, npc="goldie", view="settings")
    assert page.evaluate("scrollY") == 0
    visit(page, npc="goldie", view="notes")
    page.get_by_label("Search notes").fill("cafe SHIP")
    expect(page.locator(".note")).to_have_count(1)


def test_a_search_an_answer_and_the_graph_say_when_they_are_stale(page, service):
    def befriend(name):
        ends = {"source": "2001", "relation": "knows", "target": name}
        service.ok("POST", NOTES, {"kind": "relationship", "text": f"knows {name}", "relationship": ends})

    service.post("a", chat(MIRA, "eels swim"))
    befriend("Bram")
    open_at(page, service)
    for route, change, shown in (
        ({"q": "eels"}, lambda: service.post("a", chat(MIRA, "eels bite", 1)), "eels bite"),
        ({"view": "ask", "server": "a"}, lambda: service.post("a", chat(MIRA, "eels hide", 2)), "eels hide"),
        ({"view": "relationships"}, lambda: befriend("Wick"), "Wick"),
    ):
        visit(page, npc="goldie", **route)
        expect(page.locator(".stale")).to_be_hidden()
        change()
        button(page, "Show the latest").click()
        expect(page.locator(".view")).to_contain_text(shown)


def test_the_list_of_groups_says_where_it_stops(page, service):
    for server in range(101):
        service.post(server, event("enter", MIRA, server))
    open_at(page, service, npc="goldie")
    button(page, "Show more groups").click()
    expect(page.locator(".group")).to_have_count(101)


def test_namesakes_former_names_data_runs_and_restored_notes_can_be_read(page, service):
    service.post("a", chat((OTTO[0], "OldOtto"), "I love fishing"))
    service.compact()
    service.post("a", chat((OTTO[0], "Mira"), "I hate fishing", 60))
    service.post("a", event("action", MIRA, 61, text="looted", data={"loot": ["gem", "key"], "hit_points": 3}))
    service.compact()
    run = service.ok("GET", "/v1/admin/runs")["runs"][0]["id"]
    open_at(page, service, npc="goldie")
    expect(page.locator(".line .name")).to_have_text(["OldOtto", "Mira (2002)", "Mira (2001)"])
    expect(page.locator(".line").last).to_contain_text("loot: gem, key · hit points: 3")

    page.locator(".line", has_text="I hate").get_by_role("button", name=f"Run {run}").click()
    page.get_by_role("button", name="Roll back").click()
    expect(page.get_by_role("dialog", name="Roll back run")).to_contain_text("I love fishing")
    button(page, "Roll back").click()
    expect(page.get_by_text("brought back 1 earlier note")).to_be_visible()

    visit(page, npc="goldie", view="players", player=MIRA[0])
    page.get_by_label("Name or UserId").fill("oldot")
    page.keyboard.press("Enter")
    expect(page.get_by_text("UserId 2002")).to_be_visible()


def test_lines_typed_while_the_npc_thinks_are_said_in_turn_and_a_quit_ends_the_session(page, with_model):
    service, held = with_model(), []
    open_at(page, service, npc="goldie", view="talk")
    page.route("**/reply?", lambda route: route.continue_() if held else held.append(route))
    for text in ("my dog is called Rocky", "and he is brown"):
        page.get_by_label("Your line").fill(text)
        page.keyboard.press("Enter")
    expect(page.locator(".waiting li")).to_have_count(2)
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    expect(page.locator(".line")).to_have_count(4)
    assert [line["text"] for line in service.lines()][::2] == ["my dog is called Rocky", "and he is brown"]

    button(page, "Quit the game").click()
    expect(page.locator(".context")).not_to_contain_text("Rocky")
    service.compact()
    button(page, "Walk up").click()
    expect(page.locator(".line")).to_have_count(5)  # She greets them.
    expect(page.locator(".context")).not_to_contain_text("Rocky")
    page.get_by_label("rating").select_option("lasting")
    expect(page.locator(".context")).to_contain_text("Rocky")


def test_a_line_whose_answer_was_lost_is_sent_again_and_said_once(page, with_model):
    def lose_the_answer(route):
        route.fetch()
        route.abort("connectionreset")

    service = with_model()
    open_at(page, service, npc="goldie", view="talk")
    page.route("**/reply?", lose_the_answer, times=1)
    page.get_by_label("Your line").fill("any soup?")
    page.keyboard.press("Enter")
    button(page, "Send again").click()
    expect(page.locator(".waiting li")).to_have_count(0)
    assert [line["text"] for line in service.lines()] == ["any soup?", "Fair winds."]
