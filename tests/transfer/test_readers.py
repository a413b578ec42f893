"""Files as people really save them."""

import gzip
import json
from datetime import UTC, datetime

import pytest

from regulars.errors import Problem
from regulars.files.chat_logs import ImportContext, read_chat_log
from regulars.files.env import read_env_file
from regulars.files.json_records import json_records
from regulars.files.letta_notes import read_letta_notes
from regulars.files.names import Names, read_names
from regulars.files.text import LONGEST_LINE, TextFile, document_at
from regulars.files.times import TimeReader, read_zone
from regulars.settings import load_settings

LOG = 'time,user_id,name,text\n2025-01-25 13:36:00,7123456789,Zoë,"Hello, café"\n2025-02-03 09:00:00,2001,Mira,Bye\n'
FIRST = datetime(2025, 1, 25, 13, 36, tzinfo=UTC).timestamp()
SECOND = datetime(2025, 2, 3, 9, tzinfo=UTC).timestamp()
LINES = [(FIRST, "7123456789", "Zoë", "Hello, café"), (SECOND, "2001", "Mira", "Bye")]
RECORDS = [{"at": at, "who": {"id": int(id), "name": name}, "text": text} for at, id, name, text in LINES]

SAVED = {
    "utf-8": str.encode,
    "with a mark": lambda text: text.encode("utf-8-sig"),
    "with two marks": lambda text: ("\ufeff" + text).encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-le"),
    "utf-16 big end first": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "western code page": lambda text: text.encode("cp1252"),
    "windows line ends": lambda text: text.replace("\n", "\r\n").encode(),
    "old mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "dos end mark": lambda text: text.encode() + b"\x1a",
    "zipped": lambda text: gzip.compress(text.encode()),
}
TYPED = {
    "semicolons": "time;user_id;name;text\n25.01.2025 13:36;7123456789;Zoë;Hello, café\n03.02.2025 09:00;2001;Mira;Bye",
    "tabs": LOG.replace(",", "\t").replace("Hello\t", "Hello,"),
    "a title": 'sep=,\n"Chat, January",,,\n\n' + LOG,
    "empty rows and columns": LOG.replace("\n", ",,\n,,,,,\n"),
    "other names": LOG.replace("time,user_id,name,text", "Timestamp (UTC), Player ID ,DisplayName,MESSAGE"),
    "joined to an empty one": LOG + "\ufefftime,user_id,name,text\n",
    "newest first": "\n".join(LOG.split("\n")[index] for index in (0, 2, 1)),
    "dressed ids": LOG.replace("7123456789", '"7,123,456,789"').replace("2001", "2001.0"),
    "date apart": LOG.replace("time,", "date,time,").replace("25 13", "25,13").replace("03 09", "03,09"),
    "month first": LOG.replace("2025-01-25", "1/25/2025").replace("2025-02-03", "2/3/2025"),
    "day first": LOG.replace("2025-01-25", "25/01/25").replace("2025-02-03", "03/02/25"),
    "pasted from markdown": f"```csv\n{LOG}```\n",
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "json lines with a comment": "# January\n" + "\n\n".join(map(json.dumps, RECORDS)),
    "a json list": json.dumps(RECORDS, indent=2),
    "a json list on one line": json.dumps(RECORDS),
    "json from jq": "\n".join(json.dumps(each, indent=2) for each in RECORDS),
}


def file(content, encoding=None):
    return TextFile.of(content if isinstance(content, bytes) else content.encode(), "log", encoding)


def lines_in(content, encoding=None, **clock):
    steps = read_chat_log(file(content, encoding), ImportContext("goldie", Names(), TimeReader(**clock)))
    return [(step.at, step.who.id, step.who.name, step.text) for step in steps]


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(way, tmp_path, monkeypatch):
    assert lines_in(SAVED[way](LOG)) == LINES

    (tmp_path / ".env").write_bytes(SAVED[way]("# Ours\nREGULARS_DATA_DIR=C:\\Users\\Zoë\\new\n"))
    monkeypatch.chdir(tmp_path)
    assert str(load_settings().data_dir) == "C:\\Users\\Zoë\\new"


@pytest.mark.parametrize(
    "form", ["A={}", 'A="{}"', "A = '{}'  # Ours", 'export A="{}"', "set A={}", '$env:A = "{}"', 'B=1\n\nA="{}"']
)
def test_a_windows_path_in_an_env_file_keeps_its_backslashes(form, tmp_path):
    for path in ("C:\\new data\\regulars\\", "\\\\nas\\backups"):
        (tmp_path / ".env").write_text(form.format(path))
        assert read_env_file(tmp_path / ".env")["A"] == path


def test_a_fault_in_an_env_file_is_named_with_its_line(tmp_path):
    (tmp_path / ".env").write_text("A=1\n\n\nB 2\n")
    with pytest.raises(Problem, match="Line 4 of"):
        read_env_file(tmp_path / ".env")


@pytest.mark.parametrize("way", TYPED)
def test_a_log_reads_the_same_however_it_was_laid_out(way):
    assert lines_in(TYPED[way]) == LINES


@pytest.mark.parametrize(
    "spelling",
    [
        *(FIRST, FIRST * 1000, "1737812160", "1737812160000", "1,737,812,160", "1737812160,0", "45682.566666667"),
        *("2025-01-25T13:36:00Z", "2025-01-25t14:36:00.0000000+01:00", "2025-01-25 13:36:00 UTC", "20250125T133600Z"),
        *("2025/1/25 13:36", "25.01.2025, 13:36:00", "1/25/2025 1:36:00\u202fPM", "25-Jan-25 13:36"),
        *("January 25th, 2025 at 1:36 p.m.", "Sat, 25 Jan 2025 08:36:00 -0500", "Sat Jan 25 13:36:00 2025"),
        "Sat Jan 25 2025 14:36:00 GMT+0100 (Central European Standard Time)",
    ],
)
def test_every_spelling_of_a_time_gives_that_time(spelling):
    clock = TimeReader()
    clock.learn_order([spelling])
    assert clock.read(spelling) == FIRST


@pytest.mark.parametrize(
    "spelling", ["13:36", "yesterday", "12", "2025-01-25 13:36 EST", "31.02.2025", "25 1 25", True, -5, 1e300, [1]]
)
def test_what_is_no_whole_time_is_refused(spelling):
    with pytest.raises(ValueError, match="is not a time"):
        TimeReader(order="day-first").read(spelling)


def test_a_date_that_could_be_two_days_needs_the_user_to_say_which():
    log = "time,user_id,text\n03/02/2025 09:00,2001,Bye"
    with pytest.raises(Problem, match=r"Line 2 of log: '03/02/2025 09:00' could have the day or the month first"):
        lines_in(log)
    assert lines_in(log, order="day-first")[0][0] == SECOND


def test_a_time_with_no_zone_is_in_the_zone_given():
    assert lines_in(LOG, zone=read_zone("-05:00"))[0][0] == FIRST + 5 * 3600
    assert lines_in(LOG, zone=read_zone("Europe/Berlin"))[0][0] == FIRST - 3600
    with pytest.raises(Problem, match="is not a time zone"):
        read_zone("../Berlin")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (LOG + "2025-02-04,2001,Mira,Well, well", "Line 4 of log: it has more values than the header"),
        (LOG + '2025-02-04,2001,Mira,"Never closed\n2025-02-05,2001,Mira,Hi', "Line 4 of log: a quoted value"),
        (LOG.replace("Hello, ", "Hello,\n") + "2025-02-04,7.12346E+11,Mira,Hi", "Line 5 of log: the UserId .* rounded"),
        (LOG + "1.73781E+09,2001,Mira,Hi", "Line 4 of log: .* rounded"),
        (LOG + ",2001,Mira,Hi", "Line 4 of log: it has no time"),
        (LOG + "2025-02-04,,,Hi", "Line 4 of log: it has no speaker"),
        (LOG + "2025-02-04,2001", "Line 4 of log: it has no text"),
        (LOG + "2025-02-04,2001,Mira," + "a" * 8001, "Line 4 of log: the text should be"),
        (LOG.replace("name,text", "text,text"), "Line 1 of log: two columns"),
        ("npc,user_id,text\nbarkeep,2001,Hi", "Line 2 of log: it belongs to the NPC 'barkeep'"),
        ("when,what\n1,2", "needs a header row"),
        ("", "is empty"),
        (TYPED["json lines"] + '\n{"text": "cut', "Line 3 of log: it is not valid JSON"),
        (TYPED["a json list"][:-2], "no closing ]"),
        (TYPED["json lines"] + "\n" + "x" * (LONGEST_LINE + 1), "Line 3 of log: it is longer than 2 MiB"),
        (LOG.encode() + b"2025-02-04,2001,Mira,caf\xe9", "cannot be read as utf-8.*--encoding"),
        ("name,text\nMira,Ђак".encode("cp1251") + b"\x81", "cannot be read as cp1252.*--encoding"),
        ('{"guild": {}, "messages": [{"content": "Hi"}]}', "is JSON with the fields guild, messages, a kind that"),
        ('{"entries": {"0": {"key": [], "content": "Hi"}}}', "is a lorebook, not a chat log"),
        (b"SQLite format 3\0" + bytes(100), "is not text but application/x-sqlite3"),
        (b"\x89PNG\r\n\x1a\n\0", "is a PNG image"),
        (LOG.encode("utf-16")[:-1], "damaged"),
        (gzip.compress(LOG.encode())[:-9], "cut short"),
        (b"PK\x03\x04xl/workbook.xml", "is a workbook"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "bytes",
)
def test_a_fault_is_named_with_its_line(content, message):
    with pytest.raises(Problem, match=message):
        lines_in(content)


def test_a_row_can_hold_a_line_and_the_npcs_reply():
    log = "user_id,player_message,npc_response,to,private\n1,Hi,Hello,all,yes"
    said, reply = read_chat_log(file(log), ImportContext("goldie", Names(), TimeReader()))
    assert (said.to, reply.who.id, reply.text, reply.to.id, reply.private_to.id) == (
        None,
        "npc:goldie",
        "Hello",
        "1",
        "1",
    )


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (LOG.encode("cp1252"), "Zoë café"),
        (b"name,text\n" + b"Mira,Hi\n" * 50_000 + b"Mira,caf\xe9\n", "café"),
        ("name,text\nMira,Привет".encode("cp1251"), "Ïðèâåò"),
        ("name,text\nMira,Dziękuję, miło".encode("cp1250"), "Dziêkujê mi³o"),
        (LOG.encode() + b"2025-02-04,2001,Mira,caf\xe9 noir\n", "ZoÃ« cafÃ© café"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_guess_at_a_code_page_is_shown_with_the_flag_that_corrects_it(content, shown):
    (notice,) = file(content).notices
    assert f'read as cp1252, which gives "{shown}"' in notice and "--encoding" in notice


@pytest.mark.parametrize("text", ["name,text\nMira,Hi", "BMW,é", "A \x1b[2J\x07 B", ""])
def test_plain_utf_8_needs_no_guess(text):
    assert (file(text).whole(), file(text).notices) == (text, [])


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize(
    "text", ["hi\n", "name,user_id\nBalıkçı,6605917003\n🔥🔥🔥,3828024871\n", "A=1234567890123456\n"]
)
def test_short_files_with_no_byte_order_mark_read_as_in_the_first_release(text, encoding):
    assert file(text.encode(encoding)).whole() == text


def test_a_stray_nul_is_dropped():
    assert file("name,text\nZoë,a\0b").whole() == "name,text\nZoë,ab"


def test_a_code_page_can_be_stated():
    assert lines_in("user_id,text\n1,Привет".encode("cp1251"), "windows-1251")[0][3] == "Привет"
    assert lines_in(LOG, "windows-1251") == LINES
    with pytest.raises(Problem, match="is not an encoding"):
        lines_in(LOG, "base64")


def test_a_file_that_cannot_be_opened_is_named(tmp_path):
    for path in (tmp_path / "missing.csv", tmp_path):
        with pytest.raises(Problem, match="Cannot read"):
            document_at(path)


def test_a_line_separator_in_a_players_text_does_not_end_the_record():
    assert list(json_records(file('{"text": "a\u2028b\x85c"}\n'))) == [(1, {"text": "a\u2028b\x85c"})]


@pytest.mark.parametrize(
    "content",
    [
        "name,user_id\nZoë,2003\nMira,2001\nUnknown,\n",
        "Players\n\nUserId;Username;Display name\n2003;zoe_x;Zoë\n2001;Mira;Mira",
        "Zoë,2003\nMira,2001",
        '{"Zoë": 2003, "Mira": "2001"}',
        '[{"name": "Zoë", "id": 2003}, {"name": "Mira", "id": 2001}]',
    ],
)
def test_a_list_of_names_can_take_any_of_its_usual_forms(content):
    names = read_names(file(content))
    assert [names.who(name, "goldie").id for name in ("Zoe\u0308", "@mira", "Mir")] == ["2003", "2001", "?Mir"]


def test_a_name_that_two_players_share_has_no_id():
    names = read_names(file("name,user_id\nSam,1\nSam,2\nKim,3\nKIM,4\n77,5"))
    found = [names.who(name, "goldie", may_be_id=True).id for name in ("Sam", "Kim", "kim", "77", "78")]
    assert found == ["?Sam", "3", "?kim", "5", "78"]


def test_a_number_in_a_column_of_names_is_a_name():
    assert lines_in("name,text\n2001,Hi")[0][1] == "?2001"


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"members": {"1": {}, "2": {"last_seen": "soon"}}}, "Line 4 of log: in members.2, 'soon' is not a time"),
        ({"group_memory": {"journal": [{}, {"type": "member_left"}]}}, "Line 5 of log: in journal.1, it should name"),
        ({"human_blocks": {"Zoë": {"notes": 5}}}, "Line 3 of log: in human_blocks.Zoë, notes"),
    ],
)
def test_a_fault_in_a_document_is_named_with_its_line(document, message):
    with pytest.raises(Problem, match=message):
        read_letta_notes(file(json.dumps(document, indent=1)), ImportContext("goldie", Names(), TimeReader()))
