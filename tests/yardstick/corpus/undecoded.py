"""The instructions of gfx7, for which LLVM has an assembler but no disassembler to probe."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

MANUAL = Path("/usr/share/doc/llvm-22-doc/html/_sources/AMDGPU/AMDGPUAsmGFX7.rst.txt")
# With fewer lines of its own, a mnemonic is also tried with those of its kin.
FEW = 8
# What stands in gfx8's lines, and what only gfx7 can have in its place.
VARIATIONS = [(r"idxen offen", "addr64"), (r"\bexec\b", "s[102:103]"), (r"^(s\[?\d.*), 0x\w+$", r"\1, 0x80000004")]
# The bytes of an image instruction do not tell the size of its address. A disassembler prints the least.
ADDRESS = re.compile(r"^([^,]+), v\[(\d+):(\d+)\]")


def stem(mnemonic: str) -> str:
    return re.sub(r"_e(32|64)$", "", mnemonic)


def kinship(mnemonic: str) -> tuple[str, str]:
    """The family and the type. Instructions that share them mostly take the same operands."""
    words = mnemonic.split("_")
    is_typed = re.fullmatch(r"[a-z]\d+", words[-1])
    return words[0], words[-1][1:] if is_typed else ""


def with_shorter_addresses(operands: str) -> Iterator[str]:
    if found := ADDRESS.match(operands):
        for last in range(int(found[2]), int(found[3])):
            yield f"{found[1]}, v[{found[2]}:{last}]{operands[found.end():]}"


def candidates(donors: Iterable[str]) -> Iterator[list[str]]:
    """For each mnemonic in LLVM's manual or in `donors`, lines with the operands that it or its kin have there."""
    own: defaultdict[str, set[str]] = defaultdict(set)
    of_kin: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for line in donors:
        mnemonic, _, operands = line.partition(" ")
        if not mnemonic.endswith(("_sdwa", "_dpp")):
            for text in (operands, *(re.sub(old, new, operands) for old, new in VARIATIONS)):
                own[stem(mnemonic)].add(text)
                of_kin[kinship(stem(mnemonic))].setdefault(re.sub(r"\d+", "#", text), text)
    for name in sorted({stem(name) for name in re.findall(r"^    ([a-z]\w+)", MANUAL.read_text(), re.M)} | set(own)):
        texts = own[name.replace("v_cmps", "v_cmp")]
        if len(texts) < FEW:
            texts = texts | set(of_kin[kinship(name)].values())
        if name.startswith("image_"):
            texts = texts | {shorter for text in texts for shorter in with_shorter_addresses(text)}
        suffixes = ("", "_e64") if name.startswith("v_") else ("",)
        yield [f"{name}{suffix} {text}" for suffix in suffixes for text in sorted(texts)]
