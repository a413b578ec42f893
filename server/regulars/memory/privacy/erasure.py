"""What erasing a player does to each entry of one NPC's journal."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from regulars.memory.participants import as_participant
from regulars.memory.privacy.mentions import Mentions, name_key

_SAID = ("text", "context", "data")
_SETTING = ("status", "place")  # These are copied on into later scenes.


@dataclass(frozen=True, slots=True)
class StoredEntry:
    ref: int
    turn: int
    scene: int
    participant: str | None
    audience: Sequence[str] | None
    private_to: str | None
    body: Mapping[str, Any]
    run: int | None


@dataclass(slots=True)
class Eraser:
    npc: str
    mentions: Mentions
    namesakes: dict[str, set[str]] = field(default_factory=dict)  # Who else has had one of the names, by its key.

    def meet(self, participant: str | None, name: str | None) -> None:
        """Takes note of someone's name, in case they share it with the player."""
        if participant and name and participant != self.mentions.player and name_key(name) in self.mentions.keys:
            self.namesakes.setdefault(name_key(name), set()).add(participant)

    def removes(self, entry: StoredEntry) -> bool:
        """Their own entries go, and what was said to them. So does what the NPC said with nobody else there."""
        player, itself, body = self.mentions.player, as_participant(self.npc), entry.body
        if player in (entry.participant, entry.private_to, body.get("to")) or body.get("participants") == [player]:
            return True
        return entry.participant == itself and "to" not in body and set(entry.audience or ()) == {player, itself}

    def redact(self, entry: StoredEntry, attended: bool) -> dict[str, Any]:
        """The body of an entry that stays. In a scene that they did not attend, their name may be anyone's."""
        body, mentions = dict(entry.body), self.mentions
        spared = self._meaning_another(entry) if attended else mentions.keys
        body |= {name: mentions.out_of_data(body[name], spared) for name in _SAID if name in body}
        body |= {name: self.redact_setting(body[name]) for name in _SETTING if name in body}
        if "participants" in body:
            body["participants"] = [each for each in body["participants"] if each != mentions.player]
        if mentions.are_in(body.get("id", "").replace("_", " "), spared) or mentions.are_in(body.get("id", ""), spared):
            del body["id"]
        return body

    def redact_setting(self, value: Any) -> Any:
        """For a place or a status. The fields of a status keep their names, whatever a player is called."""
        if isinstance(value, dict):
            return {name: self.redact_setting(each) for name, each in value.items()}
        return self.mentions.out_of_data(value, self._borne_by([as_participant(self.npc)]))

    def _meaning_another(self, entry: StoredEntry) -> set[str]:
        """A shared name stays where it is the NPC's, the speaker's or the addressee's, or where only its other
        bearer was listening. Where it could mean either, it goes."""
        others = [as_participant(self.npc), entry.participant, entry.body.get("to")]
        present = entry.audience or entry.body.get("participants", ())
        return self._borne_by(others if self.mentions.player in present else [*others, *present])

    def _borne_by(self, participants: Collection[str | None]) -> set[str]:
        return {key for key, bearers in self.namesakes.items() if not bearers.isdisjoint(participants)}
