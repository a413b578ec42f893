"""How a command is declared, and how it reaches the service's code."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import update_wrapper
from inspect import Signature, signature
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import typer
from typer.core import TyperGroup

from regulars.bootstrap import open_runtime
from regulars.cli.common import AsJson, DataDir, Game, print_json, run_loop, say, warn
from regulars.errors import Problem
from regulars.postgres.database import Database
from regulars.postgres.embedded import Embedded
from regulars.postgres.idling import notify
from regulars.services.keys import DEFAULT_GAME, require_game
from regulars.services.npcs import require_npc
from regulars.services.runtime import Runtime
from regulars.settings import load_settings

_Given = ParamSpec("_Given")
_Result = TypeVar("_Result")


@dataclass(frozen=True, slots=True)
class Cli:
    """The options that commands share. A command whose first parameter is `cli` takes all three."""

    as_json: bool = False
    game: str = DEFAULT_GAME
    data_dir: Path | None = None
    required_npc: str | None = None

    def needing(self, npc: str | None) -> Self:
        """Refuse to run unless this NPC exists."""
        return replace(self, required_npc=npc)

    def run(
        self,
        work: Callable[Concatenate[Runtime, _Given], Awaitable[_Result]],
        /,
        *args: _Given.args,
        **kwargs: _Given.kwargs,
    ) -> _Result:
        """Do `work` on the database itself, whether or not the service is running. The game must exist."""
        settings = load_settings(self.data_dir)
        if not settings.database_url and not (embedded := Embedded(settings.data_dir)).cluster.exists():
            warn(f"{embedded.folder} holds no database yet, so an empty one is made there.")

        async def main() -> _Result:
            async with open_runtime(settings) as runtime:
                await require_game(runtime.database, self.game)
                if self.required_npc is not None:
                    await require_npc(runtime.database, self.game, self.required_npc)
                result = await work(runtime, *args, **kwargs)
                with suppress(Problem):
                    await notify(runtime.database)  # The command may have left work for a worker that is idle.
                return result

        return run_loop(main())

    def call(
        self,
        service: Callable[Concatenate[Database, str, _Given], Awaitable[_Result]],
        /,
        *args: _Given.args,
        **kwargs: _Given.kwargs,
    ) -> _Result:
        """Run a service whose first parameters are the database and the game."""
        return self.run(lambda runtime: service(runtime.database, self.game, *args, **kwargs))

    def show(self, result: object, *texts: str) -> None:
        """Print the result as JSON for a script, or else the texts for a person."""
        print_json(result) if self.as_json else say("\n".join(texts))


class Commands(typer.Typer):
    def command(self, *args: Any, **options: Any) -> Callable[[Callable[..., None]], Any]:
        register = super().command(*args, **options)
        return lambda function: register(_with_shared_options(function))

    def group(self, name: str, help: str) -> "Commands":
        """Add a group of commands. `regulars NAME` alone runs the group's first command."""
        group = Commands(
            cls=_FirstByDefault, help=f"{help}\n\nAlone, it runs the first command below. Each has a --help of its own."
        )
        self.add_typer(group, name=name)
        return group


class _FirstByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        named = bool(args) and (args[0] in self.commands or args[0] in ctx.help_option_names)
        return super().parse_args(ctx, args if named else [next(iter(self.commands)), *args])


def _with_shared_options(function: Callable[..., None]) -> Callable[..., None]:
    """Replace the parameter `cli` by its options in the function's signature, which is what Typer reads."""
    first, *own = signature(function).parameters.values()
    if first.name != "cli":
        return function

    def command(*, as_json: AsJson = False, game: Game = DEFAULT_GAME, data_dir: DataDir = None, **given: Any) -> None:
        function(Cli(as_json, game, data_dir), **given)

    *shared, _ = signature(command).parameters.values()
    annotations = {each.name: each.annotation for each in (*own, *shared)}
    update_wrapper(command, function).__dict__["__signature__"] = Signature([*own, *shared])
    command.__annotations__ = annotations
    return command
