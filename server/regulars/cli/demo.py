"""Shows the demo's story in the terminal."""

from textwrap import indent

from regulars.cli.common import say
from regulars.services.admin import demo
from regulars.services.runtime import Runtime


async def play_demo(runtime: Runtime) -> None:
    key = await demo.set_stage(runtime)
    async for beat in demo.story(runtime):
        say(f"{beat.heading}:\n\n{indent(beat.text, '    ')}\n")
    say(f"That was a game apart from yours. To see it, give a command --game {demo.GAME}, or the console this key:")
    say(f"    {key}\n")
