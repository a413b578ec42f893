"""The metrics, in Prometheus's text format."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from prometheus_client import Metric, generate_latest
from prometheus_client.registry import Collector
from starlette.responses import Response

from regulars.http.api import Call, Routes
from regulars.postgres.metrics import Figure, Labels
from regulars.services.metrics import BUCKETS, SUM, read_figures

routes = Routes()


@dataclass(frozen=True, slots=True)
class Family:
    kind: Literal["counter", "gauge", "histogram"]
    meaning: str
    labels: Labels = ()


FAMILIES = {
    "events": Family("counter", "Events posted: accepted, duplicate or rejected.", ("outcome",)),
    "future_events": Family("counter", "Events dated over five minutes ahead, which got the time of receipt."),
    "requests": Family("counter", "Requests answered. `code` is that of the error.", ("route", "status", "code")),
    "request_seconds": Family("histogram", "Time from a request's headers to its answer.", ("route",)),
    "replies": Family("counter", "Replies asked for: answered, a concern, or why they were skipped.", ("outcome",)),
    "unseen_concerns": Family("gauge", "Lines that read as real distress, and that no moderator has marked."),
    "live_servers": Family("gauge", "Game servers that have neither shut down nor fallen silent."),
    "live_groups": Family("gauge", "Groups with someone in them."),
    "present_participants": Family("gauge", "Participants in those groups."),
    "compaction_lag_seconds": Family("gauge", "How long the group that has waited longest has been due."),
    "compaction_pending_lines": Family("gauge", "Lines that wait to be compacted."),
    "compaction_failing_groups": Family("gauge", "Groups whose last compaction failed."),
    "runs": Family("counter", "Compactions and reflections: done, fallback, failed or discarded.", ("kind", "outcome")),
    "run_seconds": Family("histogram", "How long they took.", ("kind",)),
    "compacted_lines": Family("counter", "Lines compacted."),
    "note_conflicts": Family("counter", "New facts that lost at once to a newer or pinned one."),
    "summarizer_tokens": Family("counter", "Tokens that the summarizer's model used."),
    "discarded_tokens": Family("counter", "Those of them that went to runs which were discarded."),
    "purges_waiting": Family("gauge", "Forgotten players whose lines and notes an NPC has yet to delete."),
    "purge_lag_seconds": Family("gauge", "How long the oldest of them has waited."),
    "letta_sync_lag_seconds": Family("gauge", "How long the agent that is furthest behind has been so."),
    "letta_failing_npcs": Family("gauge", "NPCs whose last sync with Letta failed."),
    "job_failures": Family("counter", "Steps of background work that failed.", ("task",)),
    "processes": Family("gauge", "Running processes.", ("role",)),
    "process_memory_bytes": Family("gauge", "Resident memory of the largest process.", ("role",)),
    "storage_bytes": Family("gauge", "Size of a table with its indexes.", ("table",)),
}


@routes.add("GET", "/metrics", "admin")
async def metrics(call: Call) -> Response:
    """The game's figures for Prometheus, over all processes.

    The admin key of the game `default` also gets those of the whole installation.
    """
    figures = await read_figures(call.runtime.counters, call.database, call.game)
    return Response(generate_latest(_Collector(figures)), media_type="text/plain; version=0.0.4")


class _Collector(Collector):
    def __init__(self, figures: Sequence[Figure]) -> None:
        self._values: dict[str, dict[Labels, float]] = defaultdict(lambda: defaultdict(float))
        for name, labels, value in figures:
            self._values[name][labels] += value

    def collect(self) -> Iterator[Metric]:
        for name, family in FAMILIES.items():
            metric, values = Metric(f"regulars_{name}", family.meaning, family.kind), self._values[name]
            if family.kind == "histogram":
                _add_buckets(metric, family, values)
            else:
                sample = f"{metric.name}_total" if family.kind == "counter" else metric.name
                for labels, value in values.items():
                    metric.add_sample(sample, dict(zip(family.labels, labels, strict=True)), value)
            yield metric


def _add_buckets(metric: Metric, family: Family, values: Mapping[Labels, float]) -> None:
    """Add a histogram's buckets as running totals.

    Each is stored with its own count, and its bound as the last label.
    """
    for labels in dict.fromkeys(stored[:-1] for stored in values):
        named = dict(zip(family.labels, labels, strict=True))
        totals = list(accumulate(values.get((*labels, bucket), 0.0) for bucket in BUCKETS))
        for bucket, total in zip(BUCKETS, totals, strict=True):
            metric.add_sample(f"{metric.name}_bucket", named | {"le": bucket}, total)
        metric.add_sample(f"{metric.name}_count", named, totals[-1])
        metric.add_sample(f"{metric.name}_sum", named, values.get((*labels, SUM), 0.0))
