//! The body of a function: its labels, its statements and its local names.

use std::ops::Range;

use gcn_mir::{Block, Error, Function, Result};

use super::cursor::{Name, unescape};
use super::names::{Local, Locals};
use super::{Parser, keywords};
use crate::error::{invalid, place};
use crate::ir::{GlobalId, TypeId, Typed};

/// About how many bytes of text one MIR instruction takes, if its lines are short.
const BYTES_PER_INSTRUCTION: usize = 40;

/// A `define`, as the first pass leaves it.
pub struct Definition<'a> {
    pub id: GlobalId,
    pub extent: Range<usize>,
    /// Where its function attributes start.
    pub attributes: usize,
    /// The names of its parameters.
    pub names: Vec<Option<Name<'a>>>,
}

impl<'a> Parser<'a> {
    /// Reads a function's attributes, its attachments and its body.
    pub(super) fn function_body(&mut self, definition: &Definition<'a>) -> Result<()> {
        let outcome = self.function_of(definition);
        self.ir.add_function(definition.id, outcome)
    }

    fn function_of(&mut self, definition: &Definition<'a>) -> Result<Function> {
        self.ir.set_source(definition.extent.start);
        self.cursor.jump(definition.attributes);
        let attributes = self.attributes_of_definition()?;
        let bytes = definition.extent.len();
        let arguments = self.ir.begin_function(definition.id, attributes, bytes / BYTES_PER_INSTRUCTION)?;
        self.function_attachments(true)?;
        self.locals = Locals::new(bytes);
        for (index, (&name, argument)) in definition.names.iter().zip(arguments).enumerate() {
            self.define_value(name, argument)?;
            if let Some(Name::Text(text)) = name {
                self.ir.name_parameter(index, &unescape(text));
            }
        }
        self.cursor.expect(b'{')?;
        let mut is_entry = true;
        while self.cursor.peek() != b'}' || is_entry {
            self.block(std::mem::take(&mut is_entry))?;
            while self.cursor.peek() == b'u' && self.cursor.word() == b"uselistorder" && !self.is_at_label() {
                self.skip_use_list_order()?;
            }
        }
        for index in 0..self.locals.early_uses.len() {
            let (name, offset) = self.locals.early_uses[index];
            if let Local::Placeholder(_) | Local::LaterBlock(_) = self.locals.entry(name) {
                return Err(Error::invalid(offset, format!("{} is not defined", name.with_sigil('%'))));
            }
        }
        self.ir.end_function()
    }

    fn is_at_label(&self) -> bool {
        let mut ahead = self.cursor;
        ahead.name(0).is_ok() && ahead.peek() == b':'
    }

    /// Takes a label and its colon, if they are next.
    fn label_definition(&mut self) -> Option<Name<'a>> {
        let mut ahead = self.cursor;
        let name = (ahead.peek() != b'%').then(|| ahead.name(0).ok()).flatten().filter(|_| ahead.eat(b':'))?;
        self.cursor = ahead;
        Some(name)
    }

    fn block(&mut self, is_entry: bool) -> Result<()> {
        self.ir.set_source(self.cursor.position());
        let name = self.label_definition();
        let name = self.number_if_unnamed(name);
        let entry = self.locals.entry(name);
        let block = match *entry {
            Local::Unknown if is_entry => Block::ENTRY,
            Local::Unknown => self.ir.new_block(),
            Local::LaterBlock(block) => block,
            Local::Placeholder(_) => return invalid(format!("{} is used as a value", name.with_sigil('%'))),
            Local::Value(_) | Local::Block(_) => return defined_twice(name),
        };
        *entry = Local::Block(block);
        if !is_entry {
            self.ir.enter_block(block)?;
        }
        while !self.ir.is_terminated() {
            self.statement()?;
        }
        Ok(())
    }

    #[inline]
    fn statement(&mut self) -> Result<()> {
        self.ir.set_source(self.cursor.position());
        let name = match self.cursor.peek() {
            b'%' => {
                let name = self.cursor.name(1)?;
                self.cursor.expect(b'=')?;
                Some(name)
            }
            // A debug record.
            b'#' if self.cursor.rest().starts_with(b"#dbg_") => {
                self.cursor.name(1)?;
                return self.cursor.skip_brackets::<b'(', b')'>();
            }
            _ => None,
        };
        let start = self.cursor;
        let Some(mnemonic) = self.cursor.eat_keyword(keywords::mnemonic) else {
            let is_next_block = name.is_none() && (self.cursor.peek() == b'}' || self.label_definition().is_some());
            return if is_next_block {
                invalid("the block before this has no terminator")
            } else {
                start.expected("an instruction")
            };
        };
        let first = self.ir.inst_count();
        let result = self.instruction(mnemonic, start)?;
        self.instruction_attachments(first)?;
        match (result.ty, name) {
            (TypeId::VOID, None) => Ok(()),
            (TypeId::VOID, Some(_)) => invalid("this instruction has no result to name"),
            _ => self.define_value(name, result),
        }
    }

    #[inline]
    fn number_if_unnamed(&mut self, name: Option<Name<'a>>) -> Name<'a> {
        let name = name.unwrap_or(Name::Number(self.locals.next_number));
        if let Name::Number(number) = name {
            self.locals.next_number = number.wrapping_add(1);
        }
        name
    }

    #[inline]
    fn define_value(&mut self, name: Option<Name<'a>>, value: Typed) -> Result<()> {
        let name = self.number_if_unnamed(name);
        match std::mem::replace(self.locals.entry(name), Local::Value(value)) {
            Local::Unknown => Ok(()),
            Local::Placeholder(placeholder) => self.ir.resolve(placeholder, value),
            Local::LaterBlock(_) => invalid(format!("{} is used as a label", name.with_sigil('%'))),
            Local::Value(_) | Local::Block(_) => defined_twice(name),
        }
    }

    /// Takes a type and a value of it.
    pub(super) fn typed_value(&mut self) -> Result<Typed> {
        let ty = self.ty()?;
        self.value(ty)
    }

    /// Takes a comma, a type and a value of it.
    #[inline]
    pub(super) fn next_value(&mut self) -> Result<Typed> {
        self.cursor.expect(b',')?;
        self.typed_value()
    }

    /// Takes a value, which must have this type.
    #[inline]
    pub(super) fn value(&mut self, ty: TypeId) -> Result<Typed> {
        let start = self.cursor.position() as u32;
        let value = if self.cursor.peek() == b'%' {
            let name = self.cursor.name(1)?;
            match *self.locals.entry(name) {
                Local::Value(value) if value.ty == ty => return Ok(value),
                _ => self.unusual_local(name, ty, start),
            }
        } else {
            self.constant_value(ty)
        };
        value.map_err(|error| place(error, start))
    }

    fn unusual_local(&mut self, name: Name<'a>, ty: TypeId, start: u32) -> Result<Typed> {
        let entry = self.locals.entry(name);
        match *entry {
            Local::Unknown => {
                let placeholder = self.ir.placeholder(ty)?;
                *entry = Local::Placeholder(placeholder);
                self.locals.early_uses.push((name, start));
                Ok(placeholder)
            }
            Local::Placeholder(placeholder) if placeholder.ty == ty => Ok(self.ir.use_placeholder(placeholder)),
            Local::Value(value) | Local::Placeholder(value) => {
                let [found, wanted] = [value.ty, ty].map(|ty| self.ir.types.describe(ty));
                invalid(format!("{} has the type {found}, but is used as {wanted}", name.with_sigil('%')))
            }
            Local::Block(_) | Local::LaterBlock(_) => invalid(format!("{} is a label", name.with_sigil('%'))),
        }
    }

    fn constant_value(&mut self, ty: TypeId) -> Result<Typed> {
        if let Some(bits) = self.small_number(ty) {
            return Ok(self.ir.scalar(ty, bits));
        }
        let mark = self.ir.constants.mark();
        let constant = self.constant(ty, 0)?;
        let value = self.ir.constant(constant);
        self.ir.constants.forget_since(mark);
        value
    }

    /// Takes the name of a block.
    pub(super) fn label(&mut self) -> Result<Block> {
        let start = self.cursor;
        if start.peek() != b'%' {
            return start.expected("a label");
        }
        let name = self.cursor.name(1)?;
        let entry = self.locals.entry(name);
        match *entry {
            Local::Block(block) | Local::LaterBlock(block) => Ok(block),
            Local::Unknown => {
                let block = self.ir.new_block();
                *entry = Local::LaterBlock(block);
                self.locals.early_uses.push((name, start.position() as u32));
                Ok(block)
            }
            Local::Value(_) | Local::Placeholder(_) => start.fail(format!("{} is not a label", name.with_sigil('%'))),
        }
    }
}

fn defined_twice<T>(name: Name) -> Result<T> {
    invalid(format!("{} is defined twice", name.with_sigil('%')))
}
