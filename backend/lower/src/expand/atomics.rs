//! Atomic operations that no instruction does, or does not do safely on the memory at hand.

use gcn_isa::{Addressing, Feature, MemoryOp, Opcode, Target, Type};
use gcn_mir::{Function, Head, Inst, Memory, MemoryFlags, Ordering, Scope, Space, Value};
use rustc_hash::FxHashSet;

use super::{Expander, Values};

/// Whether selection can take the operation as it is.
pub fn is_native(func: &Function, head: &Head, target: Target) -> bool {
    head.opcode.flags().contains(gcn_isa::Flags::BUFFER)
        || !may_need_private_path(head) && has_instruction(func, head, target, true)
}

/// Takes those additions off a list that have an instruction after all, because nothing reads the old value.
pub fn leave_out_unread(func: &Function, target: Target, chosen: &mut Vec<Inst>) {
    if !target.has(Feature::AtomicAddReturnsNothing) {
        return;
    }
    let may_stay = |inst: Inst| {
        func.opcode(inst).memory_op() == Some(MemoryOp::FAdd) && has_instruction(func, &func[inst], target, false)
    };
    if chosen.iter().any(|&inst| may_stay(inst)) {
        let read: FxHashSet<Value> = func.all_insts().flat_map(|inst| func.args(inst)).collect();
        chosen.retain(|&inst| !may_stay(inst) || read.contains(&func.result(inst)));
    }
}

/// The hardware has no 64-bit atomics on scratch memory, where a flat address may point.
fn may_need_private_path(head: &Head) -> bool {
    head.memory.space == Space::Flat && head.ty.bits() == 64 && !head.memory.flags.contains(MemoryFlags::NOT_PRIVATE)
}

fn has_instruction(func: &Function, head: &Head, target: Target, has_result: bool) -> bool {
    let Memory { space, scope, flags, .. } = head.memory;
    let Some(op) = head.opcode.memory_op().filter(|_| matches!(head.ty.bits(), 32 | 64)) else { return false };
    let is_bitwise = matches!(op, MemoryOp::Swap | MemoryOp::CompareSwap);
    let addressing = match space {
        Space::Private => return false,
        Space::Local | Space::Region => Addressing::Lds,
        Space::BufferFat => Addressing::Buffer,
        Space::Flat => Addressing::Flat,
        _ => target.global_addressing(),
    };
    // Every bus and every kind of memory does these.
    if is_bitwise || op == MemoryOp::Add {
        return true;
    }
    let is_near = flags.contains(MemoryFlags::NOT_REMOTE);
    let reaches_its_memory = flags.contains(MemoryFlags::NOT_FINE_GRAINED)
        || is_near && !head.ty.is_float()
        || target.has(Feature::RemoteAgentAtomics) && (is_near || scope < Scope::System);
    let has_right_denormals = (op, head.ty) != (MemoryOp::FAdd, Type::F32)
        || !target.has(Feature::AtomicAddFlushes)
        || flags.contains(MemoryFlags::ANY_DENORMALS)
        || func.attributes.denormals_f32.flush_results;
    target.memory_opcode(addressing, op, head.ty, has_result).is_some()
        && (addressing == Addressing::Lds || reaches_its_memory && has_right_denormals)
}

impl Expander {
    pub(super) fn atomic(&mut self, head: Head, args: &[Value]) -> Option<Value> {
        if head.ty.bits() > 64 || !head.ty.bits().is_power_of_two() || head.ty.bits() < 8 {
            return None;
        }
        if head.memory.space == Space::Private {
            return Some(self.unshared(head, args[0], args));
        }
        if !may_need_private_path(&head) {
            return Some(self.shared(head, args));
        }
        let is_private = self.is_in_aperture(Opcode::G_PRIVATE_BASE, args[0]);
        let way = |this: &mut Self, is_private| {
            let old = if is_private {
                let address =
                    this.scratch_base().map_or(args[0], |base| this.b.op(Opcode::G_SUB, Type::I64, &[args[0], base]));
                let offset = this.resize(Opcode::G_ZEXT, address, Space::Private.pointer_bits());
                this.unshared(head, offset, args)
            } else {
                this.shared(head, args)
            };
            [old].into_iter().collect()
        };
        Some(self.fork(is_private, way)[0])
    }

    /// The flat address of the wave's scratch memory, where each wave has its own.
    fn scratch_base(&mut self) -> Option<Value> {
        self.target.has(Feature::GlobalScratch).then(|| self.b.op(Opcode::G_SCRATCH_BASE, Type::I64, &[]))
    }

    pub(super) fn is_in_aperture(&mut self, base: Opcode, pointer: Value) -> Value {
        if base == Opcode::G_PRIVATE_BASE
            && let Some(base) = self.scratch_base()
        {
            let shift = gcn_isa::hazards::figures::SCRATCH_APERTURE_BIT.into();
            let [ours, theirs] = [pointer, base].map(|address| {
                let aperture = self.with(Opcode::G_LSHR, address, shift);
                self.resize(Opcode::G_ZEXT, aperture, 32)
            });
            return self.compare(Opcode::G_EQ, ours, theirs);
        }
        let base = self.b.op(base, Type::I32, &[]);
        let upper = self.with(Opcode::G_LSHR, pointer, 32);
        let upper = self.resize(Opcode::G_ZEXT, upper, 32);
        self.compare(Opcode::G_EQ, upper, base)
    }

    /// No other lane can reach private memory.
    fn unshared(&mut self, head: Head, pointer: Value, args: &[Value]) -> Value {
        let memory = Memory::plain(Space::Private, head.memory.align_log2);
        let old = self.b.load(head.ty, memory, pointer);
        let new = self.updated(head.opcode, old, args);
        self.b.store(memory, pointer, new);
        old
    }

    fn push_atomic(&mut self, head: Head, args: &[Value]) -> Value {
        let old = self.b.func.new_value(head.ty);
        self.b.push(head, &[old], args);
        old
    }

    /// Swaps in the updated word until no one else has changed it meanwhile.
    pub(super) fn shared(&mut self, head: Head, args: &[Value]) -> Value {
        if has_instruction(&self.b.func, &head, self.target, true) {
            return self.push_atomic(head, args);
        }
        let bits = head.ty.bits();
        let word = Type::int(head.ty.bits().max(32));
        let (pointer, shift) = if bits < 32 {
            let byte = self.resize(Opcode::G_ZEXT, args[0], 32);
            let byte = self.with(Opcode::G_AND, byte, 3);
            (self.with(Opcode::G_AND, args[0], -4), self.with(Opcode::G_SHL, byte, 3))
        } else {
            (args[0], self.b.func.constant(word, 0))
        };
        let memory = Memory { align_log2: head.memory.align_log2.max(2), ..head.memory };
        let guess =
            self.b.load(word, Memory { ordering: Ordering::NotAtomic, flags: MemoryFlags::empty(), ..memory }, pointer);
        let field = |this: &mut Self, word: Value| {
            let shifted = this.op(Opcode::G_LSHR, &[word, shift]);
            this.resize(Opcode::G_ZEXT, shifted, bits)
        };
        let attempt = |this: &mut Self, state: &[Value]| -> (Values, Value) {
            let old = field(this, state[0]);
            let typed = this.bitcast(old, head.ty);
            let new = this.updated(head.opcode, typed, args);
            let mut new = this.bitcast(new, Type::int(bits));
            if bits < 32 {
                let change = this.op(Opcode::G_XOR, &[old, new]);
                let change = this.resize(Opcode::G_ZEXT, change, 32);
                let change = this.op(Opcode::G_SHL, &[change, shift]);
                new = this.op(Opcode::G_XOR, &[state[0], change]);
            }
            let swap = Head { opcode: Opcode::G_ATOMIC_CMPXCHG, ty: word, memory, ..head };
            let seen = this.push_atomic(swap, &[pointer, new, state[0]]);
            ([seen].into_iter().collect(), this.compare(Opcode::G_NE, seen, state[0]))
        };
        let seen = self.repeat(&[guess], attempt)[0];
        let old = field(self, seen);
        self.bitcast(old, head.ty)
    }

    /// What an operation leaves in memory that held `old`.
    fn updated(&mut self, opcode: Opcode, old: Value, args: &[Value]) -> Value {
        let data = args[1];
        match opcode {
            Opcode::G_ATOMIC_XCHG => data,
            Opcode::G_ATOMIC_CMPXCHG => {
                let is_expected = self.compare(Opcode::G_EQ, old, args[2]);
                self.select(is_expected, data, old)
            }
            Opcode::G_ATOMIC_NAND => {
                let both = self.op(Opcode::G_AND, &[old, data]);
                self.with(Opcode::G_XOR, both, -1)
            }
            Opcode::G_ATOMIC_UINC_WRAP => {
                let wraps = self.compare(Opcode::G_UGE, old, data);
                let zero = self.like(old, 0);
                let next = self.with(Opcode::G_ADD, old, 1);
                self.select(wraps, zero, next)
            }
            Opcode::G_ATOMIC_UDEC_WRAP => {
                let previous = self.with(Opcode::G_SUB, old, 1);
                self.op(Opcode::G_UMIN, &[previous, data])
            }
            Opcode::G_ATOMIC_USUB_COND => {
                let fits = self.compare(Opcode::G_UGE, old, data);
                let rest = self.op(Opcode::G_SUB, &[old, data]);
                self.select(fits, rest, old)
            }
            _ => self.op(opcode.repeated_op().expect("the other atomics name an operation"), &[old, data]),
        }
    }
}
