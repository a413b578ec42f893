"""The wording of what the game vouches for: values, quests, standing and news."""

from collections.abc import Collection, Iterator

from regulars.memory.context.page import Row, Section, Subheading
from regulars.memory.context.rows import Writer, detail, field
from regulars.memory.context.told import ToldRecord
from regulars.memory.labels import day_of, flatten
from regulars.memory.records.news import News
from regulars.memory.search.excerpts import shortened

LONGEST_REASON, LONGEST_TITLE = 100, 200


def record_rows(owner: str, record: ToldRecord, writer: Writer) -> Iterator[Row]:
    """Yield the standing, then values and finished quests, the newest first. The score is never shown."""
    values = (field(key, value) for key, value in record.values.items())
    quests = (
        f'Quest "{detail(each.title, LONGEST_TITLE)}": {each.state}' for each in record.quests if each.state != "open"
    )
    topic = Subheading(owner, f"### {writer.label(owner)}")
    for place, text in enumerate((*_standing(record), *values, *quests)):
        order = (*writer.rank(owner), 0, place)
        yield Row(Section.RECORDED, f"- {text}", order, topic, names=(owner,), hearings=record.hearings, subject=owner)


def quest_rows(owner: str, record: ToldRecord, writer: Writer) -> Iterator[Row]:
    for place, quest in enumerate(each for each in record.quests if each.state == "open"):
        text = f'- {writer.label(owner)} has yet to finish your quest "{detail(quest.title, LONGEST_TITLE)}"'
        yield Row(Section.PROMISES, text, (0, place), names=(owner,), hearings=record.hearings, subject=owner)


def news_row(news: News, longest: int, related: bool = False, wanted: Collection[str] = ()) -> Row:
    text = f"- {'News of ' if related else ''}{day_of(news.at)}: {flatten(shortened(news.text, longest, wanted))}"
    return Row(Section.RELATED if related else Section.NEWS, text, (news.at,), names=news.about, key=news.id)


def _standing(record: ToldRecord) -> Iterator[str]:
    if record.tier is None:
        return
    text = f"Standing with you: {record.tier}"
    for heading, sign in (("Against them", -1), ("In their favour", 1)):
        if reasons := [detail(each.text, LONGEST_REASON) for each in record.reasons if each.change * sign > 0]:
            text += f". {heading}: {'; '.join(reasons)}"
    yield text
