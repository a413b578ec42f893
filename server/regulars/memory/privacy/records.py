"""What erasing a player does to the game's records on others: they stay, with the name masked."""

from collections.abc import Collection
from dataclasses import replace

from regulars.memory.privacy.mentions import Mentions
from regulars.memory.records.record import Record, Value


def masked(mentions: Mentions, record: Record, spared: Collection[str]) -> Record:
    """Mask the player in a record. Keys and quest ids are left alone, since the game's scripts go by them."""

    def value(stored: Value) -> Value:
        # Only text is masked: a number that equals a short id could be a price.
        if isinstance(stored.base, str):
            return stored._replace(base=mentions.out_of_text(stored.base, spared))
        return stored._replace(base=mentions.out_of_data(stored.base)) if mentions.id_in_text else stored

    return replace(
        record,
        values={key: value(each) for key, each in record.values.items()},
        quests={
            id: each._replace(title=each.title and mentions.out_of_text(each.title, spared))
            for id, each in record.quests.items()
        },
        public=record.public and masked(mentions, record.public, spared),
        deeds=[each._replace(text=mentions.out_of_text(each.text, spared)) for each in record.deeds],
    )
