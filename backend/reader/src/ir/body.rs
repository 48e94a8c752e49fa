//! A function's frame: its parameters, its blocks and their terminators, and values used before their definitions.

use std::mem;

use gcn_isa::{Opcode, Type};
use gcn_mir::{
    Attributes, Block, Builder, Function, InstFlags, MemoryFlags, Operand, Parameter, Passing, Pools, Result, Space,
    Symbol, Table, Value, ValueDef,
};
use rustc_hash::FxHashMap;

use super::results::RESULT_POINTER;
use super::{Access, Class, Convention, FunctionAttributes, GlobalId, Shape, Translator, TypeId, ValueAttributes};
use crate::error::{invalid, unsupported};

/// A value of LLVM IR: one MIR value, or the parts of an aggregate.
#[derive(Clone, Copy, Debug)]
pub struct Typed {
    pub ty: TypeId,
    /// The number of the MIR value, or the place of the first part in [`Body::parts`].
    pub(super) id: u32,
}

impl Typed {
    /// What an instruction with no result gives.
    pub const VOID: Self = Self { ty: TypeId::VOID, id: 0 };
    /// Stands for any argument that is metadata.
    pub const METADATA: Self = Self { ty: TypeId::METADATA, id: 0 };

    #[inline]
    pub(super) fn single(ty: TypeId, value: Value) -> Self {
        Self { ty, id: value.as_u32() }
    }

    /// The MIR value of a scalar or a vector.
    #[inline]
    pub(super) fn value(self) -> Value {
        Value::at(self.id as usize)
    }
}

/// The state of the function being read. Between functions it is a scratch one, in which initializers are folded.
pub(super) struct Body {
    pub builder: Builder,
    pub is_scratch: bool,
    /// The parts of all aggregate values.
    pub parts: Vec<Value>,
    /// The constants that have elements, by a hash of those, so that equal constants are one value.
    pub composites: FxHashMap<u64, Value>,
    /// Whether the operands being read are a phi's.
    pub is_in_phi: bool,
    /// What every floating-point `atomicrmw` may assume.
    pub float_atomics: MemoryFlags,
    /// Spare room for the operands of one instruction.
    pub operands: Vec<Value>,
    /// Spare room for their types.
    pub types: Vec<Type>,
    /// Spare room for the types and offsets of one aggregate's parts.
    pub part_types: Vec<(Type, u64)>,
    /// The address of the further arguments, in a variadic function.
    pub variadic_arguments: Option<Value>,
    /// Every function is written in these, since its size is only a guess until it ends.
    pools: Pools,
    result: TypeId,
    result_extension: Option<Opcode>,
    /// Where the result goes, if it is returned in memory.
    result_address: Option<Typed>,
    /// Each placeholder that has met its definition, with that.
    resolved: Vec<(Value, Value)>,
    /// Whether something other than a phi has used a placeholder.
    has_early_use: bool,
    /// The blocks in the order of their definitions.
    order: Vec<Block>,
    is_terminated: bool,
    /// What the attachments of its instructions have left to be done.
    pub notes: super::attachments::Notes,
}

fn scratch_builder() -> Builder {
    Builder::new(Function::new(Symbol::at(0), Attributes::default()))
}

impl Body {
    pub fn new() -> Self {
        Self {
            builder: scratch_builder(),
            is_scratch: true,
            parts: Vec::new(),
            composites: FxHashMap::default(),
            is_in_phi: false,
            float_atomics: MemoryFlags::empty(),
            operands: Vec::new(),
            types: Vec::new(),
            part_types: Vec::new(),
            variadic_arguments: None,
            pools: Pools::default(),
            result: TypeId::VOID,
            result_extension: None,
            result_address: None,
            resolved: Vec::new(),
            has_early_use: false,
            order: Vec::new(),
            is_terminated: false,
            notes: Default::default(),
        }
    }

    /// Puts definitions in the place of placeholders.
    fn replace_placeholders(&self, func: &mut Function) {
        let mut meaning: Table<Value, Value> = (0..func.value_count()).map(Value::at).collect();
        for &(placeholder, definition) in &self.resolved {
            meaning[placeholder] = definition;
        }
        // A definition that leaves no instruction may be a placeholder itself, in unreachable code even its own.
        let mut chain = Vec::new();
        for &(placeholder, _) in &self.resolved {
            let mut end = placeholder;
            while let Some(next) = meaning.get_mut(end).filter(|next| **next != end) {
                chain.push(end);
                end = mem::replace(next, end);
            }
            if func.def(end) == ValueDef::Pending {
                end = func.undef(func.ty(end));
            }
            for link in chain.drain(..).chain([placeholder]) {
                meaning[link] = end;
            }
        }
        for block in func.blocks() {
            let count = if self.has_early_use { func[block].insts.len() } else { func.phis(block).len() };
            for index in 0..count {
                for operand in func.uses_mut(func[block].insts[index]) {
                    if let Operand::Value { value, .. } = operand {
                        *value = meaning[*value];
                    }
                }
            }
        }
    }
}

impl Translator {
    /// Starts the body of a function that has about this many instructions, and gives its arguments.
    pub fn begin_function(&mut self, id: GlobalId, settings: FunctionAttributes, insts: usize) -> Result<Vec<Typed>> {
        let (symbol, header) = self.globals.definition(id)?;
        let convention = header.convention.check()?;
        let is_kernel = convention == Convention::Kernel;
        let is_callable = convention == Convention::Callable;
        let signature = &header.signature;
        if signature.is_variadic && !is_callable {
            return invalid(if is_kernel { "a kernel cannot be variadic" } else { "a shader cannot be variadic" });
        }
        self.module.lines.push(self.body.builder.source, None);
        if is_kernel && signature.result != TypeId::VOID {
            return invalid("a kernel must return `void`");
        }
        self.budget.spend(signature.parameters.len())?;
        self.body.float_atomics = settings.float_atomics;
        let mut attributes = settings.finish(&convention);
        if attributes.cpu.is_empty() {
            attributes.cpu.clone_from(&self.globals.triple_cpu);
        }
        let parameters = || signature.parameters.iter().zip((0..).map(|index| header.attributes.parameter(index)));
        attributes.parameters =
            parameters().map(|(&ty, given)| self.parameter(ty, given, is_kernel)).collect::<Result<_>>()?;
        let has_result_address = is_callable && self.is_returned_in_memory(signature.result)?;
        if has_result_address {
            attributes.parameters.insert(0, Parameter::pointer("", Space::Private));
        }

        if signature.is_variadic {
            attributes.parameters.push(Parameter::pointer("", Space::Flat));
        }
        let mut func = Function::new(symbol, attributes);
        func.source = self.body.builder.source;
        func.use_pools(mem::take(&mut self.body.pools));
        func.reserve(insts);
        let body = &mut self.body;
        body.builder = Builder::new(func);
        body.is_scratch = false;
        body.has_early_use = false;
        body.is_terminated = false;
        body.result = signature.result;
        body.result_extension = header.attributes.result.extension;
        body.composites = FxHashMap::default();
        body.parts.clear();
        body.resolved.clear();
        body.notes = Default::default();
        body.is_in_phi = false;
        body.order.clear();
        body.order.push(Block::ENTRY);
        body.result_address =
            has_result_address.then(|| Typed::single(RESULT_POINTER, body.builder.argument(Type::I32, 0, 0)));

        let mut arguments = Vec::with_capacity(signature.parameters.len());
        for (index, (&ty, given)) in (u32::from(has_result_address)..).zip(parameters()) {
            let passed = if is_kernel { ty } else { self.passed_type(ty, given.extension) };
            let read = |this: &mut Self, ty, offset| Ok(this.body.builder.argument(ty, index, offset as u32));
            arguments.push(self.build_by_parts(passed, read)?);
        }
        let last_index = self.parameter_count().saturating_sub(1) as u32;
        self.body.variadic_arguments =
            signature.is_variadic.then(|| self.body.builder.argument(Type::I64, last_index, 0));
        Ok(arguments.into_iter().zip(&signature.parameters).map(|(passed, &ty)| self.narrow(passed, ty)).collect())
    }

    fn parameter(&mut self, ty: TypeId, given: &ValueAttributes, is_kernel: bool) -> Result<Parameter> {
        let pointee = if is_kernel { given.by_reference.or(given.by_value) } else { given.by_value };
        let layout = self.types.layout(pointee.unwrap_or(ty))?;
        let Ok(bytes) = layout.bytes.try_into() else { return unsupported("a parameter of 4 GiB or more") };
        let mut align_log2 = pointee.and(given.align_log2).unwrap_or(layout.align_log2);
        let passing = match (self.types[ty].shape, pointee) {
            // LLVM passes it as a struct of the resource and the offset.
            (Shape::Pointer(Space::BufferFat), None) if is_kernel => {
                align_log2 = self.types.layout(TypeId::pointer(Space::Buffer))?.align_log2;
                Passing::Value
            }
            (Shape::Pointer(space), None) => Passing::Pointer(space),
            (Shape::Pointer(_), Some(_)) => Passing::InMemory,
            (_, None) => Passing::Value,
            (_, Some(_)) => return self.types.mismatch("a pointer with `byval` or `byref`", ty),
        };
        Ok(Parameter {
            passing,
            bytes,
            align_log2,
            pointee_align_log2: given.align_log2.unwrap_or(0),
            access: given.access,
            no_alias: given.no_alias,
            in_register: given.in_register,
            is_hidden: given.is_hidden && is_kernel,
            ..Parameter::default()
        })
    }

    /// Whether the function being read is a kernel.
    pub fn is_kernel(&self) -> bool {
        self.body.builder.func.attributes.is_kernel
    }

    /// How many parameters it has.
    pub fn parameter_count(&self) -> usize {
        self.body.builder.func.attributes.parameters.len()
    }

    /// Gives a kernel's parameter the name of its value, unless metadata has named it.
    pub fn name_parameter(&mut self, index: usize, name: &[u8]) {
        let attributes = &mut self.body.builder.func.attributes;
        if let Some(parameter) = attributes.parameters.get_mut(index)
            && attributes.is_kernel
            && parameter.name.is_empty()
        {
            parameter.name = String::from_utf8_lossy(name).into_owned();
        }
    }

    /// Ends the body. Every block must have been entered, and every placeholder resolved.
    pub fn end_function(&mut self) -> Result<Function> {
        self.expect_terminated()?;
        let mut func = mem::replace(&mut self.body.builder, scratch_builder()).finish()?;
        if !self.body.resolved.is_empty() {
            self.body.replace_placeholders(&mut func);
        }
        if !self.body.order.is_sorted() {
            func.reorder_blocks(&self.body.order);
        }
        self.body.notes.finish(&mut func);
        self.body.pools = func.leave_pools();
        Ok(func)
    }

    /// A block that is yet to be entered.
    pub fn new_block(&mut self) -> Block {
        self.body.builder.func.new_block()
    }

    /// Whether the current block has its terminator.
    #[inline]
    pub fn is_terminated(&self) -> bool {
        self.body.is_terminated
    }

    fn expect_terminated(&self) -> Result<()> {
        if self.is_terminated() { Ok(()) } else { invalid("the block before this has no terminator") }
    }

    /// Makes instructions go to a block that has none yet.
    pub fn enter_block(&mut self, block: Block) -> Result<()> {
        self.expect_terminated()?;
        self.body.order.push(block);
        self.body.builder.block = block;
        self.body.is_terminated = false;
        Ok(())
    }

    /// Has `build` append its instructions to the entry block, where they come before all that is still to be read.
    pub(super) fn in_entry_block<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let builder = &mut self.body.builder;
        let block = mem::replace(&mut builder.block, Block::ENTRY);
        let terminator = if block == Block::ENTRY { None } else { builder.func[Block::ENTRY].insts.pop() };
        let built = build(self);
        self.body.builder.func[Block::ENTRY].insts.extend(terminator);
        self.body.builder.block = block;
        built
    }

    /// How many MIR instructions the function has so far.
    #[inline]
    pub fn inst_count(&self) -> usize {
        self.body.builder.func.inst_count()
    }

    /// Stands for a value whose definition is still to come.
    pub fn placeholder(&mut self, ty: TypeId) -> Result<Typed> {
        let placeholder = self.build_by_parts(ty, |this, ty, _| Ok(this.body.builder.func.new_value(ty)))?;
        Ok(self.use_placeholder(placeholder))
    }

    /// Notes another use of a placeholder.
    pub fn use_placeholder(&mut self, placeholder: Typed) -> Typed {
        self.body.has_early_use |= !self.body.is_in_phi;
        placeholder
    }

    /// Says what a placeholder stood for.
    pub fn resolve(&mut self, placeholder: Typed, definition: Typed) -> Result<()> {
        if placeholder.ty != definition.ty {
            let [used, defined] = [placeholder, definition].map(|value| self.types.describe(value.ty));
            return invalid(format!("this value has the type {defined}, but was used as {used}"));
        }
        for index in 0..self.part_count(definition.ty)? {
            self.body.resolved.push((self.part(placeholder, index), self.part(definition, index)));
        }
        Ok(())
    }

    /// Announces a phi, before its operands are read.
    pub fn begin_phi(&mut self) -> Result<()> {
        let Builder { func, block, .. } = &self.body.builder;
        if *block == Block::ENTRY {
            return invalid("the entry block cannot have a phi");
        }
        if func[*block].insts.last().is_some_and(|&last| func.opcode(last) != Opcode::PHI) {
            return invalid("phis must come first in their block");
        }
        self.body.is_in_phi = true;
        Ok(())
    }

    /// `phi`, after [`Self::begin_phi`].
    pub fn phi(&mut self, ty: TypeId, incoming: &[(Block, Typed)]) -> Result<Typed> {
        self.body.is_in_phi = false;
        incoming.iter().try_for_each(|(_, value)| self.types.expect(value.ty, ty))?;
        let is_single = self.types[ty].is_single();
        let mut index = 0;
        self.build_by_parts(ty, |this, part_type, _| {
            this.budget.spend(incoming.len())?;
            let Body { builder, parts, .. } = &mut this.body;
            let part = |value: Typed| if is_single { value.value() } else { parts[value.id as usize + index] };
            let result = builder.func.new_value(part_type);
            builder.phi(result, incoming.iter().map(|&(block, value)| (block, part(value))));
            index += 1;
            Ok(result)
        })
    }

    fn terminate(&mut self, targets: impl IntoIterator<Item = Block>) -> Result<&mut Builder> {
        if targets.into_iter().any(|target| target == Block::ENTRY) {
            return invalid("nothing may branch to the entry block");
        }
        self.body.is_terminated = true;
        Ok(&mut self.body.builder)
    }

    /// `br` with one label.
    pub fn jump(&mut self, target: Block) -> Result<Typed> {
        self.terminate([target])?.jump(target);
        Ok(Typed::VOID)
    }

    /// `br` with two.
    pub fn branch(&mut self, condition: Typed, then: Block, otherwise: Block) -> Result<Typed> {
        self.types.expect(condition.ty, TypeId::I1)?;
        self.terminate([then, otherwise])?.branch(condition.value(), then, otherwise);
        Ok(Typed::VOID)
    }

    /// `switch`.
    pub fn switch(&mut self, selector: Typed, default: Block, cases: &[(Typed, Block)]) -> Result<Typed> {
        let data = &self.types[selector.ty];
        if data.class != Class::Int || data.lanes().is_some() {
            return self.types.mismatch("an integer", selector.ty);
        }
        cases.iter().try_for_each(|(value, _)| self.types.expect(value.ty, selector.ty))?;
        let cases: Vec<_> = cases.iter().map(|&(value, block)| (value.value(), block)).collect();
        let func = &self.body.builder.func;
        let mut values: Vec<_> = cases.iter().map(|case| case.0).collect();
        if !values.iter().all(|&value| func.constant_bits(value).is_some() || !func.elements(value).is_empty()) {
            return invalid("each case of a `switch` must be a constant integer");
        }
        values.sort_unstable();
        if values.windows(2).any(|pair| pair[0] == pair[1]) {
            return invalid("this `switch` has two cases with the same value");
        }
        self.terminate(cases.iter().map(|case| case.1).chain([default]))?.switch(selector.value(), default, &cases);
        Ok(Typed::VOID)
    }

    /// `ret`, of [`Typed::VOID`] if there is no value.
    pub fn ret(&mut self, value: Typed) -> Result<Typed> {
        self.types.expect(value.ty, self.body.result)?;
        let mut parts = Vec::new();
        if let Some(address) = self.body.result_address {
            self.store(Access::default(), value, address)?;
        } else if value.ty != TypeId::VOID {
            let passed = self.widen(value, self.body.result_extension);
            self.append_parts(passed, &mut parts)?;
        }
        self.terminate([])?.ret(&parts);
        Ok(Typed::VOID)
    }

    /// `unreachable`.
    pub fn unreachable(&mut self) -> Result<Typed> {
        self.terminate([])?.unreachable();
        Ok(Typed::VOID)
    }

    /// Appends an operation whose result has the type `ty`, a scalar or a vector.
    #[inline]
    pub(super) fn emit(&mut self, opcode: Opcode, flags: InstFlags, ty: TypeId, args: &[Value]) -> Typed {
        Typed::single(ty, self.body.builder.op_with(opcode, flags, self.types[ty].mir, args))
    }
}
