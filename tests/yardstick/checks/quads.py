"""Whole-quad mode: random pixel shaders on `gcn shade`, as llc compiles them and as gcn does."""

from __future__ import annotations

import re
from pathlib import Path

from bench import Bench, Verdict
from corpus import Module
from tools import Command, Failed, must

# llc's code shows that the expected values, and the emulator, are right. But its strict.wqm may overwrite a register
# that an inactive lane still needs.
LLC_GOAL = 90.0


def execute(bench: Bench, module: Module, code: Path) -> None:
    for launch in module.launches:
        command: Command = [bench.gcn, "shade", code, *module.target.flags, *launch["arguments"]]
        # The target of an export of nothing depends on the processor.
        lines = re.sub(r"^export \w+", "export", must(command), flags=re.M).splitlines()
        if lines != launch["lines"]:
            wrong = next((pair for pair in zip(lines, launch["lines"]) if pair[0] != pair[1]), (lines, launch["lines"]))
            raise Failed(f"wrong results\n    {wrong[0]!s:.200}\n    expected {wrong[1]!s:.200}", command)


def check(bench: Bench) -> Verdict:
    modules = bench.modules("quads")
    theirs = bench.attempt(lambda module: execute(bench, module, module.reference), modules)
    if len(theirs.results) < theirs.total:
        print("those are of llc's code; any below are of gcn's")
    ours = bench.attempt(lambda module: execute(bench, module, bench.compile(module)), modules)
    holds = ours.percent >= bench.goal(100) and theirs.percent >= LLC_GOAL
    return Verdict(holds, f"gcn's code gives the expected values in {ours}, and llc's in {theirs}")
