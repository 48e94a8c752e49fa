//! The text form of LLVM IR.
//!
//! The first pass reads the declarations, and only notes where bodies, attribute groups and metadata nodes are. The
//! second reads the bodies, and goes to those of the others that matter.

mod attributes;
mod bodies;
mod calls;
mod constants;
mod cursor;
mod floats;
mod function;
mod instructions;
mod keywords;
mod lines;
mod memory;
mod metadata;
mod module;
mod names;
mod types;

use std::borrow::Cow;

use gcn_mir::{Block, InstFlags, Result};
use rustc_hash::FxHashMap;

use crate::ir::{Argument, ConstantId, Effect, FunctionAttributes, GlobalId, InstructionNote, Translator, Typed};
use crate::{Reading, Source};
use cursor::Cursor;
pub(crate) use keywords::float_predicate;
use names::{Locals, Numbered};
use types::RecentType;

struct Parser<'a> {
    cursor: Cursor<'a>,
    ir: Translator,
    /// Whether all the declarations have been read.
    is_linked: bool,
    named_types: FxHashMap<&'a [u8], types::NamedType>,
    globals: FxHashMap<(bool, Cow<'a, [u8]>), GlobalId>,
    /// Where each attribute group starts.
    groups: Numbered<u32>,
    /// Where each metadata node starts.
    nodes: Numbered<u32>,
    /// What each kind of attachment means with the node at some place.
    effects: FxHashMap<(InstructionNote, usize), Effect>,
    /// The last long run of flags with its meaning. Fast maths repeats one on every instruction.
    long_flags: (&'a [u8], InstFlags),
    recent_types: [RecentType; 16],
    /// What the text between `call` and the arguments has meant, where it names the callee.
    call_heads: FxHashMap<&'a [u8], calls::Head>,
    /// The last group that was all of a function's attributes, with its meaning.
    last_group: Option<(u32, FunctionAttributes)>,
    locals: Locals<'a>,
    /// The section that the last function has asked for.
    function_section: crate::ir::Span,
    spare: Spare,
}

/// Lists that are reused, so that no instruction allocates.
#[derive(Default)]
struct Spare {
    /// A stack of the members of the constants being read.
    members: Vec<ConstantId>,
    values: Vec<Typed>,
    indices: Vec<u64>,
    incoming: Vec<(Block, Typed)>,
    arguments: Vec<Argument>,
}

/// A text whose declarations have been read.
pub struct Text<'a> {
    parser: Parser<'a>,
    contents: module::Contents<'a>,
}

impl<'a> Text<'a> {
    /// Reads the declarations.
    pub fn open(text: &'a [u8]) -> Result<Self> {
        let mut parser = Parser {
            cursor: Cursor::new(text),
            ir: Translator::new(text.len()),
            is_linked: false,
            named_types: FxHashMap::default(),
            globals: FxHashMap::default(),
            groups: Numbered::new(text.len() / 16),
            nodes: Numbered::new(text.len() / 8),
            effects: FxHashMap::default(),
            locals: Locals::new(0),
            long_flags: Default::default(),
            recent_types: [RecentType::NONE; _],
            call_heads: Default::default(),
            last_group: None,
            function_section: Default::default(),
            spare: Spare::default(),
        };
        let contents = parser.declarations().map_err(|error| parser.ir.placed(error))?;
        Ok(Self { parser, contents })
    }
}

impl Source for Text<'_> {
    fn translator(&mut self) -> &mut Translator {
        &mut self.parser.ir
    }

    fn read_body(&mut self, body: usize) -> Result<()> {
        self.parser.function_body(&self.contents.definitions[body])
    }

    fn read_rest(&mut self, reading: Reading<'_>) -> Result<()> {
        self.parser.apply_notes(&self.contents.notes)?;
        crate::bodies::read_all(&mut self.parser, &self.contents.definitions, reading)
    }
}
