"""`gcn asm` and `gcn disasm` against llvm-mc, on whole files: everything that llc prints."""

from __future__ import annotations

import io
from pathlib import Path
from typing import Any

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from bench import Bench, Verdict
from codeobject import CodeObject
from corpus import Module
from tools import CACHE, LLVM, Failed, must, run


def llc_assembly(module: Module) -> Path:
    """What `llc -O2` prints for a module. It is kept, since compiling takes far longer than the check."""
    path = CACHE / "assembly" / f"{module.name}.s"
    if not path.exists() or path.stat().st_mtime < module.ir.stat().st_mtime:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        must(module.target.llc("-O2", module.ir, "-o", draft), timeout=120)
        draft.replace(path)
    return path


def contents(path: Path) -> dict[str, object]:
    """All that a linker takes from a relocatable object, whatever the order of its tables."""
    elf: Any = ELFFile(io.BytesIO(path.read_bytes()))
    sections = list(elf.iter_sections())
    symbols = list(elf.get_section_by_name(".symtab").iter_symbols())

    def place(symbol: Any) -> tuple[str, int]:
        index = symbol["st_shndx"]
        return sections[index].name if isinstance(index, int) else index, symbol["st_value"]

    def target(relocation: Any) -> tuple[str, int]:
        symbol, addend = symbols[relocation["r_info_sym"]], relocation["r_addend"]
        section, offset = place(symbol)
        return (section, offset + addend) if symbol["st_info"]["bind"] == "STB_LOCAL" else (symbol.name, addend)

    def is_loaded(section: Any) -> bool:
        return bool(section["sh_flags"] & SH_FLAGS.SHF_ALLOC and section["sh_size"])

    found: dict[str, object] = {field: elf.header[field] for field in ("e_ident", "e_type", "e_machine", "e_flags")}
    for section in sections:
        if is_loaded(section):
            found[f"the header of {section.name}"] = [section[key] for key in ("sh_type", "sh_flags", "sh_addralign")]
            found[section.name] = section.data()
        elif section["sh_type"] == "SHT_RELA" and is_loaded(sections[section["sh_info"]]):
            found[section.name] = sorted((r["r_offset"], r["r_info_type"], target(r)) for r in section.iter_relocations())
    named = (s for s in symbols if s["st_info"]["type"] in ("STT_FUNC", "STT_OBJECT") and not s.name.startswith(".L"))
    found["the symbol table"] = {s.name: (s["st_info"], s["st_other"], place(s), s["st_size"]) for s in named}
    return found


def compare(ours: Path, wanted: dict[str, object], how: str, source: Path) -> None:
    found = contents(ours)
    for part in found | wanted:
        if found.get(part) != wanted.get(part):
            raise Failed(f"{part} differs {how}\n    {source}")


def check_module(bench: Bench, module: Module) -> None:
    source, folder, target = llc_assembly(module), bench.folder(), module.target
    theirs, ours, linked = folder / "mc.o", folder / "gcn.o", folder / "gcn.hsaco"
    must(target.llvm_mc("--filetype=obj", source, "-o", theirs))
    wanted = contents(theirs)
    must([bench.gcn, "asm", *target.flags, "--filetype=obj", source, "-o", ours])
    compare(ours, wanted, "from llvm-mc's", source)

    must([bench.gcn, "asm", *target.flags, source, "-o", linked])
    if complaint := run([LLVM / "llvm-readobj", "--all", linked]).stderr:
        raise Failed(f"llvm-readobj: {complaint.splitlines()[0]}\n    {source}")
    code, reference = CodeObject(linked, target), CodeObject(module.reference, target)
    if sorted(code.exported) != sorted(reference.exported) or sorted(code.kernels) != sorted(reference.kernels):
        raise Failed(f"the linked object exports other symbols than ld.lld's\n    {source}")

    listing = folder / "listing.s"
    listing.write_text(must([bench.gcn, "disasm", theirs]))
    must(target.llvm_mc("--filetype=obj", listing, "-o", ours))
    compare(ours, wanted, "after gcn disasm and llvm-mc", source)
    must([bench.gcn, "asm", *target.flags, "--filetype=obj", listing, "-o", ours])
    compare(ours, wanted, "after gcn disasm and gcn asm", source)


def check(bench: Bench) -> Verdict:
    tally = bench.attempt(lambda module: check_module(bench, module), bench.modules("apps", "jit", "piglit"))
    return Verdict(tally.percent >= bench.goal(100), f"{tally} of llc's files assemble and disassemble as by llvm-mc")
