//! The block of a function: its numbered values and basic blocks.

use std::ops::Range;

use gcn_mir::{Block, Function, Result};
use rustc_hash::FxHashMap;

use super::codes::block;
use super::module::Definition;
use super::{Entry, Fields, Reader, Record, lookup};
use crate::error::{invalid, quoted};
use crate::ir::{Argument, Constant, ConstantId, GlobalId, Obstacle, Position, TypeId, Typed};

const DECLARE_BLOCKS: u64 = 1;
const SAME_DEBUG_LOCATION: u64 = 33;
const DEBUG_LOCATION: u64 = 35;
const OPERAND_BUNDLE: u64 = 55;
const BLOCK_ADDRESS_USERS: u64 = 60;
const DEBUG_RECORDS: Range<u64> = 61..67;
/// The record of a block of names that names a value.
const VALUE_NAME: u64 = 1;

/// About how many bits one MIR instruction takes at the least.
const BITS_PER_INSTRUCTION: usize = 32;

/// What is known within a function. The lists are reused from one to the next.
#[derive(Default)]
pub struct State {
    /// By number. A constant has none until it is used.
    values: Vec<Option<Typed>>,
    /// The constants that have got their values in this function.
    used_constants: Vec<u32>,
    placeholders: FxHashMap<u32, Typed>,
    block_count: usize,
    current_block: usize,
    /// The first MIR instruction of each instruction.
    starts: Vec<u32>,
    /// The source offset of the last instruction.
    last_source: u32,
    /// The last location that an instruction had.
    last_position: Option<Position>,
    /// What the operand bundles so far mean for the next call.
    pub obstacle: Option<Obstacle>,
    pub operands: Vec<Typed>,
    pub incoming: Vec<(Block, Typed)>,
    pub arguments: Vec<Argument>,
}

/// The number of a value, and its type if the record gives that.
#[derive(Clone, Copy)]
pub struct Reference(u32, Option<TypeId>);

impl Reader<'_> {
    /// Reads a function, and adds it to the module.
    pub(super) fn function_body(&mut self, definition: Definition) -> Result<()> {
        let constants = self.ir.constants.mark();
        let nodes = self.metadata.count();
        let first_own = self.ir.constants.count();
        let first_symbol = self.ir.module().symbols.len();
        let mut outcome = self.function_of(definition, first_own);

        let state = &mut self.function;
        for number in state.used_constants.drain(..) {
            state.values[number as usize] = None;
        }
        state.values.truncate(first_own);
        state.placeholders.clear();
        self.ir.constants.forget_since(constants);
        self.metadata.truncate(nodes);
        self.ir.debug.forget_from(nodes);

        // An offset into bitcode means little to a person.
        let has_symbols = self.ir.module().symbols.len() > first_symbol;
        if has_symbols || outcome.is_err() {
            let place = format!(", in the function {}", quoted(self.ir.global_name(definition.id)));
            let symbols = self.ir.module().symbols.values_mut().skip(first_symbol);
            let calls = symbols.filter(|data| !data.is_defined).filter_map(|data| data.refusal.as_mut());
            for error in calls.chain(outcome.as_mut().err()) {
                error.message += &place;
            }
        }
        self.ir.add_function(definition.id, outcome)
    }

    fn function_of(&mut self, definition: Definition, first_own: usize) -> Result<Function> {
        self.stream.jump(definition.position);
        self.ir.set_source(self.stream.byte_offset());
        let mut block = self.stream.enter(block::FUNCTION)?;
        let mut record = Record::default();
        let bits = self.stream.bits_left(&block);
        let attributes = self.function_attributes(definition)?;
        let arguments = self.ir.begin_function(definition.id, attributes, bits / BITS_PER_INSTRUCTION)?;
        let state = &mut self.function;
        state.block_count = 0;
        state.current_block = 0;
        state.obstacle = None;
        state.starts.clear();
        state.values.resize(first_own, None);
        for argument in arguments {
            state.values.push(Some(argument));
            self.ir.constants.push(argument.ty, Constant::Refused("an argument within a constant"));
        }
        loop {
            match self.next(&mut block, &mut record)? {
                Entry::End => break,
                Entry::Record => self.function_record(record.code, record.fields(), bits)?,
                Entry::Block(block::CONSTANTS) if self.function.values.len() == self.ir.constants.count() => {
                    self.constant_block()?;
                    self.function.values.resize(self.ir.constants.count(), None);
                }
                Entry::Block(block::CONSTANTS) => return invalid("constants come after instructions"),
                Entry::Block(block::METADATA) => self.metadata_block()?,
                Entry::Block(block::ATTACHMENTS) => self.attachments()?,
                Entry::Block(block::VALUE_NAMES) if self.ir.is_kernel() => self.parameter_names(first_own)?,
                Entry::Block(_) => self.stream.skip_block()?,
            }
        }
        let state = &self.function;
        if !state.placeholders.is_empty() || state.current_block + 1 != state.block_count {
            return invalid("a value or a block is not defined");
        }
        self.ir.end_function()
    }

    #[inline]
    fn function_record(&mut self, code: u64, mut fields: Fields, bits: usize) -> Result<()> {
        let state = &mut self.function;
        match code {
            DEBUG_LOCATION | SAME_DEBUG_LOCATION => {
                if code == DEBUG_LOCATION {
                    let [line, column, scope, call] = fields.take()?.map(|field| field as u32);
                    let position = |scope| Position { line, column, scope, inlined_at: call.checked_sub(1) };
                    state.last_position = scope.checked_sub(1).map(position);
                }
                if let Some(position) = state.last_position {
                    self.ir.locate_at(&|number| self.metadata.debug_node(number), state.last_source, position);
                }
            }
            BLOCK_ADDRESS_USERS => {}
            _ if DEBUG_RECORDS.contains(&code) => {}
            DECLARE_BLOCKS => {
                let count = fields.next()? as usize;
                if state.block_count != 0 || !(1..=bits / 4).contains(&count) {
                    return invalid("the number of blocks is damaged");
                }
                state.block_count = count;
                for _ in 1..count {
                    self.ir.new_block();
                }
            }
            OPERAND_BUNDLE => state.obstacle = state.obstacle.or(*lookup(&self.bundles, fields.next()?, "bundle tag")?),
            _ => {
                if self.ir.is_terminated() {
                    self.function.current_block += 1;
                    let next = self.block(self.function.current_block as u64)?;
                    self.ir.enter_block(next)?;
                }
                self.function.last_source = self.ir.source();
                self.function.starts.push(self.ir.inst_count() as u32);
                let result = self.instruction(code, fields)?;
                if result.ty != TypeId::VOID {
                    self.define(result)?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn define(&mut self, value: Typed) -> Result<()> {
        let state = &mut self.function;
        let number = state.values.len() as u32;
        state.values.push(Some(value));
        if state.placeholders.is_empty() {
            return Ok(());
        }
        state.placeholders.remove(&number).map_or(Ok(()), |placeholder| self.ir.resolve(placeholder, value))
    }

    fn parameter_names(&mut self, first: usize) -> Result<()> {
        self.records(block::VALUE_NAMES, |this, record| {
            let mut fields = record.fields();
            let index = (fields.next()? as usize).wrapping_sub(first);
            if record.code == VALUE_NAME && index < this.ir.parameter_count() {
                this.ir.name_parameter(index, &fields.text());
            }
            Ok(())
        })
    }

    /// The MIR instructions that the instruction of this number became.
    pub(super) fn translation_of(&self, instruction: u64) -> Result<Range<usize>> {
        let starts = &self.function.starts;
        let start = *lookup(starts, instruction, "instruction")? as usize;
        Ok(start..starts.get(instruction as usize + 1).map_or(self.ir.inst_count(), |&end| end as usize))
    }

    /// The block of this number.
    #[inline]
    pub(super) fn block(&self, number: u64) -> Result<Block> {
        if number < self.function.block_count as u64 {
            Ok(Block::at(number as usize))
        } else {
            invalid("a block is not defined")
        }
    }

    /// The number of the value that is `distance` before the next.
    #[inline]
    pub(super) fn relative(&self, distance: u64) -> u32 {
        (self.function.values.len() as u32).wrapping_sub(distance as u32)
    }

    /// Takes a relative value, which its type follows if it is yet to be defined.
    #[inline]
    pub(super) fn reference(&self, fields: &mut Fields) -> Result<Reference> {
        let number = self.relative(fields.next()?);
        let is_defined = (number as usize) < self.function.values.len();
        Ok(Reference(number, if is_defined { None } else { Some(self.ty(fields)?) }))
    }

    /// Takes the same, and gives its value.
    #[inline]
    pub(super) fn typed_value(&mut self, fields: &mut Fields) -> Result<Typed> {
        let reference = self.reference(fields)?;
        self.value_of(reference)
    }

    /// Takes a relative value whose type is known.
    #[inline]
    pub(super) fn value(&mut self, fields: &mut Fields, ty: TypeId) -> Result<Typed> {
        self.numbered_value(self.relative(fields.next()?), ty)
    }

    /// The value of a number, which must have this type.
    #[inline]
    pub(super) fn numbered_value(&mut self, number: u32, ty: TypeId) -> Result<Typed> {
        let value = self.value_of(Reference(number, Some(ty)))?;
        self.ir.types.expect(value.ty, ty).map(|()| value)
    }

    /// The global that a reference refers to, if it does to one.
    pub(super) fn global_of(&self, Reference(number, _): Reference) -> Option<GlobalId> {
        let is_constant = (number as usize) < self.ir.constants.count();
        match is_constant.then(|| self.ir.constants.get(ConstantId(number))) {
            Some(Ok((_, Constant::Global(id)))) => Some(id),
            _ => None,
        }
    }

    /// The text and the constraints of the inline assembly that a reference refers to, if it does.
    pub(super) fn assembly_of(&self, Reference(number, _): Reference) -> Option<[Vec<u8>; 2]> {
        let constants = &self.ir.constants;
        let constant = ((number as usize) < constants.count()).then(|| constants.get(ConstantId(number)));
        let Ok((_, Constant::Assembly(text, constraints))) = constant? else { return None };
        Some([text, constraints].map(|span| constants.words[span.range()].iter().map(|&byte| byte as u8).collect()))
    }

    /// The value that a reference refers to. A constant expression's instructions are written now, so operands must be
    /// asked for in the order that the text has them in.
    #[inline]
    pub(super) fn value_of(&mut self, reference: Reference) -> Result<Typed> {
        match self.function.values.get(reference.0 as usize) {
            Some(&Some(value)) => Ok(value),
            Some(None) => self.first_use_of_constant(reference.0),
            None => self.placeholder(reference),
        }
    }

    fn first_use_of_constant(&mut self, number: u32) -> Result<Typed> {
        let inst_count = self.ir.inst_count();
        let value = self.ir.constant(ConstantId(number))?;
        if self.ir.inst_count() == inst_count {
            self.function.values[number as usize] = Some(value);
            self.function.used_constants.push(number);
        }
        Ok(value)
    }

    fn placeholder(&mut self, Reference(number, ty): Reference) -> Result<Typed> {
        if let Some(&placeholder) = self.function.placeholders.get(&number) {
            return Ok(self.ir.use_placeholder(placeholder));
        }
        let placeholder = self.ir.placeholder(ty.unwrap_or(TypeId::VOID))?;
        self.function.placeholders.insert(number, placeholder);
        Ok(placeholder)
    }
}
