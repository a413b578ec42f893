"""How fast the disk fills, and what to set."""

import shutil
from contextlib import suppress
from dataclasses import dataclass

from regulars.postgres.admin import disk as store
from regulars.postgres.database import Database
from regulars.services.jobs import Check, Job
from regulars.services.keys import DEFAULT_GAME
from regulars.services.runtime import Runtime

SHORTEST_SPAN_S = 3600  # Less would mistake one import or one busy moment for a trend.
SUGGESTED_DAYS = 90
FEWEST_DAYS_LEFT = 14


@dataclass(frozen=True, slots=True)
class Disk:
    """The sizes are of all games together."""

    bytes: int
    bytes_per_day: int | None  # Over the last week. None in the worker's first hour.
    free_bytes: int | None  # Known only for the embedded database.
    days_left: int | None
    npcs_not_pruned: int  # Those of this game.
    advice: str | None


def sampling(database: Database) -> Job:
    return Job("disk samples", lambda: database.call(store.take_sample), idle_s=300)


async def measure(runtime: Runtime, game: str) -> Disk:
    async with runtime.database.connection() as connection:
        size, oldest = await store.total_bytes(connection), await store.oldest_sample(connection)
        not_pruned = await store.count_not_pruned(connection, game)
    rate = free = None
    if oldest and oldest.age_s >= SHORTEST_SPAN_S:
        rate = max(0, round((size - oldest.bytes) * 86_400 / oldest.age_s))
    if not runtime.settings.database_url:
        with suppress(OSError):
            free = shutil.disk_usage(runtime.settings.data_dir.expanduser()).free
    days_left = free // rate if free is not None and rate else None
    return Disk(size, rate, free, days_left, not_pruned, _advice(game, not_pruned, size, rate, free))


async def checks(runtime: Runtime, game: str) -> list[Check]:
    disk = await measure(runtime, game)
    finding = f"The data takes {in_units(disk.bytes)}"
    if disk.bytes_per_day is None:
        finding += ". Its growth is known once the service has run for an hour."
    else:
        finding += f" and grows by {in_units(disk.bytes_per_day)} a day."
    if disk.days_left is not None and disk.days_left < 10 * 365:
        finding += f" At that rate the disk is full in {disk.days_left:,} days."
    if disk.days_left is not None and disk.days_left < FEWEST_DAYS_LEFT:
        return [Check("disk", False, finding, disk.advice or "Lower prune_after_days, or get a larger disk.")]
    return [Check("disk", True, f"{finding} {disk.advice or ''}".strip())]


def in_units(count: float) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:,.1f} MB"


def _advice(game: str, not_pruned: int, size: int, rate: int | None, free: int | None) -> str | None:
    if not not_pruned:
        return None
    days = SUGGESTED_DAYS
    if rate and free is not None:  # Suggest keeping as many days as would fill half of the disk.
        days = max(1, min(days, (size + free) // 2 // rate))
    command = f"regulars defaults set prune_after_days={days}" + (f" --game {game}" if game != DEFAULT_GAME else "")
    level = f", which would level off near {in_units(rate * days)}" if rate else ""
    who = "1 NPC keeps" if not_pruned == 1 else f"{not_pruned:,} NPCs keep"
    return f"{who} every line for ever. To keep {days} days of lines{level}, run `{command}`."
