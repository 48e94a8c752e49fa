//! Metadata through MessagePack, YAML and the typed view.

use proptest::prelude::{Just, Strategy, any, prop_oneof};
use proptest::test_runner::{Config, RngSeed};
use proptest::{collection, proptest};

use super::{Argument, Interface, KernelEntry, Metadata, Node, Usage, ValueKind, write_document};

fn documents() -> impl Strategy<Value = Node> {
    let text = prop_oneof![any::<String>(), "[yn01.eEx_;'\"#: \\-\n]{0,4}", "true|null|~|inf|Off|\\.NaN"];
    let leaf = prop_oneof![
        Just(Node::Nil),
        any::<bool>().prop_map(Node::Bool),
        any::<i64>().prop_map(|value| Node::Int(value.into())),
        any::<u64>().prop_map(|value| Node::Int(value.into())),
        (-1e9..1e9).prop_map(Node::Float),
        text.prop_map(Node::Text),
    ];
    leaf.prop_recursive(4, 32, 4, |inner| {
        prop_oneof![
            collection::vec(inner.clone(), 0..4).prop_map(Node::List),
            collection::btree_map("[a-z. :]{0,3}", inner, 0..4).prop_map(|map| Node::Map(map.into_iter().collect())),
        ]
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn both_formats_give_back_the_document(document in documents()) {
        assert_eq!(Node::from_msgpack(&document.to_msgpack()).as_ref(), Ok(&document));
        assert_eq!(Node::from_yaml(&document.to_yaml()).as_ref(), Ok(&document), "{}", document.to_yaml());
    }

    #[test]
    fn a_document_that_is_cut_short_is_refused(document in documents(), cut in 0.0..1.0) {
        let bytes = document.to_msgpack();
        assert!(Node::from_msgpack(&bytes[..(bytes.len() as f64 * cut) as usize]).is_err());
    }
}

#[test]
fn names_stay_text_however_they_are_spelled() {
    let document =
        Node::from_yaml(".name: n\n.type_name: 12\n.size: 0x10\n.is_const: true\namdhsa.printf: [1]").unwrap();
    assert_eq!(document.get(".name"), Some(&Node::Text("n".into())));
    assert_eq!(document.get(".type_name"), Some(&Node::Text("12".into())));
    assert_eq!(document.get("amdhsa.printf"), Some(&Node::List(vec![Node::Text("1".into())])));
    assert_eq!((document.get(".size"), document.get(".is_const")), (Some(&Node::Int(16)), Some(&Node::Bool(true))));
    assert!(document.to_yaml().contains(".name: !str \"n\"\n"));
}

#[test]
fn typed_metadata_is_written_as_its_tree_is() {
    let pointer = Argument { size: 8, kind: ValueKind::GlobalBuffer, name: Some("x".into()), ..Argument::default() };
    let hidden = Argument { offset: 8, size: 4, kind: ValueKind::HiddenBlockCountX, ..Argument::default() };
    let interface = Interface {
        arguments: vec![Argument { is_restrict: true, ..pointer }, hidden],
        kernarg_size: 264,
        required_workgroup_size: Some([64, 2, 1]),
        max_workgroups: [None, Some(7), None],
        uniform_workgroup_size: true,
        language: Some("OpenCL C".into()),
        ..Interface::default()
    };
    let usage = Usage { sgprs: 10, vgprs: 300, ..Usage::default() };
    let entry = KernelEntry { name: "k", symbol: "k.kd", interface: &interface, usage: &usage };
    let bytes = write_document("target", [1, 2], &[entry], &["1:1:4:%d".into()]);
    let document = Node::from_msgpack(&bytes).unwrap();
    assert_eq!(document.to_msgpack(), bytes);
    let Metadata { kernels, printf } = Metadata::from_document(&document).unwrap();
    assert_eq!((&kernels[0].interface, kernels[0].vgprs, &*printf[0]), (&interface, 300, "1:1:4:%d"));
}

#[test]
fn a_missing_key_is_named_with_its_kernel() {
    let document = Node::from_yaml("amdhsa.version: [1, 2]\namdhsa.kernels: [{.name: saxpy}]").unwrap();
    let error = Metadata::from_document(&document).unwrap_err();
    assert_eq!(error.message, "the metadata of `saxpy` has no `.group_segment_fixed_size`");
}

#[test]
fn deep_nesting_and_huge_counts_are_refused() {
    assert!(Node::from_msgpack(&[0x91; 100_000]).unwrap_err().message.contains("nested"));
    assert!(Node::from_yaml(&"- ".repeat(100_000)).unwrap_err().message.contains("nested"));
    assert!(Node::from_msgpack(&[0xdd, 0xff, 0xff, 0xff, 0xff, 1]).is_err());
    assert!(Node::from_yaml("a: 1\na: 2").unwrap_err().message.contains("twice"));
}
