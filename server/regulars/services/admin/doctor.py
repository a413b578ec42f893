"""Looks for faults, and names the fix for each."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from regulars.errors import Problem
from regulars.postgres import metrics
from regulars.postgres.admin.doctor import setup
from regulars.postgres.migrate import pending, read_migrations
from regulars.postgres.notes import compaction
from regulars.postgres.privacy import erasure_log, purges
from regulars.services.admin import disk, games
from regulars.services.admin.cluster import check_cluster
from regulars.services.admin.similar_ids import find_similar_ids, merge_advice
from regulars.services.jobs import Check
from regulars.services.keys import DEFAULT_GAME
from regulars.services.runtime import Runtime

MANY_DISCARDED_RUNS = 10
LONGEST_LAG_S = 60
_START_A_WORKER = "Run `regulars serve` without --no-worker, or `regulars worker` beside it."


@dataclass(frozen=True, slots=True)
class Diagnosis:
    ok: bool
    checks: list[Check]

    @classmethod
    def of(cls, checks: Sequence[Check]) -> "Diagnosis":
        return cls(all(check.ok for check in checks), list(checks))


async def diagnose(runtime: Runtime, game: str, quick: bool = False) -> Diagnosis:
    """Run the checks. `quick` leaves out the checks that call a model or Letta."""
    parts: dict[str, Callable[[Runtime, str], Awaitable[list[Check]]]] = {
        "database": _database,
        "cluster": check_cluster,
        "migrations": _migrations,
        "keys": _keys,
        "worker": _worker,
        "concerns": _concerns,
        "erasure": _erasure,
        "disk": disk.checks,
        "NPC ids": _npc_ids,
    }
    if not quick:
        parts["search index"] = lambda *_: runtime.recall.checks()
        parts["summarizer"] = lambda *_: runtime.compactor.checks(game)
        parts["Letta"] = lambda *_: runtime.voices.checks(game)
    checks = []
    for name, part in parts.items():
        try:
            checks += await part(runtime, game)
        except Problem as problem:
            checks.append(Check(name, False, "It could not be checked.", problem.message))
    return Diagnosis.of(checks)


def cannot_start(problem: Problem) -> Diagnosis:
    """Report a fault that keeps Regulars from opening its database. The problem's message has the fix."""
    names = {"bad_setting": "settings", "unknown_game": "game"}
    names |= dict.fromkeys(("newer_database", "changed_migration", "no_privilege"), "migrations")
    return Diagnosis.of(
        [Check(names.get(problem.code, "database"), False, "Nothing else was checked.", problem.message)]
    )


async def _database(runtime: Runtime, _: str) -> list[Check]:
    await runtime.database.require_room()
    found = await runtime.database.call(setup)
    pooled = runtime.database.behind_pooler
    if not found.syncs and not runtime.database.is_neon:  # Neon's own storage makes each commit durable.
        return [Check("database", False, "fsync is off, so a power cut can ruin the data.", "Set fsync = on.")]
    if not found.vacuums:
        return [Check("database", False, "autovacuum is off, so erased rows stay on disk.", "Set autovacuum = on.")]
    if not pooled and runtime.database.size > found.connections:
        finding = f"One process may want {runtime.database.size} connections, and it allows {found.connections}."
        return [Check("database", False, finding, "Lower REGULARS_DATABASE_CONNECTIONS, or raise max_connections.")]
    kind = "behind a pooler" if pooled else "external" if runtime.settings.database_url else "embedded"
    return [Check("database", True, f"PostgreSQL {found.version} answers ({kind}).")]


async def _migrations(runtime: Runtime, _: str) -> list[Check]:
    known = read_migrations()
    due = await runtime.database.call(pending, known)
    if due:
        return [Check("migrations", False, f"{due[0].name} is not applied.", "Restart Regulars, which applies it.")]
    return [Check("migrations", True, f"The schema is at version {known[-1].version}, the latest.")]


async def _keys(runtime: Runtime, game: str) -> list[Check]:
    roles = [key.role for key in (await games.list_keys(runtime, game)).keys if key.revoked is None]
    for role in ("game", "admin"):
        if role not in roles:
            fix = f"Run `regulars keys create --role {role} --game {game}`."
            fix += " The next `regulars serve` would also make one." if game == DEFAULT_GAME else ""
            return [Check("keys", False, f"The game has no {role} key.", fix)]
    return [
        Check("keys", True, f"Keys in use: {roles.count('game')} for game servers, {roles.count('admin')} for admins.")
    ]


async def _worker(runtime: Runtime, game: str) -> list[Check]:
    levels = {figure.name: figure.value for figure in await runtime.database.call(metrics.game_levels, game)}
    lag_s, failing = levels["compaction_lag_seconds"], levels["compaction_failing_groups"]
    if failing:
        finding = f"Groups whose compaction keeps failing: {failing:.0f}."
        return [Check("worker", False, finding, f"`regulars runs --failed --game {game}` gives the reason.")]
    if lag_s > LONGEST_LAG_S:
        return [Check("worker", False, f"Compaction is {lag_s:,.0f} s behind.", _START_A_WORKER)]
    return [Check("worker", True, f"Compaction is {lag_s:.0f} s behind."), *await _discarded_runs(runtime, game)]


async def _discarded_runs(runtime: Runtime, game: str) -> list[Check]:
    async with runtime.database.connection() as connection:
        runs, tokens = await compaction.discarded_today(connection, game)
        spent = await compaction.spent_today(connection, game)
    finding = f"Runs of the model discarded today: {runs:,}, with {tokens:,} of its {spent:,} tokens."
    if runs >= MANY_DISCARDED_RUNS and 2 * tokens > spent:
        fix = "Players quit while the model reads their lines. Use a faster model, or REGULARS_SUMMARIZER=builtin."
        return [Check("discarded runs", False, finding, fix)]
    return [Check("discarded runs", True, finding)] if runs else []


async def _concerns(runtime: Runtime, game: str) -> list[Check]:
    levels = {figure.name: figure.value for figure in await runtime.database.call(metrics.game_levels, game)}
    if unseen := levels["unseen_concerns"]:
        finding = f"Lines that read as real distress, and that nobody has seen: {unseen:,.0f}."
        return [Check("concerns", False, finding, f"Read them with `regulars concerns --game {game}`, and mark each.")]
    return [Check("concerns", True, "None are unseen.")]


async def _npc_ids(runtime: Runtime, game: str) -> list[Check]:
    """Mention NPC ids that look alike. It counts as no fault, since both may be meant."""
    similar = await find_similar_ids(runtime.database, game)
    return [Check("NPC ids", True, merge_advice(ids)) for ids in similar]


async def _erasure(runtime: Runtime, game: str) -> list[Check]:
    async with runtime.database.connection() as connection:
        waiting, oldest_s = await erasure_log.waiting(connection, game)
        to_purge, purge_lag_s = await purges.waiting(connection, game)
    if purge_lag_s > LONGEST_LAG_S:
        finding = f"Forgotten players whose lines are not deleted yet: {to_purge}, the oldest for {purge_lag_s:,.0f} s."
        return [Check("erasure", False, finding, _START_A_WORKER)]
    if oldest_s > LONGEST_LAG_S:
        finding = f"Erasures waiting: {waiting}, the oldest for {oldest_s:,.0f} s."
        return [Check("erasure", False, finding, _START_A_WORKER)]
    if not (await games.read_game(runtime, game)).has_webhook_secret:
        advice = f"Before the game goes live, run `regulars webhook create --game {game}`."
        return [Check("erasure", True, f"Roblox's notices are refused, as there is no webhook secret. {advice}")]
    return [Check("erasure", True, f"The webhook has a secret. Erasures waiting: {waiting}.")]
