//! What the build refuses. All the cases are added to `defs/` at once, each on a line of its own.

use std::sync::LazyLock;

use super::emit_patterns;
use crate::model::Model;
use crate::semantics::Semantics;
use crate::tablegen::Loader;

const CASES: &str = r#"include "gcn.td"
def WrongType : VectorPat<(lerp $x, $y, 1), (V_ADD_F32 $x, $y)>;
def TooFew : VectorPat<(lerp $x, $y, 2), (V_AND_B32 $x)>;
def TooMany : VectorPat<(lerp $x, $y, 3), (V_AND_B32 $x, $y, $x)>;
def Unbound : VectorPat<(lerp $x, $y, 4), (V_AND_B32 $x, $z)>;
def WrongSize : Combine<(lerp $x, $y, 5), (lo (i64 (raw $x)))>;
def NoSecond : VectorPat<(lerp $x, $y, 6), (second (V_AND_B32 $x, $y))>;
def ConstantFirst : Combine<(mul_u24 7, $x), (mul_u24 $x, 7)>;
def NoProcessor : VectorPat<(lerp $x, $y, 8), (V_AND_B32 $x, $y)> { let Needs = [Wave32, Wave64]; }
def Selected : Expand<(lerp $x, $y, $z), (and $x, $y)>;
def General : Combine<(sad_u8 $x, $y, 1), (i32 $x)> { let Priority = 1; }
def Hidden : Combine<(sad_u8 $x, 2, 1), (i32 $x)>;
def Narrow : Combine<(sad_u16 $x, $y, 1), (i32 $x)> { let Priority = 1; let Needs = [Wave32]; }
def Wide : Combine<(sad_u16 $x, $y, 1), (i32 $y)> { let Priority = 1; let Needs = [Wave64]; }
def HiddenByTwo : Combine<(sad_u16 $x, 2, 1), (i32 $x)>;
def Left : Combine<(msad_u8 (ctpop $x), $y, $z), (i32 $x)>;
def Right : Combine<(msad_u8 $x, (ctpop $y), $z), (i32 $y)>;
def Preferred : Combine<(sad_hi_u8 (ctpop $x), $y, $z), (i32 $x)> { let Priority = 1; }
def Second : Combine<(sad_hi_u8 $x, (ctpop $y), $z), (i32 $y)>;
def OtherShape : Combine<(sad_hi_u8 $x, (ctlz $y), $z), (i32 $y)>;
def OnlyConstants : Combine<(sad_hi_u8 $x, $k, $z), (i32 $x), (all (is_constant $k))>;
def Commuted : Combine<(mulhi_u24 (ctpop $x), $y), (i32 $x)>;
def CommutedToo : Combine<(mulhi_u24 (ctlz $x), $y), (i32 $x)>;
"#;

/// The text of each error. Conflicts are looked for only when all patterns are well typed.
static ERRORS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let (_, well_typed) = CASES.split_once("def NoProcessor").unwrap();
    [errors_of(CASES), errors_of(&format!("include \"gcn.td\"\ndef NoProcessor{well_typed}"))].concat()
});

fn errors_of(cases: &str) -> Vec<String> {
    let defs = concat!(env!("CARGO_MANIFEST_DIR"), "/../defs");
    let records = Loader::new().include_dir(defs).load_str("cases.td", cases).unwrap();
    let model = Model::new(&records).unwrap();
    let error = emit_patterns(&model, &Semantics::new(&model).unwrap()).err().unwrap();
    format!("\n{error}").split("\nerror").skip(1).map(str::to_owned).collect()
}

/// The error whose first place is the case with this name.
fn error(case: &str) -> Option<&'static str> {
    let is_about = |text: &&String| text.split_once("| def ").is_some_and(|it| it.1.starts_with(&format!("{case} ")));
    ERRORS.iter().find(is_about).map(String::as_str)
}

#[track_caller]
fn assert_refused(case: &str, fragments: &[&str]) {
    let text = error(case).unwrap_or_else(|| panic!("`{case}` is accepted"));
    assert!(fragments.iter().all(|fragment| text.contains(fragment)), "{text}");
}

#[test]
fn the_ill_typed_are_refused() {
    assert_refused("WrongType", &["in the result of this pattern", "`$x` is i32, where f32 is needed"]);
    assert_refused("TooFew", &["`V_AND_B32` takes 2 operands, not 1"]);
    assert_refused("TooMany", &["`V_AND_B32` takes 2 operands, not 3"]);
    assert_refused("Unbound", &["`$z` is not bound"]);
    assert_refused("WrongSize", &["`raw` cannot make i64 of i32"]);
    assert_refused("NoSecond", &["has no second result"]);
}

#[test]
fn a_pattern_that_nothing_can_match_is_refused() {
    assert_refused("ConstantFirst", &["is always its second"]);
    assert_refused("NoProcessor", &["can never win", "no processor has"]);
}

#[test]
fn an_expansion_of_what_is_always_selected_shows_the_instruction() {
    assert_refused("Selected", &["can never win", "V_LERP_U8"]);
}

#[test]
fn a_hidden_pattern_shows_those_that_hide_it() {
    assert_refused("Hidden", &["can never win", "def General "]);
    assert_refused("HiddenByTwo", &["can never win", "def Narrow ", "def Wide "]);
}

#[test]
fn a_tie_shows_both_places() {
    assert_refused("Right", &["is ambiguous", "def Left ", "Priority"]);
    assert_refused("CommutedToo", &["is ambiguous", "def Commuted "]);
}

#[test]
fn priorities_shapes_and_targets_keep_patterns_apart() {
    for case in ["General", "Narrow", "Wide", "Preferred", "Second", "OtherShape", "OnlyConstants"] {
        assert_eq!(error(case), None);
    }
}
