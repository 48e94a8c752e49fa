//! Mistakes in `defs/hazards/` fail the build.

use super::emit;
use crate::model::Model;
use crate::tablegen::Loader;

/// The error for the project's definitions followed by some more.
fn error(more: &str) -> String {
    let loader = Loader::new().include_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../defs"));
    let records = loader.load_str("more.td", format!("include \"gcn.td\"\n{more}")).unwrap();
    Model::new(&records).and_then(|model| emit(&model)).expect_err("the definitions are refused").to_string()
}

#[test]
fn a_pattern_must_name_an_instruction() {
    assert!(error("def Typo : Named<[\"V_RAEDLANE_*\"]>;").contains("no instruction is named `V_RAEDLANE_*`"));
}

#[test]
fn a_rule_must_have_instructions_for_its_parts() {
    let message = error("def Idle : Separate<[Writes<Salu>], VectorRegisters, [Reads<Valu>], 1, \"\">;");
    assert!(message.contains("plays one of its parts") && message.contains("more.td:2"), "{message}");
}
