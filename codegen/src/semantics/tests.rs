//! Adds instructions to `defs/`, and checks what their semantics become or why they are refused.

use super::{Argument, Meaning, Semantics, Values};
use crate::model::Model;
use crate::tablegen::{Error, Loader};

fn with(lines: &str) -> Result<Semantics, Error> {
    let loader = Loader::new().include_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../defs"));
    let records = loader.load_str("new.td", format!("include \"gcn.td\"\n{lines}"))?;
    Semantics::new(&Model::new(&records)?)
}

#[test]
fn results_are_typed_and_earlier_ones_substituted() {
    let semantics = with("").unwrap();
    let Some(Meaning::Values(Values { results, saturated, .. })) = semantics.get("V_ADD_CO_U32") else { panic!() };
    assert_eq!(results[1].to_string(), "(ult (add $a, $b), $a)");
    assert_eq!([results[0].ty, results[1].ty].map(|ty| ty.to_string()), ["i32", "i1"]);
    assert_eq!(saturated.as_ref().unwrap().to_string(), "(uaddsat $a, $b)");
    let routine = Meaning::Routine { name: "permute_row".to_owned(), args: vec![Argument::Flag(true)] };
    assert_eq!(semantics.get("V_PERMLANEX16_B32"), Some(&routine));
}

#[test]
fn each_wrong_dag_is_reported_at_its_line() {
    let cases = [
        ("I32x2", "(fadd $a, $b)", "`$a` is i32, where a floating-point number is needed"),
        ("I32x2", "(eq $a, $b)", "the result of `eq` is i1, where i32 is needed"),
        ("I32x2", "(add $a, $c)", "`$c` is not a source, an earlier result or a control"),
        ("CarryOut", "(add $a, $b)", "there are 2 results, but dags for 1"),
        ("Fn<f32, [v2i16]>", "(sitofp $a)", "`sitofp` cannot make f32 of v2i16"),
        ("Fn<v4i32, [v4i32]>", "(iabs $a)", "too wide for a dag"),
        ("F32x1", "(fadd $a, \"one\")", "is not a variable, a number or a dag"),
        ("I32x2", "(swap_groups AsF16)", "`AsF16` cannot be `$lanes` of `swap_groups`"),
    ];
    let line = |(index, (profile, dag, _)): (usize, _)| {
        format!("def NEW{index} : Vop3<{profile}, OpGfx12<{}>, {dag}>;\n", 0x3f0 + index)
    };
    let error = with(&cases.into_iter().enumerate().map(line).collect::<String>()).unwrap_err();
    assert_eq!(error.causes().len(), cases.len());
    for (index, ((message, place), (.., expected))) in error.causes().zip(cases).enumerate() {
        assert!(message.contains(expected), "{message}");
        assert_eq!(place.unwrap().line(), index + 2);
    }
}
