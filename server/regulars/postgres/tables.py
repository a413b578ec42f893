"""The one list of tables. A test fails when the database has a table or a column that is not described here.

Export, restore, renaming, merging and deleting, forgetting, erasure, pruning and sharding all go by this list. Its
names are those of the export file, so a migration that renames a table or column must go on reading the old name, and
a new column needs a default.
"""

from dataclasses import dataclass
from typing import Literal

from regulars.memory.company.ties import HALF_LIFE_S
from regulars.memory.privacy.purge import PurgeScope


@dataclass(frozen=True, slots=True)
class Table:
    """Each string is a list of column names with spaces between them. `game` is left out."""

    key: str  # The primary key.
    rest: str = ""  # The other columns that are exported.
    left_out: str = ""  # Those that are not, such as leases.

    # "replaced": exported, and emptied before a restore.
    # "merged": exported, and a restore only adds to it, by its own `restore_` statement in transfer/exports.sql.
    # "derived": not exported, and emptied by a restore, since it is made again from other tables.
    # "untouched": belongs to the running service, so neither export nor restore touches it.
    backup: Literal["replaced", "merged", "derived", "untouched"] = "replaced"

    # What a rename or a merge does with an NPC's rows. Those of Letta move only at a rename, and are never deleted
    # here: the worker deletes them once it has taken back what Letta was told.
    on_rename: Literal["move", "delete", "letta", "own code"] = "move"
    # What a merge does when both NPCs have a row with the same key. It keeps the target's row, after these SQL
    # assignments to the row `kept` from the row `other` ("" for none). None means that it cannot happen.
    on_clash: str | None = None

    # Columns that hold participants' ids, in which a rename changes `npc:<id>`: as text, in arrays, or inside JSON.
    who: str = ""
    who_arrays: str = ""
    who_json: str = ""
    # From this `PurgeScope` up, forgetting a player deletes the rows with them in a key column of
    # `who`. Without an `npc` column only an erasure does. None means that services/privacy/ has its own code for it.
    # Only the NPCs that know the player are asked: `npcs_holding` in privacy/erasure.sql finds them.
    forgotten_by: PurgeScope | None = None
    # Pruning deletes an NPC's rows for which this timestamptz expression is before the cutoff.
    pruned_by: str | None = None
    outlasts_its_game: bool = False

    # On Citus. A sharded table has all of a game's rows on one node.
    placement: Literal["sharded", "every node", "coordinator"] = "sharded"

    @property
    def columns(self) -> list[str]:
        """Return the columns that are exported."""
        return f"{self.key} {self.rest}".split()

    @property
    def has_npc(self) -> bool:
        return "npc" in self.columns

    @property
    def who_in_key(self) -> list[str]:
        return [column for column in self.who.split() if column in self.key.split()]


def _added(*columns: str) -> str:
    return ", ".join(f"{name} = kept.{name} + other.{name}" for name in columns)


_ONE_PERSON = """
    name = case when other.last_seen > kept.last_seen then other.name else kept.name end,
    appearance = case when other.last_seen > kept.last_seen then coalesce(other.appearance, kept.appearance)
                      else coalesce(kept.appearance, other.appearance) end,
    server = case when other.entered_at > coalesce(kept.entered_at, 0) then other.server else kept.server end,
    first_met = least(kept.first_met, other.first_met), last_seen = greatest(kept.last_seen, other.last_seen),
    greeted_at = greatest(kept.greeted_at, other.greeted_at), entered_at = greatest(kept.entered_at, other.entered_at),
    visits = kept.visits + other.visits, interactions = kept.interactions + other.interactions
"""
_ONE_TIE = f"""
    name = case when other.last_at > kept.last_at then other.name else kept.name end,
    first_at = least(kept.first_at, other.first_at), last_at = greatest(kept.last_at, other.last_at),
    together = kept.together + other.together, latest = greatest(kept.latest, other.latest),
    weight = regulars.faded(kept.weight, other.last_at - kept.last_at, {HALF_LIFE_S})
        + regulars.faded(other.weight, kept.last_at - other.last_at, {HALF_LIFE_S})
"""
_ONE_RUMOUR = ", ".join(
    f"{name} = case when other.steps < kept.steps then other.{name} else kept.{name} end"
    for name in ("about", "told_by", "by_circle", "steps", "heard_at")
)

# In the order of the export file. For the first three that is also the order in which ingest takes its locks.
TABLES = {
    "games": Table("", "defaults place_ids webhook_secret created applied", backup="merged", placement="every node"),
    "servers": Table("server", "alive last_at closed_at quits", "version heard", backup="merged"),
    "npcs": Table(
        "npc",
        "settings created given given_at applied",
        "epoch rebuild_after rebuild_until template owner is_spawned",
        on_clash="",
    ),
    "keys": Table("id", "role digest origin label created revoked", backup="merged", placement="every node"),
    "groups": Table(
        "npc server",
        "state members turn compacted_turn due redo_turn counted_turn",
        "changed lease held_until failures failing_since indexed_turn index_due epoch is_open "
        "has_status screened_turn screened_version caught_up_version",
        who_json="state",
    ),
    "npc_totals": Table(
        "npc", "turns changed", on_clash=_added("turns") + ", changed = greatest(kept.changed, other.changed)"
    ),
    "people": Table(
        "npc participant",
        "name appearance first_met last_seen greeted_at visits interactions server entered_at",
        on_clash=_ONE_PERSON,
        who="participant",
    ),
    "aliases": Table("npc participant name", on_clash="", who="participant"),
    "stays": Table("npc participant server first_turn", "last_turn at chat_is_purged", on_clash="", who="participant"),
    "entries": Table(
        "npc ref",
        "server type turn scene at received participant audience private_to body run archived",
        who="participant",
        who_arrays="audience",
        who_json="body",
    ),
    "receipts": Table("npc key", "server expires turn arrivals", on_clash="", who_json="arrivals"),
    "runs": Table("npc id", "server first_turn last_turn involved status started report trace", who_arrays="involved"),
    "notes": Table(
        "npc id",
        "kind subject matter text at sources hearings inherits told_by state weight pinned details run created "
        "ended superseded_by",
        "vector",
        who="subject told_by",
        who_json="hearings details",
    ),
    "shelves": Table("npc holder note", "rank size story", on_clash="", who="holder", forgotten_by="talk"),
    "records": Table("npc participant", "state witnesses", who="participant", who_arrays="witnesses", who_json="state"),
    "record_additions": Table("npc participant key at", "amount received", who="participant", pruned_by="received"),
    "news": Table("npc id", "text at until expires about terms circle", on_rename="own code"),  # `npc` is in its id.
    # Old signs that never made two players companions are pruned. A companion stays, as a person does.
    "ties": Table(
        "npc participant other",
        "name first_at last_at together weight latest",
        "is_close",
        on_clash=_ONE_TIE,
        who="participant other",
        pruned_by="case when not is_close then to_timestamp(last_at) end",
    ),
    "company_backfill": Table("npc server", "turn last_ref"),
    "gossip": Table("npc server turn other", "at", on_clash=""),
    "rumours": Table(
        "ref npc", "witness about at told_by by_circle steps heard_at expires", on_clash=_ONE_RUMOUR, who_arrays="about"
    ),
    "quits": Table("server participant", "at", who="participant", forgotten_by="erasure"),
    "mutes": Table("participant", "since", who="participant", forgotten_by="erasure"),
    "replies": Table(
        "npc id",
        "server asker received duration_ms is_greeting line answer skipped detail voice model lines notes "
        "input_tokens output_tokens cached_tokens",
        who="asker",
        pruned_by="received",
    ),
    "game_lore": Table("npc circle title id", "number text taught marks", "vector", on_clash=""),
    "summarizer_spending": Table(
        "npc day",
        "tokens",
        "discarded_runs discarded_tokens",
        backup="merged",
        on_clash=_added("tokens", "discarded_runs", "discarded_tokens"),
    ),
    "letta_links": Table(
        "npc",
        "agent made_as",
        "blocks unsettled recompile exposure players announced_server announced announced_at fingerprint "
        "behind_since synced due lease held_until failures problem",
        backup="merged",
        on_rename="letta",
        on_clash="",
        outlasts_its_game=True,
    ),
    "letta_conversations": Table(
        "npc agent id",
        "form server instructions players length due",
        "exposure busy_until",
        backup="merged",
        on_rename="letta",
        on_clash="",
        outlasts_its_game=True,
    ),
    "sessions_to_end": Table("participant server", who="participant", forgotten_by="erasure"),
    "purges": Table("npc participant last_ref", "last_note scope names stays queued due", who="participant"),
    # These two outlast their game, so that restoring its backup does not bring an erased player back.
    "erasure_notices": Table("participant", "origin received names", "due", backup="merged", outlasts_its_game=True),
    "erasures": Table("salt digest", "erased origin last_seen", backup="merged", outlasts_its_game=True),
    # Tables that are not exported need only their key.
    "passages": Table("npc server number", backup="derived", on_rename="delete"),
    "archive_marks": Table("npc", backup="derived", on_rename="delete"),
    "activity": Table("npc step_s measure slot", backup="derived", on_clash=""),
    "activity_marks": Table(
        "npc", backup="derived", on_clash="ref = greatest(kept.ref, other.ref), run = greatest(kept.run, other.run)"
    ),
    "reply_claims": Table("npc server answer", backup="derived", on_rename="delete"),
    "reply_rates": Table("npc asker", backup="derived", on_clash=""),
    "reply_budgets": Table("", backup="untouched"),
    "counters": Table("name labels", backup="untouched", placement="coordinator"),
}
# These have no `game` column. On Citus they stay on the coordinator.
SERVICE_TABLES = ("migrations", "uptime", "processes", "disk_samples")
SEQUENCES = ("refs", "note_ids", "run_ids")

EXPORTED = {name: table for name, table in TABLES.items() if table.backup in ("replaced", "merged")}
OF_NPCS = {name: table for name, table in TABLES.items() if table.has_npc}
