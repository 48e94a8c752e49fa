//! What the assembler makes of directives, expressions and macros, and what it says about bad ones.

use std::io;
use std::path::Path;

use gcn_isa::Target;
use proptest::test_runner::{Config, RngSeed};
use proptest::{collection, proptest, sample};

use super::{Assembler, Diagnostic};
use crate::descriptor::DescriptorField;
use crate::object::{Binding, Image, Object, Place, RelocationKind, Section, Symbol};

const KERNEL: &str = include_str!("../../../../examples/add_one.s");

fn assembler() -> Assembler<'static> {
    Assembler::new(Target::new("gfx942", "").unwrap())
}

fn object(text: &str) -> Object {
    assembler().assemble("t.s", text).object.unwrap_or_else(|errors| panic!("{}", errors[0]))
}

fn section<'a>(object: &'a Object, name: &str) -> &'a Section {
    object.sections.iter().find(|section| section.name == name).unwrap()
}

fn symbol<'a>(object: &'a Object, name: &str) -> &'a Symbol {
    object.symbols.iter().find(|symbol| symbol.name == name).unwrap()
}

fn bytes(text: &str) -> Vec<u8> {
    object(text).sections.swap_remove(0).data
}

fn words(text: &str) -> Vec<u32> {
    bytes(text).as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

fn errors(text: &str) -> Vec<Diagnostic> {
    assembler().assemble("t.s", text).object.err().expect("the text is bad")
}

#[track_caller]
fn assert_refused(text: &str, line: usize, message: &str) {
    let errors = errors(text);
    assert!(errors.len() == 1 && errors[0].line == line && errors[0].message.contains(message), "{errors:#?}");
}

#[test]
fn operators_bind_as_in_llvm_mc() {
    let cases = [("1 + 2 * 3", 7), ("1 + 2 | 4", 7), ("1 | 2 << 2", 9), ("2 == 2", -1), ("!0 + !7 + ~0", 0)];
    let more = [("-8 >> 60", 15), ("-7 / 2", -3), ("0b11 + 010 + 0x10 + 'a'", 124), ("1 < 2 && 3", 1), ("[1]+(2)", 3)];
    let calls = [("max(1, 9, 3) + or(1, 2)", 12), ("alignto(5, 4)", 8), ("totalnumvgprs(2, 5)", 10)];
    for (text, value) in cases.into_iter().chain(more).chain(calls) {
        assert_eq!(bytes(&format!(".quad {text}")), i64::to_le_bytes(value), "{text}");
    }
}

#[test]
fn a_use_sees_the_latest_definition_or_else_the_first() {
    assert_eq!(bytes(".byte x\nx = 1\n.byte x\n.set x, x + 1\n.byte x, y\ny = z * 2\nz = x\nx = 9"), [1, 1, 2, 4]);
}

#[test]
fn a_long_chain_of_definitions_needs_no_stack() {
    let chain: String = (0..50_000).map(|link| format!("x{link} = x{} + 1\n", link + 1)).collect();
    assert_eq!(words(&format!(".long x0\n{chain}x50000 = 0")), [50_000]);
}

#[test]
fn branches_go_to_named_and_numbered_labels() {
    let code = words("top: s_branch 1f\n1: s_cbranch_scc0 top\n1: s_branch 1b\ns_branch .Lend\ns_nop 0\n.Lend:");
    assert_eq!(code.iter().map(|&word| word as i16).collect::<Vec<_>>(), [0, -2, -1, 1, 0]);
}

#[test]
fn a_later_constant_takes_a_literal_and_an_earlier_one_need_not() {
    assert_eq!(words("s_mov_b32 s0, four\nfour = 4\ns_mov_b32 s0, four"), [0xbe80_00ff, 4, 0xbe80_0084]);
    assert_eq!(words("a: s_mov_b32 s0, b - a\nb:"), [0xbe80_00ff, 8]);
}

#[test]
fn symbols_of_other_sections_leave_relocations() {
    let object = object("s_add_u32 s0, s0, table@rel32@lo+4\n.data\ntable: .quad outside + 8\n.long outside - .");
    let all = object.sections.iter().flat_map(|section| &section.relocations);
    let found: Vec<_> = all.map(|it| (it.offset, it.kind, &*object[it.symbol].name, it.addend)).collect();
    let lo = RelocationKind::Rel32Lo;
    let absolute = RelocationKind::Abs64;
    let relative = RelocationKind::Rel32;
    assert_eq!(found, [(4, lo, "table", 4), (0, absolute, "outside", 8), (8, relative, "outside", 0)]);
}

#[test]
fn data_directives() {
    assert_eq!(bytes(".byte -1, 255\n.short 0x102\n.fill 2, 1, 7\n.zero 1"), [255, 255, 2, 1, 7, 7, 0]);
    assert_eq!(bytes(r#".ascii "a;\"", "\101\x42\n"; comment"#), b"a;\"AB\n");
    assert_eq!(bytes(".asciz \"é\"\n.uleb128 300\n.sleb128 -2"), [0xc3, 0xa9, 0, 0xac, 2, 0x7e]);
    assert_eq!(words(".float 1.5, -2e0"), [1.5_f32.to_bits(), (-2_f32).to_bits()]);
    assert_eq!(bytes(".byte 1\n.org 3, 9\n.balign 4, 5"), [1, 9, 9, 5]);
}

#[test]
fn code_is_aligned_with_nops() {
    assert_eq!(words("s_endpgm\n.p2align 3\ns_endpgm\n.p2alignl 4, 7"), [0xbf81_0000, 0xbf80_0000, 0xbf81_0000, 7]);
}

#[test]
fn sections_are_entered_and_left() {
    let object = object(".data\n.byte 1\n.pushsection .x,\"a\"\n.byte 2\n.popsection\n.byte 3\n.previous\n.byte 4");
    assert_eq!([".data", ".x", ".text"].map(|name| &*section(&object, name).data), [&[1, 3][..], &[2], &[4]]);
}

#[test]
fn a_common_variable_is_aligned_by_a_logarithm() {
    let object = object(".comm first, 1\n.comm second, 8, 3");
    assert!(matches!(symbol(&object, "second").place, Place::In(_, 8)));
}

#[test]
fn symbols_get_their_attributes() {
    let object = object(".globl f\n.type f,@function\nf: s_endpgm\n.size f, .-f\n\"é x\" = f\n.local v\n.comm v, 8, 4");
    let function = symbol(&object, "f");
    let alias = symbol(&object, "é x");
    let variable = symbol(&object, "v");
    assert_eq!((function.binding, function.size), (Binding::Global, 4));
    assert_eq!(
        (alias.place, alias.kind, alias.size, alias.binding),
        (function.place, function.kind, 4, Binding::Local)
    );
    assert!(matches!(variable.place, Place::In(id, 0) if object[id].zeros == 8) && variable.binding == Binding::Local);
}

#[test]
fn locations_make_a_line_table_and_other_debug_sections_stay() {
    let object = object(".file 1 \"a.c\"\n.loc 1 2 3\ns_endpgm\n.section .debug_info\n.long 7");
    assert!(section(&object, ".debug_line").size() > 0);
    assert_eq!(section(&object, ".debug_info").size(), 4);
}

#[test]
fn macros_take_positional_named_default_and_variadic_arguments() {
    let define = ".macro put a, b=2, rest:vararg\n.byte \\a, \\b\\()0\n.ifnb \\rest\n.byte \\rest\n.endif\n.endm\n";
    assert_eq!(bytes(&format!("{define}put 1\nput b=3, a=(1 + 1)\nput 1 + 2 4, 5, 6")), [1, 20, 2, 30, 3, 40, 5, 6]);
}

#[test]
fn macros_recurse_exit_and_number_their_labels() {
    let text = ".macro down n\n.if \\n == 0\n.exitm\n.endif\nat\\@: .byte \\n\ndown (\\n - 1)\n.endm\ndown 3";
    assert_eq!(bytes(text), [3, 2, 1]);
}

#[test]
fn loops_nest() {
    assert_eq!(bytes("i = 0\n.rept 2\n.irp x, 10, 20\n.byte \\x + i\n.endr\ni = i + 1\n.endr"), [10, 20, 11, 21]);
    assert_eq!(bytes(".irpc digit, 123\n.byte \\digit\n.endr\n.rept 2\n.byte \\+\n.endr"), [1, 2, 3, 0, 1]);
}

#[test]
fn only_one_branch_of_a_condition_is_read() {
    let text = ".if 0\n.if nonsense(\n.else\nbad\n.endif\n.elseif 1\n.byte 1\n.elseif 1\nbad\n.else\nbad\n.endif";
    assert_eq!(bytes(text), [1]);
    assert_eq!(bytes(".ifdef x\nbad\n.endif\nx:\n.ifdef x\n.ifc a,a\n.byte 1\n.endif\n.endif"), [1]);
}

#[test]
fn files_are_included_only_through_the_callback() {
    let read = |name: &Path, _: &Path| Ok::<_, io::Error>((name.into(), ".byte 1\nbad".to_string()));
    let assembly = Assembler { read_include: Some(&read), ..assembler() }.assemble("t.s", "\n.include \"inner.s\"");
    let error = &assembly.object.err().unwrap()[0];
    assert_eq!((&*error.file, error.line), ("inner.s", 2));
    assert_eq!(error.notes, ["reached through `.include` on line 2 of t.s"]);
    assert_refused(".include \"inner.s\"", 1, "not available");
}

#[test]
fn text_may_be_saved_by_any_editor() {
    let text = "\u{feff}# größe\r\n\ts_nop\t0 // a\r\n/* b\r\n*/ größe: s_nop /* c */ 1 ; d\r\n.LONG größe - größe";
    assert_eq!(words(text), [0xbf80_0000, 0xbf80_0001, 0]);
    assert_eq!(object(&KERNEL.replace('\n', "\r\n")).link(), object(KERNEL).link());
}

#[test]
fn a_kernel_gets_its_descriptor_and_metadata() {
    let image = Image::load(&object(KERNEL).link().unwrap(), 0).unwrap();
    let kernel = image.kernel("add_one").unwrap();
    assert_eq!(image.function_at(kernel.entry), Some(("add_one", 0)));
    assert_eq!(
        kernel.descriptor.user_sgprs().collect::<Vec<_>>(),
        [(DescriptorField::UserSgprKernargSegmentPtr, 0, 2)]
    );
    assert_eq!((kernel.descriptor.vgpr_count(image.target), kernel.interface.arguments.len()), (8, 1));
}

#[test]
fn the_registers_used_so_far_are_counted() {
    let text = "v_mov_b32 v9, s3\ns_mov_b64 s[4:5], vcc\n.long .amdgcn.next_free_vgpr, .amdgcn.next_free_sgpr";
    assert_eq!(words(text)[2..], [10, 6]);
}

#[test]
fn every_bad_line_is_reported_and_the_good_ones_are_listed() {
    let text = "s_nop 1\nv_nonsense v0\ns_branch nowhere\n.byte 256\n.rept 3\n.bad\n.endr";
    let assembly = Assembler { list_encodings: true, ..assembler() }.assemble("t.s", text);
    assert_eq!(assembly.object.err().unwrap().iter().map(|error| error.line).collect::<Vec<_>>(), [2, 3, 4, 6]);
    let listing = "s_nop 1 ; encoding: [0x01,0x00,0x80,0xbf]\ns_branch nowhere ; encoding: [A,A,0x82,0xbf]\n";
    assert_eq!(assembly.listing, listing);
}

#[test]
fn an_error_quotes_its_line() {
    let shown = errors(".macro m x\n  .byte 1 / \\x\n.endm\nm 0")[0].to_string();
    let wanted = "error: division by zero\n --> t.s:2:9\n  |\n2 |   .byte 1 / 0\n  |         ^^^^^\n  |\n  \
                  = note: reached through `m` on line 4 of t.s";
    assert_eq!(shown, wanted);
}

#[test]
fn mistakes_are_named() {
    assert_refused("a:\na:", 2, "defined already");
    assert_refused("a = b\nb = 1\n.long .Lx", 3, "`.Lx` is not defined");
    assert_refused("a = a + 1", 1, "in terms of itself");
    assert_refused(".zero later\nlater = 1", 1, "must be defined before");
    assert_refused("a: .long a * 2", 1, "neither a number nor");
    assert_refused("s_branch far\n.zero 1 << 17\nfar:", 1, "out of reach");
    assert_refused(".bss\ns_nop 0", 2, "only zeros");
    assert_refused(".if 1", 1, "no `.endif`");
    assert_refused(".rept 2", 1, "no `.endr`");
    assert_refused(".long 1 /* open\n.long 2", 1, "no `*/`");
    assert_refused(".macro m x:req\n.endm\nm", 3, "needs a value for `x`");
    assert_refused(".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"", 1, "the file is for");
    assert_refused(".amdgpu_metadata\na: 1\n b: 2\n.end_amdgpu_metadata", 3, "not YAML");
    let undefined = Assembler { self_contained: true, ..assembler() }.assemble("t.s", ".data\n.quad outside");
    assert_eq!(undefined.object.err().unwrap()[0].message, "`outside` is not defined");
}

#[test]
fn mistakes_in_a_descriptor_are_named() {
    let with = |line: &str| {
        let counts = ".amdhsa_next_free_vgpr 4\n.amdhsa_next_free_sgpr 4";
        format!("k: .amdhsa_kernel k\n{line}\n{counts}\n.end_amdhsa_kernel")
    };
    assert_refused(&with(""), 1, "`.amdhsa_accum_offset` is required");
    assert_refused(&with(".amdhsa_accum_offset 8"), 2, "the most is 4");
    assert_refused(&with(".amdhsa_wavefront_size32 1"), 2, "not for gfx942");
    assert_refused(&with(".amdhsa_ieee_mode 2"), 2, "the most is 1");
    assert_refused(&with(".amdhsa_next_free_sgpr 4"), 4, "given twice");
}

#[test]
fn limits_stop_the_assembly() {
    assert_refused(".macro m\nm\nm\n.endm\nm", 2, "nested more than");
    assert_refused(".rept 1 << 60\n.endr", 1, "expand to more than");
    assert_refused(".macro m x\nm \\x\\x\\x\\x\\x\\x\\x\\x\n.endm\nm a", 2, "expand to more than");
    assert_refused(".fill 1 << 40, 8, 1", 1, "more than 1 GiB");
    assert_refused(&format!(".long {}", "(".repeat(100_000)), 1, "nested more than");
}

/// Pieces of statements, from which the property test makes files.
const PIECES: &str = "\n \n \n \n , , a b 1 0 4 -1 1b 1f . é \" ' \\ ( ) : = - * @rel32@lo /* */ ; \\a max .set .if .else .endif \
    .macro .endm .rept .irp .endr .exitm .long .quad .ascii .fill .org .p2align .comm .size .section .bss .popsection \
    .amdhsa_kernel .amdhsa_next_free_vgpr .end_amdhsa_kernel .amdgpu_metadata .end_amdgpu_metadata s_branch s_mov_b32 s0";

proptest! {
    #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_gives_an_object_or_errors(pieces in collection::vec(sample::select(PIECES.split(' ').collect::<Vec<_>>()), 0..24)) {
        let text = pieces.join(" ");
        match assembler().assemble("t.s", &text).object {
            Ok(object) => assert!(object.write_relocatable().is_ok() && !object.to_assembly().is_empty()),
            Err(errors) => assert!(errors.iter().all(|error| error.to_string().contains("t.s:"))),
        }
    }
}
