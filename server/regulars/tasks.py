"""Runs work beside its caller, and stops it when the caller is done or fails."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

_Result = TypeVar("_Result")


async def paced(work: Callable[[], _Result], *, slow: bool) -> _Result:
    """Do slow work on a thread, so that other requests go on. Quick work is not worth the hand-over."""
    return await asyncio.to_thread(work) if slow else work()


@contextmanager
def side_task(work: Coroutine[Any, Any, _Result]) -> Iterator[asyncio.Task[_Result]]:
    """Run `work` beside the block, and abandon it when the block ends.

    Await the task for its result or its error. A TaskGroup would wrap a `Problem` in an ExceptionGroup, and wait again
    for a hung database.
    """
    task = asyncio.create_task(work)
    try:
        yield task
    finally:
        task.cancel()
        task.add_done_callback(_discard_error)


def _discard_error(task: asyncio.Task[Any]) -> None:
    """Retrieve an abandoned task's error, so that asyncio does not log it. A cancelled task can still fail."""
    if not task.cancelled():
        task.exception()
