//! Each mistake in a pattern is a compile error at the token that makes it.
//!
//! The cases depend on `gcn-isa` alone, so that `trybuild` need not build the compiler again. `TRYBUILD=overwrite` renews
//! the expected messages.

#[test]
fn mistakes_are_shown_where_they_are() {
    trybuild::TestCases::new().compile_fail("tests/errors/*.rs");
}
