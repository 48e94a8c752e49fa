"""The text of gfx7's code, which LLVM cannot disassemble.

`gcn disasm` proposes the text of each instruction. It is believed only if llvm-mc turns it back into the same bytes.
"""

from __future__ import annotations

import tempfile
from pathlib import Path

from corpus.instructions import as_hex, assemble
from tools import Target, must

WORD = 4
# The program under test. `main` sets it.
gcn = Path()


def confirmed_lines(target: Target, code: bytes) -> dict[int, str]:
    """The text of each instruction by its offset. Words that start none are left out."""
    windows = list({code[at : at + size] for at in range(0, len(code), WORD) for size in (WORD, 2 * WORD)})
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "lines.s")
        path.write_text("".join(f"{as_hex(window)}\n" for window in windows))
        printed = must([gcn, "disasm", *target.flags, "--hex", path]).splitlines()
        proposed = {window: text for window, text in zip(windows, printed, strict=True) if not text.startswith(".")}
        met: dict[int, bytes] = {}
        at = 0
        while at < len(code):
            window = code[at : at + WORD] if code[at : at + WORD] in proposed else code[at : at + 2 * WORD]
            if window in proposed:
                met[at] = window
            at += len(met.get(at, bytes(WORD)))
        distinct = list(set(met.values()))
        again = dict(zip(distinct, assemble(target.llvm_mc(), [proposed[window] for window in distinct], path)))
    return {at: proposed[window] for at, window in met.items() if again[window] == window}
