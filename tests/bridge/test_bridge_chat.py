import pytest


@pytest.fixture
def met(game):
    game.run("goldie = npc('goldie') kai = join(101, 'Kaiden', 5) sam = join(102, 'Sam', 500) task.wait(3)")
    game.record("heard")
    game.network.requests.clear()
    return game


def story(game):
    game.wait(4)
    return [(event["type"], event.get("text") or event["who"]["id"]) for event in game.network.events()]


def test_a_message_is_recorded_once_filtered_and_still_delivered(met):
    assert met.run("return chat(kai, 'darn &lt;3 &amp;amp;'), chat(kai, 'darn &lt;3 &amp;amp;')") == (2, 2)
    assert story(met) == [("chat", "#### <3 &amp;")] * 2
    assert met.run("return #heard, heard[1].text, heard[1].player == kai") == (2, "#### <3 &amp;", True)


def test_without_a_message_id_each_message_is_still_recorded_once(met):
    met.run("engine.setsMessageId = false chat(kai, 'Hi') chat(kai, 'Bye') task.wait(1) chat(kai, 'Hi')")
    assert story(met) == [("chat", "Hi"), ("chat", "Bye"), ("chat", "Hi")]


@pytest.mark.parametrize("hook", ["Regulars.installChat(each)", "each.ShouldDeliverCallback = Regulars.hear"])
def test_chat_is_heard_and_whispers_are_not_although_the_server_sees_no_text_channel(met, hook):
    met.run(f"""
        engine.setsTextChannel = false
        for _, each in {{ general, channel('RBXWhisper:101_102') }} do {hook} chat(kai, each.Name, each) end
    """)
    assert story(met) == [("chat", "RBXGeneral")] and met.warnings == []


def test_a_game_keeps_its_own_callback(met):
    delivered = met.run("""
        general.ShouldDeliverCallback = function(message, recipient)
            return recipient.UserId == 101 and Regulars.hear(message)
        end
        return chat(kai, 'Hello')
    """)
    assert delivered == 1
    assert story(met) == [("chat", "Hello")]


def test_every_npc_in_earshot_hears_it_nearest_first(met):
    met.run("npc('pete', 7) npc('far', 100) task.wait(3) chat(kai, 'Hello') task.wait(3)")
    assert [event["npc_id"] for event in met.network.events("chat")] == ["pete", "goldie"]
    assert met.run("return #heard, heard[1].npcId, heard[1].npcIds") == (1, "pete", ["pete", "goldie"])


def test_earshot_is_judged_at_the_moment_of_speaking(met):
    met.run("move(kai, 500) move(sam, 3) chat(kai, 'Too far') chat(sam, 'Just got here')")
    assert story(met) == [("leave", "101"), ("enter", "102"), ("chat", "Just got here")]


def test_a_slow_filter_does_not_change_the_order(met):
    met.run("""
        engine.filterDelay = function(text) return if text == 'First' then 5 else 0.1 end
        chat(kai, 'First') chat(kai, 'Second')
        move(sam, 3) task.wait(2) quit(kai) task.wait(3)
    """)
    assert story(met) == [("chat", "First"), ("chat", "Second"), ("enter", "102"), ("quit", "101")]
    times = [event["at"] for event in met.network.events()]
    assert times == sorted(set(times))


@pytest.mark.parametrize(
    "fault",
    [
        "filterFails = function(text) return text == 'Secret' end",
        "filterDelay = function(text) return if text == 'Secret' then 15 else 0 end",
    ],
)
def test_a_line_that_the_filter_does_not_pass_goes_nowhere_and_holds_up_nothing(met, fault):
    met.run(f"engine.{fault} chat(kai, 'Secret') chat(kai, 'Next') task.wait(16)")
    assert story(met) == [("chat", "Next")]
    assert met.run("return #heard") == 1
    (warning,) = met.warnings
    assert "filter" in warning and "Secret" not in warning
    assert met.stats["dropped"] == 1


@pytest.mark.parametrize("attribute", ["nil", "'goldie'"])
@pytest.mark.parametrize("name", ["RBXWhisper:101_102", "RBXTeamCrimson", "Direct"])
def test_whispers_and_team_chat_are_left_out(met, name, attribute):
    met.run(f"""
        local private = channel('{name}')
        private:SetAttribute('NpcId', {attribute})
        private.DirectChatRequester = if private.Name == 'Direct' then kai else nil
        Regulars.installChat(private)
        assert(chat(kai, 'Psst', private) == 2)
    """)
    assert story(met) == []


def test_a_channel_that_names_an_npc_is_a_private_talk_with_it(met):
    met.run("""
        npc('pete', 6)
        local private = channel('Confessional')
        private:SetAttribute('NpcId', 'goldie')
        Regulars.installChat(private)
        chat(kai, 'Psst', private)
        task.wait(3)
    """)
    assert [(event["npc_id"], event["private_to"]) for event in met.network.events("chat")] == [("goldie", "101")]
    assert met.run("return heard[1].private") is True


def test_the_dead_and_blank_lines_are_not_heard(met):
    met.run("chat(kai, '  ') kai.Character.Humanoid.Health = 0 chat(kai, 'Boo')")
    assert story(met) == [("leave", "101")]


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("string.rep('🍎', 9000)", "🍎" * 8000),
        ("'a' .. string.rep('🍎', 9000)", "a" + "🍎" * 7999),
        ("string.sub('ate 🍎', 1, 5) .. '!'", "ate \ufffd!"),
        ("'\\237\\160\\128'", "\ufffd" * 3),
    ],
    ids=["long", "long and shifted", "cut inside an emoji", "a surrogate"],
)
def test_text_is_cut_between_characters(met, text, sent):
    met.run(f"chat(kai, {text})")
    assert story(met) == [("chat", sent)]


def test_actions_and_milestones_have_a_call_each(met):
    met.run("""
        local data = { coins = 3 }
        Regulars.action(goldie, kai, 'paid', { data = data, private = true })
        data.coins = 4
        Regulars.milestone('goldie', goldie, 'opened her shop', { endsScene = true })
        task.wait(3)
    """)
    paid, opened = met.network.events()
    assert (paid["data"], paid["private_to"], "milestone" in paid) == ({"coins": 3}, "101", False)
    assert (opened["who"]["id"], opened["milestone"], opened["ends_scene"]) == ("npc:goldie", True, True)


def test_one_who_acts_from_afar_does_not_stay_to_overhear(met):
    met.run("Regulars.action('goldie', sam, 'sent a letter') chat(kai, 'Who is it from?')")
    assert story(met) == [("action", "sent a letter"), ("leave", "102"), ("chat", "Who is it from?")]


def test_an_action_is_not_witnessed_by_one_who_has_just_gone(met):
    met.run("move(kai, 900) Regulars.action('goldie', goldie, 'hid the key')")
    assert story(met) == [("leave", "101"), ("action", "hid the key")]


def test_data_that_json_would_mangle_is_kept(met):
    met.run("""
        Regulars.action('goldie', kai, 'won', {
            data = { 'first', odds = 0 / 0, by = goldie, bag = { 'a' }, sparse = { [2] = 1 }, mixed = { 1, x = 2 } },
        })
        task.wait(3)
    """)
    assert met.network.events()[0]["data"] == {
        "1": "first",
        "odds": "nan",
        "by": "goldie",
        "bag": ["a"],
        "sparse": {"2": 1},
        "mixed": {"1": 1, "x": 2},
    }


@pytest.mark.parametrize("spoil", ["data.a, data.b = data, data", "data.list = table.create(3000, 'apple')"])
def test_an_action_outlives_data_that_cannot_be_sent(met, spoil):
    met.run(f"local data = {{}} {spoil} Regulars.milestone('goldie', kai, 'won', {{ data = data }})")
    assert story(met) == [("action", "won")]
    assert "data" not in met.network.events()[0]
    assert "without its data" in met.warnings[0]
