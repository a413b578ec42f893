import pytest

from regulars.memory.context.situation import Ask
from tests.support.client import ADMIN_KEY, DAY, MIRA, OTTO, T0, ZOE, chat, event

PATH = "/v1/npcs/goldie"


def texts(results):
    return [each["text"] for each in results]


def visit(service, server, who, *said, day=0):
    lines = [chat(who, text, day * DAY + number) for number, text in enumerate(said)]
    service.post(server, *lines, event("leave", who, day * DAY + 900))


def test_an_unknown_npc_gives_empty_answers(service):
    context = service.context("a", query="boat")
    assert context["sources"] == [] and "- nobody" in context["text"] and service.recall("a", "boat") == []


def test_a_returning_player_is_known_on_another_server(service):
    visit(service, "a", MIRA, "My boat is called Marigold", "the anchor is under the pier")
    service.compact()
    back = service.context("b", events=[event("enter", (MIRA[0], "Starling"), 2 * DAY + 900), {"type": "dance"}])
    assert (back["arrivals"][0]["visits"], back["rejected"][0]["index"]) == (2, 1)
    assert "- Starling: visit 2, back after 2 days" in back["text"] and "Marigold" in back["text"]
    assert "Starling: the anchor is under the pier" in service.context("b", query="wheres my ancor")["text"]


def test_recall_gives_whole_lines_best_first(service):
    said = chat(MIRA, "the anchor is\nunder the pier", 5)
    service.post("a", chat(MIRA, "hello"), said, chat(MIRA, "bye", 9))
    best, second = service.recall("a", "anchor", limit=2)
    who = {"id": "2001", "name": "Mira"}
    assert best == {"id": said["id"], "at": T0 + 5, "who": who, "text": said["text"], "score": 1}
    assert 0 < second["score"] < 1


def test_my_means_the_speaker(service):
    service.post("a", chat(MIRA, "my horse is Ash"), chat(OTTO, "my horse is Bay", 1))
    for who in (MIRA, OTTO):
        assert service.recall("a", "what is my horse", speaker_id=who[0])[0]["who"]["name"] == who[1]


@pytest.mark.parametrize("compacted", [False, True])
@pytest.mark.parametrize(
    ("discretion", "present", "told"),
    [
        ("witnessed", [MIRA], {"gold", "cake"}),
        ("witnessed", [MIRA, OTTO], {"gold"}),
        ("witnessed", [OTTO], set()),
        ("witnessed", [], set()),
        ("strict", [MIRA], {"gold", "cake"}),
        ("strict", [MIRA, OTTO], set()),
        ("open", [OTTO], {"gold"}),
        ("open", [MIRA], {"gold", "cake"}),
    ],
)
def test_both_routes_follow_the_audience_rule(service, compacted, discretion, present, told):
    service.post("a", chat(MIRA, "I hid the gold"), chat(MIRA, "I baked the cake", 1, private_to=MIRA[0]))
    if compacted:
        service.compact()
    service.configure(discretion=discretion)
    service.post("b", *(event("enter", who, 99) for who in present))
    for answer in (service.context("b", query="gold cake")["text"], str(service.recall("b", "gold cake"))):
        assert {word for word in ("gold", "cake") if f"the {word}" in answer} == told


def test_a_line_said_while_a_player_flapped_away_is_not_theirs_to_recall(service):
    away = [event("leave", MIRA, 1), chat(OTTO, "the gold is mine", 2), event("enter", MIRA, 3)]
    service.post("a", chat(MIRA, "any gold?"), *away, event("leave", OTTO, 4))
    assert texts(service.recall("a", "gold")) == ["any gold?"]


def test_a_recalled_line_whose_fact_was_superseded_says_so(service):
    for day, text in enumerate(["I love fishing", "I hate fishing"]):
        visit(service, f"day{day}", MIRA, text, day=day)
        service.compact()
    rows = service.context("now", query="fishing", events=[event("enter", MIRA, 9 * DAY)])["text"].splitlines()
    assert {
        "Mira (since changed): I love fishing",
        "Mira: I hate fishing",
        '- "I hate fishing" (told 16 Jun 2025)',
    } <= set(rows)
    assert not [row for row in rows if '"I love fishing"' in row]


def test_a_question_that_is_also_the_last_line_finds_the_older_one_despite_a_typo(service):
    visit(service, "a", MIRA, "the diamonds are in the cellar")
    asking = chat(MIRA, "where are the dimonds", DAY)
    assert "in the cellar" in service.context("b", query=asking["text"], events=[asking])["text"]


def test_a_greeting_does_not_bring_back_older_greetings(service):
    visit(service, "a", MIRA, "hi goldie, remember me?")
    service.post("b", event("enter", MIRA, DAY))
    assert service.context("b", query="Hi Goldie! do you remember me")["sources"] == []


def test_an_explanation_is_for_the_admin_and_shows_what_discretion_kept_out(service):
    visit(service, "a", OTTO, "the gold is in the well")
    visit(service, "b", MIRA, "the gold is heavy")
    body = {"server_id": "c", "query": "what gold?", "explain": True, "events": [event("enter", MIRA, DAY)]}
    assert service.send("POST", f"{PATH}/context", body).status_code == 403 and service.present("c") == set()
    answer = service.ok("POST", f"{PATH}/context", body, key=ADMIN_KEY)
    used, withheld = answer["choices"]
    assert (used["outcome"], withheld["outcome"]) == ("used", "discretion") and "words" in used["reason"]
    assert "well" in withheld["text"] and "well" not in answer["text"]
    assert "choices" not in service.context("c", query="gold")


def test_a_made_up_group_is_told_what_a_real_one_would_be_and_changes_nothing(service):
    visit(service, "a", MIRA, "My boat is called Marigold")
    service.compact()

    def told(who):
        return service.call(
            lambda run: run.recall.contexts.for_visitors("default", "goldie", [str(who[0])], Ask("boat"))
        )

    assert "Marigold" in told(MIRA).text and "Mira: visit 2, back after" in told(MIRA).text
    assert told(ZOE).memory == "" and service.participant(MIRA)["visits"] == 1


@pytest.mark.parametrize(
    ("route", "fields", "named"),
    [
        ("context", {"max_chars": 199}, "max_chars"),
        ("context", {"max_chars": 100_001}, "max_chars"),
        ("context", {"speaker_id": "Mira"}, "speaker_id"),
        ("context", {"query": "x" * 8001}, "query"),
        ("recall", {}, "query"),
        ("recall", {"query": "boat", "limit": 201}, "limit"),
    ],
)
def test_a_bad_field_is_named(service, route, fields, named):
    response = service.send("POST", f"{PATH}/{route}", {"server_id": "a", **fields})
    assert response.status_code == 400 and named in response.json()["error"]["message"]


def test_any_text_can_be_said_and_asked(service):
    service.configure(personal_data="keep")  # Among 8,000 Chinese characters, some read as names.
    odd = ["it's a 'trap' \\ & | ! (:*", "ǅ ß ŉ ﷺ ½ ①", "ー", "اااا ءء ـ", "ь", "9" * 8000, "a" * 8000, "नमस्ते्"]
    odd += ["".join(chr(0x4E00 + number * 7 % 20_000) for number in range(8000))]
    service.post("a", *(chat(MIRA, text, number) for number, text in enumerate(odd * 25)))
    assert all(text in texts(service.recall("a", text, limit=200)) for text in (odd[0], odd[-1]))
    assert all(service.context("a", query=text)["sources"] for text in ["", " ", "???", "the", *odd])


def test_a_context_says_when_it_holds_a_secret(service):
    service.post("a", chat(MIRA, "My dog is called Biscuit", private_to=MIRA[0]))
    service.compact()
    alone = service.context("b", events=[event("enter", MIRA, DAY)])
    assert alone["private"] and 'Biscuit" (told 15 Jun 2025; told in private)' in alone["text"]
    together = service.context("b", events=[event("enter", OTTO, DAY)])
    assert not together["private"] and "Biscuit" not in together["text"]
