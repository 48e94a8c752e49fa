"""Patterns from TableGen files."""

from __future__ import annotations

import functools
import os
import warnings
from pathlib import Path

from . import _native


class Patterns:
    """The patterns of some TableGen files, each given as text or as a `pathlib.Path`.

    They are checked now, and stay in memory until the process ends, so load them once.
    """

    def __init__(self, *files: str | os.PathLike[str]) -> None:
        self._native = _native.Patterns([("patterns", file) if isinstance(file, str) else file for file in files])
        self.fingerprint = self._native.fingerprint()
        """Changes with the text of the files. It belongs in the key of a cache of compiled kernels."""
        for warning in self._native.warnings():
            warnings.warn(warning, stacklevel=2)


@functools.cache
def of_adapters() -> Patterns | None:
    """Those of the files that `GCN_PATTERNS` lists, in the manner of `PATH`. Worker processes see it too."""
    paths = [Path(name) for name in os.environ.get("GCN_PATTERNS", "").split(os.pathsep) if name]
    return Patterns(*paths) if paths else None


def cache_key() -> str:
    """Changes with all that an adapter's code depends on: the build and the patterns."""
    patterns = of_adapters()
    return f"{_native.FINGERPRINT}-{patterns.fingerprint}" if patterns else _native.FINGERPRINT
