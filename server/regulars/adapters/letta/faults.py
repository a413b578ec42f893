"""What an HTTP error from Letta means. Its body is left out, because it can quote the request."""

from regulars.memory.voice.interfaces import Declined, Skipped


def of_status(who: str, status: int, wait_s: float = 0) -> Skipped:
    if status < 300:  # An error in the middle of a stream: the step had begun, and may be charged.
        return Skipped("unavailable", f"{who} broke off its answer.")
    if status in (401, 403):
        return Declined("misconfigured", f"{who} refused the key (HTTP {status}). Check LETTA_API_KEY.")
    if status == 402:
        return Declined("misconfigured", f"{who} wants payment (HTTP 402). Check the account's credit.")
    if status in (409, 429, 503, 529):
        return Declined("unavailable", f"{who} is busy (HTTP {status}).", wait_s)
    if status < 500 and status != 408:
        return Declined("misconfigured", f"{who} refused the request (HTTP {status}). Check its address and the model.")
    return Skipped("unavailable", f"{who} failed (HTTP {status}).")
