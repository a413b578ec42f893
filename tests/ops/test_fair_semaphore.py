import asyncio
import random
from collections import Counter

import pytest

from regulars.errors import Problem
from regulars.fair_semaphore import FairSemaphore
from tests.support.databases import wait_for


def test_a_freed_place_goes_to_the_owner_who_holds_fewest():
    async def main():
        semaphore, served = FairSemaphore(2, wait_s=30, each=2), []

        async def use(owner):
            await semaphore.acquire(owner)
            served.append(owner)
            await asyncio.sleep(0)
            semaphore.release(owner)

        await asyncio.gather(*map(use, ["flood"] * 50 + ["quiet"]))
        return served

    assert wait_for(main()).index("quiet") == 2


def test_a_full_queue_gives_429_and_a_long_wait_503():
    async def main():
        semaphore = FairSemaphore(1, wait_s=0.01, queue=2)
        return await asyncio.gather(*(semaphore.acquire("game") for _ in range(4)), return_exceptions=True)

    first, *refused = wait_for(main())
    assert first is None
    assert [(each.status, each.retry_after) for each in refused] == [(503, 2), (503, 2), (429, 2)]


@pytest.mark.parametrize("seed", range(5))
def test_cancelling_and_giving_up_neither_lose_a_place_nor_make_one(seed):
    async def main():
        dice, semaphore, inside = random.Random(seed), FairSemaphore(4, wait_s=0.002, queue=20), Counter()

        async def use(owner):
            await semaphore.acquire(owner)
            inside[owner] += 1
            try:
                assert inside[owner] <= 3
                assert inside.total() <= 4
                await asyncio.sleep(dice.choice([0, 0, 0.001]))
            finally:
                inside[owner] -= 1
                semaphore.release(owner)

        tasks = []
        for _ in range(1000):
            tasks.append(asyncio.create_task(use(dice.choice("aab"))))
            if dice.random() < 0.5:
                await asyncio.sleep(0)
                dice.choice(tasks[-8:]).cancel()
        ends = await asyncio.gather(*tasks, return_exceptions=True)
        assert {type(end) for end in ends} <= {type(None), Problem, asyncio.CancelledError}
        for owner in "aaab":
            await semaphore.acquire(owner)
        with pytest.raises(Problem):
            await semaphore.acquire("c")

    wait_for(main())
