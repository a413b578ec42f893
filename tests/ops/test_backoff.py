import time
from email.utils import formatdate

import pytest

from regulars.backoff import Backoff, retry_after_s


@pytest.mark.parametrize(("failures", "most"), [(0, 2), (1, 4), (3, 16), (5, 60), (10**6, 60)])
def test_waits_double_up_to_the_longest_and_differ(failures, most):
    waits = {Backoff(2, 60).wait_s(failures) for _ in range(50)}
    assert len(waits) > 1
    assert all(most * 0.75 <= wait <= most for wait in waits)


def test_the_wait_that_was_asked_for_is_the_least():
    assert Backoff(2, 60).wait_s(0, asked_s=120) == 120
    assert Backoff(2, 60).wait_s(4, asked_s=1) >= 24


@pytest.mark.parametrize(("header", "seconds"), [("45", 45), (" 1.5 ", 1.5), ("86400", 300), ("inf", 300)])
def test_retry_after_in_seconds(header, seconds):
    assert retry_after_s(header) == seconds


@pytest.mark.parametrize("header", [None, "", "soon", "-5", "nan", "Wed, 21 Oct 2015 07:28:00 GMT", "1 Jan 99999 1:1"])
def test_a_retry_after_that_names_no_wait_is_ignored(header):
    assert retry_after_s(header) == 0


def test_retry_after_as_a_date():
    assert 30 < retry_after_s(formatdate(time.time() + 100, usegmt=True)) <= 100
