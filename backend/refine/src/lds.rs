//! Pairs loads, and stores, of the LDS that have one base: an instruction with two offsets does the work of both.
//!
//! A pair of loads stands where the first did, and a pair of stores where the second did.

use gcn_isa::{Bank, Flags, MemoryOp, Modifier, Opcode, Reg};
use gcn_mir::{Head, Inst, Operand, Space, Value};
use smallvec::SmallVec;

use crate::{Operands, Refiner};

/// The most accesses that wait for a partner.
pub const WINDOW: usize = 16;
/// How many instructions apart two may be. The first one's registers are taken for that much longer.
const MOST_DISTANCE: u32 = 96;

#[derive(Clone, Copy)]
pub struct Access {
    inst: Inst,
    is_store: bool,
    base: Operand,
    offset: u32,
    bytes: u32,
}

impl Access {
    fn is_apart_from(&self, other: &Self) -> bool {
        self.base == other.base
            && (self.offset + self.bytes <= other.offset || other.offset + other.bytes <= self.offset)
    }
}

impl Refiner<'_> {
    fn lds_access(&self, inst: Inst) -> Option<Access> {
        let Head { opcode, memory, .. } = self.func[inst];
        let is_plain =
            matches!(opcode, Opcode::DS_LOAD_B32 | Opcode::DS_LOAD_B64 | Opcode::DS_STORE_B32 | Opcode::DS_STORE_B64);
        let access = opcode.access().filter(|_| is_plain && memory.space == Space::Local && memory.is_simple())?;
        let offset = self.func.modifier(inst, Modifier::Offset).unwrap_or(0) as u32;
        let bytes = access.ty.bits() / 8;
        let is_store = access.op == MemoryOp::Store;
        (memory.align_log2 >= 2 && offset.is_multiple_of(bytes)).then(|| Access {
            inst,
            is_store,
            base: self.func.uses(inst)[0],
            offset,
            bytes,
        })
    }

    pub(crate) fn pair_lds(&mut self, inst: Inst) {
        let head = self.func[inst];
        let is_barrier =
            head.opcode.flags().contains(Flags::SIDE_EFFECTS) && !head.is_hint() || !head.memory.is_simple();
        let touches_lds = head.opcode.flags().intersects(Flags::MAY_LOAD | Flags::MAY_STORE)
            && (head.opcode.flags().contains(Flags::LDS)
                || !head.opcode.is_instruction()
                || head.memory.space.may_overlap(Space::Local)
                || self.target.role(head.opcode).groups.contains(gcn_isa::hazards::Groups::LOADS_TO_LDS)
                || self.func.modifier(inst, Modifier::Lds).is_some());
        if !is_barrier && !touches_lds {
            return;
        }
        let access = self.lds_access(inst);
        let only_reads = !is_barrier && head.opcode.flags().contains(Flags::LDS) && !head.has_effect();
        self.open_lds.retain(|open| match open.is_store {
            true => access.is_some_and(|access| access.is_apart_from(open)),
            false => only_reads,
        });
        // A result that goes into a larger tuple would have to be copied out of the pair.
        let Some(access) = access.filter(|it| it.is_store || !self.facts[self.func.result(inst)].is_collected) else {
            return;
        };
        let is_partner = |open: &Access| {
            (open.is_store, open.base, open.bytes) == (access.is_store, access.base, access.bytes)
                && self.stands(open.inst)
                && self.now - self.positions[open.inst] <= MOST_DISTANCE
        };
        let partners = self.open_lds.iter().enumerate().filter(|(_, open)| is_partner(open));
        if let Some((index, stride)) =
            partners.into_iter().find_map(|(index, open)| Some((index, stride(open, &access)?)))
        {
            let first = self.open_lds.remove(index);
            return self.join_accesses([first, access], stride);
        }
        if self.open_lds.len() == WINDOW {
            self.open_lds.remove(0);
        }
        self.open_lds.push(access);
    }

    fn join_accesses(&mut self, both: [Access; 2], stride: u8) {
        let [first, second] = both;
        let mut head = self.func[first.inst];
        let words = first.bytes / 4;
        head.memory.flags &= self.func[second.inst].memory.flags;
        let paired = head
            .opcode
            .access()
            .and_then(|access| self.target.sibling(head.opcode, gcn_isa::Access { stride, ..access }));
        let Some(opcode) = paired else { return };
        let mut sources: Operands = [first.base].into_iter().collect();
        sources.extend(both.iter().filter(|it| it.is_store).map(|it| self.func.uses(it.inst)[1]));
        // The limit in M0, where there is one.
        sources.extend(
            self.func.uses(first.inst).iter().copied().filter(|&it| self.func.fixed_register(it) == Some(Reg::M0)),
        );
        let step = first.bytes * u32::from(stride);
        sources.extend(
            [Modifier::Offset0, Modifier::Offset1]
                .into_iter()
                .zip(both)
                .map(|(name, it)| Operand::Modifier(name, (it.offset / step) as i32)),
        );
        if first.is_store {
            self.insert(self.now, Head { opcode, ..head }, &[], &sources);
        } else {
            let position = self.positions[first.inst];
            let whole = self.new_value(Bank::Vgpr, 2 * words);
            let results = both.map(|it| self.func.result(it.inst));
            self.insert(position, Head { opcode, ..head }, &[whole], &sources);
            if words == 1 {
                self.insert_plain(position, first.inst, Opcode::SPLIT, &results, &[whole.into()]);
                self.slot_pair(whole, results);
            } else {
                let parts: SmallVec<[Value; 4]> = (0..2 * words).map(|_| self.new_value(Bank::Vgpr, 1)).collect();
                self.insert_plain(position, first.inst, Opcode::SPLIT, &parts, &[whole.into()]);
                for (result, parts) in results.into_iter().zip(parts.chunks(2)) {
                    self.insert_plain(
                        position,
                        first.inst,
                        Opcode::COLLECT,
                        &[result],
                        &[parts[0].into(), parts[1].into()],
                    );
                }
            }
        }
        self.remove(first.inst);
        self.remove(second.inst);
    }
}

/// The stride with which two offsets of eight bits reach both accesses.
fn stride(first: &Access, second: &Access) -> Option<u8> {
    let reaches = |stride: &u8| {
        let step = first.bytes * u32::from(*stride);
        [first, second].iter().all(|it| it.offset % step == 0 && it.offset / step <= u8::MAX.into())
    };
    [1, 64].into_iter().find(reaches).filter(|_| first.offset != second.offset)
}
