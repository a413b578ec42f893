"""Who is near each NPC: the bridge's grid against checking all pairs, in one Luau VM.

Run `python -m benchmarks.bridge.grid`. Reading positions from the engine is the same either way, and is left out.
"""

from pathlib import Path
from typing import Any

from regulars import resources
from tests.bridge.vm import new_vm

# NPCs (and as many players), the map's width in studs, and whether the players crowd round a tenth of the NPCs.
WORLDS = [(100, 1000, False), (100, 1000, True), (1000, 1000, False), (1000, 1000, True)]

# `script.Parent.Grid` is just the name of a module here.
PRELUDE = "script = { Parent = setmetatable({}, { __index = function(_, name) return name end }) }"


def load(vm: Any, path: Path) -> list[Any]:
    return list(vm.load_chunk(path.read_text(encoding="utf-8"), f"={path.stem}").call())


def main() -> None:
    vm, sources = new_vm(), resources.folder("roblox_bridge") / "src"
    vm.load_chunk(PRELUDE).call()
    vm.globals().set("require", vm.create_function(lambda lua, args: load(lua, sources / f"{args[0]}.luau")))
    # As in Roblox, where it turns on the VM's fast paths.
    vm.sandbox(True)
    (measure,) = load(vm, Path(__file__).with_suffix(".luau"))
    print(f"{'NPCs + players':<16}{'players':<10}{'all pairs':>12}{'grid':>11}{'ratio':>8}{'whole update':>15}")
    for count, width, crowded in WORLDS:
        pairs, grid, update = (seconds * 1000 for seconds in measure.call(count, width, crowded))
        world = f"{f'{count} + {count}':<16}{'crowded' if crowded else 'spread':<10}"
        print(f"{world}{pairs:>9.2f} ms{grid:>8.2f} ms{pairs / grid:>7.1f}x{update:>12.2f} ms")


if __name__ == "__main__":
    main()
