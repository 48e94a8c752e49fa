//! TableGen in Rust, and the generator of gcn's tables and matchers.
