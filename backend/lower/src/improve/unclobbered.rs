//! Finds the global loads of a kernel that come before anything that may write what they read.
//!
//! They can go through the scalar cache, which does not see vector stores, and they can rise above stores.

use gcn_isa::{Flags, Opcode};
use gcn_mir::{Access, Block, Function, Head, Inst, MemoryFlags, Space, Symbols, TypeClass};
use gcn_simplify::{Aliasing, Object, Spaces};

/// Marks the loads through a `noalias` parameter that nothing writes through. Pointers must still be made by `G_PTRADD`.
pub fn mark_unwritten(func: &mut Function, symbols: &Symbols) {
    if !func.attributes.is_kernel || !func.attributes.parameters.iter().any(|parameter| parameter.no_alias) {
        return;
    }
    let aliasing = Aliasing { func, symbols };
    let mut loads = Vec::new();
    let mut written = Vec::new();
    for inst in func.all_insts() {
        let head = &func[inst];
        let object = || aliasing.location_of(inst).map_or(Object::Unknown, |location| location.object);
        if head.opcode == Opcode::G_LOAD {
            if let (Space::Global, Object::Restricted(pointer)) = (head.memory.space, object()) {
                loads.push((inst, pointer));
            }
        } else if Spaces::written_by(head).intersects(Spaces::of(Space::Global)) && !is_synchronization(func, inst) {
            let object = object();
            if !matches!(object, Object::Symbol(_)) && !written.contains(&object) {
                written.push(object);
            }
        }
    }
    for (load, pointer) in loads {
        let is_read_only = func.parameter_of(pointer).is_some_and(|parameter| parameter.access == Access::ReadOnly);
        if is_read_only || !written.iter().any(|&it| it == Object::Unknown || it == Object::Restricted(pointer)) {
            func[load].memory.flags |= MemoryFlags::NOT_CLOBBERED;
        }
    }
}

/// Whether an instruction that orders memory is given no pointer to write through.
fn is_synchronization(func: &Function, inst: Inst) -> bool {
    !matches!(func.opcode(inst), Opcode::G_CALL | Opcode::INLINE_ASM)
        && func.args(inst).all(|arg| func.constant_bits(arg).is_some())
}

/// Marks the loads before which global memory is written only with other types, if at all.
///
/// Blocks are in an order in which only the back edges of loops lead backwards. So what may come before a load is what
/// stands before it, or before the end of its outermost loop.
pub fn mark_unclobbered(func: &mut Function) {
    if !func.attributes.is_kernel {
        return;
    }
    // The loads that the rest of a loop may still clobber, and the last block of that loop.
    let mut waiting = Vec::new();
    let mut latch = Block::ENTRY;
    let mut written: Vec<TypeClass> = Vec::new();
    let mut unclobbered = Vec::new();
    let passes_barriers = std::cell::LazyCell::new(|| !writes_before_a_barrier(func));
    'search: for block in func.blocks().filter(|&block| !func.is_dead_end(block)) {
        latch = func[block].lanes.preds.iter().copied().filter(|&pred| pred >= block).fold(latch, Block::max);
        let is_in_loop = latch >= block && latch != Block::ENTRY;
        for &inst in &func[block].insts {
            let head = &func[inst];
            if may_write_global(head) && !(is_barrier(head) && *passes_barriers) {
                let class = if head.opcode == Opcode::G_STORE && head.memory.is_simple() {
                    head.memory.type_class
                } else {
                    TypeClass::default()
                };
                if class == TypeClass::default() {
                    break 'search;
                }
                if !written.contains(&class) {
                    written.push(class);
                }
            } else if head.opcode == Opcode::G_LOAD && head.memory.space == Space::Global {
                waiting.push(inst);
            }
            if !waiting.is_empty() && (!is_in_loop || inst == func.terminator(latch)) {
                let is_apart =
                    |&load: &Inst| written.iter().all(|class| class.is_apart_from(func[load].memory.type_class));
                unclobbered.extend(waiting.drain(..).filter(is_apart));
            }
        }
    }
    for load in unclobbered {
        func[load].memory.flags |= MemoryFlags::NOT_CLOBBERED;
    }
}

fn is_barrier(head: &Head) -> bool {
    use Opcode as O;
    matches!(
        head.opcode,
        O::G_FENCE
            | O::G_S_BARRIER
            | O::G_S_BARRIER_SIGNAL
            | O::G_S_BARRIER_WAIT
            | O::G_WAVE_BARRIER
            | O::G_SCHED_BARRIER
    )
}

/// Whether a barrier may hand over what another wave has written to global memory.
fn writes_before_a_barrier(func: &Function) -> bool {
    let mut has_written = false;
    let mut latch = Block::ENTRY;
    let mut loop_has_barrier = false;
    for block in func.blocks().filter(|&block| !func.is_dead_end(block)) {
        loop_has_barrier &= block <= latch;
        latch = func[block].lanes.preds.iter().copied().filter(|&pred| pred >= block).fold(latch, Block::max);
        let is_in_loop = latch >= block && latch != Block::ENTRY;
        for head in func[block].insts.iter().map(|&inst| &func[inst]).filter(|head| may_write_global(head)) {
            has_written |= !is_barrier(head);
            loop_has_barrier |= is_barrier(head) && is_in_loop;
            if has_written && (is_barrier(head) || loop_has_barrier) {
                return true;
            }
        }
    }
    false
}

fn may_write_global(head: &Head) -> bool {
    use Opcode as O;
    if !head.has_effect() || head.is_hint() {
        return false;
    }
    let is_elsewhere = match head.opcode {
        O::G_STORE => !head.memory.space.may_overlap(Space::Global),
        O::G_LOAD_TO_LDS | O::G_BUFFER_LOAD_LDS | O::G_STRUCT_BUFFER_LOAD_LDS => head.memory.is_simple(),
        opcode => matches!(opcode, O::G_ASYNCMARK | O::G_WAIT_ASYNCMARK | O::G_WAIT_FOR_MARKS | O::G_S_SETPRIO),
    };
    let is_control = matches!(head.opcode, Opcode::LIVE_IN | Opcode::GET_REGISTER)
        || head.opcode.flags().contains(Flags::TERMINATOR);
    !is_elsewhere && !is_control
}
