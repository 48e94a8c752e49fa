//! A long module reads the same on several threads as on one.

use std::num::NonZeroUsize;

use gcn_isa::Target;
use gcn_mir::Workers;

/// Forty functions, of which two start with an extra instruction.
fn module(extra: &str) -> String {
    let sums: String =
        (1..100).map(|at| format!("  %v{at} = add <3 x i32> %v{}, splat (i32 {at})\n", at - 1)).collect();
    let function = |index: u32| {
        let extra = if index % 20 == 9 { extra } else { "" };
        format!("define <3 x i32> @f{index}(<3 x i32> %v0) {{\n{extra}\n{sums}  ret <3 x i32> %v99\n}}\n")
    };
    (0..40).map(function).collect::<String>() + "@g = addrspace(1) global i32 0\n!0 = !{!\"name\"}"
}

fn read(input: &[u8], threads: usize) -> gcn_mir::Result<String> {
    let module = gcn_reader::read_with(input, gcn_reader::Reading::on(&Workers::new(NonZeroUsize::new(threads))))?;
    Ok(gcn_mir::text::print(&module, Target::new("gfx942", "").unwrap()))
}

#[test]
fn functions_symbols_and_errors_do_not_depend_on_threads() {
    let cases = [
        ("store i32 1, ptr addrspace(1) @g", true),
        ("%r = call i32 @llvm.amdgcn.reloc.constant(metadata !0)", true),
        ("%r = add i32 %missing, 1", false),
    ];
    for (extra, is_valid) in cases {
        let [one, three] = [1, 3].map(|threads| read(module(extra).as_bytes(), threads));
        assert_eq!(one.is_ok(), is_valid, "{one:?}");
        assert_eq!(one, three);
    }
}

/// The file is `module("store i32 1, ptr addrspace(1) @g")` through `opt -passes=strip` of LLVM 22.
#[test]
fn bitcode_does_not_depend_on_threads() {
    let bitcode = include_bytes!("data/forty-functions.bc");
    assert_eq!(read(bitcode, 3).unwrap(), read(module("store i32 1, ptr addrspace(1) @g").as_bytes(), 1).unwrap());

    let mut failures = 0;
    for place in (0..bitcode.len()).step_by(bitcode.len() / 16) {
        let mut damaged = bitcode.to_vec();
        damaged[place] ^= 0xff;
        let alone = read(&damaged, 1);
        assert_eq!(read(&damaged, 3), alone);
        failures += usize::from(alone.is_err());
    }
    assert!(failures > 1);
}
