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

#[test]
fn numbers_have_hexadecimal_and_bit_operations() {
    let template = "{{ 5 | shift_left(by=8) | bit_or(with=255) | bit_xor(with=1) | hex(width=4) }}";
    assert_eq!(render(template), "05fe");
    assert_eq!(render("{{ (-2) | bit_and(with=255) | shift_right(by=4) }} {{ (-26) | hex }}"), "15 -1a");
}

#[test]
fn a_template_can_blame_a_record() {
    let error = render(r#"{{ error(at="V_ADD_F32", message="it has no encoding") }}"#);
    assert!(error.starts_with("error: it has no encoding") && error.contains("def V_ADD_F32"), "{error}");
}

#[test]
fn included_templates_are_files_beside_the_first() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("included-templates");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("row.tera"), "<{{ op.NAME }}>").unwrap();
    std::fs::write(folder.join("wrong.tera"), "\n{{ nothing }}").unwrap();
    let render = |source| load(MACHINE).render(folder.join("main.tera").to_str().unwrap(), source);
    let rows = render(r#"{% for op in derived_from(class="Op") %}{%- include "row.tera" %}{% endfor %}"#);
    assert!(rows.unwrap().starts_with("<V_SUB_F32><V_ADD_F32>"));
    assert!(render(r#"{% include "wrong.tera" %}"#).unwrap_err().to_string().contains("wrong.tera:2"));
}
