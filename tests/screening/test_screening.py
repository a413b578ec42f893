import asyncio
import json
import random
import threading

import pytest

from regulars.bootstrap.encoder import shared_encoder
from regulars.memory.personal_data import MARK
from regulars.memory.screening import talk
from regulars.memory.screening.line_vectors import LineVectors
from regulars.postgres.screening import Stretch
from regulars.services.screening.screening import _stretches_of
from tests.ops.steps import holding
from tests.privacy.support import stored
from tests.screening.support import screen, told, visit
from tests.support.client import MIRA, OTTO, chat, event, roster


@pytest.fixture
def judged(monkeypatch):
    """The text of each line that is judged, and the thread that judges it."""
    calls, judge = [], talk.Talk.judge

    def spy(self, line, *rest):
        calls.append((line.body["text"], threading.current_thread()))
        return judge(self, line, *rest)

    monkeypatch.setattr(talk.Talk, "judge", spy)
    return calls


def test_each_line_is_judged_once_and_off_the_event_loop_whoever_comes_first(service, judged):
    said = [f"i planted {n} rows of barley" for n in range(6)]
    readers = [lambda: screen(service), lambda: service.context("a"), lambda: service.memory("a"), service.compact]
    readers += [lambda: service.recall("a", "barley"), lambda: screen(service)]
    for n, (text, read) in enumerate(zip(said, readers, strict=True)):
        service.post("a", chat(MIRA, text, n))
        assert len(judged) == n
        read()
    told(service, "barley")
    assert [text for text, _ in judged] == said
    assert service._thread not in {thread for _, thread in judged}


def test_jobs_that_meet_the_same_lines_at_once_judge_them_once(service, judged):
    said = [f"i planted {n} rows of barley" for n in range(5)]
    service.post("a", *(chat(MIRA, text, n) for n, text in enumerate(said)))

    async def all_at_once(runtime):
        steps = (runtime.screening.step(live=live) for live in (True, False))
        await asyncio.gather(*steps, runtime.compactor.step())

    service.call(all_at_once)
    assert [text for text, _ in judged] == said


def test_lines_whose_mark_could_not_move_are_judged_again_only_if_they_have_changed(service, judged):
    service.post("a", chat(MIRA, "i planted barley"), chat(MIRA, "and some oats", 1))
    with holding(service.database_url, "select from regulars.groups where game = 'default' for update"):
        screen(service)
        screen(service)
        assert len(judged) == 2
        service.sql("""update regulars.entries set body = body || '{"text": "ring 937 555 0142"}' where turn = 2""")
    assert "555" not in service.context("a")["text"]


def test_a_line_with_nothing_to_find_is_not_written_again(service):
    service.post("a", chat(MIRA, "my boat is called Marigold"))
    versions = service.sql("select xmin::text from regulars.entries")
    screen(service)
    assert service.sql("select xmin::text from regulars.entries") == versions


def test_compaction_gets_vectors_but_not_for_small_talk(service):
    service.post("a", chat(MIRA, "lol"), chat(MIRA, "my boat is called Marigold", 1))

    async def pending(runtime):
        async with runtime.database.connection() as connection:
            return await runtime.compactor.pending(connection, "default", [("goldie", "a")], 10)

    assert [line.vector and len(line.vector) for line in service.call(pending)[0].lines] == [None, 192]


def test_an_old_line_far_past_its_groups_mark_is_screened_without_all_before_it(service, judged):
    service.post("a", *(chat(MIRA, f"line {n}", n) for n in range(300)), chat(MIRA, "call me on 937 555 0142", 300))
    assert "555" not in json.dumps(service.memory("a"))
    assert len(judged) < 70


def test_the_stretches_cover_the_rows_and_begin_at_a_near_mark():
    wanted = [("a", 5, 2), ("a", 7, 2), ("a", 90, 2), ("b", 500, 0)]
    rows = [
        {"screened_npc": "n", "server": server, "turn": turn, "screened_turn": mark} for server, turn, mark in wanted
    ]
    assert list(_stretches_of(rows)) == [
        Stretch("n", "a", 3, 7),
        Stretch("n", "a", 90, 90),
        Stretch("n", "b", 500, 500),
    ]


def test_erasure_reaches_a_name_in_a_masked_line_and_in_a_withheld_one(service):
    service.post("z", chat((2009, "Kevlar99"), "hello"), roster(at=5))
    visit(
        service, "tell Kevlar99 to call me on 937 555 0142", "i want to kill myself because Kevlar99 bullies me", day=1
    )
    told(service, "call")
    assert [bool(line.get("masked") or line.get("withheld")) for line in service.lines()] == [False, True, True]
    service.ok("DELETE", "/v1/admin/players/2009")
    assert "kevlar" not in str(stored(service)).lower()


def test_what_an_action_sets_is_masked_in_the_journal_that_the_game_reads(service):
    sign = "text me on 937 555 0142"
    service.post(
        "a", event("action", OTTO, text="wrote", set={"sign": sign}, quest={"id": "q", "state": "open", "title": sign})
    )
    entry = service.memory("a")["group_memory"]["journal"][-1]
    assert entry["set"]["sign"] == entry["quest"]["title"] == f"text me on {MARK}"
    assert "masked" not in entry


SIGN = "call me on 937 555 0142"


@pytest.mark.parametrize("setting", ["mask", "keep"])
@pytest.mark.parametrize(
    "posted",
    [
        event("action", MIRA, 1, text=f"wrote {SIGN}", standing=-20),
        event("action", MIRA, 1, text="wrote", set={"sign": SIGN}),
        event("action", MIRA, 1, text="wrote", quest={"id": "q", "state": "open", "title": SIGN}),
        event("news", at=1, text=SIGN, for_s=10**8 * 3),
        event("status", at=1, status={"location": SIGN}),
        event("enter", MIRA, 1, text=SIGN),
        event("enter", at=1) | {"who": {"id": MIRA[0], "name": "Mira", "appearance": SIGN}},
    ],
    ids=["reason", "value", "title", "news", "status", "enter", "appearance"],
)
def test_personal_data_in_what_the_game_wrote_reaches_no_reader(service, posted, setting):
    service.configure(personal_data=setting)
    service.post("a", posted, chat(MIRA, "hello there", 2))
    read = told(service, "sign", server="a") + str(service.post("b", event("enter", MIRA, 900)))
    read += str(service.ok("GET", "/v1/npcs/goldie/news"))
    assert ("555 0142" in read, MARK in read) == (setting == "keep", setting == "mask")


def test_a_note_is_masked_when_it_is_made_and_not_at_each_read(service, monkeypatch):
    visit(service, "my boat is called Marigold")
    monkeypatch.setattr("regulars.memory.notes.personal.mask", None)
    assert "Marigold" in service.participant(MIRA)["notes"]


def test_no_text_fails_its_batch():
    dice, pieces = (
        random.Random(0),
        [*"a1@.! '\n\u0301İß\u200d死ㅋก😭ﷺ#$٣²", "kill myself ", "my name is ", "dad ", "555 "],
    )
    texts = ["", " ", *("".join(dice.choices(pieces, k=dice.choice([1, 3, 20, 300]))) for _ in range(200))]
    lines = [
        talk.Posted(n, n, dice.choice(["1", "npc:a"]), False, {"text": text}, None) for n, text in enumerate(texts)
    ]
    assert len(talk.screen([(talk.Talk(), lines)], LineVectors(shared_encoder(None)))) == len(texts)
