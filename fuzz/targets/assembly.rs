//! Assembly text, and the disassembly of what it gives.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match gcn::assemble(&String::from_utf8_lossy(input), &gcn_fuzz::options(input)) {
        // A directive of a few bytes can ask for many megabytes.
        Ok(object) if object.len() < 1 << 16 => drop(gcn::disassemble(&object)),
        outcome => drop(outcome.map_err(|error| error.to_string())),
    }
});
