//! Merges loads, and stores, of neighbouring bytes, halves or words into wider ones.
//!
//! Accesses merge within a block, if they have the same base and differ in a constant offset. A merged load stands
//! where its first part did, and a merged store where its last did. Nothing that may conflict lies in between.

use gcn_isa::{Flags, Opcode, Operator, Target, Type};
use gcn_mir::{Block, Function, Head, Inst, InstFlags, Memory, MemoryFlags, Ordering, Space, Value};
use smallvec::SmallVec;

/// The most words of a merged access, unless it may become a scalar load.
const MOST_WORDS: u32 = 4;
const MOST_SCALAR_WORDS: u32 = 16;
/// The most accesses that wait for a neighbour at one time.
const WINDOW: u32 = 256;

#[derive(Clone, Copy)]
struct Access {
    is_store: bool,
    base: Value,
    offset: i64,
    bytes: u32,
    memory: Memory,
    inst: Inst,
    position: usize,
}

impl Access {
    fn end(&self) -> i64 {
        self.offset + i64::from(self.bytes)
    }

    /// Whether it cannot move past another access, of which only the memory may be known.
    fn conflicts_with(&self, is_store: bool, memory: Memory, other: Option<&Self>) -> bool {
        let is_apart = other
            .is_some_and(|other| other.base == self.base && (other.end() <= self.offset || self.end() <= other.offset));
        let is_unwritten = |it: Memory| it.is_invariant() || it.flags.contains(MemoryFlags::NOT_CLOBBERED);
        let is_unordered = !self.is_store && !is_store || is_unwritten(self.memory) || is_unwritten(memory);
        self.memory.space.may_overlap(memory.space) && !is_apart && !is_unordered
    }
}

/// Merges the accesses of each block.
pub fn merge_accesses(func: &mut Function, target: Target) {
    let mut merger = Merger {
        zero: func.constant(Type::I32, 0),
        window: func.stress.limit("merging window", 2, WINDOW) as usize,
        open: Vec::new(),
        has_open_store: false,
        replacements: Vec::new(),
        func,
        target,
    };
    for block in merger.func.blocks() {
        merger.merge_block(block);
    }
}

struct Merger<'a> {
    func: &'a mut Function,
    target: Target,
    window: usize,
    /// The base of every constant address.
    zero: Value,
    /// Accesses that may still be joined by a later one.
    open: Vec<Access>,
    has_open_store: bool,
    /// For a position in the block, what stands there now. A position may be listed several times, or as empty.
    replacements: Vec<(usize, Option<Inst>)>,
}

impl Merger<'_> {
    fn merge_block(&mut self, block: Block) {
        let insts = std::mem::take(&mut self.func[block].insts);
        for (position, &inst) in insts.iter().enumerate() {
            let Head { opcode, memory, .. } = self.func[inst];
            if !opcode.flags().intersects(Flags::MAY_LOAD | Flags::MAY_STORE) {
                continue;
            }
            let access = self.describe(inst, position);
            let is_store = opcode.flags().contains(Flags::MAY_STORE);
            let is_barrier = memory.ordering != Ordering::NotAtomic || opcode.flags().contains(Flags::SIDE_EFFECTS);
            // A later load would rise above this store, whatever its own offset is.
            let place = |open: &Access| access.as_ref().filter(|_| open.is_store);
            if is_barrier || self.open.len() == self.window {
                self.close(|_| true);
            } else if !memory.is_simple()
                || (is_store || self.has_open_store)
                    && self.open.iter().any(|open| open.conflicts_with(is_store, memory, place(open)))
            {
                let can_rise = |open: &Access| open.memory.flags.contains(MemoryFlags::NOT_CLOBBERED);
                self.close(|open| open.memory.space.may_overlap(memory.space) && !can_rise(open));
            }
            self.has_open_store = is_store || self.has_open_store && !self.open.is_empty();
            self.open.extend(access);
        }
        self.close(|_| true);

        self.replacements.sort_by_key(|replacement| replacement.0);
        let mut replacements = self.replacements.drain(..).peekable();
        if replacements.peek().is_none() {
            self.func[block].insts = insts;
            return;
        }
        self.func[block].insts.reserve(insts.len() + replacements.len());
        for (position, inst) in insts.into_iter().enumerate() {
            let mut is_replaced = false;
            while let Some((_, new)) = replacements.next_if(|next| next.0 == position) {
                self.func[block].insts.extend(new);
                is_replaced = true;
            }
            if !is_replaced {
                self.func[block].insts.push(inst);
            }
        }
    }

    fn describe(&self, inst: Inst, position: usize) -> Option<Access> {
        let func = &*self.func;
        let Head { opcode, ty, mut memory, .. } = func[inst];
        let is_plain = matches!(opcode, Opcode::G_LOAD | Opcode::G_STORE) && memory.is_simple();
        // It takes a permutation to join bytes.
        let can_join = opcode == Opcode::G_LOAD || ty.bits() > 8 || self.target.supports(Opcode::V_PERM_B32);
        let pointer = (is_plain && can_join && memory.space != Space::Flat).then(|| func.arg(inst, 0))?;
        let term = func.constant_term(pointer).and_then(|term| Some((term.base, i32::try_from(term.constant).ok()?)));
        // A sum that no instruction can absorb is the base of its neighbours, if they can absorb anything.
        let reach = &self.target.processor().global_offset;
        let term =
            term.filter(|(_, offset)| memory.space != Space::Global || reach.contains(offset) || *reach.end() == 0);
        let absolute = func.constant_bits(pointer).and_then(|bits| Some((self.zero, i32::try_from(bits).ok()?)));
        let (base, offset) = term.or(absolute.filter(|_| func.ty(pointer) == Type::I32)).unwrap_or((pointer, 0));
        if base == self.zero {
            memory.align_log2 = memory.align_log2.max(offset.trailing_zeros().min(4) as u8);
        }
        Some(Access {
            is_store: opcode == Opcode::G_STORE,
            base,
            offset: offset.into(),
            bytes: ty.bits() / 8,
            memory,
            inst,
            position,
        })
    }

    /// Merges what can be among the open accesses that are chosen, and forgets those.
    fn close(&mut self, is_chosen: impl Fn(&Access) -> bool) {
        if self.open.len() < 2 {
            return self.open.retain(|open| !is_chosen(open));
        }
        let mut closed: SmallVec<[Access; 8]> = self.open.extract_if(.., |open| is_chosen(open)).collect();
        closed.sort_by_key(|access| (access.is_store, access.base, access.offset));
        let mut runs: SmallVec<[&[Access]; 4]> = SmallVec::new();
        let mut rest = &closed[..];
        while let Some(first) = rest.first() {
            let most = match first.memory.space {
                Space::Global => MOST_WORDS,
                _ if first.memory.align_log2 < 2 => 0,
                // The LDS needs its accesses aligned as a whole.
                Space::Local => MOST_WORDS.min(1 << (first.memory.align_log2.min(4) - 2)),
                Space::Constant => MOST_SCALAR_WORDS,
                _ => MOST_WORDS,
            };
            let kind = |it: &Access| (it.is_store, it.base, it.memory.space, it.memory.flags, it.bytes.min(4));
            let continues = |[a, b]: &&[Access; 2]| {
                kind(a) == kind(b) && a.end() == b.offset && b.end() - first.offset <= 4 * i64::from(most)
            };
            let count = 1 + rest.array_windows().take_while(continues).count();
            let per_word = 4 / first.bytes.min(4) as usize;
            let run = rest.split_off(..(count - count % per_word).max(1)).expect("the run is within the list");
            if run.len() > 1 {
                runs.push(run);
            }
        }
        for run in runs {
            self.merge(run);
        }
    }

    fn add(&mut self, position: usize, head: Head, results: &[Value], args: &[Value]) {
        self.replacements.push((position, Some(self.func.new_plain(head, results, args))));
    }

    fn merge(&mut self, run: &[Access]) {
        let first = run[0];
        let total = run.iter().map(|access| access.bytes).sum::<u32>() / 4;
        let positions = run.iter().map(|access| access.position);
        let at =
            if first.is_store { positions.clone().max() } else { positions.clone().min() }.unwrap_or(first.position);
        self.replacements.extend(positions.map(|position| (position, None)));
        let ty = gcn_simplify::tuple(total as usize);
        let memory = run.iter().fold(first.memory, |all, access| all.joined_with(access.memory));
        let head = Head { ty, memory, ..self.func[first.inst] };
        let pointer_type = Type::int(memory.space.pointer_bits());
        let plain = |opcode| Head::new(opcode, head.source);

        let mut address = self.func.arg(first.inst, 0);
        if address != first.base && first.base != self.zero {
            let flags = self.func.def_inst(address).map_or(InstFlags::empty(), |sum| self.func[sum].flags);
            let offset = self.func.constant(pointer_type, first.offset as u64);
            address = self.func.new_value(pointer_type);
            self.add(at, Head { flags, ..plain(Opcode::G_ADD).typed(pointer_type) }, &[address], &[first.base, offset]);
        }
        if first.bytes < 4 {
            return self.merge_narrow(run, at, head, address);
        }
        let whole = self.func.new_value(ty);
        let mut words: SmallVec<[Value; 16]> = SmallVec::new();
        let mut tuples = SmallVec::<[(Value, std::ops::Range<usize>); 4]>::new();
        for access in run {
            let data = if first.is_store { self.func.arg(access.inst, 1) } else { self.func.result(access.inst) };
            match self.func.constant_bits(data) {
                _ if access.bytes == 4 => words.push(data),
                Some(bits) => words.extend([bits, bits >> 32].map(|word| self.func.constant(Type::I32, word))),
                None => {
                    tuples.push((data, words.len()..words.len() + access.bytes as usize / 4));
                    words.extend((0..access.bytes / 4).map(|_| self.func.new_value(Type::I32)));
                }
            }
        }
        if first.is_store {
            for (tuple, range) in tuples {
                self.add(at, plain(Opcode::SPLIT), &words[range], &[tuple]);
            }
            self.add(at, plain(Opcode::COLLECT), &[whole], &words);
            self.add(at, head, &[], &[address, whole]);
        } else {
            self.add(at, head, &[whole], &[address]);
            self.add(at, plain(Opcode::SPLIT), &words, &[whole]);
            for (tuple, range) in tuples {
                self.add(at, plain(Opcode::COLLECT), &[tuple], &words[range]);
            }
        }
    }

    /// Merges bytes or halves. As everywhere, the bits above each are unspecified.
    fn merge_narrow(&mut self, run: &[Access], at: usize, head: Head, address: Value) {
        let groups = run.chunks(4 / run[0].bytes as usize);
        let plain = |opcode| Head::new(opcode, head.source);
        let is_store = run[0].is_store;
        let is_tuple = groups.len() > 1;
        let words: SmallVec<[Value; 4]> = groups
            .clone()
            .map(|group| if is_store { self.pack(group, at) } else { self.func.result(group[0].inst) })
            .collect();
        let whole = if is_tuple { self.func.new_value(head.ty) } else { words[0] };
        if is_store {
            is_tuple.then(|| self.add(at, plain(Opcode::COLLECT), &[whole], &words));
            return self.add(at, head, &[], &[address, whole]);
        }
        self.add(at, head, &[whole], &[address]);
        is_tuple.then(|| self.add(at, plain(Opcode::SPLIT), &words, &[whole]));
        for (group, word) in groups.zip(words) {
            for part in &group[1..] {
                let shift = self.func.constant(Type::I32, 8 * (part.offset - group[0].offset) as u64);
                self.add(
                    part.position,
                    plain(Opcode::G_LSHR).typed(Type::I32),
                    &[self.func.result(part.inst)],
                    &[word, shift],
                );
            }
        }
    }

    /// A value whose lowest bits are the data of one, two or four stores.
    fn pack(&mut self, stores: &[Access], at: usize) -> Value {
        /// The selector of a permutation that has the lowest byte of its first source above that of its second.
        const TWO_BYTES: u64 = 0x0c0c_0400;
        let (low, high) = match stores.split_at(stores.len() / 2) {
            ([], only) => return self.func.arg(only[0].inst, 1),
            (low, high) => (self.pack(low, at), self.pack(high, at)),
        };
        let (opcode, ty, args): (_, _, SmallVec<[Value; 3]>) = match stores.len() as u32 * stores[0].bytes {
            2 => (Opcode::G_PERM, Type::I32, [high, low, self.func.constant(Type::I32, TWO_BYTES)].into()),
            _ => (Opcode::G_PACK, Type::I16, [low, high][..].into()),
        };
        let constants: Option<SmallVec<[u64; 3]>> = args.iter().map(|&arg| self.func.constant_bits(arg)).collect();
        if let Some(bits) = constants.and_then(|constants| Operator { opcode, ty, result: Type::I32 }.fold(&constants))
        {
            return self.func.constant(Type::I32, bits);
        }
        let packed = self.func.new_value(Type::I32);
        self.add(at, Head::new(opcode, self.func[stores[0].inst].source).typed(ty), &[packed], &args);
        packed
    }
}
