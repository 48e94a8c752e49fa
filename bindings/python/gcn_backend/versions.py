"""Refuses the versions of a front end that its adapter was not tested with."""

from __future__ import annotations

import importlib
import importlib.metadata
import re


def require(package: str, first: tuple[int, int], last: tuple[int, int]) -> None:
    """Raises `ImportError` unless the major and the minor version are within the two."""
    # PyTorch ships Triton under other names, so the module's own word comes first.
    version = getattr(importlib.import_module(package), "__version__", None) or importlib.metadata.version(package)
    if not first <= tuple(map(int, re.findall(r"\d+", version)[:2])) <= last:
        wanted = " to ".join(f"{major}.{minor}" for major, minor in sorted({first, last}))
        raise ImportError(f"gcn supports {package} {wanted}, and this is {version}")
