//! Loads whose values are known already, and stores that are overwritten before anything reads them.
//!
//! The writes to each space are listed in the order in which they are made. Every path from a block to one that it
//! dominates stays between the two in that order, but for loops, whose writes are summed up where they start. So what
//! was read or written earlier is still there if no later entry may touch it.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Block, Function, Head, Inst, Ordering, Space, SymbolKind, Value};
use gcn_simplify::{Aliasing, Location, Object, Spaces};
use rustc_hash::FxHashMap;

use super::Walk;

/// The most entries that one access is compared with.
const MOST_COMPARED: usize = 40;

#[derive(Clone, Copy)]
struct Write {
    /// None if it may be anywhere.
    location: Option<Location>,
    /// An ordinary store.
    store: Option<Inst>,
    block: Block,
    /// How many reads came before it.
    reads: u32,
}

/// The accesses that may be to one space.
#[derive(Default)]
struct List {
    writes: Vec<Write>,
    reads: Vec<Option<Location>>,
}

#[derive(Clone, Copy)]
struct Loaded {
    value: Value,
    block: Block,
    /// How many writes came before it.
    writes: u32,
}

/// The accesses so far.
#[derive(Default)]
pub struct History {
    /// One for each space, and the last for flat pointers.
    lists: [List; Spaces::COUNT + 1],
    loads: FxHashMap<(Option<Value>, Object, i64, Space), Loaded>,
    dead_stores: Vec<Inst>,
}

fn list_of(space: Space) -> usize {
    if space == Space::Flat { Spaces::COUNT } else { Spaces::of(space).indices().next().unwrap_or(Spaces::COUNT) }
}

fn lists_of(spaces: Spaces) -> impl Iterator<Item = usize> {
    spaces.indices().chain((!spaces.is_empty()).then_some(Spaces::COUNT))
}

fn key(location: &Location) -> (Option<Value>, Object, i64, Space) {
    (location.base, location.object, location.offset, location.memory.space)
}

impl History {
    /// Notes what any instruction does.
    pub fn note(&mut self, aliasing: Aliasing<'_>, inst: Inst, block: Block) {
        let head = &aliasing.func[inst];
        let read = Spaces::read_by(head);
        let written = Spaces::written_by(head);
        if !(read | written).is_empty() {
            let location = aliasing.location_of(inst).filter(|_| head.memory.ordering <= Ordering::Monotonic);
            self.note_read(read, location);
            self.note_write(written, location, None, block);
        }
    }

    /// Notes that anything in some spaces may have changed.
    pub fn forget(&mut self, spaces: Spaces) {
        self.note_write(spaces, None, None, Block::ENTRY);
    }

    fn note_read(&mut self, spaces: Spaces, location: Option<Location>) {
        for index in lists_of(spaces) {
            // A read matters only to a store before it.
            let list = &mut self.lists[index];
            if list
                .writes
                .last()
                .is_some_and(|last| last.location.is_some() && list.reads.len() <= last.reads as usize + MOST_COMPARED)
            {
                list.reads.push(location);
            }
        }
    }

    fn note_write(&mut self, spaces: Spaces, location: Option<Location>, store: Option<Inst>, block: Block) {
        for index in lists_of(spaces) {
            let list = &mut self.lists[index];
            list.writes.push(Write { location, store, block, reads: list.reads.len() as u32 });
        }
    }

    pub fn remove_dead_stores(mut self, func: &mut Function) {
        self.dead_stores.sort_unstable();
        for block in func.blocks().filter(|_| !self.dead_stores.is_empty()) {
            func[block].insts.retain(|inst| self.dead_stores.binary_search(inst).is_err());
        }
    }
}

impl Walk<'_> {
    pub(super) fn load(&mut self, head: Head, address: Value) -> Value {
        let location = self.aliasing().location(&head, address);
        if head.memory.is_simple()
            && let Some(value) = self.known_contents(&location, head.ty).or_else(|| self.load_either(head, &location))
        {
            return value;
        }
        let value = self.out.new_value(head.ty);
        let inst = self.out.func.new_inst(head, [value], [address]);
        if !head.memory.is_simple() {
            self.append(inst);
            return value;
        }
        self.out.append(inst);
        self.history.note_read(Spaces::of(head.memory.space), Some(location));
        let writes = self.history.lists[list_of(head.memory.space)].writes.len() as u32;
        self.history.loads.insert(key(&location), Loaded { value, block: self.out.block(), writes });
        value
    }

    fn known_contents(&mut self, location: &Location, ty: Type) -> Option<Value> {
        if let Some(bits) = self.fixed_hidden_argument(location).filter(|_| !ty.is_vector()) {
            return Some(self.out.func.constant(ty, bits));
        }
        if let Some(constant) = self.constant_contents(location, ty) {
            return Some(constant);
        }
        let (value, first) = self.recall(location, ty)?;
        Some(self.out.extract_bits(value, first, ty))
    }

    fn constant_contents(&mut self, location: &Location, ty: Type) -> Option<Value> {
        let (None, Object::Symbol(symbol)) = (location.base, location.object) else { return None };
        let data = &self.context.symbols[symbol];
        let SymbolKind::Global(global) = &data.kind else { return None };
        let start = u64::try_from(location.offset).ok().filter(|_| global.is_constant && data.is_final())?;
        let end = start + u64::from(location.bytes);
        let contents =
            global.contents.as_ref().filter(|_| end <= global.bytes && ty.scalar_bits().is_multiple_of(8))?;

        let first_pointer = global.pointers.partition_point(|pointer| pointer.0 + 8 <= start);
        if let Some(&(offset, pointee, addend)) = global.pointers.get(first_pointer).filter(|pointer| pointer.0 < end) {
            return (offset == start && ty == Type::I64).then_some(self.out.func.address(
                ty,
                pointee,
                addend.try_into().ok()?,
            ));
        }
        self.out.constant_from(ty, |_, first, bits| {
            let byte = |index: u32| contents.get(start as usize + (first / 8 + index) as usize).copied().unwrap_or(0);
            Some((0..bits / 8).rev().fold(0, |all, index| all << 8 | u64::from(byte(index))))
        })
    }

    /// A value that has the contents of a location, and the bit at which they start.
    fn recall(&self, location: &Location, ty: Type) -> Option<(Value, u32)> {
        let aliasing = self.aliasing();
        let func = &*self.out.func;
        let dominance = &self.out.dominance;
        let has_bits = |value: Value, first: u32| {
            func.ty(value) == ty
                || (ty.scalar_bits() | func.ty(value).scalar_bits()).is_multiple_of(8)
                    && first + ty.bits() <= func.ty(value).bits()
        };
        let loaded = self
            .history
            .loads
            .get(&key(location))
            .filter(|it| dominance.dominates_current(it.block) && has_bits(it.value, 0));
        let writes = &self.history.lists[list_of(location.memory.space)].writes;
        let since =
            if location.memory.is_invariant() { &[] } else { &writes[loaded.map_or(0, |it| it.writes as usize)..] };

        for write in since.iter().rev().take(MOST_COMPARED) {
            let written = write.location.as_ref()?;
            if aliasing.may_alias(location, written) {
                let data = func.arg(write.store.filter(|_| dominance.dominates_current(write.block))?, 1);
                let first = 8 * written.place_of(location).filter(|_| written.memory.space == location.memory.space)?;
                return has_bits(data, first).then_some((data, first));
            }
        }
        loaded.filter(|_| since.len() <= MOST_COMPARED).map(|it| (it.value, 0))
    }

    /// A load through a choice of two pointers as a choice of two values, which keeps allocas from escaping.
    fn load_either(&mut self, head: Head, location: &Location) -> Option<Value> {
        let select = self.out.func.def_if(location.base?, Opcode::G_SELECT)?;
        let [condition, then, otherwise] = [0, 1, 2].map(|index| self.out.func.arg(select, index));
        let mut addresses = [then, otherwise];
        for address in &mut addresses {
            *address = self.out.pointer_plus(*address, location.offset);
            let own = self.aliasing().location(&head, *address);
            if self.aliasing().always_readable(&own).is_none() && self.recall(&own, head.ty).is_none() {
                return None;
            }
        }
        // The pointer that is not chosen need not be aligned, or of that type.
        let [then, otherwise] = addresses.map(|address| {
            let own = self.aliasing().location(&head, address);
            let memory = gcn_mir::Memory::plain(head.memory.space, self.aliasing().always_readable(&own).unwrap_or(0));
            self.known_contents(&own, head.ty).unwrap_or_else(|| self.load(Head { memory, ..head }, address))
        });
        Some(self.out.build(Opcode::G_SELECT, head.ty, &[condition, then, otherwise]))
    }

    pub(super) fn store(&mut self, head: Head, address: Value, data: Value) {
        let inst = self.out.func.new_inst::<Value, _>(head, [], [address, data]);
        if !head.memory.is_simple() {
            return self.append(inst);
        }
        // What is there is as good as an undefined value.
        if self.out.func.is_undef(data) {
            return;
        }
        let location = self.aliasing().location(&head, address);
        self.history.dead_stores.extend(self.overwritten(&location));
        self.out.append(inst);
        self.history.note_write(Spaces::of(head.memory.space), Some(location), Some(inst), self.out.block());
    }

    /// The last store of this block that lies within a location, if nothing may have read it.
    fn overwritten(&self, location: &Location) -> Option<Inst> {
        let list = &self.history.lists[list_of(location.memory.space)];
        let recent = list.writes.iter().rev().take(MOST_COMPARED);
        let mut in_block = recent
            .take_while(|write| write.block == self.out.block())
            .map_while(|write| Some((write, write.location?)));
        let (write, earlier) = in_block.find(|(_, earlier)| location.place_of(earlier).is_some())?;
        let reads = &list.reads[write.reads as usize..];
        let is_apart = |read: &Option<Location>| read.is_some_and(|read| !self.aliasing().may_alias(&earlier, &read));
        write.store.filter(|_| {
            earlier.memory.space == location.memory.space && reads.len() <= MOST_COMPARED && reads.iter().all(is_apart)
        })
    }
}
