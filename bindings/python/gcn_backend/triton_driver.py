"""The emulator as a device of Triton's. `gcn_backend.triton.emulate` installs it."""

from __future__ import annotations

import ctypes
import struct
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from triton.backends.amd.driver import ty_to_cpp
from triton.backends.compiler import GPUTarget
from triton.backends.driver import DriverBase
from triton.runtime import driver

from . import Pointer, _native, run

if TYPE_CHECKING:
    from .emulator import Argument

# Few, so that kernels which start a program for each compute unit stay quick.
_COMPUTE_UNITS = 4
_CYCLES_PER_MILLISECOND = 2e6
_FLOATS = {"fp16": "float16", "fp32": "float32", "f32": "float32", "fp64": "float64"}


class EmulatorDriver(DriverBase):  # type: ignore[misc]
    """One device, whose memory is the host's and whose launches end before they return."""

    def __init__(self, cpu: str, max_steps: int | None) -> None:
        self.utils = _Device(cpu)
        self.max_steps = max_steps
        self.launcher_cls = _Launcher
        # The modelled cycles of all launches so far.
        self.cycles = 0

    @classmethod
    def is_active(cls) -> bool:
        return False

    def map_python_to_cpp_type(self, ty: str) -> str:
        return str(ty_to_cpp(ty))

    def get_current_target(self) -> Any:
        return GPUTarget("hip", self.utils.cpu, self.utils.wave_size)

    def get_current_device(self) -> int:
        return 0

    def set_current_device(self, device: int) -> None:
        if device != 0:
            raise ValueError(f"the emulator is device 0, and there is no device {device}")

    def get_current_stream(self, device: int | None = None) -> int:
        return 0

    def get_active_torch_device(self) -> Any:
        import torch

        return torch.device("cpu")

    def get_device_interface(self) -> type[_Timers]:
        return _Timers

    def get_empty_cache_for_benchmark(self) -> None:
        """No cache is modelled."""

    def clear_cache(self, cache: None) -> None:
        """No cache is modelled."""

    def get_benchmarker(self) -> Callable[..., float | list[float]]:
        """The autotuner runs each configuration once, and gets its modelled cycles as a time."""

        def benchmark(call: Callable[[], object], quantiles: Sequence[float] = (), **_: object) -> float | list[float]:
            before = self.cycles
            call()
            milliseconds = (self.cycles - before) / _CYCLES_PER_MILLISECOND
            return [milliseconds] * len(quantiles) if quantiles else milliseconds

        return benchmark


class _Timers:
    """What `triton.testing.do_bench` uses of `torch.cuda`. It times the emulator."""

    @staticmethod
    def synchronize() -> None:
        """Every launch has ended already."""

    class Event:
        def __init__(self, enable_timing: bool = False) -> None:
            self.seconds = 0.0

        def record(self) -> None:
            self.seconds = time.perf_counter()

        def elapsed_time(self, later: _Timers.Event) -> float:
            return 1000 * (later.seconds - self.seconds)


class _Device:
    """What Triton asks of a driver's `utils`."""

    def __init__(self, cpu: str) -> None:
        self.cpu = cpu
        self.wave_size, self.lds_bytes, self.max_group_size = _native.processor(cpu)

    def get_device_properties(self, device: int) -> dict[str, object]:
        return {
            "arch": self.cpu,
            "warpSize": self.wave_size,
            "max_shared_mem": self.lds_bytes,
            "multiprocessor_count": _COMPUTE_UNITS,
            "cooperativeLaunch": False,
        }

    def load_binary(self, name: str, code: bytes, lds: int, device: int) -> tuple[None, object, int, int, int]:
        """There is no module to unload. The function is what the launcher gets back."""
        vgprs, scratch_bytes = _native.resources(code, name)
        return None, (name, code), vgprs, scratch_bytes // 4, self.max_group_size


class _Launcher:
    """Runs one compiled kernel."""

    def __init__(self, source: Any, metadata: Any) -> None:
        if getattr(metadata, "launch_cooperative_grid", False):
            raise NotImplementedError("the emulator runs one program after another, so it has no cooperative launch")
        self.types = tuple(source.signature.values())
        self.metadata = metadata

    def __call__(self, x: int, y: int, z: int, stream: int, function: tuple[str, bytes], *rest: Any) -> None:
        _, launch_metadata, enter_hook, exit_hook, *values = rest
        if enter_hook is not None:
            enter_hook(launch_metadata)
        if x * y * z:
            name, code = function
            arguments = _arguments(list(_flatten(self.types, values)))
            for kind in ("global", "profile"):
                size = getattr(self.metadata, f"{kind}_scratch_size", 0)
                arguments.append(np.zeros(x * y * z * size, np.uint8) if size else None)
            threads = self.metadata.num_warps * self.metadata.warp_size
            stats = run(
                code,
                arguments,
                (x * threads, y, z),
                threads,
                kernel=name,
                dynamic_lds=self.metadata.shared,
                max_steps=driver.active.max_steps,
            )
            driver.active.cycles += stats.cycles
        if exit_hook is not None:
            exit_hook(launch_metadata)


def _flatten(ty: Any, value: Any) -> Iterator[tuple[str, Any]]:
    """The type and value of each argument of the machine code."""
    if isinstance(ty, tuple):
        for part in zip(ty, value, strict=True):
            yield from _flatten(*part)
    elif ty.startswith("tensordesc"):
        yield "*", value.base
        yield from (("i64", number) for number in (*value.shape, *value.strides))
        yield "i1", value.padding == "nan"
        if hasattr(value, "round_f32_to_tf32"):
            yield "i1", value.round_f32_to_tf32
        yield from (("i32", size) for size in value.shape)
        yield from (("i64", stride) for stride in value.strides)
    elif ty != "constexpr":
        yield ty, value


def _arguments(flat: list[tuple[str, Any]]) -> list[Argument]:
    """A tensor may reach its whole storage, and no further. Storages that overlap become one."""
    tensors = [value for ty, value in flat if ty.startswith("*") and hasattr(value, "data_ptr")]
    spans: list[list[int]] = []
    for start, end in sorted(map(_storage, tensors)):
        if spans and start < spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], end)
        elif start < end:
            spans.append([start, end])
    memory = {start: _view(start, end) for start, end in spans}

    def pointer(value: Any) -> Pointer | None:
        address = value.data_ptr() if hasattr(value, "data_ptr") else value
        if not address:
            return None
        for start, end in reversed(spans):
            if start <= address <= end:
                return Pointer(memory[start], address - start)
        raise ValueError(f"the address {address:#x} is in none of the launch's tensors, which are all the memory")

    return [pointer(value) if ty.startswith("*") else _scalar(ty, value) for ty, value in flat]


def _view(start: int, end: int) -> Any:
    return np.ctypeslib.as_array((ctypes.c_uint8 * (end - start)).from_address(start))


def _storage(tensor: Any) -> tuple[int, int]:
    # `triton.reinterpret` wraps a tensor.
    while not hasattr(tensor, "untyped_storage"):
        tensor = tensor.base
    storage = tensor.untyped_storage()
    if storage.device.type != "cpu":
        raise ValueError(f"the emulator takes tensors on the CPU, and this one is on {storage.device}")
    return storage.data_ptr(), storage.data_ptr() + storage.nbytes()


def _scalar(ty: str, value: Any) -> bytes:
    with np.errstate(over="ignore"):
        if ty in _FLOATS:
            return np.array(value, _FLOATS[ty]).tobytes()
        if ty == "bf16":
            # Triton's own launcher truncates too.
            return struct.pack("<f", np.float32(value))[2:]
    size = max(int(ty[1:]) // 8, 1)
    return (int(value) % (1 << 8 * size)).to_bytes(size, "little")
