//! Programs that ask for too much are refused, and those just below a limit work.

use gcn_codegen::tablegen::{Loader, limits};

use super::load;

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let error = Loader::new().load_str("test.td", text).unwrap_err();
    let (message, _) = error.causes().last().unwrap();
    assert!(message.contains(cause), "{message}");
}

/// `first`, and then `count` statements, each given its number and that of the one before.
fn chain(first: &str, count: usize, next: impl Fn(usize, usize) -> String) -> String {
    (1..=count).fold(first.to_owned(), |text, number| text + &next(number, number - 1))
}

#[test]
fn brackets() {
    let nested = |depth| format!("def op; def r {{ dag D = {}{}; }}", "(op ".repeat(depth), ")".repeat(depth));
    assert!(load(&nested(limits::NESTING - 1)).to_json().contains("(op (op (op"));
    assert_refused(&nested(limits::NESTING), "nested brackets");
}

#[test]
fn statements() {
    assert_eq!(load(&format!("{} def r;", "if 1 then ".repeat(limits::NESTING))).defs().len(), 1);
    assert_refused(&format!("{} def r;", "if 1 then ".repeat(limits::NESTING + 1)), "nested statements");
}

#[test]
fn an_error_deep_in_dags_is_found_once() {
    for opening in ["(a[", "(a{", "(a # ", "(a # b["] {
        assert_refused(&format!("defvar v = {};", opening.repeat(limits::NESTING / 3)), "expected");
    }
}

#[test]
fn values_and_types_that_nest_through_names() {
    let count = limits::NESTING + 1;
    assert_refused(&chain("defvar v0 = 1;", count, |new, old| format!("defvar v{new} = [v{old}];")), "nested lists");
    assert_refused(
        &chain("deftype t0 = int;", count, |new, old| format!("deftype t{new} = list<t{old}>;")),
        "nested list types",
    );
}

#[test]
fn values_that_double() {
    assert_refused(
        &chain("defvar v0 = 1;", 40, |new, old| format!("defvar v{new} = [v{old}, v{old}];")),
        "in one value",
    );
    assert_refused(r#"defvar s = !foldl("ab", !range(40), text, i, text # text);"#, "bytes in a string");
    assert_refused("defvar l = !foldl([1], !range(40), all, i, all # all);", "elements");
}

#[test]
fn shared_expressions_are_evaluated_once() {
    let doubled = chain("defvar v0 = Input;", 60, |new, old| format!("defvar v{new} = !add(v{old}, v{old});"));
    let records = load(&format!("class C {{ int Input; {doubled} int Output = v60; }} def r : C {{ let Input = 1; }}"));
    assert_eq!(records.get("r").unwrap().get::<i64>("Output").unwrap(), 1 << 60);
    assert!(records.to_string().contains("..."));
}

#[test]
fn sizes_that_are_written_out() {
    assert_refused("defvar l = !range(1, 0x7fffffffffffffff);", "elements in a range");
    assert_refused("defvar l = !listsplat(0, 0x7fffffffffffffff);", "elements");
    assert_refused("def r { bits<4000000000> W; }", "bits");
    assert_refused("def r { bits<4> W; let W{0...99999999} = 0; }", "elements in a range");
    assert_refused("defvar n = 99999999999999999999;", "64 bits");
}

#[test]
fn recursion() {
    let down = "class Down<int n> { int Depth = !if(n, !add(Down<!sub(n, 1)>.Depth, 1), 0); }";
    assert_eq!(load(&format!("{down} defvar d = Down<2000>;")).defs().len(), 2001);
    assert_refused(&format!("{down} defvar d = Down<-1>;"), "nested evaluations");
    assert_refused(&format!("defvar s = {} 1;", "1 # ".repeat(2 * limits::EVALUATION_DEPTH)), "nested evaluations");
}

#[test]
fn inheritance() {
    let count = limits::SUPERCLASSES + 1;
    assert_refused(&chain("class C0;", count, |new, old| format!("class C{new} : C{old};")), "superclasses");
    let parameters = chain("class C<int a0", limits::ARGUMENTS, |new, _| format!(", int a{new}"));
    assert_refused(&format!("{parameters}>;"), "template arguments");
}

#[test]
fn diamonds_are_not_listed_for_every_path() {
    let diamond = |new, old| format!("class L{new} : C{old}; class R{new} : C{old}; class C{new} : L{new}, R{new};");
    let records = load(&(chain("class C0;", 60, diamond) + "def r : C60;"));
    assert_eq!(records.get("r").unwrap().superclasses().len(), 181);
    assert!(records.to_json().len() < 100_000);
}

#[test]
fn endless_loops() {
    let long = r#"defvar long = !foldl("a", !range(22), text, i, text # text);"#;
    let search = r#"foreach a = 0...999 in foreach b = 0...999 in assert !find(long, "b", b), "";"#;
    assert_refused(&format!("{long} {search}"), "steps of evaluation");
}

#[test]
fn errors() {
    let error = Loader::new().load_str("test.td", "def : Missing;".repeat(100)).unwrap_err();
    assert_eq!(error.causes().len(), limits::ERRORS + 1);
    assert_refused("foreach i = 0...999999 in def r;", "too many errors");
}
