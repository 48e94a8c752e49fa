//! A damaged input is read or refused, and never makes the reader panic or hang.

use crate::{SAMPLER_BITCODE, SAMPLER_TEXT, target};

/// Whether the input is refused. What is not must be fit for the verifier and the printer.
fn is_refused(input: &[u8]) -> bool {
    match gcn_reader::read(input) {
        Ok(module) => {
            for func in &module.functions {
                let fault = gcn_mir::verify(func, target()).err();
                let dominators = gcn_mir::Dominators::new(func, gcn_mir::Graph::Lanes);
                assert_eq!(
                    fault,
                    gcn_mir::check_dominance(func, &dominators).err(),
                    "only dominance is left to others"
                );
            }
            assert!(gcn_mir::text::print(&module, target()).starts_with("mir"));
            false
        }
        Err(error) => {
            assert!(error.offset as usize <= input.len() && !error.message.is_empty(), "{error:?}");
            true
        }
    }
}

fn with_byte(input: &[u8], at: usize, byte: u8) -> Vec<u8> {
    [&input[..at], &[byte], &input[at + 1..]].concat()
}

#[test]
fn text_may_end_anywhere() {
    let text = SAMPLER_TEXT.as_bytes();
    assert!((0..text.len()).filter(|&end| is_refused(&text[..end])).count() > text.len() / 2);
}

#[test]
fn text_may_have_any_byte_changed_or_any_run_missing() {
    const BYTES: &[u8] = b"0179%@!#<>[]{}()\",;x-\xff\0";
    let text = SAMPLER_TEXT.as_bytes();
    let changed = (0..text.len()).map(|at| with_byte(text, at, BYTES[at % BYTES.len()]));
    let cut = (0..text.len() - 40).map(|at| [&text[..at], &text[at + 1 + at % 37..]].concat());
    assert!(changed.chain(cut).filter(|text| is_refused(text)).count() > text.len());
}

#[test]
fn bitcode_that_ends_early_is_refused() {
    // A last few bytes only pad the file.
    for end in 1..SAMPLER_BITCODE.len() - 8 {
        assert!(is_refused(&SAMPLER_BITCODE[..end]), "{end}");
    }
}

#[test]
fn bitcode_may_have_any_byte_changed() {
    let flip = |bit: usize| with_byte(SAMPLER_BITCODE, bit / 8, SAMPLER_BITCODE[bit / 8] ^ 1 << (bit % 8));
    let bits = (0..8 * SAMPLER_BITCODE.len()).step_by(3);
    assert!(bits.filter(|&bit| is_refused(&flip(bit))).count() > SAMPLER_BITCODE.len() / 2);
}
