"""Packs the Luau bridge into a Roblox model (.rbxmx), laid out as Rojo would lay it out."""

from pathlib import Path
from xml.etree import ElementTree

from regulars import resources

SCRIPT_CLASSES = {".server.luau": "Script", ".client.luau": "LocalScript", ".luau": "ModuleScript"}


def model_xml(*examples: str) -> bytes:
    """Return the `Regulars` module, and beside it the example scripts of these names."""
    folder, root = resources.folder("roblox_bridge"), ElementTree.Element("roblox", version="4")
    module = _add_script(root, folder / "src" / "init.luau", "Regulars")
    for path in sorted((folder / "src").glob("*.luau"), key=lambda path: path.name):
        if path.name != "init.luau":
            _add_script(module, path)
    for name in examples:
        _add_script(root, folder / "example" / f"{name}.server.luau")
    for number, item in enumerate(root.iter("Item")):
        item.set("referent", f"RBX{number}")
    ElementTree.indent(root, "\t")
    # Studio tells the format by the first bytes, so there is no XML declaration.
    return ElementTree.tostring(root, encoding="unicode").encode() + b"\n"


def _add_script(parent: ElementTree.Element, path: Path, name: str | None = None) -> ElementTree.Element:
    suffix = "".join(path.suffixes)
    item = ElementTree.SubElement(parent, "Item", {"class": SCRIPT_CLASSES[suffix]})
    properties = ElementTree.SubElement(item, "Properties")
    ElementTree.SubElement(properties, "string", name="Name").text = name or path.name.removesuffix(suffix)
    ElementTree.SubElement(properties, "ProtectedString", name="Source").text = path.read_text(encoding="utf-8")
    return item
