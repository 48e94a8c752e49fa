"""Compiles Triton kernels with LLVM and with gcn, runs both on Triton's active device and compares the results."""

from __future__ import annotations

import argparse
import sys
import warnings

try:
    import torch

    from .. import triton as adapter
except ImportError as missing:
    sys.exit(f"error: the self-check needs PyTorch and Triton: {missing}")

from triton.runtime import driver

from .cases import Case, all_cases


def difference(case: Case) -> str | None:
    """What is wrong with gcn's results, if anything."""
    adapter.disable()
    expected = case.run()
    adapter.enable()
    with warnings.catch_warnings():
        warnings.simplefilter("error", adapter.FallbackWarning)
        try:
            found = case.run()
            torch.testing.assert_close(found, expected, rtol=case.tolerance, atol=case.tolerance, equal_nan=True)
        except Exception as error:
            return " ".join(str(error).split())
    return None


def main() -> int:
    parser = argparse.ArgumentParser("python -m gcn_backend.selfcheck", description=__doc__)
    parser.add_argument("--emulate", metavar="CPU", help="run on the emulator of this processor, such as gfx942")
    cpu = parser.parse_args().emulate
    try:
        if cpu:
            adapter.emulate(cpu)
        target = driver.active.get_current_target()
    except ValueError as error:
        parser.error(str(error))
    except RuntimeError:
        parser.error("Triton finds no GPU; try --emulate gfx942")
    if target.backend != "hip":
        parser.error("Triton's device is not an AMD GPU; try --emulate gfx942")

    cases = all_cases()
    failures = 0
    for case in cases:
        wrong = difference(case)
        failures += wrong is not None
        print(f"{case.name}: {wrong or 'the same'}", flush=True)
    device = f"the emulator of {cpu}" if cpu else target.arch
    print(f"{len(cases) - failures} of {len(cases)} kernels give LLVM's results on {device}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
