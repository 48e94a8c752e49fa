//! The semantic check, `#[gcn_pattern]`, and the explanation of selection.

/// The example crate's code and tests. Here they need no second build of gcn.
#[path = "../../../examples/custom-pattern/src/lib.rs"]
mod example;

use std::process::Command;

use gcn::check::{Check, Failures};
use gcn::isa::rules::BUILT_IN;
use gcn::isa::{Opcode, Target};
use gcn::{Compiler, Error, FileType, Options, Patterns, Question, check_patterns, gcn_pattern};

fn check_built_in(check: &Check) {
    let all: Vec<_> = gcn_isel::PATTERNS.into_iter().chain([&BUILT_IN]).collect();
    let report = check.run(&all).unwrap();
    println!("{} rules, {} samples, {} undefined", report.checked.len(), report.samples, report.undefined.len());
    assert!(report.skipped.is_empty(), "{:#?}", report.skipped);
    // A derived rule is made of pure operations, so a gap there is the check's own.
    let gaps: Vec<_> = report.undefined.iter().filter(|(rule, _)| rule.is_derived()).collect();
    assert!(gaps.is_empty(), "{gaps:#?}");
    for opcode in
        [Opcode::G_UDIV, Opcode::G_FDIV, Opcode::G_FEXP, Opcode::G_FPTOSI, Opcode::G_BALLOT, Opcode::G_READLANE]
    {
        assert!(report.checked.iter().any(|rule| rule.root() == opcode), "{opcode}");
        assert!(report.undefined.iter().all(|(rule, _)| rule.root() != opcode), "{opcode}");
    }
}

#[test]
fn both_sides_of_every_built_in_pattern_agree() {
    check_built_in(&Check::default());
}

#[test]
#[ignore = "twenty times the samples"]
fn both_sides_of_every_built_in_pattern_agree_on_many_samples() {
    let default = Check::default();
    check_built_in(&Check { waves: 20 * default.waves, seed: 1, ..default });
}

/// Each of these is wrong, and only on a few values or in one respect.
mod wrong {
    use gcn::gcn_pattern;

    #[gcn_pattern(VectorPat<(sub i32:$x, $y), (V_SUBREV_NC_U32 $x, $y)>)]
    pub mod swapped {}
    #[gcn_pattern(Combine<(lshr (shl i32:$x, 1), 1), (i32 $x)>)]
    pub mod loses_top_bit {}
    #[gcn_pattern(Combine<(fadd f32:$x, "0.0"), (f32 $x)>)]
    pub mod keeps_negative_zero {}
    #[gcn_pattern(Combine<(fneg f16:$x), (seq (i32 (raw $x)):$b, (raw (select (ult $b, 0x8000), (or $b, 0x8000), (and $b, 0x7fff))))>)]
    pub mod reads_garbage {}
    #[gcn_pattern(Combine<(fshl i32:$x, $y, $n), (or (shl $x, $n), (lshr $y, (sub 32, $n)))>)]
    pub mod makes_poison {}
    #[gcn_pattern(Combine<(f16 (fptrunc f64:$x)), (fptrunc (f32 (fptrunc $x)))>)]
    pub mod rounds_twice {}
    #[gcn_pattern(Combine<(fdiv f32:$x, "3.0"), (fmul $x, "0.3333333333")>)]
    pub mod states_no_tolerance {}
    #[gcn_pattern(VectorPat<(and i1:$x, $y), (raw (S_AND_B32 (raw $x), (raw $y)))>)]
    pub mod forgets_wave64 {}
    #[gcn_pattern(Combine<(add i32:$x, $k), (i32 $x), (all (ult $k, 0))>)]
    pub mod never_matches {}
}

#[track_caller]
fn assert_caught(patterns: &'static Patterns, fragment: &str) {
    let text = check_patterns(&[patterns]).map(drop).map_err(|failures: Failures| failures.to_string()).unwrap_err();
    assert!(text.contains("tests/patterns.rs:") && text.contains(fragment), "{text}");
}

#[test]
fn the_check_catches_wrong_patterns() {
    assert_caught(&wrong::SWAPPED, "the source gives");
    assert_caught(&wrong::LOSES_TOP_BIT, "the source gives");
    assert_caught(&wrong::KEEPS_NEGATIVE_ZERO, "$x = 0x80000000");
    assert_caught(&wrong::READS_GARBAGE, "the source gives");
    assert_caught(&wrong::MAKES_POISON, "the source gives");
    assert_caught(&wrong::ROUNDS_TWICE, "1 ulps away");
    assert_caught(&wrong::STATES_NO_TOLERANCE, "1 ulps away");
    assert_caught(&wrong::FORGETS_WAVE64, "wave64");
    assert_caught(&wrong::NEVER_MATCHES, "no values were found");
}

#[gcn_pattern(Combine<(fdiv f32:$x, "3.0"), (fmul $x, "0.3333333333")> { let Ulps = 1; })]
mod third {}
#[gcn_pattern(Combine<(shl i32:$x, $n), (shl $x, (and $n, 31))>)]
mod refines_poison {}
#[gcn_pattern(Combine<(fadd f32:$x, "0.0"), (f32 $x)> { let Domain = (all (fune $x, "0.0")); })]
mod within_domain {}

#[test]
fn the_check_allows_stated_errors_and_anything_for_poison() {
    assert_eq!(check_patterns(&[&THIRD, &REFINES_POISON, &WITHIN_DOMAIN]).unwrap().checked.len(), 3);
}

const KERNEL: &str = "declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @mix(ptr addrspace(1) %out, i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %x = load i32, ptr addrspace(1) %place
  %shifted = mul i32 %x, 8
  %sum = add i32 %shifted, %id
  %scaled = mul i32 %sum, 1000
  %low = and i32 %scaled, 65535
  %high = shl i32 %x, 16
  %both = or i32 %low, %high
  %all = sub i32 %both, %shifted
  %same = add i32 %all, 0
  store i32 %same, ptr addrspace(1) %place
  ret void
}";

fn options() -> Options {
    Options { cpu: Some("gfx1100".into()), file_type: FileType::Asm, ..Options::default() }
}

fn assembly(compiler: Compiler) -> String {
    String::from_utf8(compiler.compile(KERNEL.as_bytes()).unwrap().bytes).unwrap()
}

#[test]
fn the_selector_has_a_pattern_that_needs_rust() {
    for compiler in [Compiler::new(options()), example::compiler(options())] {
        let text = assembly(compiler);
        assert!(text.contains("v_perm_b32") && text.contains("0x5040100"), "{text}");
    }
}

#[gcn_pattern(VectorPat<(mul i32:$x, $k), (V_MUL_U32_U24 $x, (lanes $k)), (all (is_round $k))>)]
mod on_target {
    use gcn::isa::Target;

    pub fn is_round(number: u32) -> bool {
        number.is_multiple_of(100)
    }

    pub fn lanes(target: Target, number: u32) -> u32 {
        number + target.wave_size()
    }
}

#[gcn_pattern(VectorPat<(mul i32:$x, $y), (V_MUL_I32_I24 $x, $y)> { let Priority = 1; let Needs = [Wave64]; })]
mod preferred {}

#[test]
fn patterns_go_by_priority_and_see_the_target() {
    let with = |features: &str| {
        let options = Options { features: features.into(), ..options() };
        assembly(Compiler::new(options).with_patterns(&[&ON_TARGET]).with_patterns(&[&PREFERRED]))
    };
    assert!(with("").contains("v_mul_u32_u24") && with("").contains("0x408"), "{}", with(""));
    assert!(with("+wavefrontsize64").contains("v_mul_i32_i24"));
}

#[gcn_pattern(Combine<(sub i32:$x, $y), (sub $x, $y)>)]
mod endless {}

#[test]
fn a_combine_without_end_is_an_error() {
    let error = Compiler::new(options()).with_patterns(&[&ENDLESS]).compile(KERNEL.as_bytes()).unwrap_err();
    assert!(error.to_string().contains("without end"), "{error}");
}

/// The part of an explanation that is about one line of the input.
fn about<'a>(text: &'a str, line: &str) -> &'a str {
    text.split("\n\n").find(|part| part.lines().next().is_some_and(|first| first.contains(line))).expect(text)
}

#[test]
fn an_explanation_has_inputs_banks_winners_and_guards() {
    let question = Question { name: "mix.ll", ..Question::default() };
    let text = example::compiler(options()).explain(KERNEL.as_bytes(), question).unwrap();
    for (line, fragment) in [
        ("mix.ll:7: %sum = add", "bank     vgpr: source 1 differs between lanes"),
        ("%sum = add", "has other uses"),
        ("%sum = add", "pattern  (add i32:$a, $b) => (V_ADD_NC_U32 $a, $b)  [defs/instructions/"),
        ("%sum = add", "= V_ADD_NC_U32 "),
        ("%shifted = mul", "rewrite  (mul i32:$x, $k) => (shl $x, (cttz $k)) when (eq (ctpop $k), 1)"),
        ("%scaled = mul", "because (shift_below $factor) has no value"),
        ("%low = and", "folded"),
        ("%same = add", "no operation is left"),
    ] {
        assert!(about(&text, line).contains(fragment), "{fragment} in {}", about(&text, line));
    }
}

#[test]
fn stopped_rewrites_are_shown_on_request() {
    let explain = |stopped_rewrites| {
        Compiler::new(options())
            .explain(KERNEL.as_bytes(), Question { stopped_rewrites, ..Question::default() })
            .unwrap()
    };
    let guard = "because (eq (ctpop $k), 1) does not hold";
    assert!(about(&explain(true), "%scaled = mul").contains(guard) && !explain(false).contains(guard));
}

#[test]
fn a_function_that_is_not_there_is_an_error() {
    let question = Question { function: Some("other"), ..Question::default() };
    assert!(matches!(Compiler::new(options()).explain(KERNEL.as_bytes(), question), Err(Error::NoFunction(_))));
}

/// The check and the explanations interpret the table, so it must decide as the generated matchers do.
#[test]
fn the_interpreter_and_the_generated_matchers_give_the_same_code() {
    let source = include_bytes!("patterns/arithmetic.ll");
    for target in Check::default().targets {
        let features = format!("+wavefrontsize{}", Target::wave_size(target));
        let options = Options { cpu: Some(target.processor().name.into()), features, ..options() };
        let generated = Compiler::new(options.clone());
        let interpreted = Compiler::new(options).with_patterns(&gcn_isel::PATTERNS).with_patterns(&[&BUILT_IN]);
        assert!(generated.compile(source).unwrap().bytes == interpreted.compile(source).unwrap().bytes, "{target}");
    }
}

#[test]
fn the_command_explains_files_and_mnemonics() {
    let explain = |args: &[&str]| {
        let output = Command::new(env!("CARGO_BIN_EXE_gcn")).arg("explain").args(args).output().unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/patterns/arithmetic.ll");
    let (status, text) = explain(&[file, "--mcpu", "gfx942", "--function", "floats"]);
    assert!(status == Some(0) && text.starts_with("@floats for gfx942") && !text.contains("@integers"), "{text}");
    let (status, text) = explain(&["missing.ll"]);
    assert!(status == Some(1) && text.contains("cannot read missing.ll"), "{text}");
    let (_, text) = explain(&["v_perm_b32"]);
    for pattern in ["(perm i32:$a, $b, $c) => (V_PERM_B32", "(pack ", "(byte_selector $keep, $amount)"] {
        assert!(text.contains(pattern), "{text}");
    }
}

#[test]
fn the_definitions_pass_every_check() {
    let findings = Check { waves: 1, ..Check::default() }.definitions(None, &[]).unwrap();
    assert!(findings.claims > 400 && findings.beyond_build.is_empty(), "{findings:?}");
}

fn refusal_of(text: &str) -> String {
    let file = gcn::check::Source::Text("own.td".as_ref(), text);
    Check { waves: 1, ..Check::default() }.definitions(None, &[file]).unwrap_err().to_string()
}

#[test]
fn mistakes_in_definitions_are_refused_at_their_line() {
    let mistakes = [
        ("def V_NEW : Vop3<I32x2, Op<gfx12 = 0x27f>, (sub $a, $b), [Commutative]>;", "`Commutative` does not hold"),
        ("def gfx1109 : Rdna3<0x41, [11, 0, 9], []>;", "has the ELF number of"),
        ("def FEW : RegisterClass<VgprBank, 32> { let Members = [1024]; }", "lies beyond"),
        ("def OddBank : Bank<\"odd\", \"a b\", \"Odd.\", [0, 0, 0, 0, 0]>;", "`File` must be"),
        ("def : Combine<(xor i32:$x, 12345), (or $x, 12345)>;", "the pattern is wrong"),
    ];
    for (text, cause) in mistakes {
        let error = refusal_of(text);
        assert!(error.contains(cause) && error.contains("own.td:1"), "{error}");
    }
}

#[test]
fn a_file_gives_patterns_and_intrinsics() {
    let file = gcn::check::Source::Text("patterns.td".as_ref(), include_str!("../../../examples/patterns.td"));
    let loaded = gcn::PatternFiles::load(&[file]).unwrap();
    let options = Options { file_type: FileType::Asm, verify: true, ..Options::for_cpu("gfx1100") };
    let compiler = Compiler::new(options).with_patterns(&loaded.patterns);
    let text = compiler.compile(include_bytes!("../../../examples/patterns.ll")).unwrap().bytes;
    let text = String::from_utf8(text).unwrap();
    assert!(text.contains("v_lshl_add_u32") && text.contains("v_sad_u8") && !text.contains("s_swappc"), "{text}");
}
