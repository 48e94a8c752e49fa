"""The emulator as Triton's device. It needs PyTorch."""

import subprocess
import sys

import pytest
import triton
import triton.language as tl

import gcn_backend as gcn
import gcn_backend.triton as adapter

torch = pytest.importorskip("torch")


@pytest.fixture(autouse=True, params=["gfx942", "gfx1100"])
def device(request, tmp_path):
    with triton.knobs.cache.scope():
        triton.knobs.cache.dir = str(tmp_path)
        adapter.emulate(request.param)
        adapter.enable()
        yield
        adapter.disable()


@triton.jit
def scale(source, target, factor, BLOCK: tl.constexpr):
    at = tl.arange(0, BLOCK)
    tl.store(target + at, tl.load(source + at) * factor)


def test_views_share_their_storage():
    whole = torch.arange(128.0)
    scale[(1,)](whole[:64], whole[64:], 2.0, 64)
    assert torch.equal(whole[64:], 2 * torch.arange(64.0))


def test_an_access_past_a_tensor_is_stopped():
    with pytest.raises(gcn.KernelStopped, match="argument 1.*which has 160 bytes"):
        scale[(1,)](torch.zeros(64), torch.zeros(40), 2.0, 64)


def test_prints_and_failed_assertions_show_their_text(capfd):
    @triton.jit(debug=True)
    def check(source):
        value = tl.load(source)
        tl.device_print("value", value)
        tl.device_assert(value > 0, "not positive")

    with pytest.raises(gcn.KernelStopped, match="trap"):
        check[(1,)](torch.tensor([-2.5]), num_warps=1)
    output = capfd.readouterr()
    assert "value: -2.500000" in output.out and "not positive" in output.out + output.err


def test_the_autotuner_goes_by_modelled_cycles():
    @triton.autotune([triton.Config({"TURNS": turns}) for turns in (20, 1, 5)], key=[])
    @triton.jit
    def count(target, TURNS: tl.constexpr):
        for _ in range(TURNS):
            tl.atomic_add(target, 1)

    count[(1,)](torch.zeros(1, dtype=torch.int32))
    assert count.best_config.kwargs == {"TURNS": 1}


def test_the_self_check_passes(request):
    cpu = request.node.callspec.params["device"]
    done = subprocess.run([sys.executable, "-m", "gcn_backend.selfcheck", "--emulate", cpu], capture_output=True)
    assert done.returncode == 0 and b"kernels give LLVM's results" in done.stdout, done.stdout + done.stderr
