"""What a second thread gains, and peak memory beside LLVM's, on large modules as text and as bitcode."""

from __future__ import annotations

import time
from dataclasses import dataclass
from pathlib import Path

from bench import Bench, Verdict
from checks.speed import peer
from corpus import Module
from tools import LLVM, Command, Failed, must, peak_bytes

GOAL = 1.7
MOST_MEMORY = 1 / 3
LARGE_BYTES = 2_500_000
RUNS = 9


@dataclass(frozen=True)
class Usage:
    gain: float
    memory_share: float


def wall_seconds(command: Command) -> float:
    start = time.perf_counter()
    must(command)
    return time.perf_counter() - start


def measure(bench: Bench, module: Module, source: Path, llvm_bytes: int) -> Usage:
    output = bench.scratch / "timed"
    commands = [bench.compiler(module.target, *module.flags, f"--threads={n}", source, "-o", output) for n in (1, 2)]
    rounds = [[wall_seconds(command) for command in commands] for _ in range(RUNS)]
    one, two = (min(times) for times in zip(*rounds, strict=True))
    peak = peak_bytes(commands[1])
    times = f"{one * 1e3:6.1f} ms -> {two * 1e3:6.1f} ms  {one / two:.2f}x"
    print(f"{module.name + source.suffix:52} {times}  {peak >> 20:4} MiB, LLVM {llvm_bytes >> 20} MiB")
    return Usage(one / two, peak / llvm_bytes)


def check(bench: Bench) -> Verdict:
    usages = []
    for module in bench.modules("hip"):
        if module.ir.stat().st_size < LARGE_BYTES:
            continue
        bitcode = bench.scratch / "module.bc"
        must([LLVM / "llvm-as", module.ir, "-o", bitcode])
        llvm_bytes = peak_bytes([*peer(bench, module), "-o", bench.scratch / "peer"])
        usages += [measure(bench, module, source, llvm_bytes) for source in (module.ir, bitcode)]
    if not usages:
        raise Failed("no module is large")
    goal = bench.goal(GOAL)
    gain = min(usage.gain for usage in usages)
    share = max(usage.memory_share for usage in usages)
    figures = f"two threads give {gain:.2f}x at least (goal {goal:g}x), in at most {share:.2f} of LLVM's memory"
    return Verdict(gain >= goal and share <= MOST_MEMORY, figures)
