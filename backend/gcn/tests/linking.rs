//! Several inputs and libraries: which definition wins, what is read, and what the errors name.

use gcn::emulator::{Argument, Launch};
use gcn::{Compiler, Error, Input, Library, Options};

const KERNEL: &str = "declare i32 @value()
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %x = call i32 @value()
  store i32 %x, ptr addrspace(1) %out
  ret void
}";

fn value(linkage: &str, number: u32) -> String {
    format!("define {linkage} i32 @value() {{\n  ret i32 {number}\n}}\n")
}

/// Compiles the kernel with more inputs and some libraries, and gives what it stores.
fn stored(inputs: &[&str], libraries: &[&str]) -> Result<u32, Error> {
    let names = ["kernel.ll", "first.ll", "second.ll"];
    let texts = [&[KERNEL], inputs].concat();
    let inputs: Vec<Input<'_>> =
        names.iter().zip(texts).map(|(name, text)| Input { name, bytes: text.as_bytes() }).collect();
    let mut results = Vec::new();
    for (optimize, optimize_ir) in [(false, false), (true, false), (true, true)] {
        let mut compiler = Compiler::new(Options { optimize, optimize_ir, verify: true, ..Options::for_cpu("gfx942") });
        for &text in libraries {
            compiler = compiler.with_library(&Library::new("library.ll", text.to_owned())?);
        }
        let mut launch = Launch::new(&[1], &[1], vec![Argument::Buffer(vec![0; 4])]);
        launch.run(&compiler.compile_all(&inputs)?.bytes).unwrap();
        results.push(u32::from_le_bytes(launch.arguments[0].as_buffer().unwrap().try_into().unwrap()));
    }
    results.dedup();
    assert_eq!(results.len(), 1, "the levels disagree");
    Ok(results[0])
}

fn message(outcome: Result<u32, Error>) -> String {
    outcome.unwrap_err().render("", &[])
}

#[test]
fn a_strong_definition_wins_over_a_weak_one_and_the_first_weak_one_over_later_ones() {
    assert_eq!(stored(&[&value("weak", 1), &value("", 2)], &[]).unwrap(), 2);
    assert_eq!(stored(&[&value("linkonce_odr", 1), &value("weak", 2)], &[]).unwrap(), 1);
}

#[test]
fn an_input_wins_over_a_library_and_a_library_over_later_ones() {
    assert_eq!(stored(&[&value("", 1)], &[&value("", 2)]).unwrap(), 1);
    assert_eq!(stored(&[], &[&value("", 2), &value("", 3)]).unwrap(), 2);
}

#[test]
fn internal_names_of_different_files_stay_apart() {
    let user = "@n = internal addrspace(1) global i32 5\ndeclare i32 @other()
        define i32 @value() {\n %a = load i32, ptr addrspace(1) @n\n %b = call i32 @other()\n %c = add i32 %a, %b\n ret i32 %c\n}";
    let other = "@n = internal addrspace(1) global i32 30
        define i32 @other() {\n %a = load i32, ptr addrspace(1) @n\n ret i32 %a\n}";
    assert_eq!(stored(&[user, other], &[]).unwrap(), 35);
    assert_eq!(stored(&[], &[other, user]).unwrap(), 35);
}

#[test]
fn what_no_input_needs_of_a_library_is_not_compiled() {
    let library = value("", 4) + "define void @odd() {\n  call void @llvm.amdgcn.no.such.thing()\n  ret void\n}";
    assert_eq!(stored(&[], &[&library]).unwrap(), 4);
}

#[test]
fn a_symbol_that_is_missing_or_defined_twice_is_named_with_its_files() {
    let missing = message(stored(&[], &[&value("internal", 1)]));
    assert!(missing.contains("`value`") && missing.contains("kernel.ll"), "{missing}");
    let twice = message(stored(&[&value("", 1), &value("", 2)], &[]));
    assert!(twice.contains("`value` is defined in both first.ll and second.ll"), "{twice}");
}

#[test]
fn a_fault_in_a_library_has_its_place_there() {
    let fault = message(stored(&[], &["define i32 @value() {\n  ret i32 %none\n}"]));
    assert!(fault.contains("library.ll:2"), "{fault}");
}
