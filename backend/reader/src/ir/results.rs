//! Structs and arrays that are too large to return in registers.
//!
//! The caller passes the address of a place for one as a first argument. Only the reader knows where their parts go.

use gcn_isa::{Convention, Opcode, Type};
use gcn_mir::{MemoryFlags, Result, Space, Value};

use super::{Access, Call, Translator, TypeId, Typed};
use crate::error::unsupported;

/// The type of that argument.
pub(super) const RESULT_POINTER: TypeId = TypeId::pointer(Space::Private);

impl Translator {
    /// Whether a result of this type is such an aggregate.
    pub(super) fn is_returned_in_memory(&mut self, ty: TypeId) -> Result<bool> {
        if ty == TypeId::VOID || self.types[ty].is_single() {
            return Ok(false);
        }
        let mut parts = Vec::with_capacity(self.part_count(ty)?);
        self.types.list_parts(ty, 0, &mut parts);
        let words: usize = parts.iter().map(|&(part, _)| Convention::word_count(part)).sum();
        Ok(words > Convention::RESULT_WORDS)
    }

    /// The place for the result of a call, if it needs one.
    pub(super) fn result_slot(&mut self, ty: TypeId) -> Result<Option<Typed>> {
        if !self.is_returned_in_memory(ty)? {
            return Ok(None);
        }
        let one = self.scalar(TypeId::I32, 1);
        self.in_entry_block(|this| this.alloca(ty, one, None, RESULT_POINTER)).map(Some)
    }

    /// Makes a call whose `args` have the callee and the slot in front, and loads its result.
    pub(super) fn call_for_result_in(&mut self, slot: Typed, call: &Call, args: &[Value]) -> Result<Typed> {
        if call.tail.contains(MemoryFlags::MUST_TAIL) {
            return unsupported("a `musttail` call whose result is too large for registers");
        }
        let builder = &mut self.body.builder;
        builder.push(builder.head(Opcode::G_CALL, Type::I64), &[], args);
        self.load(Access::default(), call.result, slot)
    }
}
