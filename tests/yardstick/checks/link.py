"""The calling convention: gcn compiles one side of each call, llc the other, and ld.lld links them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from bench import Bench, Verdict
from tools import LLVM, Failed, Target, must

KERNELS = Path(__file__).resolve().parents[3] / "backend/gcn/tests/kernels"
SIDES = {"kernel": ["--func=k"], "callees": ["--delete", "--func=k"]}


@dataclass(frozen=True)
class Case:
    test: Path
    target: Target
    ours: str

    @property
    def name(self) -> str:
        return f"{self.target.name}/{self.test.stem}/{self.ours}"


def check(bench: Bench) -> Verdict:
    def link_and_run(case: Case) -> None:
        folder = bench.folder()
        for side, choice in SIDES.items():
            ir, output = folder / f"{side}.ll", folder / f"{side}.o"
            must([LLVM / "llvm-extract", "-S", *choice, case.test, "-o", ir])
            compiler = bench.compiler(case.target) if side == case.ours else case.target.llc("-O2")
            must([*compiler, "--filetype=obj", ir, "-o", output])
        linked = folder / "linked.hsaco"
        must([LLVM / "ld.lld", "-shared", *(folder / f"{side}.o" for side in SIDES), "-o", linked])
        text = case.test.read_text()
        launch, expected = re.findall(r"%everywhere (.*)", text)[0], re.findall(r"CHECK: (:[-\d,]+)", text)[0]
        printed = must([bench.gcn, "run", linked, *launch.split()]).strip()
        if not printed.endswith(expected):
            raise Failed(f"{printed}, not {expected}")

    tests = [test for test in sorted(KERNELS.rglob("*.ll")) if calls_a_function(test.read_text())]
    cases = [Case(test, target, side) for target in bench.targets for test in tests for side in SIDES]
    tally = bench.attempt(link_and_run, bench.pick(cases))
    return Verdict(tally.percent >= bench.goal(100), f"{tally} of linked kernels are right")


def calls_a_function(text: str) -> bool:
    return "%everywhere" in text and "@k(" in text and len(re.findall(r"^define ", text, re.MULTILINE)) > 1
