//! The limits on what a TableGen program may ask for. Exceeding one is an error.

/// Files open at once through `include`.
pub const INCLUDE_DEPTH: usize = 64;
/// `include` directives followed in all.
pub const INCLUDES: usize = 1 << 16;
/// Bytes read, counting a file each time it is included.
pub const SOURCE_BYTES: usize = 1 << 28;
/// Brackets inside brackets, statements inside statements, and lists, dags or types inside each other.
pub const NESTING: usize = 1000;
/// Operators, field references and class instantiations under evaluation at once.
pub const EVALUATION_DEPTH: usize = 10_000;
/// Elements of a list or range, and arguments of a dag.
pub const LIST_LENGTH: usize = 1 << 20;
/// Elements of a list or dag, counting those of the lists and dags inside it.
pub const VALUE_SIZE: usize = 1 << 24;
/// Width of a `bits` type.
pub const BITS: usize = 1 << 16;
/// Bytes of one string.
pub const STRING_BYTES: usize = 1 << 24;
/// Records alive at once.
pub const RECORDS: usize = 1 << 20;
/// Steps of evaluation in all. An operator is one, a turn of a loop 32, and long lists and strings count by length.
pub const STEPS: usize = 1 << 28;
/// Template arguments of a class or multiclass.
pub const ARGUMENTS: usize = 1000;
/// Classes that a record derives from, directly or not.
pub const SUPERCLASSES: usize = 1000;
/// Bytes of all values and fields.
pub const MEMORY_BYTES: usize = 1 << 30;
/// Errors reported before giving up.
pub const ERRORS: usize = 20;
