//! MIR text: what is printed parses to the same, and what is written by hand gets its defaults.

use gcn_isa::{Opcode, Target, Type};
use gcn_mir::text::{is_mir, parse, print};
use gcn_mir::{Attributes, Block, Builder, Function, Module, Phase, SymbolData, verify};

fn target(cpu: &str) -> Target {
    Target::new(cpu, "").unwrap()
}

/// A module with everything that a generic function, a symbol and a module can have.
const GENERIC: &str = r#"mir 1

module {
  code_object_version: 6
  opencl_version: (2, 0)
  printf_formats: [
    "1:0:\22é\5c\0a"
  ]
  aliases: [
    { name: "other", symbol: @"a table", offset: 8, linkage: weak }
  ]
}

global @"a table" { visibility: protected, space: global, bytes: 24, is_constant: true, contents: "00ff10", pointers: [
    (8, @count, -4)
  ] }

global @dynamic { space: local, is_defined: false }

declare @callee

kernel @count {
  phase: generic
  linkage: weak
  parameters: [
    { name: "out", passing: pointer(global), bytes: 8, access: write_only, opencl: { type_name: "int*" } }
    { }
  ]
  cpu: "gfx1100"
  unused_inputs: {queue_ptr, workitem_id_y}
  required_workgroup_size: (64, 1, 1)
  denormals_f32: { flush_results: true }

bb.0:
  successors: bb.1
  %0:_(i64) = G_ARGUMENT i32 0, i32 0
  %1:_(f32), %2:_(i1) = G_CALL i64 @callee, f32 -1.5, f64 1e-300, f16 0x3c00, f32 0x7fc00000, i1 1, i64 0x100000000
  %3:_(i32) = nnan contract G_FADD<f16> %1, i32 undef
  G_STORE i64 @"a table"-8, v2i128 <<1, -1>, undef> :: (global, align 16, release, agent, volatile, one_space)
  JUMP

bb.1:
  successors: bb.2, bb.1
  predecessors: bb.1, bb.0
  %4:_(v2i32) = PHI %5, bb.1, v2i32 <0, 7>, bb.0
  %5:_(v2i32) = nuw G_ADD %4, v2i32 -1
  G_BRANCH %2

bb.2:
  G_RETURN
}
"#;

/// Values in banks, and two graphs.
const STRUCTURIZED: &str = "mir 1

function @f {
  phase: structurized
  resources: { inputs: {kernarg_ptr}, lds_bytes: 64 }

bb.0:
  successors: bb.1, bb.2
  wave_successors: bb.1
  %0:sgpr(i64) in $s[0:1], %1:vgpr(i32) in $v0 = LIVE_IN
  %2:sgpr(i64) = COPY -1
  %3:vgpr(f32) = V_ADD_F32 -%1, |%1|, clamp(1)
  %4:vgpr(f32) = V_MUL_F32 2.0{neg}, -|%3|
  %5:vgpr(v2f16) = V_PK_ADD_F16 %4{neg_hi, high}, 0x3c003c00
  %6:vgpr(i32) = GLOBAL_LOAD_B32 %1, %0, offset(-16) :: (global, align 4)
  JUMP

bb.1:
  successors: bb.2
  JUMP

bb.2:
  %7:vgpr(i32) = PHI %6, bb.0, off, bb.1
  %8:sgpr(i64) = PHI %2, bb.1
  S_ENDPGM 0
}
";

const ASSIGNED: &str = "mir 1

function @f {
  phase: assigned

bb.0:
  $v0, slot(scalar, 3), $s[2:3] = PARALLEL_COPY slot(vector, 0), $s1, -2
  $v1 = GLOBAL_LOAD_B32 $v[2:3]
  GLOBAL_ATOMIC_ADD_U32 $v[2:3], $v1, offset(4)
  S_WAITCNT vmcnt(1) lgkmcnt(0)
  S_WAITCNT_DEPCTR va_vdst(0)
  $v2.h = V_ADD_F16 $v0.l, 0x3c00
  $s0, $scc = S_ADD_U32 $s0, @f
  S_ENDPGM 0
}
";

#[test]
fn printed_text_parses_to_the_same() {
    for text in [GENERIC, STRUCTURIZED, ASSIGNED] {
        let target = target("gfx1100");
        assert_eq!(print(&parse(text, Some(target)).unwrap(), target), text);
        assert_eq!(print(&parse(text.replace('\n', "\r\n").trim_end(), Some(target)).unwrap(), target), text);
    }
}

fn function(body: &str, cpu: &str) -> Module {
    parse(&format!("function @f {{\n{body}\n}}"), Some(target(cpu))).unwrap()
}

/// The lines of the blocks, as the printer has them.
fn reprinted(body: &str, cpu: &str) -> String {
    let text = print(&function(body, cpu), target(cpu));
    let lines = text.split_once("bb.0:").unwrap().1.lines().map(str::trim);
    lines.filter(|line| !matches!(*line, "" | "}")).collect::<Vec<_>>().join("; ")
}

#[test]
fn operands_that_can_only_be_one_thing_may_be_left_out() {
    for (written, meant) in [
        ("$s0 = S_ADD_U32 $s1, 4", "$s0, $scc = S_ADD_U32 $s1, 4"),
        ("%a:sgpr = S_ADD_U32 1, 4", "%0:sgpr(i32), %1:sgpr(i1) = S_ADD_U32 1, 4"),
        ("$v0 = V_FMAC_F32 $v1, 0.5", "$v0 = V_FMAC_F32 $v1, 0.5, $v0"),
        ("$v0 = V_DIV_FMAS_F32 $v1, $v2, $v3", "$v0 = V_DIV_FMAS_F32 $v1, $v2, $v3, $vcc_lo"),
        ("$v0 = GLOBAL_LOAD_B32 $v[2:3], off, glc", "$v0 = GLOBAL_LOAD_B32 $v[2:3], glc(1)"),
    ] {
        assert_eq!(reprinted(written, "gfx1100"), meant);
    }
    let module = function("$v0 = GLOBAL_LOAD_B32 $v[2:3]\nS_ENDPGM", "gfx900");
    verify(&module.functions[0], target("gfx900")).unwrap();
}

#[test]
fn edges_follow_from_the_code() {
    assert_eq!(
        reprinted("bb.top:\nS_CBRANCH_SCC0 bb.end\nbb.middle:\nS_BRANCH bb.top\nbb.end:\nS_ENDPGM", "gfx900"),
        "successors: bb.2, bb.1; S_CBRANCH_SCC0 bb.2, $scc; bb.1:; successors: bb.0; S_BRANCH bb.0; bb.2:; S_ENDPGM 0"
    );
    assert_eq!(
        reprinted(
            "G_BRANCH i1 1, bb.b, bb.a\nbb.a:\nJUMP\nbb.b:\n%x = PHI i32 2, bb.a, i32 1, bb.0\nG_RETURN",
            "gfx900"
        ),
        "successors: bb.2, bb.1; G_BRANCH i1 1; bb.1:; successors: bb.2; JUMP; \
         bb.2:; %0:_(i32) = PHI i32 1, bb.0, i32 2, bb.1; G_RETURN"
    );
}

#[test]
fn the_phase_follows_from_the_code() {
    for (body, phase) in [
        ("%0 = G_ADD i32 1, i32 2", Phase::Generic),
        ("%0:sgpr = G_ADD i32 1, i32 2", Phase::Banked),
        ("%0:sgpr = S_MOV_B32 1", Phase::Selected),
        ("wave_successors:\n%0:sgpr = S_MOV_B32 1", Phase::Structurized),
        ("$s0 = COPY 1", Phase::Assigned),
        ("$s0 = S_MOV_B32 1", Phase::Finalized),
        ("phase: legalized\n%0 = G_ADD i32 1, i32 2", Phase::Legalized),
    ] {
        assert_eq!(function(body, "gfx900").functions[0].phase, phase, "{body}");
    }
}

#[test]
fn counters_are_packed_for_the_processor() {
    let immediate = |module: Module| {
        let func = &module.functions[0];
        func.uses(func.terminator(Block::ENTRY))[0].as_imm()
    };
    assert_eq!(immediate(function("S_WAITCNT vmcnt(17)", "gfx900")), Some(0x4f71));
    let text = "function @f {\ncpu: \"gfx1100\"\nS_WAITCNT vmcnt(17)\n}";
    assert_eq!(immediate(parse(text, None).unwrap()), Some(0x47f7));
}

#[test]
fn the_text_does_not_depend_on_handles() {
    let text = |unused_values: usize| {
        let mut module = Module::default();
        let symbol = module.symbols.push(SymbolData { name: "f".into(), is_defined: true, ..SymbolData::default() });
        let mut builder = Builder::new(Function::new(symbol, Attributes::default()));
        for _ in 0..unused_values {
            builder.func.new_value(Type::I8);
        }
        let argument = builder.argument(Type::I32, 0, 0);
        let sum = builder.op(Opcode::G_ADD, Type::I32, &[argument, argument]);
        builder.ret(&[sum]);
        module.functions.push(builder.finish().unwrap());
        print(&module, target("gfx900"))
    };
    assert_eq!(text(0), text(5));
}

#[test]
fn mir_is_told_from_llvm_ir_by_its_first_statement() {
    for text in ["mir 1", "; RUN\r\n\r\n  function @f {", "kernel @f {", "declare @f", "global @g", "module {"] {
        assert!(is_mir(text.as_bytes()), "{text}");
    }
    for text in ["", "; mir 1", "declare void @f()", "module asm \"\"", "define void @f() {", "BC\u{c0}"] {
        assert!(!is_mir(text.as_bytes()), "{text}");
    }
}

/// In each case `^` marks where the error must point.
#[test]
fn errors_are_pointed_at() {
    for (marked, message) in [
        ("mir ^2", "version 2"),
        ("declare @f\n^declare @f", "declared twice"),
        ("global @g { ^colour: 1 }", "the name of a property"),
        ("global @g { bytes: ^-1 }", "a number in range"),
        ("function @f {\n^G_FROB\n}", "expected an opcode"),
        ("function @f {\nG_RETURN ^%1\n}", "a value that is defined"),
        ("function @f {\nG_RETURN i64 ^@g\n}", "`@g` is not declared"),
        ("function @f {\nG_RETURN i8 ^256\n}", "a number of the type `i8`"),
        ("function @f {\n%0 = COPY 1\n^%0 = COPY 1\n}", "defined twice"),
        ("function @f {\nJUMP ^bb.9\n}", "the label of a block"),
        ("function @f {\n^$v0 = V_ADD_F32 $v1\n}", "lacks its operand `b`"),
        ("function @f {\nS_WAITCNT ^vmcnt(0)\n}", "need a processor"),
        ("function @f {\nJUMP\nbb.1:\n^%0 = PHI i32 0, bb.1\n}", "each edge"),
        ("function @f {\nJUMP\nbb.1:\n^predecessors: bb.1\n}", "not the blocks"),
        ("function @f {\nG_RETURN\n^", "found the end of the file"),
    ] {
        let error = parse(&marked.replace('^', ""), None).map(drop).unwrap_err();
        assert!(error.message.contains(message), "{marked}: {}", error.message);
        assert_eq!(Some(error.offset as usize), marked.find('^'), "{marked}");
    }
}

#[test]
fn damaged_text_is_refused_or_prints_stably() {
    const BYTES: &[u8] = b"019%@$<>[]{}()\",;:|-=\nx";
    let target = target("gfx1100");
    for text in [GENERIC, STRUCTURIZED, ASSIGNED].map(str::as_bytes) {
        for at in 0..text.len() {
            let changed = [&text[..at], &[BYTES[at % BYTES.len()]], &text[at + 1..]].concat();
            let cut = [&text[..at], &text[text.len().min(at + 1 + at % 23)..]].concat();
            for damaged in [&text[..at], &changed, &cut].map(String::from_utf8_lossy) {
                match parse(&damaged, Some(target)).map(|module| print(&module, target)) {
                    Ok(printed) => assert_eq!(print(&parse(&printed, Some(target)).unwrap(), target), printed),
                    Err(error) => assert!(error.offset as usize <= damaged.len()),
                }
            }
        }
    }
}
