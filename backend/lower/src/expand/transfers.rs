//! `memcpy`, `memmove` and `memset`.

use gcn_isa::{Feature, Modifier, Notation, Opcode, Type};
use gcn_mir::{Head, InstFlags, Memory, Space, Value};

use super::{Expander, Values};

/// The bytes that a loop moves at a time, and the most that are moved without one.
const CHUNK: u64 = 16;
const MOST_INLINE: u64 = 128;

#[derive(Clone, Copy)]
struct Transfer {
    to: (Value, Memory),
    /// A pointer, or for `memset` the byte.
    from: (Value, Option<Memory>),
}

impl Expander {
    /// The more local the data, the nearer the cache. That of the workgroup is not used, since a bad address would fault.
    pub(super) fn prefetch(&mut self, head: Head, pointer: Value, locality: Value) -> Option<()> {
        if !self.target.supports(Opcode::GLOBAL_PREFETCH_B8) {
            return Some(());
        }
        let scope = match self.b.func.constant_bits(locality)? {
            0 => "SCOPE_SYS",
            1 => "SCOPE_DEV",
            _ => "SCOPE_SE",
        };
        let scope = Notation::CacheScope.value(self.target, scope)?;
        let policy = self.b.func.constant(Type::I32, self.target.policy_with(Modifier::Scope, scope as u64)?);
        let opcode = if head.memory.space == Space::Flat { Opcode::G_FLAT_PREFETCH } else { Opcode::G_GLOBAL_PREFETCH };
        self.b.push(Head { opcode, ..head }, &[], &[pointer, policy]);
        Some(())
    }

    pub(super) fn transfer(&mut self, head: Head, args: &[Value]) -> Option<()> {
        let &[to, from, length, to_space, from_space] = args else { return None };
        let memory =
            |space| Some(Memory { space: *Space::ALL.get(self.b.func.constant_bits(space)? as usize)?, ..head.memory });
        let from_memory = if head.opcode == Opcode::G_MEMSET { None } else { Some(memory(from_space)?) };
        let transfer = Transfer { to: (to, memory(to_space)?), from: (from, from_memory) };

        // All is read before anything is written, so this serves `memmove` too.
        if let Some(bytes) = self.b.func.constant_bits(length).filter(|&bytes| bytes <= MOST_INLINE) {
            let start = self.b.func.constant(Type::I64, 0);
            (bytes > 0).then(|| self.move_bytes(transfer, start, bytes, head.memory.align_log2));
            return Some(());
        }
        let length = self.resize(Opcode::G_ZEXT, length, 64);
        match from_memory.filter(|from| head.opcode == Opcode::G_MEMMOVE && from.space.may_overlap(transfer.to.1.space))
        {
            Some(from_memory) => {
                // An aperture in memory may be out of this function's reach.
                let is_direct = from_memory.space == transfer.to.1.space && self.target.has(Feature::AperturesInMemory);
                let to = if is_direct { to } else { self.flat(to, transfer.to.1.space) };
                let from = if is_direct { from } else { self.flat(from, from_memory.space) };
                let is_downwards = self.compare(Opcode::G_ULT, from, to);
                self.fork(is_downwards, |this, is_downwards| this.move_all(transfer, length, is_downwards));
            }
            None => drop(self.move_all(transfer, length, false)),
        }
        Some(())
    }

    fn flat(&mut self, pointer: Value, space: Space) -> Value {
        let [from, to] = [space, Space::Flat].map(|space| self.b.func.constant(Type::I32, space as u64));
        self.b.op(Opcode::G_ADDRSPACECAST, Type::I64, &[pointer, from, to])
    }

    /// Whole chunks in one loop, and the rest byte by byte in another.
    fn move_all(&mut self, transfer: Transfer, length: Value, is_downwards: bool) -> Values {
        let start = self.like(length, 0);
        let chunks = self.with(Opcode::G_AND, length, -(CHUNK as i64));
        let mut loops = [(start, chunks, CHUNK), (chunks, length, 1)];
        if is_downwards {
            loops.reverse();
        }
        for (low, high, step) in loops {
            let (first, last) = if is_downwards { (high, low) } else { (low, high) };
            let has_any = self.compare(Opcode::G_NE, first, last);
            let body = |this: &mut Self, state: &[Value]| {
                let next = this.with(Opcode::G_ADD, state[0], if is_downwards { -(step as i64) } else { step as i64 });
                this.move_bytes(transfer, if is_downwards { next } else { state[0] }, step, step.ilog2() as u8);
                ([next].into_iter().collect(), this.compare(Opcode::G_NE, next, last))
            };
            self.fork(has_any, |this, has_any| {
                has_any.then(|| this.repeat(&[first], body));
                Values::new()
            });
        }
        Values::new()
    }

    /// Moves `bytes` at an offset that is a multiple of two to the power `align_log2`.
    fn move_bytes(&mut self, transfer: Transfer, offset: Value, bytes: u64, align_log2: u8) {
        let locate = |this: &mut Self, pointer: Value, memory: Memory| {
            let offset = this.resize(Opcode::G_ZEXT, offset, this.ty(pointer).bits());
            let address =
                this.b.op_with(Opcode::G_PTRADD, InstFlags::NUW | InstFlags::NSW, this.ty(pointer), &[pointer, offset]);
            (address, Memory { align_log2: memory.align_log2.min(align_log2), ..memory })
        };
        let ty = Type::I8.with_lanes(bytes as u32);
        let data = match transfer.from {
            (pointer, Some(memory)) => {
                let (address, memory) = locate(self, pointer, memory);
                self.b.load(ty, memory, address)
            }
            (byte, None) if bytes == 1 => byte,
            (byte, None) => {
                let pair = self.b.func.undef(Type::I8.with_lanes(2));
                let zero = self.b.func.constant(Type::I32, 0);
                let pair = self.op(Opcode::G_INSERT_ELEMENT, &[pair, byte, zero]);
                let zeros = self.b.func.constant(Type::I32.with_lanes(ty.lanes()), 0);
                self.b.op(Opcode::G_SHUFFLE, ty, &[pair, pair, zeros])
            }
        };
        let (address, memory) = locate(self, transfer.to.0, transfer.to.1);
        self.b.store(memory, address, data);
    }
}
