//! The records of instructions.

use gcn_isa::Opcode;
use gcn_mir::{MemoryFlags, Result};

use super::{Fields, Reader, codes, lookup, unrotate};
use crate::error::{invalid, unsupported};
use crate::ir::{Access, Call, Callee, Cast, Class, Convention, Synchronization, TypeId, Typed};

const BINARY: u64 = 2;
const CAST: u64 = 3;
const EXTRACT_ELEMENT: u64 = 6;
const INSERT_ELEMENT: u64 = 7;
const SHUFFLE: u64 = 8;
const RETURN: u64 = 10;
const BRANCH: u64 = 11;
const SWITCH: u64 = 12;
const UNREACHABLE: u64 = 15;
const PHI: u64 = 16;
const ALLOCA: u64 = 19;
const LOAD: u64 = 20;
const EXTRACT_VALUE: u64 = 26;
const INSERT_VALUE: u64 = 27;
const COMPARE: u64 = 28;
const VARIADIC_ARGUMENT: u64 = 23;
const SELECT: u64 = 29;
const CALL: u64 = 34;
const FENCE: u64 = 36;
const ATOMIC_LOAD: u64 = 41;
const ELEMENT_ADDRESS: u64 = 43;
const STORE: u64 = 44;
const ATOMIC_STORE: u64 = 45;
const COMPARE_EXCHANGE: u64 = 46;
const NEGATE: u64 = 56;
const FREEZE: u64 = 58;
const READ_MODIFY_WRITE: u64 = 59;

fn refuse(code: u64) -> Result<Typed> {
    let name = match code {
        13 => "invoke",

        31 => "indirectbr",
        39 => "resume",
        47 => "landingpad",
        57 => "callbr",
        _ => return unsupported(format_args!("the instruction with the code {code}")),
    };
    unsupported(format_args!("the instruction `{name}`"))
}

impl Reader<'_> {
    /// Translates an instruction, and gives its result.
    pub(super) fn instruction(&mut self, code: u64, mut fields: Fields) -> Result<Typed> {
        let fields = &mut fields;
        match code {
            BINARY => {
                let (left, right) = self.pair(fields)?;
                let is_float = self.ir.types[left.ty].class == Class::Float;
                let opcode = codes::binary(fields.next()?, is_float)?;
                self.ir.binary(opcode, codes::flags(fields.optional(), is_float), left, right)
            }
            VARIADIC_ARGUMENT => {
                let list_type = self.ty(fields)?;
                let list = self.value(fields, list_type)?;
                let ty = self.ty(fields)?;
                self.ir.next_variadic_argument(list, ty)
            }
            NEGATE => {
                let value = self.typed_value(fields)?;
                let _ = fields.next()?;
                self.ir.negate(codes::flags(fields.optional(), true), value)
            }
            CAST => {
                let value = self.typed_value(fields)?;
                let ty = self.ty(fields)?;
                let cast = codes::cast(fields.next()?)?;
                let is_float = matches!(cast, Cast::Same(Opcode::G_FPEXT | Opcode::G_FPTRUNC));
                self.ir.cast(cast, codes::flags(fields.optional(), is_float), value, ty)
            }
            COMPARE => {
                let (left, right) = self.pair(fields)?;
                let predicate = codes::predicate(fields.next()?)?;
                self.ir.compare(predicate, codes::flags(fields.optional(), true), left, right)
            }
            SELECT => {
                let then = self.reference(fields)?;
                let otherwise = self.relative(fields.next()?);
                let condition = self.typed_value(fields)?;
                let then = self.value_of(then)?;
                let otherwise = self.numbered_value(otherwise, then.ty)?;
                self.ir.select(codes::flags(fields.optional(), true), condition, then, otherwise)
            }
            FREEZE => {
                let value = self.typed_value(fields)?;
                self.ir.freeze(value)
            }
            EXTRACT_ELEMENT => {
                let vector = self.typed_value(fields)?;
                let index = self.typed_value(fields)?;
                self.ir.extract_element(vector, index)
            }
            INSERT_ELEMENT => {
                let vector = self.typed_value(fields)?;
                let element = self.value(fields, self.ir.types[vector.ty].scalar)?;
                let index = self.typed_value(fields)?;
                self.ir.insert_element(vector, element, index)
            }
            SHUFFLE => {
                let (first, second) = self.pair(fields)?;
                let mask = self.typed_value(fields)?;
                self.ir.shuffle(first, second, mask)
            }
            EXTRACT_VALUE => {
                let whole = self.typed_value(fields)?;
                self.ir.extract_value(whole, fields.0)
            }
            INSERT_VALUE => {
                let whole = self.typed_value(fields)?;
                let member = self.typed_value(fields)?;
                self.ir.insert_value(whole, member, fields.0)
            }
            ELEMENT_ADDRESS => {
                let flags = codes::address_flags(fields.next()?);
                let source = self.ty(fields)?;
                let base = self.typed_value(fields)?;
                self.function.operands.clear();
                while !fields.is_empty() {
                    let index = self.typed_value(fields)?;
                    self.function.operands.push(index);
                }
                self.ir.element_address(flags, source, base, &self.function.operands)
            }
            LOAD | ATOMIC_LOAD => {
                let pointer = self.typed_value(fields)?;
                let ty = self.ty(fields)?;
                self.ir.load(self.plain_access(fields, code == ATOMIC_LOAD)?, ty, pointer)
            }
            STORE | ATOMIC_STORE => {
                let pointer = self.reference(fields)?;
                let data = self.typed_value(fields)?;
                let pointer = self.value_of(pointer)?;
                self.ir.store(self.plain_access(fields, code == ATOMIC_STORE)?, data, pointer)
            }
            FENCE => self.ir.fence(self.synchronized(fields, false)?),
            READ_MODIFY_WRITE => {
                let pointer = self.typed_value(fields)?;
                let data = self.typed_value(fields)?;
                let opcode = codes::memory_operation(fields.next()?)?;
                let is_volatile = fields.next()? != 0;
                let access = self.synchronized(fields, is_volatile)?;
                let align_log2 = codes::alignment(fields.optional().unwrap_or(0))?;
                self.ir.read_modify_write(opcode, Access { align_log2, ..access }, pointer, data)
            }
            COMPARE_EXCHANGE => {
                let pointer = self.typed_value(fields)?;
                let (expected, new) = self.pair(fields)?;
                let is_volatile = fields.next()? != 0;
                let access = self.synchronized(fields, is_volatile)?;
                let [failure, _weak] = fields.take()?;
                let access = Access { align_log2: codes::alignment(fields.optional().unwrap_or(0))?, ..access };
                self.ir.compare_exchange(access, codes::ordering(failure)?, [pointer, expected, new])
            }
            ALLOCA => self.alloca(fields),
            CALL => self.call(fields),
            PHI => self.phi(fields),
            RETURN => {
                let value = if fields.is_empty() { Typed::VOID } else { self.typed_value(fields)? };
                self.ir.ret(value)
            }
            BRANCH => {
                let then = self.block(fields.next()?)?;
                let Some(otherwise) = fields.optional() else { return self.ir.jump(then) };
                let otherwise = self.block(otherwise)?;
                let condition = self.value(fields, TypeId::I1)?;
                self.ir.branch(condition, then, otherwise)
            }
            SWITCH => {
                let ty = self.ty(fields)?;
                let selector = self.value(fields, ty)?;
                let default = self.block(fields.next()?)?;
                let case =
                    |&[value, block]: &[u64; 2]| Ok((self.numbered_value(value as u32, ty)?, self.block(block)?));
                let cases = fields.0.as_chunks().0.iter().map(case).collect::<Result<Vec<_>>>()?;
                self.ir.switch(selector, default, &cases)
            }
            UNREACHABLE => self.ir.unreachable(),
            _ => refuse(code),
        }
    }

    /// Takes two values of one type.
    #[inline]
    fn pair(&mut self, fields: &mut Fields) -> Result<(Typed, Typed)> {
        let first = self.typed_value(fields)?;
        Ok((first, self.value(fields, first.ty)?))
    }

    /// Takes an ordering and a scope.
    fn synchronized(&self, fields: &mut Fields, is_volatile: bool) -> Result<Access> {
        let [ordering, scope] = fields.take()?;
        let synchronization = Synchronization::from_name(lookup(&self.scope_names, scope, "synchronization scope")?)?;
        Ok(Access { align_log2: None, is_volatile, ordering: codes::ordering(ordering)?, synchronization })
    }

    /// Takes the rest of a load or a store.
    #[inline]
    fn plain_access(&self, fields: &mut Fields, is_atomic: bool) -> Result<Access> {
        let align_log2 = codes::alignment(fields.next()?)?;
        let is_volatile = fields.next()? != 0;
        let access = if is_atomic { self.synchronized(fields, is_volatile)? } else { Access::default() };
        Ok(Access { align_log2, is_volatile, ..access })
    }

    fn alloca(&mut self, fields: &mut Fields) -> Result<Typed> {
        let ty = self.ty(fields)?;
        let count_type = self.ty(fields)?;
        let [count, packed] = fields.take()?;
        let count = self.numbered_value(count as u32, count_type)?;
        // Three bits of flags stand within the alignment.
        let align_log2 = codes::alignment(packed & 0x1f | packed >> 8 << 5)?;
        let usual = self.ir.types.data_layout().alloca_space.unwrap_or(0);
        let pointer = self.ir.types.pointer(fields.optional().unwrap_or(usual))?;
        self.ir.alloca(ty, count, align_log2, pointer)
    }

    fn phi(&mut self, fields: &mut Fields) -> Result<Typed> {
        self.ir.begin_phi()?;
        let ty = self.ty(fields)?;
        self.function.incoming.clear();
        for &[distance, block] in fields.0.as_chunks().0 {
            let entry = (self.block(block)?, self.numbered_value(self.relative(unrotate(distance)), ty)?);
            self.function.incoming.push(entry);
        }
        self.ir.phi(ty, &self.function.incoming)
    }

    fn call(&mut self, fields: &mut Fields) -> Result<Typed> {
        const TAIL: u64 = 1 << 0;
        const MUST_TAIL: u64 = 1 << 14;
        const HAS_FLAGS: u64 = 1 << 17;
        let [attributes, kind] = fields.take()?;
        let attributes = self.attributes.list(attributes)?.signature.clone();
        let flags = codes::flags((kind & HAS_FLAGS != 0).then(|| fields.next()).transpose()?, true);
        let ty = self.ty(fields)?;
        let Some(signature) = self.ir.types.signature(ty).cloned() else {
            return self.ir.types.mismatch("a function type", ty);
        };
        let callee = self.reference(fields)?;
        let statement;
        let callee = match self.global_of(callee) {
            Some(id) => Callee::Global(id),
            None if let Some(strings) = self.assembly_of(callee) => {
                statement = strings;
                Callee::Assembly(&statement[0], &statement[1])
            }
            None => Callee::Pointer(self.value_of(callee)?),
        };
        let first_metadata = signature.parameters.iter().position(|&ty| ty == TypeId::METADATA);
        let name = match first_metadata.and_then(|index| fields.0.get(index)) {
            Some(&node) if self.ir.takes_name(callee) => {
                Some(self.node(self.relative(node).into(), crate::ir::Depth::Levels(1))?)
            }
            _ => None,
        };
        self.function.arguments.clear();
        for (index, &ty) in signature.parameters.iter().enumerate() {
            let value =
                if ty == TypeId::METADATA { fields.next().map(|_| Typed::METADATA)? } else { self.value(fields, ty)? };
            self.function.arguments.push((value, *attributes.parameter(index)));
        }
        if !fields.is_empty() && !signature.is_variadic {
            return invalid("a call has too many arguments");
        }
        while !fields.is_empty() {
            let value = self.typed_value(fields)?;
            self.function.arguments.push((value, *attributes.parameter(self.function.arguments.len())));
        }
        let tail = match (kind & MUST_TAIL != 0, kind & TAIL != 0) {
            (true, _) => MemoryFlags::MUST_TAIL,
            (_, true) => MemoryFlags::TAIL,
            _ => MemoryFlags::empty(),
        };
        self.ir.call(&Call {
            callee,
            result: signature.result,
            result_extension: attributes.result.extension,
            arguments: &self.function.arguments,
            flags,
            convention: Convention::from_number(kind >> 1 & 0x3ff),
            tail,
            name,
            fixed_count: signature.is_variadic.then_some(signature.parameters.len()),
            obstacle: self.function.obstacle.take(),
        })
    }
}
