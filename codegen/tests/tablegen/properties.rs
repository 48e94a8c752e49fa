//! What holds for any input.

use std::fs;

use gcn_codegen::tablegen::Loader;
use proptest::prelude::{Just, Strategy, any};
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use proptest::{collection, prop_assert, prop_assert_eq, prop_oneof, proptest};

use super::{cases, load};

/// An integer expression in the variable `x`, and its value.
fn expression(x: i64) -> impl Strategy<Value = (String, i64)> {
    type Operator = (&'static str, fn(i64, i64) -> i64);
    const OPERATORS: [Operator; 7] = [
        ("add", i64::wrapping_add),
        ("sub", i64::wrapping_sub),
        ("mul", i64::wrapping_mul),
        ("and", |left, right| left & right),
        ("or", |left, right| left | right),
        ("xor", |left, right| left ^ right),
        ("lt", |left, right| (left < right).into()),
    ];
    let number = prop_oneof![-1..2i64, any::<i64>()].prop_map(|number| (number.to_string(), number));
    prop_oneof![number, Just(("x".to_owned(), x))].prop_recursive(5, 40, 3, |inner| {
        let binary = (0..OPERATORS.len(), inner.clone(), inner.clone()).prop_map(|(index, left, right)| {
            let (name, compute) = OPERATORS[index];
            (format!("!add(0, !{name}({}, {}))", left.0, right.0), compute(left.1, right.1))
        });
        let choice = (inner.clone(), inner.clone(), inner).prop_map(|(test, yes, no)| {
            (format!("!if({}, {}, {})", test.0, yes.0, no.0), if test.1 != 0 { yes.1 } else { no.1 })
        });
        prop_oneof![binary, choice]
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(22), failure_persistence: None, ..Config::with_cases(500) })]

    #[test]
    fn a_value_does_not_depend_on_when_its_variable_is_bound(
        (x, (text, value)) in (-2..3i64).prop_flat_map(|x| (Just(x), expression(x)))
    ) {
        let records = load(&format!(
            "class Argument<int x> {{ int V = {text}; }} def argument : Argument<{x}>;
             class Field {{ int x; int V = {text}; }} let x = {x} in def late : Field;
             multiclass Multi<int x> {{ def _m {{ int V = {text}; }} }} defm multi : Multi<{x}>;
             foreach x = [{x}] in def loop {{ int V = {text}; }}
             def mapped {{ int V = !head(!foreach(x, [{x}], {text})); }}
             def instance {{ int x = {x}; int V = Argument<x>.V; }}
             defvar x = {x}; def known {{ int V = {text}; }}"
        ));
        for record in records.defs() {
            prop_assert_eq!(record.get::<i64>("V").unwrap(), value, "in {}", record);
        }
    }

    #[test]
    fn a_damaged_file_gives_records_or_an_error_with_a_place(
        case in any::<Index>(),
        moves in collection::vec((any::<Index>(), any::<Index>()), 1..3),
    ) {
        let text = fs::read_to_string(case.get(&cases("accepted"))).unwrap();
        let is_word = |byte: &u8| byte.is_ascii_alphanumeric();
        let mut pieces: Vec<_> = text.as_bytes().chunk_by(|left, right| is_word(left) && is_word(right)).collect();
        for (from, to) in moves {
            let piece = *from.get(&pieces);
            *to.get_mut(&mut pieces) = piece;
        }
        match Loader::new().on_dump(|_| ()).load_str("damaged.td", String::from_utf8_lossy(&pieces.concat())) {
            Ok(records) => prop_assert!(records.to_json().contains("!instanceof") && records.to_string().contains("Defs")),
            Err(error) => prop_assert!(error.to_string().contains("damaged.td:"), "{}", error),
        }
    }
}
