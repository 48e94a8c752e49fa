//! Keeps a location that a loop stores to on every turn in a register, and stores it once, when the loop ends.
//!
//! The accesses in the loop go to a new alloca, which the next [walk](crate::rebuild) promotes.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Block, Function, Head, Inst, Memory, Result, Space, Symbols, Value, ValueDef};
use gcn_simplify::cfg::{edges, order_loops};
use gcn_simplify::{Accesses, Aliasing, Loops, Spaces};

/// The most words that one loop keeps, and the most exits that it may have.
const MOST_WORDS: u32 = 32;
const MOST_EXITS: usize = 4;

/// A location, and all of a loop's accesses to it. The first is a store that every turn makes.
struct Promotion {
    header: Block,
    accesses: Vec<Inst>,
}

/// Promotes what it can in the innermost loops, and says whether there was any.
pub fn promote_in_loops(func: &mut Function, loops: &Loops, symbols: &Symbols) -> Result<bool> {
    let promotions = find(Aliasing { func, symbols }, loops);
    for group in promotions.chunk_by(|a, b| a.header == b.header) {
        let header = group[0].header;
        let landings: Vec<Block> = exits(func, loops, header)
            .into_iter()
            .map(|(from, slot)| {
                let to = func[from].lanes.succs[slot];
                let place = func[to].lanes.preds.iter().position(|&pred| pred == from).expect("edges have two ends");
                edges::split(func, from, slot, place)
            })
            .collect();
        for promotion in group {
            apply(func, promotion, &landings);
        }
    }
    if !promotions.is_empty() {
        order_loops(func)?;
    }
    Ok(!promotions.is_empty())
}

fn exits(func: &Function, loops: &Loops, header: Block) -> Vec<(Block, usize)> {
    let leaving = |from: Block| {
        let succs = func[from].lanes.succs.iter().enumerate();
        succs.filter(move |(_, to)| !loops.contains(header, **to)).map(move |(slot, _)| (from, slot))
    };
    loops.blocks(header).flat_map(leaving).collect()
}

fn find(aliasing: Aliasing<'_>, loops: &Loops) -> Vec<Promotion> {
    let func = aliasing.func;
    let mut promotions = Vec::new();
    let is_innermost = |&header: &Block| loops.members(header).all(|block| loops.of(block) == Some(header));
    let is_store = |&inst: &Inst| func.opcode(inst) == Opcode::G_STORE && func[inst].memory.is_simple();
    let has_store = |&header: &Block| loops.blocks(header).any(|block| func[block].insts.iter().any(is_store));
    let candidates: Vec<Block> = loops.headers().iter().copied().filter(is_innermost).filter(has_store).collect();
    if candidates.is_empty() {
        return promotions;
    }

    let homes = func.blocks_of_insts();
    let is_unavoidable = loops.unavoidable_blocks(func);
    let all = Accesses::new(aliasing, loops, |head| Spaces::read_by(head) | Spaces::written_by(head));
    for header in candidates {
        let has_plain_exits = loops.blocks(header).all(|block| !func[block].lanes.succs.is_empty())
            && loops.ends(func, header).is_some()
            && (1..=MOST_EXITS).contains(&exits(func, loops, header).len());
        // After a lifetime has ended, the memory may be another alloca's.
        let ends_lifetime = |&inst: &Inst| func.opcode(inst) == Opcode::G_LIFETIME_END;
        let has_lifetimes = loops.blocks(header).any(|block| func[block].insts.iter().any(ends_lifetime));
        let first = promotions.len();
        let mut words = 0;
        let blocks = loops.blocks(header).filter(|&block| has_plain_exits && is_unavoidable[block]);
        for store in blocks.flat_map(|block| func[block].insts.iter().copied().filter(is_store)) {
            let location = aliasing.location(&func[store], func.arg(store, 0));
            let is_invariant = location.base.and_then(|base| func.def_inst(base)).is_none_or(|def| homes[def] < header);
            let is_taken = || promotions[first..].iter().any(|it: &Promotion| it.accesses.contains(&store));
            let may_have_ended = has_lifetimes && location.memory.space.may_overlap(Space::Private);
            if !is_invariant || may_have_ended || words + location.bytes.div_ceil(4) > MOST_WORDS || is_taken() {
                continue;
            }
            let mut accesses = vec![store];
            let is_all = all.all_that_alias(aliasing, (header, loops.last(header)), &location, |access| {
                if !accesses.contains(&access.inst) {
                    accesses.push(access.inst);
                }
                let head = &func[access.inst];
                matches!(head.opcode, Opcode::G_LOAD | Opcode::G_STORE)
                    && head.memory.is_simple()
                    && (head.ty, head.memory.space) == (func[store].ty, location.memory.space)
                    && access.location.is_some_and(|other| location.place_of(&other) == Some(0))
            });
            if is_all && func[store].ty.scalar_bits().is_multiple_of(8) {
                words += location.bytes.div_ceil(4);
                promotions.push(Promotion { header, accesses });
            }
        }
    }
    promotions
}

fn apply(func: &mut Function, promotion: &Promotion, landings: &[Block]) {
    let store = promotion.accesses[0];
    let Head { ty, source, .. } = func[store];
    let preheader = func[promotion.header].lanes.preds[0];
    let memory = promotion.accesses.iter().fold(func[store].memory, |all, &inst| all.joined_with(func[inst].memory));
    let private = Memory::plain(Space::Private, memory.align_log2);
    let head = |opcode, ty, memory| Head { memory, ..Head::new(opcode, source).typed(ty) };

    let slot = func.new_value(Type::I32);
    let bytes = func.constant(Type::I32, (ty.bits() / 8).into());
    let alloca = func.new_inst(head(Opcode::G_ALLOCA, Type::I32, private), [slot], [bytes]);
    func[Block::ENTRY].insts.insert(0, alloca);

    // Its constant term may have stayed in the loop.
    let mut address = func.arg(store, 0);
    if let (Some(term), ValueDef::Inst(sum)) = (func.constant_term(address), func.def(address)) {
        address = func.new_value(func.ty(address));
        let copy = func.new_inst(func[sum], [address], [term.base, func.arg(sum, 1)]);
        func.insert_at_end(preheader, copy);
    }
    let mut copy = |block: Block, from: (Value, Memory), to: (Value, Memory)| {
        let data = func.new_value(ty);
        let load = func.new_inst(head(Opcode::G_LOAD, ty, from.1), [data], [from.0]);
        let store = func.new_inst::<Value, _>(head(Opcode::G_STORE, ty, to.1), [], [to.0, data]);
        func.insert_at_end(block, load);
        func.insert_at_end(block, store);
    };
    copy(preheader, (address, memory), (slot, private));
    for &landing in landings {
        copy(landing, (slot, private), (address, memory));
    }
    for &access in &promotion.accesses {
        func[access].memory = private;
        func.replace_arg(access, 0, slot);
    }
}
