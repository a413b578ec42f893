"""What a part of the service hands to the worker, and to `regulars doctor`."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Job:
    name: str
    step: Callable[[], Awaitable[bool | None]]  # Does a small piece of work. True means that more is waiting.
    idle_s: float = 1.0
    copies: int = 1
    may_run: Callable[[], bool] = lambda: True  # Asked after each wait, so a run of steps is never cut short.
    is_housekeeping: bool = False  # It runs on a schedule, so its work does not keep the process awake.


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    ok: bool
    finding: str
    fix: str | None = None
