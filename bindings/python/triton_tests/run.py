"""Runs Triton's own tests on the emulator. Any that passes with Triton's back end must pass with gcn.

It needs the wheel, Triton, PyTorch, SciPy, pytest and pytest-xdist.
"""

from __future__ import annotations

import argparse
import collections
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def run_pytest(tests: Path, cpu: str, back_end: str, words: str, chosen: dict[str, object]) -> dict[str, str]:
    """The outcome of each test."""
    with tempfile.TemporaryDirectory() as folder:
        request = Path(folder, "request.json")
        request.write_text(json.dumps({"cpu": cpu, "back_end": back_end, **chosen}))
        search_path = os.pathsep.join([str(Path(__file__).resolve().parent), os.environ.get("PYTHONPATH", "")])
        variables = {"PYTHONPATH": search_path, "TRITON_CACHE_DIR": folder, "EMULATION_REQUEST": str(request)}
        flags = ["-p", "emulation", "-p", "no:cacheprovider", "-n", "auto", "--max-worker-restart", "100", "-q"]
        with (tests / f"{cpu}-{back_end}.log").open("w") as log:
            command = [sys.executable, "-m", "pytest", "--rootdir", ".", "--tb", "short", "-k", words, *flags]
            subprocess.run(command, cwd=tests, env=os.environ | variables, stdout=log, stderr=log)
        outcomes: dict[str, str] = json.loads(request.with_name("outcomes.json").read_text())
        return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", type=Path, help="python/test/unit/language of Triton's source; logs are written there")
    parser.add_argument("--cpu", default="gfx942,gfx950,gfx1100,gfx1201", help="the processors, with commas")
    parser.add_argument("--every", type=int, default=1, help="take every n-th test, and other ones on each processor")
    parser.add_argument("-k", default="", metavar="WORDS", help="only the tests that match, as for pytest")
    arguments = parser.parse_args()

    passed = 0
    wrong = []
    for index, cpu in enumerate(arguments.cpu.split(",")):
        sample: dict[str, object] = {"every": arguments.every, "first": index % arguments.every}
        ours = run_pytest(arguments.tests, cpu, "gcn", arguments.k, sample)
        failed = [test for test, outcome in ours.items() if outcome == "failed"]
        theirs = run_pytest(arguments.tests, cpu, "llvm", "", {"only": failed}) if failed else {}
        wrong += [f"{cpu} {test}" for test in failed if theirs.get(test) == "passed"]
        counts = collections.Counter(ours.values())
        passed += counts["passed"]
        print(f"{cpu}: {counts['passed']} pass, {counts['skipped']} are skipped, {len(failed)} fail", flush=True)
    print(*wrong, f"{passed} pass with gcn, and {len(wrong)} only with LLVM", sep="\n")
    return 1 if wrong or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
