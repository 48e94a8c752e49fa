//! Disassembly, and that it assembles to what it came from.

use gcn_isa::Target;

use super::disassemble_hex;
use crate::assembler::Assembler;
use crate::object::{CodeObject, Object};

const KERNEL: &str = include_str!("../../../../examples/add_one.s");

const CALLS: &str = r#"
    .type "f é",@function
"f é":
1:  s_getpc_b64 s[0:1]
    s_add_u32 s0, s0, table@rel32@lo+4
    s_addc_u32 s1, s1, (v0@gotpcrel32@hi)+12
    s_cbranch_scc1 1b
    s_branch 1
    s_mov_b32 s0, 0x12345678
    .long 0xffffffff
    .size "f é", .-"f é"
    .data
    .weak v0
    .p2align 3
table:
    .quad "f é"+4
    .byte 1, 2, 3
    .zero 40
v0: .long table-.
    .lcomm scratch, 100, 16
"#;

fn target() -> Target {
    Target::new("gfx942", "").unwrap()
}

fn assemble(text: &str) -> Object {
    Assembler::new(target()).assemble("t.s", text).object.unwrap_or_else(|errors| panic!("{}", errors[0]))
}

#[test]
fn the_text_gives_the_same_sections() {
    for source in [KERNEL, CALLS] {
        let text = assemble(source).to_assembly();
        let [before, after] = [source, &text].map(|text| CodeObject::parse(&assemble(text).link().unwrap()).unwrap());
        assert_eq!(before.metadata, after.metadata);
        let contents = |file: CodeObject| file.object.sections.into_iter().map(|it| (it.size(), it.name, it.data));
        assert!(contents(before).eq(contents(after)), "{text}");
    }
}

#[test]
fn branches_and_literals_are_symbolic_where_they_can_be() {
    let text = assemble(CALLS).to_assembly();
    for line in ["s_cbranch_scc1 .L0", "s_branch 1", "s_add_u32 s0, s0, table@rel32@lo+4", ".long 0xffffffff"] {
        assert!(text.contains(&format!("\t{line}\n")), "{line} is not in {text}");
    }
}

#[test]
fn a_linked_file_shows_its_descriptor_pointers_and_addresses() {
    let listing = |source| CodeObject::parse(&assemble(source).link().unwrap()).unwrap().disassemble(true);
    assert!(listing(KERNEL).contains("\t\t.amdhsa_next_free_vgpr 2\n"));
    assert!(listing(KERNEL).contains("00: c0060000 00000000\n"));
    assert!(listing(CALLS).contains("\t.quad .text+4\n"));
}

#[test]
fn a_comdat_group_is_written_and_read() {
    let header = "\t.section .text.f,\"axG\",@progbits,f,comdat\n";
    let file = assemble(&format!("{header}.weak f\nf: s_endpgm")).write_relocatable().unwrap();
    assert!(CodeObject::parse(&file).unwrap().disassemble(false).contains(header));
}

#[test]
fn hex_gives_one_line_for_each_line_with_bytes() {
    let text = "0x00 0x00 0x81 0xbf\r\n\n[0x1,0x00,0x80,0xbf] # a nop\n0xff 0xff 0xff 0xff\n0x01";
    assert_eq!(disassemble_hex(target(), "t", text).unwrap(), "s_endpgm\ns_nop 1\n.long 0xffffffff\n.byte 0x01\n");
    let error = disassemble_hex(target(), "t", "0x00\n0x01 0x123").unwrap_err();
    assert_eq!((error.line, error.range), (2, 5..10));
}

#[test]
fn a_named_half_is_not_repeated_by_op_sel() {
    let line = "v_cndmask_b16 v0.l, 0x7fff, v200.h, s9\n";
    let object = Assembler::new(Target::new("gfx1100", "").unwrap()).assemble("t.s", line).object.ok().unwrap();
    assert!(object.to_assembly().ends_with(line));
}
