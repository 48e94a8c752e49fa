//! Reading records from Rust.

use gcn_codegen::tablegen::{Bit, Bits, Dag, Error, Record, Value, ValueKind};

use super::load;

#[test]
fn fields_are_read_by_type() {
    let records = load(
        r#"def other; def r { int I = -3; bit B = 1; bits<4> W = 9; string S = "s"; code C = [{c}];
           list<list<int>> L = [[1], []]; dag D = (other); }"#,
    );
    let record = records.get("r").unwrap();
    assert_eq!(record.get::<i8>("I").unwrap(), -3);
    assert!(record.get::<bool>("B").unwrap());
    assert_eq!(record.get::<u8>("W").unwrap(), 9);
    assert_eq!(record.get::<&str>("S").unwrap(), "s");
    assert_eq!(record.get::<String>("C").unwrap(), "c");
    assert_eq!(record.get::<Vec<Vec<u32>>>("L").unwrap(), [vec![1], vec![]]);
    assert_eq!(record.get::<Dag<'_>>("D").unwrap().operator().to::<Record<'_>>(), records.get("other"));
    assert_eq!(record.fields().map(|(name, _)| name).collect::<Vec<_>>(), ["I", "B", "W", "S", "C", "L", "D"]);
}

#[test]
fn integers_must_fit() {
    let records =
        load("def r { int Big = 256; int Ones = -1; int Two = 2; bits<70> Wide = {1, 0b0, !cast<bits<68>>(0)}; }");
    let record = records.get("r").unwrap();
    assert!(
        record.get::<u8>("Big").is_err() && record.get::<u32>("Ones").is_err() && record.get::<bool>("Two").is_err()
    );
    assert_eq!(record.get::<u64>("Ones").unwrap(), u64::MAX);
    assert!(record.get::<u64>("Wide").is_err());
    assert_eq!(record.get::<u128>("Wide").unwrap(), 1 << 69);
}

#[test]
fn unset_is_none() {
    let records = load("def r { int I; bits<2> W; bits<2> Half = {1, ?}; list<int> L = [1, ?]; }");
    let record = records.get("r").unwrap();
    assert_eq!(record.get::<Option<i64>>("I").unwrap(), None);
    assert_eq!(record.get::<Option<u8>>("W").unwrap(), None);
    assert!(record.get::<Option<u8>>("Half").is_err() && record.get::<i64>("I").is_err());
    assert_eq!(record.get::<Vec<Option<u8>>>("L").unwrap(), [Some(1), None]);
}

#[test]
fn bits_name_the_fields_that_they_refer_to() {
    let records = load("def r { bits<2> operand; bit flag; bits<4> Word = {1, ?, operand{1}, flag}; }");
    let bits: Vec<_> = records.get("r").unwrap().get::<Bits<'_>>("Word").unwrap().iter().collect();
    let field = |name, index| Bit::Field { name, index };
    assert_eq!(bits, [field("flag", 0), field("operand", 1), Bit::Unset, Bit::Known(true)]);
}

#[test]
fn dags_have_names() {
    let records = load("def add; def r { dag D = (add:$sum 1:$a, $b, (add)); }");
    let dag: Dag<'_> = records.get("r").unwrap().get("D").unwrap();
    assert_eq!(dag.name(), Some("sum"));
    let arguments: Vec<_> = dag.args().map(|(value, name)| (value.kind(), name)).collect();
    assert!(matches!(
        arguments[..],
        [(ValueKind::Int(1), Some("a")), (ValueKind::Unset, Some("b")), (ValueKind::Dag(_), None)]
    ));
}

#[test]
fn equal_values_are_equal() {
    let records = load(r#"def r { list<string> A = ["ab"]; list<string> B = ["a" # "b"]; list<string> C = ["a"]; }"#);
    let value = |field| records.get("r").unwrap().get::<Value<'_>>(field).unwrap();
    assert_eq!(value("A"), value("B"));
    assert_ne!(value("A"), value("C"));
}

#[test]
fn records_come_in_the_order_of_definition() {
    let records = load("class A; class B : A; def z : B; def other; def a : A; def : A;");
    let found: Vec<_> = records.derived_from("A").map(|record| (record.name(), record.is_anonymous())).collect();
    assert_eq!(found, [("z", false), ("a", false), ("anonymous_0", true)]);
    assert_eq!(records.get("z").unwrap().superclasses(), ["A", "B"]);
    assert!(!records.get("a").unwrap().is_a("B"));
    assert_eq!(records.derived_from("Missing").count(), 0);
    assert_eq!(records.class_names(), ["A", "B"]);
}

#[test]
fn errors_point_at_the_source() {
    let records = load("class Op { int Size = 300; }\nmulticlass M { def _a : Op; }\ndefm X : M;\ndef Y : Op;");
    let (x, y) = (records.get("X_a").unwrap(), records.get("Y").unwrap());
    assert_eq!(y.location().to_string(), "test.td:4:5");
    let errors = [
        x.get::<u8>("Size").unwrap_err(),
        y.get::<u8>("Sise").unwrap_err(),
        records.require("X_b").unwrap_err(),
        y.error("two records have one size").with_note(x, "this is the other").with_help("change one"),
    ];
    let merged = Error::merge_all(errors).unwrap_err();
    assert_eq!(merged.causes().len(), 4);
    super::check_snapshot(".", "api-errors".as_ref(), &merged.to_string());
}

#[test]
fn json_has_llvms_schema() {
    let records = load(
        "class A; def op; multiclass M {\ndef _a : A { bits<1> v; bit b; bits<3> W = {v, b, 1}; string S = \"\\\"\\n\u{1}\";\n\
         dag D = (op:$n 1:$x, ?); field int F = !add(v, 1); } }\ndefm X : M;",
    );
    super::check_snapshot(".", "json".as_ref(), &records.to_json().replace(",\"", ",\n\""));
}
