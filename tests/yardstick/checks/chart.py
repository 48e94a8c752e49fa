"""Draws compile time against the size of the module, for gcn and llc."""

from __future__ import annotations

import re
from pathlib import Path

from bench import Bench, Verdict
from checks import speed

CHART = Path("docs/compile-time.svg")
# In printed IR, only an instruction's line starts with exactly two spaces.
INSTRUCTION = re.compile(r"^  [%a-z]", re.MULTILINE)


def draw(bench: Bench) -> Verdict:
    # The import takes most of a second, which the other commands need not pay.
    import matplotlib.pyplot as plt

    modules = bench.modules("apps", "jit", "images")
    sizes = [len(INSTRUCTION.findall(module.ir.read_text())) for module in modules]
    timings = [speed.measure(bench, module.name, module.target, module.ir, runs=2) for module in modules]

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": ""})
    figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")
    axes.loglog(sizes, [1e3 * timing.llc for timing in timings], "x", markersize=4, label="llc")
    axes.loglog(sizes, [1e3 * timing.gcn for timing in timings], ".", label="gcn")
    axes.set(xlabel="IR instructions in the module", ylabel="CPU time of the process (ms)")
    axes.grid(alpha=0.3)
    axes.legend(title=", ".join(target.name for target in bench.targets))
    figure.savefig(CHART, metadata={"Date": None, "Creator": None})
    return Verdict(True, f"{CHART} shows {len(modules)} modules")
