"""A scripter's slip must not tell a secret or widen a deletion."""

import pytest

from tests.bridge.network import refusal
from tests.bridge.steps import APART, meet


@pytest.mark.parametrize(
    ("call", "hint"),
    [
        ("say(goldie, 'Psst', { whisper = true, to = kai })", 'no option "whisper"'),
        ("say(goldie, 'Psst', { privateTo = kai })", 'no option "privateTo"'),
        ("say(goldie, 'Psst', { to = kai, private = 'true' })", "must be a boolean"),
        ("say(goldie, 'Psst', { to = false })", "must be a Player"),
        ("say(goldie, 'Psst', { to = kai }, { private = true })", "no argument 4"),
        ("say(goldie, 'Psst', nil, true)", "no argument 4"),
        ("say(goldie, 'Psst', kai)", "must be a table"),
        ("action(goldie, kai, 'hid', { Private = true })", 'no option "Private"'),
        ("action(goldie, kai, 'hid', { data = { private_to = 101 } })", "keeps nothing private"),
        ("action(goldie, kai, 'hid', { private = true, rumour = true })", "secret"),
        ("action(goldie, kai, 'hid', { private = true, with = { sam } })", "secret"),
        ("action(goldie, goldie, 'hid', { private = true })", "expected a Player"),
        ("status(goldie, { isPrivate = true, mood = 'sly' })", "keeps nothing private"),
        ("news(string.rep('a', 8001))", "at most 8000 characters"),
        ("news('Psst', { private = true })", 'no option "private"'),
        ("news('Psst', { npc = false })", "must be an NpcId"),
        ("news('Psst', { circle = '' })", "circle"),
        ("news('Psst', { about = { [kai] = true } })", "must be a list"),
        ("context(goldie, { whisper = true })", 'no option "whisper"'),
        ("greet(arrived[1], { private = true })", "no argument 2"),
        ("reply(heard[1], { private = true })", "must be an NpcId"),
        ("reply(heard[1], goldie, { private = true })", "no argument 3"),
        ("reply((function() heard[1].private = true return heard[1] end)())", "line.private"),
        ("forget(kai, { npcId = 'goldie' })", 'no option "npcId"'),
        ("forget(kai, { npc = workspace:FindFirstChild('Misspelt') })", "nil by mistake"),
        ("forget(kai, { npc = false, records = true })", "must be an NpcId"),
        ("forget(kai, { npc = '' })", "must be an NpcId"),
        ("forget(kai, { goldie })", 'no option "1"'),
        ("forget(kai, goldie)", "must be a table"),
        ("forget(kai, nil, { npc = goldie })", "no argument 3"),
        ("forget(kai, { records = 'false' })", "must be a boolean"),
    ],
)
def test_a_slip_is_refused_by_name_and_nothing_is_sent_or_shown(game, network, call, hint):
    game.record("heard")
    game.run("goldie = npc('goldie') kai = join(101, 'Kaiden', 5) sam = join(102, 'Sam', 5) arrived = { {} }")
    game.run("task.wait(3) chat(kai, 'Hello') task.wait(3)")
    network.requests.clear()
    assert game.run(f"return Regulars.{call}") == (None, "invalid")
    game.wait(3)
    assert hint in game.warnings[0]
    assert network.events() == [] and network.requests == network.batches and game.bubbles == []


def test_a_line_in_a_members_channel_is_told_to_no_outsider_then_or_later(connect):
    game = meet(connect)
    game.run("""
        local guild = channel('Owls', nil, { kai })
        Regulars.installChat(guild)
        ask('The vault code is Marigold', guild)
    """)
    found = "task.wait(2) return #Regulars.recall(goldie, 'Marigold')"
    assert game.run(found) == 0
    assert game.run(f"move(sam, 99) {found}") == 1
    assert game.run(f"join(104, 'Ivy', 5) {found}") == 0


@pytest.mark.parametrize(("between", "told"), [("", True), (APART, False), ("quit(kai) task.wait(11)", False)])
def test_a_latecomer_is_told_a_line_only_if_they_may_chat_with_its_speaker(connect, between, told):
    game = meet(connect)
    context, found = game.run(f"""
        move(sam, 99) join(104, 'Ivy', 5) task.wait(3)
        ask('My boat is called Marigold')
        move(kai, 99) {between} move(sam, 5) task.wait(3)
        return Regulars.context(goldie).text, #Regulars.recall(goldie, 'Marigold')
    """)
    assert ("Marigold" in context, found) == (told, int(told))


@pytest.mark.parametrize(("between", "told"), [("", True), (APART, False), (f"{APART} move(kai, 99)", False)])
def test_the_same_holds_after_more_speakers_than_the_bridge_remembers(connect, between, told):
    game = meet(connect)
    found = game.run(f"""
        move(sam, 99) join(104, 'Ivy', 5) task.wait(3)
        ask('My boat is called Marigold')
        for id = 201, 233 do
            local passer = join(id, `Passer{{id}}`, 5) task.wait(2) chat(passer, 'hello') task.wait(1) quit(passer)
        end
        {between} move(sam, 5) task.wait(3)
        return Regulars.recall(goldie, 'Marigold')
    """)
    assert ("Marigold" in str(found)) == told


@pytest.mark.parametrize(("apart", "told"), [("", True), (APART, False)])
def test_in_a_restricted_game_the_same_holds_for_a_line_of_another_day(connect, apart, told):
    first = meet(connect)
    first.run("move(sam, 99) ask('My boat is called Marigold') task.wait(2) close()")
    later = meet(lambda: connect(now=first.now + 3600), "restricted = true")
    assert ("Marigold" in str(later.run(f"{apart} return (Regulars.recall(goldie, 'Marigold'))"))) == told


def test_the_real_service_gets_all_but_the_event_at_fault_and_keeps_nothing_of_the_probes(connect, service):
    game = meet(connect)
    game.network.fate = lambda request: refusal(500) if "poison" in str(request.events) else None
    game.run("""
        for _, text in { 'paid', 'poison', 'paid' } do Regulars.action(goldie, kai, text, { add = { gold = 1 } }) end
        move(sam, 99) ask('Only for those here') task.wait(60)
    """)
    assert any(event["id"].startswith("probe-") for batch in game.network.batches for event in batch.events)
    assert [line["text"] for line in service.lines()] == ["paid", "paid", "Only for those here"]
    assert "102" not in service.lines()[-1]["audience"]
    assert game.run("return Regulars.about(goldie, kai).records.values.gold") == 2
    assert [npc["id"] for npc in service.ok("GET", "/v1/admin/npcs")["npcs"]] == ["goldie"]
    assert game.stats["rejected"] == 0


@pytest.mark.parametrize("attribute", ["Appearance", "Location", "NpcName"])
def test_an_attribute_is_not_cut_in_silence(connect, attribute):
    game = meet(connect)
    game.run(f"goldie:SetAttribute('{attribute}', string.rep('a ', 300)) Regulars.say(goldie, 'Hi') task.wait(3)")
    assert [each for each in game.warnings if f"{attribute} is cut" in each]
