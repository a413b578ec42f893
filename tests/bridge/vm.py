"""A real Luau VM."""

import functools
import importlib.machinery
import importlib.util
from typing import Any


@functools.cache
def _pluau() -> Any:
    """pluau's `__init__` needs Python 3.12, so its extension module is loaded by itself."""
    package = importlib.util.find_spec("pluau")
    if package is None:
        raise ModuleNotFoundError("The Luau VM is missing: pip install pluau==0.1.2")
    spec = importlib.machinery.PathFinder.find_spec("_pluau", package.submodule_search_locations)
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def new_vm() -> Any:
    return _pluau().Lua()
