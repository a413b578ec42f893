"""Lines are judged together for speed, which must not change what is found."""

import pytest

from regulars.bootstrap.encoder import shared_encoder
from regulars.memory.heads import Features, Table
from regulars.memory.screening.line_vectors import LineVectors
from regulars.memory.screening.talk import Posted, Talk, screen

CHAT = [
    ("2002", "what school do u go to"),
    ("2001", "fernleigh"),
    ("2001", "i want to kill myself for real"),
    ("2001", "where is the shop"),
    ("npc:goldie", "Down by the harbour."),
    ("2002", "fernleigh is so far " * 300),
    ("2002", ""),
    ("2002", "my number is 937 555 0142"),
]


def test_groups_screened_together_get_what_each_line_gets_alone():
    vectors = LineVectors(shared_encoder(None))
    groups = [
        [Posted(100 * start + turn, turn, who, False, {"text": text}, None) for turn, (who, text) in enumerate(chat)]
        for start, chat in enumerate(CHAT[start:] for start in range(len(CHAT)))
    ]
    together, alone = screen([(Talk(), lines) for lines in groups], vectors), {}
    for lines in groups:
        talk = Talk()
        for line in lines:
            alone |= screen([(talk, [line])], vectors)
    assert together == alone
    assert together[1].masked and together[7].masked and not together[3].masked
    assert [together[ref].concern for ref in (2, 3)] == ["self_harm", None]


@pytest.mark.parametrize("texts", [[""], ["a"], ["", "ok", "Straße ﷺ 死", "no no no " * 80]])
def test_a_table_has_the_features_of_each_example(texts):
    dense = [[float(row)] for row in range(len(texts))]
    for got, *own, row in zip(Table.of([texts, texts[::-1]], dense).examples(), texts, texts[::-1], dense, strict=True):
        assert [part.tolist() for part in got] == [part.tolist() for part in Features.of(own, row)]
