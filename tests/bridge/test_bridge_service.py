"""The bridge against the real service, over real HTTP."""

import pytest

from tests.bridge.network import LOST_REQUEST, LOST_RESPONSE

VISITS = """
    local visits = {}
    for _, each in arrived do
        table.insert(visits, { each.player.UserId, each.npc.Name, each.firstMeeting, each.visits, each.greet })
    end
    return visits
"""


@pytest.fixture
def met(connect):
    game = connect().start()
    game.record("arrived")
    game.run("goldie = npc('goldie') kai = join(101, 'Kaiden', 5) task.wait(3)")
    return game


def audiences(service):
    return [(line["text"], sorted(line["audience"])) for line in service.lines()]


def test_a_returning_player_is_known_on_another_server(met, connect):
    assert met.run(VISITS) == [[101, "goldie", True, 1, True]]
    met.run("quit(kai) close()")
    later = connect(now=met.now + 3600).start()
    later.record("arrived")
    later.run("npc('goldie') join(101, 'Kai the Brave', 5) task.wait(3)")
    assert later.run(VISITS) == [[101, "goldie", False, 2, True]]
    assert later.run("return arrived[1].awaySeconds") == pytest.approx(3600, abs=5)
    assert met.warnings == later.warnings == []


def test_a_lost_response_loses_no_greeting_and_doubles_nothing(met, service):
    met.network.next_fates.extend([LOST_RESPONSE, LOST_REQUEST, LOST_RESPONSE])
    met.run("chat(join(-1, 'Sam', 5), 'Hello') task.wait(20)")
    assert met.run(VISITS)[1:] == [[-1, "goldie", True, 1, True]]
    assert audiences(service) == [("Hello", ["-1", "101"])]


def test_after_an_outage_only_those_still_there_are_announced_and_only_once(met):
    met.network.fate = lambda request: LOST_REQUEST
    met.run("""
        local sam, zoe = join(102, 'Sam', 5), join(103, 'Zoe', 5)
        task.wait(2) move(sam, 99) move(zoe, 99) task.wait(12) move(zoe, 5) task.wait(2)
    """)
    met.network.fate = lambda request: None
    met.wait(31)
    assert met.run(VISITS)[1:] == [[103, "goldie", False, 2, True]]


def test_npcs_that_meet_have_a_signal_of_their_own(met):
    met.record("npcArrived")
    met.run("npc('pete', -18) task.wait(3)")
    meetings = met.run("local all = {} for _, each in npcArrived do all[each.npcId] = each.visitorId end return all")
    assert meetings == {"goldie": "pete", "pete": "goldie"}
    assert len(met.run(VISITS)) == 1


def test_the_service_takes_all_that_the_bridge_can_send(met, service):
    met.run("""
        local long = string.rep('🍎', 200)
        local odd = npc(string.rep('é', 120) .. ' ?#%', 3, 0, { NpcName = long, SceneId = long })
        goldie:SetAttribute('Location', 'Main Plaza')
        Regulars.action(goldie, odd, string.rep('🍎', 8000), { data = {} })
        Regulars.milestone(goldie, kai, 'a\\0b\\255', { data = { odds = math.huge, list = {} }, private = true })
        local deep = {}
        for _ = 1, 15 do deep = { deep } end
        Regulars.action(goldie, kai, 'dug', { data = deep, endsScene = true })
        task.wait(3)
        assert(Regulars.context(odd))
    """)
    assert [each.split()[3:6] for each in met.warnings] == [[name, "is", "cut"] for name in ("NpcName", "SceneId")]
    assert [line["text"] for line in service.lines()] == ["🍎" * 8000, "ab\ufffd", "dug"]
    assert service.memory(met.job_id)["status"]["location"] == "Main Plaza"


def test_a_wrong_key_is_said_once_and_loses_nothing(met, service):
    met.run("http.secrets.REGULARS_GAME_KEY = 'a-wrong-key' chat(kai, 'Hello') task.wait(300)")
    (warning,) = met.warnings
    assert "refused the key" in warning and "a-wrong-key" not in warning
    met.run(f"http.secrets.REGULARS_GAME_KEY = '{service.game_key}' task.wait(31)")
    assert audiences(service) == [("Hello", ["101"])]


def test_the_periodic_roster_repairs_drift(met, service):
    service.post(met.job_id, {"type": "roster", "npc_id": "goldie", "members": [{"id": 999}], "at": met.now})
    assert service.present(met.job_id) == {"999"}
    met.wait(60)
    assert service.present(met.job_id) == {"101"}


def test_closing_dissolves_the_groups(met, service):
    met.run("npc('pete', 3) task.wait(3) chat(kai, 'Bye') close()")
    assert service.present(met.job_id) == service.present(met.job_id, "pete") == set()
    assert audiences(service) == [("Bye", ["101", "npc:pete"])]


def test_lines_keep_their_audience_although_the_server_was_taken_for_dead(met, service, expire_silent_servers):
    met.run("sam = join(102, 'Sam', 5) task.wait(3)")
    met.network.fate = lambda request: LOST_REQUEST
    met.run("chat(kai, 'Both of us') move(sam, 99) chat(kai, 'Just me') join(103, 'Zoe', 5) task.wait(100)")
    expire_silent_servers(lambda: not service.present(met.job_id))
    met.network.fate = lambda request: None
    met.wait(32)
    assert audiences(service) == [("Both of us", ["101", "102"]), ("Just me", ["101"])]
    assert service.present(met.job_id) == {"101", "103"}


def test_lines_keep_their_audience_although_an_overflow_shed_the_comings_and_goings(connect, service):
    game = connect().start("maxQueued = 50, dwell = 0")
    game.run("""
        npc('goldie')
        local kai, sam = join(101, 'Kaiden', 5), join(102, 'Sam', 5)
        task.wait(3)
        for n = 1, 40 do move(sam, if n % 2 == 0 then 5 else 99) chat(kai, tostring(n)) end
        move(sam, 99)
        task.wait(5)
    """)
    assert game.stats["dropped"] > 20
    assert audiences(service) == [(str(n), ["101"] if n % 2 else ["101", "102"]) for n in range(1, 41)]
    assert service.present(game.job_id) == {"101"}


def test_context_and_recall_see_what_was_said_a_moment_before(met):
    met.network.next_fates.append(LOST_REQUEST)
    context, memories = met.run("""
        engine.filterDelay = function() return 2 end
        chat(kai, 'My boat is called Marigold')
        local context = Regulars.context(goldie, { query = 'boat', speaker = kai, maxChars = 1000 })
        Regulars.action(goldie, kai, 'bought an anchor')
        return context, (Regulars.recall('goldie', 'anchor', { limit = 1 }))
    """)
    assert "Marigold" in context["text"] and len(context["sources"]) == 1
    assert context["private"] is False
    assert [(each["who"]["id"], each["text"]) for each in memories] == [("101", "bought an anchor")]


def test_a_secret_is_not_recalled_in_company(met):
    alone, in_company = met.run("""
        Regulars.action(goldie, kai, 'hid the key under the mat', { private = true })
        local alone = #Regulars.recall(goldie, 'key')
        join(102, 'Sam', 5) task.wait(1.5)
        return alone, #Regulars.recall(goldie, 'key')
    """)
    assert (alone, in_company) == (1, 0)


def test_a_call_that_the_service_refuses_says_why(met):
    assert met.run("return Regulars.context(goldie, { maxChars = 5 })") == (None, "invalid")
    assert "max_chars" in met.warnings[0]


def test_a_call_gives_up_while_the_service_is_down_and_the_events_wait(met, service):
    service.stop()
    assert met.run("chat(kai, 'Anyone?') return Regulars.context(goldie)") == (None, "unavailable")
    service.start()
    assert "Anyone?" in met.run("task.wait(31) return Regulars.context(goldie).text")
