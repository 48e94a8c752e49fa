"""Csmith's programs as kernels. Each lane has its own copy of the globals, and the host's checksum is the answer.

A program becomes a C++ class, whose members are its globals and its functions. Four variants differ in what the integer
globals start as, so that lanes diverge.
"""

from __future__ import annotations

import json
import re
import shutil
import tempfile
import zlib
from functools import partial
from pathlib import Path

from tools import CACHE, LLVM, TRIPLE, Command, Target, build_once, must, parallel, run, store

from .generated import FIRST_SEED

PROGRAMS = 320
VARIANTS = 4
LANES = 32
# A program that passes more edges on the host takes the emulator too long.
MOST_EDGES = 30_000
STAMP = f"{FIRST_SEED}-{zlib.crc32(Path(__file__).read_bytes())}"

OPTIONS = "--lang-cpp --no-argc --no-volatiles --max-funcs 8 --max-block-size 5"
OPTIONS += " --max-array-dim 2 --max-array-len-per-dim 5 --max-struct-fields 5"
COMPILE: Command = [LLVM / "clang++", "-w", "-Wno-c++11-narrowing", "-ffreestanding", "-fno-exceptions"]

HEADER = """
#include <limits.h>
#include <stdint.h>
#define NULL nullptr
#define STATIC static
#define FUNC_NAME(name) safe_##name
#define LOG_INDEX
#define LOG_EXEC
#define UNDEFINED(value) (value)
#define FLT_MAX 1
#define DBL_MAX 1
#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
#define ldexp __builtin_ldexp
#define ldexpf __builtin_ldexpf
#include "/usr/include/csmith/safe_math.h"
#define transparent_crc(value, name, verbose) (hash = (hash ^ (uint64_t)(value)) * 0x100000001b3)
#define printf(...) 0
"""
ENTRIES = f"""
#ifdef __AMDGCN__
extern "C" __attribute__((amdgpu_kernel)) void csmith(uint64_t __attribute__((address_space(1)))* out) {{
    unsigned lane = __builtin_amdgcn_workitem_id_x();
    out[lane] = Program().run(lane % {VARIANTS});
}}
#else
extern "C" long write(int, const void*, unsigned long);
extern "C" void _exit(int);
extern "C" __attribute__((no_sanitize("coverage"))) void __sanitizer_cov_trace_pc() {{
    static int edges;
    if (++edges > {VARIANTS * MOST_EDGES}) _exit(1);
}}
extern "C" int main() {{
    for (int variant = 0; variant < {VARIANTS}; variant++) {{
        uint64_t hash = Program().run(variant);
        write(1, &hash, 8);
    }}
    return 0;
}}
#endif
"""


def as_class(program: str) -> str:
    """Csmith's output, as a class with a method `run`."""
    _, types, variables, _, functions = re.split(r"^/\* --- [A-Z].* --- \*/$", program, flags=re.M)
    functions, main = re.split(r"^int main \(void\)$", functions, flags=re.M)
    integers = re.findall(r"^static u?int\d+_t (g_\d+) = ", variables, re.M)
    start = "".join(f"{name} ^= variant * {index % 7};" for index, name in enumerate(integers))
    main = re.sub(r"^ *(platform_main_\w+|crc32_gentab)\(.*$", "", main, flags=re.M)
    main = main.replace("return 0;", "return hash;")
    members = re.sub(r"^static ", "", variables + functions, flags=re.M)
    method = f"uint64_t run(int variant) {{ uint64_t hash = 0; {start} {main} }}"
    return f"{HEADER}{types}namespace {{\nstruct Program {{\n{members}\n{method}\n}};\n}}\n{ENTRIES}"


def write(folder: Path, seed: int) -> bool:
    """Writes a program for any target, unless it is not valid C++ or runs too long."""
    stem = folder / f"csmith-{seed}"
    with tempfile.TemporaryDirectory() as scratch:
        source, host, hashes = (Path(scratch, name) for name in ("program.cpp", "host", "hashes"))
        source.write_text(as_class(must(["csmith", "--seed", str(seed), *OPTIONS.split()], cwd=Path(scratch))))
        counted = ["-fsanitize-coverage=trace-pc", "-fno-sanitize-link-runtime", "-fuse-ld=lld", "-nostdlib++"]
        if run([*COMPILE, *counted, source, "-o", host]).returncode:
            return False
        if run(["sh", "-c", '"$0" > "$1"', host, hashes], timeout=5).returncode:
            return False
        device: Command = [*COMPILE, f"--target={TRIPLE}", "-nogpulib", "-O2", "-Xclang", "-disable-llvm-passes"]
        must([*device, "-c", "-emit-llvm", source, "-o", f"{stem}.pre"])
        must([LLVM / "opt", "-O2", "-S", f"{stem}.pre", "-o", f"{stem}.ll"])
        shutil.copy(source, f"{stem}.cpp")
        expected = hashes.read_bytes() * (LANES // VARIANTS)
    result = {"buffer": store(bytes(len(expected))), "expect": store(expected), "dtype": "uint64"}
    launch = {"kernel": "csmith", "global": [LANES], "local": [LANES], "args": [result]}
    Path(f"{stem}.json").write_text(json.dumps(launch, indent=1))
    return True


def build(folder: Path, _: Target) -> None:
    def write_all(shared: Path) -> None:
        seed, count = FIRST_SEED * 10 * PROGRAMS + 1, 0
        while count < PROGRAMS:
            seeds = range(seed, seed + PROGRAMS - count)
            count += sum(parallel(partial(write, shared), seeds))
            seed = seeds.stop

    for path in build_once(CACHE / "programs" / f"csmith-{STAMP}", write_all).glob("csmith-*"):
        shutil.copy(path, folder)
