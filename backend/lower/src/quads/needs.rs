//! How far into a shader helper lanes must come, and what they must skip on the way.

use gcn_isa::{Flags, Opcode as O};
use gcn_mir::{Block, BlockList, Edges, Function, Inst, Rows, Space, Stage, Table};

pub struct Needs {
    /// The blocks from whose start an operation that needs helpers can be reached.
    leads_to_need: Table<Block, bool>,
    /// Those from whose end one can.
    has_helpers_at_end: Table<Block, bool>,
    follows_demotion: Table<Block, bool>,
    is_exact: Table<Inst, bool>,
}

/// Whether a shader has helper lanes for the sake of an operation. Only pixels come in quads by themselves.
pub fn asks_for_quads(func: &Function, inst: Inst) -> bool {
    let shader = func.attributes.shader.unwrap_or_default();
    match func.opcode(inst) {
        O::G_WQM => true,
        _ if shader.stage != Stage::Pixel => false,
        O::G_RETURN => shader.returns_whole_quads && !func.uses(inst).is_empty(),
        opcode => opcode == O::G_STRICT_WQM || opcode.flags().contains(Flags::NEEDS_QUADS),
    }
}

/// Whether it takes helpers in, if the shader has any. As in LLVM, they are not inactive for `set.inactive`.
fn needs_helpers(func: &Function, inst: Inst) -> bool {
    asks_for_quads(func, inst) || matches!(func.opcode(inst), O::G_SOFTWQM | O::G_SET_INACTIVE)
}

impl Needs {
    pub fn new(func: &Function) -> Self {
        let has_quads = func.all_insts().any(|inst| asks_for_quads(func, inst));
        let leads_to_need = reached(func, |inst| has_quads && needs_helpers(func, inst), |edges| &edges.preds);
        let has_helpers_at_end = |block: Block| {
            func[block].lanes.succs.iter().any(|&succ| leads_to_need[succ])
                || asks_for_quads(func, func.terminator(block))
        };
        Self {
            has_helpers_at_end: func.blocks().map(has_helpers_at_end).collect(),
            follows_demotion: reached(func, |inst| func.opcode(inst) == O::G_WQM_DEMOTE, |edges| &edges.succs),
            is_exact: find_exact(func),
            leads_to_need,
        }
    }

    pub fn has_quads(&self) -> bool {
        self.leads_to_need[Block::ENTRY]
    }

    pub fn has_helpers_at_end(&self, block: Block) -> bool {
        self.has_helpers_at_end[block]
    }

    /// How many instructions of a block's body helpers take part in.
    pub fn helped_count(&self, func: &Function, block: Block, body: &[Inst]) -> usize {
        if self.has_helpers_at_end[block] {
            return body.len();
        }
        body.iter().rposition(|&inst| needs_helpers(func, inst)).map_or(0, |last| last + 1)
    }

    /// Whether lanes may have become helpers on the way to a block.
    pub fn follows_demotion(&self, block: Block) -> bool {
        self.follows_demotion[block]
    }

    /// Whether helpers must skip an instruction.
    pub fn is_exact(&self, inst: Inst) -> bool {
        self.is_exact[inst]
    }
}

/// The blocks that have a wanted instruction, and those that `next` leads to from them.
fn reached(func: &Function, is_wanted: impl Fn(Inst) -> bool, next: fn(&Edges) -> &BlockList) -> Table<Block, bool> {
    let mut is_reached = func.block_table(false);
    let mut pending: Vec<Block> =
        func.blocks().filter(|&block| func[block].insts.iter().any(|&inst| is_wanted(inst))).collect();
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut is_reached[block], true) {
            pending.extend(next(&func[block].lanes));
        }
    }
    is_reached
}

/// Exports, stores and atomics, and each load that depends on an atomic's result: a helper's address would be garbage.
fn find_exact(func: &Function) -> Table<Inst, bool> {
    let accesses = |inst: Inst, kind: Flags| {
        let head = &func[inst];
        head.opcode.flags() & (kind | Flags::CONVERGENT | Flags::NEEDS_QUADS) == kind
            && head.opcode != O::G_FENCE
            && head.memory.space != Space::Private
    };
    let is_seen = |inst| accesses(inst, Flags::MAY_STORE) || func.opcode(inst).flags().contains(Flags::EXPORT);
    let uses: Vec<(u32, Inst)> =
        func.all_insts().flat_map(|inst| func.args(inst).map(move |value| (value.as_u32(), inst))).collect();
    let users = Rows::new(func.value_count(), uses.iter().copied());

    let mut is_exact = func.inst_table(false);
    let mut is_tainted = func.inst_table(false);
    let mut pending = func.find_insts(is_seen);
    while let Some(inst) = pending.pop() {
        if !std::mem::replace(&mut is_tainted[inst], true) {
            is_exact[inst] = is_seen(inst) || accesses(inst, Flags::MAY_LOAD);
            pending.extend(func.results(inst).flat_map(|result| users.row(result.index())));
        }
    }
    is_exact
}
