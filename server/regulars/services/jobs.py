"""What a part of the service hands to the worker, and to `regulars doctor`."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Job:
    name: str
    step: Callable[[], Awaitable[bool]]  # Does a small piece of work, and says whether to go on at once.
    idle_s: float = 1.0
    copies: int = 1


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    ok: bool
    finding: str
    fix: str | None = None
