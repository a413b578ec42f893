"""The graph of relationships."""

import itertools

from playwright.sync_api import expect

from tests.console.browser import button, open_at, visit
from tests.support.client import ZOE, roster

PEOPLE = [ZOE, *((id, f"Player{id}") for id in range(1, 30))]


def relate(service, source, relation, target):
    ends = {"source": source[0], "relation": relation, "target": target[0]}
    note = {"kind": "relationship", "text": f"{source[1]} is the {relation} {target[1]}", "relationship": ends}
    service.ok("POST", "/v1/admin/npcs/goldie/notes", note)


def overlaps(boxes):
    def meet(a, b):
        return all(
            a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in (("x", "width"), ("y", "height"))
        )

    return [(a, b) for a, b in itertools.combinations(boxes, 2) if meet(a, b)]


def test_forty_edges_can_be_zoomed_moved_and_narrowed_to_one_person(page, service):
    service.post("a", roster(*PEOPLE))
    for index in range(1, 30):
        relate(service, PEOPLE[index], "rival of", PEOPLE[index // 3])
    for index in range(11):
        relate(service, PEOPLE[index + 10], "apprentice of", PEOPLE[index + 19])
    open_at(page, service, npc="goldie", view="relationships")
    labels, zoe = page.locator(".edge text:visible"), page.get_by_role("link", name="Zoë")
    expect(page.locator(".edge")).to_have_count(40)
    expect(zoe.locator("rect")).to_be_visible()
    measure = "parts => parts.map(part => part.getBoundingClientRect().toJSON())"
    assert overlaps(page.locator(".node rect").evaluate_all(measure)) == []
    fitted, place = labels.count(), zoe.bounding_box()

    for _ in range(4):
        button(page, "Zoom in").click()
    assert fitted < 30 < labels.count()
    before, frame = zoe.bounding_box(), page.locator(".graph").bounding_box()
    page.mouse.move(frame["x"] + 100, frame["y"] + 100)
    page.mouse.down()
    page.mouse.move(frame["x"] + 160, frame["y"] + 100, steps=3)
    page.mouse.up()
    assert round(zoe.bounding_box()["x"] - before["x"]) == 60
    button(page, "Fit the whole graph").click()
    assert zoe.bounding_box() == place

    zoe.locator("rect").click()
    expect(page.locator(".node .caption")).to_have_text(["Player2", "Zoë", "Player1"])
    expect(labels).to_have_count(2)
    page.get_by_label("Find a name or relation").fill("nobody")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    page.get_by_label("Find a name or relation").fill("zoe")
    expect(page.locator(".edge")).to_have_count(2)

    page.locator(".edges .note").first.click()
    button(page, "Correct").click()
    page.get_by_label("Text").fill("Player2 is the cousin of Zoë")
    button(page, "Save").click()
    expect(page.locator(".statement")).to_contain_text("corrected")
    button(page, "Close").click()
    expect(labels).to_have_text(["cousin of", "rival of"])
    for id in (ZOE[0], 2):
        visit(page, npc="goldie", view="players", player=id)
        expect(page.locator(".note", has_text="cousin")).to_be_visible()


def test_a_graph_that_is_cut_says_so(page, service):
    service.post("a", roster(*PEOPLE))
    relate(service, PEOPLE[1], "rival of", ZOE)
    (edge,) = service.ok("GET", "/v1/admin/npcs/goldie/relationships")["relationships"]
    # As many as the route ever gives. Writing them one by one would take seconds.
    full = [edge | {"source": {"id": str(id), "name": f"Player{id}"}} for id in range(500)]
    open_at(page, service, npc="goldie", view="relationships")
    expect(page.locator(".edge")).to_have_count(1)
    expect(page.get_by_text("Only the latest")).to_have_count(0)
    page.route("**/relationships?", lambda route: route.fulfill(json={"relationships": full}))
    page.reload()
    expect(page.get_by_text("Only the latest 500")).to_be_visible()
    expect(page.locator("figcaption")).to_contain_text("120 of 500 links are drawn")
