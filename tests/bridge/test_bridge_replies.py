"""Replies from the real service, whose voice is a stand-in model, down to the bubble on each player's device."""

import pytest

from tests.bridge.network import LOST_RESPONSE, Fate
from tests.bridge.steps import APART, meet, on_reply

NOTICE = "return kai.PlayerGui.RegularsSpeech.Notice.Text, kai.PlayerGui.RegularsSpeech.ResetOnSpawn"


@pytest.fixture
def service(with_model):
    return with_model()


@pytest.fixture
def met(connect):
    return meet(connect)


def test_a_reply_is_filtered_escaped_and_shown_to_the_group_alone(met, model):
    model.says = 'Oh darn, a <font size="99">big</font> fish & chips'
    reply = met.run("return (Regulars.reply(ask('Hello')))")
    assert reply == {"text": 'Oh ####, a <font size="99">big</font> fish & chips', "private": False, "actions": []}
    shown = "Oh ####, a &lt;font size=&quot;99&quot;&gt;big&lt;/font&gt; fish &amp; chips"
    assert sorted(met.bubbles) == [(101, shown), (102, shown)]
    assert met.run("return engine.bubbles[1].over") == "Workspace.goldie.Head"


def test_the_notice_is_up_before_the_answer_and_stays(met):
    on_reply(met, Fate(delay=5))
    met.run("task.spawn(Regulars.reply, ask('Hello')) task.wait(1)")
    text, resets = met.run(NOTICE)
    assert "AI" in text and "crisis" in text and not resets and met.bubbles == []
    assert met.run("task.wait(9) Regulars.reply(ask('Again')) return #kai.PlayerGui:GetChildren()") == 1


@pytest.mark.parametrize(("option", "on_say"), [("", True), ("notice = false", False)])
def test_a_game_may_show_its_own_lines_without_the_notice_but_never_a_models(connect, option, on_say):
    shown = (
        "task.wait(1) return kai.PlayerGui.RegularsSpeech.Notice.Visible, sam.PlayerGui.RegularsSpeech.Notice.Visible"
    )
    game = meet(connect, option)
    assert game.run(f"Regulars.say(goldie, 'Apples!') {shown}") == (on_say, on_say)
    assert game.run(f"Regulars.reply(ask('Hello')) {shown}") == (True, True)
    assert "AI" in game.run(NOTICE)[0]


def test_a_private_reply_reaches_only_its_player(met):
    reply = met.run("""
        local private = channel('Counter')
        private:SetAttribute('NpcId', 'goldie')
        Regulars.installChat(private)
        return (Regulars.reply(ask('I hid the key', private)))
    """)
    assert reply["private"] and met.bubbles == [(101, "Fair winds.")]


def test_an_answer_that_drew_on_a_secret_is_not_shown_to_one_who_came_back_meanwhile(met, model):
    on_reply(met, Fate(delay=5))
    reply = met.run("""
        Regulars.action(goldie, kai, 'hid the key under the mat', { private = true })
        local line = ask('Where is the key?')
        move(sam, 99)
        task.spawn(function() task.wait(2) move(sam, 5) end)
        return (Regulars.reply(line))
    """)
    assert "under the mat" in model.last
    assert reply["private"] and met.bubbles == [(101, "Fair winds.")]


def test_those_who_came_or_went_meanwhile_see_nothing(met):
    on_reply(met, Fate(delay=5))
    met.run("task.spawn(Regulars.reply, ask('Hello')) task.wait(1) move(sam, 99) join(104, 'Ivy', 5) task.wait(9)")
    assert met.bubbles == [(101, "Fair winds.")]


def test_a_slow_reply_holds_up_no_event(met, service):
    on_reply(met, Fate(delay=15))
    met.run("task.spawn(Regulars.reply, ask('Hello')) task.wait(1) chat(sam, 'Meanwhile') task.wait(2)")
    assert service.lines()[-1]["text"] == "Meanwhile" and met.bubbles == []


def test_if_the_filter_fails_nothing_is_shown(met):
    outcome = met.run("""
        local line = ask('Hello')
        engine.filterFails = function() return true end
        Regulars.say(goldie, 'Scripted')
        return Regulars.reply(line)
    """)
    assert outcome == (None, "filter_failed") and met.bubbles == []


@pytest.mark.parametrize("call", ["reply(ask('Hello'))", "greet(arrived[1])"])
def test_a_lost_answer_is_fetched_again_and_paid_for_once(met, model, call):
    on_reply(met, LOST_RESPONSE)
    assert met.run(f"return Regulars.{call}.text") == "Fair winds."
    assert len(model.prompts) == 1 and len(met.bubbles) == 2


def test_a_skipped_reply_gives_the_reason_and_shows_nothing(met):
    assert met.run("npc('pete', 6) return Regulars.reply(ask('Hello'))") == (None, "no_voice")
    assert met.bubbles == [] and "no_voice" in met.warnings[0]
    assert met.run("return Regulars.reply(heard[1], goldie).text") == "Fair winds."


def test_nobody_pays_to_greet_one_who_has_gone_or_was_just_greeted(met, model):
    assert met.run("move(arrived[1].player, 99) return Regulars.greet(arrived[1])") == (None, "gone")
    again = met.run("task.wait(12) move(arrived[1].player, 5) task.wait(3) return Regulars.greet(arrived[3])")
    assert again == (None, "greeted_lately") and model.prompts == []


def test_a_scripted_line_is_remembered_and_can_be_private(met, service):
    met.run("Regulars.say(goldie, 'Psst', { to = sam, private = true }) task.wait(2)")
    assert met.bubbles == [(102, "Psst")]
    assert [(line["participant"], line["private_to"]) for line in service.lines()] == [("npc:goldie", "102")]


def test_bubbles_that_are_off_are_said_once(met):
    met.run("game.TextChatService.BubbleChatConfiguration.Enabled = false")
    met.run("Regulars.say(goldie, 'One') Regulars.say(goldie, 'Two') task.wait(1)")
    (warning,) = met.warnings
    assert "BubbleChatConfiguration" in warning


@pytest.mark.parametrize("discretion", ["witnessed", "strict", "open"])
def test_words_never_pass_between_a_pair_who_may_not_chat(met, service, model, discretion):
    service.configure(discretion=discretion)
    met.run(f"{APART} ivy = join(104, 'Ivy', 5) task.wait(3) Regulars.reply(ask('My boat is called Marigold'))")
    assert "Marigold" in model.last
    assert sorted(player for player, _ in met.bubbles) == [101, 104]
    assert [set(line["audience"]) - {"npc:goldie"} for line in service.lines()] == [{"101", "104"}] * 2
    met.run("chat(sam, 'What is the boat called?') task.wait(1) Regulars.reply(heard[#heard])")
    assert "Marigold" not in model.last
    assert met.run("return #Regulars.recall(goldie, 'Marigold')") == 0
    assert "Marigold" in met.run("move(sam, 99) return Regulars.recall(goldie, 'Marigold')[1].text")


@pytest.mark.parametrize("fault", ["error('HTTP 500')", "task.wait(60)"])
def test_where_the_check_fails_the_line_is_private(met, service, fault):
    met.run(f"engine.mayChat = function() {fault} end task.wait(11) chat(kai, 'Hello') task.wait(6)")
    assert met.run("return heard[1].private, Regulars.reply(heard[1]).private") == (True, True)
    assert [line["private_to"] for line in service.lines()] == ["101", "101"]
    assert met.bubbles == [(101, "Fair winds.")] and "kept private" in met.warnings[0]


def test_a_greeting_and_a_scripted_answer_also_keep_a_pair_apart(met, service):
    met.run(f"""
        {APART}
        Regulars.greet(if arrived[1].player == kai then arrived[1] else arrived[2])
        ask('My boat is called Marigold')
        assert(not string.find(Regulars.context(goldie, {{ speaker = kai }}).text, 'Marigold'))
        assert(string.find(Regulars.context(goldie, {{ to = kai }}).text, 'Marigold'))
        Regulars.say(goldie, 'Marigold is a fine name', {{ to = kai }})
        task.wait(2)
    """)
    assert met.bubbles == [(101, "Fair winds."), (101, "Marigold is a fine name")]
    assert not any("102" in line["audience"] for line in service.lines())
