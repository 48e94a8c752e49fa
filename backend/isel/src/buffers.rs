//! Operations on buffers: their addresses, and the accesses that convert formats or go through the scalar cache.

use gcn_isa::{Addressing, Bank, Context, Feature, Flags, MemoryOp, Modifier, Opcode, Reg, Source, Type, Unit};
use gcn_mir::{Inst, InstFlags, Value};
use smallvec::SmallVec;

use crate::Selection;
use crate::address::plain;
use crate::memory::Place;

impl Selection<'_> {
    pub(crate) fn select_buffer(&mut self, inst: Inst, args: &[Value]) -> Option<()> {
        let op = self.root.opcode.memory_op()?;
        let flags = self.root.opcode.flags();
        let (place, data) = match *args {
            [resource, offset, policy] if self.unit == Unit::Scalar => {
                return self.scalar_load(inst, resource, offset, policy);
            }
            [resource, offset, policy] => {
                let zero = self.constant(Type::I32, 0);
                (self.buffer_place(&[resource, offset, zero, policy], flags)?, &[][..])
            }
            _ => {
                let address_count = 4 + (flags & (Flags::INDEXED | Flags::TYPED)).bits().count_ones() as usize;
                let (data, address) = args.split_at_checked(args.len().checked_sub(address_count)?)?;
                (self.buffer_place(address, flags)?, data)
            }
        };
        match op {
            MemoryOp::Load | MemoryOp::Store => self.transfer(inst, &place, data.first().copied()),
            MemoryOp::LoadFormat | MemoryOp::StoreFormat => self.formatted(inst, op, &place, data),
            _ => self.atomic(inst, op, &place, data),
        }
    }

    /// `args` are the resource, any index, the two offsets, any format and the cache policy.
    fn buffer_place(&mut self, args: &[Value], flags: Flags) -> Option<Place> {
        let (&resource, rest) = args.split_first()?;
        let (index, &[offset, scalar, ref format @ .., policy]) = rest.split_at(flags.contains(Flags::INDEXED).into())
        else {
            return None;
        };
        let scalar = if self.func.is_undef(scalar) { self.func.constant(Type::I32, 0) } else { scalar };
        let scalar = match self.func.constant_bits(scalar).filter(|_| self.target.has(Feature::RegisterSoffset)) {
            Some(0) => Source::Reg(Reg::NULL),
            Some(_) => plain(self.private_copy(scalar, Bank::Sgpr)),
            None => plain(scalar),
        };
        // The range check sees the sum of the offsets before it wraps.
        let mut place = self.place_in_buffer(plain(resource), index.first().copied(), offset, scalar, InstFlags::NUW);
        place.modifiers.extend(self.target.cache_policy(self.func.constant_bits(policy)?));
        if let Some(&format) = format.first() {
            place.modifiers.push((Modifier::Format, self.func.constant_bits(format)?));
        }
        Some(place)
    }

    /// The vector source that holds an index and an offset, with the modifiers that say which of them it has.
    pub(crate) fn buffer_vgprs(
        &mut self,
        index: Option<Value>,
        offset: Option<Value>,
        modifiers: &mut SmallVec<[(Modifier, u64); 4]>,
    ) -> Source<Value> {
        modifiers.extend(index.map(|_| (Modifier::Idxen, 1)).into_iter().chain(offset.map(|_| (Modifier::Offen, 1))));
        match (index, offset) {
            (Some(index), Some(offset)) => plain(self.collect(&[index, offset], Bank::Vgpr)),
            _ => index.or(offset).map_or(Source::Off, plain),
        }
    }

    fn formatted(&mut self, inst: Inst, op: MemoryOp, place: &Place, data: &[Value]) -> Option<()> {
        let ty = self.root.ty;
        let is_typed = self.root.opcode.flags().contains(Flags::TYPED);
        let opcode = self.target.memory_opcodes(Addressing::Buffer, op, ty.bits()).find(|opcode| {
            opcode.flags().contains(Flags::TYPED) == is_typed
                && opcode.access().is_some_and(|access| access.ty.lanes() == ty.lanes())
        })?;
        if opcode.access()?.unpacked_dwords(self.target).is_some_and(|dwords| dwords > 1) {
            self.fault = Some("it does not pack components of 16 bits");
        }
        let access = self.access(opcode, place, 0, data);
        if data.is_empty() {
            self.func.set_result(access, 0, self.func.result(inst));
        }
        Some(())
    }

    /// Bank selection has found that one instruction reads it all.
    fn scalar_load(&mut self, inst: Inst, resource: Value, offset: Value, policy: Value) -> Option<()> {
        let opcode: Opcode = self.target.scalar_buffer_load(self.root.ty.bits())?;
        let range = 0..=*self.target.processor().smem_offset.end();
        // The two parts of the offset lose their lowest bits separately.
        let (scalar, immediate) = match self.func.constant_bits(offset) {
            Some(bits) if bits <= *range.end() as u64 => (Source::Off, bits),
            _ => match self.base_and_offset(offset, &range, 1, InstFlags::NUW) {
                (base, immediate) if immediate % 4 == 0 && !self.target.has(Feature::OneSmemOffset) => {
                    (plain(base), immediate as u64)
                }
                _ => (plain(offset), 0),
            },
        };
        let immediate = immediate / u64::from(self.target.processor().smem_offset_unit);
        let has_policy = !self.target.has(Feature::NoScalarCachePolicy);
        let policy = self.target.cache_policy(self.func.constant_bits(policy)?).filter(|_| has_policy);
        // A scalar load has only the first four temporal hints.
        let policy = policy.map(|(modifier, bits)| (modifier, if modifier == Modifier::Th { bits % 4 } else { bits }));
        let modifiers: SmallVec<[(Modifier, u64); 4]> = policy.chain([(Modifier::Offset, immediate)]).collect();
        let load = self.build(opcode, &[plain(resource), scalar], &modifiers);
        self.func[load].memory = self.root.memory;
        self.func.set_result(load, 0, self.func.result(inst));
        Some(())
    }
}
