"""Commands that show why an NPC said something, and what replies cost."""

from typing import Annotated

import typer

from regulars.cli.commands import Cli, Commands
from regulars.cli.common import LARGEST_ID, Npc, as_typed, number_argument, print_json, say
from regulars.cli.listing import Limit, fields, table, when
from regulars.postgres.replies.history import Grouping
from regulars.services.replies import history

app = Commands()

OnlyPlayer = Annotated[
    str | None, typer.Option("--player", parser=as_typed, metavar="ID", help="Only the replies to this UserId.")
]


@app.command(epilog="Example: regulars replies goldie 4812")
def replies(
    cli: Cli,
    npc: Npc,
    id: Annotated[int | None, number_argument("[ID]", "Show what this one rested on.")] = None,
    player: OnlyPlayer = None,
    before: Annotated[int | None, typer.Option(metavar="ID", min=1, max=LARGEST_ID, help="Only older ones.")] = None,
    limit: Limit = 20,
) -> None:
    """List an NPC's replies, newest first, or show why it gave one."""
    if id is not None:
        reply = cli.needing(npc).call(history.explain, npc, id)
        return print_json(reply) if cli.as_json else _print_reply(reply)
    page = cli.needing(npc).call(history.page, npc, limit=limit, before=before, participant=player)
    rows = [
        (each.id, when(each.at), each.who and each.who.name, _tokens(each), _asked(each), _outcome(each))
        for each in page.replies
    ]
    more = f"\nThere are more. Add: --before {page.next}" if page.next else ""
    return cli.show(page, table(("Id", "When (UTC)", "To", "Tokens", "Line", "Answer"), rows, "No replies.") + more)


@app.command(epilog="Example: regulars cost --by npc --days 30")
def cost(
    cli: Cli,
    by: Annotated[Grouping, typer.Option(help="What each row is of.")] = "day",
    days: Annotated[int, typer.Option(min=1, max=3660, metavar="N", help="Today and the days before, in UTC.")] = 7,
    npc: Annotated[str | None, typer.Option(parser=as_typed, metavar="ID", help="Only this NPC.")] = None,
    player: OnlyPlayer = None,
    limit: Limit = 100,
) -> None:
    """Show the replies and tokens of the last week, by day, NPC or player."""
    found = cli.needing(npc).call(history.totals, by=by, days=days, limit=limit, npc_id=npc, participant=player)
    rows = [_sums(" ".join(filter(None, (each.key or "(forgotten)", each.name))), each) for each in found.totals]
    first = {"day": "Day (UTC)", "npc": "NPC", "player": "Player"}[by]
    header = first, "Answered", "Skipped", "Tokens in", "From cache", "Tokens out", "Summarizer's tokens"
    cli.show(found, table(header, [*rows, _sums("All", found.total)] if rows else [], "Nothing was asked or spent."))


def _print_reply(reply: history.ExplainedReply) -> None:
    say(
        fields(
            {
                "When (UTC)": f"{when(reply.at)}, in {reply.duration_ms:,} ms",
                "To": reply.who and f"{reply.who.name} ({reply.who.id})",
                "Line": _asked(reply),
                "Answer": _outcome(reply),
                "Detail": reply.detail,
                "Voice": " ".join(filter(None, (reply.voice, reply.model))),
                "Tokens": f"{reply.input_tokens:,} in, {reply.cached_tokens:,} from cache, {reply.output_tokens:,} out",
            }
        )
    )
    say("")
    notes = [(each.id, each.kind, each.about and each.about.name, each.wording) for each in reply.context.notes]
    say(table(("Note", "Kind", "About", "Text"), notes, "Its context had no notes."))
    say("")
    lines = [(each.ref, when(each.at), each.who.name, each.text) for each in reply.context.lines]
    say(table(("Line", "When (UTC)", "Who", "Text"), lines, "Its context had no lines."))


def _asked(reply: history.ReplyView) -> str:
    return reply.line.text if reply.line else "(greeting)" if reply.greeting else "(erased or pruned)"


def _outcome(reply: history.ReplyView) -> str:
    if reply.skipped:
        return f"(skipped: {reply.skipped})"
    return " ".join(filter(None, (reply.text, *(f"[{each.name}]" for each in reply.actions)))) or "(erased or pruned)"


def _tokens(reply: history.ReplyView) -> int:
    return reply.input_tokens + reply.cached_tokens + reply.output_tokens


def _sums(label: str, total: history.Total) -> list[str]:
    tokens = total.input_tokens, total.cached_tokens, total.output_tokens, total.summarizer_tokens
    return [label, *(f"{each:,}" for each in (total.answered, total.skipped, *tokens))]
