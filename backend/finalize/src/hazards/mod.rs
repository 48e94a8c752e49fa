//! Keeps apart the instructions that the hardware does not.
//!
//! Requires the final order of instructions, waits included. Afterwards no path breaks a rule of `defs/hazards/`.
//! Hazards that are still open flow forward to a fixed point, and each fix stands as late as it can.

mod fixed;
mod gathers;
mod graphics;
mod overtaking;
mod pairs;
mod replay;
mod scalars;
mod shifts;

use gcn_isa::hazards::{AluWrites, Clocks, Groups, Rules, Special, figures};
use gcn_isa::{Feature, Flags, Opcode, Reg, Target};
use gcn_mir::{Block, Function, Graph, Head, Inst, Operand};

use self::overtaking::Underway;
use self::pairs::{OpenPairs, PairRules};
use self::replay::{Run, Unit};
use self::scalars::ScalarWrites;
pub(crate) use self::shifts::move_shift_amounts;
use crate::flow::{self, Changes, State};
use crate::machine::{Packet, immediate, packets, registers, with_immediate};

/// More instructions than the longest hazard lasts for.
const TAIL: usize = 40;

/// Inserts the wait states and other fixes that a function needs.
pub fn fix_hazards(func: &mut Function, target: Target) {
    gathers::cover_results(func, target);
    fixed::add_fixed_repairs(func, target);
    let is_shader = func.attributes.shader.is_some();
    if is_shader {
        graphics::add_repairs(func, target);
    }
    follow_rules(func, target);
    if is_shader {
        graphics::fall_into_epilog(func, target);
    }
}

fn follow_rules(func: &mut Function, target: Target) {
    let rules = Rules::new(target);
    if rules.is_empty() {
        return;
    }
    let has = |special: Special| special.exists_on(target);
    let mut walk = Walk {
        func,
        target,
        pairs: PairRules::new(func, target, rules),
        run: has(Special::Replay).then(Run::default),
        has_stale_vccz: has(Special::StaleVccz),
        has_mask_overwrite: has(Special::MaskOverwrite),
        has_scalar_forwarding: has(Special::ScalarForwarding),
        has_overtaking: Special::OVERTAKING.into_iter().any(has),
    };
    let mut at_entry = Open::default();
    if walk.has_scalar_forwarding && !func.attributes.is_kernel {
        at_entry.scalars.assume_all_read();
    }
    let mut known = walk.open_at_back_edges();
    known.push((Block::ENTRY, at_entry));
    let changes = flow::solve(func, known, |block, open, changes| walk.visit(&func[block].insts, open, changes));
    changes.apply(func, |func, repair, source, out| repair.append(func, target, source, out));
}

/// Something that is inserted.
#[derive(Clone, Copy)]
enum Repair {
    WaitStates(u8),
    Await(AluWrites),
    /// A wait for `vscnt` to be zero.
    AwaitStores,
    /// A wait for all that the ALUs do.
    AwaitAlus,
    VectorNops(u8),
    /// A move to the null register.
    ScalarNop,
    /// Moves a register to itself.
    SelfMove(Opcode, Reg),
}

impl Repair {
    fn append(self, func: &mut Function, target: Target, source: u32, out: &mut Vec<Inst>) {
        match self {
            Self::WaitStates(count) => {
                for left in (1..=u32::from(count)).rev().step_by(figures::LONGEST_NOP as usize) {
                    out.push(with_immediate(func, Opcode::S_NOP, left.min(figures::LONGEST_NOP) - 1, source));
                }
            }
            Self::Await(writes) => {
                out.push(with_immediate(func, Opcode::S_WAITCNT_DEPCTR, writes.immediate(target), source));
            }
            Self::AwaitStores => out.push(with_immediate(func, Opcode::S_WAITCNT_VSCNT, 0, source)),
            Self::ScalarNop => {
                out.push(func.new_inst(Head::new(Opcode::S_MOV_B32, source), [Reg::NULL], [Operand::imm(0)]));
            }
            Self::AwaitAlus => out.push(with_immediate(func, Opcode::S_WAITCNT_DEPCTR, 0, source)),
            Self::VectorNops(count) => {
                out.extend((0..count).map(|_| func.new_bare_inst(Head::new(Opcode::V_NOP, source))))
            }
            Self::SelfMove(opcode, reg) => out.push(func.new_inst(Head::new(opcode, source), [reg], [reg])),
        }
    }

    fn ticks(self, target: Target) -> Clocks {
        match self {
            Self::WaitStates(count) => Clocks::wait_states(count),
            Self::Await(_) | Self::AwaitAlus | Self::AwaitStores | Self::ScalarNop => Clocks::wait_states(1),
            Self::VectorNops(count) => Clocks(target.role(Opcode::V_NOP).ticks.0.map(|ticks| ticks * count)),
            Self::SelfMove(opcode, _) => target.role(opcode).ticks,
        }
    }
}

/// The hazards that may be open at a point.
#[derive(Clone, PartialEq, Default)]
struct Open {
    pairs: OpenPairs,
    scalars: ScalarWrites,
    underway: Underway,
    /// The unit of the memory instruction that a block falls through from.
    run: Option<Unit>,
}

impl State for Open {
    fn join(&mut self, other: &Self) -> bool {
        let has_run = self.run.is_none() && other.run.is_some();
        self.run = self.run.or(other.run);
        has_run
            | self.pairs.join(&other.pairs)
            | self.scalars.join(&other.scalars)
            | self.underway.join(&other.underway)
    }
}

struct Walk<'a> {
    func: &'a Function,
    target: Target,
    pairs: PairRules<'a>,
    run: Option<Run>,
    has_stale_vccz: bool,
    has_mask_overwrite: bool,
    has_scalar_forwarding: bool,
    has_overtaking: bool,
}

impl Walk<'_> {
    /// What the last instructions of each loop leave open for its first block, if that is long. Hazards are short, so
    /// this is nearly always all, and saves the block a second visit.
    fn open_at_back_edges(&mut self) -> Vec<(Block, Open)> {
        let func = self.func;
        let mut known = Vec::new();
        for block in func.blocks() {
            let is_long_header = |&&succ: &&Block| succ <= block && func[succ].insts.len() > 2 * TAIL;
            for &header in func.edges(Graph::Wave, block).succs.iter().filter(is_long_header) {
                let insts = &func[block].insts;
                let mut open = Open::default();
                self.visit(&insts[insts.len().saturating_sub(TAIL)..], &mut open, &mut Changes::default());
                known.push((header, open));
            }
        }
        known
    }

    fn visit(&mut self, insts: &[Inst], open: &mut Open, changes: &mut Changes<Repair>) {
        let func = self.func;
        let target = self.target;
        if let Some(run) = &mut self.run {
            run.resume(open.run);
        }
        // What the last instruction needs behind it.
        let mut owed = AluWrites::empty();
        // The same for all instructions since an SGPR was last read. LLVM would merge those waits into the last one.
        let mut recent = AluWrites::empty();
        // What is open at the branches that more instructions follow. Those do not run if the branch is taken.
        let mut at_branches: Option<Open> = None;
        for packet in packets(func, insts) {
            let opcode = func.opcode(packet.insts[0]);
            let role = target.role(opcode);
            if self.has_stale_vccz
                && role.groups.contains(Groups::BRANCHES_ON_VCC)
                && (target.has(Feature::ScalarLoadVcczBug) || !self.is_vccz_fresh(insts, packet))
            {
                self.insert(Repair::SelfMove(Opcode::S_MOV_B64, Reg::VCC), packet.position, open, changes);
            }

            if self.has_overtaking {
                for repair in open.underway.issue(func, target, packet.insts[0]).into_iter().flatten() {
                    self.insert(repair, packet.position, open, changes);
                }
            }

            let is_ignored = self.pairs.ignores(&open.pairs, packet);
            let mut needs = if is_ignored { Default::default() } else { self.pairs.needs(&open.pairs, packet) };
            if role.groups.contains(Groups::LEAVES) {
                self.pairs.close_all(&open.pairs, &mut needs);
            }
            needs.writes |= std::mem::take(&mut owed);
            if self.has_scalar_forwarding {
                needs.writes |= open.scalars.needed_before(func, packet);
            }
            if let Some(run) = &mut self.run
                && run.is_broken_for(func, packet.insts[0], needs.wait_states != 0)
            {
                needs.wait_states = needs.wait_states.max(1);
            }
            if !needs.is_nothing() {
                for repair in needs.repairs() {
                    self.insert(repair, packet.position, open, changes);
                }
            }

            let mut ticks = role.ticks;
            match opcode {
                Opcode::S_NOP => ticks.0[0] += (immediate(func, packet.insts[0]) % figures::LONGEST_NOP) as u8,
                Opcode::S_WAITCNT_DEPCTR => {
                    self.record_wait(AluWrites::awaited_by(target, immediate(func, packet.insts[0])), open);
                }
                _ => {}
            }
            if !is_ignored {
                self.pairs.issue(&mut open.pairs, packet, ticks);
            }
            if self.has_scalar_forwarding {
                open.scalars.issue(func, packet, role.groups);
            } else if self.has_mask_overwrite {
                owed = open.scalars.needed_after(func, packet.insts[0]);
                recent = if scalars::reads_sgpr(func, packet.insts[0]) { owed } else { recent | owed };
                owed = if owed.is_empty() { owed } else { recent };
            }
            if opcode.flags().contains(Flags::BRANCH) && packet.position + 1 < insts.len() {
                at_branches.get_or_insert_default().join(open);
            }
        }
        if !owed.is_empty() {
            self.insert(Repair::Await(owed), insts.len(), open, changes);
        }
        if let Some(at_branches) = at_branches {
            open.join(&at_branches);
        }
        open.run = self.run.as_ref().and_then(Run::unit);
    }

    fn insert(&self, repair: Repair, position: usize, open: &mut Open, changes: &mut Changes<Repair>) {
        changes.insert(position, repair);
        open.pairs.tick(repair.ticks(self.target));
        if let Repair::Await(writes) = repair {
            self.record_wait(writes, open);
        }
    }

    fn record_wait(&self, writes: AluWrites, open: &mut Open) {
        open.scalars.record_wait(writes);
        if writes.contains(AluWrites::VA_VDST) {
            self.pairs.end_vector_writes(&mut open.pairs);
        }
    }

    /// Whether the last write of VCC before a branch is in the same block and to all of it.
    fn is_vccz_fresh(&self, insts: &[Inst], branch: Packet<'_>) -> bool {
        let results = insts[..branch.position].iter().rev().map(|&inst| self.func.defs(inst));
        results.flat_map(registers).find(|reg| reg.overlaps(Reg::VCC)) == Some(Reg::VCC)
    }
}

/// The register of an operand, if it has one.
#[inline]
fn register_at(operands: &[Operand], index: usize) -> Option<Reg> {
    operands.get(index)?.as_reg().map(Reg::whole)
}
