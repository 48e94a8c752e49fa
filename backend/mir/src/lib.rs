//! The machine IR: one SSA form from the reader to the encoder, with generic and machine opcodes side by side.
//!
//! A [`Module`] holds [`Function`]s, which a [`Builder`] writes. [`Phase`] says what each part of the pipeline may
//! rely on, and [`verify`] checks it.

mod apertures;
mod assembly;
mod attributes;
mod block_list;
mod builder;
mod call_graph;
mod cfg;
mod dead_code;
mod dominators;
mod entities;
mod error;
mod function;
mod guards;
mod inst;
mod lines;
mod matching;
mod memory;
mod module;
mod operand;
mod pools;
mod resources;
mod rows;
mod shader;
mod stress;
mod structure;
mod table;
pub mod text;
mod value;
mod verify;
mod workers;

pub use assembly::{Assembly, Binding};
pub use attributes::{Access, Attributes, Denormals, KernelKind, OpenClArgument, Parameter, Passing};
pub use block_list::BlockList;
pub use builder::Builder;
pub use call_graph::{CallGraph, Reach};
pub use cfg::{Edges, Graph};
pub use dominators::Dominators;
pub use entities::{Block, Inst, Symbol, Value};
pub use error::{Error, Result};
pub use function::{BlockData, Function, InstList, Phase, Unroll};
pub use guards::Guards;
pub use inst::{Head, InstFlags, SchedulingKinds};
pub use lines::{Inlined, LexicalScope, Lines, Location, Routine, SourceFile};
pub use matching::ConstantTerm;
pub use memory::{AliasScopes, Memory, MemoryFlags, Ordering, Scope, Space, TypeClass};
pub use module::{Alias, Global, Linkage, Module, SymbolData, SymbolKind, Symbols, Visibility};
pub use operand::{Constraint, Operand};
pub use pools::Pools;
pub use resources::Resources;
pub use rows::Rows;
pub use shader::{Shader, ShaderRegisters, Stage};
pub use stress::Stress;
pub use structure::Structure;
pub use table::Table;
pub use value::{Footprint, ValueDef};
pub use verify::{check_dominance, verify};
pub use workers::Workers;
