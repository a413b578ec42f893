"""A real Luau VM."""

import functools
import importlib.machinery
import importlib.util
import os
from typing import Any

import pytest


@functools.cache
def _pluau() -> Any:
    """pluau's `__init__` needs Python 3.12, so its extension module is loaded by itself."""
    package = importlib.util.find_spec("pluau")
    if package is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("The Luau VM, pluau, has no wheels for Python 3.14 or for Windows on ARM. Use Python 3.13.")
    spec = importlib.machinery.PathFinder.find_spec("_pluau", package.submodule_search_locations)
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def new_vm() -> Any:
    return _pluau().Lua()
