"""`regulars chat`: a game server in the terminal."""

import secrets
import signal
import sys
import time
from dataclasses import dataclass, field
from typing import Annotated, Any
from uuid import uuid4

import typer

from regulars.cli.commands import Cli, Commands
from regulars.cli.common import DataDir, Game, Npc, checked, id_option, printable, say
from regulars.errors import Problem
from regulars.memory.events import Event
from regulars.memory.voice.interfaces import Skipped
from regulars.memory.voice.speech import name_of
from regulars.postgres.groups import find_people
from regulars.services.keys import DEFAULT_GAME
from regulars.services.npcs import read_settings
from regulars.services.replies.turns import Cue
from regulars.services.runtime import Runtime
from regulars.wire.body import clean_text
from regulars.wire.events import read_event
from regulars.wire.fields import label, participant_id

TEST_PLAYER = "-1"  # As in a Studio test, so that it is no real player's.
HELP = """\
/as ID [NAME]   Speak as another player, who joins those already here
/leave          Walk away
/whisper TEXT   Say something in private
/greet          Ask for a greeting
/context        Show what the NPC is told
/quit           End the chat"""

app = Commands()


@app.command()
def chat(
    npc: Npc,
    player: Annotated[
        str, typer.Option("--as", metavar="ID", parser=checked(participant_id), help="The UserId to speak as.")
    ] = TEST_PLAYER,
    name: Annotated[str | None, typer.Option(parser=checked(label), help="That player's name.")] = None,
    server: Annotated[str | None, id_option("ID", "Join this server, not a new one.")] = None,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
) -> None:
    """Talk to an NPC as any player. It remembers this as it would a talk in the game.

    Example: regulars chat goldie --as 101 --name Kaiden
    """

    async def work(runtime: Runtime) -> None:
        visit = ChatSession(runtime, game, npc, server or f"terminal-{secrets.token_hex(4)}")
        await visit.begin(player, name)
        try:
            while (typed := _read(f"{visit.speaker['name']}> ")) not in (None, "/quit", "/exit"):
                try:
                    await visit.take(typed or "")
                except Problem as problem:
                    say(f"({problem.message})")
        finally:
            await visit.end(close_server=server is None)

    Cli(game=game, data_dir=data_dir).run(work)


@dataclass(slots=True)
class ChatSession:
    runtime: Runtime
    game: str
    npc: str
    server: str
    npc_name: str = ""
    speaker: dict[str, str] = field(default_factory=dict)
    present: dict[str, dict[str, str]] = field(default_factory=dict)
    visited: set[str] = field(default_factory=set)

    async def begin(self, player: str, name: str | None) -> None:
        settings = await self.runtime.database.call(read_settings, self.game, self.npc)
        try:
            self.runtime.voices.replies.speakers.choose(settings, self.server)
        except Skipped as skipped:
            raise Problem(skipped.reason, str(skipped)) from None
        self.npc_name = name_of(self.npc, settings)
        await self._become(player, name)
        say(f"You are talking to {self.npc_name}, an AI character. Type /help for commands, or /quit.")

    async def take(self, typed: str) -> None:
        command, _, rest = typed.partition(" ")
        if command == "/as" and rest:
            player, _, name = rest.strip().partition(" ")
            await self._become(player, name.strip())
        elif command == "/leave":
            self.present.pop(self.speaker["id"], None)
            await self._post(self._event("leave"))
        elif command == "/whisper" and rest:
            await self._say(rest, private_to=self.speaker["id"])
        elif command == "/greet":
            await self._step_up()
            await self._hear(Cue(uuid4().hex, self.speaker["id"], is_greeting=True))
        elif command == "/context":
            await self._post()
            say((await self.runtime.recall.contexts.for_group(self.game, self.npc, self.server)).text)
        elif command.startswith("/"):
            say(HELP)
        elif typed:
            await self._say(typed)

    async def end(self, close_server: bool) -> None:
        quits = [self._event("quit", who={"id": player}) for player in sorted(self.visited)]
        await self.runtime.ingest.apply(self.game, self.server, [self._event("shutdown")] if close_server else quits)

    async def _become(self, player: str, name: str | None) -> None:
        player = self._event("enter", who={"id": player, "name": name}).who.id
        known = (await self.runtime.database.call(find_people, self.game, self.npc, [player])).get(player)
        self.speaker = {"id": player, "name": name or (known.name if known else "Visitor")}
        await self._step_up()

    async def _step_up(self, *events: Event) -> None:
        self.present[self.speaker["id"]] = self.speaker
        self.visited.add(self.speaker["id"])
        await self._post(*events)

    async def _say(self, text: str, **fields: str) -> None:
        line_id = uuid4().hex
        await self._step_up(self._event("chat", id=line_id, text=text, **fields))
        await self._hear(Cue(line_id, self.speaker["id"]))

    async def _hear(self, cue: Cue) -> None:
        pieces: list[str] = []

        def show(piece: str) -> None:
            print(printable(piece if pieces else f"{self.npc_name}: {piece}"), end="", flush=True)
            pieces.append(piece)

        replies = self.runtime.voices.replies
        await self.runtime.voices.load()  # Before the deadline starts.
        reply = await replies.answer(self.game, self.npc, self.server, cue, replies.deadline(), show)
        if pieces:
            say(" (in private)" if reply.private else "")
        if reply.text is None:
            say(f"(No reply, {reply.skipped}: {reply.detail})")
        elif reply.text.split() != "".join(pieces).split():
            say(f"(Players would see: {reply.text})")

    async def _post(self, *events: Event) -> None:
        """Post events, entering everyone again first.

        No heartbeat is sent while you type, so the group may have dissolved.
        """
        at = events[0].at if events else time.time()
        entries = [self._event("enter", who=who, at=at) for who in self.present.values()]
        await self.runtime.ingest.apply(self.game, self.server, [*entries, *events])

    def _event(self, kind: str, **fields: Any) -> Event:
        return read_event({"type": kind, "npc_id": self.npc, "who": self.speaker} | fields, time.time())


def _read(prompt: str) -> str | None:
    """Read a line, or return None at Ctrl-C or the end of input.

    The event loop's own handler would not interrupt the wait.
    """
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return clean_text(input(printable(prompt) if sys.stdin.isatty() else "")).lstrip("\ufeff").strip()
    except (EOFError, KeyboardInterrupt):
        return None
    except UnicodeDecodeError:
        raise Problem("bad_input", "The input is not in this terminal's encoding. Save it as UTF-8.") from None
    finally:
        signal.signal(signal.SIGINT, handler)
