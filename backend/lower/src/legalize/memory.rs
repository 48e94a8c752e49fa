//! Loads, stores and pointers. Afterwards an access is one or two bytes, or whole words.

use gcn_isa::{Feature, Flags, MemoryOp, Opcode, Type};
use gcn_mir::{Error, Head, Inst, InstFlags, Memory, MemoryFlags, Ordering, Result, Space, Value};
use gcn_simplify::tuple;
use smallvec::SmallVec;

use super::pieces::Piece;
use super::{Legalizer, Values};

/// The most words of one access. Selection splits it further as the instructions require.
const MOST_WORDS: u32 = 16;
/// The bit of a buffer intrinsic's cache policy that makes it volatile.
const VOLATILE_POLICY: u64 = 1 << 31;

/// The offsets and types of the accesses that cover some bytes, in steps of at most so many.
fn accesses(bytes: u32, step: Option<u32>) -> impl Iterator<Item = (u32, Type)> {
    let next = move |offset: u32| match (bytes - offset).min(step.unwrap_or(u32::MAX)) {
        0 => None,
        1 => Some((offset, Type::I8)),
        2 | 3 => Some((offset, Type::I16)),
        left => Some((offset, tuple((left / 4).min(MOST_WORDS) as usize))),
    };
    std::iter::successors(next(0), move |&(offset, ty)| next(offset + ty.bits() / 8))
}

impl Legalizer<'_> {
    /// The bytes of each part of an access, if it is too poorly aligned for its memory to take it in words.
    #[inline]
    fn misaligned_step(&self, inst: Inst, bits: u32) -> Option<u32> {
        let memory = self.old[inst].memory;
        let is_misaligned = self.out.target.has(Feature::AlignedLocalAccess)
            && matches!(memory.space, Space::Local | Space::Region | Space::Private | Space::Flat)
            && memory.align_log2 < 2
            && bits > 8 << memory.align_log2;
        is_misaligned.then(|| 1 << memory.align_log2)
    }

    /// The head and the address of the part of an access that is `offset` bytes in.
    fn part(&mut self, inst: Inst, offset: u32, ty: Type) -> Result<(Head, Value)> {
        let head = self.old[inst];
        let pointer = self.old.arg(inst, 0);
        let space = head.memory.space;
        if head.memory.ordering != Ordering::NotAtomic && (offset > 0 || ty.bits() > 64) {
            return Err(self.unsupported(format_args!("an atomic access to `{}`", head.ty.in_llvm())));
        }
        let head = Head { ty, memory: head.memory.offset_by(offset), ..head };
        if space.pointer_bits() > 64 {
            return Ok((head, self.wide_pointer_plus(pointer, offset)?));
        }
        let base = self.element(pointer, 0)?;
        let pointer_type = Type::int(space.pointer_bits());
        let offset_value = self.out.func.constant(pointer_type, offset.into());
        let address =
            self.out.op_with(Opcode::G_ADD, pointer_type, pointer_type, &[base, offset_value], InstFlags::NSW);
        Ok((head, self.within_reach(address, space)))
    }

    /// Constant memory needs loading only once. Part of a word is taken from the whole, which a scalar load can fetch.
    fn load_constant(&mut self, head: Head, address: Value) -> Value {
        let bits = head.ty.bits();
        let place = if head.memory.align_log2 >= 2 { Some(0) } else { self.past_an_input(address) };
        let Some(byte) = place.map(|place| place & 3).filter(|byte| bits < 32 && 8 * *byte as u32 + bits <= 32) else {
            return self.out.once(head, if bits < 32 { Type::I32 } else { head.ty }, &[address]);
        };
        let back = self.out.func.constant(Type::I64, -byte as u64);
        let address = self.out.op(Opcode::G_ADD, Type::I64, &[address, back]);
        let memory = Memory { align_log2: 2, ..head.memory };
        let word = self.out.once(Head { ty: Type::I32, memory, ..head }, Type::I32, &[address]);
        let shifted = self.out.with_constant(Opcode::G_LSHR, word, 8 * byte as u64);
        self.out.zero_extend(shifted, bits)
    }

    /// A load that an earlier one may stand in for.
    fn load_once(&mut self, head: Head, holder: Type, address: Value) -> Result<Value> {
        let is_shared = self.optimizes && head.memory.is_simple();
        if is_shared && let Some(known) = self.known_loads.find(&head, address, &self.out.dominance) {
            return Ok(known);
        }
        let value = self.access(head, Some(holder), &[address])?.expect("a result was asked for");
        if is_shared {
            self.known_loads.insert(&head, address, value, self.out.block());
        }
        Ok(value)
    }

    pub(super) fn load(&mut self, inst: Inst) -> Result<()> {
        let result = self.old.result(inst);
        self.check_size(self.old.ty(result))?;
        let mut parts: SmallVec<[(u32, Value); 2]> = SmallVec::new();
        let bits = self.old.ty(result).bits();
        let step = self.misaligned_step(inst, bits);
        for (offset, ty) in accesses(bits.div_ceil(8), step) {
            let (head, address) = self.part(inst, offset, ty)?;
            let holder = if ty.bits() < 32 { Type::I32 } else { ty };
            let value = if head.memory.space == Space::Constant && head.memory.is_simple() {
                self.load_constant(head, address)
            } else {
                self.load_once(head, holder, address)?
            };
            match parts.last_mut() {
                Some((_, low)) if offset % 4 != 0 && step == Some(1) => {
                    let below = self.out.zero_extend(*low, 8 * (offset % 4));
                    let above = self.out.with_constant(Opcode::G_SHL, value, (8 * (offset % 4)).into());
                    *low = self.out.op(Opcode::G_OR, Type::I32, &[below, above]);
                }
                Some((_, low)) if offset % 4 != 0 => {
                    *low = self.out.op_with(Opcode::G_PACK, Type::I16, Type::I32, &[*low, value], InstFlags::empty());
                }
                _ => parts.push((8 * offset, value)),
            }
        }
        self.define_bits(result, |bit| {
            let (first_bit, value) = parts[parts.partition_point(|part| part.0 <= bit) - 1];
            Piece { value, offset: bit - first_bit }
        })
    }

    pub(super) fn store(&mut self, inst: Inst) -> Result<()> {
        let data = self.old.arg(inst, 1);
        let bits = self.old.ty(data).bits();
        let step = self.misaligned_step(inst, bits);
        if bits.is_multiple_of(32) && bits <= 32 * MOST_WORDS && step.is_none() {
            let data = self.whole(data)?;
            let (head, address) = self.part(inst, 0, tuple(bits as usize / 32))?;
            self.access(head, None, &[address, data])?;
            return Ok(());
        }
        let mut words = self.words(data)?;
        if let Some(last) = words.last_mut().filter(|_| !bits.is_multiple_of(8)) {
            *last = self.out.zero_extend(*last, bits % 32);
        }
        for (offset, ty) in accesses(bits.div_ceil(8), step) {
            let (head, address) = self.part(inst, offset, ty)?;
            let value = self.out.collect(&words[offset as usize / 4..][..ty.bits().div_ceil(32) as usize]);
            let value = if offset % 4 == 0 { value } else { self.cut(Piece { value, offset: 8 * (offset % 4) }) };
            self.access(head, None, &[address, value])?;
        }
        Ok(())
    }

    /// The head of an operation whose last source is the cache policy.
    pub(super) fn with_policy(&self, mut head: Head, args: &[Value]) -> Result<Head> {
        let Some(policy) = args.last().and_then(|&policy| self.out.func.constant_bits(policy)) else {
            return Err(Error::invalid(head.source, "the cache policy must be a constant"));
        };
        head.memory.flags.set(MemoryFlags::VOLATILE, policy & VOLATILE_POLICY != 0);
        Ok(head)
    }

    /// The head of a buffer operation on data of type `ty`.
    pub(super) fn buffer_access(&self, head: Head, ty: Type, args: &[Value]) -> Result<Head> {
        let mut head = self.with_policy(head, args)?;
        head.memory.space = Space::Buffer;
        if head.opcode.flags().contains(Flags::SIDE_EFFECTS) {
            head.memory.ordering = Ordering::Unordered;
        }
        if head.opcode == Opcode::G_S_BUFFER_LOAD {
            head.memory.flags |= MemoryFlags::INVARIANT;
        }
        head.ty = match ty.bits() {
            _ if !matches!(head.opcode.memory_op(), Some(MemoryOp::Load | MemoryOp::Store)) => ty,
            bits @ (8 | 16) => Type::int(bits),
            bits if bits.is_multiple_of(32) => tuple(bits as usize / 32),
            _ => return Err(self.unsupported(format_args!("a buffer access to `{}`", ty.in_llvm()))),
        };
        Ok(head)
    }

    pub(super) fn make_resource(&mut self, inst: Inst) -> Result<()> {
        let [base, stride, records, flags] = [0, 1, 2, 3].map(|index| self.old.arg(inst, index));
        let result = self.old.result(inst);
        let Some(offset_bits @ (0 | 32)) = self.old.ty(result).bits().checked_sub(Space::Buffer.pointer_bits()) else {
            return Err(self.unsupported("a buffer resource in this address space"));
        };
        let base = self.words(base)?;
        let stride = self.whole(stride)?;
        let records = self.words(records)?;
        if self.out.target.has(Feature::WideBuffers) {
            let flags = self.whole(flags)?;
            let [second, third, fourth] = self.wide_resource(base[1], &records, stride, flags);
            let fat = [self.out.word_constant(0), base[0], second, third, fourth];
            return self.define_words(result, &fat, 32 - offset_bits);
        }
        let upper_bits = self.out.target.processor().resource_base_bits - 32;
        let upper = self.out.zero_extend(base[1], upper_bits);
        let stride = self.out.with_constant(Opcode::G_SHL, stride, upper_bits.into());
        let upper = self.out.op(Opcode::G_OR, Type::I32, &[upper, stride]);
        let fat = [self.out.word_constant(0), base[0], upper, records[0], self.whole(flags)?];
        self.define_words(result, &fat, 32 - offset_bits)
    }

    pub(super) fn cast_address(&mut self, inst: Inst) -> Result<()> {
        let old = self.old;
        let (Some(from), Some(to)) = (old.space_arg(inst, 1), old.space_arg(inst, 2)) else {
            return Err(self.unsupported("a cast between these address spaces"));
        };
        if (from, to) == (Space::Buffer, Space::BufferFat) {
            return self.fatten(inst);
        }
        let result = old.result(inst);
        let names_lane = self.out.target.has(Feature::GlobalScratch);
        let mut pointers = Values::new();
        for lane in 0..old.ty(result).lanes() as usize {
            let pointer = self.element(old.arg(inst, 0), lane)?;
            let cast = match (from, to) {
                _ if from.pointer_bits() == 64 && to.pointer_bits() == 64 => {
                    pointers.push(pointer);
                    continue;
                }
                (Space::Flat, Space::Private) if names_lane => self.flat_to_private(pointer),
                (Space::Private, Space::Flat) if names_lane => self.private_to_flat(pointer),
                (Space::Flat, Space::Local | Space::Private)
                | (Space::Flat | Space::Global | Space::Constant, Space::Constant32) => self.out.word_of(pointer, 0),
                (Space::Local | Space::Private, Space::Flat) => {
                    let opcode = if from == Space::Local { Opcode::G_LOCAL_BASE } else { Opcode::G_PRIVATE_BASE };
                    let aperture = match old.args(inst).nth(3) {
                        Some(loaded) => self.whole(loaded)?,
                        None => self.out.convert(opcode, Type::VOID, Type::I32, &[]),
                    };
                    self.out.collect(&[pointer, aperture])
                }
                (Space::Constant32, Space::Flat | Space::Global | Space::Constant) => {
                    self.widen_constant_pointer(pointer)
                }
                _ => {
                    return Err(
                        self.unsupported(format_args!("a cast from address space {} to {}", from as u8, to as u8))
                    );
                }
            };
            let [from_type, to_type] = [from, to].map(|space| Type::int(space.pointer_bits()));
            let nulls = [self.out.func.constant(from_type, from.null()), self.out.func.constant(to_type, to.null())];
            let is_valid = self.out.convert(Opcode::G_NE, from_type, Type::I1, &[pointer, nulls[0]]);
            pointers.push(self.out.op(Opcode::G_SELECT, to_type, &[is_valid, cast, nulls[1]]));
        }
        let start = self.pieces.len();
        for pointer in pointers {
            self.push_scalar(pointer, old.ty(result));
        }
        self.bind(result, start);
        Ok(())
    }
}
