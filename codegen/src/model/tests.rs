//! Each mistake in `defs/` fails the build, at the line that has it.

use super::Model;
use crate::tablegen::{Error, Loader};

/// The classes of `defs/` without its instructions, and then `text`.
fn check(text: &str) -> Result<usize, Error> {
    let defs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../defs");
    let root = std::fs::read_to_string(defs.join("gcn.td")).unwrap();
    let classes = root.lines().take_while(|line| !line.contains("instructions/")).collect::<Vec<_>>().join("\n");
    let records = Loader::new().include_dir(&defs).load_str("test.td", format!("{classes}\n{text}"))?;
    Ok(Model::new(&records)?.instructions.len())
}

#[track_caller]
fn assert_fails(text: &str, message: &str) {
    let error = check(text).unwrap_err().to_string();
    assert!(error.contains(message) && error.contains("test.td"), "{error}");
    assert!(error.contains(text.lines().last().unwrap().trim()), "{error}");
}

#[test]
fn two_instructions_with_one_encoding() {
    let text = "def V_A : Vop2<I32x2, OpAll<3>>;\ndef V_B : Vop3<I32x2, OpGfx12<0x103>>;";
    assert_fails(text, "`V_B` has the encoding of `V_A` on gfx1200");
}

#[test]
fn a_number_that_spells_another_prefix() {
    assert_fails("def V_A : Vop1<I32x1, OpAll<3>>;\ndef V_B : Vop2<I32x2, OpAll<0x3f>>;", "has the encoding of");
}

#[test]
fn one_encoding_on_different_processors_is_fine() {
    let text = "def V_A : Vop3p<F32x3, OpAll<3>, (opaque), [MadMixInsts]>;
                def V_B : Vop3p<F32x3, OpAll<3>, (opaque), [FmaMixInsts]>;";
    assert_eq!(check(text).unwrap(), 2);
}

#[test]
fn a_number_that_is_too_large() {
    assert_fails("def S_A : Sopk<NoOperands, OpAll<32>>;", "does not fit in its 5 opcode bits");
}

#[test]
fn overlapping_fields() {
    let text = r#"def Bad : ScalarAlu<Parts<[Sop1Encoding, Switch<"glc", 16>]>>;
                  def S_A : Described<Bad, I32x1, OpAll<0>, []>;"#;
    assert_fails(text, "overlapping fields at bit 16");
}

#[test]
fn an_operand_without_a_field() {
    assert_fails("def S_A : Sop2<I32x3, OpAll<0>>;", "has no field for `$c`");
}

#[test]
fn an_unknown_feature() {
    assert_fails("def S_A : Sop2<I32x2, OpAll<0>, (opaque), [NoSuchInsts]>;", "NoSuchInsts");
}

#[test]
fn an_unknown_partner() {
    assert_fails(r#"def V_A : Vop2<I32x2, OpAll<0>, (opaque), [Swapped<"V_B">]>;"#, "no instruction `V_B`");
}

#[test]
fn each_file_includes_the_one_before_it_for_the_language_server() {
    let defs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../defs");
    let root = std::fs::read_to_string(defs.join("gcn.td")).unwrap();
    let files: Vec<&str> = root.lines().filter_map(|line| line.strip_prefix("include \"")?.strip_suffix('"')).collect();
    for pair in files.windows(2) {
        let text = std::fs::read_to_string(defs.join(pair[1])).unwrap().replace("\r\n", "\n");
        let header = format!("#ifndef GCN_TD\ninclude \"{}\"\n#endif", pair[0]);
        assert!(text.contains(&header), "{} should start with:\n{header}", pair[1]);
    }
}
