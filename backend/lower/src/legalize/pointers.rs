//! The pointers that no instruction takes: 32-bit ones to constant memory, and fat ones into buffers.
//!
//! A fat pointer is an offset in its lowest word, and a buffer resource in the four above.

use gcn_isa::{Flags, MemoryOp, Opcode, Type};
use gcn_mir::{Head, Inst, InstFlags, Result, Space, Value};

use super::pieces::{Piece, pieces_per_element};
use super::{Legalizer, Values};

impl Legalizer<'_> {
    /// Appends a load, a store or an atomic operation. `args` are the pointer and the data.
    #[inline]
    pub(super) fn access(&mut self, head: Head, result: Option<Type>, args: &[Value]) -> Result<Option<Value>> {
        match head.memory.space {
            Space::Flat | Space::Global | Space::Constant | Space::Local | Space::Private => {
                Ok(self.out.effect(head, result, args))
            }
            _ => self.rare_access(head, result, args),
        }
    }

    #[cold]
    fn rare_access(&mut self, mut head: Head, result: Option<Type>, args: &[Value]) -> Result<Option<Value>> {
        let zero = self.out.word_constant(0);
        let mut args = Values::from(args);
        match head.memory.space {
            Space::Region if self.out.target.supports(Opcode::DS_ORDERED_COUNT) => {}
            Space::Constant32 => (args[0], head.memory.space) = (self.widen_constant_pointer(args[0]), Space::Constant),
            Space::BufferFat => {
                let op = match head.opcode {
                    Opcode::G_LOAD => Some(MemoryOp::Load),
                    Opcode::G_STORE => Some(MemoryOp::Store),
                    opcode => opcode.memory_op(),
                };
                let is_raw = |opcode: &Opcode| opcode.flags() & (Flags::BUFFER | Flags::INDEXED) == Flags::BUFFER;
                head.opcode = Opcode::all()
                    .find(|opcode| is_raw(opcode) && opcode.memory_op() == op)
                    .ok_or_else(|| self.unsupported(format_args!("{} through a fat pointer", head.opcode.in_llvm())))?;
                head.memory.space = Space::Buffer;
                let (resource, offset) = self.parts_of_fat(args.remove(0));
                args.extend([resource, offset, zero, zero]);
            }
            space => return Err(self.unsupported(format_args!("an access to address space {}", space as u8))),
        }
        Ok(self.out.effect(head, result, &args))
    }

    pub(super) fn widen_constant_pointer(&mut self, pointer: Value) -> Value {
        let high = self.out.word_constant(self.out.func.attributes.upper_address_bits);
        self.out.collect(&[pointer, high])
    }

    /// The resource and the offset.
    fn parts_of_fat(&mut self, pointer: Value) -> (Value, Value) {
        let [offset, resource @ ..] = [0, 1, 2, 3, 4].map(|index| self.out.word_of(pointer, index));
        (self.out.collect(&resource), offset)
    }

    /// A pointer of over 64 bits, some bytes on.
    #[cold]
    pub(super) fn wide_pointer_plus(&mut self, old: Value, bytes: u32) -> Result<Value> {
        let mut words = self.words(old)?;
        let args = [words[0], self.out.word_constant(bytes)];
        words[0] = self.out.op_with(Opcode::G_ADD, Type::I32, Type::I32, &args, InstFlags::NUW);
        Ok(self.out.collect(&words))
    }

    /// Casts resources to fat pointers to their starts.
    pub(super) fn fatten(&mut self, inst: Inst) -> Result<()> {
        let resources = self.old.arg(inst, 0);
        let span = self.span(resources)?;
        let size = pieces_per_element(self.old.ty(resources));
        let start = self.pieces.len();
        let zero = Piece::from(self.out.word_constant(0));
        for first in span.step_by(size) {
            self.pieces.push(zero);
            self.pieces.extend_from_within(first..first + size);
        }
        self.bind(self.old.result(inst), start);
        Ok(())
    }

    /// A load to the LDS, which may alias anything. One through a fat pointer becomes one from a buffer.
    pub(super) fn load_to_lds(&mut self, inst: Inst) -> Result<()> {
        let old = self.old;
        let mut args = old.args(inst).map(|arg| self.whole(arg)).collect::<Result<Values>>()?;
        let mut head = self.with_policy(old[inst], &args)?;
        match (head.opcode, std::mem::replace(&mut head.memory.space, Space::Flat)) {
            (Opcode::G_LOAD_TO_LDS, Space::BufferFat) => {
                let (resource, offset) = self.parts_of_fat(args[0]);
                head.opcode = Opcode::G_BUFFER_LOAD_LDS;
                args[0] = resource;
                args.insert_from_slice(3, &[offset, self.out.word_constant(0)]);
            }
            (Opcode::G_LOAD_TO_LDS, space) if space != Space::Global => {
                return Err(self.unsupported(format_args!("a load to the LDS from address space {}", space as u8)));
            }
            _ => {}
        }
        self.out.effect(head, None, &args);
        Ok(())
    }
}
