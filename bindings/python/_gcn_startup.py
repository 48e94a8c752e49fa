"""Turns an adapter on when its front end is imported, if the environment asks for it.

`gcn_backend.pth` imports this as Python starts, in worker processes too. It stands outside the package so that a
process that never imports a front end does not load gcn.
"""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType


class _AfterImport(MetaPathFinder):
    """Imports the adapter of a package after the package. The adapter reads the environment itself."""

    def __init__(self, package: str) -> None:
        self.package, self.is_searching = package, False

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name != self.package or self.is_searching:
            return None
        self.is_searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self.is_searching = False
        if spec and spec.loader:
            spec.loader = _LoaderWithAdapter(spec.loader)
        return spec


class _LoaderWithAdapter(Loader):
    def __init__(self, loader: Loader) -> None:
        self.loader = loader

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        importlib.import_module(f"gcn_backend.{module.__name__}")


if os.environ.get("GCN_TRITON", "0") not in ("", "0"):
    sys.meta_path.insert(0, _AfterImport("triton"))
if "GCN" in os.environ.get("DEV", "").upper():
    sys.meta_path.insert(0, _AfterImport("tinygrad"))
