"""Has a summarizer draft the notes of pending lines: the model where it may be asked, or else the built-in one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from regulars.memory.notes.draft import Draft, Window
from regulars.memory.notes.personal import screened_once
from regulars.memory.notes.summarizing import LONGEST_PAUSE_S, Summarizer, SummarizerError, lines_before, next_window
from regulars.postgres.database import Connection, Database
from regulars.postgres.groups import view_group
from regulars.postgres.notes import compaction
from regulars.postgres.notes.shelves import current_notes
from regulars.services.notes.commits import Attempt
from regulars.services.notes.summarizing import Summarizers, names_in, notes_in_view
from regulars.tasks import paced

_MOST_LEAVERS = 8
_MANY_DOERS = 50  # Each doer of a shared deed gets a note.


class Drafter:
    def __init__(self, database: Database, summarizers: Summarizers) -> None:
        self._database, self._summarizers = database, summarizers

    async def draft(self, attempts: Sequence[Attempt], by_hand: bool) -> None:
        """Set the `draft` of each. A model gets one attempt at a time."""
        summarizers = self._summarizers
        if summarizers.chosen.uses_model:
            (attempt,) = attempts
            try:
                return await self._draft_by_model(attempt, by_hand)
            except SummarizerError as error:
                if (
                    not error.hopeless
                    and max(attempt.claim.failing_s, summarizers.breaker.open_s) < summarizers.fallback_s
                ):
                    raise
                attempt.report.fallback = str(error)
        return await self._draft_by(summarizers.builtin, attempts)

    async def _draft_by_model(self, attempt: Attempt, by_hand: bool) -> None:
        breaker, (game, npc, *_) = self._summarizers.breaker, attempt.claim.lease
        async with self._database.connection() as connection:
            if not await self._summarizers.has_budget(connection, game):
                raise SummarizerError("Today's tokens are spent (REGULARS_SUMMARIZER_DAILY_TOKENS).", hopeless=True)
        if not (by_hand or breaker.allows()):
            raise SummarizerError("The model's service is down, and is being left to rest.")
        try:
            await self._draft_by(self._summarizers.chosen, [attempt], attempt.claim.failures)
        except SummarizerError as error:
            if error.outage:
                breaker.failed(error.wait_s)
            else:
                breaker.succeeded()
            raise
        # The exception's message could quote chat.
        except (TypeError, ValueError, LookupError, AttributeError) as error:
            raise SummarizerError(f"The model's answer could not be read ({type(error).__name__}).") from None
        finally:
            if attempt.meter.tokens:
                async with self._database.connection() as connection:
                    await compaction.spend(connection, game, npc, attempt.meter.tokens)
        if attempt.meter.calls:
            breaker.succeeded()

    async def _draft_by(self, summarizer: Summarizer, attempts: Sequence[Attempt], failures: int = 0) -> None:
        async with self._database.connection() as connection:
            windows = await _windows(connection, summarizer, attempts, failures)
        for attempt, window in zip(attempts, windows, strict=True):
            is_a_raid = sum(len(line.others) for line in window.lines) > _MANY_DOERS
            attempt.draft = draft = await paced(partial(Draft, window), slow=is_a_raid)
            attempt.report.summarizer = summarizer.name
            attempt.report.count_lines(window.lines)
            await summarizer.compact(draft, attempt.meter)
            made = len(draft.notes) + len(draft.dropped)
            if window.masks:
                draft.notes = await paced(partial(screened_once, draft.notes), slow=is_a_raid)
            attempt.report.notes_dropped = made - len(draft.notes)


async def _windows(
    connection: Connection, summarizer: Summarizer, attempts: Sequence[Attempt], failures: int
) -> list[Window]:
    game, bare, windows = attempts[0].claim.lease.game, [], []
    for attempt in attempts:
        lines = next_window(attempt.read.lines, summarizer, failures)
        before = lines_before(lines, attempt.read.before)
        bare.append((attempt.claim.lease.npc, attempt.read.settings, lines, before))
    named = await names_in(connection, game, [(npc, own, [*before, *lines]) for npc, own, lines, before in bare])
    for (npc, settings, lines, before), names in zip(bare, named, strict=True):
        window = Window(npc, lines, names, before=before, masks=settings.personal_data == "mask")
        if summarizer.uses_model:
            left = await _just_left(connection, game, window)
            window = replace(window, names=names | left, left=list(left))
            notes = await current_notes(connection, game, npc, window.names)
            window = replace(window, known=notes_in_view(window, settings, notes))
        windows.append(window)
    return windows


async def _just_left(connection: Connection, game: str, window: Window) -> dict[str, str]:
    """Name those who left shortly before the window, since its lines may well be about them."""
    first = window.lines[0]
    leavers = (await view_group(connection, game, window.npc, first.server)).roster.leavers
    recent = (
        (each.left, id, each.name)
        for id, each in leavers.items()
        if each.name and id not in window.names and 0 <= first.at - each.left <= LONGEST_PAUSE_S
    )
    return {id: name for _, id, name in sorted(recent)[-_MOST_LEAVERS:]}
