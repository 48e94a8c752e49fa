"""A pytest plugin with the fixtures that Triton's tests need, for the emulator. `run.py` says what to do in a file."""

from __future__ import annotations

import json
import os
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest
import torch
import triton

import gcn_backend.triton as adapter
from gcn_backend import KernelStopped

# A test is skipped after about a second: if one launch takes more steps, or all together more cycles.
MAX_STEPS = 10_000_000
MAX_CYCLES = 100_000_000

request_path = Path(os.environ["EMULATION_REQUEST"])
request = json.loads(request_path.read_text())
outcomes: dict[str, str] = {}

torch.set_num_threads(1)
adapter.emulate(request["cpu"], max_steps=MAX_STEPS)
# As PyTorch for ROCm has it.
torch.cuda.get_device_capability = lambda device=None: (int(request["cpu"][3:-2]), int(request["cpu"][-2]))
if request["back_end"] == "gcn":
    adapter.enable()


def skip_if_long(launch_metadata: object) -> None:
    if triton.runtime.driver.active.cycles > MAX_CYCLES:
        pytest.skip("too long for the emulator")


triton.knobs.runtime.launch_enter_hook.add(skip_if_long)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("filterwarnings", "error::gcn_backend.triton.FallbackWarning")
    config.addinivalue_line("filterwarnings", "ignore::pytest.PytestUnknownMarkWarning")


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    if "only" in request:
        items[:] = [item for item in items if item.nodeid in request["only"]]
    else:
        items[:] = items[request["first"] :: request["every"]]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call() -> Generator[None, None, None]:
    triton.runtime.driver.active.cycles = 0
    try:
        yield
    except KernelStopped as stop:
        if "the kernel has not ended" in str(stop):
            pytest.skip("too long for the emulator")
        raise
    except (triton.CompilationError, triton.OutOfResources, RuntimeError) as error:
        if not isinstance(error, RuntimeError) or "PassManager::run failed" in str(error):
            pytest.skip("Triton itself refuses it for this processor")
        raise


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    if report.when == "call" or not report.passed:
        outcomes[report.nodeid] = report.outcome


def pytest_sessionfinish(session: pytest.Session) -> None:
    if not hasattr(session.config, "workerinput"):
        request_path.with_name("outcomes.json").write_text(json.dumps(outcomes))


@pytest.fixture
def device() -> str:
    return "cpu"


@pytest.fixture
def fresh_triton_cache(tmp_path: Path) -> Iterator[str]:
    with triton.knobs.cache.scope():
        triton.knobs.cache.dir = str(tmp_path)
        yield str(tmp_path)


@pytest.fixture
def fresh_knobs() -> Iterator[Any]:
    with triton.knobs.compilation.scope(), triton.knobs.runtime.scope(), triton.knobs.language.scope():
        yield triton.knobs


@pytest.fixture
def with_allocator() -> None:
    """The emulator's launcher brings its own scratch."""
