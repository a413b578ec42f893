"""Runs work beside its caller, and stops it when the caller is done or fails."""

import asyncio
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

_Result = TypeVar("_Result")


@contextmanager
def side_task(work: Coroutine[Any, Any, _Result]) -> Iterator[asyncio.Task[_Result]]:
    """Await the task inside the block for its result or its error. Leaving the block abandons it.

    A TaskGroup would wrap a `Problem` in an ExceptionGroup, and make the caller wait for a hung database again.
    """
    task = asyncio.create_task(work)
    try:
        yield task
    finally:
        task.cancel()
        task.add_done_callback(_discard_error)


def _discard_error(task: asyncio.Task[Any]) -> None:
    """A cancelled task can still fail, as when one outage breaks its connection and its caller's."""
    if not task.cancelled():
        task.exception()
