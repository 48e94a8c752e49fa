//! Makes the tables of `gcn-isa` from `defs/`.

use std::process::ExitCode;

fn main() -> ExitCode {
    let out = std::env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR");
    // Crates that include a generated file find it through `DEP_GCN_ISA_GENERATED`.
    println!("cargo::metadata=generated={}", out.display());
    match gcn_codegen::generate("defs", out) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
