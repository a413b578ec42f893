"""From the key in keys.txt to the demo, and on to a first event."""

import json
import shlex

from playwright.sync_api import expect

from tests.console.browser import button, sign_in, visit


def test_a_new_user_sees_the_demo_comes_back_and_sends_the_sample(page, start_service, tmp_path):
    service = start_service(game_key=None, admin_key=None)
    keys = (tmp_path / "keys.txt").read_text("utf-8")
    page.goto(f"{service.url}/console")
    expect(page.locator(".key-help")).to_contain_text("keys.txt")
    sign_in(page, service, keys.replace("\n", " "))

    button(page, "Open the demo").click()
    expect(page.get_by_role("list", name="Transcript")).to_contain_text("Marigold")
    page.reload()
    button(page, "Go to your game").click()
    expect(page.get_by_text("No NPCs yet")).to_be_visible()

    _, url, _, header, _, _, _, body = shlex.split(page.locator(".command pre").last.text_content())
    game_key = dict(row.split("=") for row in keys.split())["REGULARS_GAME_KEY"]
    assert header == "Authorization: Bearer YOUR_GAME_KEY"
    assert service.ok("POST", url, json.loads(body), key=game_key)["accepted"] == 1
    expect(page.locator(".npc-cards")).to_contain_text("goldie")

    button(page, "First steps").click()
    button(page, "Send this event").click()
    expect(page.locator(".line", has_text="Rocky")).to_have_count(2)

    visit(page, npc="Goldie ", view="settings")
    expect(page.get_by_text("No such NPC")).to_be_visible()
    expect(page.locator(".tabs")).to_have_count(0)
    page.get_by_role("link", name="Open goldie").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("goldie")
