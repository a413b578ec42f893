"""Shows the demo's story in the terminal."""

from textwrap import indent

from regulars.cli.common import say
from regulars.services.admin import demo
from regulars.services.runtime import Runtime


async def play_demo(runtime: Runtime) -> None:
    for passage in await demo.play(runtime):
        say(f"{passage.heading}:\n\n{indent(passage.text, '    ')}\n")
    say(
        "That was a game apart from yours. To see it, open the console and press 'Open the demo', or give a command\n"
        f"--game {demo.GAME}. Its own admin key, which stays the same, is:\n"
        f"    {await demo.admin_key(runtime)}\n"
    )
