//! Lets allocas share memory if their lifetimes do not overlap. They become parts of one alloca.

use std::cmp::Reverse;

use gcn_isa::{Opcode, Type};
use gcn_mir::{Block, Function, Head, Inst, InstFlags, Memory, Space, Symbols, Table, Value};
use gcn_simplify::{Aliasing, Object};
use rustc_hash::FxHashMap;

/// A set of slots. Only the largest allocas get one.
type Slots = u64;

struct Slot {
    alloca: Inst,
    bytes: u64,
    align_log2: u8,
}

/// A start or an end of a slot's lifetime.
#[derive(Clone, Copy)]
struct Marker {
    slot: usize,
    starts: bool,
}

/// Requires the markers of lifetimes, which expansion removes.
pub fn share_slots(func: &mut Function, symbols: &Symbols) {
    let is_alloca = |inst: &&Inst| func.opcode(**inst) == Opcode::G_ALLOCA;
    if func[Block::ENTRY].insts.iter().filter(is_alloca).count() < 2 {
        return;
    }
    let Some(slots) = find_slots(Aliasing { func, symbols }).filter(|slots| slots.len() > 1) else { return };
    let offsets = place(&slots, &overlaps(func, &slots));
    let size = slots.iter().zip(&offsets).map(|(slot, offset)| offset + slot.bytes).max().unwrap_or(0);
    if size >= slots.iter().map(|slot| slot.bytes).sum() {
        return;
    }

    let align_log2 = slots.iter().map(|slot| slot.align_log2).max().unwrap_or(0);
    let head = Head { memory: Memory::plain(Space::Private, align_log2), ..func[slots[0].alloca] };
    let size = func.constant(Type::I32, size);
    let (whole, base) = func.new_operation(head, Type::I32, &[size]);
    func[Block::ENTRY].insts.insert(0, whole);
    for (slot, offset) in slots.iter().zip(offsets) {
        let offset = func.constant(Type::I32, offset);
        let sum = Head::new(Opcode::G_PTRADD, func[slot.alloca].source).typed(Type::I32);
        func[slot.alloca] = Head { flags: InstFlags::NUW | InstFlags::NSW, ..sum };
        func.set_uses(slot.alloca, [base.into(), offset.into()]);
    }
}

/// What a marker is of, if it is one. A cast changes nothing.
fn marked_pointer(func: &Function, inst: Inst) -> Option<Value> {
    if !matches!(func.opcode(inst), Opcode::G_LIFETIME_START | Opcode::G_LIFETIME_END) {
        return None;
    }
    let pointer = func.arg(inst, 0);
    Some(func.def_if(pointer, Opcode::G_ADDRSPACECAST).map_or(pointer, |cast| func.arg(cast, 0)))
}

/// The allocas whose lifetimes are known, from the largest. None if a marker may be of any.
fn find_slots(aliasing: Aliasing<'_>) -> Option<Vec<Slot>> {
    let func = aliasing.func;
    // Whether each has a start, and whether it has a marker that is only of a part.
    let mut marked: FxHashMap<Value, (bool, bool)> = FxHashMap::default();
    for inst in func.all_insts() {
        let Some(pointer) = marked_pointer(func, inst).filter(|&pointer| !func.is_undef(pointer)) else { continue };
        let Object::Alloca(alloca) = aliasing.object(pointer) else { return None };
        let (has_start, is_partial) = marked.entry(alloca).or_default();
        *has_start |= func.opcode(inst) == Opcode::G_LIFETIME_START;
        *is_partial |= pointer != alloca;
    }
    let slot = |&alloca: &Inst| {
        if func.opcode(alloca) != Opcode::G_ALLOCA || marked.get(&func.result(alloca)) != Some(&(true, false)) {
            return None;
        }
        let bytes = func.constant_bits(func.arg(alloca, 0)).filter(|&bytes| bytes < 1 << 24)?;
        Some(Slot { alloca, bytes, align_log2: func[alloca].memory.align_log2.clamp(2, 24) })
    };
    let mut slots: Vec<Slot> = func[Block::ENTRY].insts.iter().filter_map(slot).collect();
    slots.sort_by_key(|slot| Reverse(slot.bytes));
    slots.truncate(Slots::BITS as usize);
    Some(slots)
}

/// For each slot, those that may be live when it starts.
fn overlaps(func: &Function, slots: &[Slot]) -> Vec<Slots> {
    let numbers: FxHashMap<Value, usize> = slots.iter().map(|slot| func.result(slot.alloca)).zip(0..).collect();
    let marker = |&inst: &Inst| {
        let slot = *numbers.get(&marked_pointer(func, inst)?)?;
        Some(Marker { slot, starts: func.opcode(inst) == Opcode::G_LIFETIME_START })
    };
    let markers: Vec<Vec<Marker>> =
        func.blocks().map(|block| func[block].insts.iter().filter_map(marker).collect()).collect();

    let mut overlaps = vec![0; slots.len()];
    let mut live_in: Table<Block, Slots> = func.block_table(0);
    let mut pending: Vec<Block> = func.blocks().rev().collect();
    while let Some(block) = pending.pop() {
        let mut live = live_in[block];
        for &Marker { slot, starts } in &markers[block.index()] {
            if starts {
                live |= 1 << slot;
                overlaps[slot] |= live;
            } else {
                live &= !(1 << slot);
            }
        }
        for &succ in &func[block].lanes.succs {
            if live & !live_in[succ] != 0 {
                live_in[succ] |= live;
                pending.push(succ);
            }
        }
    }
    overlaps
}

/// The lowest offset for each slot that is clear of the earlier ones that it overlaps.
fn place(slots: &[Slot], overlaps: &[Slots]) -> Vec<u64> {
    let mut offsets: Vec<u64> = Vec::new();
    for (index, slot) in slots.iter().enumerate() {
        let is_rival = |&other: &usize| overlaps[index] >> other & 1 != 0 || overlaps[other] >> index & 1 != 0;
        let mut rivals: Vec<usize> = (0..index).filter(is_rival).collect();
        rivals.sort_by_key(|&other| offsets[other]);
        let mut offset = 0;
        for other in rivals {
            if offsets[other] < offset + slot.bytes {
                offset = offset.max((offsets[other] + slots[other].bytes).next_multiple_of(1 << slot.align_log2));
            }
        }
        offsets.push(offset);
    }
    offsets
}
