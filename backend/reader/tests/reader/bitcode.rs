//! Bitcode means what its text does.

use crate::{SAMPLER_BITCODE, SAMPLER_TEXT, error, mir};

#[test]
fn bitcode_gives_the_same_mir_as_text() {
    assert!(gcn_reader::is_bitcode(SAMPLER_BITCODE) && !gcn_reader::is_bitcode(SAMPLER_TEXT.as_bytes()));
    assert_eq!(mir(SAMPLER_BITCODE), mir(SAMPLER_TEXT));
}

#[test]
fn bitcode_may_have_a_wrapper() {
    let header = [0x0b17_c0de, 0, 20, SAMPLER_BITCODE.len() as u32, 0].map(u32::to_le_bytes).concat();
    assert_eq!(mir([&header, SAMPLER_BITCODE, b"trailer"].concat()), mir(SAMPLER_TEXT));
}

#[test]
fn an_error_in_a_body_names_its_function() {
    let mut bitcode = SAMPLER_BITCODE.to_vec();
    let name = bitcode.windows(13).position(|window| window == b"workitem.id.x").unwrap();
    bitcode[name] = b'W';
    let expected = "unsupported: the intrinsic `llvm.amdgcn.Workitem.id.x`, in the function `everything`";
    assert_eq!(error(bitcode).message, expected);
}
