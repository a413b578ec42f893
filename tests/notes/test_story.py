from dataclasses import replace

import pytest

from regulars.adapters.summarizers.builtin import highlights
from regulars.memory.notes.story import TopicCounts, quotation_in, speaker_of
from regulars.memory.notes.topics import topics_of
from tests.notes.support import draft_of, line


def scenes(*lines):
    draft = draft_of(*lines)
    return [draft.apply(update) for update in highlights.pick(lines, draft.window)]


def visits(*texts):
    return [replace(scenes(line(1, text))[0], at=1_750_000_000 + day * 86_400) for day, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("said", "topics"),
    [
        ("the old lighthouse lamp needs a new wick", ["the old lighthouse lamp", "wick"]),
        ("do u sell rope for my boat", ["rope", "their boat"]),
        ("is the ferry running?", ["the ferry"]),
        ("we went to Thornby with 3 mules", ["Thornby", "mules"]),
        ("donde esta el castillo", ["castillo"]),
        ("lol ok see you in a bit", []),
    ],
)
def test_the_topics_of_a_line_are_its_noun_phrases(said, topics):
    assert [each.phrase for each in topics_of(said)] == topics


@pytest.mark.parametrize(
    "talk",
    [
        [{"to": "npc:goldie"}, None],
        [{}, {"speaker": "npc:goldie"}],
        [{"text": "goldie the lamp went dark"}, None],
        [{"audience": ["1"]}, None],
    ],
)
def test_a_line_for_the_npc_is_kept_beside_a_strangers_better_one(talk):
    hers, answer = talk
    said = [line(1, **{"text": "the lamp went dark"} | hers), line(9, "seven wolves crossed the Amber river", "2")]
    said[1:1] = [line(2, "Oh dear.", **answer)] if answer else []
    assert {speaker_of(each) for each in scenes(*said)} == {"1", "2"}


def test_of_talk_that_was_only_overheard_one_line_is_kept():
    (note,) = scenes(line(1, "the lamp went dark"), line(2, "seven wolves crossed the Amber river", "2"))
    assert note.text == 'Otto said "seven wolves crossed the Amber river"'


@pytest.mark.parametrize(
    "said", ["brb mom calling", "my pc is so slow", "my leg fell asleep", "address: [redacted] ok buddy"]
)
def test_a_passing_remark_is_no_part_of_the_story(said):
    assert scenes(line(1, said)) == []


def test_a_name_cannot_imitate_a_quotation():
    assert quotation_in('Ann said "hi" Bob said "bye"') is None
    assert quotation_in("Mira said \"well, he said 'no'\"") == ("Mira", "well, he said 'no'")


def test_many_visits_become_topics_with_counts_and_summaries_add_up():
    first = highlights.roll_up(visits("do u sell rope", "is the ferry late", "i need more ropes badly"))
    assert first.text == "15 Jun 2025 to 17 Jun 2025: in 3 talks, Mira spoke of rope (2 times) and the ferry"
    both = highlights.roll_up([first, first, first])
    assert both.text.endswith("in 9 talks, Mira spoke of rope (6 times) and the ferry (3 times)")
    assert both.details["names"] == {"1": "Mira"}


def test_a_language_with_no_topics_keeps_a_quotation():
    summary = highlights.roll_up(visits("钥匙藏在铁砧下面", "灯塔需要新的灯芯", "渡轮今天不开"))
    assert highlights.roll_up([summary] * 3).text.endswith('in 9 talks, Mira said such things as "渡轮今天不开"')


def test_a_topic_that_was_masked_in_the_text_is_not_told_again():
    summary = highlights.roll_up(visits("we saw Kevlar today", "is the ferry late", "found the cave"))
    assert "Kevlar" not in TopicCounts.of([replace(summary, text=summary.text.replace("Kevlar", "someone"))]).told_of(
        "Mira"
    )
