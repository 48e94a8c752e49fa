//! What LLVM IR means, whatever its syntax: checks each construct and writes its MIR.
//!
//! A reader first declares the globals. For a whole module it then calls [`Translator::make_symbols`], and goes through
//! each body in order. In a library, a global becomes a symbol when it is first used.
//!
//! Pointers become integers, and `<1 x T>` becomes `T`. An aggregate is the list of the scalars and vectors in it,
//! its *parts*, so `extractvalue` and `insertvalue` leave no instruction.

mod address;
mod aggregates;
mod arithmetic;
mod assembly;
mod attachments;
mod attributes;
mod body;
mod calls;
mod constants;
mod constrained;
mod data_layout;
mod globals;
mod initializer;
mod keywords;
mod lines;
mod memory;
mod metadata;
mod node;
mod results;
mod special_calls;
mod symbols;
mod types;
mod variadic;

use std::ops::Range;

use gcn_mir::{Error, Module};

pub use arithmetic::{Cast, FAST_MATH, Predicate};
pub use attachments::{Effect, InstructionNote};
pub use attributes::{FunctionAttributes, SignatureAttributes, ValueAttributes, alignment_log2, denormals};
pub use body::Typed;
pub use calls::{Argument, Call, Callee, Obstacle};
pub use constants::{Constant, ConstantId, Constants, Operator};
pub use globals::{Convention, Declaration, Entity, GlobalId, Header, HeaderId, Linking, Variable};
pub use keywords::Keyword;
pub use lines::{DebugNode, Position};
pub use memory::{Access, Synchronization};
pub use metadata::{FunctionNote, ModuleNote, check_global_note};
pub use node::{Depth, Node};
pub use types::{Class, Shape, Signature, TypeId, Types};

use crate::error::place;
use crate::limits::Budget;

/// Builds a MIR module from LLVM IR's constructs.
pub struct Translator {
    /// The types seen so far.
    pub types: Types,
    /// The constants of the module and of the function being read.
    pub constants: Constants,
    /// What is left for expanding aggregates, constants and metadata.
    pub budget: Budget,
    /// Whether locations go to the module's lines. Those of a library do not.
    pub keeps_lines: bool,
    /// The debug information seen so far.
    pub debug: lines::Resolver,
    globals: globals::Globals,
    body: body::Body,
    /// The lists of scopes that effects have.
    scope_lists: Vec<u32>,
    /// How many bytes the initializers may still have.
    initializer_room: u64,
    module: Module,
}

impl Translator {
    /// Starts a module.
    pub fn new(input_bytes: usize) -> Self {
        Self {
            types: Types::new(),
            constants: Constants::default(),
            budget: Budget::new(input_bytes),
            keeps_lines: false,
            debug: lines::Resolver::default(),
            globals: globals::Globals::default(),
            scope_lists: Vec::new(),
            initializer_room: crate::limits::INITIALIZER_BYTES,
            body: body::Body::new(),
            module: Module::default(),
        }
    }

    /// A translator for some of the bodies of a module that has been linked.
    pub fn fork(&self) -> Self {
        Self {
            types: self.types.clone(),
            constants: self.constants.clone(),
            budget: self.budget,
            keeps_lines: self.keeps_lines,
            debug: lines::Resolver::default(),
            globals: self.globals.clone(),
            scope_lists: self.scope_lists.clone(),
            initializer_room: 0,
            body: body::Body::new(),
            module: Module::default(),
        }
    }

    /// Takes the functions of forks, and says so, unless they have made symbols or together spent more than the budget.
    pub fn join(&mut self, forks: Vec<Self>) -> bool {
        let fits = self.budget.covers(forks.iter().map(|fork| fork.budget))
            && forks.iter().all(|fork| fork.module.symbols.is_empty());
        if fits {
            for mut fork in forks {
                self.module.functions.append(&mut fork.module.functions);
                self.module.lines.append(fork.module.lines, 0);
            }
        }
        fits
    }

    /// Says where in the input the next construct starts, for its instructions and its errors.
    #[inline]
    pub fn set_source(&mut self, offset: usize) {
        self.body.builder.source = offset as u32;
    }

    /// Gives an error that has no place that of the construct being read.
    pub fn placed(&self, error: Box<Error>) -> Box<Error> {
        place(error, self.body.builder.source)
    }

    /// The module so far.
    pub fn module(&mut self) -> &mut Module {
        &mut self.module
    }
}

/// A run of items in a pool.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// Appends a run to a pool.
    pub fn push<T>(pool: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = pool.len() as u32;
        pool.extend(items);
        Self { start, end: pool.len() as u32 }
    }

    /// Its indices in the pool.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}
