//! Calls of functions and of intrinsics.

use std::mem;

use gcn_isa::{Flags, Intrinsic, Opcode, Type};
use gcn_mir::{
    Builder, Error, Head, Inst, InstFlags, Memory, MemoryFlags, Ordering, Result, Scope, Space, Value, ValueDef,
};

use super::body::Body;
use super::globals::Meaning;
use super::{Class, Convention, FAST_MATH, GlobalId, Header, Node, Shape, Translator, TypeId, Typed, ValueAttributes};
use crate::error::{quoted, unsupported};

/// What a call calls.
#[derive(Clone, Copy, Debug)]
pub enum Callee<'a> {
    Global(GlobalId),
    Pointer(Typed),
    /// The text and the constraints of inline assembly.
    Assembly(&'a [u8], &'a [u8]),
}

/// An argument, with the attributes that the call gives it.
pub type Argument = (Typed, ValueAttributes);

/// A `call` instruction.
pub struct Call<'a> {
    pub callee: Callee<'a>,
    pub result: TypeId,
    /// The extension that the call says the result has.
    pub result_extension: Option<Opcode>,
    pub arguments: &'a [Argument],
    pub flags: InstFlags,
    pub convention: Convention,
    /// What `tail` or `musttail` says.
    pub tail: MemoryFlags,
    /// The argument that is a name, where the callee [takes one](Translator::takes_name).
    pub name: Option<Node>,
    /// How many parameters a variadic callee declares.
    pub fixed_count: Option<usize>,
    pub obstacle: Option<Obstacle>,
}

/// Why a call cannot be compiled, unless it is of an intrinsic that is dropped.
#[derive(Clone, Copy, Debug)]
pub enum Obstacle {
    Bundle,
}

impl Obstacle {
    /// The obstacle that an operand bundle with this tag is, if any.
    pub fn of_bundle(tag: &[u8]) -> Option<Self> {
        // As in LLVM's own back end, lanes meet again where the control flow says, whatever the tokens do.
        (tag != b"convergencectrl").then_some(Self::Bundle)
    }

    fn describe(self) -> &'static str {
        match self {
            Self::Bundle => "a call with operand bundles",
        }
    }
}

impl Translator {
    /// `call`.
    pub fn call(&mut self, call: &Call) -> Result<Typed> {
        let (pointer, name) = match call.callee {
            Callee::Global(id) => match self.globals[id].meaning {
                Meaning::Intrinsic(intrinsic) => {
                    let before = self.inst_count();
                    return match self.call_intrinsic(id, intrinsic, call) {
                        Err(error) if error.is_unsupported && self.inst_count() == before => {
                            self.call_refused(id, error, call)
                        }
                        outcome => outcome,
                    };
                }
                _ => (self.global_address(id, 0)?, Some(id)),
            },
            Callee::Pointer(pointer) => (pointer, None),
            Callee::Assembly(text, constraints) => return self.call_assembly(text, constraints, call),
        };
        if let Some(obstacle) = call.obstacle {
            let callee = name.map_or_else(|| "a pointer".into(), |id| quoted(self.globals.name(id)));
            return unsupported(format_args!("{} to {callee}", obstacle.describe()));
        }
        // OpenCL's has no definition anywhere: LLVM turns its calls into stores.
        let is_declared_printf =
            |id| self.globals.name(id) == b"printf" && self.globals.header(id).is_some_and(|it| !it.has_body);
        if name.is_some_and(is_declared_printf)
            && call.arguments.first().is_some_and(|it| self.types.space(it.0.ty) == Some(Space::Constant))
        {
            return unsupported("OpenCL's `printf` before LLVM has lowered it");
        }
        match self.types[pointer.ty].shape {
            Shape::Pointer(space) if space.pointer_bits() == 64 => {}
            Shape::Pointer(space) => return unsupported(format_args!("a call into address space {}", space as u8)),
            _ => return self.types.mismatch("a pointer to a function", pointer.ty),
        }
        let header = match self.body.builder.func.def(pointer.value()) {
            ValueDef::Address(symbol, 0) => self.globals.header(self.globals.origins[symbol.index()]).cloned(),
            _ => None,
        };
        for convention in header.iter().map(|header| &header.convention).chain([&call.convention]) {
            match convention.check()? {
                Convention::Kernel => return unsupported("a call of a kernel"),
                Convention::Shader(_) => return unsupported("a call of a shader"),
                _ => {}
            }
        }
        self.call_function(pointer.value(), header.as_deref(), call)
    }

    /// Stands for a call that cannot be compiled. Libraries have such calls in branches for other processors.
    fn call_refused(&mut self, id: GlobalId, error: Box<Error>, call: &Call) -> Result<Typed> {
        let symbol = self.refused_symbol(id, error);
        let callee = self.body.builder.func.address(Type::I64, symbol, 0);
        let mut args = vec![callee];
        // A user's pattern may replace the call. None matches one with an argument that is no value.
        if call.arguments.iter().try_for_each(|argument| self.append_parts(argument.0, &mut args)).is_err() {
            args.truncate(1);
        }
        self.push_call(self.body.builder.head(Opcode::G_CALL, Type::I64), call.result, &args)
    }

    fn call_function(&mut self, pointer: Value, header: Option<&Header>, call: &Call) -> Result<Typed> {
        let Some((fixed, further)) = call.arguments.split_at_checked(call.fixed_count.unwrap_or(call.arguments.len()))
        else {
            return crate::error::invalid("a call has too few arguments");
        };
        // As in LLVM, a call whose types are not those of its callee passes its values by its own.
        let header = header.filter(|Header { signature, .. }| {
            signature.result == call.result && fixed.iter().map(|argument| &argument.0.ty).eq(&signature.parameters)
        });
        let is_defined = header.is_some_and(|header| header.has_body);
        // A definition decides how its values are passed. Otherwise the call may add to what a declaration says.
        let extension = |declared: Option<Opcode>, given| if is_defined { declared } else { declared.or(given) };
        let slot = self.result_slot(call.result)?;
        let mut args = vec![pointer];
        args.extend(slot.map(Typed::value));
        for (index, &(value, given)) in fixed.iter().enumerate() {
            let declared = header.map_or(&ValueAttributes::NONE, |header| header.attributes.parameter(index));
            let passed = self.widen(value, extension(declared.extension, given.extension));
            let first = args.len();
            self.append_parts(passed, &mut args)?;
            let passing =
                if is_defined || declared.in_register || declared.by_value.is_some() { declared } else { &given };
            self.mark_passing(passing, &mut args[first..])?;
        }
        let mut tail = call.tail;
        if call.fixed_count.is_some() {
            if tail.contains(MemoryFlags::MUST_TAIL) {
                return unsupported("a variadic `musttail` call");
            }
            args.push(self.store_variadic_arguments(further)?);
            // The callee reads this frame.
            tail = MemoryFlags::empty();
        }
        if let Some(slot) = slot {
            return self.call_for_result_in(slot, call, &args);
        }
        let declared = header.and_then(|header| header.attributes.result.extension);
        let passed = self.passed_type(call.result, extension(declared, call.result_extension));
        let memory = Memory { flags: tail, ..Memory::default() };
        let result =
            self.push_call(Head { memory, ..self.body.builder.head(Opcode::G_CALL, Type::I64) }, passed, &args)?;
        Ok(self.narrow(result, call.result))
    }

    /// Wraps the parts of an `inreg` or a `byval` argument in the operation that says so.
    fn mark_passing(&mut self, attributes: &ValueAttributes, parts: &mut [Value]) -> Result<()> {
        let layout = attributes.by_value.map(|pointee| self.types.layout(pointee)).transpose()?;
        let builder = &mut self.body.builder;
        for part in parts {
            let ty = builder.func.ty(*part);
            if let Some(layout) = layout {
                let memory = Memory::plain(Space::Private, attributes.align_log2.unwrap_or(layout.align_log2));
                let bytes = builder.func.constant(Type::I64, layout.bytes);
                let copy = builder.func.new_value(ty);
                builder.push(Head { memory, ..builder.head(Opcode::G_BY_VALUE, ty) }, &[copy], &[*part, bytes]);
                *part = copy;
            } else if attributes.in_register {
                *part = builder.op(Opcode::G_IN_REGISTER, ty, &[*part]);
            }
        }
        Ok(())
    }

    /// Appends an instruction that has one result for each part of `ty`, which may be void.
    #[inline]
    pub(super) fn push_call(&mut self, head: Head, ty: TypeId, args: &[Value]) -> Result<Typed> {
        if ty == TypeId::VOID {
            self.body.builder.push(head, &[], args);
            return Ok(Typed::VOID);
        }
        let result = self.build_by_parts(ty, |this, ty, _| Ok(this.body.builder.func.new_value(ty)))?;
        let body = &mut self.body;
        let single = [result.value()];
        let results = if self.types[ty].is_single() { &single } else { &body.parts[result.id as usize..] };
        body.builder.push(head, results, args);
        Ok(result)
    }

    /// The type that a value is passed in: `signext` and `zeroext` fill a narrow integer's register.
    pub(super) fn passed_type(&self, ty: TypeId, extension: Option<Opcode>) -> TypeId {
        let data = &self.types[ty];
        let is_narrow = data.class == Class::Int && data.lanes().is_none() && data.mir.bits() < 32;
        if is_narrow && extension.is_some() { TypeId::I32 } else { ty }
    }

    /// A value in the type that it is passed in.
    pub(super) fn widen(&mut self, value: Typed, extension: Option<Opcode>) -> Typed {
        match (extension, self.passed_type(value.ty, extension)) {
            (Some(extension), passed) if passed != value.ty => {
                self.emit(extension, InstFlags::empty(), passed, &[value.value()])
            }
            _ => value,
        }
    }

    /// A value that was passed, in its own type.
    pub(super) fn narrow(&mut self, passed: Typed, ty: TypeId) -> Typed {
        if passed.ty == ty { passed } else { self.emit(Opcode::G_TRUNC, InstFlags::empty(), ty, &[passed.value()]) }
    }

    fn call_intrinsic(&mut self, id: GlobalId, intrinsic: Option<Intrinsic>, call: &Call) -> Result<Typed> {
        let (opcode, sources) = match (intrinsic, call.arguments) {
            (Some(Intrinsic::Ignored), _) if call.result == TypeId::VOID => return Ok(Typed::VOID),
            (Some(Intrinsic::Ignored), _) => {
                return self.build_by_parts(call.result, |this, ty, _| Ok(this.body.builder.func.undef(ty)));
            }
            (Some(Intrinsic::Identity), &[(first, _), ..]) if first.ty == call.result => return Ok(first),
            (Some(Intrinsic::Identity), _) => return self.wrong_signature(id),
            (Some(Intrinsic::VaStart), &[(list, _)]) => return self.start_list(list),
            (Some(Intrinsic::VaCopy), &[(to, _), (from, _)]) => return self.copy_list(to, from),
            (Some(Intrinsic::Cooperative), _) => return self.call_cooperative(id, call),
            (Some(Intrinsic::Prefetching), &[(pointer, _), _, (locality, _), (is_data, _)]) => {
                return self.prefetch(pointer, locality, is_data);
            }
            (Some(Intrinsic::Comparison), _) => return self.call_comparison(id, call),
            (Some(Intrinsic::RoundingTruncation), _) => return self.call_rounding_truncation(id, call),
            (Some(Intrinsic::Constrained { opcode, sources }), _) => {
                return self.call_constrained(id, opcode, sources.into(), call);
            }
            (Some(Intrinsic::Image { opcode, dimension }), _) => return self.call_image(id, opcode, dimension, call),
            (Some(Intrinsic::Op { opcode, .. }), _) if let Some(name) = &call.name => {
                return self.call_with_name(id, opcode, name, call.result);
            }
            (Some(Intrinsic::Op { opcode: Opcode::G_READ_REGISTER, .. }), _) => return self.wrong_signature(id),
            // Before LLVM 22, a size comes first.
            (
                Some(Intrinsic::Op { opcode: opcode @ (Opcode::G_LIFETIME_START | Opcode::G_LIFETIME_END), .. }),
                &[.., (pointer, _)],
            ) if matches!(self.types[pointer.ty].shape, Shape::Pointer(_)) => {
                let head = self.body.builder.head(opcode, self.types[pointer.ty].mir);
                return self.push_call(head, TypeId::VOID, &[pointer.value()]);
            }
            (Some(Intrinsic::Op { opcode, sources }), _) if call.obstacle.is_none() => (opcode, usize::from(sources)),
            _ => return unsupported(format_args!("the intrinsic {}", quoted(self.globals.name(id)))),
        };
        let mut args = mem::take(&mut self.body.operands);
        args.clear();
        let mut head = Head { flags: call.flags & FAST_MATH, ..self.body.builder.head(opcode, Type::VOID) };
        if matches!(opcode, Opcode::G_MEMCPY | Opcode::G_MEMMOVE | Opcode::G_MEMSET) {
            let Some(memory) = self.block_operands(opcode, call.arguments, &mut args) else {
                return self.wrong_signature(id);
            };
            head.memory = memory;
        } else {
            for &(value, _) in call.arguments.iter().take(sources) {
                if !self.types[value.ty].is_single() {
                    return self.wrong_signature(id);
                }
                args.push(value.value());
            }
            if opcode.flags().intersects(Flags::MAY_LOAD | Flags::MAY_STORE) {
                let mut arguments = call.arguments.iter().skip((opcode == Opcode::G_MASKED_STORE).into());
                let space = arguments.find_map(|(value, _)| self.types.space(value.ty));
                head.memory.space = space.unwrap_or(Space::Global);
                let is_async = self.globals.name(id).split(|&byte| byte == b'.').any(|word| word == b"async");
                head.memory.flags.set(MemoryFlags::AWAITED_BY_MARKS, is_async);
            }
            if opcode == Opcode::G_ADDRSPACECAST {
                let types = call.arguments.iter().map(|argument| argument.0.ty).chain([call.result]);
                let spaces = types.filter_map(|ty| self.types.space(ty));
                args.extend(spaces.map(|space| self.body.builder.func.constant(Type::I32, space as u64)));
            }
        }
        if let (Opcode::G_LDEXP, [_, exponent]) = (opcode, &mut args[..]) {
            let ty = self.body.builder.func.ty(*exponent);
            if !ty.is_float() && ty.scalar_bits() < 32 {
                *exponent = self.resize(*exponent, Type::I32.with_lanes(ty.lanes()), Opcode::G_SEXT);
            }
        }
        head.ty = self.body.builder.working_type(opcode, &args);
        if opcode.flags() & (Flags::ATOMIC | Flags::BUFFER) == Flags::ATOMIC {
            head.ty = self.types[call.result].mir;
            head.memory = upgraded_atomic(head.memory.space, head.ty);
        }
        let result = self.push_call(head, call.result, &args)?;
        self.body.operands = args;
        let Body { builder: Builder { func, .. }, types, .. } = &mut self.body;
        let inst = Inst::at(func.inst_count() - 1);
        types.clear();
        types.extend(func.results(inst).chain(func.args(inst)).map(|value| func.ty(value)));
        if opcode.takes(func.defs(inst).len(), types) { Ok(result) } else { self.wrong_signature(id) }
    }

    /// The sources and the access of `memcpy`, `memmove` or `memset`.
    fn block_operands(&mut self, opcode: Opcode, arguments: &[Argument], args: &mut Vec<Value>) -> Option<Memory> {
        let &[(to, to_attributes), (from, from_attributes), (length, _), (volatile, _)] = arguments else {
            return None;
        };
        let space =
            |value: Typed| if let Shape::Pointer(space) = self.types[value.ty].shape { Some(space) } else { None };
        let mut memory = Memory::plain(space(to)?, to_attributes.align_log2.unwrap_or(0));
        let from_space = if opcode == Opcode::G_MEMSET && from.ty == TypeId::I8 {
            memory.space
        } else {
            memory.align_log2 = memory.align_log2.min(from_attributes.align_log2.unwrap_or(0));
            space(from)?
        };
        let [length, volatile] = [self.integer(length).ok()?, self.integer(volatile).ok()?];
        let func = &mut self.body.builder.func;
        memory.flags.set(MemoryFlags::VOLATILE, func.constant_bits(volatile)? != 0);
        args.extend([to.value(), from.value(), length]);
        args.extend([memory.space, from_space].map(|space| func.constant(Type::I32, space as u64)));
        Some(memory)
    }

    #[cold]
    pub(super) fn wrong_signature<T>(&self, id: GlobalId) -> Result<T> {
        unsupported(format_args!("the intrinsic {} with these types", quoted(self.globals.name(id))))
    }
}

/// The access of an intrinsic that stands for an `atomicrmw`, with the promises that LLVM reads into it.
fn upgraded_atomic(space: Space, ty: Type) -> Memory {
    let flags = MemoryFlags::NOT_FINE_GRAINED | MemoryFlags::ANY_DENORMALS | MemoryFlags::NOT_PRIVATE;
    let align_log2 = (ty.bits() / 8).max(1).ilog2() as u8;
    Memory {
        space,
        align_log2,
        ordering: Ordering::SequentiallyConsistent,
        scope: Scope::Agent,
        flags,
        ..Memory::default()
    }
}
