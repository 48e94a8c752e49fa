//! What `defs/` says about AMD GPUs, as tables: processors, registers, instructions and patterns.
//!
//! The tables are statics that refer to each other by index, so that a program pays nothing for them at start-up.

mod abi;
mod access;
mod allocation;
mod constant;
mod convention;
mod counter;
mod definition;
mod descriptor;
pub mod encoding;
pub mod eval;
pub mod hazards;
pub mod memory_model;
mod memory_opcodes;
mod msbs;
mod notation;
mod opcode;
mod operand;
mod operation;
mod pattern;
mod reg;
mod registers;
mod relations;
pub mod rules;
mod signature;
pub mod spelling;
mod system;
mod table;
mod target;
mod timing;
mod types;

pub use abi::{HiddenArgument, Inputs};
pub use access::{Access, Half, ImageShape, ImageSwitches, MemoryOp};
pub use allocation::MaskOpcodes;
pub use constant::{
    InlineConstant, exact_literal_word, inline_code, inline_value, is_inline_constant, literal_value, literal_word,
};
pub use convention::Convention;
pub use counter::{Counter, Counters};
pub use definition::{DEFINITION_FILES, Definition, Place};
pub use descriptor::DescriptorField;
pub use memory_opcodes::Addressing;
pub use msbs::Msbs;
pub use notation::{Dimension, Modifier, Notation, Subfield, Word};
pub use opcode::{Flags, Opcode};
pub use operand::{Accepts, OperandInfo, SourceMods};
pub use operation::Intrinsic;
pub use pattern::{Context, Operator, Queries, ResultFlags, Rewriter, Selector, Source, Unit};
pub use reg::{Reg, RegFile};
pub use registers::{Bank, NamedRegister, RegClass, RegisterRange};
pub use relations::OpcodeMap;
pub use system::System;
pub use target::{Feature, Processor, Target, TargetError};
pub use timing::Cost;
pub use types::{Type, TypeKind};
