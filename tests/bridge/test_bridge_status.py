BLANK = {"region": "", "location": "", "current_action": "", "scene_id": "", "in_combat": False}


def statuses(game):
    game.wait(4)
    sent = [event["status"] for event in game.network.events("status")]
    assert all(status.keys() == BLANK.keys() for status in sent)
    return [{field: value for field, value in status.items() if value} for status in sent]


def test_status_follows_attributes_and_comes_before_the_first_visitor(game):
    game.run("""
        goldie = npc('goldie', 0, 0, { Region = 'Town', CurrentAction = 'sweeping', SceneId = 3 })
        join(101, 'Kaiden', 5)
        task.wait(3)
        goldie:SetAttribute('CurrentAction', nil)
        goldie:SetAttribute('InCombat', true)
    """)
    assert statuses(game) == [
        {"region": "Town", "current_action": "sweeping", "scene_id": "3"},
        {"region": "Town", "in_combat": True, "scene_id": "3"},
    ]
    assert [event["type"] for event in game.network.events()] == ["status", "enter", "status"]


def test_a_smaller_zone_wins_over_a_larger_and_the_npc_over_both(game):
    game.run("""
        zone('Town', 0, 400, 400, { Region = 'Town', Location = 'the streets' })
        zone('Bakery', 50, 10, 10)
        local goldie, kai = npc('goldie'), join(101, 'Kaiden', 0)
        local function walk(x) move(goldie, x) move(kai, x) task.wait(3) end
        walk(0) walk(50)
        goldie:SetAttribute('Location', 'the oven') walk(50)
        goldie:SetAttribute('Location', nil) walk(300)
    """)
    assert statuses(game) == [
        {"region": "Town", "location": "the streets"},
        {"region": "Town", "location": "Bakery"},
        {"region": "Town", "location": "the oven"},
        {},
    ]


def test_a_zone_turns_with_its_part(game):
    game.run(
        "zone('Pier', 0, 100, 4, nil, math.pi / 2) npc('on', 0, 40) npc('off', 40) join(1, 'A', 0, 40) join(2, 'B', 40)"
    )
    assert statuses(game) == [{"location": "Pier"}]
    assert game.network.events("status")[0]["npc_id"] == "on"


def test_overlapping_zones_of_one_size_do_not_flicker(game):
    game.run("zone('West', -4, 10, 10) zone('East', 4, 10, 10) npc('goldie') join(101, 'Kaiden', 0) task.wait(20)")
    assert len(statuses(game)) == 1


def test_an_npc_that_is_alone_reports_nothing(game):
    game.run("local goldie = npc('goldie') for step = 1, 9 do goldie:SetAttribute('Location', step) task.wait(2) end")
    assert statuses(game) == []


def test_a_line_follows_the_status_in_which_it_was_said(game):
    game.run("""
        local goldie, kai = npc('goldie'), join(101, 'Kaiden', 5)
        task.wait(3) goldie:SetAttribute('SceneId', 'finale') chat(kai, 'At last') task.wait(3)
    """)
    assert [event["type"] for event in game.network.events()] == ["enter", "status", "chat"]
