//! Procedural macros of gcn.
