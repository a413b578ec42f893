"""Actions, NPCs that talk to each other, and TextGenerator, against the real service."""

import pytest

from tests.bridge.network import LOST_RESPONSE
from tests.bridge.steps import APART, meet, on_reply


@pytest.fixture
def service(with_model):
    return with_model()


@pytest.fixture
def met(connect):
    return meet(connect)


ACTIONS = """
    gold, followed = 37, {}
    Regulars.setSituation(goldie, function(player) return `{player.DisplayName} has {gold} gold` end)
    Regulars.setActions(goldie, {
        follow = {
            description = 'Walk with the player.',
            run = function(player)
                table.insert(followed, player.UserId)
                return `began to follow {player.DisplayName}`
            end,
        },
        charge = {
            description = 'Take payment.',
            parameters = { type = 'object', properties = { price = { type = 'integer' } }, required = { 'price' } },
            run = function(_, arguments)
                if arguments.price > gold then return nil end
                gold -= arguments.price
                return `took {arguments.price} gold`
            end,
        },
        fly = { description = 'Take off.', available = function() return false end, run = error },
        juggle = { description = 'Juggle.', run = function() error('dropped a ball') end },
    })
"""


def test_the_game_decides_which_actions_are_carried_out_and_each_runs_once(met, service, model):
    model.calls = [("charge", {"price": 99}), ("charge", {"price": 7}), ("juggle", {}), ("follow", {})]
    on_reply(met, LOST_RESPONSE)
    done = met.run(f"{ACTIONS} line = ask('Come with me') return Regulars.reply(line).actions")
    assert done == ["charge", "follow"]
    assert met.run("Regulars.reply(line) task.wait(2) return gold, followed") == (30, [101])
    assert "Kaiden has 37 gold" in model.last and "Take off" not in model.last
    deeds = [(line["participant"], line["text"]) for line in service.lines() if line["type"] == "action"]
    assert deeds == [("npc:goldie", "took 7 gold"), ("npc:goldie", "began to follow Kaiden")]
    assert "juggle" in met.warnings[-1] and "dropped a ball" in met.warnings[-1]


def test_an_npc_may_act_without_a_word_and_its_deed_is_kept_from_those_left_out(met, service, model):
    model.says, model.calls = "", [("follow", {})]
    reply = met.run(f"{APART} {ACTIONS} local reply = Regulars.reply(ask('Come')) task.wait(2) return reply")
    assert reply == {"private": False, "actions": ["follow"]} and met.bubbles == []
    assert service.lines()[-1]["text"] == "began to follow Kaiden" and "102" not in service.lines()[-1]["audience"]


NPCS_TALK = "Regulars.npcArrived:Connect(Regulars.greet) Regulars.npcAddressed:Connect(Regulars.reply)"


def test_two_npcs_take_turns_until_the_service_ends_their_talk(met, service, model):
    service.configure("brom", voice="model")
    met.run(f"{NPCS_TALK} npc('brom', -8) task.wait(120)")
    speakers = met.run("""
        local over = {}
        for _, bubble in engine.bubbles do if bubble.player == 101 then table.insert(over, bubble.over) end end
        return over
    """)
    assert speakers == speakers[:2] * 3 and len(set(speakers)) == 2
    assert len(model.prompts) == 6 and met.warnings == []
    for npc in ("goldie", "brom"):
        assert sorted(line["participant"] for line in service.lines(npc)) == ["npc:brom"] * 3 + ["npc:goldie"] * 3


def test_nobody_pays_for_npcs_to_talk_where_no_player_sees_it(met, service, model):
    for npc in ("brom", "pete"):
        service.configure(npc, voice="model")
    met.run(f"{NPCS_TALK} npc('brom', 900) npc('pete', 905) task.wait(30)")
    assert model.prompts == [] and met.warnings == []


def test_what_one_npc_tells_another_does_not_reach_a_player_who_stands_only_by_the_other(met, service, model):
    service.configure("brom", voice="model", discretion="open")
    met.run("""
        local brom = npc('brom', -12) join(104, 'Ivy', -30) task.wait(3)
        Regulars.npcAddressed:Connect(function(line) said = line Regulars.reply(line) end)
        Regulars.say(goldie, 'Kaiden owns the Marigold', { to = brom })
        task.wait(4)
    """)
    assert met.run("return said") == {"speakerId": "goldie", "npcId": "brom", "text": "Kaiden owns the Marigold"}
    assert "Marigold" in model.last and {player for player, _ in met.bubbles} == {101, 102}
    assert met.run("return #Regulars.recall('brom', 'Marigold')") == 0


@pytest.fixture
def without_a_voice(connect, service):
    service.configure("pete", persona="You sell bait.")
    game = connect().start("textGenerator = true")
    game.record("heard")
    game.run("""
        goldie = npc('pete') kai = join(101, 'Kaiden', 5) task.wait(3)
        function ask(text) chat(kai, text) task.wait(0.5) return heard[#heard] end
    """)
    return game


def test_an_npc_with_no_voice_speaks_through_text_generator_and_remembers_it(without_a_voice, service, model):
    game = without_a_voice
    game.run("engine.generate = function() return 'A darn fine boat.' end Regulars.reply(ask('I own the Marigold'))")
    assert game.run("return Regulars.reply(ask('What do I own?')).text") == "A #### fine boat."
    asked = game.run("return engine.generations")[1]
    assert "You sell bait." in asked["SystemPrompt"] and "crisis" in asked["SystemPrompt"]
    assert "Marigold" in asked["UserPrompt"] and "A darn fine boat." in asked["UserPrompt"]
    assert [line["participant"] for line in service.lines("pete")] == ["101", "npc:pete"] * 2
    assert game.bubbles == [(101, "A #### fine boat.")] * 2 and model.prompts == [] and game.warnings == []
    assert sum(request.path.endswith("/reply") for request in game.network.requests) == 1
    assert [each["skipped"] for each in service.ok("GET", "/v1/admin/npcs/pete/replies")["replies"]] == [None, None]
    assert game.run("return #game.ServerStorage:GetChildren()") == 0


def test_text_generator_can_choose_an_action(without_a_voice):
    written = '{"say": "Lead on.", "actions": [{"name": "follow", "arguments": {}}, {"name": "fly", "arguments": {}}]}'
    game = without_a_voice
    reply = game.run(
        f"{ACTIONS} engine.generate = function() return '{written}' end return (Regulars.reply(ask('Come')))"
    )
    assert (reply["text"], reply["actions"]) == ("Lead on.", ["follow"])
    assert "follow" in game.run("return engine.generations[1].JsonSchema")


def test_when_text_generator_fails_the_line_is_kept_and_can_be_asked_again(without_a_voice):
    game = without_a_voice
    game.run("engine.generate = function(asked) error(asked.UserPrompt) end line = ask('Marigold')")
    assert game.run("return Regulars.reply(line)") == (None, "generator_failed")
    assert "TextGenerator" in game.warnings[0] and "Marigold" not in game.warnings[0]
    assert game.run("engine.generate = function() return 'Hi.' end return Regulars.reply(line).text") == "Hi."


MODERATES = """engine.generate = function(asked)
    return if string.find(asked.UserPrompt, 'moonshine') then error('Input was moderated', 0) else 'Hi.'
end"""


@pytest.mark.parametrize(
    ("stored", "tries", "knows_the_debt"),
    [("ask('I brew moonshine')", 2, True), ("Regulars.news('The moonshine is in')", 3, False)],
)
def test_a_stored_line_that_roblox_refuses_does_not_silence_the_npc(
    without_a_voice, service, stored, tries, knows_the_debt
):
    game = without_a_voice
    game.run(f"{MODERATES} Regulars.action(goldie, kai, 'bought bait', {{ add = {{ debt = 77 }} }}) {stored}")
    game.wait(2)
    service.compact("pete")
    assert game.run("return Regulars.reply(ask('What do I owe?')).text, #engine.generations") == ("Hi.", tries)
    asked = game.run("return engine.generations[#engine.generations].UserPrompt")
    assert asked.endswith("What do I owe?") and ("77" in asked) == knows_the_debt
    assert "Input was moderated" in game.warnings[0] and "less memory" in game.warnings[1]
    assert game.run("Regulars.reply(ask('Again')) return #engine.generations") == tries + 1
    game.run("engine.generate = function() return 'Hi.' end task.wait(61) Regulars.reply(ask('The moonshine?'))")
    assert game.run("return engine.generations[#engine.generations].UserPrompt").count("moonshine") > 1


def test_text_generator_is_not_tried_again_when_it_is_over_its_limit(without_a_voice):
    game = without_a_voice
    game.run("engine.generate = function() error('HTTP 429 (Too Many Requests)', 0) end")
    assert game.run("return select(2, Regulars.reply(ask('Hello'))), #engine.generations") == ("generator_failed", 1)
    assert "Too Many Requests" in game.warnings[0]


def test_a_voice_on_the_service_comes_before_text_generator(without_a_voice, service):
    game = without_a_voice
    game.run("Regulars.reply(ask('Hello'))")
    service.configure("pete", voice="model")
    game.run("task.wait(61) Regulars.reply(ask('Again'))")
    assert [text for _, text in game.bubbles] == ["Well met.", "Fair winds."]
