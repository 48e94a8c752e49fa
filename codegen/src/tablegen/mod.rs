//! The TableGen language of LLVM 22. Nothing here knows about GPUs.
//!
//! A [`Loader`] evaluates a file to [`Records`], whose fields are read by type:
//!
//! ```
//! use gcn_codegen::tablegen::Loader;
//!
//! let text = "class Register<int n> { int Number = n; } foreach n = 0...3 in def R#n : Register<n>;";
//! let records = Loader::new().load_str("toy.td", text)?;
//! let last = records.derived_from("Register").last().unwrap();
//! assert_eq!((last.name(), last.get::<u8>("Number")?), ("R3", 3));
//! # Ok::<(), gcn_codegen::tablegen::Error>(())
//! ```

mod error;
mod eval;
mod failure;
mod from_value;
mod json;
pub mod limits;
mod loader;
mod output;
mod parts;
mod records;
mod store;
mod syntax;
#[cfg(feature = "templates")]
mod template;
#[cfg(feature = "templates")]
pub use template::included_templates;
mod value;

pub use error::{Error, Location};
pub use from_value::FromValue;
pub use loader::{Loader, Source};
pub use output::write_if_changed;
pub use records::{Reading, Record, Records};
pub use value::{Bit, Bits, Dag, List, Value, ValueKind};
