//! Loads, stores and atomics. The tables give the instruction for each family and size; this covers an access with them.

use gcn_isa::{
    Accepts, Addressing, Bank, Context, Feature, Flags, Inputs, MemoryOp, Modifier, Opcode, OpcodeMap, Source, Type,
    Unit,
};
use gcn_mir::{Inst, InstFlags, Memory, MemoryFlags, Operand, Ordering, Space, Value};
use smallvec::SmallVec;

use crate::Selection;
use crate::address::{Address, plain};

/// Everything about an access but its size and its data.
pub struct Place {
    pub addressing: Addressing,
    pub address: Address,
    /// A buffer's resource.
    resource: Source<Value>,
    pub modifiers: SmallVec<[(Modifier, u64); 4]>,
}

impl Selection<'_> {
    /// Returns whether the instruction is a memory access that has been selected.
    pub(crate) fn select_memory(&mut self, inst: Inst, args: &[Value]) -> bool {
        let (place, data) = match (self.root.opcode, args) {
            (Opcode::G_LOAD, &[pointer]) => (self.place(pointer), None),
            (Opcode::G_STORE, &[pointer, data]) => (self.place(pointer), Some(data)),
            (Opcode::G_COOPERATIVE_LOAD, &[pointer]) if self.target.has(Feature::Gfx125) => (self.place(pointer), None),
            (Opcode::G_COOPERATIVE_STORE, &[pointer, data]) if self.target.has(Feature::Gfx125) => {
                (self.place(pointer), Some(data))
            }
            (opcode, _) => {
                let Some(op) = opcode.memory_op() else { return false };
                if opcode.flags().contains(Flags::BUFFER) {
                    return self.select_buffer(inst, args).is_some();
                }
                let place = self.place(args[0]);
                return self.atomic(inst, op, &place, &args[1..]).is_some();
            }
        };
        self.transfer(inst, &place, data).is_some()
    }

    pub(crate) fn atomic(&mut self, inst: Inst, mut op: MemoryOp, place: &Place, data: &[Value]) -> Option<()> {
        let mut data: SmallVec<[Value; 4]> = data.into();
        let result = self.func.result(inst);
        let target = self.target;
        let is_used = self.is_used(result);
        // Swaps move bits, whatever they mean.
        let ty = if matches!(op, MemoryOp::Swap | MemoryOp::CompareSwap) {
            Type::int(self.root.ty.bits())
        } else {
            self.root.ty
        };
        if op == MemoryOp::CompareSwap && target.memory_opcode(place.addressing, op, ty, is_used).is_none() {
            op = MemoryOp::CompareFirstSwap;
            data.reverse();
        }
        let opcode =
            [is_used, true].into_iter().find_map(|returns| target.memory_opcode(place.addressing, op, ty, returns))?;
        if data.len() == 2 && place.addressing != Addressing::Lds {
            let words: SmallVec<[Value; 4]> = data.iter().flat_map(|&value| self.words(value)).collect();
            data = [self.collect(&words, Bank::Vgpr)].into_iter().collect();
        }
        let access = self.access(opcode, place, 0, &data);
        let answer = self.func.results(access).next();
        match answer.filter(|_| is_used || !opcode.operands()[0].accepts.contains(Accepts::OFF)) {
            // A buffer's compare-and-swap answers in the first half of its data.
            Some(old) if self.func.ty(old).bits() > ty.bits() => {
                let words = self.words(old);
                let old = self.collect(&words[..words.len() / 2], Bank::Vgpr);
                self.copy_into(result, old);
            }
            Some(_) => self.func.set_result(access, 0, result),
            None => self.func.operands_mut(access)[..opcode.def_count()].fill(Operand::Off),
        }
        Some(())
    }

    pub(crate) fn place(&mut self, pointer: Value) -> Place {
        if let Some(resource) =
            self.func.resources.scratch_resource(self.target).filter(|_| self.root.memory.space == Space::Private)
        {
            // The scalar offset takes what a constant address has beyond the immediate's reach. It counts whole waves.
            let reach = *self.target.processor().buffer_offset.end() as u64;
            let address =
                self.func.constant_bits(pointer).filter(|&bits| bits < self.target.max_scratch_bytes().into());
            let far = address.map_or(0, |bits| bits & !reach);
            let pointer = address.map_or(pointer, |bits| self.constant(Type::I32, bits - far));
            let scalar = self.constant(Type::I32, far << self.target.convention().stack_shift());
            let flags = if self.target.has(Feature::ScratchRangeChecked) { InstFlags::NUW } else { InstFlags::empty() };
            return self.place_in_buffer(Source::Reg(resource), None, pointer, plain(scalar), flags);
        }
        let addressing = match self.root.memory.space {
            _ if self.root.opcode == Opcode::G_LOAD && self.unit == Unit::Scalar => Addressing::Scalar,
            Space::Flat => Addressing::Flat,
            Space::Local | Space::Region => Addressing::Lds,
            Space::Private => Addressing::Scratch,
            _ => self.target.global_addressing(),
        };
        if addressing == Addressing::Buffer {
            return self.place_by_addr64(pointer);
        }
        if self.target.has(Feature::SignedGlobalIndex)
            && addressing == Addressing::Global
            && matches!(self.root.opcode, Opcode::G_LOAD | Opcode::G_STORE)
            && let Some(address) = self.scaled_address(pointer, self.root.ty.bits() / 8)
        {
            let modifiers = [(Modifier::ScaleOffset, 1)].into_iter().collect();
            return Place { addressing, address, resource: Source::Off, modifiers };
        }
        let mut address = self.address(addressing, pointer, self.root.ty.bits() / 8);
        if addressing == Addressing::Flat
            && self.target.supports(Opcode::BASED_FLAT_LOAD_B32)
            && let Source::Value(base, _) = address.vector
        {
            address = self.global_address(base, address.offset);
        }
        Place { addressing, address, resource: Source::Off, modifiers: SmallVec::new() }
    }

    /// Global memory as one buffer, which starts at zero.
    fn place_by_addr64(&mut self, pointer: Value) -> Place {
        let range = &self.target.processor().buffer_offset;
        let (base, offset) = self.base_and_offset(pointer, range, self.root.ty.bits() / 8, InstFlags::empty());
        let address = Address { vector: plain(base), scalar: plain(self.constant(Type::I32, 0)), offset };
        let modifiers = [(Modifier::Addr64, 1)].into_iter().collect();
        Place { addressing: Addressing::Buffer, address, resource: plain(self.global_resource()), modifiers }
    }

    /// A constant term of `offset` goes into the instruction if its sum has all of `flags`.
    pub(crate) fn place_in_buffer(
        &mut self,
        resource: Source<Value>,
        index: Option<Value>,
        offset: Value,
        scalar: Source<Value>,
        flags: InstFlags,
    ) -> Place {
        let range = &self.target.processor().buffer_offset;
        let bytes = self.root.ty.bits() / 8;
        let mut modifiers = SmallVec::new();
        let (vector, offset) = match self.func.constant_bits(offset) {
            Some(bits) if bits + u64::from(bytes) <= *range.end() as u64 => (None, bits as i32),
            _ => {
                let (base, offset) = self.base_and_offset(offset, range, bytes, flags);
                (Some(base), offset)
            }
        };
        let vector = self.buffer_vgprs(index, vector, &mut modifiers);
        Place { addressing: Addressing::Buffer, address: Address { vector, scalar, offset }, resource, modifiers }
    }

    /// Builds one instruction, `bytes` on from a place.
    pub(crate) fn access(&mut self, mut opcode: Opcode, place: &Place, bytes: u32, data: &[Value]) -> Inst {
        let Address { mut vector, scalar, mut offset } = place.address;
        match (place.addressing, vector) {
            (Addressing::Flat, Source::Value(pointer, _)) if bytes > 0 && !self.has_flat_offsets() => {
                vector = plain(self.advanced(pointer, bytes));
            }
            (Addressing::Scalar, _) => {
                offset = (offset + bytes as i32) / self.target.processor().smem_offset_unit as i32
            }
            _ => offset += bytes as i32,
        }
        let data = data.iter().copied().map(plain);
        let sources: SmallVec<[Source<Value>; 5]> = match place.addressing {
            Addressing::Scalar => [scalar, vector].into_iter().collect(),
            Addressing::Flat if !matches!(scalar, Source::Off) => {
                opcode = opcode.related(gcn_isa::OpcodeMap::WithBase).expect("any flat access can have a base");
                [vector].into_iter().chain(data).chain([scalar]).collect()
            }
            Addressing::Flat | Addressing::Lds => [vector].into_iter().chain(data).collect(),
            Addressing::Global | Addressing::Scratch => [vector].into_iter().chain(data).chain([scalar]).collect(),
            Addressing::Buffer => data.chain([vector, place.resource, scalar]).collect(),
        };
        let mut modifiers = place.modifiers.clone();
        modifiers.push((Modifier::Offset, offset as u64));
        let inst = match self.root.memory.space {
            Space::Region => self.build_in_gds(opcode, &sources, &modifiers),
            _ => self.build(opcode, &sources, &modifiers),
        };
        self.describe_access(inst, bytes);
        inst
    }

    /// Completes an instruction that is `bytes` into the root's access.
    fn describe_access(&mut self, inst: Inst, bytes: u32) {
        self.func[inst].memory = self.root.memory.offset_by(bytes);
        if self.target.has(Feature::LdsLimitInM0) && matches!(self.root.memory.space, Space::Local | Space::Flat) {
            self.lift_lds_limit(inst);
        }
    }

    /// Whether a flat access may be to scratch memory that takes only single words. No other lane sees that memory, so
    /// an atomic access is taken to be elsewhere.
    #[inline]
    fn is_flat_by_word(&self) -> bool {
        let Memory { space, flags, ordering, .. } = self.root.memory;
        self.target.has(Feature::FlatScratchByWord)
            && space == Space::Flat
            && ordering == Ordering::NotAtomic
            && !flags.contains(MemoryFlags::NOT_PRIVATE)
            && (!self.func.attributes.is_kernel || self.func.resources.inputs.contains(Inputs::FLAT_SCRATCH_INIT))
    }

    /// The widest instruction for at most `bits`, `bytes` into the access.
    fn widest(&self, addressing: Addressing, op: MemoryOp, bits: u32, bytes: u32) -> Option<(Opcode, u32)> {
        let find = |ty: Type| Some((self.target.memory_opcode(addressing, op, ty, op == MemoryOp::Load)?, ty.bits()));
        // As a buffer, scratch memory interleaves the lanes word by word.
        if bits < 32
            || addressing == Addressing::Buffer && self.root.memory.space == Space::Private
            || self.is_flat_by_word()
        {
            return find(Type::int(bits.min(32)));
        }
        // The LDS is slow, or wrong, on several words that are not aligned as one.
        let alignment = 1u32 << self.root.memory.offset_by(bytes).align_log2.min(8);
        let may_be_lds = addressing == Addressing::Lds || self.root.memory.space == Space::Flat;
        let is_aligned = |words: &u32| !may_be_lds || *words == 1 || alignment >= 4 * words.next_power_of_two();
        (1..=bits / 32).rev().filter(is_aligned).find_map(|words| find(Type::I32.with_lanes(words)))
    }

    /// The DS instruction that does the work of two of `opcode`, `bytes` on from a place, and its first offset.
    fn two_addresses(&self, opcode: Opcode, place: &Place, bytes: u32) -> Option<(Opcode, u64)> {
        let paired = opcode.related(OpcodeMap::TwoAddresses)?;
        let memory = self.root.memory;
        let size = opcode.access()?.ty.bits() / 8;
        let offset = place.address.offset as u32 + bytes;
        let is_aligned = offset.is_multiple_of(size) && memory.align_log2 >= 2;
        (memory.space == Space::Local && is_aligned && offset / size < u8::MAX.into())
            .then_some((paired, (offset / size).into()))
    }

    pub(crate) fn transfer(&mut self, inst: Inst, place: &Place, data: Option<Value>) -> Option<()> {
        let op = if data.is_some() { MemoryOp::Store } else { MemoryOp::Load };
        let total = self.root.ty.bits();
        let (opcode, bits) = self.widest(place.addressing, op, total, 0)?;
        if bits == total {
            let access = self.access(opcode, place, 0, data.as_slice());
            if data.is_none() {
                self.func.set_result(access, 0, self.func.result(inst));
            }
            return Some(());
        }

        let mut words = data.map(|data| self.words(data)).unwrap_or_default();
        let mut done = 0;
        while done < total {
            let (opcode, size) = self.widest(place.addressing, op, total - done, done / 8)?;
            let paired = self.two_addresses(opcode, place, done / 8).filter(|_| 2 * size <= total - done);
            let bits = if paired.is_some() { 2 * size } else { size };
            let stored = if data.is_some() { &words[done as usize / 32..][..bits as usize / 32] } else { &[] };
            let parts: SmallVec<[Value; 2]> =
                stored.chunks(size as usize / 32).map(|part| self.collect(part, Bank::Vgpr)).collect();
            let access = match paired {
                Some((opcode, first)) => {
                    let sources: SmallVec<[Source<Value>; 3]> =
                        [place.address.vector].into_iter().chain(parts.into_iter().map(plain)).collect();
                    let access =
                        self.build(opcode, &sources, &[(Modifier::Offset0, first), (Modifier::Offset1, first + 1)]);
                    self.describe_access(access, done / 8);
                    access
                }
                None => self.access(opcode, place, done / 8, &parts),
            };
            if data.is_none() {
                words.extend(self.words(self.func.result(access)));
            }
            done += bits;
        }
        if data.is_none() {
            self.collect_into(self.func.result(inst), &words);
        }
        Some(())
    }
}
