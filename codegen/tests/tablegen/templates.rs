//! Rendering tera templates.

use super::load;

const MACHINE: &str = r#"
    class Unit<int cycles> { int Cycles = cycles; }
    def alu : Unit<4>;
    class Op { Unit Runs = alu; bits<4> Code = 9; bits<1> dst; bits<2> Word = {1, dst}; string Note; dag Uses = (alu 1:$a); }
    def V_SUB_F32 : Op;
    def V_ADD_F32 : Op { let Note = "a < b"; }"#;

fn render(template: &str) -> String {
    load(MACHINE).render("test.html", template).unwrap_or_else(|error| error.to_string())
}

#[test]
fn records_are_found_by_class_in_order() {
    assert_eq!(render(r#"{% for op in derived_from(class="Op") %}{{ op.NAME }} {% endfor %}"#), "V_SUB_F32 V_ADD_F32 ");
    assert_eq!(
        render("{% for name, _ in records %}{{ name }} {% endfor %}{{ defs | length }}"),
        "alu V_SUB_F32 V_ADD_F32 3"
    );
}

#[test]
fn a_record_in_a_field_is_its_name() {
    assert_eq!(render("{{ records[records.V_ADD_F32.Runs].Cycles }} {{ 'Unit' in records.alu.class }}"), "4 true");
}

#[test]
fn values_keep_their_structure() {
    let template = "{% set op = records.V_SUB_F32 %}{{ op.Code + 1 }} {{ op.Word[0].field }} {{ op.Word[1] }} \
                    {{ op.Note is none }} {{ op.Uses.operator }} {{ op.Uses.args[0].name }} {{ op.Uses.args[0].value }}";
    assert_eq!(render(template), "10 dst 1 true alu a 1");
}

#[test]
fn nothing_is_escaped() {
    assert_eq!(render("{{ records.V_ADD_F32.Note }}"), "a < b");
}

#[test]
fn filters_change_case() {
    let template = "{{ 'V_ADD' | upper_camel_case }} {{ 'mayLoad' | shouty_snake_case }} {{ 'MayLoad' | kebab_case }}";
    assert_eq!(render(template), "VAdd MAY_LOAD may-load");
}

#[test]
fn errors_point_into_the_template() {
    let error = render("\n{{ derived_from(class='Unti') }}");
    assert!(error.contains("did you mean `Unit`?") && error.contains("test.html:2:4"), "{error}");
    assert!(render("{% for").contains("test.html:1:"));
}
