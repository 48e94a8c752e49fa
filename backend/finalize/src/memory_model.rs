//! Gives fences and atomic, volatile and nontemporal accesses their waits, cache operations and cache bits.
//!
//! Requires machine instructions. Afterwards there is no `FENCE`. The waits are `DRAIN` pseudo-instructions, which
//! [`insert_waits`](crate::insert_waits) drops where nothing can be pending. What is needed when is in
//! `defs/hazards/memory-model.td`.

use gcn_isa::memory_model::{Occasions, Reach, Step};
use gcn_isa::{Counter, Feature, Flags, Modifier, Opcode, Target};
use gcn_mir::{Function, Head, Inst, Memory, MemoryFlags, Operand, Ordering, Scope};
use smallvec::SmallVec;

use crate::waits::{Drain, counters_of};

/// Lowers every fence and ordered access of a function.
pub fn lower_memory_model(func: &mut Function, target: Target) {
    let mut insts = Vec::new();
    for block in func.blocks() {
        if !func[block].insts.iter().any(|&inst| is_affected(&func[inst])) {
            continue;
        }
        for place in 0..func[block].insts.len() {
            let inst = func[block].insts[place];
            if is_affected(&func[inst]) {
                Lowering::new(func, target, inst, &mut insts).lower();
            } else {
                insts.push(inst);
            }
        }
        func.put_insts(block, &mut insts);
    }
}

#[inline]
fn is_affected(head: &Head) -> bool {
    let Memory { ordering, flags, .. } = head.memory;
    let is_marked =
        ordering > Ordering::Unordered || flags.intersects(MemoryFlags::VOLATILE | MemoryFlags::NONTEMPORAL);
    head.opcode == Opcode::FENCE || is_marked && head.opcode.flags().intersects(Flags::VMEM | Flags::LDS)
}

/// The lowering of one instruction.
struct Lowering<'a> {
    func: &'a mut Function,
    target: Target,
    inst: Inst,
    out: &'a mut Vec<Inst>,
    /// Whether other accesses to global memory and to LDS are ordered against it.
    orders_global: bool,
    orders_local: bool,
    /// Waits that must come before the next instruction.
    pending: Drain,
}

impl<'a> Lowering<'a> {
    fn new(func: &'a mut Function, target: Target, inst: Inst, out: &'a mut Vec<Inst>) -> Self {
        let Head { opcode, memory, .. } = func[inst];
        let is_alone = memory.flags.contains(MemoryFlags::ONE_SPACE);
        let is_lds = opcode.flags().contains(Flags::LDS);
        let orders_global = !(memory.flags.contains(MemoryFlags::SKIPS_GLOBAL) || is_alone && is_lds);
        // All waves see the accesses to LDS in one order, so those wait only to be ordered with global memory.
        let orders_local = !(is_alone || memory.flags.contains(MemoryFlags::SKIPS_LOCAL));
        Self { func, target, inst, out, orders_global, orders_local, pending: Drain::default() }
    }

    fn lower(mut self) {
        let Head { opcode, memory, .. } = self.func[self.inst];
        let flags = opcode.flags();
        let reach = self.reach();
        let is_fence = opcode == Opcode::FENCE;
        let loads = flags.contains(Flags::MAY_LOAD);
        let stores = flags.contains(Flags::MAY_STORE);
        let is_both = memory.ordering >= Ordering::AcquireRelease;
        let releases = stores && (is_both || memory.ordering == Ordering::Release);
        let acquires = loads && (is_both || memory.ordering == Ordering::Acquire);

        let mut before = Occasions::empty();
        before.set(Occasions::RELEASE, releases);
        before.set(Occasions::ORDERED_LOAD, !stores && memory.ordering == Ordering::SequentiallyConsistent);
        let mut on = if is_fence { Occasions::empty() } else { kind_of_access(flags, memory) };
        on.set(Occasions::ACQUIRE, acquires);

        // A program waits for its asynchronous copies itself.
        let images = [Counter::Sample, Counter::Bvh].into_iter().filter(|_| !self.target.has(Feature::ReplayCounter));
        let global: Drain = [Counter::Vm, Counter::Vs].into_iter().chain(images).collect();
        let local: Drain = self.target.counters(Opcode::DS_LOAD_B32, true).iter().collect();
        self.follow(before, reach, global, local | Drain::LOADS_TO_LDS);
        if is_fence {
            self.follow(on, reach, global, local);
        } else {
            self.issue_access(on, reach);
            let own: Drain = counters_of(self.func, self.inst, self.target).iter().collect();
            self.follow(on, reach, own & global, own & local);
        }
        self.flush();
    }

    /// With whom the instruction synchronizes. Empty if only with its own wave.
    fn reach(&self) -> Reach {
        let Head { opcode, memory, .. } = self.func[self.inst];
        let target = self.target;
        let widest = match opcode.flags() {
            _ if memory.ordering <= Ordering::Unordered => return Reach::WHOLE_SYSTEM,
            flags if flags.contains(Flags::LDS) => Scope::Workgroup,
            flags if flags.contains(Flags::SCRATCH) || memory.space == gcn_mir::Space::Private => Scope::SingleThread,
            _ => Scope::System,
        };
        let is_spread = target.has(Feature::TgSplit)
            || target.has(Feature::Rdna) && !target.has(Feature::CuMode) && !target.has(Feature::OneCachePerGroup);
        match memory.scope.min(widest) {
            Scope::SingleThread | Scope::Wavefront => Reach::empty(),
            Scope::Workgroup if is_spread => Reach::SEVERAL_UNITS,
            Scope::Workgroup => Reach::ONE_UNIT,
            Scope::Agent => Reach::WHOLE_AGENT,
            Scope::System => Reach::WHOLE_SYSTEM,
        }
    }

    /// Appends the waits and cache operations of some occasions, given what waiting for each kind of memory means.
    fn follow(&mut self, occasions: Occasions, reach: Reach, global: Drain, local: Drain) {
        for step in self.target.ordering_steps(occasions, reach) {
            match step {
                Step::AwaitGlobal if self.orders_global => self.pending = self.pending | global,
                Step::AwaitLoads if self.orders_global => {
                    self.pending = self.pending | [Counter::Vm].into_iter().collect()
                }
                Step::AwaitLocal if self.orders_local => self.pending = self.pending | local,
                Step::CacheOperation(opcode, modifiers) if self.orders_global => {
                    self.flush();
                    let absent = opcode.operands().iter().map(|_| Operand::Off);
                    let modifiers = modifiers.iter().map(|&(modifier, value)| Operand::Modifier(modifier, value));
                    let head = Head::new(opcode, self.func[self.inst].source);
                    self.out.push(self.func.new_inst(head, None::<Operand>, absent.chain(modifiers)));
                }
                _ => {}
            }
        }
    }

    /// Appends the access itself, with its cache bits.
    fn issue_access(&mut self, occasions: Occasions, reach: Reach) {
        if self.func.opcode(self.inst).flags().contains(Flags::VMEM) {
            let mut uses: SmallVec<[Operand; 12]> = self.func.uses(self.inst).into();
            for step in self.target.ordering_steps(occasions, reach) {
                if let Step::CacheBit(modifier, value) = step {
                    uses.retain(|operand| !matches!(*operand, Operand::Modifier(other, _) if other == modifier));
                    uses.push(Operand::Modifier(modifier, value));
                }
            }
            self.func.set_uses(self.inst, uses);
        }
        self.flush();
        self.out.push(self.inst);
    }

    fn flush(&mut self) {
        if self.pending != Drain::default() {
            let source = self.func[self.inst].source;
            self.out.push(std::mem::take(&mut self.pending).instruction(self.func, source));
        }
    }
}

/// The occasion that decides an access's cache bits.
fn kind_of_access(flags: Flags, memory: Memory) -> Occasions {
    let (load, store) = if memory.ordering > Ordering::Unordered {
        (Occasions::ATOMIC_LOAD, Occasions::ATOMIC_STORE)
    } else if memory.flags.contains(MemoryFlags::VOLATILE) {
        (Occasions::VOLATILE_LOAD, Occasions::VOLATILE_STORE)
    } else {
        (Occasions::NONTEMPORAL_LOAD, Occasions::NONTEMPORAL_STORE)
    };
    match flags {
        _ if flags.contains(Flags::ATOMIC) && memory.ordering > Ordering::Unordered => Occasions::ATOMIC_UPDATE,
        _ if flags.contains(Flags::ATOMIC) => Occasions::empty(),
        _ if flags.contains(Flags::MAY_LOAD) => load,
        _ => store,
    }
}

/// Whether an instruction is a store that other agents see at once, as volatile and system-scope ones are.
pub(crate) fn is_system_store(func: &Function, inst: Inst, target: Target) -> bool {
    let is_store =
        func.opcode(inst).flags() & (Flags::MAY_LOAD | Flags::MAY_STORE | Flags::SIDE_EFFECTS) == Flags::MAY_STORE;
    let scope = func.modifier(inst, Modifier::Scope).map(|value| Step::CacheBit(Modifier::Scope, value));
    is_store
        && scope.is_some_and(|scope| {
            target.ordering_steps(Occasions::ATOMIC_STORE, Reach::WHOLE_SYSTEM).any(|step| step == scope)
        })
}
